//! The lock-free transposition table.

mod arena;
mod block;
mod platform;
mod table;
#[cfg(test)]
mod tests;
mod words;

pub use arena::Entry;
pub(crate) use arena::{Arena, MAX_KEY_WORDS};
pub use table::MemoTable;
pub(crate) use table::hash;
pub(crate) use words::{Words, zeroed};
