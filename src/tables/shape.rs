//! Finds from a header what kind of table a file has, and where its results stand.

use super::column::{Role, Spec, named};
use crate::formats::input::{Fault, Field, Key, Sheet};
use crate::rules::text::suggestion;

/// What it takes to read a kind of table. The fields are the constants of its `TableKind`.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) name: &'static str,
    pub(crate) label: &'static str,
    pub(crate) known_by: &'static [&'static [&'static str]],
    pub(crate) reach: Option<&'static str>,
    /// Every column that such a table may have.
    pub(crate) specs: fn() -> Vec<Spec>,
}

/// Where the results of a row stand.
pub(super) enum Results {
    Wide(Vec<(Spec, usize)>),
    /// One result a row: the places of `column` and of `value`, or in a report of `computed`.
    Long(usize, usize),
    /// The place of `a(n)`, which the file does not explain.
    Sequence(usize),
}

impl Shape {
    /// `None` unless the header has every key of this kind, and some result.
    fn results(&self, header: &[String]) -> Option<Results> {
        let (specs, place) = ((self.specs)(), |name| header.iter().position(|other| other == name));
        let mut keys = specs.iter().filter(|spec| matches!(spec.role, Role::Key(_) | Role::Subkey));
        keys.try_for_each(|spec| spec.place(header).map(drop))?;
        let results =
            header.iter().zip(0..).filter_map(|(name, at)| Some((named(&specs, name)?, at)));
        let results: Vec<_> = results.filter(|(spec, _)| spec.is_result()).collect();
        let value = place("value").or(place("computed").filter(|_| results.is_empty()));
        match (place("column").zip(value), &results[..]) {
            (Some((column, value)), _) => Some(Results::Long(column, value)),
            (None, []) => None,
            (None, &[(_, only)]) if self.label == "n" && header[only] == "a(n)" => {
                Some(Results::Sequence(only))
            }
            (None, _) => Some(Results::Wide(results)),
        }
    }

    fn is_known_by(&self, names: &[String]) -> bool {
        self.known_by.iter().all(|group| names.iter().any(|name| group.contains(&&name[..])))
    }
}

pub(super) fn is_header(shapes: &[Shape], names: &[String]) -> bool {
    shapes.iter().any(|shape| shape.is_known_by(names) && shape.results(names).is_some())
}

/// The first of the shapes that the sheet has.
pub(super) fn recognise(shapes: &[Shape], sheet: &Sheet) -> Result<(Shape, Results), Fault> {
    // A table with one result a row names its columns in its rows.
    let mut names = sheet.names.clone();
    if let Some(place) = sheet.place("column") {
        let rows = sheet.rows(Key { place, reads: |_| false, suffices: false }).flatten();
        names.extend(rows.filter_map(|row| row.get(place).map(Field::name)));
    }
    let fit = shapes.iter().find_map(|&shape| {
        let results = shape.results(&sheet.names)?;
        let names = if matches!(results, Results::Long(..)) { &names } else { &sheet.names };
        shape.is_known_by(names).then_some((shape, results))
    });
    fit.ok_or_else(|| {
        let key = Key { place: 0, reads: Field::is_position, suffices: false };
        let fault = sheet.rows(key).find_map(Result::err);
        fault.unwrap_or_else(|| no_table(shapes, sheet.names.iter().map(String::as_str)))
    })
}

/// `words` are those that may have been meant as a header.
pub(super) fn no_table<'w>(shapes: &[Shape], words: impl Iterator<Item = &'w str>) -> Fault {
    let plain = || shapes.iter().filter(|shape| shape.known_by.is_empty());
    let known: Vec<_> = plain().flat_map(|shape| (shape.specs)()).map(|spec| spec.name).collect();
    let unknown = words.filter(|word| known.iter().all(|name| !name.eq_ignore_ascii_case(word)));
    let mut hints = unknown.map(|word| suggestion(word, known.iter().copied()));
    let cause = format!(
        "there is no table of values here: it needs a header with one of {} and a column such as \
         grundy{}, or lines of two numbers, or terms with commas",
        plain().map(|shape| shape.label).collect::<Vec<_>>().join(", "),
        hints.find(|hint| !hint.is_empty()).unwrap_or_default()
    );
    Fault { cause, line: 1, column: 1 }
}
