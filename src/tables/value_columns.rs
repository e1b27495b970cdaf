//! The columns of a position's values, which several kinds of table share.

use super::column::Content::{self, Other, Text, Words};
use super::column::{Blank, ColumnSpec, Entry, Spec, entry, result};
use crate::engines::columns::{Column, Values, WinningMove};
use crate::formats::Cell;
use crate::formats::input::{self, Fault, Field};
use crate::rules::Position;
use crate::value::{Outcome, Phylum};

const fn value(column: Column, content: Content) -> ColumnSpec {
    ColumnSpec { value: Some(column), ..result(column.name(), content) }
}

/// The axis of the columns that are drawn by their Grundy value.
pub(crate) const GRUNDY_AXIS: &str = "Grundy value";
pub(crate) const CLASSES: [&str; 3] = ["firm", "fickle", "wild"];

const OUTCOME: ColumnSpec = value(Column::Outcome, Content::Outcome).term_rank(1);
const GRUNDY: ColumnSpec = value(Column::Grundy, Content::Number)
    .aliases(&["nimber", "nim_value", "grundy_value", "g(n)", "a(n)"])
    .term_rank(0);
const MISERE_OUTCOME: ColumnSpec = value(Column::MisereOutcome, Content::Outcome).term_rank(1);
const MISERE_GRUNDY: ColumnSpec = value(Column::MisereGrundy, Content::Number).term_rank(0);
const NIM_VALUES: ColumnSpec = value(Column::NimValues, Other(read_nim_values));
const PHYLUM: ColumnSpec = value(Column::Phylum, Words(&Phylum::NAMES));
const SHORT_GENUS: ColumnSpec = value(Column::ShortGenus, Other(read_short_genus));

/// In the order of [`Column::ALL`].
pub(crate) static VALUE_COLUMNS: [Entry<Values>; Column::ALL.len()] = [
    entry(OUTCOME.axis("Outcome").axis_rank(5), |values| outcome(values.outcome())),
    entry(GRUNDY.axis(GRUNDY_AXIS).axis_rank(0), |values| number(values.grundy())),
    entry(MISERE_OUTCOME.axis("Misère outcome").axis_rank(6), |values| {
        outcome(values.misere_outcome())
    }),
    entry(MISERE_GRUNDY.axis("Misère Grundy value").axis_rank(3), |values| {
        number(values.misere_grundy())
    }),
    entry(NIM_VALUES.axis(GRUNDY_AXIS).axis_rank(1), |values| power(values.nim_values())),
    entry(value(Column::Class, Words(&CLASSES)).axis("Class").axis_rank(4), |values| {
        values.class().map_or(Cell::Unknown, |class| Cell::text(class.name()))
    }),
    entry(value(Column::Genus, Other(read_genus)).axis(GRUNDY_AXIS).axis_rank(2), |values| {
        power(values.genus())
    }),
    entry(value(Column::WinningMove, Text).blank(Blank::Anywhere), |values| {
        winning_move(values.winning_move())
    }),
    entry(value(Column::MisereWinningMove, Text).blank(Blank::Anywhere), |values| {
        winning_move(values.misere_winning_move())
    }),
    entry(PHYLUM.axis("Phylum").axis_rank(8), |values| {
        values.phylum().map_or(Cell::Unknown, |phylum| Cell::text(phylum.name()))
    }),
    entry(SHORT_GENUS.axis(GRUNDY_AXIS).axis_rank(7), |values| power(values.short_genus())),
];

pub(crate) const LIVES: ColumnSpec = result("lives", Content::Number);
pub(crate) const OPTIONS: ColumnSpec = result("options", Other(read_options));
/// What a file may state of a position besides its values, though no table of nimtab's does.
pub(crate) static STATED_COLUMNS: [ColumnSpec; 3] =
    [LIVES, OPTIONS, result("option_nim_values", Other(read_option_values))];

pub(crate) fn spec_of(column: Column) -> Spec {
    &VALUE_COLUMNS[column as usize].spec
}

pub(crate) fn value_specs() -> impl Iterator<Item = Spec> {
    VALUE_COLUMNS.iter().map(|entry| &entry.spec)
}

/// A header of these names, and then of these values.
pub(crate) fn with_values(names: &[&'static str], columns: &[Column]) -> Vec<&'static str> {
    names.iter().copied().chain(columns.iter().map(|column| column.name())).collect()
}

pub(crate) fn value_cell(values: &Values, column: Column) -> Cell<'static> {
    (VALUE_COLUMNS[column as usize].cell)(values)
}

impl Values {
    /// The text of this column's cell in a table: `?` if it is not known.
    #[must_use]
    pub fn cell(&self, column: Column) -> String {
        value_cell(self, column).to_string()
    }
}

fn outcome(outcome: Option<Outcome>) -> Cell<'static> {
    outcome.map_or(Cell::Unknown, |outcome| Cell::text(outcome.name()))
}

fn number(value: Option<u64>) -> Cell<'static> {
    value.map_or(Cell::Unknown, Cell::Number)
}

fn power(value: Option<impl ToString>) -> Cell<'static> {
    value.map_or(Cell::Unknown, |value| Cell::Power(value.to_string()))
}

fn winning_move(found: Option<&WinningMove>) -> Cell<'static> {
    match found {
        Some(WinningMove::To(option)) => Cell::of(option),
        Some(WinningMove::None) => Cell::Empty,
        None => Cell::Unknown,
    }
}

fn read_nim_values(field: &Field) -> Result<Cell<'static>, Fault> {
    let values = input::nim_values(&field.text);
    Ok(power(Some(values.ok_or_else(|| field.expected("nim-values such as 4^1"))?)))
}

fn read_genus(field: &Field) -> Result<Cell<'static>, Fault> {
    let genus = input::genus(&field.text);
    Ok(power(Some(genus.ok_or_else(|| field.expected("a genus such as 4^146"))?)))
}

fn read_short_genus(field: &Field) -> Result<Cell<'static>, Fault> {
    let genus = input::short_genus(&field.text);
    Ok(power(Some(genus.ok_or_else(|| field.expected("a short genus such as 3, 1^1 or 4^146"))?)))
}

fn read_options(field: &Field) -> Result<Cell<'static>, Fault> {
    (field.text.parse::<Position>().ok())
        .filter(|_| field.text.starts_with('{') && field.text.ends_with('}'))
        .and_then(|braces| braces.listed_options().ok())
        .map(options_cell)
        .ok_or_else(|| field.expected("positions in braces, such as {T1, T2}"))
}

fn read_option_values(field: &Field) -> Result<Cell<'static>, Fault> {
    let list = field.text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let members = list.and_then(|list| {
        let members = list.split(',').map(str::trim).filter(|member| !member.is_empty());
        members.map(input::nim_values).collect::<Option<Vec<_>>>()
    });
    members.map(set_cell).ok_or_else(|| field.expected("nim-values in braces, such as {0^3, 3^0}"))
}

pub(crate) fn options_cell(options: Vec<Position>) -> Cell<'static> {
    set_cell(options.into_iter().map(Position::sorted))
}

pub(crate) fn set_cell(members: impl IntoIterator<Item: ToString>) -> Cell<'static> {
    let mut members: Vec<_> = members.into_iter().map(|member| member.to_string()).collect();
    members.sort_unstable();
    members.dedup();
    Cell::text(format!("{{{}}}", members.join(", ")))
}

#[test]
fn each_value_has_its_entry() {
    assert!(Column::ALL.iter().all(|&column| spec_of(column).value == Some(column)));
}
