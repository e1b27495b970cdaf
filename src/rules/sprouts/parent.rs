//! A land that is ready to have its options made.

use super::key::Symbol;
use super::land::Land;
use super::lines::Lines;

#[derive(Default)]
pub(super) struct Parent {
    pub(super) land: Land,
    /// The lives of each region.
    pub(super) lives: Vec<usize>,
    pub(super) lines: Lines,
    /// For each letter, the XOR of the numbers of its two regions.
    sides: Vec<u16>,
}

impl Parent {
    /// Unpacks a land, and lists its lines.
    pub(super) fn load(&mut self, key: &[u64]) {
        self.land.unpack(key);
        self.lives.clear();
        self.lives.extend(self.land.regions.iter().map(|region| self.land.lives(region)));
        self.lines.find(&self.land);
        self.sides.clear();
        self.sides.resize(256, 0);
        for (number, region) in (0..).zip(&self.land.regions) {
            self.land.corners(region).iter().for_each(|&s| self.sides[usize::from(s)] ^= number);
        }
    }

    /// The region of the other corner of a letter of this `region`.
    #[inline]
    pub(super) fn beyond(&self, letter: Symbol, region: usize) -> usize {
        usize::from(self.sides[usize::from(letter)]) ^ region
    }
}
