//! Counts the heaps of the value 0 in a window. There are some only if the sparse space counts parity,
//! which makes 0 a common value of every other heap.

use std::collections::BTreeMap;
use std::ops::Range;

use super::checked::Checked;
use crate::heaps::sequence::register::Rule;
use crate::heaps::sequence::scan::STRETCH;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::runtime::store::{RecordError, Topic};

pub(super) const PREFIX: &str = "zeros/";

pub(super) struct Zeros {
    /// Of the heaps at which the slot 0 is the value 0.
    parity: u64,
    /// Some heaps, each with the number of zeros below it.
    counts: BTreeMap<u64, u64>,
    /// The same for the heap that the window has come to, unless it began at one without a count.
    pub(super) running: Option<(u64, u64)>,
    topic: Option<Topic>,
}

/// The counts that the store has.
pub(super) fn restore(topic: Option<&Topic>, monitor: &Monitor) -> BTreeMap<u64, u64> {
    let mut counts = BTreeMap::new();
    monitor.restore(topic, |record| {
        let (heap, count) = (record.number()?, record.number()?);
        RecordError::conflict_unless(counts.insert(heap, count).is_none_or(|other| other == count))
    });
    counts
}

impl Zeros {
    /// For a window that has `count` zeros below its `start`, and goes on from the heap `next`.
    /// `None` if no common heap can have the value 0.
    pub(super) fn new(
        rule: &Rule,
        (start, count): (u64, u64),
        next: u64,
        topic: Option<Topic>,
        monitor: &Monitor,
    ) -> Option<Self> {
        let parity = (0..2).find(|&parity| rule.value(parity, 0) == 0)?;
        let mut counts = restore(topic.as_ref(), monitor).split_off(&start);
        counts.insert(start, count);
        Some(Self { parity, running: counts.get(&next).map(|&count| (next, count)), counts, topic })
    }

    /// Counts these slots, which end before the heap `end`, if they are the next ones.
    pub(super) fn add(&mut self, slots: &[u8], end: u64) {
        let first = end - slots.len() as u64;
        if let Some((_, count)) = self.running.filter(|running| running.0 == first) {
            self.running = Some((end, count + self.among(first, slots)));
        }
    }

    /// Keeps the count so far, since a later one may have to start from it.
    pub(super) fn keep(&mut self) {
        if let Some((heap, count)) = self.running {
            self.keep_count(heap, count);
        }
    }

    fn keep_count(&mut self, heap: u64, count: u64) {
        self.counts.insert(heap, count);
        if let Some(topic) = &self.topic {
            topic.keep(|record| _ = record.number(heap).number(count));
        }
    }

    /// The zeros among at most a stretch of slots, from the heap `first` on.
    fn among(&self, first: u64, slots: &[u8]) -> u64 {
        let (pairs, last) = slots[usize::from(first % 2 != self.parity)..].as_chunks::<2>();
        let zeros =
            pairs.iter().map(|&pair| u16::from(u16::from_le_bytes(pair).trailing_zeros() >= 8));
        u64::from(zeros.fold(0, u16::wrapping_add)) + u64::from(last == [0])
    }

    /// The zeros up to this heap, which is not below the window's start.
    pub(super) fn up_to(&mut self, last: u64, heaps: &mut Checked, monitor: &Monitor) -> Work<u64> {
        let folded = heaps.folded(last);
        let count = self.below(folded + 1, heaps, monitor)?;
        let Some(period) = heaps.period.filter(|_| folded < last) else { return Ok(count) };
        let first = period.preperiod.max(heaps.start);
        let in_period = self.below(first + period.length, heaps, monitor)?
            - self.below(first, heaps, monitor)?;
        Ok(count + (last - folded) / period.length * in_period)
    }

    fn below(&mut self, end: u64, heaps: &mut Checked, monitor: &Monitor) -> Work<u64> {
        /// A count that starts far back is kept now and then, so that a stop loses little.
        const BETWEEN_COUNTS: u64 = 1 << 26;
        let kept = self.counts.range(..=end).next_back().map(|(&heap, &count)| (heap, count));
        let nearest = kept.max(self.running.filter(|running| running.0 <= end));
        let (mut next, mut count) = nearest.expect("the start has its count");
        let mut due = next + BETWEEN_COUNTS;
        while next < end {
            let slots = heaps.slots(next, end.min(next + STRETCH) - 1, monitor)?;
            (next, count) = (next + slots.len() as u64, count + self.among(next, slots));
            if next >= due {
                self.keep_count(next, count);
                due = next + BETWEEN_COUNTS;
            }
        }
        Ok(count)
    }

    /// The last zero among these heaps of the window. The search looks ever further back.
    pub(super) fn last_in(
        &self,
        Range { start, mut end }: Range<u64>,
        heaps: &mut Checked,
        monitor: &Monitor,
    ) -> Work<Option<u64>> {
        let (mut span, mut last) = (STRETCH, None);
        while last.is_none() && start < end {
            let from = end.saturating_sub(span).max(start);
            let mut next = from;
            while next < end {
                let slots = heaps.slots(next, end.min(next + STRETCH) - 1, monitor)?;
                let zeros =
                    (next..).zip(slots).filter(|&(n, &slot)| slot == 0 && n % 2 == self.parity);
                last = zeros.map(|(heap, _)| heap).last().or(last);
                next += slots.len() as u64;
            }
            (end, span) = (from, span.saturating_mul(4));
        }
        Ok(last)
    }
}
