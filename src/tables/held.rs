//! A whole table that is held in memory, for callers of the library.

use std::io::{self, Write};
use std::path::Path;

use super::column::{named, term_among};
use super::layout::{GridMaker, Layout, Styling, key_count};
use super::value_columns::value_specs;
use crate::formats::{Cell, Destination, Format, Grid, TableWriter};
use crate::runtime::error::Error;

/// Rows of cells under a header, which are written as the commands write theirs.
///
/// ```
/// use nimtab::{Cell, Format, Table};
///
/// let (mut table, mut text) = (Table::new(["n", "genus"]), Vec::new());
/// table.push([Cell::Number(5), Cell::Power("4^146".into())]);
/// table.write(&mut text, Format::Json)?;
/// assert_eq!(text, b"[\n{\"n\":5,\"genus\":\"4^146\"}\n]\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    header: Vec<String>,
    cells: Vec<Cell<'static>>,
    pub(super) notes: Vec<String>,
    pub(super) shortfall: Option<String>,
    pub(super) sure_rows: Option<usize>,
    /// Its layout and its marks.
    pub styling: Styling,
}

impl Table {
    /// A table with these columns, and no row.
    ///
    /// # Panics
    /// If there is no column.
    pub fn new(header: impl IntoIterator<Item: Into<String>>) -> Self {
        let header: Vec<_> = header.into_iter().map(Into::into).collect();
        assert!(!header.is_empty(), "a table needs a column");
        let (cells, notes, shortfall, sure_rows, styling) = Default::default();
        Self { header, cells, notes, shortfall, sure_rows, styling }
    }

    /// Adds a row.
    ///
    /// # Panics
    /// If it has not one cell for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell<'static>>) {
        let before = self.cells.len();
        self.cells.extend(row);
        assert_eq!(self.cells.len() - before, self.header.len(), "the cells of a row");
    }

    /// The names of the columns.
    #[must_use]
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The cells of each row.
    #[must_use]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell<'static>]> + Clone {
        self.cells.chunks(self.header.len())
    }

    /// The sentences that go under it, such as the citations of `reproduce`.
    #[must_use]
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// In words, why it lacks rows or may lack some. A cell that is not known is no such reason.
    #[must_use]
    pub fn shortfall(&self) -> Option<&str> {
        self.shortfall.as_deref()
    }

    /// If its rows were chosen by conditions, how many stand before the first that may be missing.
    #[must_use]
    pub fn sure_rows(&self) -> Option<usize> {
        self.sure_rows
    }

    /// Its one value column in a layout. The keys must be `n`,
    /// `game` and `n`, or a `position` of two sizes, such as `cram:3x4`, `2L3` or `(3, 5)`.
    ///
    /// # Errors
    /// If its columns or its keys do not suit the layout, or that is past its limit.
    pub fn grid(&self, layout: Layout) -> Result<Grid, Error> {
        let mut maker = GridMaker::new(&self.header, layout, self.styling.game.as_deref())?;
        self.rows()
            .enumerate()
            .try_for_each(|(at, row)| maker.add(row, self.is_marked(at), None))?;
        maker.finish_within_limits()
    }

    fn is_marked(&self, row: usize) -> bool {
        self.styling.marked.get(row) == Some(&true)
    }

    /// Writes it in a format, and in its layout if it has one. A b-file and terms have the first column as n and, as a(n), the Grundy
    /// value, or else the outcome or the only other column. They end before the first unknown term.
    /// If its rows were chosen by conditions, a(k) is the n of the k-th row.
    ///
    /// # Errors
    /// If `out` fails, or with [`io::ErrorKind::InvalidInput`] if the format cannot hold the table.
    pub fn write(&self, mut out: impl Write, format: Format) -> io::Result<()> {
        if let Some(layout) = self.styling.layout {
            return self.grid(layout)?.write(&mut out, format, &self.notes);
        }
        let (header, keys) = (self.header.iter().map(String::as_str), key_count(&self.header));
        let header: Vec<_> = header.collect();
        let is_numbered = self.rows().all(|row| matches!(row[0], Cell::Number(_)));
        let listed = self.sure_rows.filter(|_| format.is_sequence() && is_numbered);
        let terms = (format.is_sequence() && listed.is_none()).then(|| self.terms()).transpose()?;
        let mut writer = TableWriter::new(&mut out, format, &header)?;
        for (row, k) in self.rows().take(listed.unwrap_or(usize::MAX)).zip(1..) {
            match terms {
                Some(place) => writer.row(&[row[0].clone(), row[place].clone()]),
                None if listed.is_some() => writer.row(&[Cell::Number(k), row[0].clone()]),
                None => {
                    let is_marked = self.is_marked(k as usize - 1);
                    writer.marked_row(row, &|place| is_marked && place >= keys)
                }
            }?;
        }
        writer.finish(&self.notes)
    }

    /// As [`write`](Self::write), to a file, which is replaced whole or not at all.
    ///
    /// # Errors
    /// As `write`.
    pub fn save(&self, path: impl AsRef<Path>, format: Format) -> io::Result<()> {
        Destination::at(path.as_ref())?.write(|out| self.write(out, format))
    }

    /// The place of the column that a sequence holds.
    fn terms(&self) -> io::Result<usize> {
        let refusal = |cause| io::Error::new(io::ErrorKind::InvalidInput, cause);
        let values: Vec<_> = value_specs().collect();
        let shown: Vec<_> =
            self.header[1..].iter().filter_map(|name| named(&values, name)).collect();
        let found = term_among(&shown).and_then(|term| term.place(&self.header[1..]));
        let is_number = |row: &[Cell]| matches!(row[1], Cell::Number(_) | Cell::Unknown);
        let only = || (self.header.len() == 2 && self.rows().all(is_number)).then_some(0);
        let Some(place) = found.or_else(only) else {
            return Err(refusal(
                "a b-file holds one column of numbers, and so do terms: choose one of grundy, \
                 misere_grundy, outcome and misere_outcome",
            ));
        };
        let counts = self.rows().zip(0..).map(|(row, place)| match row[0] {
            Cell::Number(n) => Some(i128::from(n) - place),
            Cell::Negative(n) => Some(-i128::from(n) - place),
            _ => None,
        });
        let first = counts.clone().next().flatten();
        if counts.into_iter().any(|start| start.is_none() || start != first) {
            return Err(refusal(
                "a b-file holds one numbered sequence, and so do terms: the first column must \
                 count up by 1",
            ));
        }
        Ok(place + 1)
    }
}
