//! Nim: a move makes a heap smaller.

use super::{Ruleset, Sum};

/// A key is the size of the heap.
pub(crate) struct Nim;

impl Ruleset for Nim {
    type Scratch = Sum;

    fn rank(&self, heap: &[u64]) -> u64 {
        heap[0]
    }

    fn options(&self, heap: &[u64], sum: &mut Sum, mut visit: impl FnMut(&Sum)) {
        (0..heap[0]).for_each(|left| visit(sum.of_heaps(&[left])));
    }
}
