//! Splits a reduced position into lands, and packs each in canonical form.
//!
//! A land is written breadth-first from its corner of highest colour, and the colours settle each
//! choice on the way. Equal colours are settled by position, so a land may have more than one key.
//! That costs time only: a key always spells out the land itself.
#![allow(clippy::inline_always)] // A kernel gets its instruction set from the function it is inlined into.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::colouring::{Colouring, UNNAMED};
use super::key::{END_BOUNDARY, END_REGION, FIRST_LETTER, ZEROS};
use super::lanes::Lanes;
use super::reduced::{At, Reduced, Slots};
use crate::rules::sum::Sum;
use crate::runtime::machine::vector_level;

/// Room for 480 corners, each with a boundary and a region of its own.
const KEY_WORDS: usize = 256;

#[derive(Default)]
pub(super) struct Canonizer {
    /// A corner whose letter has been named holds that name in the place of its colour.
    corners: Colouring,
    written: Slots<bool>,
    /// The corners by which regions are entered, in order of their letters.
    queue: Slots<At>,
    starts: Slots<(u64, At)>,
    key: Slots<u64>,
    lands: Sum,
}

/// How far the writing of one land has come.
#[derive(Default)]
struct KeyCursor {
    bytes: usize,
    letters: At,
}

impl Canonizer {
    /// The keys of the position's lands, in a buffer that the caller may swap for another.
    pub(super) fn pack(&mut self, position: &Reduced) -> &mut Sum {
        dispatch!(vector_level(), simd => if let Some(lanes) = Lanes::of(simd, position) {
            self.pack_lanes(position, &lanes)
        } else {
            let root = self.corners.colour(position);
            self.write_lands(position, root)
        })
    }

    /// As [`pack`](Self::pack), for a small position whose lanes are at hand.
    #[inline(always)]
    pub(super) fn pack_lanes<S: Simd>(&mut self, position: &Reduced, lanes: &Lanes<S>) -> &mut Sum {
        // Unoptimized, the colouring has a large stack frame, which `vectorize` keeps from callers.
        let root = lanes.symbols.simd.vectorize(
            #[inline(always)]
            || self.corners.colour_lanes(lanes),
        );
        self.write_lands(position, root)
    }

    fn write_lands(&mut self, position: &Reduced, mut root: At) -> &mut Sum {
        self.lands.clear();
        let mut regions_left = self.write_bare_regions(position);
        while regions_left > 0 {
            regions_left -= self.write_land(position, root);
            if regions_left > 0 {
                let open = |&at: &At| !self.written[self.corners.regions[at]];
                let corners = (0..position.counts.corners).filter(open);
                root = corners.max_by_key(|&at| self.corners.colours[at]).unwrap_or(root);
            }
        }
        &mut self.lands
    }

    /// Packs each region without corners, which is a land by itself. Returns the number of the
    /// other regions.
    fn write_bare_regions(&mut self, position: &Reduced) -> At {
        let mut others = position.counts.regions;
        for region in 0..position.counts.regions {
            self.written[region] = false;
            if position.boundaries_of(region).is_empty() {
                let zeros = position.zeros[region];
                self.lands.push(&[u64::from_ne_bytes([ZEROS, zeros, END_REGION, 0, 0, 0, 0, 0])]);
                others -= 1;
            }
        }
        others
    }

    /// Packs the land of `root`, and returns the number of its regions.
    fn write_land(&mut self, position: &Reduced, root: At) -> At {
        let mut cursor = KeyCursor::default();
        let (mut head, mut regions) = (0, 0);
        self.queue[0] = root;
        while head <= cursor.letters {
            let entry = self.queue[head];
            head += 1;
            if !std::mem::replace(&mut self.written[self.corners.regions[entry]], true) {
                self.write_region(position, entry, &mut cursor);
                regions += 1;
            }
        }
        bytemuck::cast_slice_mut::<u64, u8>(&mut self.key.0)[cursor.bytes..][..8].fill(0);
        self.lands.push(&self.key.0[..cursor.bytes.div_ceil(8)]);
        regions
    }

