//! The nimbers of small shapes, letter for letter. Each shape has one place, and a newcomer takes it.
#![allow(clippy::inline_always)]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::rules::boards::shape::Lattice;
use crate::runtime::machine::prefetch;
use crate::runtime::memo::{Words, zeroed};

/// A shape of at most this many cells is small. It has at most 33 moves, and so a nimber of 6 bits.
pub(super) const FEW_CELLS: u32 = 14;
const NIMBER: u64 = 63;

/// A word has the cells in 55 bits, the width in 3 and the nimber in 6, so no reader sees half of it.
pub(super) struct Cache(Words);

impl Cache {
    /// A search that is short has a cache of 32 kB, and any other one of 4 MB.
    pub(super) fn new(is_short: bool) -> Self {
        Self(zeroed(if is_short { 1 << 12 } else { 1 << 19 }))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// The word of a shape, less its nimber; or 0 for one that is too tall to be kept.
    #[inline(always)]
    pub(super) fn key(lattice: Lattice, cells: u64) -> u64 {
        let cells = lattice.raised(cells);
        if cells >> 55 == 0 { cells << 9 | (lattice.width - 1) << 6 } else { 0 }
    }

    #[inline(always)]
    fn place(&self, key: u64) -> &AtomicU64 {
        &self.0[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 45) as usize & (self.0.len() - 1)]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(self.place(key));
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<u8> {
        let rest = self.place(key).load(Relaxed) ^ key;
        ((rest <= NIMBER) & (key != 0)).then_some(rest as u8)
    }

    pub(super) fn set(&self, key: u64, nimber: u8) {
        self.place(key).store(key | u64::from(nimber) & NIMBER, Relaxed);
    }
}
