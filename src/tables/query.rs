//! A table of any kind that is yet to be computed.

use std::fmt;
use std::io;
use std::time::Duration;

use super::held::Table;
use super::kind::TableKind;
use super::layout::Layout;
use super::report::Flaw;
use super::request::Request;
use super::rows::Rows;
use super::shard::Shard;
use crate::runtime::error::Error;
use crate::solver::Solver;

/// A table that [`Solver::table`] computes. Each command that writes a table has a function here.
///
/// ```
/// use nimtab::{Column, Format, HeapGame, Query, Solver};
///
/// let query = Query::heaps("kayles".parse::<HeapGame>()?, 0..=10, &[Column::Genus]).only("class=wild")?;
/// let mut text = Vec::new();
/// Solver::new()?.table(query)?.write(&mut text, Format::Csv)?;
/// assert_eq!(text, b"n,genus\n5,4^146\n9,4^046\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Query {
    compute: Box<Compute>,
    pub(crate) request: Request,
}

type Compute = dyn FnOnce(&Solver, &Request) -> Result<Rows, Error> + Send;

impl Query {
    pub(super) fn of<K: TableKind>(kind: K) -> Self {
        Self::by(move |solver, request| Rows::compute(kind, solver, request))
    }

    pub(super) fn by(
        compute: impl FnOnce(&Solver, &Request) -> Result<Rows, Error> + Send + 'static,
    ) -> Self {
        Self { compute: Box::new(compute), request: Request::default() }
    }

    /// Keeps only the rows that meet a condition such as `outcome=P` or `period>100`, as `--where`
    /// does. It may name a value that the table does not show.
    ///
    /// # Errors
    /// If the text is not a column, a sign and a value.
    pub fn only(mut self, condition: &str) -> Result<Self, Error> {
        self.request.conditions.push(condition.parse()?);
        Ok(self)
    }

    /// Keeps only the first such row of each game, as `--first` does, and does no work past it.
    pub fn first(mut self) -> Self {
        self.request.is_first = true;
        self
    }

    /// Marks the rows that meet this condition and any others that are given, as `--mark` does.
    ///
    /// # Errors
    /// As [`only`](Self::only).
    pub fn mark(mut self, condition: &str) -> Result<Self, Error> {
        self.request.marks.push(condition.parse()?);
        Ok(self)
    }

    /// The table will be written and drawn in this layout. A row that does not meet the conditions
    /// then stays, with its value blank.
    ///
    /// ```
    /// use nimtab::{Column, Format, HeapGame, Layout, Query, Solver};
    ///
    /// let query = Query::heaps("0.7".parse::<HeapGame>()?, 0.., &[Column::Grundy]).layout(Layout::WrapPeriod);
    /// let mut text = Vec::new();
    /// Solver::new()?.table(query)?.write(&mut text, Format::Csv)?;
    /// assert_eq!(text, b"grundy,0,1\n0,0,1\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn layout(mut self, layout: Layout) -> Self {
        self.request.layout = Some(layout);
        self
    }

    /// Keeps only part `number`, from 1, of `count`, as `--shard` does. [`Solver::merge`] joins them.
    ///
    /// # Errors
    /// If there is no such part.
    pub fn shard(mut self, number: u64, count: u64) -> Result<Self, Error> {
        self.request.shard = Some(Shard::new(number, count)?);
        Ok(self)
    }

    pub(crate) fn compute(self, solver: &Solver) -> Result<Rows, Error> {
        (self.compute)(solver, &self.request)
    }
}

impl From<&Table> for Rows {
    fn from(table: &Table) -> Self {
        let rows = table.rows().map(<[_]>::to_vec).collect();
        Self::plain(table.header().into(), rows, table.styling.clone())
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").finish_non_exhaustive()
    }
}

impl Solver {
    /// The table that the command writes. What a limit has left unknown is [`Cell::Unknown`](crate::Cell),
    /// and if rows are missing, [`Table::shortfall`] says so.
    ///
    /// # Errors
    /// If a condition does not suit the table, the work is past a limit, or the rows do not fit in
    /// memory.
    pub fn table(&self, query: Query) -> Result<Table, Error> {
        self.hold(query.compute(self)?)
    }

    /// As [`table`](Self::table), for a caller that has no use for only some of the rows.
    pub(super) fn whole_table(&self, query: Query) -> Result<Table, Error> {
        Some(self.table(query)?).filter(|table| table.shortfall().is_none()).ok_or(Error::Stopped)
    }

    pub(super) fn hold(&self, rows: Rows) -> Result<Table, Error> {
        /// After a stop, the rows that are known are still collected for this long.
        const GRACE: Duration = Duration::from_secs(1);
        self.require_room(rows.least)?;
        let mut table = Table::new(&rows.header);
        table.styling = rows.styling.clone();
        let has_marks = !table.styling.mark.is_empty();
        let taken =
            rows.each(&self.monitor.stop_in_time().with_grace(GRACE), &mut |cells, is_marked| {
                table.push(cells.iter().cloned());
                table.styling.marked.extend(has_marks.then_some(is_marked));
                let is_full = table.rows().len().is_multiple_of(1 << 16) && self.room() == 0;
                if is_full { Err(io::ErrorKind::OutOfMemory.into()) } else { Ok(()) }
            });
        let cause = "the rows do not fit in memory: ask for fewer, or allow more memory";
        let (report, sure_rows) = taken
            .map_err(|error| error.downcast().unwrap_or_else(|_| Error::Memory(cause.into())))?;
        table.shortfall = match report.flaw {
            Some(Flaw::Missing(cause)) => Some(cause),
            _ => report.gap,
        };
        (table.notes, table.sure_rows) = (report.notes, sure_rows.map(|rows| rows as usize));
        Ok(table)
    }
}
