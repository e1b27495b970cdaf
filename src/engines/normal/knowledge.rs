//! What a solver knows of normal play. All threads share it.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::listed::{Listed, topic};
use super::stored::Resumed;
use crate::engines::cache::Cache;
use crate::engines::vector::Tables;
use crate::heaps::sequence::Sequences;
use crate::rules::{Component, Rules};
use crate::runtime::monitor::Monitor;

#[derive(Default)]
pub(crate) struct Normal {
    pub(crate) sequences: Sequences,
    pub(crate) searches: Searches,
    pub(crate) listed: Listed,
    pub(crate) tables: Tables,
}

/// One search for each ruleset, so that its keys need no tag.
#[derive(Default)]
pub(crate) struct Searches {
    places: Mutex<FxHashMap<Rules, usize>>,
    searches: boxcar::Vec<Resumed>,
}

impl Searches {
    /// A new search starts from the store, and adds to it.
    pub(super) fn of(&self, rules: &Rules, monitor: &Monitor) -> &Resumed {
        let mut places = self.places.lock();
        let place = places.entry(rules.clone());
        let new = || self.searches.push(Resumed::new(rules, topic(rules, monitor), monitor));
        &self.searches[*place.or_insert_with(new)]
    }

    /// Whether some search must drop results before it can go on.
    pub(crate) fn is_full(&self) -> bool {
        self.searches.iter().any(|(_, resumed)| resumed.tables.search.is_full())
    }

    /// Notes the components of a new job, so that the store is read once for all of them.
    pub(crate) fn expect<'c>(
        &mut self,
        components: impl Iterator<Item = &'c Component>,
        monitor: &Monitor,
    ) {
        if monitor.store.is_none() {
            return;
        }
        for place in 0..self.searches.count() {
            self.searches.get_mut(place).map(Resumed::expect_nothing);
        }
        for component in components {
            if let Component::Keyed(rules, key) = component
                && let Some(rank) = rules.searched_rank(key)
            {
                self.of(rules, monitor).expect(key, rank);
            }
        }
    }
}

impl Cache for Searches {
    fn bytes(&self) -> u64 {
        self.searches.iter().map(|(_, resumed)| resumed.tables.bytes()).sum()
    }

    fn progress(&self) -> u64 {
        self.searches.iter().map(|(_, resumed)| resumed.tables.count()).sum()
    }

    fn make_room(&mut self, monitor: &Monitor) {
        for place in 0..self.searches.count() {
            if let Some(resumed) = self.searches.get_mut(place) {
                resumed.tables.make_room(monitor);
            }
        }
    }

    fn forget(&mut self, _: &Monitor) {
        *self = Self::default();
    }
}
