//! Finds what the labels of a grid in a file are, so that each of its cells is read as a row.

use super::column::{ColumnSpec, POSITION, Spec, named, read_game};
use super::series::Series;
use super::slips;
use crate::formats::input::{Fault, Field, Keys, Sheet};
use crate::rules::notation::Plane;

/// Whether a header is that of a grid: the name of one of these results, and then numbers.
pub(super) fn is_header(names: &[String], specs: &[Spec]) -> bool {
    let [corner, first, ..] = names else { return false };
    let is_value = named(specs, corner)
        .map_or_else(|| slips::meant(corner, specs).is_some(), ColumnSpec::is_result);
    is_value && Field::of(first).number().is_ok()
}

/// Makes each cell of the grid a row. Returns whether these are positions of two sizes, of a game that
/// the `series` does not name.
pub(super) fn unroll(sheet: &mut Sheet, series: Option<&Series>) -> bool {
    const SAMPLE: usize = 24;
    let labels: Vec<_> = sheet.first_cells().take(SAMPLE).collect();
    // The codes 0.0 and 4.0 are numbers too. Without its point, either is the label of a row.
    let is_code = |label: &Field| read_game(label).is_ok() && label.text.contains('.');
    let is_game = |label: &Field| label.number().is_err() && read_game(label).is_ok();
    let pairs = |plane: Option<Plane>| -> Keys {
        Box::new(move |row, column| {
            let (a, b) = (row.number()?, column.number()?);
            let position =
                plane.as_ref().map_or_else(|| format!("({a}, {b})"), |plane| plane.member(a, b));
            Ok(vec![Field::at(row.line, row.column, position)])
        })
    };
    match series {
        _ if labels.iter().any(is_game) || series.is_none() && labels.iter().all(is_code) => {
            sheet.unroll(&["game", "n"], Box::new(|game, n| Ok(vec![game.clone(), n.clone()])));
        }
        Some(Series::Sizes(plane)) => sheet.unroll(&[POSITION.name], pairs(Some(plane.clone()))),
        None if !is_wrapped(&sheet.names[1..], &labels) => {
            sheet.unroll(&[POSITION.name], pairs(None));
            return true;
        }
        _ => sheet.unroll(&["n"], Box::new(sum)),
    }
    false
}

/// Whether the columns count from 0, and the rows in steps that leave room for them. A first band
/// has only some of the columns.
fn is_wrapped(columns: &[String], rows: &[Field]) -> bool {
    let rows: Vec<_> = rows.iter().map_while(|label| label.number().ok()).take(2).collect();
    let leaves_room = |pair: &[u64]| pair[1].saturating_sub(pair[0]) >= columns.len() as u64;
    matches!(Field::of(&columns[0]).number(), Ok(0)) && rows.windows(2).all(leaves_room)
}

fn sum(row: &Field, column: &Field) -> Result<Vec<Field>, Fault> {
    let n = u128::from(row.number()?) + u128::from(column.number()?);
    Ok(vec![Field::at(row.line, row.column, n.to_string())])
}
