//! Outlines: small positions written without the names of their letters, to be looked up in caches.
//!
//! An outline has a byte for each corner: `ONE`, `TWO` or the place of a letter's other corner,
//! and flags. Positions of one outline differ only in names, on which no result depends.
#![allow(clippy::inline_always)] // A kernel gets its instruction set from the function it is inlined into.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x16, u8x16};

use super::key::{FIRST_LETTER, ZEROS};
use super::lanes::{self, LANES, Lanes};
use super::part::{self, HEAVIEST};
use super::reduced::Reduced;

/// A letter whose other corner is not in the outline.
const OUTER_LETTER: u8 = FIRST_LETTER;
/// Any other letter is this plus the place of its other corner.
const INNER_LETTER: u8 = 16;
const ENDS_BOUNDARY: u8 = 32;
const ENDS_REGION: u8 = 64;
const HAS_ZEROS: u8 = 128;

/// The outline of all corners, with the number of each corner's region and the zeros of each
/// region, so that regions without corners show too.
#[inline(always)]
pub(super) fn whole<S: Simd>(lanes: &Lanes<S>, position: &Reduced) -> [u64; 6] {
    let (simd, used) = (lanes.symbols.simd, lanes.used);
    let corners = flagged(lanes, lanes.mates + INNER_LETTER);
    let zeros = u8x16::from_slice(simd, &position.zeros.0[..LANES]);
    let zeros = only(lanes::numbers(simd).simd_lt(position.counts.regions as u8), zeros);
    let (corners, regions) = (only(used, corners), only(used, lanes.regions));
    bytemuck::cast([corners.to_array(), regions.to_array(), zeros.to_array()])
}

/// The outline of the regions that are light enough to be in a part. Two zeros are too heavy, so
/// a flag gives their number.
#[inline(always)]
pub(super) fn of_light_regions<S: Simd>(lanes: &Lanes<S>) -> [u64; 2] {
    let (simd, region) = (lanes.symbols.simd, lanes.region);
    let weights = u8x16::from_fn(simd, |symbol| part::weight(symbol as u8) as u8);
    let weights = weights.swizzle_dyn(lanes.symbols.min(FIRST_LETTER));
    let sums = lanes::running_sums(weights);
    let corners = sums.swizzle_dyn(region.last) - (sums - weights).swizzle_dyn(region.first);
    let weights = corners + lanes.zeros.min(2) * part::weight(ZEROS) as u8;
    let light = lanes.used & weights.simd_le(HEAVIEST as u8);
    let places = lanes::running_sums(only(light, 1)) + (INNER_LETTER - 1);
    let letters = light.select(places, u8x16::splat(simd, OUTER_LETTER)).swizzle_dyn(lanes.mates);
    bytemuck::cast(flagged(lanes, letters).compress(light).to_array())
}

/// The byte of each corner, given what to write for a letter.
#[inline(always)]
fn flagged<S: Simd>(lanes: &Lanes<S>, letters: u8x16<S>) -> u8x16<S> {
    let corners = lanes::numbers(letters.simd);
    lanes.symbols.simd_ge(FIRST_LETTER).select(letters, lanes.symbols)
        | only(corners.simd_eq(lanes.boundary.last), ENDS_BOUNDARY)
        | only(corners.simd_eq(lanes.region.last), ENDS_REGION)
        | only(lanes.zeros.simd_gt(0), HAS_ZEROS)
}

/// Zero outside the mask.
#[inline(always)]
fn only<S: Simd>(mask: mask8x16<S>, bytes: impl SimdInto<u8x16<S>, S>) -> u8x16<S> {
    mask.select(bytes.simd_into(mask.token()), u8x16::splat(mask.token(), 0))
}
