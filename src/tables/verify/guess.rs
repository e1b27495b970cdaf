//! What a table of numbered rows lists, where neither it nor the user says.
//!
//! The first rows are tried against all that nimtab writes without a game being named. One listing
//! must fit them exactly, and no other may. Strips that differ in only one row count as another,
//! so that a damaged table of strips never passes for a true table of something else.

use crate::runtime::error::Error;
use std::cmp::Reverse;

use super::selection::check_selection;
use crate::engines::columns::Column;
use crate::formats::input::{Fault, Field};
use crate::rules::heap::HeapGame;
use crate::rules::sprouts::Family;
use crate::solver::Solver;
use crate::tables::findings::Findings;
use crate::tables::inquiry::Inquiry;
use crate::tables::kinds::census::GAME_TREES;
use crate::tables::kinds::{Census, Heaps};
use crate::tables::list::Kind;
use crate::tables::series::Series;
use crate::tables::stated::{Claim, Hints, StatedRow, StatedTable};
use crate::tables::value_columns::spec_of;

const SAMPLE: usize = 24;
/// A fit of this many rows stands against a listing that could be tried on fewer.
const ENOUGH: usize = 8;

/// A listing, and how the first rows bear it out.
struct Trial {
    hints: Hints,
    findings: Findings,
    /// The rows that state no value of such a listing, as `2` states no outcome.
    unreadable: usize,
}

impl Trial {
    fn misfits(&self) -> usize {
        self.findings.differing + self.unreadable
    }

    fn is_exact(&self) -> bool {
        self.findings.rows > 0 && self.misfits() + self.findings.unreached == 0
    }

    /// Whether the table may be of this listing, though another one `fits`.
    fn rivals(&self, fit: &Self) -> bool {
        // The default column is no guess, so another column of its series may fit as well.
        let yields = self.hints.series == fit.hints.series && fit.hints.column.is_none();
        let is_near = match self.hints.series {
            _ if self.is_exact() => !yields,
            Some(Series::Heaps(_)) => self.misfits() <= 1,
            _ => false,
        };
        is_near && (self.findings.rows + self.unreadable >= ENOUGH || fit.findings.rows < ENOUGH)
    }

    /// The options that name the listing.
    fn flags(&self) -> String {
        let series = match &self.hints.series {
            Some(Series::Heaps(game)) => format!("--game {game}"),
            Some(Series::Sprouts(family)) => format!("--family {family:?}"),
            Some(Series::Sizes(plane)) => plane.flag(),
            _ => "--census".into(),
        };
        match self.hints.column {
            Some(column) => format!("`{series} --column {}`", column.name),
            None => format!("`{series}`"),
        }
    }
}

/// Gives a table of numbered rows these hints.
pub(super) fn relist(table: &mut StatedTable, hints: Hints) {
    let usual =
        if hints.series == Some(Series::Censuses) { &GAME_TREES } else { spec_of(Column::Grundy) };
    (table.term, table.hints) = (hints.column.unwrap_or(usual), hints);
}

/// The kind of a table of numbered rows whose series is settled.
pub(super) fn listed_kind(table: &StatedTable) -> Kind {
    match table.hints.series {
        Some(Series::Censuses) => Kind::of::<Census>(),
        _ => Kind::of::<Heaps>(),
    }
}

/// The game of strips that the first rows of a table fit, if they tell it from all else.
#[cfg(feature = "plot")]
pub(crate) fn fitting_game(solver: &Solver, table: &mut StatedTable) -> Option<HeapGame> {
    let given = table.hints.clone();
    let fits = guess(solver, table).is_ok()
        && table.hints.column.map(|spec| spec.name) == given.column.map(|spec| spec.name);
    let series = table.hints.series.take().filter(|_| fits);
    relist(table, given);
    if let Some(Series::Heaps(game)) = series { Some(game) } else { None }
}

/// Settles the table's series, and what its terms are.
pub(super) fn guess(solver: &Solver, table: &mut StatedTable) -> Result<(), Error> {
    let trials = trials(solver, table)?;
    let fit = trials.iter().filter(|trial| trial.is_exact());
    let fit = fit.min_by_key(|trial| Reverse(trial.findings.rows));
    let rival = fit.and_then(|fit| {
        trials.iter().find(|&trial| !std::ptr::eq(trial, fit) && trial.rivals(fit))
    });
    // A table that states nothing, or whose values are out of reach, is reported as such.
    let undecided = trials.iter().find(|trial| {
        trial.misfits() == 0 && (trial.findings.unreached > 0 || trials[0].findings.rows == 0)
    });
    if let Some(chosen) = fit.filter(|_| rival.is_none()).or(undecided) {
        relist(table, chosen.hints.clone());
        return Ok(());
    }
    let cause = if let Some((fit, rival)) = fit.zip(rival) {
        format!("these rows do not tell {} from {}", fit.flags(), rival.flags())
    } else {
        let near = trials[..2].iter().find(|strips| strips.misfits() * 4 <= strips.findings.rows);
        let first = near.and_then(|strips| Some((strips, strips.findings.discrepancies.first()?)));
        first.map_or("these are not the values of strips".into(), |(strips, cell)| {
            format!("most rows fit {}, but line {} does not", strips.flags(), cell.line())
        })
    };
    let flags = if table.is_sequence() {
        "--game, --family or --census, and say what a(n) is with --column or --where"
    } else {
        "--game"
    };
    Err(table.sheet.fault(format!("{cause}: name their game with {flags}")).into())
}

