//! Makes heaps again from a mark, to read them or to find the least period and the first heap that
//! has it. The heaps have been checked before, so a guess is enough.

use std::ops::Range;

use super::marks::{Mark, Marks};
use crate::heaps::recurrence::Period;
use crate::heaps::sequence::register::{Guesser, Rule, STEP};
use crate::heaps::sequence::values::{Value, value_at};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

/// The number of heaps that are made, or compared, at a time.
const BATCH: usize = 64 * STEP;

pub(super) struct Replay {
    guesser: Guesser,
    reach: usize,
    /// The slots of the heaps from `origin` on.
    slots: Vec<u8>,
    origin: u64,
}

impl Replay {
    pub(super) fn new(rule: &Rule, mark: &Mark) -> Self {
        let (guesser, slots) = (Guesser::new(rule, &mark.slots), mark.slots.to_vec());
        Self { guesser, reach: rule.reach(), slots, origin: mark.start() }
    }

    /// A replay from the last mark that reaches back to this heap.
    pub(super) fn near(rule: &Rule, marks: &Marks, heap: u64) -> Self {
        let reaching = marks.all.partition_point(|mark| mark.start() <= heap);
        Self::new(rule, &marks.all[reaching.max(1) - 1])
    }

    /// The slots of some checked heaps. No later call may ask for a lower heap.
    pub(super) fn slots(&mut self, heaps: Range<u64>, monitor: &Monitor) -> Work<&[u8]> {
        while self.origin + (self.slots.len() as u64) < heaps.end {
            monitor.check_time()?;
            let stale = (heaps.start - self.origin).min((self.slots.len() - self.reach) as u64);
            self.slots.drain(..stale as usize);
            self.origin += stale;
            let len = self.slots.len();
            self.slots.resize(len + BATCH, 0);
            let (known, new) = self.slots.split_at_mut(len);
            self.guesser.guess(known, new);
        }
        Ok(&self.slots[(heaps.start - self.origin) as usize..(heaps.end - self.origin) as usize])
    }
}

/// The prime factors, each as often as it divides.
fn factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut factor) = (Vec::new(), 2);
    while factor <= number / factor {
        if number.is_multiple_of(factor) {
            factors.push(factor);
            number /= factor;
        } else {
            factor += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}

/// The period of a sequence whose windows at the two ends of `lap` are alike. `values` are those
/// before the first mark's end.
pub(super) fn least_period<V: Value>(
    rule: &Rule,
    marks: &Marks,
    values: &[V],
    lap: Range<u64>,
    monitor: &Monitor,
) -> Work<Period> {
    let reach = rule.reach() as u64;
    let window = |end: u64| {
        Replay::near(rule, marks, end - reach).slots(end - reach..end, monitor).map(<[u8]>::to_vec)
    };
    // The least period divides every other one.
    let (first, mut length) = (window(lap.start)?, lap.end - lap.start);
    for factor in factors(length / marks.stride) {
        if window(lap.start + length / factor)? == first {
            length /= factor;
        }
    }
    let mut end = lap.start - reach;
    for mark in marks.all.iter().rev().filter(|mark| mark.start() < lap.start - reach) {
        if let Some(last) = last_exception(rule, marks, mark.start()..end, length, monitor)? {
            return Ok(Period::plain(length, last + 1));
        }
        end = mark.start();
    }
    // The period begins among the values that are kept.
    let (kept, mut preperiod) = (values.len() as u64, 0);
    let mut replay = Replay::near(rule, marks, length.max(kept));
    for heap in 0..end {
        let later = heap + length;
        let value = if later < kept {
            value_at(values, later as usize)
        } else {
            rule.value(later, replay.slots(later..later + 1, monitor)?[0])
        };
        if value != value_at(values, heap as usize) {
            preperiod = heap + 1;
        }
    }
    Ok(Period::plain(length, preperiod))
}

/// The last of these heaps that differs from the one `length` further on.
fn last_exception(
    rule: &Rule,
    marks: &Marks,
    heaps: Range<u64>,
    length: u64,
    monitor: &Monitor,
) -> Work<Option<u64>> {
    let [mut early, mut late] =
        [0, length].map(|ahead| Replay::near(rule, marks, heaps.start + ahead));
    let mut last = None;
    for start in heaps.clone().step_by(BATCH) {
        // Once a whole window agrees, all later heaps do.
        if start > last.unwrap_or(heaps.start) + rule.reach() as u64 {
            break;
        }
        let end = heaps.end.min(start + BATCH as u64);
        let later = late.slots(start + length..end + length, monitor)?;
        let mut pairs = early.slots(start..end, monitor)?.iter().zip(later);
        last = pairs.rposition(|(a, b)| a != b).map(|at| start + at as u64).or(last);
    }
    Ok(last)
}
