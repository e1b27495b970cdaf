//! Puts stored nimbers into the search of one ruleset, but only those that its questions can use.
//!
//! The first question of a job has the store looked through for the job's own components, which often
//! answers all of it. A question that is still open needs the followers of its component, and so has
//! every record up to that rank taken in. A later question of a higher rank extends that. If the records
//! would not fit in memory, the lowest ranks are left out, since they are the cheapest to prove again.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Acquire, Ordering::Relaxed, Ordering::Release};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::domain::SearchTables;
use crate::engines::gathered::Gathered;
use crate::engines::search::Proved;
use crate::rules::{Rules, Scratch};
use crate::runtime::monitor::Monitor;
use crate::runtime::store::{Label, Pass, Reader, Topic};
use crate::value::{Nimber, Play};

/// A job of more components than this most likely needs their followers too.
const MOST_EXPECTED: usize = 1 << 14;
/// Looking through the store this many times costs about as much as taking it in.
const MOST_LOOKS: u32 = 4;

type Key = Box<[u64]>;

/// What is asked of a component.
#[derive(Clone, Copy)]
pub(super) enum Question {
    Nimber,
    /// Whether it has this nimber.
    Has(Nimber),
    /// All that is known of it and its followers.
    Everything,
}

impl Question {
    /// The same question, of the component plus a nim heap.
    pub(super) fn plus(self, heap: Nimber) -> Self {
        if let Self::Has(nimber) = self { Self::Has(nimber + heap) } else { self }
    }
}

/// A ruleset's search, and the part of the store that it has yet to take in.
pub(super) struct Resumed {
    pub(super) tables: SearchTables,
    /// `None` if the store has nothing for the search.
    topic: Option<Topic>,
    /// The ranks below this have been taken in.
    reached: AtomicU64,
    reading: Mutex<Reading>,
}

#[derive(Default)]
struct Reading {
    /// The highest rank that the job is known to ask about.
    expected_rank: u64,
    /// The job's components, until they have been looked for.
    expected: FxHashSet<Key>,
    looks: u32,
    /// What the last look has found, by the simplest key.
    found: FxHashMap<Key, Gathered>,
    /// The ranks that were being taken in when a call was stopped.
    unfinished: Option<(Range<u64>, Pass)>,
}

impl Resumed {
    /// The search adds what it proves to the `topic`.
    pub(super) fn new(rules: &Rules, topic: Option<Topic>, monitor: &Monitor) -> Self {
        let labelled = topic.as_ref().map(|topic| topic.labelled(Label::Simplest));
        let tables = SearchTables::new(rules, labelled, monitor);
        let topic = topic.filter(|topic| !topic.is_empty());
        Self { tables, topic, reached: 0.into(), reading: Mutex::default() }
    }

    /// Begins a job.
    pub(super) fn expect_nothing(&mut self) {
        let reading = self.reading.get_mut();
        (reading.expected_rank, reading.expected) = Default::default();
    }

    /// Notes that the job may ask about the component.
    pub(super) fn expect(&self, key: &[u64], rank: u64) {
        if self.topic.is_some() && rank >= self.reached.load(Acquire) {
            let reading = &mut *self.reading.lock();
            reading.expected_rank = reading.expected_rank.max(rank);
            if reading.expected.len() <= MOST_EXPECTED {
                reading.expected.insert(key.into());
            }
        }
    }

    /// Gives the search what it can use of the store for a question about `simplest`, which stands
    /// for the component with the key `literal`.
    #[inline]
    pub(super) fn prepare(
        &self,
        (literal, simplest): (&[u64], &[u64]),
        question: Question,
        monitor: &Monitor,
    ) {
        let Some(topic) = &self.topic else { return };
        let is_unread = |&rank: &u64| rank >= self.reached.load(Acquire);
        let Some(rank) = self.tables.rules.searched_rank(literal).filter(is_unread) else { return };
        let reading = &mut *self.reading.lock();
        if !is_unread(&rank) {
            return;
        }
        if !matches!(question, Question::Everything)
            && reading.looks < MOST_LOOKS
            && reading.expected.len() <= MOST_EXPECTED
            && reading.expected.contains(literal)
        {
            reading.looks += 1;
            reading.found = self.look(topic, std::mem::take(&mut reading.expected), monitor);
        }
        let is_answered = reading.found.get(simplest).is_some_and(|facts| match question {
            Question::Nimber => facts.nimber.is_some(),
            Question::Has(nimber) => facts.nimber.is_some() || facts.rules_out(nimber),
            Question::Everything => false,
        });
        while !is_answered && is_unread(&rank) && self.extend(topic, reading, rank, monitor) {}
    }

