//! The conditions of one option together, which are refused if no row could meet them all.

use std::iter::repeat;

use super::column::{Blank, Spec};
use super::condition::{Condition, Test, all_hold, in_words};
use super::value_columns::{value_cell, value_specs};
use crate::engines::columns::{Column, Values};
use crate::formats::{Cell, input};
use crate::runtime::error::Error;
use crate::value::{Class, NimValues};

/// The conditions that this `option` gave, on a table that has these columns.
pub(crate) fn tests(
    conditions: &[Condition],
    specs: &[Spec],
    option: &str,
) -> Result<Vec<Test>, Error> {
    let tests = conditions.iter().map(|condition| condition.test(specs, option));
    let tests = tests.collect::<Result<Vec<_>, _>>()?;
    let of_column = |test: &Test| {
        let alike: Vec<_> =
            tests.iter().filter(|other| other.spec.name == test.spec.name).collect();
        Some(alike).filter(|alike| !has_cell(alike))
    };
    let beside_blank =
        |test| Some(vec![emptying(test, &tests)?, test]).filter(|_| !may_be_blank(test));
    let clash = (tests.iter().find_map(of_column))
        .or_else(|| tests.iter().find_map(beside_blank))
        .or_else(|| {
            Some(tests.iter().filter(|test| is_of_game_tree(test)).collect::<Vec<_>>())
                .filter(|tests| !has_values(tests))
        });
    match clash {
        Some(clash) => {
            Err(Error::Invalid(format!("{option}: no row can have {}", in_words(clash))))
        }
        None => Ok(tests),
    }
}

/// The numbers next to those that the tests name, and the least ones. If any number passes, one of these does.
fn numbers(named: impl Iterator<Item = u64>) -> Vec<u64> {
    let near = named.chain([1]).flat_map(|n| [n.saturating_sub(1), n, n.saturating_add(1)]);
    near.collect()
}

/// Whether some cell passes these tests of one column.
fn has_cell(tests: &[&Test]) -> bool {
    let (spec, named) = (tests[0].spec, tests.iter().flat_map(|test| &test.values));
    let mut cells: Vec<_> = named.clone().cloned().collect();
    cells.extend(spec.words().iter().map(|&word| Cell::text(word)));
    if spec.words().is_empty() {
        let named = named.filter_map(|cell| match *cell {
            Cell::Number(number) | Cell::Thousandths(number) => Some(number),
            _ => None,
        });
        let is_fraction = matches!(cells[0], Cell::Thousandths(_));
        cells.extend(numbers(named).into_iter().map(if is_fraction {
            Cell::Thousandths
        } else {
            Cell::Number
        }));
    }
    cells.extend((!matches!(spec.blank, Blank::Never)).then_some(Cell::Empty));
    cells.into_iter().any(|cell| all_hold(tests.iter().copied(), repeat(cell)) == Some(true))
}

fn may_be_blank(test: &Test) -> bool {
    test.holds(&Cell::Empty) == Some(true)
}

/// Another test that leaves the cell of this one empty, as `status=open` does a period.
fn emptying<'t>(test: &Test, tests: &'t [Test]) -> Option<&'t Test> {
    let Blank::Beside(column, &[word]) = test.spec.blank else { return None };
    tests
        .iter()
        .find(|other| other.spec.name == column && other.only_cell() == Some(&Cell::text(word)))
}

/// Whether it is about the outcomes, the Grundy values or the class, which depend on each other.
fn is_of_game_tree(test: &Test) -> bool {
    let is_known = !test.values.contains(&Cell::Unknown);
    is_known
        && test
            .spec
            .value
            .is_some_and(|column| Column::MISERE.contains(&column) || genus_values(test).is_some())
}

/// The nim-values of the genus that it asks for.
fn genus_values(test: &Test) -> Option<NimValues> {
    let genus = input::genus(
        &test.only_cell().filter(|_| test.spec.value == Some(Column::Genus))?.to_string(),
    )?;
    Some(NimValues { grundy: genus.grundy, misere_grundy: genus.exponents.at(0).0 })
}

/// Whether some nim-values and a class that goes with them pass these tests.
fn has_values(tests: &[&Test]) -> bool {
    let named = tests.iter().flat_map(|test| {
        let pair = genus_values(test).or_else(|| input::nim_values(&test.values[0].to_string()));
        let number = if let Cell::Number(number) = test.values[0] { Some(number) } else { None };
        pair.into_iter().flat_map(|pair| [pair.grundy, pair.misere_grundy]).chain(number)
    });
    let numbers = numbers(named);
    let passes = |pair: NimValues, class| {
        let values = Values::of_tree((pair, class), None);
        tests.iter().all(|test| match (genus_values(test), test.spec.value) {
            (Some(asked), _) => asked == pair,
            (None, column) => {
                column.and_then(|column| test.holds(&value_cell(&values, column))) == Some(true)
            }
        })
    };
    let mut pairs = numbers.iter().flat_map(|&grundy| {
        numbers.iter().map(move |&misere_grundy| NimValues { grundy, misere_grundy })
    });
    pairs.any(|pair| passes(pair, pair.class_if_tame()) || passes(pair, Class::Wild))
}

/// The conditions of [`Query::only`](crate::Query::only), for values that you hold yourself.
///
/// ```
/// let filter = nimtab::Filter::new(["class=wild", "grundy>3"])?;
/// let rows = nimtab::Solver::new()?.solve(&["T5".parse()?], &filter.columns())?;
/// assert_eq!(filter.keeps(&rows[0]), Some(true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Filter(Vec<Test>);

impl Filter {
    /// Reads conditions such as `outcome=P`.
    ///
    /// # Errors
    /// If one is not about a [`Column`], or no position could meet them all.
    pub fn new(conditions: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let conditions = conditions.into_iter().map(|text| text.as_ref().parse());
        let specs: Vec<_> = value_specs().collect();
        tests(&conditions.collect::<Result<Vec<_>, _>>()?, &specs, "--where").map(Self)
    }

    /// The columns that it looks at.
    #[must_use]
    pub fn columns(&self) -> Vec<Column> {
        self.0.iter().filter_map(|test| test.spec.value).collect()
    }

    /// Whether the values meet all conditions, or `None` if that depends on one that is not known.
    #[must_use]
    pub fn keeps(&self, values: &Values) -> Option<bool> {
        let columns = self.0.iter().filter_map(|test| test.spec.value);
        all_hold(&self.0, columns.map(|column| value_cell(values, column)))
    }
}
