//! The misère quotient of each game: the table of `quotient`.

use super::prelude::*;
use crate::formats::input::Field;
use crate::heaps::quotient::{Goal, Monoid, Quotient};
use crate::heaps::sequence::Period;
use crate::rules::heap::HeapGame;
use crate::rules::notation::Games;
use crate::solver::Proof;
use crate::tables::stated_period::StatedReach;

pub(crate) struct Quotients {
    games: Games,
    goal: Goal,
    /// Whether the table has the presentations too.
    explains: bool,
}

impl Query {
    /// The table of `nimtab quotient`. Each game goes to the heap `limit`, or without one gets
    /// `effort` times a fixed amount of work. With `explains` it has the presentations too.
    ///
    /// # Errors
    /// If a game is not an octal game, a finite subtraction set or Grundy's game, or they are too many.
    pub fn quotients(
        games: impl Into<Games>,
        limit: Option<u64>,
        effort: u64,
        explains: bool,
    ) -> Result<Self, Error> {
        let games = games.into();
        games.require_few("`quotient`")?;
        games.named().try_for_each(HeapGame::require_quotient)?;
        let goal = limit.map_or(Goal::of_effort(effort), Goal::to);
        Ok(Self::of(Quotients { games, goal, explains }))
    }
}

impl Table {
    /// The table of [`Query::quotients`], for quotients that you hold.
    #[must_use]
    pub fn of_quotients(quotients: &[Quotient]) -> Self {
        let mut table = Self::new(columns(false).map(|entry| entry.spec.name));
        for quotient in quotients {
            table.push(columns(false).map(|entry| (entry.cell)(quotient)));
        }
        table
    }
}

fn columns(explains: bool) -> impl Iterator<Item = &'static Entry<Quotient>> {
    Quotients::COLUMNS.iter().filter(move |entry| explains || !entry.spec.is_remark())
}

const IF_PARTIAL: Blank = Blank::Beside("status", &["partial"]);

fn of_period(quotient: &Quotient, figure: fn(Period) -> u64) -> Cell<'static> {
    let partial = if quotient.is_stopped() { Cell::Unknown } else { Cell::Empty };
    quotient.period().map(figure).map_or(partial, Cell::Number)
}

impl TableKind for Quotients {
    const NAME: &str = "quotients";
    const EXAMPLE: &str = "quotient 0.75 0.123 0.07 --limit 25";
    const COLUMNS: &[Entry<Quotient>] = &[
        entry(CODE, |row| Cell::of(row.game())),
        entry(result("status", Words(&["proved", "partial"])), |row| match row.period() {
            Some(_) => Cell::text("proved"),
            None if row.is_stopped() => Cell::Unknown,
            None => Cell::text("partial"),
        }),
        entry(number("order", "Order of the quotient"), |row| row.order().into()),
        entry(number("p_portion", "P-portion"), |row| row.p_portion().into()),
        entry(number("period", "Period").blank(IF_PARTIAL), |row| {
            of_period(row, |period| period.length)
        }),
        entry(number("preperiod", "Preperiod").blank(IF_PARTIAL), |row| {
            of_period(row, |period| period.preperiod)
        }),
        entry(number("computed_to", "Last heap computed"), |row| row.computed_to().into()),
        entry(remark("presentation", Text), |row| Cell::text(row.presentation_text())),
        entry(remark("p_elements", Text), |row| Cell::text(row.p_portion_text())),
        entry(remark("pretending_function", Text), |row| Cell::text(row.pretending_text())),
    ];
    const KNOWN_BY: &[&[&str]] = &[&["order", "p_portion"]];
    const REACH: Option<&str> = Some("computed_to");

    type Key = HeapGame;
    type Row = Quotient;
    type Memo = ();

