//! What nimtab asks of the operating system and the processor.
#![allow(unsafe_code)]

/// Asks for huge pages under `memory`: a large table is read at random, and small pages would
/// cost it a TLB miss at each probe.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(crate) fn prefer_huge_pages<T>(memory: &[T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_ptr().cast::<u8>();
        let skip = start.align_offset(HUGE_PAGE);
        let length = size_of_val(memory).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within `memory`, and this advice never changes its contents.
            unsafe {
                libc::madvise(start.add(skip).cast_mut().cast(), length, libc::MADV_HUGEPAGE)
            };
        }
    }
}

/// Starts to load `value` into the cache.
#[inline]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no visible effect.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
}
