//! The values of positions: the table of `solve`, `sprouts`, `boards` and `ruleset`.

use std::iter::once;

use xxhash_rust::xxh3::xxh3_64;

use super::prelude::*;
use crate::formats::Grid;
use crate::formats::input::{Fault, Field};
use crate::rules::notation::Parser;
use crate::rules::{Position, Rules};
use crate::solver::Solver;
use crate::tables::kind::Choice;
use crate::tables::layout::{GridMaker, Layout, locate};
use crate::tables::value_columns::{
    LIVES, OPTIONS, STATED_COLUMNS, options_cell, set_cell, spec_of, value_cell, with_values,
};
use crate::value::{Outcome, Play};

/// A position, with the text that heads its row.
pub(crate) type Named = (String, Position);

pub(crate) struct Positions {
    pub(crate) list: Box<List>,
    pub(crate) columns: Vec<Column>,
    /// The ruleset file that the names may refer to.
    pub(crate) ruleset: Option<Rules>,
    /// The text by which a certificate names a row.
    pub(crate) spell: fn(&Named) -> String,
    /// Whether each name is a letter and a number, as `S5` is, and the numbers count up.
    pub(crate) is_numbered: bool,
    /// The rows and the columns of its grid, if they are known before the list is.
    pub(crate) extent: Option<(u128, u128)>,
}

type List = dyn FnMut(&mut TableJob) -> Result<Vec<Named>, Error> + Send;

impl TableKind for Positions {
    const NAME: &str = "values";
    const EXAMPLE: &str = "solve T5 S2 *3+T4 cram:2x3 --columns grundy,class,genus,winning_move";
    const COLUMNS: &[Entry<Self::Row>] = &[entry(POSITION, |(name, _)| Cell::of(name))];
    const VALUES: Option<fn(&Self::Row) -> &Values> = Some(|(_, values)| values);

    type Key = Named;
    type Row = (String, Values);
    type Memo = ();

    fn header(&self) -> Vec<&'static str> {
        with_values(&[POSITION.name], &self.columns)
    }

    fn settings(&self) -> String {
        let hash =
            |rules: &Rules| format!("{:08x}", xxh3_64(rules.id().to_string().as_bytes()) as u32);
        self.ruleset.as_ref().map(hash).unwrap_or_default()
    }

    fn lay_out(&mut self, layout: Layout, _: &Solver) -> Result<Layout, Error> {
        self.extent.map_or(Ok(()), |(rows, columns)| Grid::require_size(rows, columns))?;
        if layout == Layout::Grid { Ok(layout) } else { Err(GridMaker::refusal(layout)) }
    }

    fn keys(&mut self, job: &mut TableJob) -> Result<Stream<Named>, Error> {
        let list = (self.list)(job)?;
        job.solver.require_search(list.iter().map(|(_, position)| position))?;
        if let Some(layout) = job.request.layout.filter(|_| self.extent.is_none()) {
            // A list that fills no grid is refused before it is solved.
            let mut maker = GridMaker::new(&self.header(), layout, None)?;
            list.iter()
                .try_for_each(|(name, _)| maker.add(&[Cell::of(name), Cell::Empty], false, None))?;
            maker.finish_within_limits()?;
        }
        Ok(Box::new(list.into_iter()))
    }

    fn label((name, _): &Named) -> String {
        name.clone()
    }

    fn rows(self, keys: Stream<Named>, job: &mut TableJob) -> Result<Stream<Self::Row>, Error> {
        if job.request.is_first && !job.request.proves {
            return Ok(Box::new(up_to_first(keys, job)?.into_iter()));
        }
        let mut spelled = Vec::new();
        let keys =
            keys.inspect(|key| spelled.extend(job.request.proves.then(|| (self.spell)(key))));
        let (names, positions): (Vec<_>, Vec<_>) = keys.unzip();
        let values = if job.request.proves {
            let proof = job.solver.prove(&positions, &job.columns())?;
            let values = proof.values().to_vec();
            job.report.certificate = Some(Certificate { proof, names: spelled });
            values
        } else {
            job.solver.solve(&positions, &job.columns())?
        };
        job.solver.monitor.discard(positions);
        Ok(Box::new(names.into_iter().zip(values)))
    }

    fn numbering(&self) -> Option<fn(&Self::Row) -> u64> {
        self.is_numbered
            .then_some(|(name, _)| name[1..].parse().expect("it is a letter and a number"))
    }

    fn ask(row: &StatedRow, check: &mut Check<()>) -> Result<Ticket, Error> {
        let position = check.table.label(row)?.position(&check.table.hints.parser)?;
        ask(Subject::Position(position), row, check)
    }

    fn judge(row: &StatedRow, ticket: Ticket, check: &Check<()>) -> Result<Verdict, Error> {
        Ok(Verdict::new(check.table.label_cell(row)?, judge(row, ticket, &check.inquiry)?))
    }

    fn across(table: &StatedTable, _: bool) -> Across {
        let mut planes =
            table.rows().map(|row| Some(locate(&table.label(&row.ok()?).ok()?.text)?.0));
        let first = planes.next().flatten();
        if first.is_some() && planes.all(|plane| plane == first) {
            Across::Sizes
        } else {
            Across::Labels
        }
    }
}

