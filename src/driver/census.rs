//! The census of a Sprouts start.

use rayon::prelude::*;

use super::Solver;
use crate::error::Error;
use crate::notation::land_string;
use crate::report::Cell;
use crate::rules::sprouts::MAX_SPOTS;
use crate::solve::census::{Census, CensusSummary};
use crate::value::{Column, Values};

/// One land of a census.
pub(crate) struct CensusLand {
    pub(crate) lives: u64,
    pub(crate) string: String,
    pub(crate) values: Values,
}

impl CensusSummary {
    pub(crate) const COLUMNS: [&str; 5] = ["components", "game_trees", "firm", "fickle", "wild"];

    fn counts(&self) -> [u64; 5] {
        [self.components, self.game_trees, self.firm, self.fickle, self.wild]
    }
}

impl Solver {
    /// The cells of a summary, unknown if a limit stops the work.
    pub(crate) fn census_cells(&self, spots: u64) -> Result<[Cell<'static>; 5], Error> {
        match self.census_summary(spots) {
            Err(Error::Stopped) => Ok([const { Cell::Unknown }; 5]),
            summary => Ok(summary?.counts().map(Cell::Number)),
        }
    }

    /// Counts everything that can arise in Sprouts from so many spots.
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
        let spots = census_spots(spots)?;
        self.pool
            .install(|| Some(Census::take(spots, &self.monitor)?.summary()))
            .ok_or(Error::Stopped)
    }

    /// Every land that arises from so many spots, by lives and then by string.
    pub(crate) fn census_lands(
        &self,
        spots: u64,
        columns: &[Column],
    ) -> Result<Vec<CensusLand>, Error> {
        let spots = census_spots(spots)?;
        self.pool.install(|| {
            let mut lands: Vec<_> = Census::take(spots, &self.monitor)
                .ok_or(Error::Stopped)?
                .lands(columns.contains(&Column::Genus))
                .map(|(key, lives, values)| CensusLand { lives, string: land_string(&key), values })
                .collect();
            lands.par_sort_unstable_by(|a, b| (a.lives, &a.string).cmp(&(b.lives, &b.string)));
            Ok(lands)
        })
    }
}

/// Each spot multiplies the lands by about 20, and those of 9 spots would overflow the table.
pub(crate) fn census_spots(spots: u64) -> Result<u8, Error> {
    const MAX_CENSUS: u64 = 8;
    const _: () = assert!(MAX_CENSUS <= MAX_SPOTS);
    if spots > MAX_CENSUS {
        return Err(Error::Limit(format!(
            "a census may start from at most {MAX_CENSUS} spots, not {spots}"
        )));
    }
    Ok(spots as u8)
}
