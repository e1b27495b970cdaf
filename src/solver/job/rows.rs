//! The tasks that find the values of positions: one for each stage of each row.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use crate::engines::columns::{Column, Columns, Values};
use crate::engines::misere::Misere;
use crate::rules::{Component, Position};
use crate::runtime::agenda::{Queue, Sharing};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::{Stopped, Work};
use crate::solver::knowledge::Knowledge;
use crate::solver::large_heaps::admit;
use crate::solver::queues::{CLASS, GENERA, LISTING, MISERE_SEARCH, MOVES, SEARCH, SequenceQueues};
use crate::solver::worker::Worker;
use crate::value::{Class, NimValues, Play};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Normal,
    Misere,
    Class,
    NormalMove,
    MisereMove,
}

pub(super) struct RowTasks<'q> {
    positions: &'q [Position],
    /// One set for each position, or one for all.
    columns: &'q [Columns],
    values: Vec<Mutex<Values>>,
    /// For each row that has been set up, how many of its tasks are open.
    open: Vec<AtomicU8>,
}

impl<'q> RowTasks<'q> {
    /// Gives `add` the cost, the row and the stage of each task.
    ///
    /// Setting up millions of rows takes seconds. So after a stop the later rows get no tasks, while
    /// there is still time for the earlier ones.
    pub(super) fn new(
        (positions, columns): (&'q [Position], &'q [Columns]),
        known: &Misere,
        monitor: &Monitor,
        mut add: impl FnMut(u32, usize, Stage),
    ) -> Result<Self, Error> {
        const BETWEEN_LOOKS: usize = 1 << 16;
        let setup = monitor.with_grace(Duration::from_millis(50));
        let values = Vec::with_capacity(positions.len());
        let mut rows = Self { positions, columns, values, open: Vec::new() };
        for row in 0..positions.len() {
            if row > 0 && row.is_multiple_of(BETWEEN_LOOKS) && setup.check_time().is_err() {
                break;
            }
            let (position, columns) = rows.question(row);
            admit(position, columns, known, monitor)?;
            let tasks = stages(position, columns).map(|(cost, stage)| add(cost, row, stage));
            rows.open.push(AtomicU8::new(tasks.count() as u8));
            rows.values.push(Mutex::default());
        }
        Ok(rows)
    }

    fn question(&self, row: usize) -> (&'q Position, Columns) {
        (&self.positions[row], *self.columns.get(row).unwrap_or(&self.columns[0]))
    }

    /// The rows that have tasks.
    pub(super) fn positions(&self) -> &'q [Position] {
        &self.positions[..self.open.len()]
    }

    pub(super) fn in_misere_play(&self) -> impl Iterator<Item = &'q Position> {
        let questions = (0..self.open.len()).map(|row| self.question(row));
        questions.filter_map(|(position, columns)| columns.need_misere_play().then_some(position))
    }

    /// The cost of the row's last stage.
    pub(super) fn cost(&self, row: usize) -> Option<u32> {
        let (position, columns) = self.question(row);
        stages(position, columns).last().map(|(cost, _)| cost)
    }

    pub(super) fn queue(
        &self,
        row: usize,
        stage: Stage,
        sequences: &SequenceQueues,
    ) -> (Queue, Sharing) {
        let parts = &self.positions[row].components;
        let is_searched = parts.iter().any(Component::is_searched);
        let heap = |part| {
            if let &Component::Heap(ref game, size) = part { Some((size, game)) } else { None }
        };
        match (stage, parts.iter().filter_map(heap).max()) {
            (Stage::Normal, _) if is_searched => (SEARCH, Sharing::Many),
            (Stage::Normal, Some((_, game))) => (sequences.of(game), Sharing::OneInQueue),
            (Stage::Normal, None) => (LISTING, Sharing::One),
            (Stage::Misere, _) if is_searched => (MISERE_SEARCH, Sharing::Many),
            (Stage::Misere, _) => (GENERA, Sharing::Many),
            (Stage::Class, None) if !is_searched => (CLASS, Sharing::One),
            (Stage::Class, _) => (CLASS, Sharing::Many),
            (Stage::NormalMove, _) if !is_searched => (MOVES, Sharing::One),
            (Stage::NormalMove | Stage::MisereMove, _) => (MOVES, Sharing::Many),
        }
    }

    pub(super) fn turn<'a>(
        &'a self,
        row: usize,
        stage: Stage,
        worker: &mut Worker<'a>,
    ) -> Work<()> {
        let (position, columns) = self.question(row);
        let is_listed = |part: &Component| matches!(part, Component::Keyed(rules, _) if rules.nodes().is_some());
        let mut result = solve_stage(worker, (position, columns), stage, &self.values[row]);
        // A limit that is met within a listed game cannot be traced without the row.
        if let Err(Stopped::Refused(error)) = &mut result
            && let Error::Limit(limit) = &mut **error
            && position.components.iter().any(is_listed)
        {
            *limit = format!("{position:.60}: {limit}");
        }
        result
    }

    /// Whether it was the last open stage of the row.
    pub(super) fn close_stage(&self, row: usize) -> bool {
        self.open[row].fetch_sub(1, Relaxed) == 1
    }

    pub(super) fn finish(self) -> Vec<Values> {
        let mut values: Vec<_> = self.values.into_iter().map(Mutex::into_inner).collect();
        values.resize_with(self.positions.len(), Values::default);
        values
    }
}

