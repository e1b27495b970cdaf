//! A small position with a corner in each lane of a vector.
//!
//! Nineteen in twenty of a search's positions have at most 16 corners. Loops over so few corners,
//! boundaries and regions end at unpredictable times, so vectors without a loop are much faster.
#![allow(clippy::inline_always)] // A kernel gets its instruction set from the function it is inlined into.

use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x16, u8x16, u32x4};

use super::key::{DEAD, FIRST_LETTER};
use super::reduced::{At, Reduced};

pub(super) const LANES: usize = 16;

/// What is known of each corner. Lanes that are not `used` may hold anything.
pub(super) struct Lanes<S: Simd> {
    pub(super) used: mask8x16<S>,
    pub(super) symbols: u8x16<S>,
    /// The other corner of a letter; otherwise the corner itself.
    pub(super) mates: u8x16<S>,
    /// The number of the corner's region, and the zeros of that region.
    pub(super) regions: u8x16<S>,
    pub(super) zeros: u8x16<S>,
    pub(super) boundary: Run<S>,
    pub(super) region: Run<S>,
}

/// The first and the last corner of each corner's boundary, or of its region.
#[derive(Clone, Copy)]
pub(super) struct Run<S: Simd> {
    pub(super) first: u8x16<S>,
    pub(super) last: u8x16<S>,
}

/// Whether an instruction can shuffle bytes. Without one, the plain loops are twice as fast.
#[inline]
pub(super) fn has_shuffles(level: Level) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return level.as_sse4_2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    !level.is_fallback()
}

/// 0, 1, 2, …
#[inline(always)]
pub(super) fn numbers<S: Simd>(simd: S) -> u8x16<S> {
    u8x16::from_fn(simd, |lane| lane as u8)
}

/// In each of 16 lanes, the sum of the lanes up to and including it.
#[inline(always)]
pub(super) fn running_sums<S: Simd, V: SimdInt<S>>(mut sums: V) -> V {
    // Unoptimized, `shift_elements_right` would take more stack than a recursive call is sure of.
    let zeros = V::splat(sums.token(), V::Element::default());
    sums += zeros.slide::<{ LANES - 1 }>(sums);
    sums += zeros.slide::<{ LANES - 2 }>(sums);
    sums += zeros.slide::<{ LANES - 4 }>(sums);
    sums + zeros.slide::<{ LANES - 8 }>(sums)
}

impl<S: Simd> Lanes<S> {
    /// None if the position has too many corners or regions, or the processor has no shuffles.
    #[inline(always)]
    pub(super) fn of(simd: S, position: &Reduced) -> Option<Self> {
        let (counts, corners) = (position.counts, numbers(simd));
        if counts.corners.max(counts.regions) as usize > LANES || !has_shuffles(simd.level()) {
            return None;
        }
        let used = corners.simd_lt(counts.corners as u8);
        let symbols = u8x16::from_slice(simd, &position.symbols.0[..LANES]);
        let symbols = used.select(symbols, u8x16::splat(simd, DEAD));
        let first_corner = narrowed(simd, &position.first_corner.0);
        let last_corner = narrowed(simd, &position.first_corner.0[1..]) - 1;
        let first_boundary = narrowed(simd, &position.first_boundary.0);
        let last_boundary = narrowed(simd, &position.first_boundary.0[1..]) - 1;
        let boundaries = run_of(corners, first_corner, counts.boundaries);
        let regions = run_of(boundaries, first_boundary, counts.regions);
        Some(Self {
            used,
            symbols,
            mates: mates(symbols),
            regions,
            zeros: u8x16::from_slice(simd, &position.zeros.0[..LANES]).swizzle_dyn(regions),
            boundary: Run {
                first: first_corner.swizzle_dyn(boundaries),
                last: last_corner.swizzle_dyn(boundaries),
            },
            region: Run {
                first: first_corner.swizzle_dyn(first_boundary).swizzle_dyn(regions),
                last: last_corner.swizzle_dyn(last_boundary).swizzle_dyn(regions),
            },
        })
    }
}

/// The first 16 places as bytes.
#[inline(always)]
fn narrowed<S: Simd>(simd: S, places: &[At]) -> u8x16<S> {
    let quarter = |at: usize| u32x4::from_slice(simd, &places[at..at + 4]);
    quarter(0).relaxed_narrow(quarter(4)).relaxed_narrow(quarter(8).relaxed_narrow(quarter(12)))
}

/// The last of `count` runs that starts at or before each place, by binary search.
#[inline(always)]
fn run_of<S: Simd>(places: u8x16<S>, starts: u8x16<S>, count: At) -> u8x16<S> {
    let simd = places.simd;
    let starts = numbers(simd).simd_lt(count as u8).select(starts, u8x16::splat(simd, u8::MAX));
    let mut run = u8x16::splat(simd, 0);
    for step in [8, 4, 2, 1] {
        run = starts.swizzle_dyn_within_blocks(run | step).simd_le(places).select(run | step, run);
    }
    run
}

/// Compares each corner with all others.
#[inline(always)]
fn mates<S: Simd>(symbols: u8x16<S>) -> u8x16<S> {
    let (corners, none) = (numbers(symbols.simd), u8x16::splat(symbols.simd, 0));
    let mut mates = none;
    for distance in 1..LANES as u8 {
        let others = corners ^ distance;
        mates |= symbols.swizzle_dyn_within_blocks(others).simd_eq(symbols).select(others, none);
    }
    symbols.simd_ge(FIRST_LETTER).select(mates, corners)
}
