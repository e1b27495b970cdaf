//! Reads the heaps of a sequence in their order, and keeps those that a caller wants.
//!
//! Whether a heap is wanted depends only on its value, its parity and whether it is a record. So the
//! caller is asked once for each value, and a heap that is passed over costs one look in a table.

use std::ops::RangeInclusive;

use super::prefix::Sequence;
use super::values::{Stored, Value, with_values};
use crate::heaps::recurrence::Period;

/// The most heaps that are read in one step.
pub(super) const STRETCH: u64 = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heap {
    pub(crate) size: u64,
    pub(crate) grundy: u64,
    /// Whether its value is above that of every smaller heap.
    pub(crate) is_record: bool,
}

/// Whether a heap is wanted. Of the heap's size it may use only the parity.
pub(crate) type Keeps = Box<dyn Fn(Heap) -> bool + Send>;

pub(crate) struct Scan {
    /// The first heap that has not been read; `None` once all have.
    pub(crate) next: Option<u64>,
    pub(crate) last: u64,
    /// The heaps that are wanted, of those that have been read.
    pub(crate) found: Vec<Heap>,
    keeps: Option<Keeps>,
    /// By twice the value plus the parity: whether a heap that is no record is wanted.
    verdicts: Vec<Option<bool>>,
    /// The largest value before the next heap, once that has been looked up.
    pub(super) largest: Option<u64>,
    /// No heap from this one on has been wanted.
    quiet_from: u64,
}

impl Scan {
    pub(crate) fn new(heaps: RangeInclusive<u64>, keeps: Option<Keeps>) -> Self {
        let (next, last) = (heaps.clone().next(), *heaps.end());
        let (found, verdicts, quiet_from) = (Vec::new(), Vec::new(), *heaps.start());
        Self { next, last, found, keeps, verdicts, largest: None, quiet_from }
    }

    /// Reads a stretch of heaps. Returns `false` if the sequence lacks the next one.
    pub(crate) fn read(&mut self, sequence: &Sequence) -> bool {
        let Some(first) = self.next.filter(|&heap| sequence.grundy(heap).is_some()) else {
            return false;
        };
        self.largest = self.largest.or_else(|| sequence.largest_before(first));
        let (last, (kept, heaps)) = (self.stretch_from(first), sequence.kept());
        if first < heaps as u64 {
            let stretch = first as usize..=last.min(heaps as u64 - 1) as usize;
            with_values!(kept, values => self.sift(first, &values[stretch], |_, value| value));
        } else {
            for (heap, value) in (first..=last).map_while(|n| Some((n, sequence.grundy(n)?))) {
                self.see(heap, value);
                self.pass(heap);
            }
        }
        self.end_if_quiet(sequence.period());
        true
    }

    /// The last heap of a stretch that starts at this one.
    pub(super) fn stretch_from(&self, first: u64) -> u64 {
        self.last.min(first.saturating_add(STRETCH - 1))
    }

    /// Goes on after this heap.
    pub(super) fn pass(&mut self, heap: u64) {
        self.next = (heap < self.last).then(|| heap + 1);
    }

    /// Reads the heaps from `first` on. `value` gives that of a heap of some parity from its code.
    pub(super) fn sift<V: Value>(
        &mut self,
        first: u64,
        codes: &[V],
        value: impl Fn(u64, u32) -> u32,
    ) {
        const GLANCE: usize = 16;
        let top: u32 = codes.iter().copied().max().map_or(0, Into::into);
        let is_sifted = self.keeps.is_some() && 2 * (top as usize) < codes.len();
        // By code, whether a heap needs a look at an even and at an odd place.
        let mut is_notable = |code, parity| {
            let value = value(parity, code).into();
            Some(value) > self.largest || self.keeps_plain(parity, value)
        };
        let notable = (0..=top).take_while(|_| is_sifted);
        let notable: Vec<_> =
            notable.map(|code| [0, 1].map(|at| is_notable(code, (first % 2) ^ at))).collect();
        let needs_look = |glance: &[V]| {
            let Ok(glance) = <&[V; GLANCE]>::try_from(glance) else { return true };
            (0..GLANCE).fold(false, |any, at| any | notable[glance[at].into() as usize][at % 2])
        };
        if !is_sifted || notable.as_flattened().contains(&true) {
            for (number, glance) in (0..).zip(codes.chunks(GLANCE)) {
                if !is_sifted || needs_look(glance) {
                    for (&code, heap) in
                        glance.iter().zip(first + number * GLANCE as u64..=u64::MAX)
                    {
                        self.see(heap, value(heap % 2, code.into()).into());
                    }
                }
            }
        }
        self.pass(first + (codes.len() as u64 - 1));
    }

    #[inline]
    fn see(&mut self, size: u64, grundy: u64) {
        let heap = Heap { size, grundy, is_record: Some(grundy) > self.largest };
        let is_wanted = if heap.is_record {
            self.largest = Some(grundy);
            self.keeps.as_ref().is_none_or(|keeps| keeps(heap))
        } else {
            self.keeps_plain(size % 2, grundy)
        };
        if is_wanted {
            self.found.push(heap);
            self.quiet_from = size.saturating_add(1);
        }
    }

    /// Whether a heap of this parity and value is wanted, if it is no record.
    #[inline]
    pub(super) fn keeps_plain(&mut self, parity: u64, grundy: u64) -> bool {
        const REMEMBERED: u64 = 1 << 16;
        let Some(keeps) = &self.keeps else { return true };
        let ask = || keeps(Heap { size: parity, grundy, is_record: false });
        if grundy >= REMEMBERED {
            return ask();
        }
        let kind = (2 * grundy + parity) as usize;
        if kind >= self.verdicts.len() {
            self.verdicts.resize(kind + 1, None);
        }
        *self.verdicts[kind].get_or_insert_with(ask)
    }

    /// Past the first period no heap is a record, and two periods have each value at each parity
    /// that it will ever have. So if none of them was wanted, no later heap is.
    pub(super) fn end_if_quiet(&mut self, period: Option<Period>) {
        if let Some(Period { length, preperiod, saltus: 0 }) = period {
            let from = self.quiet_from.max(preperiod + length);
            self.next = self.next.filter(|next| next.saturating_sub(from) < 2 * length);
        }
    }
}
