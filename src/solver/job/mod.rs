//! Gives the tasks of one call to the scheduler. Each kind of task has a file here.
//!
//! No task waits for another. One that needs what another would find asks the same engine for it,
//! and whichever comes first does the work.

mod censuses;
mod quotients;
mod rows;
mod sequences;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::censuses::CensusTask;
pub(crate) use self::censuses::census_spots;
pub(super) use self::censuses::{audit_censuses, compact_censuses, take_census};
use self::quotients::QuotientTasks;
pub(super) use self::rows::at_once;
use self::rows::{RowTasks, Stage};
use self::sequences::GameTasks;
use super::knowledge::Knowledge;
use super::large_heaps::refuse_coins;
use super::questions::{Answers, PeriodRow, Questions};
use super::queues::{
    self, CLASS, CUSTOM_TASKS, GENERA, LISTING, QUOTIENTS, SEARCH, SequenceQueues,
};
use crate::engines::cache::Cache;
use crate::heaps::sequence::Sequence;
use crate::rules::Position;
use crate::runtime::agenda::{Queue, Sharing};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::scheduler::{self, Freed};
use crate::runtime::stop::Work;
use crate::solver::worker::Worker;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Row(Stage),
    Period,
    Sequence,
    Quotient,
    Census,
    Custom,
}

/// Tasks are ordered by a guess at their cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    cost: u32,
    /// The place of its question among those of its kind.
    place: u32,
    kind: Kind,
}

struct Job<'q> {
    questions: &'q Questions<'q>,
    known: &'q mut Knowledge,
    monitor: &'q Monitor,
    tasks: Vec<Task>,
    sequence_queues: SequenceQueues,
    rows: RowTasks<'q>,
    periods: GameTasks<'q, PeriodRow>,
    sequences: GameTasks<'q, Sequence>,
    quotients: QuotientTasks<'q>,
    censuses: Vec<CensusTask>,
}

/// Answers the questions as far as the limits allow. It must be called on the solver's threads.
pub(super) fn run(
    questions: &Questions,
    known: &mut Knowledge,
    monitor: &Monitor,
) -> Result<Answers, Error> {
    let Questions { positions, columns, games, sequences, quotients, mentioned, .. } = *questions;
    quotients.iter().try_for_each(|(game, _)| game.require_quotient())?;
    let censuses = questions.censuses.iter().map(|&spots| CensusTask::new(spots, monitor));
    let censuses = censuses.collect::<Result<Vec<_>, _>>()?;

    let mut tasks = Vec::new();
    let mut add = |cost, place, kind| tasks.push(Task { cost, place: place as u32, kind });
    let add_stage = |cost, row, stage| add(cost, row, Kind::Row(stage));
    let rows = RowTasks::new((positions, columns), &known.misere, monitor, add_stage)?;
    (0..games.len()).for_each(|place| add(0, place, Kind::Period));
    (0..sequences.len()).for_each(|place| add(0, place, Kind::Sequence));
    (0..quotients.len()).for_each(|place| add(0, place, Kind::Quotient));
    for (place, census) in censuses.iter().enumerate() {
        add(census.cost(), place, Kind::Census);
    }
    for (place, custom_task) in questions.custom_tasks.iter().enumerate() {
        let of_row = custom_task.row.and_then(|row| rows.cost(row));
        add(of_row.map_or(u32::MAX, |cost| cost.saturating_add(1)), place, Kind::Custom);
    }
    tasks.par_sort_unstable();

    mentioned.iter().try_for_each(refuse_coins)?;
    mentioned.iter().try_for_each(Position::check_keys)?;
    let in_misere_play = rows.in_misere_play().chain(mentioned);
    known.misere.restore(in_misere_play.flat_map(|position| &position.components), monitor);
    let components = rows.positions().iter().chain(mentioned).flat_map(|row| &row.components);
    known.normal.searches.expect(components, monitor);
    let mut job = Job {
        questions,
        known,
        monitor,
        tasks,
        sequence_queues: SequenceQueues::default(),
        rows,
        periods: GameTasks::new(games),
        sequences: GameTasks::new(sequences),
        quotients: QuotientTasks::new(quotients),
        censuses,
    };
    job.begin();
    scheduler::run(&mut job, monitor)?;
    Ok(Answers {
        values: job.rows.finish(),
        periods: job.periods.finish(questions.extra, &job.known.normal.sequences, monitor),
        sequences: job.sequences.finish(&job.known.normal.sequences),
        quotients: job.quotients.finish(),
        censuses: job.censuses.into_iter().map(|census| census.finish(monitor)).collect(),
    })
}

impl Job<'_> {
    /// Says in which units the progress is counted.
    fn begin(&self) {
        let Questions { positions, games, sequences, quotients, .. } = *self.questions;
        let (units, total) = match (games, sequences) {
            ([(_, max)], []) | ([], [(_, max)]) if self.tasks.len() == 1 => {
                ("heaps", Some(max.saturating_add(1)))
            }
            _ if !quotients.is_empty() && self.tasks.len() == quotients.len() => {
                ("games", Some(quotients.len() as u64))
            }
            _ => ("positions", None),
        };
        self.monitor.begin("solving", units, total);
        if let Some(progress) = &self.monitor.progress {
            // Each census counts as one more row, after the positions.
            progress.open_rows(positions.len() + self.censuses.len(), &|row| self.name(row));
        }
    }

    /// Of a position or a census, unless it would be too long to show.
    fn name(&self, row: usize) -> Option<String> {
        let positions = self.questions.positions;
        match positions.get(row) {
            Some(position) => (position.components.len() <= 4).then(|| position.to_string()),
            None => Some(format!("census {}", self.censuses[row - positions.len()].spots)),
        }
    }

    fn task(&self, task: usize) -> (Kind, usize) {
        (self.tasks[task].kind, self.tasks[task].place as usize)
    }

    fn each_cache(&mut self, mut visit: impl FnMut(Queue, &mut dyn Cache)) {
        self.known.each_cache(&self.sequence_queues, &mut visit);
        visit(QUOTIENTS, &mut self.quotients);
        self.censuses.iter_mut().for_each(|census| visit(queues::of_census(census.spots), census));
    }
}

