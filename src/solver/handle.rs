//! Making a solver, and setting its limits.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::budget::Budget;
use super::knowledge::Knowledge;
use crate::engines::misere::SMALL_RANK;
use crate::rules::{Position, Rules};
use crate::runtime::error::Error;
use crate::runtime::machine::{self, address_space};
use crate::runtime::monitor::{Monitor, Progress};
use crate::runtime::stop::Stop;
use crate::runtime::store::Store;

const MAX_THREADS: usize = 1024;

/// Solves positions in parallel. No result depends on the number of threads.
///
/// A solver remembers what it proves, so later calls build on earlier ones. When memory is short it
/// forgets some of that, and when it is dropped it frees all.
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
    pool: Arc<ThreadPool>,
    /// A call takes the knowledge out, and puts it back at its end. A call beside that one starts
    /// from nothing, and so never waits.
    pub(super) knowledge: Arc<Mutex<Option<Box<Knowledge>>>>,
    pub(super) small_rank: u64,
    pub(crate) monitor: Monitor,
}

impl Solver {
    /// A solver with a thread for every core, or fewer if the address space is tightly limited.
    ///
    /// # Errors
    /// If the threads cannot be started.
    pub fn new() -> Result<Self, Error> {
        Self::with_threads(machine::cores().min(MAX_THREADS).min(address_space::useful_threads()))
    }

    /// A solver with `threads` threads.
    ///
    /// # Errors
    /// If that is not from 1 to 1,024, or the threads cannot be started.
    pub fn with_threads(threads: usize) -> Result<Self, Error> {
        if !(1..=MAX_THREADS).contains(&threads) {
            let cause =
                format!("the number of threads must be from 1 to {MAX_THREADS}, not {threads}");
            return Err(Error::Limit(cause));
        }
        let possible = address_space::possible_threads();
        if let Some(cap) = address_space::cap().filter(|_| threads > possible) {
            return Err(Error::Threads(format!(
                "{} leaves room for the stacks of {possible}, not {threads}; raise it, or use fewer \
                 threads",
                cap.command
            )));
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Error::Threads(error.to_string()))?.into();
        let (knowledge, monitor) = Default::default();
        Ok(Self { pool, knowledge, small_rank: SMALL_RANK, monitor })
    }

    /// Keeps the whole process within `bytes`, by default three quarters of the machine's.
    /// Work that needs more is stopped, and what is not known by then is `None`.
    pub fn set_memory_limit(&mut self, bytes: u64) {
        self.monitor.memory_limit = bytes;
    }

    /// A memory limit for a solver within a larger program, in place of the other. What the rest of
    /// the process holds now is not counted. The solver gets `bytes`, but at most three
    /// quarters of what that rest leaves of the machine. Set it again before each call.
    pub fn set_own_memory_limit(&mut self, bytes: u64) {
        let held = self.knowledge.lock().as_mut().map_or(0, |known| known.bytes());
        let rest = machine::usage().resident.saturating_sub(held);
        self.set_memory_limit(rest + bytes.min(machine::memory().saturating_sub(rest) / 4 * 3));
    }

    /// The bytes that the process may still take under the memory limit. It is cheap to ask.
    #[must_use]
    pub fn room(&self) -> u64 {
        self.monitor.room()
    }

