//! What a kind of table is.

use std::iter::{empty, from_fn};

use super::column::{Entry, Spec};
use super::condition::{Test, all_hold};
use super::findings::Verdict;
use super::inquiry::{Inquiry, Ticket};
use super::layout::{GridMaker, Layout};
use super::report::Report;
use super::request::Request;
use super::shape::Shape;
use super::stated::{StatedRow, StatedTable};
use super::value_columns::{STATED_COLUMNS, value_cell, value_specs};
use crate::engines::columns::{Column, Values};
use crate::formats::Cell;
use crate::runtime::error::Error;
use crate::solver::Solver;

/// Keys and rows are streamed, so that millions of them need not be held.
pub(crate) type Stream<T> = Box<dyn Iterator<Item = T>>;

/// Rows in pieces, each of which is computed when it is taken.
pub(crate) type Pieces<R> = Stream<Result<Stream<R>, Error>>;

/// A kind of table. A value of the type is the arguments of one such table.
pub(crate) trait TableKind: Sized + Send + 'static {
    /// Shards hold it, so it never changes.
    const NAME: &str;
    /// A command that writes a small such table, for the test that crosses all kinds with all uses.
    const EXAMPLE: &str;
    /// Shards hold their places, so a new column goes last.
    const COLUMNS: &[Entry<Self::Row>];
    /// If a row is about a position, it has the columns of these values too.
    const VALUES: Option<fn(&Self::Row) -> &Values> = None;
    /// The column by which a message names a row.
    const LABEL: &str = Self::COLUMNS[0].spec.name;
    /// What tells a header from that of a later kind in the list: it has a name of each group.
    const KNOWN_BY: &[&[&str]] = &[];
    /// The column that says how far the work on a row came, if a stop can leave that short.
    const REACH: Option<&str> = None;

    /// Whether its keys may be too many to hold, and are listed again instead.
    const RELISTS: bool = false;

    /// What one row is about.
    type Key: 'static;
    type Row: 'static;
    /// What the check of a file keeps from its questions for its verdicts.
    type Memo: Default;

    /// The columns that are shown.
    fn header(&self) -> Vec<&'static str> {
        Self::COLUMNS.iter().map(|entry| entry.spec.name).collect()
    }

    /// All that the rows depend on besides their labels. The shards of one job agree in it.
    fn settings(&self) -> String {
        String::new()
    }

    /// Gets ready for a layout, or refuses it before any work. Returns it with the length of its rows.
    fn lay_out(&mut self, layout: Layout, _solver: &Solver) -> Result<Layout, Error> {
        Err(GridMaker::refusal(layout))
    }

    /// The game whose heaps the rows are, if they do not name it.
    fn game(&self) -> Option<String> {
        None
    }

    /// Whether a row differs from the period by which the table is wrapped.
    fn is_exception(_row: &Self::Row) -> bool {
        false
    }

    /// One key for each row, in order. It is called once, unless the kind [relists](Self::RELISTS).
    fn keys(&mut self, job: &mut TableJob) -> Result<Stream<Self::Key>, Error>;

    /// The text of the cell under [`LABEL`](Self::LABEL) in the row of this key.
    fn label(key: &Self::Key) -> String;

    /// The row of each key, but for any that is sure to be left out. A shard has only some of the
    /// keys, in their order.
    fn rows(self, keys: Stream<Self::Key>, job: &mut TableJob) -> Result<Stream<Self::Row>, Error>;

    /// The n of a row, if the table can be a b-file.
    fn numbering(&self) -> Option<fn(&Self::Row) -> u64> {
        None
    }

    /// What `--explain` writes for a row in place of its cells.
    fn prose(_row: &Self::Row, _is_latex: bool) -> Option<String> {
        None
    }

    /// Says of a list that it is complete up to this row, if there is more to say than its label.
    fn complete_before(_row: &Self::Row) -> Option<String> {
        None
    }

    /// Reads what a row of a file is about, and asks for what it takes to judge the row.
    fn ask(row: &StatedRow, check: &mut Check<Self::Memo>) -> Result<Ticket, Error>;

    /// Does what needs all rows at once, before the questions are answered.
    fn prepare(_check: &mut Check<Self::Memo>) -> Result<(), Error> {
        Ok(())
    }

    /// Sets what a row states beside what was computed. The ticket is that of [`ask`](Self::ask).
    fn judge(row: &StatedRow, ticket: Ticket, check: &Check<Self::Memo>) -> Result<Verdict, Error>;

    /// What a picture has along its x axis. The user may have chosen the column that goes up.
    fn across(_table: &StatedTable, _is_height_chosen: bool) -> Across {
        Across::Labels
    }
}

/// The work on one table.
pub(crate) struct TableJob<'a> {
    pub(crate) solver: &'a Solver,
    /// The columns that are shown or tested. No other need be computed.
    pub(crate) needed: Vec<Spec>,
    pub(crate) request: &'a Request,
    /// What the rows that are kept must pass.
    pub(crate) tests: &'a [Test],
    pub(crate) report: Report,
}

