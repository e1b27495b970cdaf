//! A land that is ready to have its options made, and a cache of the last few.

use super::land::Land;
use super::lines::Lines;
use super::replacer;

#[derive(Default)]
pub(super) struct Parent {
    pub(super) land: Land,
    /// The lives of each region.
    pub(super) lives: Vec<usize>,
    pub(super) lines: Lines,
}

impl Parent {
    /// Unpacks a land, and lists its lines.
    pub(super) fn load(&mut self, key: &[u64]) {
        self.land.unpack(key);
        self.lives.clear();
        self.lives.extend(self.land.regions.iter().map(|region| self.land.lives(region)));
        self.lines.find(&self.land);
    }
}

/// A parent whose options are numbered in the order that suits a search.
#[derive(Default)]
pub(super) struct SortedParent {
    key: Vec<u64>,
    pub(super) parent: Parent,
    /// Whether the replacer [takes](replacer::takes) the options.
    pub(super) may_simplify: bool,
}

/// The parents that a search asked for last, the latest first. Half of its calls are for one of
/// these four, and 60 more would add only 5%.
#[derive(Default)]
pub(super) struct RecentParents([Box<SortedParent>; 4]);

impl RecentParents {
    pub(super) fn get(&mut self, key: &[u64]) -> &SortedParent {
        let place = self.0.iter().position(|recent| recent.key == key);
        self.0[..=place.unwrap_or(3)].rotate_right(1);
        let latest = &mut *self.0[0];
        if place.is_none() {
            let parent = &mut latest.parent;
            latest.key.clear();
            parent.load(key);
            parent.lines.sort(&parent.land, &parent.lives);
            latest.may_simplify = replacer::takes(key);
            latest.key.extend(key);
        }
        latest
    }
}