impl scheduler::Job for Job<'_> {
    type Worker<'a>
        = Worker<'a>
    where
        Self: 'a;

    fn tasks(&self) -> usize {
        self.tasks.len()
    }

    fn queue(&self, task: usize) -> (Queue, Sharing) {
        let ((kind, place), of_game) = (self.task(task), &self.sequence_queues);
        match kind {
            Kind::Row(stage) => self.rows.queue(place, stage, of_game),
            Kind::Period => (of_game.of(self.periods.games[place].0), Sharing::OneInQueue),
            Kind::Sequence => (of_game.of(self.sequences.games[place].0), Sharing::OneInQueue),
            Kind::Quotient => (QUOTIENTS, Sharing::One),
            Kind::Census => (queues::of_census(self.censuses[place].spots), Sharing::OneInQueue),
            Kind::Custom if self.questions.custom_tasks[place].row.is_some() => {
                (CLASS, Sharing::One)
            }
            Kind::Custom => (CUSTOM_TASKS, Sharing::Many),
        }
    }

    fn worker<'a>(&'a self, thread: usize, monitor: &'a Monitor) -> Worker<'a> {
        Worker::new(self.known, thread, monitor)
    }

    fn turn<'a>(&'a self, worker: &mut Worker<'a>, task: usize) -> Work<()> {
        let ((kind, place), monitor) = (self.task(task), worker.monitor);
        match kind {
            Kind::Row(stage) => self.rows.turn(place, stage, worker),
            Kind::Period => {
                let task = (place, self.questions.extra);
                self.periods.turn(task, &self.known.normal.sequences, monitor)
            }
            Kind::Sequence => self.sequences.turn(place, &self.known.normal.sequences, monitor),
            Kind::Quotient => self.quotients.turn(place, monitor),
            Kind::Census => self.censuses[place].turn(self.tasks.len() == 1, monitor),
            Kind::Custom => {
                worker.misere.row = None;
                (self.questions.custom_tasks[place].work)(worker)
            }
        }
    }

    fn announce(&self, task: usize) {
        let Questions { positions, games, sequences, quotients, .. } = *self.questions;
        let (kind, place) = self.task(task);
        let of_row = |row| self.name(row).unwrap_or_else(|| format!("row {}", row + 1));
        self.monitor.work_on(&|| match kind {
            Kind::Row(_) => of_row(place),
            Kind::Period => games[place].0.to_string(),
            Kind::Sequence => sequences[place].0.to_string(),
            Kind::Quotient => quotients[place].0.to_string(),
            Kind::Census => of_row(positions.len() + place),
            Kind::Custom => self.questions.custom_tasks[place].row.map(of_row).unwrap_or_default(),
        });
    }

    fn close(&self, task: usize) {
        let Some(progress) = &self.monitor.progress else { return };
        match self.task(task) {
            (Kind::Row(_), row) if self.rows.close_stage(row) => progress.close_row(row),
            (Kind::Census, place) => progress.close_row(self.questions.positions.len() + place),
            (Kind::Quotient, _) => progress.advance(1),
            _ => {}
        }
    }

    fn progress(&mut self, queue: Queue) -> u64 {
        let mut progress = 0;
        self.each_cache(|owner, cache| {
            if queues::adds_to(queue, owner) {
                progress += cache.progress();
            }
        });
        progress
    }

    fn make_room(&mut self, monitor: &Monitor) -> Freed {
        /// Below this percentage of the memory, the work goes on.
        const ROOMY: u64 = 80;
        self.each_cache(|_, cache| cache.make_room(monitor));
        monitor.release_memory();
        if monitor.is_below(ROOMY) {
            let costs_work = self.quotients.are_under_way();
            return if costs_work { Freed::ProvedValues } else { Freed::Guesses };
        }
        // Most genera serve only the rows that are done, or that must wait.
        self.forget(&[GENERA]);
        monitor.release_memory();
        if monitor.is_below(ROOMY) { Freed::ProvedValues } else { Freed::TooLittle }
    }

    fn holdings(&mut self) -> Vec<(u64, Queue)> {
        let mut bytes = FxHashMap::default();
        self.each_cache(|queue, cache| *bytes.entry(queue).or_default() += cache.bytes());
        bytes.into_iter().map(|(queue, bytes)| (bytes, queue)).collect()
    }

    fn forget(&mut self, queues: &[Queue]) {
        let is_kept = |queue| self.questions.keeps_facts && matches!(queue, SEARCH | LISTING);
        let queues: FxHashSet<_> = queues.iter().filter(|&&queue| !is_kept(queue)).collect();
        let monitor = self.monitor;
        self.each_cache(|queue, cache| {
            if queues.contains(&queue) {
                cache.forget(monitor);
            }
        });
    }
}