    /// This solver under a budget, whose time counts from now. The two share their threads, their
    /// store and all that they learn, and this one is as usable afterwards as before.
    ///
    /// ```
    /// use std::time::Duration;
    /// use nimtab::{Budget, Column, Solver};
    ///
    /// let (solver, budget) = (Solver::new()?, Budget::new().time(Duration::from_millis(50)));
    /// let rows = solver.within(&budget).solve(&["S60".parse()?], &[Column::Grundy])?;
    /// assert_eq!(rows[0].grundy(), None);
    /// assert_eq!(solver.solve(&["S5".parse()?], &[Column::Grundy])?[0].grundy(), Some(1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn within(&self, budget: &Budget) -> Self {
        let (pool, knowledge) = (Arc::clone(&self.pool), Arc::clone(&self.knowledge));
        let mut solver = Self { pool, knowledge, monitor: self.monitor.clone(), ..*self };
        if let Some(limit) = budget.time {
            solver.monitor.deadline = Instant::now().checked_add(limit);
        }
        if let Some(bytes) = budget.memory {
            solver.set_memory_limit(bytes);
        }
        if let Some(cancel) = &budget.cancel {
            solver.monitor.stop = cancel.0.clone();
        }
        if let Some(meter) = &budget.meter {
            solver.report_to(meter.progress());
        }
        solver
    }

    /// Frees all that it has learned.
    pub fn forget(&self) {
        let forgotten = self.knowledge.lock().take();
        self.monitor.discard(forgotten);
        self.monitor.release_memory();
    }

    pub(crate) fn obey(&mut self, stop: Stop) {
        (self.monitor.deadline, self.monitor.stop) = (stop.deadline, stop);
    }

    /// The solver starts afresh, since the store must get each result with those that it rests on.
    pub(crate) fn keep_in(&mut self, store: Arc<Store>) {
        (self.monitor.store, self.knowledge) = (Some(store), Arc::default());
    }

    /// Another solver with the same limits, and no store.
    pub(crate) fn afresh(&self, threads: usize) -> Result<Self, Error> {
        let mut monitor = self.monitor.silent();
        (monitor.store, monitor.post) = (None, None);
        Ok(Self { monitor, ..Self::with_threads(threads)? })
    }

    /// Refuses a job of several ranks, or of one, unless some of its positions lead to a search.
    pub(crate) fn require_search<'p>(
        &self,
        positions: impl IntoIterator<Item = &'p Position>,
    ) -> Result<(), Error> {
        let components = positions.into_iter().flat_map(|position| &position.components);
        let is_searched = |rules: &Rules| Rules::built_in().any(|searched| searched == rules);
        if self.monitor.post.is_none() || Rules::met_in(components).into_iter().any(is_searched) {
            return Ok(());
        }
        Err(Error::Invalid(
            "--mpi: this command has no search for the ranks to share. They share that of Sprouts, \
             Cram and the boards of Aces' Nim, in solve, sprouts, boards and ruleset; --shard splits \
             any table by its rows"
                .into(),
        ))
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.monitor.check_time().is_err()
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    pub(crate) fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        self.pool.install(job)
    }

    pub(crate) fn report_to(&mut self, progress: Arc<dyn Progress>) {
        self.monitor.progress = Some(progress);
    }

    /// Runs the work on the solver's threads. If it panics, as a user's ruleset may, all is forgotten.
    pub(super) fn with_knowledge<T: Send>(
        &self,
        work: impl FnOnce(&mut Knowledge) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let known = self.knowledge.lock().take();
        let mut known = known.unwrap_or_else(|| {
            Knowledge::new(self.threads(), self.small_rank, &self.monitor).into()
        });
        let result = self.pool.install(|| work(&mut known));
        let other = self.knowledge.lock().replace(known);
        drop(other);
        self.flush_store().and(result)
    }

    /// Runs the work on this thread, unless another call has what is known.
    pub(super) fn with_knowledge_here<T>(&self, work: impl FnOnce(&Knowledge) -> T) -> Option<T> {
        let known = self.knowledge.lock().take()?;
        let result = work(&known);
        let other = self.knowledge.lock().replace(known);
        drop(other);
        Some(result)
    }

    /// Nothing that may rest on a faulty store is returned.
    pub(crate) fn flush_store(&self) -> Result<(), Error> {
        let flushed = self.monitor.store.as_ref().map_or(Ok(()), |store| store.flush());
        flushed.map_err(|fault| Error::Store(fault.to_string()))
    }
}
