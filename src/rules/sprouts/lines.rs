//! The lines that can be drawn in a land, and the order in which a search tries them.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::key::{FIRST_LETTER, ONE, STAND_IN, TWO};
use super::land::Land;

/// A boundary and a corner of it, or `ZERO`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct End(pub(super) u16, pub(super) u16);

impl End {
    /// A spot with three lives.
    pub(super) const ZERO: Self = Self(u16::MAX, 0);

    #[inline]
    pub(super) fn place(self) -> Option<(usize, usize)> {
        (self != Self::ZERO).then_some((self.0.into(), self.1.into()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) ends: [End; 2],
    pub(super) region: u16,
    /// Whether it goes from a boundary to itself, and so cuts the region in two.
    pub(super) is_split: bool,
    /// Whether the two new boundaries of a split are alike, so that the two sides are too.
    pub(super) is_even: bool,
    /// How many options it gives: a split has one for each way to share out the other boundaries.
    pub(super) options: u64,
}

/// Consecutive boundaries that can stand for each other.
#[derive(Clone, Copy)]
pub(super) struct TwinRun {
    pub(super) first: usize,
    pub(super) count: usize,
}

#[derive(Default)]
pub(super) struct Lines {
    pub(super) list: Vec<Line>,
    runs: Vec<TwinRun>,
    /// The places of each region's runs.
    regions: Vec<Range<usize>>,
    spare: Vec<Line>,
    /// How much later a line comes for an end at each corner.
    delays: Vec<u8>,
    tiers: Vec<u8>,
}

impl Lines {
    pub(super) fn runs(&self, region: usize) -> &[TwinRun] {
        &self.runs[self.regions[region].clone()]
    }

    /// Lists the lines region by region, joins before splits. Of twin boundaries only the first is
    /// used.
    pub(super) fn find(&mut self, land: &Land) {
        self.list.clear();
        self.runs.clear();
        self.regions.clear();
        for (number, region) in land.regions.iter().enumerate() {
            let start = self.runs.len();
            for boundary in region.boundaries.clone() {
                match self.runs[start..].last_mut() {
                    Some(run) if land.are_twins(run.first, boundary) => run.count += 1,
                    _ => self.runs.push(TwinRun { first: boundary, count: 1 }),
                }
            }
            self.regions.push(start..self.runs.len());
            if region.zeros < STAND_IN {
                joins(land, number, &self.runs[start..], &mut self.list);
                splits(land, number, &self.runs[start..], &mut self.list);
            }
        }
    }

    /// Puts first the lines whose options a search most likely knows already. These are the lines
    /// that kill spots, since many orders of moves lead to the same option. `lives` has the lives
    /// of each region.
    pub(super) fn sort(&mut self, land: &Land, lives: &[usize]) {
        const TIERS: usize = 32;
        self.find_delays(land, lives);
        let delay = |end: End| {
            end.place().map_or(9, |(boundary, corner)| self.delays[land.start(boundary) + corner])
        };
        let mut starts = [0_u32; TIERS + 1];
        self.tiers.clear();
        for (place, line) in (0_u32..).zip(&self.list) {
            // Lines that are near each other in the list often give one option, so they are parted.
            let noise = place.wrapping_mul(0x9e37_79b1) >> 30;
            let kind =
                u8::from(!line.is_split) + 3 * u8::from(lives[usize::from(line.region)] == 2);
            let tier = delay(line.ends[0]) + delay(line.ends[1]) + kind + noise as u8;
            self.tiers.push(tier);
            starts[usize::from(tier) + 1] += 1;
        }
        (0..TIERS).for_each(|tier| starts[tier + 1] += starts[tier]);
        self.spare.clone_from(&self.list);
        for (&line, &tier) in self.spare.iter().zip(&self.tiers) {
            let start = &mut starts[usize::from(tier)];
            self.list[*start as usize] = line;
            *start += 1;
        }
    }

    /// A spot with more lives comes later, and so does one whose other region would live on.
    fn find_delays(&mut self, land: &Land, lives: &[usize]) {
        // For each letter, the sum of the lives of its two regions, and the XOR of its boundaries.
        let (mut around, mut boundaries) = ([0_u8; 256], [0_u16; 256]);
        for (region, &lives) in land.regions.iter().zip(lives) {
            for boundary in region.boundaries.clone() {
                for symbol in land.boundary(boundary).iter().map(|&symbol| usize::from(symbol)) {
                    around[symbol] = around[symbol].wrapping_add(lives.min(4) as u8);
                    boundaries[symbol] ^= boundary as u16;
                }
            }
        }
        self.delays.clear();
        for (region, &lives) in land.regions.iter().zip(lives) {
            self.delays.extend(land.corners(region).iter().map(|&symbol| {
                let beyond = around[usize::from(symbol)].wrapping_sub(lives.min(4) as u8 + 2);
                let letter = select_unpredictable(boundaries[usize::from(symbol)] == 0, 3, beyond);
                let other = select_unpredictable(symbol == TWO, 2, letter);
                select_unpredictable(symbol == ONE, 8, other)
            }));
        }
    }
}

/// Lines between two boundaries, which become one.
fn joins(land: &Land, region: usize, runs: &[TwinRun], list: &mut Vec<Line>) {
    let zeros = land.regions[region].zeros;
    let has_joins = zeros >= 1 || land.regions[region].boundaries.len() > 1;
    let (region, options) = (region as u16, 1);
    let mut add = |ends| list.push(Line { ends, region, is_split: false, is_even: false, options });
    let corners = |boundary: usize, first| {
        (first..land.boundary(boundary).len() as u16).map(move |at| End(boundary as u16, at))
    };
    if zeros >= 2 {
        add([End::ZERO; 2]);
    }
    for (place, run) in runs.iter().enumerate().filter(|_| has_joins) {
        for from in corners(run.first, 0) {
            if zeros >= 1 {
                add([from, End::ZERO]);
            }
            if run.count >= 2 {
                corners(run.first + 1, from.1).for_each(|to| add([from, to]));
            }
            for other in &runs[place + 1..] {
                corners(other.first, 0).for_each(|to| add([from, to]));
            }
        }
    }
}

/// Lines from a boundary to itself. A line from a spot to itself takes two lives.
fn splits(land: &Land, region: usize, runs: &[TwinRun], list: &mut Vec<Line>) {
    let zeros = u64::from(land.regions[region].zeros);
    let ways_without = |cut: Option<usize>| {
        let ways = |run: &TwinRun| run.count as u64 + u64::from(Some(run.first) != cut);
        runs.iter().map(ways).fold(1, u64::saturating_mul)
    };
    let mut add = |ends, is_even, zeros: u64, ways: u64| {
        let options = ways.saturating_mul(if is_even { zeros / 2 } else { zeros } + 1);
        list.push(Line { ends, region: region as u16, is_split: true, is_even, options });
    };
    if zeros >= 1 {
        add([End::ZERO; 2], true, zeros - 1, ways_without(None));
    }
    for run in runs {
        let (walk, ways) = (land.boundary(run.first), ways_without(Some(run.first)));
        for (from, &symbol) in walk.iter().enumerate() {
            for to in from + usize::from(symbol != ONE)..walk.len() {
                if symbol < FIRST_LETTER || walk[to] != symbol {
                    let ends = [from, to].map(|at| End(run.first as u16, at as u16));
                    add(ends, walk.len() == 1 + usize::from(from < to), zeros, ways);
                }
            }
        }
    }
}
