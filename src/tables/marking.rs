//! Marks the rows of a table that is at hand, by the cells that they have.

use super::column::{Spec, named};
use super::condition::{Condition, Test, all_hold, in_words};
use super::filter::tests;
use super::held::Table;
use super::list::KINDS;
use super::value_columns::spec_of;
use crate::engines::columns::Column;
use crate::formats::Cell;
use crate::runtime::error::Error;
use crate::value::{Nimber, Outcome, Play};

/// Conditions on a table with certain columns. An outcome follows from its Grundy value.
pub(super) struct Marking {
    tests: Vec<Test>,
    /// The column from which each test gets its cell.
    sources: Vec<Spec>,
}

impl Marking {
    pub(super) fn new(conditions: &[Condition], columns: &[Spec]) -> Result<Self, Error> {
        let of_play = |play| [Column::outcome_in(play), Column::grundy_in(play)].map(spec_of);
        let has = |spec: Spec| named(columns, spec.name).is_some();
        let implied = Play::BOTH
            .map(of_play)
            .into_iter()
            .filter(|&[outcome, grundy]| has(grundy) && !has(outcome));
        let specs: Vec<_> =
            columns.iter().copied().chain(implied.clone().map(|pair| pair[0])).collect();
        let tests = tests(conditions, &specs, "--mark")?;
        let source = |test: &Test| {
            implied
                .clone()
                .find(|pair| pair[0].name == test.spec.name)
                .map_or(test.spec, |pair| pair[1])
        };
        Ok(Self { sources: tests.iter().map(source).collect(), tests })
    }

    /// What the marked rows have in common.
    pub(super) fn name(&self) -> String {
        in_words(&self.tests)
    }

    /// Whether the row that has these cells is known to meet the conditions.
    pub(super) fn marks(&self, cell_in: impl Fn(Spec) -> Cell<'static>) -> bool {
        let cell = |(test, &source): (&Test, &Spec)| match cell_in(source) {
            Cell::Number(grundy) if source.name != test.spec.name => {
                Cell::text(Outcome::of_nimber(Nimber(grundy)).name())
            }
            cell => cell,
        };
        !self.tests.is_empty()
            && all_hold(&self.tests, self.tests.iter().zip(&self.sources).map(cell)) == Some(true)
    }
}

impl Table {
    /// Marks the rows that meet these conditions, such as `outcome=P`, and no others.
    ///
    /// # Errors
    /// If one is not about a column that it has, or no row could meet them all.
    pub fn mark(&mut self, conditions: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Error> {
        let conditions = conditions.into_iter().map(|text| text.as_ref().parse());
        let of_kinds = KINDS.iter().rev().map(|kind| {
            let specs = (kind.shape.specs)();
            self.header().iter().filter_map(|name| named(&specs, name)).collect::<Vec<_>>()
        });
        let columns = of_kinds.max_by_key(Vec::len).unwrap_or_default();
        let marking = Marking::new(&conditions.collect::<Result<Vec<_>, _>>()?, &columns)?;
        let cell_in = |row: &[Cell<'static>], spec: Spec| {
            spec.place(self.header()).map_or(Cell::Unknown, |place| row[place].clone())
        };
        let marked = self.rows().map(|row| marking.marks(|spec| cell_in(row, spec))).collect();
        (self.styling.marked, self.styling.mark) = (marked, marking.name());
        Ok(())
    }
}
