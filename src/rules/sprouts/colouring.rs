//! Colours the corners of a position by hashing their surroundings, which no choice of names, order
//! or mirror changes. The colours decide the keys, which stores hold.
#![allow(clippy::inline_always)] // A kernel gets its instruction set from the function it is inlined into.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u32x16};

use super::key::FIRST_LETTER;
use super::lanes::{self, LANES, Lanes};
use super::reduced::{At, Reduced, Slots};

/// Rounds of colour refinement.
const ROUNDS: usize = 2;
/// Set in every colour, and in no name of a letter.
pub(super) const UNNAMED: u32 = 1 << 31;
const MULTIPLIER: u32 = 0x9e37_79b1;

/// The links and the colour of each corner.
#[derive(Default)]
pub(super) struct Colouring {
    /// The next and the previous corner of the boundary.
    pub(super) steps: [Slots<At>; 2],
    /// The other corner of a letter; otherwise the corner itself.
    pub(super) mates: Slots<At>,
    pub(super) regions: Slots<At>,
    pub(super) colours: Slots<u32>,
    old_colours: Slots<u32>,
    region_colours: Slots<u32>,
    last_corner: Slots<At>,
}

#[inline]
pub(super) fn mix(x: u32) -> u32 {
    (x ^ x >> 15).wrapping_mul(MULTIPLIER)
}

impl Colouring {
    /// Links each corner to its neighbours, and gives it the sizes of its boundary and region.
    fn link(&mut self, position: &Reduced) {
        for region in 0..position.counts.regions {
            let (zeros, corners) = (position.zeros[region], position.corners_of(region));
            let shape = u32::from(zeros) << 24 | (corners.end - corners.start) << 14;
            for boundary in position.boundaries_of(region) {
                let Range { start, end } = position.walk(boundary);
                for at in start..end {
                    (self.steps[0][at], self.steps[1][at]) = (at + 1, at.wrapping_sub(1));
                    self.regions[at] = region;
                    self.colours[at] = shape | (end - start) << 4;
                    self.last_corner[position.symbols[at].into()] = at;
                }
                (self.steps[0][end - 1], self.steps[1][start]) = (start, end - 1);
            }
        }
    }

    /// Links and colours the corners. Returns the last corner of the highest colour.
    pub(super) fn colour(&mut self, position: &Reduced) -> At {
        self.link(position);
        let corners = 0..position.counts.corners;
        for at in corners.clone() {
            let symbol = position.symbols[at];
            let other = std::mem::replace(&mut self.last_corner[symbol.into()], at);
            let mate = select_unpredictable(symbol >= FIRST_LETTER, other, at);
            self.mates[at] = mate;
            let shared = self.regions[mate] != self.regions[at];
            let kind = u32::from(symbol.min(FIRST_LETTER)) + u32::from(shared);
            self.colours[at] = mix(mix(self.colours[at] | kind));
        }
        let mut highest = 0;
        for _ in 0..ROUNDS {
            for region in 0..position.counts.regions {
                self.region_colours[region] = 0;
            }
            for at in corners.clone() {
                let old = &self.colours;
                let around = old[self.steps[0][at]].wrapping_add(old[self.steps[1][at]]);
                let colour =
                    mix(old[at].rotate_left(7) ^ around ^ old[self.mates[at]].rotate_left(19));
                self.old_colours[at] = colour;
                let sum = &mut self.region_colours[self.regions[at]];
                *sum = sum.wrapping_add(colour);
            }
            highest = 0;
            for at in corners.clone() {
                let mate = self.old_colours[self.mates[at]].rotate_left(11);
                let region = self.region_colours[self.regions[at]].rotate_left(21);
                let colour = mix(self.old_colours[at] ^ mate ^ region) | UNNAMED;
                self.colours[at] = colour;
                highest = highest.max(u64::from(colour) << 32 | u64::from(at));
            }
        }
        highest as At
    }

