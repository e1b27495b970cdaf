//! A window in the store. Each record begins with the heap at which the window started and the
//! function of its sparse space, so that runs which started elsewhere do not mix.

use std::collections::{BTreeMap, BTreeSet};

use super::marks::{Mark, PACE};
use super::zeros;
use crate::heaps::recurrence::Period;
use crate::runtime::monitor::Monitor;
use crate::runtime::store::{Reader, RecordError, Topic};

pub(super) const PREFIX: &str = "window/";

/// The kinds of record. A mark has its end and its slots.
pub(super) const MARK: u8 = 0;
/// The same where no mark is due: only a place to go on from.
pub(super) const PROGRESS: u8 = 1;
/// A heap whose value is the largest so far, and that value.
pub(super) const PEAK: u8 = 2;
/// The length and the preperiod.
pub(super) const PERIOD: u8 = 3;

/// What the store has of one window.
#[derive(Default)]
pub(super) struct Kept {
    pub(super) start: usize,
    pub(super) function: usize,
    pub(super) marks: BTreeSet<Mark>,
    /// The furthest place to go on from.
    pub(super) last: Mark,
    pub(super) peaks: Vec<(u64, u32)>,
    pub(super) period: Option<Period>,
}

/// The furthest window that starts within the first `heaps` and has come beyond them.
pub(super) fn restore(topic: Option<&Topic>, heaps: usize, monitor: &Monitor) -> Option<Kept> {
    let mut windows = BTreeMap::new();
    // Whatever has been read when the reading stops is whole by itself.
    monitor.restore(topic, |record| {
        let (start, function) = (record.number()?, record.number()?);
        let new = || Kept { start, function, ..Kept::default() };
        windows.entry((start, function)).or_insert_with(new).read(record)
    });
    windows.retain(|&(start, _), kept| {
        start <= heaps && kept.last.end >= heaps as u64 && !kept.marks.is_empty()
    });
    let mut kept =
        windows.into_values().max_by_key(|kept| (kept.period.is_some(), kept.last.end))?;
    kept.peaks.sort_unstable();
    kept.peaks.dedup();
    Some(kept)
}

impl Kept {
    fn read(&mut self, record: &mut Reader) -> Result<(), RecordError> {
        match record.number()? {
            kind @ (MARK | PROGRESS) => {
                self.add(Mark { end: record.number()?, slots: record.bytes()?.into() }, kind)?;
            }
            PEAK => self.peaks.push((record.number()?, record.number()?)),
            PERIOD => {
                let period = Period::plain(record.number()?, record.number()?);
                let other = self.period.replace(period);
                RecordError::conflict_unless(other.is_none_or(|other| other == period))?;
            }
            _ => return Err(RecordError::Malformed),
        }
        Ok(())
    }

    fn add(&mut self, mark: Mark, kind: u8) -> Result<(), RecordError> {
        let (len, end) = (mark.slots.len(), mark.end);
        let is_like_last = self.last.end == 0 || self.last.slots.len() == len;
        if len <= PACE || end < len as u64 || !end.is_multiple_of(PACE as u64) || !is_like_last {
            return Err(RecordError::Malformed);
        }
        let agrees = |other: &Mark| other.end != end || *other == mark;
        RecordError::conflict_unless(self.marks.iter().chain([&self.last]).all(agrees))?;
        if kind == MARK {
            self.marks.insert(mark.clone());
        }
        if mark.end > self.last.end {
            self.last = mark;
        }
        Ok(())
    }
}

/// Reads every window in the store, which brings out any fault in them.
pub(crate) fn audit(monitor: &Monitor) {
    monitor.topics(PREFIX).iter().for_each(|topic| _ = restore(Some(topic), 0, monitor));
    monitor.topics(zeros::PREFIX).iter().for_each(|topic| _ = zeros::restore(Some(topic), monitor));
}
