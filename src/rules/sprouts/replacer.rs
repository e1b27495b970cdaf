//! Finds the small parts of a position, and puts smaller equal ones in their places.

use std::hint::select_unpredictable;

use super::equal_parts::EqualParts;
use super::key::{self, END_BOUNDARY, END_REGION, FIRST_LETTER, Symbol, ZEROS};
use super::part::{self, HEAVIEST, MOST_HINGES, Part};
use super::reduced::{At, Counts, Reduced, Slots};
use crate::value::bits::members;

/// Whether the land and its options may be simplified. Their letters and regions then fit in a
/// [`Set`], and whatever replaces them has followers that fit in a key.
pub(super) fn takes(land: &[u64]) -> bool {
    let totals = key::totals(land);
    totals.lives <= 240 && totals.letters <= 44
}

/// A set of regions or of letters, a bit for each.
pub(super) type Set = u64;

/// The most letters or regions in a position that is simplified. A simpler part may have more of
/// either, and 16 are left for it.
const CROWDED: u32 = Set::BITS - 16;

/// Whether a part may have these hinges. A portable build has no instruction that counts bits.
#[inline]
fn are_few(hinges: Set) -> bool {
    (0..MOST_HINGES).fold(hinges, |rest, _| rest & rest.wrapping_sub(1)) == 0
}

/// Some regions, with the letters that lead out of them.
#[derive(Clone, Copy, Default)]
struct Group {
    regions: Set,
    hinges: Set,
    weight: u32,
}

pub(super) struct Replacer {
    regions: [Group; 64],
    /// The hinges and the weight of all corners before each one. They spare each region a loop.
    before: Slots<(Set, u32)>,
    /// The regions that are light enough to be in a part.
    light: Set,
    /// The letters that another region has, and all letters.
    outer: Set,
    letters: Set,
    found: Vec<Group>,
    /// The letter that each name in the last part stands for.
    symbols: [Symbol; 16],
}

impl Default for Replacer {
    fn default() -> Self {
        let (before, light, outer, letters, found, symbols) = Default::default();
        Self { regions: [Group::default(); 64], before, light, outer, letters, found, symbols }
    }
}

impl Replacer {
    /// An equal position in which no part can be replaced, and the nimber beside it.
    #[inline]
    pub(super) fn simplify<'a>(
        &mut self,
        position: &'a Reduced,
        parts: &EqualParts,
        [result, spare]: &'a mut [Box<Reduced>; 2],
    ) -> (&'a Reduced, u8) {
        let Some((_, mut nimber)) = self.step(position, parts, result) else {
            return (position, 0);
        };
        while let Some((_, more)) = self.step(result, parts, spare) {
            nimber ^= more;
            std::mem::swap(result, spare);
        }
        (result, nimber)
    }

    /// Replaces the heaviest part that has a simpler equal, which comes last in the result. Returns
    /// the regions that have gone, and the nimber to add. A land that is light as a whole stays.
    pub(super) fn step(
        &mut self,
        position: &Reduced,
        parts: &EqualParts,
        result: &mut Reduced,
    ) -> Option<(Set, u8)> {
        self.survey(position);
        if self.letters.count_ones().max(position.counts.regions) > CROWDED {
            return None;
        }
        self.found.clear();
        let mut barred = !self.light;
        for first in members(self.light) {
            barred |= 1 << first;
            self.grow(self.regions[first], barred);
        }
        let heaviest = |found: &[Group]| (0..found.len()).max_by_key(|&place| found[place].weight);
        while let Some(place) = heaviest(&self.found) {
            let group @ Group { regions, .. } = self.found.swap_remove(place);
            if group.hinges == 0 {
                self.found.retain(|other| other.regions & regions == 0);
            } else if let Some((equal, nimber)) = parts.simpler(self.read(position, regions)) {
                self.splice(position, group, equal, result);
                return Some((regions, nimber));
            }
        }
        None
    }

    #[inline]
    fn survey(&mut self, position: &Reduced) {
        (self.light, self.outer, self.letters) = (0, 0, 0);
        let (mut hinges, mut weight) = (0, 0);
        for corner in 0..position.counts.corners {
            let symbol = position.symbols[corner];
            let bit = Set::from(symbol >= FIRST_LETTER) << (symbol % 64);
            (hinges, weight) = (hinges ^ bit, weight + part::weight(symbol));
            self.before[corner + 1] = (hinges, weight);
            self.letters |= bit;
        }
        for region in 0..position.counts.regions {
            let corners = position.corners_of(region);
            let (start, end) = (self.before[corners.start], self.before[corners.end]);
            let hinges = start.0 ^ end.0;
            let weight = end.1 - start.1 + part::weight(ZEROS) * u32::from(position.zeros[region]);
            self.regions[region as usize % 64] = Group { regions: 1 << region, hinges, weight };
            self.light |= Set::from(weight <= HEAVIEST) << region;
            self.outer |= if weight <= HEAVIEST { 0 } else { hinges };
        }
    }

    /// Finds each part that has the group and no further region that is barred.
    fn grow(&mut self, group: Group, mut barred: Set) {
        if !are_few(group.hinges & self.outer) {
            return;
        }
        // Nothing is simpler than `AB` or `2A`.
        if are_few(group.hinges) & (group.weight > 3) {
            self.found.push(group);
        }
        for next in members(!barred) {
            let region = self.regions[next];
            if region.hinges & group.hinges != 0 {
                barred |= region.regions;
                let weight = group.weight + region.weight;
                if weight <= HEAVIEST {
                    let hinges = group.hinges ^ region.hinges;
                    let regions = group.regions | region.regions;
                    self.grow(Group { regions, hinges, weight }, barred);
                }
            }
        }
    }

    /// Names the letters in the order in which they come.
    #[inline]
    fn read(&mut self, position: &Reduced, regions: Set) -> Part {
        let (mut part, mut names, mut count) = (Part::default(), [0; 64], FIRST_LETTER);
        self.symbols.fill(0);
        (0..FIRST_LETTER).for_each(|symbol| names[usize::from(symbol)] = symbol);
        for region in members(regions).map(|region| region as At) {
            (0..position.zeros[region]).for_each(|_| part.push(ZEROS));
            for boundary in position.boundaries_of(region) {
                for corner in position.walk(boundary) {
                    let symbol = position.symbols[corner];
                    let name = &mut names[usize::from(symbol % 64)];
                    let is_new = *name == 0;
                    *name = select_unpredictable(is_new, count, *name);
                    self.symbols[usize::from(*name % 16)] = symbol;
                    count += u8::from(is_new);
                    part.push(*name);
                }
                part.push(END_BOUNDARY);
            }
            part.end_region();
        }
        part
    }

    fn splice(&mut self, position: &Reduced, group: Group, equal: Part, result: &mut Reduced) {
        result.counts = Counts::default();
        let kept = (0..position.counts.regions).filter(|region| group.regions >> region & 1 == 0);
        kept.for_each(|region| result.copy_region(position, region));
        let (mut zeros, mut unused) = (0, members(!self.letters & (Set::MAX << FIRST_LETTER)));
        for symbol in equal.symbols() {
            match symbol {
                ZEROS => zeros += 1,
                END_BOUNDARY => result.end_boundary(),
                END_REGION => {
                    result.end_boundary();
                    result.close_region(std::mem::take(&mut zeros));
                }
                FIRST_LETTER.. => {
                    let letter = &mut self.symbols[usize::from(symbol)];
                    if *letter == 0 {
                        *letter = unused.next().expect("the position is not crowded") as Symbol;
                    }
                    result.push(*letter);
                }
                symbol => result.push(symbol),
            }
        }
    }
}
