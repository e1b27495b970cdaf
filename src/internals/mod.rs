//! What the benchmarks and the fuzzers reach. Nothing here is stable.

pub mod fuzz;

pub use crate::memo::Table;
pub use crate::rules::sprouts::{Land, Mover, Sprouts};
pub use crate::rules::{Ruleset, Sum};

/// The key of the start of Sprouts with one spot or more.
#[must_use]
pub fn start(spots: u8) -> Vec<u64> {
    crate::rules::sprouts::Name::S(spots).position().components[0].key().to_vec()
}