    fn header(&self) -> Vec<&'static str> {
        columns(self.explains).map(|entry| entry.spec.name).collect()
    }

    fn settings(&self) -> String {
        match self.goal {
            Goal { budget: 0, most, .. } => format!("q{most}"),
            Goal { budget, .. } => format!("w{budget}"),
        }
    }

    fn keys(&mut self, _: &mut TableJob) -> Result<Stream<HeapGame>, Error> {
        Ok(Box::new(self.games.each()))
    }

    fn label(game: &HeapGame) -> String {
        game.to_string()
    }

    fn rows(self, keys: Stream<HeapGame>, job: &mut TableJob) -> Result<Stream<Quotient>, Error> {
        let games: Vec<_> = keys.collect();
        let goals: Vec<_> = games.iter().map(|game| (game, self.goal)).collect();
        let quotients = job.solver.quotients_to(&goals)?;
        let warn = job.solver.monitor.warnings.as_ref();
        for quotient in quotients.iter().filter(|quotient| quotient.period().is_none()) {
            let (game, heap, most) =
                (quotient.game(), quotient.computed_to() + 1, Monoid::MAX_ORDER);
            if quotient.is_stopped() {
                job.report.flaw = Some(Flaw::Unknown);
            } else if let Some(warn) = warn.filter(|_| heap <= self.goal.least) {
                warn(format!(
                    "{game}: heap {heap} was given up at a monoid of over {most} elements; its quotient may be infinite"
                ));
            }
        }
        let proof = job.request.proves.then(|| Proof::of_quotients(&quotients));
        job.report.certificate = proof.map(|proof| Certificate { proof, names: Vec::new() });
        Ok(Box::new(quotients.into_iter()))
    }

    fn prose(quotient: &Quotient, is_latex: bool) -> Option<String> {
        Some(if is_latex { quotient.to_latex() } else { quotient.to_string() })
    }

    fn ask(row: &StatedRow, check: &mut Check<()>) -> Result<Ticket, Error> {
        let subject = subject(row, check.table.label(row)?, check.inquiry.limit)?;
        Ok(check.inquiry.ask(subject, row.known_specs()))
    }

    fn judge(row: &StatedRow, ticket: Ticket, check: &Check<()>) -> Result<Verdict, Error> {
        let (inquiry, label) = (&check.inquiry, check.table.label_cell(row)?);
        let is_proved = inquiry.quotient(ticket).and_then(Quotient::period).is_some();
        let computed = |claim: &Claim| found(claim.spec, ticket, inquiry);
        Ok(StatedReach::of(row).verdict(label, row, is_proved, computed))
    }
}

/// A row is about the heaps up to its `computed_to`, unless it states a period. Then the work goes
/// past the heap that would prove it, which may show the right period in place of a false one. No
/// work goes past the user's `limit`, and a row that is not reached by then is not judged.
pub(crate) fn subject(row: &StatedRow, code: &Field, limit: Option<u64>) -> Result<Subject, Error> {
    let [period, preperiod, last] =
        ["period", "preperiod", "computed_to"].map(|name| row.number(name));
    let game = read_game(code)?;
    game.require_quotient().map_err(|refusal| code.fault(refusal.to_string()))?;
    let needed =
        period.zip(preperiod).map(|(period, from)| Quotient::proved_by(&game, period, from));
    let goal = match last {
        Some(last) if period.or(preperiod).is_none() && !row.says("status", "proved") => {
            Goal::to(last)
        }
        _ => Goal { least: needed.or(last).unwrap_or(0), ..Goal::of_effort(1) },
    };
    let goal = match limit {
        Some(most) if goal.least == 0 => Goal { least: most.min(goal.most), budget: 0, ..goal },
        Some(most) if goal.least > most => Goal { least: 0, most: u64::MAX, budget: 0 },
        _ => goal,
    };
    Ok(Subject::Quotient(game, goal))
}

/// What was computed in one column for the quotient of a ticket. A partial quotient refutes a whole
/// one only if it has passed the heap that was to prove that, and then says nothing of the whole
/// one's figures. A goal without a budget names no such heap.
pub(crate) fn found(spec: Spec, ticket: Ticket, inquiry: &Inquiry) -> Cell<'static> {
    let Subject::Quotient(_, goal) = inquiry.subject(ticket) else { return Cell::Unknown };
    let Some(quotient) = inquiry.quotient(ticket) else { return Cell::Unknown };
    let is_judged = quotient.period().is_some()
        || quotient.computed_to() == goal.most
        || goal.budget > 0
            && (1..=quotient.computed_to()).contains(&goal.least)
            && matches!(spec.name, "status" | "preperiod");
    if is_judged { cell_of::<Quotients>(spec)(quotient) } else { Cell::Unknown }
}
