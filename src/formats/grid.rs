//! One value in two dimensions, as books print it, and its bytes in each format.

use std::io::{self, Write};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::format::Format;
use super::latex::{self, Header, Pages, Setting};
use super::writer::TableWriter;
use crate::runtime::error::Error;

/// The cells of one column of a [`Table`](crate::Table), in the rows and columns of a [`Layout`](crate::Layout).
#[derive(Clone, Debug)]
pub struct Grid {
    /// The name of the value.
    pub(crate) corner: String,
    pub(crate) rows: Labels,
    pub(crate) columns: Labels,
    /// Each cell that occurs, once.
    pub(crate) cells: Vec<Cell<'static>>,
    /// Row by row. A place that has none is blank.
    pub(crate) squares: Vec<Square>,
    /// The n of its first term as a sequence, if it is of two sizes that start with that number.
    pub(crate) offset: Option<u64>,
    /// Whether it has only one half, whose mirror image is the other.
    pub(crate) is_symmetric: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Labels {
    Numbers { first: u64, step: u64, count: u64 },
    Names(Vec<String>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    /// Its row and its column, from 0.
    pub(crate) place: (u64, u64),
    /// The number of its cell.
    pub(crate) cell: u32,
    pub(crate) is_marked: bool,
    /// The number of its entry in the legend of a picture.
    pub(crate) group: Option<u8>,
}

impl Labels {
    pub(crate) fn count(&self) -> u64 {
        match self {
            Self::Numbers { count, .. } => *count,
            Self::Names(names) => names.len() as u64,
        }
    }

    pub(crate) fn at(&self, place: u64) -> Cell<'_> {
        match self {
            Self::Numbers { first, step, .. } => Cell::Number(first + place * step),
            Self::Names(names) => Cell::text(&names[place as usize][..]),
        }
    }
}

impl Grid {
    /// From each cell that is not blank, as [`filled`](Self::filled) gives them but in any order.
    pub(crate) fn of_cells(
        corner: String,
        [rows, columns]: [Labels; 2],
        filled: impl IntoIterator<Item = ((u64, u64), Cell<'static>, bool)>,
    ) -> Self {
        let (mut cells, mut numbers) = (Vec::new(), FxHashMap::default());
        let square = |(place, cell, is_marked)| {
            let cell = *numbers.entry(cell).or_insert_with_key(|cell: &Cell<'static>| {
                cells.push(cell.clone());
                cells.len() as u32 - 1
            });
            Square { place, cell, is_marked, group: None }
        };
        let mut squares: Vec<_> = filled.into_iter().map(square).collect();
        squares.sort_by_key(|square| square.place);
        Self { corner, rows, columns, cells, squares, offset: None, is_symmetric: false }
    }

