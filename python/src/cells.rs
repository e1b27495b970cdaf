//! Tables between the library and Python, where a column is a list.
//!
//! There a cell that is not known is `None`, and one that does not apply is the empty text.

use std::collections::hash_map::Entry;

use nimtab::{Cell, Column, Filter, Table, Values, WinningMove};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyList, PyString, PyType};
use rustc_hash::FxHashMap;

use crate::collector::untracked;
use crate::game::Games;
use crate::position::Position;
use crate::shutdown::guard_thread;

/// The name and the cells of each column.
pub(crate) type Lists<'py> = Vec<(String, Bound<'py, PyList>)>;

/// The columns whose cells have a superscript, each with its class in `nimtab.values`.
const POWERS: [(Column, &str); 3] = [
    (Column::NimValues, "NimValues"),
    (Column::Genus, "Genus"),
    (Column::ShortGenus, "ShortGenus"),
];

/// The place of a column among the [`POWERS`].
fn power_named(name: &str) -> Option<usize> {
    POWERS.iter().position(|(column, _)| column.name() == name)
}

fn power<'py>(py: Python<'py>, kind: usize, text: &str) -> PyResult<Bound<'py, PyAny>> {
    static CLASSES: [PyOnceLock<Py<PyType>>; POWERS.len()] =
        [const { PyOnceLock::new() }; POWERS.len()];
    CLASSES[kind].import(py, "nimtab.values", POWERS[kind].1)?.call1((text,)).map(untracked)
}

pub(crate) fn columns(names: Vec<String>) -> PyResult<Vec<Column>> {
    columns_among(names, Column::ALL, Column::name)
}

pub(crate) fn columns_among<C: Copy>(
    names: Vec<String>,
    all: &[C],
    name_of: fn(C) -> &'static str,
) -> PyResult<Vec<C>> {
    let column = |name: String| {
        let is_meant = |&column: &C| name_of(column) == name.trim().trim_end_matches('_');
        all.iter().copied().find(is_meant).ok_or_else(|| {
            let known = all.iter().copied().map(name_of).collect::<Vec<_>>().join(", ");
            PyValueError::new_err(format!("there is no column '{name}', but only {known}"))
        })
    };
    names.into_iter().map(column).collect()
}

pub(crate) fn cell<'py>(
    py: Python<'py>,
    values: &Values,
    column: Column,
    games: &Games,
) -> PyResult<Bound<'py, PyAny>> {
    let of_move = |found: Option<&WinningMove>| match found {
        Some(WinningMove::To(option)) => Position::found(py, option, games)?.into_bound_py_any(py),
        _ => "".into_bound_py_any(py),
    };
    match column {
        _ if !values.has(column) => Ok(py.None().into_bound(py)),
        Column::Grundy => values.grundy().into_bound_py_any(py),
        Column::MisereGrundy => values.misere_grundy().into_bound_py_any(py),
        Column::WinningMove => of_move(values.winning_move()),
        Column::MisereWinningMove => of_move(values.misere_winning_move()),
        _ => match power_named(column.name()) {
            Some(kind) => power(py, kind, &values.cell(column)),
            None => values.cell(column).into_bound_py_any(py),
        },
    }
}

/// The values of each row. Most rows of a long table have those of another, so each is kept once.
pub(crate) struct RowValues {
    distinct: FxHashMap<Values, usize>,
    /// By row, the number of its values.
    numbers: Vec<usize>,
}

impl RowValues {
    /// So many rows, of which nothing is known.
    pub(crate) fn new(rows: usize) -> Self {
        Self { distinct: [(Values::default(), 0)].into_iter().collect(), numbers: vec![0; rows] }
    }

    pub(crate) fn set(&mut self, row: usize, values: Values) {
        let next = self.distinct.len();
        self.numbers[row] = *self.distinct.entry(values).or_insert(next);
    }

