//! The questions of one call, and their answers.

use super::worker::Worker;
use crate::engines::census::CensusSummary;
use crate::engines::columns::{Columns, Values};
use crate::heaps::quotient::{Goal, Quotient};
use crate::heaps::sequence::{Period, Sequence, SparseSpace, Statistics, Verdict};
use crate::rules::Position;
use crate::rules::heap::HeapGame;
use crate::runtime::stop::Work;

/// A task that keeps its own result. It is called again for each turn.
pub(crate) struct CustomTask<'q> {
    pub(super) work: Box<CustomWork<'q>>,
    /// The row whose priority the task takes. Such a task runs on one thread, among the classes.
    pub(super) row: Option<usize>,
}

type CustomWork<'q> = dyn Fn(&mut Worker) -> Work<()> + Sync + 'q;

/// What is wanted of each game besides its period.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Extra {
    #[default]
    Nothing,
    Statistics,
    /// That of all heaps up to the largest, of a basic game.
    SparseSpace,
}

#[derive(Default)]
pub(crate) struct Questions<'q> {
    pub(crate) positions: &'q [Position],
    /// One set for each position, or one for all.
    pub(crate) columns: &'q [Columns],
    /// The games whose periods are asked for, each with its largest heap.
    pub(crate) games: &'q [(&'q HeapGame, u64)],
    pub(crate) extra: Extra,
    /// The games whose Grundy values are asked for, each with its largest heap.
    pub(crate) sequences: &'q [(&'q HeapGame, u64)],
    /// The games whose misère quotients are asked for, each with how far to go.
    pub(crate) quotients: &'q [(&'q HeapGame, Goal)],
    /// The spots of each Sprouts start whose census is to be counted.
    pub(crate) censuses: &'q [u64],
    pub(crate) custom_tasks: &'q [CustomTask<'q>],
    /// The positions that the custom tasks will ask about in misère play.
    pub(crate) mentioned: &'q [Position],
    /// Whether a proof will be chosen from what the searches have found.
    pub(crate) keeps_facts: bool,
}

/// What was found for each list of the [`Questions`], in its order.
#[derive(Default)]
pub(crate) struct Answers {
    pub(crate) values: Vec<Values>,
    pub(crate) periods: Vec<PeriodRow>,
    /// The values of each game up to its largest heap, as far as they were reached.
    pub(crate) sequences: Vec<Sequence>,
    pub(crate) quotients: Vec<Quotient>,
    /// `None` where a limit stopped the census.
    pub(crate) censuses: Vec<Option<CensusSummary>>,
}

/// What `period` reports of one game.
#[derive(Clone, Default)]
pub(crate) struct PeriodRow {
    pub(crate) period: Option<Period>,
    /// A period that has only been seen, if none is proved.
    pub(crate) apparent: Option<Period>,
    pub(crate) computed_to: u64,
    /// `None` if it does not fit.
    pub(crate) max_value: Option<u64>,
    pub(crate) max_value_at: u64,
    /// Whether a limit came before both a proof and the last heap.
    pub(crate) stopped: bool,
    /// These two are there if they were [asked for](Extra), and no limit came first.
    pub(crate) statistics: Option<Box<Statistics>>,
    pub(crate) space: Option<SparseSpace>,
}

impl PeriodRow {
    pub(crate) const DEFAULT_LIMIT: u64 = 65_536;

    pub(super) fn of(sequence: &Sequence, stopped: bool) -> Self {
        let (period, max_value_at) = (sequence.period(), sequence.largest_at());
        let max_value = sequence.grundy(max_value_at);
        let (computed_to, stopped) = (sequence.computed_to(), stopped && !sequence.is_complete());
        Self { period, computed_to, max_value, max_value_at, stopped, ..Self::default() }
    }
}

impl From<Verdict> for PeriodRow {
    fn from(Verdict { period, computed_to, largest, is_final }: Verdict) -> Self {
        let (max_value_at, max_value) = (largest.0, Some(largest.1.into()));
        Self { period, computed_to, max_value, max_value_at, stopped: !is_final, ..Self::default() }
    }
}
