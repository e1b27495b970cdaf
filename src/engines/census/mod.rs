//! The census of a position: all of its followers, with their literal trees and classes.
//!
//! Followers are listed in layers of equal rank, from the top. Their trees are then built from the
//! bottom, a layer at a time, so no thread waits for another. The time and the memory are linear in
//! the moves of all followers, plus the sums of trees that their options need.
//!
//! Little is held for longer than it is needed. The options are packed, the index of the keys is
//! freed once all are listed, and each batch of options is freed as its trees are built.

mod batch;
mod compact;
mod followers;
mod graph;
mod stored;
mod summary;

pub(crate) use compact::compact;
pub(crate) use followers::Census;
pub(crate) use stored::CensusName;
pub use summary::CensusSummary;
