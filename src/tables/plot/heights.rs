//! The columns that can be drawn, and the height of a cell.

use crate::formats::Cell;
use crate::formats::plot::Ink;
use crate::tables::column::Spec;
use crate::tables::list::KINDS;

/// For each class, and last for the rows without one.
pub(super) const INKS: [Ink; 4] = [Ink::Blue, Ink::Orange, Ink::Black, Ink::Purple];

/// Those of these columns that can be drawn upwards, best first.
pub(super) fn heights(specs: &[Spec]) -> Vec<Spec> {
    let mut heights: Vec<_> =
        specs.iter().copied().filter(|spec| !spec.is_key() && !spec.axis.is_empty()).collect();
    heights.sort_by_key(|spec| spec.axis_rank);
    heights
}

/// The columns that can be drawn, in any kind of table.
pub(super) fn all() -> impl Iterator<Item = Spec> {
    KINDS.iter().flat_map(|kind| heights(&(kind.shape.specs)()))
}

/// The names of [`all`].
pub(crate) fn columns() -> Vec<&'static str> {
    let mut names: Vec<_> = all().map(|spec| spec.name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// That of a word is its place among the column's words.
pub(super) fn height_of(cell: &Cell, spec: Spec) -> Option<u64> {
    match cell {
        Cell::Number(number) => Some(*number),
        Cell::Power(power) => power.split('^').next()?.parse().ok(),
        Cell::Text(text) => Some(spec.words().iter().position(|word| word == text)? as u64),
        _ => None,
    }
}

pub(super) fn printable(text: &str, most: usize) -> String {
    let shown = text.chars().map(|c| if c.is_control() || c >= '\u{fffe}' { ' ' } else { c });
    shown.take(most).chain(text.chars().nth(most).map(|_| '…')).collect()
}