    /// Refuses more than can be written and read again.
    pub(crate) fn require_size(rows: u128, columns: u128) -> Result<(), Error> {
        const MOST_CELLS: u128 = 25_000_000;
        const MOST_COLUMNS: u128 = 50_000;
        if columns <= MOST_COLUMNS && rows.saturating_mul(columns) <= MOST_CELLS {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "this layout has {rows} rows of {columns} cells, and the most is {MOST_COLUMNS} in a row \
             and {MOST_CELLS} in all"
        )))
    }

    /// The top left cell, which is the name of the value, and then the label of each column.
    #[must_use]
    pub fn header(&self) -> Vec<String> {
        self.header_of(0..self.columns.count())
    }

    /// The label of each row.
    pub fn labels(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.rows.count()).map(|row| self.rows.at(row))
    }

    /// Each cell that is not blank: its row and its column from 0, the cell, and whether it is marked.
    pub fn filled(&self) -> impl Iterator<Item = ((u64, u64), &Cell<'static>, bool)> {
        let all =
            self.squares.iter().map(|square| (square.place, self.cell(square), square.is_marked));
        all.filter(|square| *square.1 != Cell::Empty)
    }

    pub(crate) fn cell(&self, square: &Square) -> &Cell<'static> {
        &self.cells[square.cell as usize]
    }

    pub(crate) fn write(
        &self,
        out: &mut dyn Write,
        format: Format,
        notes: &[String],
    ) -> io::Result<()> {
        match format {
            Format::Bfile | Format::Terms => self.write_antidiagonals(out, format),
            Format::Latex => self.write_bands(out, notes, Setting::Alone),
            _ => {
                let header = self.header();
                let header: Vec<_> = header.iter().map(String::as_str).collect();
                let mut writer = TableWriter::new(out, format, &header)?;
                for row in 0..self.rows.count() {
                    let (cells, marks) = self.row(row, 0..self.columns.count());
                    writer.marked_row(&cells, &|place| marks[place])?;
                }
                writer.finish(notes)
            }
        }
    }

    fn header_of(&self, columns: Range<u64>) -> Vec<String> {
        let labels = columns.map(|column| self.columns.at(column).to_string());
        [self.corner.clone()].into_iter().chain(labels).collect()
    }

    /// A row's label and its cells in some columns, and whether each of these is marked.
    fn row(&self, row: u64, columns: Range<u64>) -> (Vec<Cell<'_>>, Vec<bool>) {
        let width = (columns.end - columns.start) as usize + 1;
        let (mut cells, mut marks) = (vec![Cell::Empty; width], vec![false; width]);
        cells[0] = self.rows.at(row);
        let [start, end] = [columns.start, columns.end]
            .map(|column| self.squares.partition_point(|square| square.place < (row, column)));
        for square in &self.squares[start..end] {
            let place = (square.place.1 - columns.start) as usize + 1;
            (cells[place], marks[place]) = (self.cell(square).clone(), square.is_marked);
        }
        (cells, marks)
    }

    pub(super) fn write_bands(
        &self,
        out: &mut dyn Write,
        notes: &[String],
        setting: Setting,
    ) -> io::Result<()> {
        let width = |cell: Cell| latex::width(&(cell, false));
        let mut widths: Vec<_> = self.header().into_iter().map(Cell::text).map(width).collect();
        widths[0] = self.labels().map(width).fold(widths[0], usize::max);
        let by_cell = self
            .cells
            .iter()
            .map(|cell| [false, true].map(|bold| latex::width(&(cell.clone(), bold))));
        let by_cell: Vec<_> = by_cell.collect();
        for square in &self.squares {
            let widest = &mut widths[square.place.1 as usize + 1];
            *widest = by_cell[square.cell as usize][usize::from(square.is_marked)].max(*widest);
        }
        let bands = latex::bands(widths[0], &widths[1..], setting);
        let are_right = self.columns_set_right();
        let header_of = |band: Range<u64>| {
            let names: Vec<_> = self.header_of(band.clone()).into_iter().map(Cell::text).collect();
            let mut right = vec![matches!(self.rows, Labels::Numbers { .. })];
            right.extend(&are_right[band.start as usize..band.end as usize]);
            Header { names, right }
        };
        let (mut pages, mut text) =
            (Pages::of_grid(bands.len(), self.rows.count(), setting), String::new());
        for band in bands.into_iter().map(|band| band.start as u64..band.end as u64) {
            let header = header_of(band.clone());
            for row in 0..self.rows.count() {
                let (cells, marks) = self.row(row, band.clone());
                pages.push(&cells, &|place| marks[place], &header, &mut text);
                out.write_all(std::mem::take(&mut text).as_bytes())?;
            }
            pages.end_band(&header, &mut text);
        }
        pages.finish(&header_of(0..0), notes, &mut text);
        out.write_all(text.as_bytes())
    }

    /// Beside text, a column that has a number is set to the right. Beside a power, none is.
    fn columns_set_right(&self) -> Vec<bool> {
        let are_all = self.cells.iter().all(Cell::is_set_right);
        let mut are_right = vec![are_all; self.columns.count() as usize];
        if !are_all && !self.cells.iter().any(|cell| matches!(cell, Cell::Power(_))) {
            for square in &self.squares {
                are_right[square.place.1 as usize] |= matches!(self.cell(square), Cell::Number(_));
            }
        }
        are_right
    }

    /// Each whole antidiagonal, from its top row down, as the OEIS reads a square array.
    fn write_antidiagonals(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        let is_term = |cell: &Cell| {
            matches!(cell, Cell::Number(_) | Cell::Unknown)
                || matches!(cell, Cell::Text(text) if text == "P" || text == "N")
        };
        let Some(offset) = self.offset.filter(|_| self.cells.iter().all(is_term)) else {
            let cause = "only a grid of numbers or outcomes, for two sizes from their least on, is read by \
                         antidiagonals as a b-file or terms";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        };
        let find = |place| self.squares.binary_search_by_key(&place, |square| square.place).ok();
        let cell = |row, column| {
            let found =
                find((row, column)).or_else(|| find((column, row)).filter(|_| self.is_symmetric));
            found.map(|at| self.cell(&self.squares[at]).clone())
        };
        let diagonal =
            |sum: u64| (0..=sum).map(|row| cell(row, sum - row)).collect::<Option<Vec<_>>>();
        let mut writer = TableWriter::new(out, format, &["n", "a(n)"])?;
        for (term, n) in (0..=u64::MAX).map_while(diagonal).flatten().zip(offset..) {
            writer.row(&[Cell::Number(n), term])?;
        }
        writer.finish(&[])
    }
}
