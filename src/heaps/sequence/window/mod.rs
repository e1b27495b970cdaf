//! Follows a settled sequence in bounded memory, until a window of its values comes again.
//!
//! While every heap is common and has its witnesses near, the last few heaps decide all later ones.
//! So a window that repeats proves a period; `docs/methods.md` has the theorem. The repeat is found
//! by baby steps and giant steps: a *mark* holds the windows at `PACE` consecutive heaps, and the
//! window at every `PACE`-th heap is looked up among those of all marks.

mod checked;
mod marks;
mod replay;
mod stored;
#[cfg(test)]
mod tests;
mod zeros;

use std::ops::Range;
use std::time::{Duration, Instant};

use super::period::guy_smith_heaps;
use super::register::{Register, Rule};
use super::scan::Scan;
use super::space::Histogram;
use super::statistics::{RareHeaps, SparseSpace, Statistics, count_zeros};
use super::values::{Value, first_largest, value_at};
use crate::heaps::recurrence::Period;
use crate::rules::heap::HeapGame;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::runtime::store::{Topic, Writer};
use checked::{Checked, Reading};
use marks::{Mark, Marks, PACE};
use replay::Replay;
pub(super) use stored::audit;
use stored::{MARK, PEAK, PERIOD, PROGRESS};
use zeros::Zeros;

/// The least number of heaps whose values a run keeps. Half of them may be parts of witnesses.
pub(crate) const START: usize = 1 << 21;
/// No window [suits](Window::suits) a run that ends below this heap.
pub(crate) const LEAST_REACH: u64 = 8 * START as u64;

/// What `period` reports of a sequence.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub(crate) period: Option<Period>,
    pub(crate) computed_to: u64,
    /// The first heap that has the largest value, and that value.
    pub(crate) largest: (u64, u32),
    /// Whether there is no more to learn up to the heap that was asked for.
    pub(crate) is_final: bool,
}

pub(super) struct Window {
    game: HeapGame,
    /// The run has the values before this heap, which is a multiple of `PACE`.
    pub(super) start: u64,
    register: Register,
    marks: Marks,
    /// The heap before which the window is looked up next.
    probe: u64,
    /// Each heap that has a larger value than all before it, with that value; from the last such
    /// heap before `start` on.
    peaks: Vec<(u64, u32)>,
    period: Option<Period>,
    zeros: Option<Zeros>,
    reading: Option<Reading>,
    topic: Option<Topic>,
    saved_at: Instant,
}

impl Window {
    /// Goes on from `values`, or from where the store has it. The result is `None` unless the rare
    /// heaps have long ended.
    pub(super) fn new<V: Value>(
        game: &HeapGame,
        values: &[V],
        histogram: &mut Histogram,
        monitor: &Monitor,
    ) -> Option<Self> {
        // With less, the heaps that the first mark and check read might not all be common.
        const SETTLED_FOR: usize = 6;
        let topic = monitor.topic(format_args!("{}{game}", stored::PREFIX));
        let fits = |rule: &Rule, start| SETTLED_FOR * rule.reach().max(2 * PACE) <= start;
        let restored = stored::restore(topic.as_ref(), values.len(), monitor).and_then(|kept| {
            let rule = Rule::deepest(game, &values[..kept.start], kept.function)?;
            (fits(&rule, kept.start) && kept.last.slots.len() == rule.reach() + PACE)
                .then_some((rule, kept))
        });
        let Some((rule, mut kept)) = restored else {
            let start = values.len() / PACE * PACE;
            let function = Rule::if_settled(game, values, histogram, SETTLED_FOR)?.space.function;
            let values = &values[..start];
            let rule = Rule::deepest(game, values, function).filter(|rule| fits(rule, start))?;
            let slots = rule.last_slots(values, rule.depth() + rule.reach() + PACE);
            let register = Register::new(rule, slots, start as u64);
            return Some(Self::of(game, values, register, (start as u64, topic), monitor));
        };
        // A mark is made only when the heaps up to a depth beyond it are checked.
        let (at, next) = (kept.last.end, kept.last.end + rule.depth() as u64);
        let mut replay = Replay::new(&rule, &kept.last);
        let slots = replay.slots(kept.last.start()..next, monitor).ok()?.to_vec();
        let register = Register::new(rule, slots, next);
        let mut window = Self::of(game, &values[..kept.start], register, (at, topic), monitor);
        kept.marks.into_iter().for_each(|mark| window.marks.add(mark));
        window.peaks.append(&mut kept.peaks);
        (window.probe, window.period) = (at + PACE as u64, kept.period);
        Some(window)
    }

