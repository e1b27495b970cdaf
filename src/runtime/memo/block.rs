//! A run of zeroed words that is allocated on first use, without a lock.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use super::platform::{AtomicPtr, AtomicU64, Words, zeroed};

/// Unlike a `OnceLock`, a block never waits: racing threads each allocate, and the losers free
/// theirs.
pub(super) struct Block(AtomicPtr<Words>);

impl Block {
    pub(super) fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    pub(super) fn many(count: usize) -> Box<[Self]> {
        (0..count).map(|_| Self::new()).collect()
    }

    #[inline]
    pub(super) fn words(&self) -> Option<&Words> {
        // SAFETY: a pointer that is not null came from `Box::into_raw`, was published with release
        // order, and is freed only by `drop`.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    /// The words, or none before the first `get_or_allocate`.
    #[inline]
    pub(super) fn get(&self) -> &[AtomicU64] {
        self.words().map_or(&[], |words| words)
    }

    pub(super) fn get_or_allocate(&self, words: usize) -> &[AtomicU64] {
        if self.get().is_empty() {
            let fresh = Box::into_raw(Box::new(zeroed(words)));
            if self.0.compare_exchange(ptr::null_mut(), fresh, AcqRel, Acquire).is_err() {
                // SAFETY: `fresh` was never shared.
                drop(unsafe { Box::from_raw(fresh) });
            }
        }
        self.get()
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let words = self.0.load(Acquire);
        if !words.is_null() {
            // SAFETY: it came from `Box::into_raw`, and `&mut self` rules out any borrow of it.
            drop(unsafe { Box::from_raw(words) });
        }
    }
}
