//! The system's allocator, but a large zeroed block takes memory only as it is used.
//!
//! `calloc` clears a block that it reuses. For the spare half of a growing table that would raise
//! the process's memory by tens of megabytes in one step, past its limit.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

/// A multiple of every size of page in common use.
const PAGE: usize = 64 << 10;
const LARGE: usize = 16 * PAGE;

/// For the program's `#[global_allocator]`.
pub struct Allocator;

// SAFETY: every block comes from `System` and goes back to it, with the same layout.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and the three ranges make up the block. The
        // heap is private and anonymous memory, whose pages read as zero once they are given up.
        unsafe {
            if layout.size() < LARGE {
                return System.alloc_zeroed(layout);
            }
            let block = System.alloc(layout);
            if !block.is_null() {
                let head = block.addr().next_multiple_of(PAGE) - block.addr();
                let pages = (layout.size() - head) / PAGE * PAGE;
                block.write_bytes(0, head);
                if libc::madvise(block.add(head).cast(), pages, libc::MADV_DONTNEED) != 0 {
                    block.add(head).write_bytes(0, pages);
                }
                block.add(head + pages).write_bytes(0, layout.size() - head - pages);
            }
            block
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Allocator, GlobalAlloc, LARGE, Layout};

    #[test]
    fn a_reused_block_is_zero_from_end_to_end() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            let layout =
                Layout::from_size_align(random.usize(LARGE / 2..3 * LARGE), 1 << random.u8(..8))
                    .unwrap();
            // SAFETY: the block is not null, and is used within its layout until it is freed.
            unsafe {
                let block = Allocator.alloc_zeroed(layout);
                assert!(!block.is_null());
                let bytes = std::slice::from_raw_parts_mut(block, layout.size());
                assert!(bytes.iter().all(|&byte| byte == 0));
                bytes.fill(0xff);
                Allocator.dealloc(std::hint::black_box(block), layout);
            }
        }
    }
}