    pub(crate) fn first(&self) -> &Values {
        self.distinct.iter().find(|own| *own.1 == self.numbers[0]).expect("it is a row's number").0
    }

    /// By row, whether it passes the filter.
    pub(crate) fn kept_by(&self, filter: &Filter) -> Vec<Option<bool>> {
        let mut kept = vec![None; self.distinct.len()];
        for (values, &number) in &self.distinct {
            kept[number] = filter.keeps(values);
        }
        self.numbers.iter().map(|&number| kept[number]).collect()
    }

    pub(crate) fn lists<'py>(
        &self,
        py: Python<'py>,
        columns: &[Column],
        games: &Games,
    ) -> PyResult<Lists<'py>> {
        let list = |&column: &Column| {
            let mut cells = vec![None; self.distinct.len()];
            for (values, &number) in &self.distinct {
                py.check_signals()?;
                cells[number] = Some(cell(py, values, column, games)?);
            }
            let list = PyList::new(py, self.numbers.iter().map(|&number| &cells[number]))?;
            Ok((column.name().into(), list))
        };
        columns.iter().map(list).collect()
    }
}

/// The columns of a grid have numbers for names, and the value that its corner names.
pub(crate) fn lists_of_table<'py>(py: Python<'py>, table: &Table) -> PyResult<Lists<'py>> {
    let kind =
        |name: &str| power_named(name).or_else(|| power_named(&table.header()[0])).unwrap_or(0);
    let list = |(place, name): (usize, &String)| {
        let (list, mut made) = (PyList::empty(py), FxHashMap::<&str, Bound<PyAny>>::default());
        for cell in table.rows().map(|row| &row[place]) {
            py.check_signals()?;
            let text = match cell {
                Cell::Power(text) => &text[..],
                Cell::Text(text) => text,
                _ => "",
            };
            // Most texts of a long column are alike, and those are one object.
            match (cell, made.entry(text)) {
                (Cell::Number(number), _) => list.append(number),
                (Cell::Thousandths(_), _) => list.append(cell.to_string().parse::<f64>()?),
                (Cell::Unknown, _) => list.append(py.None()),
                (_, Entry::Occupied(known)) => list.append(known.get()),
                (Cell::Power(_), Entry::Vacant(new)) => {
                    list.append(&*new.insert(power(py, kind(name), text)?))
                }
                (_, Entry::Vacant(new)) => list.append(&*new.insert(text.into_bound_py_any(py)?)),
            }?;
        }
        Ok((name.clone(), list))
    };
    table.header().iter().enumerate().map(list).collect()
}

/// The first column has the keys, which may be any values of a user's game.
pub(crate) fn table_of_lists(lists: &Lists) -> PyResult<Table> {
    guard_thread();
    let mut table = Table::new(lists.iter().map(|(name, _)| name));
    let cell = |place: usize, row: usize| {
        let (name, value) = (&lists[place].0[..], lists[place].1.get_item(row)?);
        if value.is_none() && place > 0 {
            return Ok(Cell::Unknown);
        }
        // The whole numbers of NumPy and Sage count too.
        if !value.is_instance_of::<PyString>()
            && !value.is_instance_of::<PyBool>()
            && let Ok(number) = value.extract::<i128>()
            && let Ok(size) = number.unsigned_abs().try_into()
        {
            return Ok(if number < 0 { Cell::Negative(size) } else { Cell::Number(size) });
        }
        let text: Bound<PyString> = value.str()?;
        let text = text.to_string_lossy().into_owned();
        Ok(if text.is_empty() {
            Cell::Empty
        } else if power_named(name).is_some() {
            Cell::Power(text)
        } else {
            Cell::Text(text.into())
        })
    };
    for row in 0..lists[0].1.len() {
        lists[0].1.py().check_signals()?;
        table.push((0..lists.len()).map(|place| cell(place, row)).collect::<PyResult<Vec<_>>>()?);
    }
    Ok(table)
}