/// The rows up to the first that meets the conditions, or may do so. The positions are solved in their
/// order, one at a time until so many have been that a few more cost little beside them.
fn up_to_first(mut keys: Stream<Named>, job: &TableJob) -> Result<Vec<(String, Values)>, Error> {
    let (choice, mut rows) = (Choice::new(job.tests.into(), cell_of::<Positions>), Vec::new());
    loop {
        let done = rows.len();
        let (names, positions): (Vec<_>, Vec<_>) = keys.by_ref().take(1 + done / 64).unzip();
        let values = if done > 0 && job.solver.has_stopped() {
            vec![Values::default(); names.len()]
        } else {
            job.solver.solve(&positions, &job.columns())?
        };
        rows.extend(names.into_iter().zip(values));
        if positions.is_empty() || rows[done..].iter().any(|row| choice.holds(row) != Some(false)) {
            return Ok(rows);
        }
    }
}

/// The claims that are about the row's position.
fn claims(row: &StatedRow) -> impl Iterator<Item = &Claim> {
    let is_stated = |spec: Spec| STATED_COLUMNS.iter().any(|other| other.name == spec.name);
    row.claims.iter().filter(move |claim| claim.spec.value.is_some() || is_stated(claim.spec))
}

/// The kind of play, if the claim names a winning move.
fn stated_move(claim: &Claim) -> Option<Play> {
    let play = Play::BOTH.into_iter().find(|&play| claim.spec.value == Some(Column::move_in(play)));
    play.filter(|_| matches!(claim.stated, Cell::Text(_)))
}

/// Asks for the values that a row states of a position, and then for the outcome of each move that it
/// names. Any option that is `P` is a winning move, and not just the one that nimtab would name.
pub(crate) fn ask<M>(
    subject: Subject,
    row: &StatedRow,
    check: &mut Check<M>,
) -> Result<Ticket, Error> {
    let values =
        claims(row).filter(|claim| claim.stated != Cell::Unknown && stated_move(claim).is_none());
    let ticket = check.inquiry.ask(subject, values.map(|claim| claim.spec));
    for (claim, play) in claims(row).filter_map(|claim| Some((claim, stated_move(claim)?))) {
        let option = read_option(&row.fields[claim.place], &check.table.hints.parser)?;
        check.inquiry.ask(Subject::Position(option), once(spec_of(Column::outcome_in(play))));
    }
    Ok(ticket)
}

/// The ticket is that of [`ask`].
pub(super) fn judge(
    row: &StatedRow,
    ticket: Ticket,
    inquiry: &Inquiry,
) -> Result<Vec<Judged>, Error> {
    let mut of_move = ticket;
    let judged = |claim: &Claim| {
        let play = match stated_move(claim) {
            Some(play) => play,
            None if claim.stated == Cell::Unknown => return Ok(claim.beside(Cell::Unknown)),
            None => return Ok(claim.beside(found(claim.spec, ticket, inquiry)?)),
        };
        of_move += 1;
        let [position, option] =
            [ticket, of_move].map(|ticket| inquiry.subject(ticket).position().unwrap_or_default());
        let is_option = position.has_option(&option, &inquiry.solver.monitor);
        Ok(claim.beside(match (is_option, inquiry.values(of_move).outcome_in(play)) {
            (Ok(false), _) => Cell::text("this is no option"),
            (Err(_), _) | (_, None) => Cell::Unknown,
            (_, Some(Outcome::P)) => claim.stated.clone(),
            (_, Some(Outcome::N)) => Cell::text("this option is N"),
        }))
    };
    claims(row).map(judged).collect()
}

/// What was computed in one column for the position of a ticket.
pub(crate) fn found(spec: Spec, ticket: Ticket, inquiry: &Inquiry) -> Result<Cell<'static>, Error> {
    if let Some(column) = spec.value {
        return Ok(value_cell(&inquiry.values(ticket), column));
    }
    let position = inquiry.subject(ticket).position().unwrap_or_default();
    if spec.name == LIVES.name {
        return Ok(Cell::Number(position.lives()));
    }
    let options = position.listed_options()?;
    if spec.name == OPTIONS.name {
        return Ok(options_cell(options));
    }
    let values = inquiry.solver.solve(&options, &[Column::NimValues])?;
    let values: Option<Vec<_>> = values.iter().map(Values::nim_values).collect();
    Ok(values.map_or(Cell::Unknown, set_cell))
}

/// A cell that names an option. A bare name is taken only if nothing else can be meant.
pub(super) fn read_option(field: &Field, parser: &Parser) -> Result<Position, Fault> {
    let marked = field.position(&parser.without_bare_names());
    marked.or_else(|fault| field.position(parser).or(Err(fault)))
}
