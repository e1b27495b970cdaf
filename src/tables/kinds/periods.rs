//! The period of each game's Grundy sequence: the table of `period`.

use std::collections::BTreeMap;

use super::prelude::*;
use crate::formats::input::{Fault, Field};
use crate::heaps::sequence::{Period, Statistics};
use crate::rules::heap::HeapGame;
use crate::rules::notation::Games;
use crate::solver::{Budget, Extra, PeriodRow, Solver};
use crate::tables::breaks::{Break, GameRow, first_breaks};
use crate::tables::kind::batches;
use crate::tables::stated_period::{StatedReach, limit_after_break};

pub(crate) struct Periods {
    games: Games,
    /// The largest heap to compute.
    limit: u64,
    shows_statistics: bool,
}

type GamePeriod = (HeapGame, PeriodRow);

impl Query {
    /// The table of `nimtab period`, in which no game goes past the heap `limit`. Unlike
    /// [`Solver::sequence`] it need not keep all values. With `statistics` it has the rare heaps
    /// and the zeros too.
    pub fn periods(games: impl Into<Games>, limit: u64, statistics: bool) -> Self {
        Self::of(Periods { games: games.into(), limit, shows_statistics: statistics })
    }
}

impl Solver {
    /// The whole table of [`Query::periods`].
    ///
    /// ```
    /// use nimtab::{Cell, HeapGame, Solver};
    ///
    /// let table = Solver::new()?.period_table(&HeapGame::matching("0.7?")?, 1000)?;
    /// let kayles = table.rows().last().unwrap();
    /// assert_eq!((&table.header()[2][..], &kayles[2]), ("period", &Cell::Number(12)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`sequence`](Self::sequence).
    pub fn period_table(&self, games: &[HeapGame], limit: u64) -> Result<Table, Error> {
        self.whole_table(Query::periods(games, limit, false))
    }
}

fn read_period(field: &Field) -> Result<Cell<'static>, Fault> {
    let refusal = || field.expected("a period of 1 or more, or an empty cell for none");
    Some(field.number()?).filter(|&length| length > 0).map(Cell::Number).ok_or_else(refusal)
}

const STATUSES: [&str; 3] = ["proved", "open", "apparent"];
const IF_OPEN: Blank = Blank::Beside("status", &["open"]);
const IF_JUDGED: Blank = Blank::Beside("status", &STATUSES);

/// A figure of the period that is proved, or else of the one that is apparent.
fn of_period((_, row): &GamePeriod, figure: fn(Period) -> Option<u64>) -> Cell<'static> {
    match row.period.or(row.apparent) {
        _ if row.stopped => Cell::Unknown,
        period => period.and_then(figure).map_or(Cell::Empty, Cell::Number),
    }
}

/// A figure that is empty where the game has none.
fn of_statistics(
    (_, row): &GamePeriod,
    figure: fn(&Statistics) -> Option<Cell<'static>>,
) -> Cell<'static> {
    let none = if row.stopped { Cell::Unknown } else { Cell::Empty };
    row.statistics.as_deref().map_or(Cell::Unknown, |found| figure(found).unwrap_or(none))
}

/// The number of columns before the statistics.
const PLAIN: usize = 9;

fn is_statistic(spec: Spec) -> bool {
    Periods::COLUMNS[PLAIN..].iter().any(|entry| entry.spec.name == spec.name)
}

impl TableKind for Periods {
    const NAME: &str = "periods";
    const EXAMPLE: &str = "period kayles 0.6 0.3F subtract-1-3-4 --limit 500 --statistics";
    const COLUMNS: &[Entry<GamePeriod>] = &[
        entry(CODE, |(game, _)| Cell::of(game)),
        entry(result("status", Words(&STATUSES)), |(_, row)| match (row.period, row.apparent) {
            _ if row.stopped => Cell::Unknown,
            (Some(_), _) => Cell::text("proved"),
            (_, Some(_)) => Cell::text("apparent"),
            _ => Cell::text("open"),
        }),
        entry(result("period", Other(read_period)).axis("Period").blank(IF_OPEN), |row| {
            of_period(row, |period| Some(period.length))
        }),
        entry(number("preperiod", "Preperiod").blank(IF_OPEN).axis_rank(0), |row| {
            of_period(row, |period| Some(period.preperiod))
        }),
        entry(number("last_exception", "Last exception").blank(IF_JUDGED), |row| {
            of_period(row, |period| period.preperiod.checked_sub(1))
        }),
        entry(number("computed_to", "Last heap computed"), |(_, row)| row.computed_to.into()),
        entry(number("max_value", "Largest value"), |(_, row)| {
            row.max_value.map_or(Cell::Unknown, Cell::Number)
        }),
        entry(number("max_value_at", "First heap of the largest value"), |(_, row)| {
            row.max_value_at.into()
        }),
        entry(number("saltus", "Saltus").blank(IF_OPEN), |row| {
            of_period(row, |period| Some(period.saltus))
        }),
        entry(number("rare_heaps", "Rare heaps").blank(IF_JUDGED), |row| {
            of_statistics(row, |found| Some(found.rare?.count.into()))
        }),
        entry(number("last_rare", "Last rare heap").blank(IF_JUDGED), |row| {
            of_statistics(row, |found| Some(found.rare?.last?.into()))
        }),
        entry(number("zeros", "Heaps of the value 0"), |row| {
            of_statistics(row, |found| Some(found.zeros.into()))
        }),
        entry(number("last_zero", "Last heap of the value 0"), |row| {
            of_statistics(row, |found| Some(found.last_zero.into()))
        }),
        entry(result("sparse_space", Text).blank(IF_JUDGED), |row| {
            of_statistics(row, |found| Some(Cell::of(&found.rare?.space)))
        }),
    ];
    const RELISTS: bool = true;
    const REACH: Option<&str> = Some("computed_to");

