//! The tasks that count the census of a Sprouts start.

use std::sync::OnceLock;

use parking_lot::Mutex;

use crate::engines::cache::Cache;
use crate::engines::census::{self, Census, CensusName, CensusSummary};
use crate::rules::Ruleset;
use crate::rules::sprouts::{Mover, Name, Sprouts};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::runtime::store::Topic;

/// Each spot multiplies the lands by about 20, and those of 9 spots would overflow the table.
const MAX_SPOTS: u8 = 8;

pub(crate) fn census_spots(spots: u64) -> Result<u8, Error> {
    u8::try_from(spots).ok().filter(|&spots| spots <= MAX_SPOTS).ok_or_else(|| {
        Error::Limit(format!("a census may start from at most {MAX_SPOTS} spots, not {spots}"))
    })
}

fn name(spots: u8) -> CensusName {
    CensusName::new(spots, &Sprouts.id())
}

/// A census that `is_alone` in its call shows its stages as the progress of the call.
fn advance(census: &mut Census, spots: u8, is_alone: bool, monitor: &Monitor) -> Work<()> {
    let begin = |stage: &str, total| {
        if is_alone {
            monitor.begin(stage, "components", total);
        }
    };
    census.advance((&Sprouts, Mover::default().canonical(&Name::S(spots).land())), begin, monitor)
}

/// The census as far as the limits allow, outside any job.
pub(in crate::solver) fn take_census(spots: u8, monitor: &Monitor) -> Census {
    let mut census = Census::new(name(spots));
    if let Err(stopped) = advance(&mut census, spots, true, monitor) {
        monitor.note(&stopped);
    }
    census.close(monitor);
    census
}

/// Reads every census in the store, which brings out any fault in them.
pub(in crate::solver) fn audit_censuses(monitor: &Monitor) {
    for name in (0..=MAX_SPOTS).map(name) {
        name.summary(monitor);
        let mut census = Census::new(name);
        census.restore(&Sprouts, monitor);
        monitor.discard(census);
    }
}

/// Keeps each solved land once more. Returns the topics that this replaces, unless it is stopped.
pub(in crate::solver) fn compact_censuses(monitor: &Monitor) -> Option<Vec<Topic>> {
    let each = (0..=MAX_SPOTS).map(|spots| census::compact(&name(spots), &Sprouts, monitor));
    each.collect::<Option<Vec<_>>>().map(|topics| topics.concat())
}

/// One thread has the turn, and shares the work with the threads that have no task left.
pub(super) struct CensusTask {
    pub(super) spots: u8,
    census: Mutex<Option<Census>>,
    summary: OnceLock<CensusSummary>,
}

impl CensusTask {
    pub(super) fn new(spots: u64, monitor: &Monitor) -> Result<Self, Error> {
        let spots = census_spots(spots)?;
        let summary = name(spots).summary(monitor).map_or_else(OnceLock::new, OnceLock::from);
        Ok(Self { spots, census: Mutex::default(), summary })
    }

    /// Each spot multiplies the work by about 16.
    pub(super) fn cost(&self) -> u32 {
        1 << (4 * self.spots.saturating_sub(2))
    }

    pub(super) fn turn(&self, is_alone: bool, monitor: &Monitor) -> Work<()> {
        if self.summary.get().is_none() {
            let mut slot = self.census.lock();
            let census = slot.get_or_insert_with(|| Census::new(name(self.spots)));
            advance(census, self.spots, is_alone, monitor)?;
            name(self.spots).keep_summary(self.summary.get_or_init(|| census.summary()), monitor);
            monitor.discard(slot.take());
        }
        Ok(())
    }

    pub(super) fn finish(mut self, monitor: &Monitor) -> Option<CensusSummary> {
        self.forget(monitor);
        self.summary.into_inner()
    }
}

impl Cache for CensusTask {
    fn bytes(&self) -> u64 {
        const OF_A_COMPONENT: u64 = 100;
        self.census.lock().as_ref().map_or(0, |census| OF_A_COMPONENT * census.count())
    }

    fn progress(&self) -> u64 {
        self.census.lock().as_ref().map_or(0, Census::progress)
    }

    fn forget(&mut self, monitor: &Monitor) {
        if let Some(census) = self.census.get_mut().take() {
            monitor.discard(census);
        }
    }
}
