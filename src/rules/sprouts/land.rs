//! A land unpacked into regions and boundaries.

use std::ops::Range;

use super::key::{self, DEAD, END_BOUNDARY, END_REGION, FIRST_LETTER, ONE, Symbol, ZEROS};

/// Regions that may share letters. One that was read from a key is reduced and connected.
#[derive(Clone, Default)]
pub struct Land {
    symbols: Vec<Symbol>,
    boundaries: Vec<Range<usize>>,
    pub(crate) regions: Vec<Region>,
}

#[derive(Clone)]
pub(crate) struct Region {
    /// Spots with three lives. Each is a boundary, but they are only counted.
    pub(crate) zeros: u8,
    /// The numbers of the other boundaries.
    pub(crate) boundaries: Range<usize>,
}

impl Land {
    /// Becomes the land with this key.
    pub fn unpack(&mut self, key: &[u64]) {
        self.symbols.clear();
        self.boundaries.clear();
        self.regions.clear();
        let mut zeros = 0;
        let mut bytes = key::bytes(key).iter().copied();
        while let Some(byte) = bytes.next() {
            match byte {
                DEAD => break,
                ZEROS => zeros = bytes.next().unwrap_or(0),
                END_BOUNDARY => self.end_boundary(),
                END_REGION => self.end_region(std::mem::take(&mut zeros)),
                symbol => self.push(symbol),
            }
        }
    }

    /// The key that unpacks to this, unless a region is dead.
    pub(crate) fn pack(&self) -> Option<Box<[u64]>> {
        let mut bytes = Vec::with_capacity(64);
        for region in &self.regions {
            if self.lives(region) < 2 {
                return None;
            }
            if region.zeros > 0 {
                bytes.extend([ZEROS, region.zeros]);
            }
            bytes.extend(self.boundaries_of(region).flat_map(|b| b.iter().chain(&[END_BOUNDARY])));
            bytes.push(END_REGION);
        }
        bytes.resize(bytes.len().next_multiple_of(8), DEAD);
        Some(bytes.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)).collect())
    }

    pub(crate) fn push(&mut self, symbol: Symbol) {
        self.symbols.push(symbol);
    }

    pub(crate) fn end_boundary(&mut self) {
        let start = self.boundaries.last().map_or(0, |last| last.end);
        self.boundaries.push(start..self.symbols.len());
    }

    pub(crate) fn add_boundary(&mut self, corners: impl IntoIterator<Item = Symbol>) {
        self.symbols.extend(corners);
        self.end_boundary();
    }

    pub(crate) fn end_region(&mut self, zeros: u8) {
        let start = self.regions.last().map_or(0, |last| last.boundaries.end);
        self.regions.push(Region { zeros, boundaries: start..self.boundaries.len() });
    }

    #[inline]
    pub(crate) fn boundary(&self, number: usize) -> &[Symbol] {
        &self.symbols[self.boundaries[number].clone()]
    }

    /// The place of a boundary's first corner among all corners.
    #[inline]
    pub(super) fn start(&self, boundary: usize) -> usize {
        self.boundaries[boundary].start
    }

    pub(super) fn boundaries_of(&self, region: &Region) -> impl Iterator<Item = &[Symbol]> {
        region.boundaries.clone().map(|number| self.boundary(number))
    }

    /// The corners of all the region's boundaries.
    pub(super) fn corners(&self, region: &Region) -> &[Symbol] {
        match &self.boundaries[region.boundaries.clone()] {
            [] => &[],
            all @ [first, ..] => &self.symbols[first.start..all[all.len() - 1].end],
        }
    }

    pub(super) fn lives(&self, region: &Region) -> usize {
        let (mut lives, mut is_met) = (3 * usize::from(region.zeros), [false; 256]);
        for &symbol in self.corners(region) {
            let again = std::mem::replace(&mut is_met[usize::from(symbol)], symbol >= FIRST_LETTER);
            lives += usize::from(!again) + usize::from(symbol == ONE);
        }
        lives
    }

    /// Whether it has the shape of a land, as a key from a file may not: no boundary is empty, each
    /// letter has two corners, and there are enough letters to join the regions.
    pub(super) fn has_paired_letters(&self) -> bool {
        let mut corners = [0_u16; 256];
        self.symbols.iter().for_each(|&symbol| corners[usize::from(symbol)] += 1);
        let letters = corners[usize::from(FIRST_LETTER)..].iter().filter(|&&count| count > 0);
        let last_boundary = self.regions.last().map_or(0, |last| last.boundaries.end);
        self.boundaries.iter().all(|boundary| !boundary.is_empty())
            && last_boundary.checked_sub(1).map(|last| self.boundaries[last].end)
                == Some(self.symbols.len())
            && letters.clone().all(|&count| count == 2)
            && self.regions.len() <= letters.count() + 1
    }

    /// Whether two boundaries of a region are the same but for the names of letters, none of which
    /// occurs in another boundary. Swapping such twins changes nothing.
    pub(super) fn are_twins(&self, a: usize, b: usize) -> bool {
        let (a, b) = (self.boundary(a), self.boundary(b));
        let ends = |walk: &[Symbol], letter| {
            (walk.iter().position(|&s| s == letter), walk.iter().rposition(|&s| s == letter))
        };
        a.len() == b.len()
            && a.iter().zip(b).all(|(&x, &y)| {
                if x.min(y) < FIRST_LETTER {
                    return x == y;
                }
                let (first, last) = ends(a, x);
                first != last && (first, last) == ends(b, y)
            })
    }
}