    /// Takes in the records of just these components, and returns their facts.
    fn look(
        &self,
        topic: &Topic,
        components: FxHashSet<Key>,
        monitor: &Monitor,
    ) -> FxHashMap<Key, Gathered> {
        let (mut equals, mut scratch) = (FxHashMap::default(), Scratch::default());
        for literal in components {
            let (simplest, heap) = self.tables.rules.simplest(&literal, Play::Normal, &mut scratch);
            let simplest = Key::from(simplest);
            equals.insert(simplest.clone(), (simplest.clone(), Nimber::ZERO));
            equals.insert(literal, (simplest, heap));
        }
        let ranks = equals.values().filter_map(|(key, _)| self.tables.rules.searched_rank(key));
        let (ranks, found) = (ranks.collect::<FxHashSet<_>>(), Mutex::new(FxHashMap::default()));
        let wanted = |label: Label| label.may_hold(|rank| ranks.contains(rank));
        let go_on = || monitor.check_time().is_ok();
        topic.read_together(
            &mut Pass::within(monitor.room()),
            go_on,
            wanted,
            Vec::new,
            |key, _, record| {
                record.key(key)?;
                let Some((simplest, heap)) = equals.get(&key[..]) else { return Ok(()) };
                let proved = Proved::read(&mut record.clone())?.plus(*heap);
                Gathered::add(found.lock().entry(simplest.clone()).or_default(), proved)?;
                self.tables.restore((simplest, *heap), record, monitor)
            },
        );
        found.into_inner()
    }

    /// The highest of these ranks, down to the first whose records no longer fit in `room` bytes.
    fn fitting(
        &self,
        topic: &Topic,
        ranks: Range<u64>,
        room: u64,
        monitor: &Monitor,
    ) -> Range<u64> {
        if topic.bytes() <= room {
            return ranks;
        }
        let by_rank: Vec<_> = ranks.clone().map(|_| AtomicU64::new(0)).collect();
        let wanted = |label: Label| label.may_hold(|rank| ranks.contains(rank));
        let count = |key: &mut Vec<u64>, _, record: &mut Reader| {
            let bytes = record.as_bytes().len() as u64;
            record.key(key)?;
            let place =
                self.tables.rules.searched_rank(key).and_then(|at| at.checked_sub(ranks.start));
            place
                .and_then(|place| by_rank.get(place as usize))
                .map(|at| at.fetch_add(bytes, Relaxed));
            Ok(())
        };
        let go_on = || monitor.check_time().is_ok();
        topic.read_together(&mut Pass::within(monitor.room()), go_on, wanted, Vec::new, count);
        let mut taken = 0;
        let lowest = by_rank.into_iter().rposition(|bytes| {
            taken += bytes.into_inner();
            taken > room
        });
        ranks.start + lowest.unwrap_or(0) as u64..ranks.end
    }

    /// Takes in the next ranks, on the way to `rank`. False if the call is stopped.
    fn extend(&self, topic: &Topic, reading: &mut Reading, rank: u64, monitor: &Monitor) -> bool {
        let (ranks, mut pass) = reading.unfinished.take().unwrap_or_else(|| {
            // Records without a label of rank are gone through each time, so the steps double.
            let reached = self.reached.load(Acquire);
            let ranks = reached..(1 + rank.max(reading.expected_rank)).max(2 * reached);
            // A table takes about the bytes of its records, and the search needs room too.
            let room = monitor.room().min(self.tables.search.most_bytes) / 2;
            (self.fitting(topic, ranks, room, monitor), Pass::within(monitor.room()))
        });
        let wanted = |label: Label| label.may_hold(|rank| ranks.contains(rank));
        let is_in_range = |key: &[u64]| {
            self.tables.rules.searched_rank(key).is_some_and(|rank| ranks.contains(&rank))
        };
        let visit = |(key, scratch): &mut (Vec<u64>, Scratch), label, record: &mut Reader| {
            record.key(key)?;
            match label {
                Label::Simplest | Label::Unknown if !is_in_range(key) => Ok(()),
                Label::Unknown => self.tables.restore(
                    self.tables.rules.simplest(key, Play::Normal, scratch),
                    record,
                    monitor,
                ),
                Label::Simplest | Label::Rank(_) => {
                    self.tables.restore((key, Nimber::ZERO), record, monitor)
                }
            }
        };
        let go_on = || monitor.may_restore() && !self.tables.search.is_full();
        let is_whole = topic.read_together(&mut pass, go_on, wanted, Default::default, visit);
        if !is_whole && monitor.check_time().is_err() {
            reading.unfinished = Some((ranks, pass));
            return false;
        }
        // A rank that does not fit in memory is used in part.
        self.reached.store(ranks.end, Release);
        true
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{Monitor, Nimber, Proved, Resumed, Rules};
    use crate::rules::sprouts::Name;
    use crate::runtime::stop::Stop;
    use crate::runtime::store::Store;

    #[test]
    fn of_a_store_that_does_not_fit_the_highest_ranks_are_taken() {
        let (folder, rules) = (tempfile::tempdir().unwrap(), Rules::sprouts());
        let topic = || Arc::new(Store::open(folder.path(), Stop::default()).unwrap()).topic("t");
        let written = topic();
        // Sn has the rank 3n, and each of these takes some thousands of bytes.
        for spots in (1..=9).flat_map(|spots| [spots; 1000]) {
            let start = Name::S(spots).position();
            let key = start.keys(rules).next().unwrap();
            written.keep(|record| Proved::Is(Nimber::ZERO).write(record.key(key)));
        }
        drop(written);
        let (topic, monitor) = (topic(), Monitor::default());
        let fitting =
            |room| Resumed::new(rules, None, &monitor).fitting(&topic, 0..25, room, &monitor);
        assert_eq!([topic.bytes(), 0].map(fitting), [0..25, 24..25]);
        let half = fitting(topic.bytes() / 3);
        assert!((9..=18).contains(&half.start) && half.end == 25, "{half:?}");
    }
}
