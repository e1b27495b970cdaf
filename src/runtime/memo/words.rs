//! The memory of one block of the table.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;

/// A block of this many bytes or more is mapped. Its pages then take memory only as they are used
/// and all go back to the system with it, whereas the allocator may clear a whole block at once.
const LEAST_MAPPED: usize = 256 << 10;

/// Words that start as zeros.
pub(crate) struct Words {
    /// Points into the owner, so that a probe need not ask which kind of owner it is.
    words: NonNull<[AtomicU64]>,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    owner: Owner,
}

#[allow(dead_code, reason = "the memory is held to be freed")]
enum Owner {
    Allocated(Vec<AtomicU64>),
    Mapped(MmapMut),
}

pub(crate) fn zeroed(count: usize) -> Words {
    let layout = Layout::array::<AtomicU64>(count).expect("a block fits the address space");
    if layout.size() < LEAST_MAPPED {
        let words: Vec<_> = std::iter::repeat_with(AtomicU64::default).take(count).collect();
        return Words { words: NonNull::from(&words[..]), owner: Owner::Allocated(words) };
    }
    let mut map = MmapMut::map_anon(layout.size()).unwrap_or_else(|_| handle_alloc_error(layout));
    // A large table is read at random, and small pages would cost it a TLB miss at each probe.
    #[cfg(target_os = "linux")]
    {
        _ = map.advise(memmap2::Advice::HugePage);
    }
    let words = NonNull::slice_from_raw_parts(NonNull::from(&mut map[..]).cast(), count);
    Words { words, owner: Owner::Mapped(map) }
}

/// Hands the pages back to the system, where it can take them. Each word then stays or becomes 0.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(super) fn release(words: &Words) {
    #[cfg(target_os = "linux")]
    if let Owner::Mapped(map) = &words.owner {
        // SAFETY: the map is reached only as atomics, and to them this is a store of 0 in each.
        _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }
}

// SAFETY: `words` points into the owner, which may be sent, and atomics may be shared.
unsafe impl Send for Words {}
// SAFETY: as above.
unsafe impl Sync for Words {}

impl Deref for Words {
    type Target = [AtomicU64];

    #[inline]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the owner keeps the words in place for as long as `self` lives, and is never used
        // to reach them. A new anonymous map is private, aligned to a page, and full of zeros.
        unsafe { self.words.as_ref() }
    }
}
