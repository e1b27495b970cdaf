//! The lines that can be drawn in a land.

use std::ops::Range;

use super::key::{FIRST_LETTER, ONE, STAND_IN};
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) ends: [End; 2],
    pub(super) region: u16,
    /// Whether it goes from a boundary to itself, and so cuts the region in two.
    pub(super) is_split: bool,
    /// Whether the two new boundaries of a split are alike, so that the two sides are too.
    pub(super) is_even: bool,
    /// How many options it gives: a split has one for each way to share out the other boundaries.
    pub(super) options: u64,
    /// How many of those ways come before its first, if it stands for only some of them.
    pub(super) skipped: u64,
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
}

/// Lines between two boundaries, which become one.
fn joins(land: &Land, region: usize, runs: &[TwinRun], list: &mut Vec<Line>) {
    let zeros = land.regions[region].zeros;
    let has_joins = zeros >= 1 || land.regions[region].boundaries.len() > 1;
    let (region, is_split, is_even) = (region as u16, false, false);
    let mut add =
        |ends| list.push(Line { ends, region, is_split, is_even, options: 1, skipped: 0 });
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
        list.push(Line {
            ends,
            region: region as u16,
            is_split: true,
            is_even,
            options,
            skipped: 0,
        });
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
