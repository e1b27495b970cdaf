//! Octal games: a code says what may be left of a heap after each number of counters is taken.

use super::{Ruleset, Sum};

/// An octal game `d0.d1d2…`. Bit k of each mask is one bit of the digit dk. A key is the size of
/// the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Octal {
    leaves: [u64; 3],
}

impl Octal {
    /// The most digits after the point.
    pub(crate) const MAX_DIGITS: usize = 32;
    /// Strips of Aces' Nim where a neighbour may be burnt.
    pub(crate) const KAYLES: Self = Self::new(&[0, 7, 7]);
    /// Strips of Aces' Nim where a neighbour must be burnt.
    pub(crate) const DAWSONS_KAYLES: Self = Self::new(&[0, 0, 7]);

    /// The game with the digits d0, d1, ….
    pub(crate) const fn new(digits: &[u8]) -> Self {
        let mut leaves = [0; 3];
        let mut bit = 0;
        while bit < 3 * digits.len() {
            leaves[bit % 3] |= ((digits[bit / 3] >> (bit % 3) & 1) as u64) << (bit / 3);
            bit += 1;
        }
        Self { leaves }
    }

    /// The numbers of counters that a move may take if it leaves so many `heaps` (0, 1 or 2).
    pub(crate) fn takes(&self, heaps: usize) -> impl Iterator<Item = u64> + use<> {
        let mut mask = self.leaves[heaps];
        std::iter::from_fn(move || {
            let taken = (mask != 0).then(|| u64::from(mask.trailing_zeros()));
            mask &= mask.wrapping_sub(1);
            taken
        })
    }
}

impl Ruleset for Octal {
    type Scratch = Sum;

    fn rank(&self, heap: &[u64]) -> u64 {
        heap[0]
    }

    fn options(&self, heap: &[u64], sum: &mut Sum, mut visit: impl FnMut(&Sum)) {
        let heap = heap[0];
        if self.takes(0).any(|taken| taken == heap) {
            visit(sum.of_heaps(&[]));
        }
        for taken in self.takes(1).filter(|&taken| taken < heap) {
            visit(sum.of_heaps(&[heap - taken]));
        }
        for left in self.takes(2).map(|taken| heap.saturating_sub(taken)) {
            (1..=left / 2).for_each(|part| visit(sum.of_heaps(&[part, left - part])));
        }
    }
}