impl TableJob<'_> {
    /// The values among the needed columns.
    pub(crate) fn columns(&self) -> Vec<Column> {
        self.needed.iter().filter_map(|spec| spec.value).collect()
    }

    pub(crate) fn needs(&self, name: &str) -> bool {
        self.needed.iter().any(|spec| spec.name == name)
    }

    /// The rows of all pieces. An error in the first is that of the job; a later one ends the rows, and
    /// the report then has it.
    pub(crate) fn streamed<R: 'static>(&self, mut pieces: Pieces<R>) -> Result<Stream<R>, Error> {
        let (first, late) = (pieces.next().transpose()?, self.report.late.clone());
        let later =
            pieces.map_while(move |rows| rows.map_err(|error| late.error.set(Some(error))).ok());
        let (mut pieces, mut piece, mut sure) =
            (later, first.unwrap_or_else(|| Box::new(empty())), 0);
        // A row that is sure to come is passed on unseen, which spares `flatten`'s copy of it.
        Ok(Box::new(from_fn(move || {
            while sure == 0 {
                sure = piece.size_hint().0;
                if sure == 0 {
                    match piece.next() {
                        None => piece = pieces.next()?,
                        row => return row,
                    }
                }
            }
            sure -= 1;
            piece.next()
        })))
    }

    /// All items; or after a stop those that have been listed, and the report then says so.
    pub(crate) fn list<T>(&mut self, items: impl Iterator<Item = T>) -> Vec<T> {
        let (stop, mut listed) = (self.solver.monitor.stop_in_time(), Vec::new());
        for item in items {
            if stop.ends_list(listed.len()) {
                self.report.is_list_cut = true;
                break;
            }
            listed.push(item);
        }
        listed
    }
}

/// The items, this many at a time.
pub(crate) fn batches<T>(
    mut items: impl Iterator<Item = T>,
    size: usize,
) -> impl Iterator<Item = Vec<T>> {
    from_fn(move || {
        Some(items.by_ref().take(size).collect::<Vec<_>>()).filter(|batch| !batch.is_empty())
    })
}

/// The check of one file.
pub(crate) struct Check<'a, M> {
    pub(crate) table: &'a StatedTable<'a>,
    pub(crate) inquiry: Inquiry<'a>,
    pub(crate) memo: M,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Across {
    /// The rows in their order, each by its label.
    Labels,
    /// The sizes of heaps, on which the period of their game is marked.
    Heaps,
    /// Positions of two sizes, by those.
    Sizes,
    /// The lives of lands, with a bar for how many have them.
    Lives,
    /// The spots of censuses, with bars for their counts.
    Spots,
}

/// The columns that a table of this kind can write.
pub(crate) fn written_specs<K: TableKind>() -> Vec<Spec> {
    let values = value_specs().filter(|_| K::VALUES.is_some());
    K::COLUMNS.iter().map(|entry| &entry.spec).chain(values).collect()
}

/// All that is needed to read a table of this kind.
pub(crate) const fn shape<K: TableKind>() -> Shape {
    Shape {
        name: K::NAME,
        label: K::LABEL,
        known_by: K::KNOWN_BY,
        reach: K::REACH,
        specs: || {
            let stated = STATED_COLUMNS.iter().filter(|_| K::VALUES.is_some());
            written_specs::<K>().into_iter().chain(stated).collect()
        },
    }
}

/// The computation of a column's cells.
pub(crate) type CellOf<R> = Box<dyn Fn(&R) -> Cell<'static> + Send + Sync>;

/// Tests on rows of type `R`.
pub(crate) struct Choice<R> {
    tests: Vec<Test>,
    cells: Vec<CellOf<R>>,
}

impl<R> Choice<R> {
    pub(crate) fn new(tests: Vec<Test>, cell_of: impl Fn(Spec) -> CellOf<R>) -> Self {
        Self { cells: tests.iter().map(|test| cell_of(test.spec)).collect(), tests }
    }

    /// The numbers that the tests name, each with the next. Only at those can a test begin to hold.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = u64> {
        let cells = self.tests.iter().flat_map(|test| &test.values);
        let named =
            cells.filter_map(|cell| if let Cell::Number(n) = *cell { Some(n) } else { None });
        named.flat_map(|n| [n, n.saturating_add(1)])
    }

    /// `None` if that depends on a cell that is not known.
    pub(crate) fn holds(&self, row: &R) -> Option<bool> {
        all_hold(&self.tests, self.cells.iter().map(|cell| cell(row)))
    }
}

pub(crate) fn cell_of<K: TableKind>(spec: Spec) -> CellOf<K::Row> {
    if let Some((values, column)) = K::VALUES.zip(spec.value) {
        return Box::new(move |row| value_cell(values(row), column));
    }
    match K::COLUMNS.iter().find(|entry| entry.spec.name == spec.name) {
        Some(entry) => Box::new(entry.cell),
        None => Box::new(|_| Cell::Unknown),
    }
}
