//! The game of a grid of two sizes, where the user does not say.
//!
//! Its smallest positions are tried in each game that has such a grid. One game must fit them, and no
//! other may come near, so that a damaged grid never passes for a true one of another game.

use crate::rules::notation::Plane;
use crate::runtime::error::Error;
use crate::solver::Solver;
use crate::tables::findings::Findings;
use crate::tables::inquiry::Inquiry;
use crate::tables::list;
use crate::tables::series::Series;
use crate::tables::stated::{Hints, StatedRow, StatedTable};

/// A grid of this many small cells, of which one is false, is still that of the game.
const ENOUGH: usize = 8;

pub(super) fn fitting_plane(
    solver: &Solver,
    text: &str,
    table: &StatedTable,
) -> Result<Plane, Error> {
    table.rows().take(ENOUGH).try_for_each(|row| row.map(drop))?;
    let trial = |plane: Plane| {
        let found = try_on(solver, text, &table.hints, plane.clone())?;
        (found.rows > 0 && found.differing <= 1).then_some((plane, found))
    };
    let mut near: Vec<_> = Plane::named().filter_map(trial).collect();
    near.sort_by_key(|(_, found)| found.differing);
    let cause = match &near[..] {
        [(plane, found)] if found.differing == 0 || found.rows >= ENOUGH => {
            return Ok(plane.clone());
        }
        [(one, _), (other, _), ..] => {
            format!("this grid does not tell `{}` from `{}`", one.flag(), other.flag())
        }
        _ => "the first cells of this grid are not those of a game that has one".into(),
    };
    let flags = "--game, as in --game cram, wythoff or kayles, or with --family L or P";
    Err(table.sheet.fault(format!("{cause}: name its game with {flags}")).into())
}

/// What a check of the small positions finds, unless the plane has no such grid.
fn try_on(solver: &Solver, text: &str, hints: &Hints, plane: Plane) -> Option<Findings> {
    const SEEN: usize = 20_000;
    let (table, kind) =
        list::read(text, Hints { series: Some(Series::Sizes(plane)), ..hints.clone() }).ok()?;
    let sizes = |row: &StatedRow| Plane::locate(&table.label(row).ok()?.text);
    // A board has no size 0.
    sizes(&table.rows().next()?.ok()?)?;
    let is_small = |row: &StatedRow| match sizes(row) {
        Some((Plane::Boards(_), a, b)) => a * b <= 12,
        Some((Plane::Game(_), a, b)) => a.max(b) <= 8,
        Some((_, a, b)) => a + b <= 5,
        None => false,
    };
    let rows = || table.rows().take(SEEN).flatten().filter(is_small).map(Ok);
    (kind.check)(&table, &|| Box::new(rows()), Inquiry::new(solver)).ok()
}
