//! The census of a Sprouts start.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;

use super::handle::Solver;
use super::job::{census_spots, take_census};
use super::questions::Questions;
use crate::engines::census::CensusSummary;
use crate::engines::columns::{Column, Values};
use crate::rules::sprouts::key;
use crate::rules::sprouts::strings::land_string;
use crate::runtime::error::Error;

/// One land of a census.
pub(crate) struct CensusLand {
    pub(crate) lives: u64,
    pub(crate) string: String,
    pub(crate) values: Values,
}

impl Solver {
    /// Counts everything that can arise in Sprouts from the start with `spots` spots.
    ///
    /// ```
    /// let census = nimtab::Solver::new()?.census_summary(3)?;
    /// assert_eq!((census.game_trees, census.wild), (55, 1));
    /// # Ok::<(), nimtab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the spots are past their limit, or the time or the memory runs out.
    pub fn census_summary(&self, spots: u64) -> Result<CensusSummary, Error> {
        let questions = Questions { censuses: &[spots], ..Questions::default() };
        self.answer(&questions)?.censuses.remove(0).ok_or(Error::Stopped)
    }

    /// The lands that arise from the start with `spots` spots, by lives and then by string, and
    /// whether they are all of them.
    pub(crate) fn census_lands(
        &self,
        spots: u64,
        columns: &[Column],
    ) -> Result<(Vec<CensusLand>, bool), Error> {
        const GRACE: Duration = Duration::from_millis(500);
        let spots = census_spots(spots)?;
        // This census cannot make room as it goes, and has no use for what the solver knows.
        if !self.monitor.is_below(25) {
            self.forget();
        }
        let (mut lands, is_whole) = self.install(|| {
            // The list needs memory too, even that of a census that has run out of it.
            let census = take_census(spots, &self.monitor.sparing_memory(8));
            let monitor = self.monitor.with_grace(GRACE);
            // The threads' lists are copied into one at the end, which takes as much again.
            let listed = AtomicUsize::new(0);
            let has_room = || {
                let room = monitor.check_room(listed.fetch_add(size_of::<CensusLand>(), Relaxed));
                room.inspect_err(|stopped| monitor.note(stopped)).is_ok()
            };
            let land = |(key, values): (Vec<u64>, _)| CensusLand {
                lives: key::lives(&key),
                string: land_string(&key),
                values,
            };
            let solved = census.components(columns.contains(&Column::Genus), &self.monitor);
            let mut lands: Vec<_> = solved.take_any_while(|_| has_room()).map(land).collect();
            let is_whole = census.is_whole() && lands.len() as u64 == census.count();
            self.monitor.discard(census);
            lands.par_sort_unstable_by(|a, b| (a.lives, &a.string).cmp(&(b.lives, &b.string)));
            (lands, is_whole)
        });
        let solved =
            [Column::WinningMove, Column::MisereWinningMove, Column::Phylum, Column::ShortGenus];
        if columns.iter().any(|column| solved.contains(column)) {
            // The move is that of the land as its string is read, which `solve` would give.
            let positions = lands.iter().map(|land| land.string.parse().expect("it is a land"));
            let found = self.solve(&positions.collect::<Vec<_>>(), columns)?;
            lands.iter_mut().zip(found).for_each(|(land, found)| land.values.complete_by(found));
        }
        Ok((lands, is_whole))
    }
}
