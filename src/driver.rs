//! Runs jobs on a pool of work-stealing threads, each on the engine that its columns need.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;
use crate::notation::land_string;
use crate::rules::heap::HeapGame;
use crate::rules::sprouts::MAX_SPOTS;
use crate::rules::{Component, Position};
use crate::solve::census::{Census, CensusSummary};
use crate::solve::search::Claim;
use crate::solve::sequence::{Period, Sequence};
use crate::solve::sweep::sweep;
use crate::solve::{Monitor, Progress, misere, normal};
use crate::value::{Column, Values};
use crate::verify::certificate::{Line, Statement};
use crate::verify::checker;

const MAX_THREADS: usize = 1024;

/// Solves positions in parallel. No result depends on the number of threads.
///
/// ```
/// use nimtab::{Class, Column, Solver};
///
/// let solver = Solver::new()?;
/// let rows = solver.solve(&["S4".parse()?, "T7".parse()?], &[Column::NimValues, Column::Class])?;
/// assert_eq!(rows[0].nim_values().unwrap().to_string(), "1^0");
/// assert_eq!(rows[0].class(), Some(Class::Wild));
/// assert_eq!(rows[1].class(), Some(Class::Firm));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    pool: ThreadPool,
    monitor: Monitor,
}

pub(crate) struct Proved {
    /// For the table.
    pub(crate) values: Vec<Values>,
    /// What `claims` prove of each position.
    pub(crate) rows: Vec<Values>,
    pub(crate) claims: Vec<Claim>,
}

/// What `period` reports of one game.
pub(crate) struct PeriodRow {
    pub(crate) period: Option<Period>,
    pub(crate) computed_to: u64,
    pub(crate) max_value: u64,
    pub(crate) max_value_at: u64,
}

/// One land of a census.
pub(crate) struct CensusLand {
    pub(crate) lives: u64,
    pub(crate) string: String,
    pub(crate) values: Values,
}

impl Solver {
    /// A solver with a thread for every core.
    ///
    /// # Errors
    /// If the threads cannot be started.
    pub fn new() -> Result<Self, Error> {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self::with_threads(cores.min(MAX_THREADS))
    }

    /// A solver with so many threads.
    ///
    /// # Errors
    /// If that is not from 1 to 1,024, or the threads cannot be started.
    pub fn with_threads(threads: usize) -> Result<Self, Error> {
        if !(1..=MAX_THREADS).contains(&threads) {
            let cause =
                format!("the number of threads must be from 1 to {MAX_THREADS}, not {threads}");
            return Err(Error::Limit(cause));
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Error::Threads(error.to_string()))?;
        Ok(Self { pool, monitor: Monitor::default() })
    }

    /// Stops all work this long from now. What is not known by then is `None`.
    pub fn set_time_limit(&mut self, limit: Duration) {
        self.monitor.deadline = Instant::now().checked_add(limit);
    }

    /// Keeps the whole process within so many bytes, by default three quarters of the machine's.
    /// Work that needs more is stopped, and what is not known by then is `None`.
    pub fn set_memory_limit(&mut self, bytes: u64) {
        self.monitor.memory_limit = bytes;
    }

    pub(crate) fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        self.pool.install(job)
    }

    pub(crate) fn report_to(&mut self, progress: std::sync::Arc<dyn Progress>) {
        self.monitor.progress = Some(progress);
    }

    /// The values of each position, in order. Only what `columns` needs is computed, and the
    /// positions of one call share their work.
    ///
    /// # Errors
    /// If a position is past a limit.
    pub fn solve(&self, positions: &[Position], columns: &[Column]) -> Result<Vec<Values>, Error> {
        self.pool.install(|| {
            if Column::need_misere_play(columns) {
                return misere::solve(positions, columns, &self.monitor);
            }
            Ok(normal::solve(positions, Some(Column::need_grundy(columns)), &self.monitor)?
                .values())
        })
    }

    /// As [`solve`](Self::solve), with a proof of what was found of normal play.
    pub(crate) fn prove(
        &self,
        positions: &[Position],
        columns: &[Column],
    ) -> Result<Proved, Error> {
        let needs_grundy = Column::need_grundy(columns);
        let (rows, claims) = self.pool.install(|| {
            let solved = normal::solve(positions, Some(needs_grundy), &self.monitor)?;
            Ok::<_, Error>((solved.values(), solved.search.proof(solved.goals.iter().flatten())))
        })?;
        let values = if Column::need_misere_play(columns) {
            self.solve(positions, columns)?
        } else {
            rows.clone()
        };
        Ok(Proved { values, rows, claims })
    }

    /// The lines of a certificate that do not follow, with the reasons. Heaps are recomputed.
    pub(crate) fn check<'a>(
        &self,
        lines: &'a [Line],
    ) -> Result<Vec<(&'a Line<'a>, String)>, Error> {
        let heaps_of = |line: &Line| {
            let parts = if let Statement::Row(row) = &line.statement {
                &row.position.components[..]
            } else {
                &[]
            };
            Position {
                components: parts
                    .iter()
                    .filter(|part| !matches!(part, Component::Land(_)))
                    .cloned()
                    .collect(),
            }
        };
        let heaps =
            self.solve(&lines.iter().map(heaps_of).collect::<Vec<_>>(), &[Column::Grundy])?;
        let heaps: Option<Vec<_>> = heaps.iter().map(Values::grundy).collect();
        self.pool.install(|| checker::faults(lines, &heaps?, &self.monitor)).ok_or(Error::Stopped)
    }

    /// The Grundy values of a game's heaps up to `max`. The work ends early if it proves a period.
    ///
    /// # Errors
    /// If the values cannot fit in memory, and a short search proves no period.
    pub fn sequence(&self, game: &HeapGame, max: u64) -> Result<Sequence, Error> {
        Ok(self
            .pool
            .install(|| sweep(&[(game, max)], &self.monitor, |sequence| sequence))?
            .remove(0))
    }

    pub(crate) fn periods(&self, games: &[HeapGame], limit: u64) -> Result<Vec<PeriodRow>, Error> {
        let games: Vec<_> = games.iter().map(|game| (game, limit)).collect();
        let row = |sequence: Sequence| {
            let max_value_at = sequence.largest_at();
            let max_value = sequence.grundy(max_value_at).unwrap_or(0);
            PeriodRow {
                period: sequence.period(),
                computed_to: sequence.computed_to(),
                max_value,
                max_value_at,
            }
        };
        self.pool.install(|| sweep(&games, &self.monitor, row))
    }

    /// The values of single heaps, smallest first.
    pub(crate) fn heaps(
        &self,
        game: &HeapGame,
        sizes: RangeInclusive<u64>,
        columns: &[Column],
    ) -> Result<Box<dyn Iterator<Item = Values>>, Error> {
        if !Column::need_misere_play(columns) {
            let sequence = self.sequence(game, *sizes.end())?;
            let values =
                move |heap| sequence.grundy(heap).map(Values::of_grundy).unwrap_or_default();
            return Ok(Box::new(sizes.map(values)));
        }
        if *sizes.end() > misere::MAX_HEAP {
            return Err(misere::too_large("a heap", *sizes.end(), misere::MAX_HEAP));
        }
        let heap = |size| Position { components: vec![Component::Heap(game.clone(), size)] };
        Ok(Box::new(self.solve(&sizes.map(heap).collect::<Vec<_>>(), columns)?.into_iter()))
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