/// The stages that the columns need, each with a guess at its cost.
fn stages(position: &Position, columns: Columns) -> impl Iterator<Item = (u32, Stage)> {
    let stages = [
        (Stage::Normal, columns.need_outcome(Play::Normal)),
        // The class of a heap needs its genus, and all threads can work on that.
        (Stage::Misere, columns.need_outcome(Play::Misere) || columns.need_class()),
        (Stage::Class, columns.need_class()),
        (Stage::NormalMove, columns.has(Column::WinningMove)),
        (Stage::MisereMove, columns.has(Column::MisereWinningMove)),
    ];
    stages.into_iter().filter(|stage| stage.1).map(move |(stage, _)| {
        let is_normal = matches!(stage, Stage::Normal | Stage::NormalMove);
        let costs = position.components.iter().map(|part| match part {
            Component::Nim(_) if is_normal => 0,
            // A nim heap's followers are few, unlike those of a heap that splits.
            Component::Nim(size) => size.isqrt(),
            _ if !is_normal && part.is_searched() => part.size(),
            // The walk over a listed game solves its short followers anyway, and neighbouring rows are
            // near each other in memory. So a coarse cost keeps them in their order.
            Component::Keyed(..) if !part.is_searched() => part.moves() / 64,
            _ => part.moves(),
        });
        let cost = costs.fold(0, if is_normal { u64::max } else { u64::saturating_add });
        (cost.try_into().unwrap_or(u32::MAX), stage)
    })
}

/// Gives all stages of a row one short turn together, on this thread.
pub(in crate::solver) fn at_once(
    position: &Position,
    columns: Columns,
    known: &Knowledge,
    monitor: &Monitor,
) -> Option<Values> {
    const NANOS: u64 = 200_000;
    // Reading a store does not end with a turn.
    if monitor.store.is_some() {
        return None;
    }
    let monitor = &monitor.taking_turns(Arc::default());
    monitor.start_turn(NANOS);
    monitor.check_limits(0).ok()?;
    admit(position, columns, &known.misere, monitor).ok()?;
    let (mut worker, values) = (Worker::new(known, 0, monitor), Mutex::default());
    for (_, stage) in stages(position, columns) {
        solve_stage(&mut worker, (position, columns), stage, &values).ok()?;
    }
    Some(values.into_inner())
}

/// Each value is set as soon as it is found, since the next may be out of reach.
fn solve_stage<'a>(
    worker: &mut Worker<'a>,
    (position, columns): (&'a Position, Columns),
    stage: Stage,
    values: &Mutex<Values>,
) -> Work<()> {
    worker.misere.row = Some(position);
    let (sum, values) = (&position.components[..], || values.lock());
    let is_searched = || sum.iter().any(Component::is_searched);
    match stage {
        Stage::Normal => {
            let needs_grundy = columns.need_grundy(Play::Normal);
            if !needs_grundy || is_searched() {
                let outcome = worker.outcome(Play::Normal, sum)?;
                values().set_outcome(Play::Normal, outcome);
            }
            if needs_grundy {
                let grundy = worker.normal.of_sum(sum)?;
                values().set_grundy(Play::Normal, grundy);
            }
        }
        Stage::Misere => {
            if columns.has(Column::MisereOutcome)
                && let Some(outcome) = worker.misere.outcome_at_once(sum)?
            {
                values().set_outcome(Play::Misere, outcome);
                if !columns.need_grundy(Play::Misere) && !columns.need_class() {
                    return Ok(());
                }
            }
            if let Some(grundy) = worker.misere.listed_grundy(sum)? {
                values().set_grundy(Play::Misere, grundy);
            } else if columns.need_outcome(Play::Misere) {
                let outcome = worker.outcome(Play::Misere, sum)?;
                values().set_outcome(Play::Misere, outcome);
                if columns.need_grundy(Play::Misere) {
                    let grundy = worker.misere.misere_grundy(sum)?;
                    values().set_grundy(Play::Misere, grundy);
                }
            }
            if columns.has(Column::Genus) {
                let exponents = worker.misere.exponents(sum)?;
                values().set_exponents(exponents);
            }
        }
        Stage::Class => {
            if columns.has(Column::Class) {
                let class =
                    worker.misere.tame_values(sum)?.map_or(Class::Wild, NimValues::class_if_tame);
                values().class = Some(class);
            }
            if columns.has(Column::Phylum) {
                let phylum = worker.misere.phylum(sum)?;
                values().set_phylum(phylum);
            }
            if columns.has(Column::ShortGenus) {
                let found = worker.misere.nim_values(sum)?;
                let is_nim_heap = found == NimValues::of_nim_heap(found.grundy)
                    && worker.misere.is_nim_heap(sum)?;
                values().set_nim_heap(is_nim_heap);
                if !is_nim_heap {
                    let known = values().phylum();
                    let phylum = known.map_or_else(|| worker.misere.phylum(sum), Ok)?;
                    values().set_phylum(phylum);
                    if phylum.needs_genus() {
                        let exponents = worker.misere.exponents(sum)?;
                        values().set_exponents(exponents);
                    }
                }
            }
        }
        Stage::NormalMove | Stage::MisereMove => {
            let play = if stage == Stage::NormalMove { Play::Normal } else { Play::Misere };
            let found = worker.winning_move(play, position)?;
            values().set_move(play, found);
        }
    }
    Ok(())
}
