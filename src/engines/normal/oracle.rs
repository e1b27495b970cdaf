//! One thread's questions about normal play, each put to the engine that suits it.

use smallvec::SmallVec;

use super::domain::NormalDomain;
use super::knowledge::Normal;
use super::listed::Listing;
use super::stored::{Question, Resumed};
use crate::engines::columns::{Column, Columns, Values};
use crate::engines::search::Searcher;
use crate::engines::trees::{BottomUp, Options, Walker};
use crate::heaps::sequence::{Reach, Sequence};
use crate::rules::heap::HeapGame;
use crate::rules::tartan::Tartan;
use crate::rules::{Component, Rules, Scratch};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::{Nimber, NimberSet, Outcome, Play};

pub(crate) struct Oracle<'a> {
    pub(super) known: &'a Normal,
    pub(super) monitor: &'a Monitor,
    /// Most questions in a row are about one ruleset, so the last of each kind is kept at hand.
    sequence: Option<(HeapGame, Sequence)>,
    listing: Option<Listing<'a>>,
    /// Those of the last few rulesets, the latest first. A searcher serves only one, since its buffers
    /// hold results that other ranks have yet to hear of.
    searchers: Vec<(Searcher<'a, NormalDomain<'a>>, &'a Resumed)>,
    walker: Walker<Nimber>,
    scratch: Scratch,
}

