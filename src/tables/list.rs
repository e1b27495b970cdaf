//! The list of all kinds of table.

use super::check::{ReadRows, check};
use super::findings::Findings;
use super::inquiry::Inquiry;
use super::kind::{Across, TableKind, shape};
use super::kinds;
use super::query::Query;
use super::shape::Shape;
use super::stated::{Hints, StatedTable};
use crate::formats::input::Fault;
use crate::runtime::error::Error;

/// A file is of the first kind whose columns it has.
pub(crate) static KINDS: [Kind; 11] = [
    Kind::of::<kinds::Bench>(),
    Kind::of::<kinds::Reproduce>(),
    Kind::of::<kinds::Compare>(),
    Kind::of::<kinds::Review>(),
    Kind::of::<kinds::Explain>(),
    Kind::of::<kinds::Lands>(),
    Kind::of::<kinds::Positions>(),
    Kind::of::<kinds::Heaps>(),
    Kind::of::<kinds::Quotients>(),
    Kind::of::<kinds::Periods>(),
    Kind::of::<kinds::Census>(),
];

/// What a [`TableKind`] does with a file, where its type is not known beforehand.
pub(super) struct Kind {
    pub(super) shape: Shape,
    pub(super) check:
        for<'t> fn(&'t StatedTable<'t>, ReadRows<'t>, Inquiry<'t>) -> Result<Findings, Error>,
    pub(super) across: fn(&StatedTable, bool) -> Across,
    example: &'static str,
}

impl Kind {
    pub(super) const fn of<K: TableKind>() -> Self {
        Self { shape: shape::<K>(), check: check::<K>, across: K::across, example: K::EXAMPLE }
    }
}

/// The table in a text, with its kind.
pub(super) fn read(text: &str, hints: Hints) -> Result<(StatedTable<'_>, &'static Kind), Fault> {
    let table = StatedTable::read(text, &KINDS.each_ref().map(|kind| kind.shape), hints)?;
    let kind = KINDS.iter().find(|kind| kind.shape.name == table.shape.name);
    Ok((table, kind.expect("the shape is from this list")))
}

impl Query {
    /// The names of the kinds of table.
    pub fn kinds() -> impl Iterator<Item = &'static str> {
        KINDS.iter().map(|kind| kind.shape.name)
    }
}

/// For each kind, its name and a command that writes such a table.
pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    KINDS.iter().map(|kind| (kind.shape.name, kind.example))
}
