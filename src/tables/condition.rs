//! What `--where` and `--mark` ask of a row.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::column::{Spec, named};
use crate::engines::columns::Column;
use crate::formats::Cell;
use crate::formats::input::Field;
use crate::rules::text::suggestion;
use crate::runtime::error::Error;

/// A sign, with the orders of a cell and the value that it accepts.
type Relation = (&'static str, &'static [Ordering]);

const IS: Relation = ("=", &[Equal]);
const IS_NOT: Relation = ("!=", &[Less, Greater]);
/// A longer sign stands before one with which it starts.
const RELATIONS: [Relation; 6] = [
    IS,
    IS_NOT,
    ("<=", &[Less, Equal]),
    (">=", &[Equal, Greater]),
    ("<", &[Less]),
    (">", &[Greater]),
];

/// Such as `period>100`, as it was typed, before the table is known.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    column: String,
    relation: Relation,
    value: String,
}

/// A column of a table, and what a row's cell in it is compared with.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) spec: Spec,
    relation: Relation,
    /// One cell, or for `tame` the two classes that are.
    pub(super) values: Vec<Cell<'static>>,
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (column, rest) = text.split_at(text.find(['=', '!', '<', '>']).unwrap_or(0));
        let signed = |relation: Relation| Some((relation, rest.strip_prefix(relation.0)?));
        let Some((relation, value)) = RELATIONS.into_iter().find_map(signed) else {
            let cause = "expected COLUMN=VALUE, such as outcome=P, or with one of != < <= > >=";
            return Err(Error::Invalid(cause.into()));
        };
        Ok(Self { column: Field::of(column).name(), relation, value: value.trim().into() })
    }
}

impl Condition {
    /// On a table that has these columns. A value may be spelled in any way that a table may spell it.
    /// `option` is the one that gave it.
    pub(super) fn test(&self, specs: &[Spec], option: &str) -> Result<Test, Error> {
        let Self { column, relation, value } = self;
        let Some(spec) = named(specs, column) else {
            let names: Vec<_> = specs.iter().map(|spec| spec.name).collect();
            let (hint, names) = (suggestion(column, names.iter().copied()), names.join(", "));
            let cause = format!("this table has no column `{column}`{hint}, but only {names}");
            return Err(Error::Invalid(format!("{option}: {cause}")));
        };
        let refusal = |cause: String| Error::Invalid(format!("{option} {column}: {cause}"));
        let values = if matches!(spec.value, Some(Column::Class | Column::Phylum))
            && value.eq_ignore_ascii_case("tame")
        {
            vec![Cell::text("firm"), Cell::text("fickle")]
        } else {
            vec![spec.read_term(&Field::of(value)).map_err(|fault| refusal(fault.cause))?]
        };
        if ![IS, IS_NOT].contains(relation) && order(&values[0], &values[0]).is_none() {
            let sign = relation.0;
            return Err(refusal(format!(
                "`{sign}` compares numbers, and `{value}` is none; use = or !="
            )));
        }
        Ok(Test { spec, relation: *relation, values })
    }
}

fn order(a: &Cell, b: &Cell) -> Option<Ordering> {
    match (a, b) {
        (Cell::Number(a), Cell::Number(b)) | (Cell::Thousandths(a), Cell::Thousandths(b)) => {
            Some(a.cmp(b))
        }
        _ => None,
    }
}

impl Test {
    /// `None` if that depends on what is not known. An empty cell is neither less nor more than a number.
    pub(crate) fn holds(&self, cell: &Cell<'static>) -> Option<bool> {
        let accepts = |order| self.relation.1.contains(&order);
        match order(cell, &self.values[0]) {
            Some(order) => Some(accepts(order)),
            None if self.values.contains(cell) => Some(accepts(Equal)),
            None if *cell == Cell::Unknown => None,
            None => Some(self.relation == IS_NOT),
        }
    }

    /// The one cell that passes it, if there is just one.
    pub(super) fn only_cell(&self) -> Option<&Cell<'static>> {
        self.values.first().filter(|_| self.relation == IS && self.values.len() == 1)
    }

    /// No number outside this range passes it.
    pub(super) fn range(&self) -> RangeInclusive<u64> {
        let [Cell::Number(value)] = self.values[..] else { return 0..=u64::MAX };
        let bound = |order, far| if self.relation.1.contains(&order) { far } else { value };
        bound(Less, 0)..=bound(Greater, u64::MAX)
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value: &dyn fmt::Display = if let [only] = &self.values[..] { only } else { &"tame" };
        write!(f, "{}{}{value}", self.spec.name, self.relation.0)
    }
}

/// Such as `outcome=P and n>5`.
pub(crate) fn in_words<'t>(tests: impl IntoIterator<Item = &'t Test>) -> String {
    tests.into_iter().map(Test::to_string).collect::<Vec<_>>().join(" and ")
}

/// Whether a row with these cells, one for each test, passes them all. `None` if that depends on a
/// cell that is not known.
pub(crate) fn all_hold<'t>(
    tests: impl IntoIterator<Item = &'t Test>,
    cells: impl Iterator<Item = Cell<'static>>,
) -> Option<bool> {
    let mut verdict = Some(true);
    for (test, cell) in tests.into_iter().zip(cells) {
        match test.holds(&cell) {
            Some(true) => {}
            Some(false) => return Some(false),
            None => verdict = None,
        }
    }
    verdict
}
