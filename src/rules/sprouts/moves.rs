//! The move generator. A move draws a line between two corners of a region and puts a spot on it.

use std::ops::ControlFlow::Continue;

use super::canonical::Canonizer;
use super::key::{DEAD, FIRST_LETTER, ONE, Symbol, TWO};
use super::land::{Land, Region};
use super::lines::{End, Line};
use super::parent::Parent;
use super::reduced::{Counts, Fates, Reduced};
use crate::rules::ruleset::Flow;
use crate::rules::sum::Sum;

/// Letters that no key uses: the spot on the new line, and the ends of the line if they live on.
const MIDDLE: Symbol = 255;
const ENDS: [Symbol; 2] = [254, 253];

/// One thread's buffers for making options.
#[derive(Default)]
pub struct Mover {
    parent: Parent,
    drafter: Drafter,
}

/// Makes the options of a parent, reduced but not yet packed.
#[derive(Default)]
pub(super) struct Drafter {
    /// The other boundaries of the region that is being split.
    shares: Vec<Share>,
    /// The new boundaries: one after a join, two after a split.
    walks: [Vec<Symbol>; 2],
    draft: Box<OptionDraft>,
}

/// An option on its way to canonical form.
#[derive(Default)]
struct OptionDraft {
    fates: Fates,
    /// The letters whose fate has been changed.
    changed: Vec<Symbol>,
    position: Reduced,
    canonizer: Canonizer,
}

/// A run of twin boundaries.
#[derive(Clone, Copy)]
struct Share {
    first: usize,
    count: usize,
    /// How many of them a split puts on its first side.
    inside: usize,
}

impl OptionDraft {
    fn change(&mut self, letter: Symbol, fate: Symbol) {
        self.fates.set(letter, fate);
        self.changed.push(letter);
    }

    fn restart(&mut self) {
        self.changed.drain(..).for_each(|letter| self.fates.set(letter, letter));
        self.fates.set(MIDDLE, MIDDLE);
        self.position.counts = Counts::default();
    }

    /// Drops a region with fewer than two lives. A letter of it keeps only its other corner.
    fn drop_region(&mut self, corners: &[Symbol]) {
        for &symbol in corners {
            if self.fates.of(symbol) >= FIRST_LETTER {
                self.change(symbol, TWO);
            }
        }
    }

    #[inline]
    fn add_boundaries(&mut self, land: &Land, boundaries: impl Iterator<Item = usize>) {
        for boundary in boundaries {
            self.position.add_boundary(land.boundary(boundary), &self.fates);
        }
    }

    #[inline]
    fn add_region(&mut self, land: &Land, region: &Region) {
        self.add_boundaries(land, region.boundaries.clone());
        self.position.end_region(region.zeros);
    }

    /// Takes a life from a spot at one end of the line, and returns its new symbol.
    fn use_life(&mut self, symbol: Symbol, end: usize) -> Symbol {
        if symbol >= FIRST_LETTER {
            self.change(symbol, DEAD);
        }
        if symbol == ONE { ENDS[end] } else { DEAD }
    }
}

impl Mover {
    /// The canonical lands of regions that need not be reduced or connected.
    pub fn canonical(&mut self, land: &Land) -> &Sum {
        let (position, canonizer) = self.drafter.reduce(land);
        canonizer.pack(position)
    }

    /// Visits the options from number `first` on, each with its number, until `visit` breaks off.
    /// Passing over an option costs far less than making it.
    pub(crate) fn options_from(
        &mut self,
        key: &[u64],
        first: u64,
        mut visit: impl FnMut(u64, &Sum) -> Flow,
    ) -> Flow {
        self.parent.load(key);
        self.drafter.drafts_from(&self.parent, first, |number, option, canonizer| {
            visit(number, canonizer.pack(option))
        })
    }
}

impl Drafter {
    /// As [`Mover::canonical`], but returns the reduced position and the means to pack it.
    pub(super) fn reduce(&mut self, land: &Land) -> (&Reduced, &mut Canonizer) {
        self.draft.restart();
        let lives = |region: &&Region| land.lives(region) >= 2;
        for region in land.regions.iter().filter(|region| !lives(region)) {
            self.draft.drop_region(land.corners(region));
        }
        land.regions.iter().filter(lives).for_each(|region| self.draft.add_region(land, region));
        (&self.draft.position, &mut self.draft.canonizer)
    }

    /// Visits the options from number `first` on, each with its number and the means to pack it.
    pub(super) fn drafts_from(
        &mut self,
        parent: &Parent,
        first: u64,
        mut visit: impl FnMut(u64, &Reduced, &mut Canonizer) -> Flow,
    ) -> Flow {
        let mut number = 0_u64;
        for &line in &parent.lines.list {
            let end = number.saturating_add(line.options);
            if end > first {
                self.draft.restart();
                if line.is_split {
                    self.cut(parent, line.ends);
                    self.share_out(parent, line, number, first, &mut visit)?;
                } else {
                    self.join(parent, line);
                    visit(number, &self.draft.position, &mut self.draft.canonizer)?;
                }
            }
            number = end;
        }
        Continue(())
    }

    fn join(&mut self, parent: &Parent, line: Line) {
        let Region { mut zeros, boundaries } =
            parent.land.regions[usize::from(line.region)].clone();
        let (walk, places) = (&mut self.walks[0], line.ends.map(End::place));
        walk.clear();
        for (end, place) in places.into_iter().enumerate() {
            if let Some((boundary, corner)) = place {
                let old = parent.land.boundary(boundary);
                let spot = self.draft.use_life(old[corner], end);
                walk.push(spot);
                walk.extend(around(old, corner + 1, old.len() - 1));
                walk.extend([spot, MIDDLE]);
            } else {
                zeros -= 1;
                walk.extend([ONE, MIDDLE]);
            }
        }
        self.add_other_regions(parent, line.region.into());
        // A reduced region with two boundaries has four lives or more, so it lives on.
        let joined = places.map(|end| end.map(|(boundary, _)| boundary));
        self.draft.position.add_boundary(&self.walks[0], &self.draft.fates);
        self.draft.add_boundaries(&parent.land, boundaries.filter(|&b| !joined.contains(&Some(b))));
        self.draft.position.end_region(zeros);
    }

