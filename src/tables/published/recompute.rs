//! Recomputes the published figures that are within reach.

use super::data::{self, Kind, Published, WELL_FORMED};
use super::figure::{Figure, Mark};
use super::{reading, unseen};
use crate::engines::columns::Column;
use crate::formats::Cell;
use crate::rules::Component;
use crate::runtime::error::Error;
use crate::solver::Solver;
use crate::tables::column::Spec;
use crate::tables::inquiry::{Inquiry, Subject, Ticket};
use crate::tables::kinds::{census, periods, quotients, values};
use crate::tables::value_columns::spec_of;

/// The bounds keep all tables together near a minute on two cores. They are sizes and not times,
/// so that every machine writes the same bytes.
fn is_in_reach(subject: &Subject, spec: Spec, further: u8) -> bool {
    const HEAPS: u64 = 1 << 26;
    let spots = match spec.value {
        Some(Column::Outcome) => 22,
        Some(Column::MisereOutcome | Column::Grundy) => 15,
        _ => 10,
    };
    let cells = if spec.value == Some(Column::MisereGrundy) { 36 } else { 40 };
    let is_small_board = |part: &Component| match part {
        Component::Keyed(rules, key) if rules.shape_game().is_some() => {
            let is_given = spec.value == Some(Column::Grundy) && part.known_grundy().is_some();
            is_given || 2 * rules.prior(key).moves <= cells + 4 * u64::from(further)
        }
        _ => true,
    };
    match subject {
        Subject::Position(position) => {
            position.lives().div_ceil(3) <= spots + u64::from(further)
                && position.components.iter().all(is_small_board)
        }
        Subject::Period(_, limit) => {
            *limit <= HEAPS.saturating_mul(4_u64.saturating_pow(further.into()))
        }
        _ => true,
    }
}

/// What is computed for a column. Of nim-values out of reach, the first may still be within it.
fn asked(subject: &Subject, spec: Spec, further: u8) -> Option<Spec> {
    let lesser = (spec.value == Some(Column::NimValues)).then(|| spec_of(Column::Grundy));
    [spec].into_iter().chain(lesser).find(|spec| is_in_reach(subject, spec, further))
}

fn found(spec: Spec, ticket: Ticket, inquiry: &Inquiry) -> Result<Cell<'static>, Error> {
    match inquiry.subject(ticket) {
        Subject::Census(_) => Ok(census::found(spec, ticket, inquiry)),
        Subject::Quotient(..) => Ok(quotients::found(spec, ticket, inquiry)),
        Subject::Period(..) => Ok(periods::found(spec, ticket, inquiry)),
        _ => values::found(spec, ticket, inquiry),
    }
}

/// The figures of each table, and whether all that are within reach were computed.
pub(super) fn figures(
    solver: &Solver,
    published: &[&'static Published],
    further: u8,
) -> Result<(Vec<Vec<Figure>>, bool), Error> {
    let mut all = Vec::new();
    // These take next to no time, so they come before the job that a limit may stop.
    for &table in published {
        all.push(match table.kind {
            Kind::Unseen(what) => unseen::figures(solver, table, what)?,
            _ => Vec::new(),
        });
    }
    let mut is_complete = all.iter().flatten().all(|figure| figure.mark != Mark::NotComputed);
    let (mut inquiry, mut tables) = (Inquiry::new(solver), Vec::new());
    for (&published, figures) in published.iter().zip(&mut all) {
        if matches!(published.kind, Kind::Unseen(_)) {
            continue;
        }
        let table = reading::table(published.text);
        let mut rows = Vec::new();
        for row in table.rows().map(|row| row.expect(WELL_FORMED)) {
            let subject = reading::subject(&row, &table);
            let specs = row.claims.iter().filter_map(|claim| asked(&subject, claim.spec, further));
            rows.push((inquiry.ask(subject.clone(), specs), row));
        }
        tables.push((published, table, rows, figures));
    }
    inquiry.answer()?;

    let errata = data::errata();
    for (published, table, rows, figures) in tables {
        for (ticket, row) in rows {
            let subject = inquiry.subject(ticket);
            for (claim, figure) in reading::figures(published, &table, &row, subject) {
                let asked = asked(subject, claim.spec, further);
                let computed = asked.map(|spec| found(spec, ticket, &inquiry)).transpose()?;
                is_complete &= computed != Some(Cell::Unknown);
                let computed = match computed {
                    Some(Cell::Number(base)) if claim.spec.value == Some(Column::NimValues) => {
                        Cell::Power(format!("{base}^?"))
                    }
                    computed => computed.unwrap_or(Cell::Unknown),
                };
                figures.push(figure.beside(&claim.stated, &computed, &errata));
            }
        }
    }
    Ok((all, is_complete))
}
