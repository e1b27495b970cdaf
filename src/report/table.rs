//! Rows to CSV.

use std::fmt::Write as _;
use std::io::{self, Write};

use crate::value::{Class, Column, NimValues, Outcome, Values};

#[derive(Clone, Copy)]
pub(crate) enum Cell<'a> {
    Number(u64),
    Text(&'a str),
    Outcome(Outcome),
    NimValues(NimValues),
    Class(Class),
    /// Values that have a genus.
    Genus(&'a Values),
    /// The column does not apply to the row.
    Empty,
    Unknown,
}

impl<'a> Cell<'a> {
    pub(crate) fn of(values: &'a Values, column: Column) -> Self {
        let cell = match column {
            Column::Outcome => values.outcome().map(Self::Outcome),
            Column::Grundy => values.grundy().map(Self::Number),
            Column::MisereOutcome => values.misere_outcome().map(Self::Outcome),
            Column::MisereGrundy => values.misere_grundy().map(Self::Number),
            Column::NimValues => values.nim_values().map(Self::NimValues),
            Column::Class => values.class().map(Self::Class),
            Column::Genus => values.genus().map(|_| Self::Genus(values)),
        };
        cell.unwrap_or(Self::Unknown)
    }
}

/// RFC 4180 with a header and LF line ends.
pub(crate) struct TableWriter<'a> {
    csv: csv::Writer<&'a mut dyn Write>,
    /// The value columns, which follow the leading ones.
    columns: &'a [Column],
    text: String,
    has_unknown: bool,
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(
        out: &'a mut dyn Write,
        leading: &[&str],
        columns: &'a [Column],
    ) -> io::Result<Self> {
        let mut csv = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out);
        let names = leading.iter().copied().chain(columns.iter().map(|column| column.name()));
        csv.write_record(names).map_err(cause)?;
        Ok(Self { csv, columns, text: String::new(), has_unknown: false })
    }

    pub(crate) fn row(&mut self, leading: &[Cell], values: &Values) -> io::Result<()> {
        let cells = self.columns.iter().map(|&column| Cell::of(values, column));
        for cell in leading.iter().copied().chain(cells) {
            let mut number = itoa::Buffer::new();
            let text = match cell {
                Cell::Number(value) => number.format(value),
                Cell::Text(text) => text,
                Cell::Outcome(outcome) => outcome.name(),
                Cell::Class(class) => class.name(),
                Cell::Empty => "",
                Cell::Unknown => {
                    self.has_unknown = true;
                    "?"
                }
                Cell::Genus(values) => {
                    self.text = values.genus().map(|genus| genus.to_string()).unwrap_or_default();
                    &self.text
                }
                Cell::NimValues(values) => {
                    self.text.clear();
                    _ = write!(self.text, "{values}");
                    &self.text
                }
            };
            self.csv.write_field(text).map_err(cause)?;
        }
        self.csv.write_record(None::<&[u8]>).map_err(cause)
    }

    pub(crate) fn has_unknown(&self) -> bool {
        self.has_unknown
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
