//! Reads a published table: what each row is about, and its figures.

use super::data::{Published, WELL_FORMED};
use super::figure::{Figure, Mark};
use crate::formats::Cell;
use crate::runtime::error::Error;
use crate::tables::column::read_game;
use crate::tables::inquiry::Subject;
use crate::tables::kind::{TableKind, shape};
use crate::tables::kinds::census::Census;
use crate::tables::kinds::heaps::Heaps;
use crate::tables::kinds::periods::Periods;
use crate::tables::kinds::quotients::{self, Quotients};
use crate::tables::kinds::values::Positions;
use crate::tables::series::Series;
use crate::tables::stated::{Claim, Hints, StatedRow, StatedTable};
use crate::tables::stated_period::StatedReach;

pub(super) fn table(text: &str) -> StatedTable<'_> {
    let shapes = [
        shape::<Positions>(),
        shape::<Heaps>(),
        shape::<Quotients>(),
        shape::<Periods>(),
        shape::<Census>(),
    ];
    StatedTable::read(text, &shapes, Hints::default()).expect(WELL_FORMED)
}

pub(super) fn subject(row: &StatedRow, table: &StatedTable) -> Subject {
    let read = || -> Result<_, Error> {
        Ok(match table.shape.name {
            Census::NAME => table.member(&Series::Censuses, row)?,
            Quotients::NAME => quotients::subject(row, table.label(row)?, None)?,
            Periods::NAME => {
                let game = read_game(table.label(row)?)?;
                let limit = StatedReach::of(row).limit(&game);
                Subject::Period(game, limit)
            }
            Heaps::NAME => Subject::Heap(read_game(table.key(row, "game")?)?, table.index(row)?),
            _ => Subject::Position(table.label(row)?.position(&table.hints.parser)?),
        })
    };
    read().expect(WELL_FORMED)
}

/// Each claim of a row as a figure that is not yet computed.
pub(super) fn figures<'r>(
    published: &'static Published,
    table: &StatedTable,
    row: &'r StatedRow,
    subject: &Subject,
) -> Vec<(&'r Claim, Figure)> {
    let source = table.sheet.place("source").expect(WELL_FORMED);
    let figure = |claim: &Claim| Figure {
        table: published,
        subject: match subject {
            Subject::Heap(game, size) => format!("{game}:{size}"),
            Subject::Period(game, limit) if claim.spec.name.starts_with("max") => {
                format!("{game} to {limit}")
            }
            Subject::Quotient(game, goal) if goal.most < u64::MAX => {
                format!("{game} to {}", goal.most)
            }
            _ => table.label(row).expect(WELL_FORMED).text.clone(),
        },
        column: claim.spec.name,
        published: row.fields[claim.place].text.clone(),
        computed: Cell::Unknown.to_string(),
        mark: Mark::NotComputed,
        sources: vec![row.fields[source].text.clone()],
        erratum: None,
    };
    let claims = row.claims.iter().filter(|claim| Some(claim.spec.name) != table.shape.reach);
    claims.map(|claim| (claim, figure(claim))).collect()
}
