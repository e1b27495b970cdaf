//! The tasks that find the period of a heap game, and those that find its values.

use std::sync::OnceLock;
use std::time::Duration;

use crate::heaps::sequence::{Reach, Sequence, Sequences};
use crate::rules::heap::HeapGame;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::{Stopped, Work};
use crate::solver::questions::{Extra, PeriodRow};

/// One task for each game and its largest heap. Another task of the same game may have the sequence
/// forgotten at any time, so each task keeps its answer, and starts again if it comes too late.
pub(super) struct GameTasks<'q, Answer> {
    pub(super) games: &'q [(&'q HeapGame, u64)],
    answers: Vec<OnceLock<Answer>>,
}

impl<'q, Answer> GameTasks<'q, Answer> {
    pub(super) fn new(games: &'q [(&'q HeapGame, u64)]) -> Self {
        Self { games, answers: games.iter().map(|_| OnceLock::new()).collect() }
    }

    /// `so_far` gives the answer of a task that was stopped.
    fn answers(self, so_far: impl Fn(&HeapGame, u64) -> Answer) -> Vec<Answer> {
        let answers = self.answers.into_iter().map(OnceLock::into_inner).zip(self.games);
        answers.map(|(answer, &(game, max))| answer.unwrap_or_else(|| so_far(game, max))).collect()
    }
}

impl GameTasks<'_, PeriodRow> {
    pub(super) fn turn(
        &self,
        (task, extra): (usize, Extra),
        sequences: &Sequences,
        monitor: &Monitor,
    ) -> Work<()> {
        /// A job of more games than this does not keep their values, which could fill the memory.
        const KEPT: usize = 64;
        let (game, max) = self.games[task];
        sequences.reach(game, Reach::Verdict(max), monitor, drop)?;
        let mut found = if let Some(verdict) = sequences.verdict(game, max) {
            PeriodRow::from(verdict)
        } else {
            let sequence = sequences.known(game, max);
            let row = PeriodRow::of(&sequence, sequence.computed_to() < max);
            let apparent =
                if row.stopped { None } else { sequence.apparent_period(game, monitor)? };
            PeriodRow { apparent, ..row }
        };
        if found.stopped {
            return Err(Stopped::Turn);
        }
        match extra {
            Extra::Nothing => {}
            Extra::Statistics => {
                found.statistics =
                    sequences.statistics(game, (max, found.computed_to), monitor)?.map(Box::new);
                found.statistics.as_ref().ok_or(Stopped::Turn)?;
            }
            Extra::SparseSpace => {
                found.space =
                    Some(sequences.sparse_space(game, max, monitor)?.ok_or(Stopped::Turn)?);
            }
        }
        _ = self.answers[task].set(found);
        if self.games.len() > KEPT {
            sequences.forget(game);
        }
        Ok(())
    }

    /// A game that was stopped has the statistics of the heaps that it came to, if a moment gives them.
    pub(super) fn finish(
        self,
        extra: Extra,
        sequences: &Sequences,
        monitor: &Monitor,
    ) -> Vec<PeriodRow> {
        let monitor = monitor.with_grace(Duration::from_millis(700));
        self.answers(|game, max| {
            let mut row = match sequences.verdict(game, max) {
                Some(verdict) => verdict.into(),
                None => PeriodRow::of(&sequences.known(game, max), true),
            };
            if extra == Extra::Statistics && monitor.check_time().is_ok() {
                let found = sequences.statistics(game, (max, row.computed_to), &monitor);
                row.statistics = found.ok().flatten().map(Box::new);
            }
            row
        })
    }
}

impl GameTasks<'_, Sequence> {
    pub(super) fn turn(&self, task: usize, sequences: &Sequences, monitor: &Monitor) -> Work<()> {
        let (game, max) = self.games[task];
        sequences.reach(game, Reach::Period(max), monitor, drop)?;
        let sequence = sequences.known(game, max);
        if !sequence.is_complete() && sequence.computed_to() < max {
            return Err(Stopped::Turn);
        }
        _ = self.answers[task].set(sequence);
        Ok(())
    }

    pub(super) fn finish(self, sequences: &Sequences) -> Vec<Sequence> {
        self.answers(|game, max| sequences.known(game, max))
    }
}