/// The first two are the strips with either burn, in the column that is given or the default.
fn trials(solver: &Solver, table: &mut StatedTable) -> Result<Vec<Trial>, Error> {
    let given = table.hints.clone();
    let of =
        |series: &Series, column| Hints { series: Some(series.clone()), column, ..given.clone() };
    let strips = [HeapGame::kayles(), HeapGame::dawsons_kayles()].map(Series::Heaps);
    let kayles = try_on(solver, table, of(&strips[0], given.column), u64::MAX)?;
    if kayles.unreadable > 0 {
        readable(table).take(SAMPLE).try_for_each(|row| row.map(drop))?;
    }
    let largest = if kayles.misfits() > 0 { u64::MAX } else { reach(&strips[1]) };
    let mut trials = vec![kayles, try_on(solver, table, of(&strips[1], given.column), largest)?];
    if !table.is_sequence() {
        return Ok(trials);
    }

    let families = [Family::S, Family::A].map(Series::Sprouts);
    let mut others: Vec<_> = families.iter().map(|family| of(family, given.column)).collect();
    others.extend(given.column.is_none().then(|| of(&Series::Censuses, None)));
    if given.column.is_none() && given.conditions.is_empty() {
        let columns = [Column::MisereGrundy, Column::Outcome, Column::MisereOutcome];
        for series in families.iter().chain(&strips) {
            others.extend(columns.map(|column| of(series, Some(spec_of(column)))));
        }
    }
    let has_fit = trials.iter().any(|trial| trial.is_exact() && trial.findings.rows >= ENOUGH);
    for hints in others {
        let largest = hints.series.as_ref().map_or(0, reach);
        let is_of_strips = matches!(hints.series, Some(Series::Heaps(_)));
        // Each spot multiplies the work, so Sprouts is left at the first row that does not fit.
        let mut fits_to = |spots| {
            try_on(solver, table, hints.clone(), spots).is_ok_and(|trial| trial.misfits() == 0)
        };
        if !is_of_strips && (has_fit || !(1..largest).all(&mut fits_to)) {
            continue;
        }
        let Ok(mut trial) = try_on(solver, table, hints, largest) else { continue };
        if trial.is_exact() && !table.lists_keys() {
            trial.unreadable = readable(table).filter(Result::is_err).take(2).count();
        }
        trials.push(trial);
    }
    Ok(trials)
}

/// Terms do not say with which n they start. Where they differ from the first n on and fit from the
/// second, the user must say which is meant.
pub(super) fn refuse_later_start(solver: &Solver, table: &mut StatedTable) -> Result<(), Error> {
    let given = table.hints.clone();
    let (first, later) = (given.first(), Hints { min: Some(given.first() + 1), ..given.clone() });
    let largest = given.series.as_ref().map_or(0, reach);
    let from_first = try_on(solver, table, given.clone(), largest);
    let fits = from_first.is_ok_and(|trial| trial.misfits() > 1)
        && try_on(solver, table, later, largest).is_ok_and(|trial| trial.is_exact());
    relist(table, given);
    if !fits {
        return Ok(());
    }
    let next = first + 1;
    let cause = format!(
        "the first terms are false from n = {first} on, and true from the next n on: give \
         --min {first} or --min {next}"
    );
    Err(table.sheet.fault(cause).into())
}

/// The largest n that takes no time to speak of, in any column.
fn reach(series: &Series) -> u64 {
    match series {
        Series::Heaps(_) => 32,
        Series::Sprouts(_) | Series::Sizes(_) => 7,
        Series::Censuses => 4,
    }
}

/// Gives the table this listing, and checks those of its first rows whose n is at most `largest`.
/// Strips have a period in normal play, so there any n is checked.
fn try_on(
    solver: &Solver,
    table: &mut StatedTable,
    hints: Hints,
    largest: u64,
) -> Result<Trial, Error> {
    relist(table, hints.clone());
    let table = &*table;
    if table.lists_keys() {
        let is_far = |term: &(_, Field)| term.1.number().is_ok_and(|n| n > largest);
        let terms = table.terms().take(SAMPLE).filter(|term| !term.as_ref().is_ok_and(is_far));
        let findings = check_selection(solver, table, terms)?;
        return Ok(Trial { hints, findings, unreadable: 0 });
    }
    let is_normal =
        |claim: &Claim| claim.spec.value.is_some_and(|column| Column::NORMAL.contains(&column));
    let is_of_heaps = matches!(hints.series, Some(Series::Heaps(_)));
    let is_quick = move |(n, row): &(u64, StatedRow)| {
        *n <= largest || is_of_heaps && row.known().all(is_normal)
    };
    let rows = || readable(table).take(SAMPLE).flatten().filter(is_quick).map(|(_, row)| Ok(row));
    let findings = (listed_kind(table).check)(table, &|| Box::new(rows()), Inquiry::new(solver))?;
    let unreadable = readable(table).take(SAMPLE).filter(Result::is_err).count();
    Ok(Trial { hints, findings, unreadable })
}

/// Each row with its n, unless the table's series has no such row.
fn readable(table: &StatedTable) -> impl Iterator<Item = Result<(u64, StatedRow), Fault>> {
    table.rows().map(|row| {
        let row = row?;
        table.hints.series.as_ref().map(|series| table.member(series, &row)).transpose()?;
        Ok((table.index(&row)?, row))
    })
}
