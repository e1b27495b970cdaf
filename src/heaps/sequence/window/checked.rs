//! Reads the heaps that a window has checked: from its register, or else by a replay from a mark.

use super::marks::Marks;
use super::replay::Replay;
use crate::heaps::recurrence::Period;
use crate::heaps::sequence::register::Register;
use crate::heaps::sequence::scan::Scan;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

/// A replay that is under way.
pub(super) struct Reading {
    replay: Replay,
    /// The heap with which it goes on.
    next: u64,
    /// The whole periods by which the heaps that are replayed lie before those that are read.
    lag: u64,
}

/// The heaps of a window, from its `start` on. With a period they have no end.
pub(super) struct Checked<'w> {
    pub(super) start: u64,
    pub(super) register: &'w Register,
    pub(super) marks: &'w Marks,
    pub(super) period: Option<Period>,
    pub(super) reading: &'w mut Option<Reading>,
}

impl Checked<'_> {
    /// The first heap of the window that the period makes equal to this one.
    pub(super) fn folded(&self, heap: u64) -> u64 {
        let Some(period) = self.period else { return heap };
        heap - heap.saturating_sub(period.preperiod.max(self.start)) / period.length * period.length
    }

    /// The slots of one or more heaps from `first` on, and at most to `last`.
    pub(super) fn slots(&mut self, first: u64, last: u64, monitor: &Monitor) -> Work<&[u8]> {
        if self.register.holds(first) {
            return Ok(self.register.slots(first..last.min(self.register.end() - 1) + 1));
        }
        let folded = self.folded(first);
        let reading = self.reading.take().filter(|reading| reading.next == first);
        let reading = self.reading.insert(reading.unwrap_or_else(|| {
            let replay = Replay::near(&self.register.rule, self.marks, folded);
            Reading { replay, next: first, lag: first - folded }
        }));
        let slots = reading.replay.slots(first - reading.lag..last - reading.lag + 1, monitor)?;
        reading.next = last.wrapping_add(1);
        Ok(slots)
    }

    /// Shows the scan a stretch of heaps, unless its next one is not checked yet. `peaks` are the
    /// heaps that have a larger value than all before, from the last one before the start on.
    pub(super) fn show(
        &mut self,
        scan: &mut Scan,
        peaks: &[(u64, u32)],
        monitor: &Monitor,
    ) -> Work<bool> {
        let end = if self.period.is_some() { u64::MAX } else { self.register.end() - 1 };
        let Some(first) = scan.next.filter(|&heap| heap <= end) else { return Ok(false) };
        let (before, later) = peaks.split_at(peaks.partition_point(|peak| peak.0 < first));
        let (rule, largest) = (&self.register.rule, before.last().map_or(0, |peak| peak.1));
        scan.largest = Some(largest.into());
        // Up to the next peak, every heap has a common value that is at most the largest so far.
        let plain_to = later.first().map_or(end, |peak| end.min(peak.0 - 1));
        let may_want = (0..2).any(|parity| {
            let values = (0..=u8::MAX).map(|slot| rule.value(parity, slot));
            values.take_while(|&value| value <= largest).any(|v| scan.keeps_plain(parity, v.into()))
        });
        if first <= plain_to && !may_want {
            scan.pass(plain_to);
        } else {
            let slots = self.slots(first, scan.stretch_from(first).min(end), monitor)?;
            scan.sift(first, slots, |parity, slot| rule.value(parity, slot as u8));
            scan.end_if_quiet(self.period);
        }
        Ok(true)
    }
}
