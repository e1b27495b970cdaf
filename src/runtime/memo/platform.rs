//! What the table takes from its platform. `tests/loom.rs` compiles the table against a module of
//! this name that holds loom's atomics and tiny sizes.

pub(super) use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64};

pub(super) use super::words::{Words, release, zeroed};
pub(super) use crate::runtime::machine::{Forecast, prefetch};

/// An arena block has 2^20 words.
pub(super) const BLOCK_BITS: u32 = 20;
/// The first block is shorter. A job has several tables, most of them small, and a limit on the
/// address space counts all of a block.
pub(super) const FIRST_BLOCK_WORDS: usize = 1 << 17;
/// The number of blocks that hold all that a 32-bit offset can address.
pub(super) const BLOCKS: usize = 1 << (32 - BLOCK_BITS);
/// The first index has 2^10 slots.
pub(super) const FIRST_INDEX_BITS: u32 = 10;
/// The last index has a slot for each 32-bit hash.
pub(super) const GENERATIONS: usize = 33 - FIRST_INDEX_BITS as usize;
