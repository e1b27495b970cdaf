//! Normal play. The Grundy value of a sum is the XOR of its parts' (Sprague and Grundy), so each
//! component goes to the engine that suits it:
//!
//! | Component | Engine |
//! |---|---|
//! | a nim heap | none: its value is its size |
//! | a heap of a take-and-break game | its game's sequence |
//! | one of a vector game | a formula, or a sweep |
//! | a head of a tartan game | the nim-product of two sequences' values |
//! | a board of one rank that fits in a word | the search over shapes |
//! | another with a rank | the proof-number search |
//! | any other | the mex of every follower, from the bottom up |
//!
//! For the outcome alone, the largest component need not have its value found: it is only asked
//! whether it has that of the rest.

mod coin_option;
mod compact;
mod domain;
mod heap_option;
mod knowledge;
mod listed;
mod listed_option;
mod moves;
mod oracle;
mod stored;
mod tartan;
#[cfg(feature = "internals")]
pub(crate) mod training;

pub(crate) use compact::{audit, compact};
pub(crate) use knowledge::Normal;
pub(crate) use moves::first_option;
pub(crate) use oracle::{Oracle, uncancelled};