    type Key = HeapGame;
    type Row = GamePeriod;
    type Memo = PeriodClaims;

    fn header(&self) -> Vec<&'static str> {
        let shown = if self.shows_statistics { Self::COLUMNS } else { &Self::COLUMNS[..PLAIN] };
        shown.iter().map(|entry| entry.spec.name).collect()
    }

    fn settings(&self) -> String {
        self.limit.to_string()
    }

    fn keys(&mut self, _: &mut TableJob) -> Result<Stream<HeapGame>, Error> {
        Ok(Box::new(self.games.each()))
    }

    fn label(game: &HeapGame) -> String {
        game.to_string()
    }

    /// The games of a batch share the time. Those of a list are held anyway, and so are one batch.
    fn rows(self, keys: Stream<HeapGame>, job: &mut TableJob) -> Result<Stream<GamePeriod>, Error> {
        const BATCH: usize = 1 << 14;
        let extra = if job.needed.iter().any(|spec| is_statistic(spec)) {
            Extra::Statistics
        } else {
            Extra::Nothing
        };
        let (solver, size) =
            (job.solver.within(&Budget::new()), BATCH + self.games.named().count());
        job.report.rows = if job.request.shard.is_none() { self.games.count() } else { 0 };
        job.streamed(Box::new(batches(keys, size).map(move |games| -> Result<Stream<_>, _> {
            let limits: Vec<_> = games.iter().map(|game| (game, self.limit)).collect();
            let rows = solver.periods(&limits, extra)?;
            Ok(Box::new(games.into_iter().zip(rows)))
        })))
    }

    fn ask(row: &StatedRow, check: &mut Check<PeriodClaims>) -> Result<Ticket, Error> {
        let (game, reach) = (read_game(check.table.label(row)?)?, StatedReach::of(row));
        let most = check.inquiry.limit;
        let limit = most.map_or_else(|| reach.limit(&game), |most| reach.limit_within(&game, most));
        let ticket = check.inquiry.ask(Subject::Period(game.clone(), limit), row.known_specs());
        if row.known_specs().any(is_statistic) {
            check.inquiry.extra = Extra::Statistics;
        }
        if most.is_none() && reach.may_begin_anywhere(&game) {
            check.memo.unplaced.push(ticket);
        }
        if row.known().next().is_some() {
            let period = reach.stated_period(&game);
            check.memo.games.push((ticket, game, limit, period));
        }
        Ok(ticket)
    }

    /// A broken period needs little more work, and one that may begin anywhere gets a fixed search.
    fn prepare(Check { inquiry, memo, .. }: &mut Check<PeriodClaims>) -> Result<(), Error> {
        let (solver, mut proofs) = (inquiry.solver, BTreeMap::new());
        memo.breaks = first_breaks(solver, &memo.games);
        for (&ticket, broken) in &memo.breaks {
            if let Subject::Period(game, limit) = inquiry.subject_mut(ticket) {
                *limit = (*limit).min(limit_after_break(game, broken.heap));
            }
        }
        for &ticket in &memo.unplaced {
            if let Subject::Period(game, limit) = inquiry.subject_mut(ticket) {
                let proof = proofs.entry(game.clone()).or_insert_with(|| proved_by(solver, game));
                *limit = proof.unwrap_or(0).max(*limit);
            }
        }
        Ok(())
    }

    fn judge(row: &StatedRow, ticket: Ticket, check: &Check<Self::Memo>) -> Result<Verdict, Error> {
        let (inquiry, reach) = (&check.inquiry, StatedReach::of(row));
        let is_proved =
            inquiry.period(ticket).is_some_and(|found| found.period.is_some() && !found.stopped);
        let (subject, broken) = (inquiry.subject(ticket), check.memo.breaks.get(&ticket));
        let computed = |claim: &Claim| match (subject, broken) {
            _ if is_proved => found(claim.spec, ticket, inquiry),
            (Subject::Period(game, limit), None) => {
                reach.judge_unproved_period(claim, found(claim.spec, ticket, inquiry), game, *limit)
            }
            // A break refutes the period, the preperiod and the saltus together, and says nothing of the rest.
            (_, Some(broken)) if claim.spec.name == "period" => Cell::of(&broken.words),
            _ => Cell::Unknown,
        };
        Ok(reach.verdict(check.table.label_cell(row)?, row, is_proved, computed))
    }
}

/// What the check of a table of periods learns before it computes them.
#[derive(Default)]
pub(crate) struct PeriodClaims {
    /// Each row that states something, with the largest heap to compute.
    games: Vec<GameRow>,
    /// The rows that state a period, but not where it begins.
    unplaced: Vec<Ticket>,
    breaks: BTreeMap<Ticket, Break>,
}

/// What was computed in one column for the game of a ticket. A game that was stopped shows nothing.
pub(crate) fn found(spec: Spec, ticket: Ticket, inquiry: &Inquiry) -> Cell<'static> {
    match (inquiry.subject(ticket), inquiry.period(ticket)) {
        (Subject::Period(game, _), Some(row)) if !row.stopped => {
            cell_of::<Periods>(spec)(&(game.clone(), row.clone()))
        }
        _ => Cell::Unknown,
    }
}

/// The heap that proves the game's period, if a search of fixed length finds one. The solver makes
/// that search when it is asked for more heaps than any memory holds.
fn proved_by(solver: &Solver, game: &HeapGame) -> Option<u64> {
    let sequence = solver.sequence(game, u64::MAX).ok()?;
    sequence.period().map(|_| sequence.computed_to())
}
