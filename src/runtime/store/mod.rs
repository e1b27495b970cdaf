//! Proved results on disk. `docs/store.md` describes the format.
//!
//! A store is one file that is only appended to: a header, and then frames that each carry a hash.
//! A frame holds records, which are grouped by *topic*. Opening a store checks every frame and notes
//! where each topic lies, so that an engine can read its own topics in bulk. A *label* lets it skip
//! the records of ranks that it does not need.
//!
//! New records gather in one buffer for each thread, and all buffers are written together as the
//! next frame. A crash can therefore tear only the last frame, and what stands before it is complete
//! in itself.

mod copy;
mod draft;
mod error;
mod format1;
mod frame;
mod handle;
mod header;
mod journal;
mod label;
mod log;
mod open;
mod pile;
mod ranks;
mod record;
mod renumbering;
#[cfg(test)]
mod tests;
mod threads;
mod topic;

pub(crate) use draft::Draft;
pub(crate) use error::{RecordError, StoreError};
pub(crate) use label::Label;
#[cfg(feature = "internals")]
pub(crate) use log::{FILE_NAME, with_frame};
pub(crate) use open::Store;
pub(crate) use pile::Pile;
pub(crate) use ranks::{RankStores, with_ranks};
pub(crate) use record::{Reader, Writer};
pub(crate) use renumbering::Renumbering;
pub(crate) use topic::{Pass, Scope, Topic};