/// The places of the parts that count, with the one that is dearest to solve last. G + G has the
/// nimber 0, so equal parts cancel in pairs.
pub(crate) fn uncancelled(sum: &[Component]) -> SmallVec<[usize; 4]> {
    let mut places: SmallVec<[usize; 4]> = (0..sum.len()).collect();
    if sum.len() < 2 {
        return places;
    }
    places.sort_by_key(|&place| &sum[place]);
    let alike = places.chunk_by(|&a, &b| sum[a] == sum[b]);
    places = alike.filter(|alike| alike.len() % 2 == 1).map(|alike| alike[0]).collect();
    places.sort_by_cached_key(|&place| (sum[place].is_searched(), sum[place].moves(), place));
    places
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(known: &'a Normal, monitor: &'a Monitor) -> Self {
        let (sequence, listing, searchers, walker, scratch) = Default::default();
        Self { known, monitor, sequence, listing, searchers, walker, scratch }
    }

    pub(crate) fn nimber(&mut self, component: &Component) -> Work<Nimber> {
        match component {
            Component::Nim(size) => Ok(Nimber(*size)),
            Component::Heap(game, size) => self.of_heap(game, *size),
            Component::Keyed(rules, key) => self.of_key(rules, key),
        }
    }

    pub(crate) fn of_sum(&mut self, sum: &[Component]) -> Work<Nimber> {
        self.of_places(sum, &uncancelled(sum))
    }

    pub(super) fn of_places(&mut self, sum: &[Component], places: &[usize]) -> Work<Nimber> {
        places.iter().try_fold(Nimber::ZERO, |all, &place| Ok(all + self.nimber(&sum[place])?))
    }

    pub(crate) fn sum_has(&mut self, sum: &[Component], nimber: Nimber) -> Work<bool> {
        let places = uncancelled(sum);
        let Some((&last, others)) = places.split_last() else { return Ok(nimber == Nimber::ZERO) };
        let wanted = nimber + self.of_places(sum, others)?;
        match &sum[last] {
            Component::Keyed(rules, key) => self.key_has(rules, key, wanted),
            heap => Ok(self.nimber(heap)? == wanted),
        }
    }

    #[inline]
    pub(crate) fn of_heap(&mut self, game: &HeapGame, size: u64) -> Work<Nimber> {
        const SHORT: u64 = 1 << 16;
        let at_hand = self.sequence.as_ref().filter(|(last, _)| last == game);
        if let Some(grundy) = at_hand.and_then(|(_, sequence)| sequence.grundy(size)) {
            return Ok(Nimber(grundy));
        }
        self.sequence = None;
        self.known.sequences.reach(game, Reach::Value(size), self.monitor, |sequence| {
            let grundy = sequence.grundy(size).expect("the sequence has reached it");
            if sequence.is_complete() || sequence.computed_to() < SHORT {
                self.sequence = Some((game.clone(), sequence));
            }
            Nimber(grundy)
        })
    }

    pub(crate) fn of_key(&mut self, rules: &Rules, key: &[u64]) -> Work<Nimber> {
        if let Some(known) = rules.known_grundy(key) {
            return Ok(known);
        }
        if rules.vector().is_some() {
            let values = self.swept((rules, key), &[Column::Grundy])?;
            return Ok(Nimber(values.grundy().expect("it has been swept")));
        }
        if let Some(Tartan([rows, columns])) = rules.tartan() {
            return Ok(self.of_heap(rows, key[0])? * self.of_heap(columns, key[1])?);
        }
        if rules.searched_rank(key).is_some() {
            return self.search(rules, key, Question::Nimber, |searcher, key, heap| {
                Ok(searcher.nimber(key)? + heap)
            });
        }
        if let Some(known) = self.listed_nimber(rules, key) {
            return Ok(known);
        }
        // A guest is asked for in mid-walk, and may need a walk of its own.
        let (mut walker, monitor) = (std::mem::take(&mut self.walker), self.monitor);
        let listing = self.listing.take().expect("it has just been looked up");
        let mut mexes = Mexes { oracle: self, listing };
        let nimber = walker.walk(rules, key, &mut mexes, monitor);
        (self.listing, self.walker) = (Some(mexes.listing), walker);
        nimber
    }

    pub(crate) fn key_has(&mut self, rules: &Rules, key: &[u64], nimber: Nimber) -> Work<bool> {
        if rules.searched_rank(key).is_some() && rules.known_grundy(key).is_none() {
            return self.search(rules, key, Question::Has(nimber), |searcher, key, heap| {
                searcher.has_nimber(key, nimber + heap)
            });
        }
        if let Some(theorems) = rules.theorems().filter(|_| nimber == Nimber::ZERO) {
            return Ok(theorems.is_lost(key, Play::Normal));
        }
        if rules.vector().is_some() && nimber == Nimber::ZERO {
            return Ok(self.swept((rules, key), &[Column::Outcome])?.outcome() == Some(Outcome::P));
        }
        Ok(self.of_key(rules, key)? == nimber)
    }

    /// The values of a component of a vector game.
    pub(crate) fn swept(&self, part: (&Rules, &[u64]), columns: &[Column]) -> Work<Values> {
        self.known.tables.values(part, Columns::of(columns), self.monitor)
    }

    /// The nimber, if it has been found.
    pub(crate) fn known_nimber(&mut self, rules: &Rules, key: &[u64]) -> Option<Nimber> {
        if let known @ Some(_) = rules.known_grundy(key) {
            return known;
        }
        if rules.vector().is_some() || rules.tartan().is_some() {
            return self.of_key(rules, key).ok();
        }
        let is_searched = rules.searched_rank(key).is_some();
        let known = |searcher: &mut Searcher<_>, key: &[u64], heap| {
            Some(searcher.known_nimber(key)? + heap)
        };
        let searched = is_searched.then(|| self.search(rules, key, Question::Everything, known));
        // The followers of a listed component are listed, whatever their ranks.
        let may_be_listed = !is_searched || self.known.listed.nimbers.count() > 0;
        searched.flatten().or_else(|| may_be_listed.then(|| self.listed_nimber(rules, key))?)
    }

    /// The nimber that the search has for a component that is simplified already.
    pub(crate) fn searched_nimber(&mut self, rules: &Rules, key: &[u64]) -> Option<Nimber> {
        self.searcher(rules, (key, key), Question::Everything).known_nimber(key)
    }

    fn listed_nimber(&mut self, rules: &Rules, key: &[u64]) -> Option<Nimber> {
        self.listing.take_if(|listing| listing.rules != *rules);
        let listing = self.listing.get_or_insert_with(|| self.known.listed.of(rules, self.monitor));
        listing.get(key)
    }

    /// Asks about the component and the nim heap that stand for this one in the search.
    fn search<T>(
        &mut self,
        rules: &Rules,
        key: &[u64],
        question: Question,
        ask: impl FnOnce(&mut Searcher<'a, NormalDomain<'a>>, &[u64], Nimber) -> T,
    ) -> T {
        let mut scratch = std::mem::take(&mut self.scratch);
        let (simplest, heap) = rules.simplest(key, Play::Normal, &mut scratch);
        let answer =
            ask(self.searcher(rules, (key, simplest), question.plus(heap)), simplest, heap);
        self.scratch = scratch;
        answer
    }

    /// The searcher, once it has what the store knows towards the question about a component, which
    /// is given by its own key and by the simplest.
    fn searcher(
        &mut self,
        rules: &Rules,
        keys: (&[u64], &[u64]),
        question: Question,
    ) -> &mut Searcher<'a, NormalDomain<'a>> {
        const MOST_SEARCHERS: usize = 4;
        let Self { known, monitor, ref mut searchers, .. } = *self;
        if let Some(place) = searchers.iter().position(|(_, at)| at.tables.rules == *rules) {
            searchers[..=place].rotate_right(1);
        } else {
            let resumed @ Resumed { tables, .. } = known.searches.of(rules, monitor);
            searchers.truncate(MOST_SEARCHERS - 1);
            searchers
                .insert(0, (Searcher::new(&tables.search, NormalDomain(tables), monitor), resumed));
        }
        let (searcher, resumed) = &mut searchers[0];
        resumed.prepare(keys, question, monitor);
        searcher
    }
}

/// The definition of the Grundy value.
struct Mexes<'o, 'a> {
    oracle: &'o mut Oracle<'a>,
    listing: Listing<'a>,
}

impl BottomUp for Mexes<'_, '_> {
    type Value = Nimber;

    #[inline]
    fn known(&mut self, key: &[u64]) -> Option<Nimber> {
        self.listing.get(key)
    }

    fn of_guest(&mut self, _: &[u64], guest: &Component) -> Work<Nimber> {
        self.oracle.nimber(guest)
    }

    fn of_options(&mut self, key: &[u64], options: Options<Nimber>) -> Work<Nimber> {
        let mut met = NimberSet::default();
        let add = |all, part| all + part;
        options.sums().for_each(|parts| met.insert(parts.fold(Nimber::ZERO, add)));
        let nimber = met.mex();
        self.listing.set(key, nimber);
        self.oracle.monitor.advance(1);
        Ok(nimber)
    }
}