    /// A region may be mirrored only as a whole, so all its boundaries go one way.
    #[inline]
    fn write_region(&mut self, position: &Reduced, entry: At, cursor: &mut KeyCursor) {
        let region = self.corners.regions[entry];
        if position.zeros[region] > 0 {
            self.put(ZEROS, cursor);
            self.put(position.zeros[region], cursor);
        }
        let boundaries = position.boundaries_of(region);
        let way = self.preferred_way(entry);
        if boundaries.len() == 1 {
            self.write_boundary(position, entry, way.unwrap_or(0), cursor);
        } else {
            let others = boundaries.map(|b| position.walk(b)).filter(|walk| !walk.contains(&entry));
            let way = way.unwrap_or_else(|| {
                // A boundary of one or two corners reads alike both ways.
                if others.clone().all(|corners| corners.len() <= 2) {
                    return 0;
                }
                let score = |way| {
                    let starts = others.clone().map(|corners| self.best_start(corners, way).0);
                    starts.fold(0, u64::wrapping_add)
                };
                usize::from(score(0) < score(1))
            });
            self.write_boundary(position, entry, way, cursor);
            let mut count = 0;
            for corners in others {
                let start = self.best_start(corners, way);
                let mut place = count;
                while place > 0 && self.starts[place - 1].0 < start.0 {
                    self.starts[place] = self.starts[place - 1];
                    place -= 1;
                }
                self.starts[place] = start;
                count += 1;
            }
            for place in 0..count {
                self.write_boundary(position, self.starts[place].1, way, cursor);
            }
        }
        self.put(END_REGION, cursor);
    }

    /// The way round from `entry` that reads higher, unless both read alike.
    #[inline]
    fn preferred_way(&self, entry: At) -> Option<usize> {
        let [mut ahead, mut behind] = self.corners.steps.each_ref().map(|step| step[entry]);
        while self.corners.colours[ahead] == self.corners.colours[behind] {
            let next = self.corners.steps[0][ahead];
            if ahead == behind || next == behind {
                return None;
            }
            (ahead, behind) = (next, self.corners.steps[1][behind]);
        }
        Some(usize::from(self.corners.colours[ahead] < self.corners.colours[behind]))
    }

    /// Where a boundary reads highest when it is walked one way, with how it reads there.
    #[inline]
    fn best_start(&self, corners: Range<At>, way: usize) -> (u64, At) {
        corners.fold((0, 0), |best, at| {
            let next = self.corners.steps[way][at];
            let reading =
                u64::from(self.corners.colours[at]) << 32 | u64::from(self.corners.colours[next]);
            select_unpredictable(reading > best.0, (reading, at), best)
        })
    }

    #[inline]
    fn write_boundary(&mut self, land: &Reduced, start: At, way: usize, cursor: &mut KeyCursor) {
        let mut at = start;
        loop {
            let (mate, symbol, colour) =
                (self.corners.mates[at], land.symbols[at], self.corners.colours[at]);
            let letter = symbol >= FIRST_LETTER;
            let unnamed = colour >= UNNAMED;
            let name =
                select_unpredictable(unnamed, FIRST_LETTER + cursor.letters as u8, colour as u8);
            self.corners.colours[mate] = u32::from(name);
            self.queue[cursor.letters + 1] = mate;
            cursor.letters += At::from(letter & unnamed);
            self.put(select_unpredictable(letter, name, symbol), cursor);
            at = self.corners.steps[way % 2][at];
            if at == start {
                break;
            }
        }
        self.put(END_BOUNDARY, cursor);
    }

    #[inline]
    fn put(&mut self, byte: u8, cursor: &mut KeyCursor) {
        bytemuck::cast_slice_mut(&mut self.key.0)[cursor.bytes % (8 * KEY_WORDS)] = byte;
        cursor.bytes += 1;
    }
}