    /// A window whose last look-up was, or whose first will be, at the heap `at`.
    fn of<V: Value>(
        game: &HeapGame,
        values: &[V],
        register: Register,
        (at, topic): (u64, Option<Topic>),
        monitor: &Monitor,
    ) -> Self {
        let (peak, head) = (first_largest(values), (values.len() as u64, count_zeros(values)));
        let zeros = monitor.topic(format_args!("{}{game}", zeros::PREFIX));
        Self {
            game: game.clone(),
            start: values.len() as u64,
            marks: Marks::new(&register.rule),
            zeros: Zeros::new(&register.rule, head, at, zeros, monitor),
            reading: None,
            register,
            probe: values.len() as u64,
            peaks: vec![(peak as u64, value_at(values, peak))],
            period: None,
            topic,
            saved_at: Instant::now(),
        }
    }

    /// Whether a window from this heap on is sure to find, by the heap `max`, every period that the
    /// bound of Guy and Smith proves by then. Such a period has come round once by `max` / 2. The
    /// window sees that at most a start, a gap between marks and a depth later.
    pub(super) fn suits(start: u64, max: u64) -> bool {
        start <= max / 8
    }

    /// The number of heaps that are checked.
    pub(super) fn heaps(&self) -> u64 {
        self.register.end()
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.marks.bytes() + 6 * self.register.rule.depth()) as u64
    }

    pub(super) fn has(&self, max: u64) -> bool {
        self.period.is_some() || (self.heaps() > max && !self.is_probe_due())
    }

    /// The theorem asks that a repeat has gone on for the depth of a check.
    fn is_probe_due(&self) -> bool {
        self.probe + self.register.rule.depth() as u64 <= self.heaps()
    }

    /// What the heaps up to `max` prove by the bound of Guy and Smith.
    pub(super) fn verdict(&self, max: u64) -> Verdict {
        let last_needed = |period| guy_smith_heaps(&self.game, period) - 1;
        let period = self.period.filter(|&period| last_needed(period) <= max);
        let computed_to = match period {
            Some(period) => last_needed(period),
            None if self.has(max) => max,
            None => max.min(self.heaps() - 1),
        };
        Verdict {
            period,
            computed_to,
            largest: self.largest_to(computed_to),
            is_final: self.has(max),
        }
    }

    /// Does some work towards the heap `max`; `values` are those of the run. Returns `false` at a
    /// heap that is rare, or has no near witness.
    pub(super) fn advance<V: Value>(
        &mut self,
        max: u64,
        values: &[V],
        monitor: &Monitor,
    ) -> Work<bool> {
        const SAVE_EVERY: Duration = Duration::from_secs(2);
        if !self.is_probe_due() {
            let known = self.heaps();
            if !self.register.advance(max.saturating_add(1), monitor.threads()) {
                return Ok(false);
            }
            self.note_peaks(known);
            monitor.advance(self.heaps().min(max.saturating_add(1)).saturating_sub(known));
        }
        while self.is_probe_due() {
            let (rule, end) = (&self.register.rule, self.probe);
            let slots = self.register.slots(self.mark_before(end));
            if let Some(zeros) = &mut self.zeros {
                zeros.add(&slots[rule.reach()..], end);
            }
            if let Some(earlier) = self.marks.find(&slots[PACE..], end) {
                let values = &values[..self.start as usize];
                let period =
                    replay::least_period(rule, &self.marks, values, earlier..end, monitor)?;
                self.keep_place(PROGRESS, end);
                self.keep(PERIOD, |record| record.number(period.length).number(period.preperiod));
                self.period = Some(period);
                break;
            }
            let is_due = |last: &Mark| end >= last.end + self.start.max(last.end / 32);
            if self.marks.all.last().is_none_or(is_due) {
                self.marks.add(Mark { end, slots: slots.into() });
                self.keep_place(MARK, end);
            } else if end + (PACE + rule.depth()) as u64 > self.heaps()
                && (self.heaps() > max || self.saved_at.elapsed() > SAVE_EVERY)
            {
                self.keep_place(PROGRESS, end);
                self.saved_at = Instant::now();
            }
            self.probe += PACE as u64;
        }
        Ok(true)
    }

    /// The heaps of a mark that ends at this one.
    fn mark_before(&self, end: u64) -> Range<u64> {
        end - (self.register.rule.reach() + PACE) as u64..end
    }

    fn checked(&mut self) -> (Checked<'_>, &[(u64, u32)], Option<&mut Zeros>) {
        let Self { start, register, marks, period, reading, peaks, zeros, .. } = self;
        (
            Checked { start: *start, register, marks, period: *period, reading },
            peaks,
            zeros.as_mut(),
        )
    }

    /// Shows the scan a stretch of heaps from the start on, unless its next one is not checked yet.
    pub(super) fn show(&mut self, scan: &mut Scan, monitor: &Monitor) -> Work<bool> {
        let (mut heaps, peaks, _) = self.checked();
        heaps.show(scan, peaks, monitor)
    }

    /// The sparse space of the heaps up to one that is known. The window's own had the fewest rare
    /// heaps when it began, and has had no more.
    pub(super) fn sparse_space(&self, last: u64) -> SparseSpace {
        let used = (self.largest_to(last).1 as usize + 1).next_power_of_two();
        SparseSpace::of(&self.game, self.register.rule.space.function % (2 * used))
    }

    /// Of the heaps up to one that is known; `values` are those of the run.
    pub(super) fn statistics<V: Value>(
        &mut self,
        last: u64,
        values: &[V],
        monitor: &Monitor,
    ) -> Work<Statistics> {
        let (space, head) = (self.sparse_space(last), &values[..self.start as usize]);
        let rare = self.register.rule.rare.iter().map(|rare| rare.0 as u64);
        let rare = space.is_rare(0, 0).then_some(0).into_iter().chain(rare);
        let rare = Some(RareHeaps { space, count: rare.clone().count() as u64, last: rare.last() });
        let (mut zeros, mut last_zero) = (count_zeros(head), None);
        if let (mut heaps, _, Some(counted)) = self.checked() {
            let in_head = std::mem::replace(&mut zeros, counted.up_to(last, &mut heaps, monitor)?);
            if zeros > in_head {
                last_zero = counted.last_in(heaps.start..last + 1, &mut heaps, monitor)?;
            }
        }
        let in_head = || head.iter().rposition(|&value| value.into() == 0_u32).unwrap_or(0) as u64;
        Ok(Statistics { rare, zeros, last_zero: last_zero.unwrap_or_else(in_head) })
    }

    /// The first heap that has the largest value up to this heap, and that value.
    fn largest_to(&self, last: u64) -> (u64, u32) {
        self.peaks[self.peaks.partition_point(|peak| peak.0 <= last).max(1) - 1]
    }

    /// Looks for new largest values among the heaps from `first` on.
    fn note_peaks(&mut self, first: u64) {
        let (rule, slots) = (&self.register.rule, self.register.slots(first..self.heaps()));
        let mut largest = self.peaks.last().map_or(0, |peak| peak.1);
        let top = slots.iter().copied().max().unwrap_or(0);
        if rule.value(0, top).max(rule.value(1, top)) <= largest {
            return;
        }
        for (heap, &slot) in (first..).zip(slots) {
            if rule.value(heap, slot) > largest {
                largest = rule.value(heap, slot);
                self.keep(PEAK, |record| record.number(heap).number(largest));
                self.peaks.push((heap, largest));
            }
        }
    }

    /// Keeps what it takes to go on from the heap `end`. The count of zeros goes first, so that no
    /// crash leaves the place without it.
    fn keep_place(&mut self, kind: u8, end: u64) {
        if let Some(zeros) = &mut self.zeros {
            zeros.keep();
        }
        self.keep(kind, |record| {
            record.number(end).bytes(self.register.slots(self.mark_before(end)))
        });
    }

    fn keep(&self, kind: u8, fill: impl FnOnce(&mut Writer) -> &mut Writer) {
        let function = self.register.rule.space.function as u64;
        if let Some(topic) = &self.topic {
            topic.keep(|record| _ = fill(record.number(self.start).number(function).number(kind)));
        }
    }
}