    /// The same as [`colour`](Self::colour), for all corners at once.
    #[inline(always)]
    pub(super) fn colour_lanes<S: Simd>(&mut self, lanes: &Lanes<S>) -> At {
        let &Lanes { used, symbols, mates, regions, zeros, boundary, region } = lanes;
        let simd = symbols.simd;
        let corners = lanes::numbers(simd);
        let next = corners.simd_eq(boundary.last).select(boundary.first, corners + 1);
        let previous = corners.simd_eq(boundary.first).select(boundary.last, corners - 1);
        words(next).store_slice(&mut self.steps[0].0[..LANES]);
        words(previous).store_slice(&mut self.steps[1].0[..LANES]);
        words(mates).store_slice(&mut self.mates.0[..LANES]);
        words(regions).store_slice(&mut self.regions.0[..LANES]);

        let kind = symbols.min(FIRST_LETTER);
        let kind = regions.swizzle_dyn(mates).simd_eq(regions).select(kind, kind + 1);
        let shape = words(zeros) << 24
            | words(region.last - region.first + 1) << 14
            | words(boundary.last - boundary.first + 1) << 4;
        let mut colours = mix_all(mix_all(shape | words(kind)));
        let (next, previous, mates) =
            (Gather::new(next), Gather::new(previous), Gather::new(mates));
        let (first, last) = (Gather::new(region.first), Gather::new(region.last));
        for _ in 0..ROUNDS {
            let around = next.of(colours) + previous.of(colours);
            let old = mix_all(rotated(colours, 7) ^ around ^ rotated(mates.of(colours), 19));
            // A region's corners are consecutive, so its sum is a difference of running sums.
            let sums = lanes::running_sums(old);
            let region = last.of(sums) - first.of(sums - old);
            colours = mix_all(old ^ rotated(mates.of(old), 11) ^ rotated(region, 21)) | UNNAMED;
        }
        colours.store_slice(&mut self.colours.0[..LANES]);
        let count = used.to_bitmask().trailing_ones();
        let colours = words(corners).simd_lt(count).select(colours, u32x16::splat(simd, 0));
        colours.simd_eq(colours.reduce_max()).to_bitmask().ilog2() as At
    }
}

/// Reads for each corner the colour of another.
struct Gather<S: Simd>(u8x64<S>);

impl<S: Simd> Gather<S> {
    #[inline(always)]
    fn new(corners: u8x16<S>) -> Self {
        Self((words(corners) * 0x0404_0404 + u32::from_ne_bytes([0, 1, 2, 3])).to_bytes())
    }

    #[inline(always)]
    fn of(&self, colours: u32x16<S>) -> u32x16<S> {
        colours.swizzle_dyn(self.0)
    }
}

#[inline(always)]
fn words<S: Simd>(bytes: u8x16<S>) -> u32x16<S> {
    let (low, high) = bytes.widen();
    let (low, high) = low.combine(high).widen();
    low.combine(high)
}

#[inline(always)]
fn mix_all<S: Simd>(x: u32x16<S>) -> u32x16<S> {
    (x ^ x >> 15) * MULTIPLIER
}

#[inline(always)]
fn rotated<S: Simd>(x: u32x16<S>, bits: u32) -> u32x16<S> {
    x << bits | x >> (32 - bits)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::rules::sprouts::tests::each_draft;
    use crate::runtime::machine::vector_level;

    #[test]
    fn vectors_give_the_links_and_colours_of_the_plain_loops() {
        let (mut plain, mut fast) = <(Box<Colouring>, Box<Colouring>)>::default();
        let mut sizes = [0; LANES + 1];
        each_draft(1, |position, _| {
            let (root, corners) = (plain.colour(position), position.counts.corners as usize);
            let all = |of: &Colouring| {
                [&of.steps[0], &of.steps[1], &of.mates, &of.regions, &of.colours]
                    .map(|slots| slots.0[..corners].to_vec())
            };
            let found = dispatch!(vector_level(), simd => {
                Lanes::of(simd, position).map(|lanes| fast.colour_lanes(&lanes))
            });
            if let Some(found) = found {
                assert!(corners == 0 || found == root);
                assert_eq!(all(&fast), all(&plain));
                sizes[corners] += 1;
            }
        });
        assert!(!sizes.contains(&0) || !lanes::has_shuffles(vector_level()), "{sizes:?}");
    }
}