    /// Makes the two boundaries that a split leaves.
    fn cut(&mut self, parent: &Parent, ends: [End; 2]) {
        let [inner, outer] = &mut self.walks;
        inner.clear();
        outer.clear();
        let [Some((boundary, from)), Some((_, to))] = ends.map(End::place) else {
            return self.walks.iter_mut().for_each(|walk| walk.extend([ENDS[0], MIDDLE]));
        };
        let (old, mut ends) = (parent.land.boundary(boundary), [DEAD; 2]);
        if from != to {
            ends = [self.draft.use_life(old[from], 0), self.draft.use_life(old[to], 1)];
            inner.extend(around(old, from + 1, to - from - 1));
        }
        inner.extend([ends[1], MIDDLE, ends[0]]);
        outer.extend(around(old, to + 1, old.len() - 1 - (to - from)));
        outer.extend([ends[0], MIDDLE, ends[1]]);
    }

    /// Visits the line's ways to put the region's other boundaries on the two sides of a cut. Its first
    /// way has this `number`. If the sides are alike, a way and its opposite are one option.
    fn share_out(
        &mut self,
        parent: &Parent,
        line: Line,
        number: u64,
        first: u64,
        visit: &mut impl FnMut(u64, &Reduced, &mut Canonizer) -> Flow,
    ) -> Flow {
        let (region, cut) = (usize::from(line.region), line.ends[0].place().map(|place| place.0));
        let zeros = parent.land.regions[region].zeros - u8::from(cut.is_none());
        let zero_counts = if line.is_even { zeros / 2 } else { zeros } + 1;
        // A way is a number whose digits say how many zeros go inside, and how many of each run.
        let mut numbers = number.max(first)..number.saturating_add(line.options);
        let mut way = line.skipped + (numbers.start - number);
        let mut digit = |base: u64| {
            let (rest, digit) = if way < base { (0, way) } else { (way / base, way % base) };
            way = rest;
            digit
        };
        let mut first_zeros = digit(zero_counts.into()) as u8;
        self.shares.clear();
        self.shares.extend(parent.lines.runs(region).iter().map(|run| {
            let is_cut = usize::from(Some(run.first) == cut);
            let count = run.count - is_cut;
            Share { first: run.first + is_cut, count, inside: digit(count as u64 + 1) as usize }
        }));
        self.add_other_regions(parent, region);
        let others = self.draft.position.counts;
        let live = |&symbol: &Symbol| symbol != MIDDLE && self.draft.fates.of(symbol) != DEAD;
        let bare = self.walks.each_ref().map(|walk| !walk.iter().any(live));
        let total: usize = self.shares.iter().map(|run| run.count).sum();
        loop {
            let inside: usize = self.shares.iter().map(|run| run.inside).sum();
            for zeros_inside in std::mem::take(&mut first_zeros)..zero_counts {
                let Some(number) = numbers.next() else { return Continue(()) };
                let sides = [(inside, zeros_inside), (total - inside, zeros - zeros_inside)];
                let dead = [0, 1].map(|side| bare[side] && sides[side] == (0, 0));
                self.draft.fates.set(MIDDLE, if dead[0] || dead[1] { TWO } else { MIDDLE });
                self.draft.position.counts = others;
                for side in (0..2).filter(|&side| !dead[side]) {
                    self.draft.position.add_boundary(&self.walks[side], &self.draft.fates);
                    for &Share { first, count, inside } in &self.shares {
                        let cuts = [first, first + inside, first + count];
                        self.draft.add_boundaries(&parent.land, cuts[side]..cuts[side + 1]);
                    }
                    self.draft.position.end_region(sides[side].1);
                }
                visit(number, &self.draft.position, &mut self.draft.canonizer)?;
            }
            let Some(next) = self.shares.iter().position(|run| run.inside < run.count) else {
                return Continue(());
            };
            self.shares[..next].iter_mut().for_each(|run| run.inside = 0);
            self.shares[next].inside += 1;
        }
    }

    /// Adds the regions that are not in play. They lose the letters at the ends of the line, and
    /// some die of it.
    fn add_other_regions(&mut self, parent: &Parent, in_play: usize) {
        // Only the regions beyond the ends lose a life. `in_play` stands for none.
        let beyond = |end| {
            self.draft.changed.get(end).map_or(in_play, |&letter| parent.beyond(letter, in_play))
        };
        let beyond = [beyond(0), beyond(1)];
        let lost = 1 + usize::from(beyond[0] == beyond[1]);
        let dead =
            beyond.map(|number| if parent.lives[number] < 2 + lost { number } else { in_play });
        for number in dead {
            if number != in_play {
                self.draft.drop_region(parent.land.corners(&parent.land.regions[number]));
            }
        }
        for (number, region) in parent.land.regions.iter().enumerate() {
            if (number != in_play) & (number != dead[0]) & (number != dead[1]) {
                self.draft.add_region(&parent.land, region);
            }
        }
    }
}

/// The `count` corners of a boundary from `start` on, going round at its end.
#[inline]
fn around(walk: &[Symbol], start: usize, count: usize) -> impl Iterator<Item = Symbol> {
    (start..start + count).map(|at| walk[at.min(at.wrapping_sub(walk.len()))])
}
