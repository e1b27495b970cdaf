//! What nimtab asks of the operating system and the processor.
#![allow(unsafe_code)]

pub(crate) mod address_space;
mod control_group;
#[cfg(all(unix, feature = "cli"))]
pub(crate) mod signals;
mod usage;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::Level;

pub(crate) use usage::{Usage, usage};

/// The best vector instructions of this processor, or with `NIMTAB_SIMD=portable` those that the
/// build assumes of every processor. `NIMTAB_SIMD=avx2` goes no higher than AVX2.
pub(crate) fn vector_level() -> Level {
    static LEVEL: LazyLock<Level> =
        LazyLock::new(|| match std::env::var("NIMTAB_SIMD").as_deref() {
            Ok("portable") => Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            Ok("avx2") => Level::new().as_avx2().map_or_else(Level::new, Level::Avx2),
            _ => Level::new(),
        });
    *LEVEL
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, std::num::NonZeroUsize::get)
}

/// The cores that this process may run on, as Linux lists them.
pub(crate) fn core_list() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap_or_default().into()
}

/// The threads of the pool that this thread belongs to, or 1. Outside a pool rayon would start one.
#[inline]
pub(crate) fn pool_threads() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

/// Runs `lead` on this thread, and `help` on a number of others.
pub(crate) fn with_helpers<T>(count: usize, help: impl Fn() + Sync, lead: impl FnOnce() -> T) -> T {
    if count == 0 {
        return lead();
    }
    rayon::in_place_scope(|scope| {
        (0..count).for_each(|_| scope.spawn(|_| help()));
        lead()
    })
}

/// Makes a recursive call, on a new stretch of stack if little is left.
#[inline]
pub(crate) fn deeper<T>(call: impl FnOnce() -> T) -> T {
    const LITTLE: usize = 256 << 10;
    const STRETCH: usize = 4 << 20;
    if stacker::remaining_stack().is_some_and(|left| left >= LITTLE) {
        return call();
    }
    // stacker panics if it cannot map the stretch, and that is a failed allocation like any other.
    if address_space::cap().is_some() && memmap2::MmapMut::map_anon(STRETCH + LITTLE).is_err() {
        std::alloc::handle_alloc_error(std::alloc::Layout::new::<[u8; STRETCH]>());
    }
    stacker::grow(STRETCH, call)
}

/// The bytes that this process can have: the least that the machine, its control group and its
/// limit on address space allow.
pub(crate) fn memory() -> u64 {
    shared_memory().min(address_space::cap().map_or(u64::MAX, |cap| cap.bytes))
}

/// As [`memory`], without the limits that hold for this process alone.
pub(crate) fn shared_memory() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        let limits = [Some(system.total_memory()), control_group::least_limit("/".as_ref())];
        limits.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
    });
    *BYTES
}

/// Memory that its owner will soon take all at once. A limit counts it as taken, and so stops the
/// work before the step and not after it.
#[derive(Default)]
pub(crate) struct Forecast(AtomicU64);

static FORECAST: AtomicU64 = AtomicU64::new(0);

impl Forecast {
    pub(crate) fn set(&self, bytes: u64) {
        FORECAST.fetch_add(bytes.wrapping_sub(self.0.swap(bytes, Relaxed)), Relaxed);
    }

    /// Doubles the capacity of a `list` that has just given out this `index`, on a schedule that is
    /// known here: at 7/8 of each power of two, and with a forecast from 27/32 on.
    #[inline]
    pub(crate) fn grow<T>(&self, list: &boxcar::Vec<T>, index: usize) {
        let len = index + 1;
        match len >> len.trailing_zeros() {
            27 => self.set((len.next_power_of_two() * size_of::<T>()) as u64),
            7 => {
                list.reserve(len);
                self.set(0);
            }
            _ => {}
        }
    }

    pub(crate) fn total() -> u64 {
        // Racing updates can take it below zero for an instant.
        FORECAST.load(Relaxed).cast_signed().max(0).cast_unsigned()
    }
}

impl Drop for Forecast {
    fn drop(&mut self) {
        self.set(0);
    }
}

/// Asks the allocator to return what has been freed; glibc would keep it.
pub(crate) fn release_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call has no precondition, and touches only free memory.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Bounds the freed memory that each thread keeps, to about twice `bytes`. glibc raises its own
/// bound with each large block that is freed, and [`release_memory`] does not reach the end of a
/// thread's arena. No other thread may be running yet.
#[cfg_attr(not(all(target_os = "linux", target_env = "gnu")), allow(unused_variables))]
pub(crate) fn bound_freed_memory(bytes: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // glibc's own bound runs from 128 KiB to 32 MiB.
    if let Ok(bytes @ ..0x200_0000) = i32::try_from(bytes.max(128 << 10)) {
        // SAFETY: the calls only set numbers, and no other thread is running.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, bytes);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * bytes);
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
