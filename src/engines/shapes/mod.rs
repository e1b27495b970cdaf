//! Nimbers of [shapes](crate::rules::boards::shape) in normal play, by depth-first search over couples.
//!
//! The couples are those of [the general search](super::search), but a shape is one word, and so an
//! option costs some tens of nanoseconds. Proof numbers would cost more than they save.
//!
//! All options of a shape are made and looked up in one batch. Most couples end there, at a move
//! that is known to win. Otherwise the moves are tried in a [learned order](super::order). A part of
//! a few cells gets its nimber at once, and a cache keeps it.
//!
//! Threads share the table, and all start at the root. A thread leaves for last a move that another
//! is on, unless it is the first (Weill's ABDADA).

mod batch;
mod cache;
mod descent;
mod facts;
#[cfg(feature = "internals")]
mod lessons;
mod letters;
mod shared;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use descent::{Buffers, Descent};
#[cfg(feature = "internals")]
pub(crate) use lessons::learn;
pub(crate) use shared::ShapeSearch;
