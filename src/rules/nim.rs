//! Nim: a move makes a heap smaller.

use super::{Flow, Ruleset, Sum};

/// A key is the size of the heap.
pub(crate) struct Nim;

impl Ruleset for Nim {
    type Scratch = Sum;

    fn rank(&self, heap: &[u64]) -> u64 {
        heap[0]
    }

    fn options(&self, heap: &[u64], sum: &mut Sum, mut visit: impl FnMut(&Sum) -> Flow) -> Flow {
        (0..heap[0]).try_for_each(|left| visit(sum.of_heaps(&[left])))
    }
}
