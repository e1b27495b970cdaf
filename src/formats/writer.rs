//! Rows of cells to each format.

use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, Write};

use serde_json::Value;

use super::cell::Cell;
use super::escape;
use super::format::Format;
use super::latex::{Header, Pages};
use crate::value::Outcome;

const BUFFER: usize = 1 << 16;

type Csv<'a> = csv::Writer<&'a mut dyn Write>;

enum Sink<'a> {
    /// With the record of the row that is being written.
    Delimited(Box<Csv<'a>>, csv::ByteRecord),
    Lines(BufWriter<&'a mut dyn Write>),
}

pub(crate) struct TableWriter<'a> {
    sink: Sink<'a>,
    format: Format,
    header: Header<'a>,
    rows: u64,
    line: String,
    pages: Pages,
    has_unknown: bool,
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, format: Format, names: &[&str]) -> io::Result<Self> {
        let sink = if let Format::Csv | Format::Tsv = format {
            let mut csv = csv::WriterBuilder::new()
                .delimiter(if format == Format::Csv { b',' } else { b'\t' })
                .buffer_capacity(BUFFER)
                .from_writer(out);
            csv.write_record(names).map_err(cause)?;
            Sink::Delimited(csv.into(), csv::ByteRecord::new())
        } else {
            Sink::Lines(BufWriter::with_capacity(BUFFER, out))
        };
        let names: Vec<_> = names.iter().map(|&name| Cell::text(name.to_owned())).collect();
        let header = Header { right: vec![false; names.len()], names };
        let (line, pages) = Default::default();
        Ok(Self { sink, format, header, rows: 0, line, pages, has_unknown: false })
    }

    /// A row of a sequence is n and a(n).
    pub(crate) fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        self.marked_row(cells, &|_| false)
    }

    /// Markdown and LaTeX set the cells at the marked places in bold.
    pub(crate) fn marked_row(
        &mut self,
        cells: &[Cell],
        is_marked: &dyn Fn(usize) -> bool,
    ) -> io::Result<()> {
        self.has_unknown |= cells.iter().any(|cell| matches!(cell, Cell::Unknown));
        if self.rows == 0 {
            self.header.right = cells.iter().map(Cell::is_set_right).collect();
        }
        match (&mut self.sink, self.format) {
            (Sink::Delimited(csv, record), format) => {
                fill(record, format, cells);
                csv.write_byte_record(record).map_err(cause)?;
            }
            // A sequence has no gaps, so it ends before its first unknown term.
            (_, Format::Bfile | Format::Terms) if self.has_unknown => return Ok(()),
            (_, Format::Bfile) => _ = writeln!(self.line, "{} {}", cells[0], term(&cells[1])),
            (_, Format::Terms) => {
                let comma = if self.rows == 0 { "" } else { "," };
                _ = write!(self.line, "{comma}{}", term(&cells[1]));
            }
            (_, Format::Json) => self.push_json(cells),
            (_, Format::Latex) => self.pages.push(cells, is_marked, &self.header, &mut self.line),
            _ => {
                self.push_markdown_header();
                self.push_markdown(cells, is_marked);
            }
        }
        self.rows += 1;
        self.emit()
    }

    /// Markdown and LaTeX show the `notes` under the table.
    pub(crate) fn finish(mut self, notes: &[String]) -> io::Result<()> {
        match self.format {
            Format::Json => self.line.push_str(if self.rows == 0 { "[]\n" } else { "\n]\n" }),
            Format::Markdown => {
                self.push_markdown_header();
                for note in notes {
                    self.line.push('\n');
                    escape::push_markdown(note, &mut self.line);
                    self.line.push('\n');
                }
            }
            Format::Latex => self.pages.finish(&self.header, notes, &mut self.line),
            Format::Terms if self.rows > 0 => self.line.push('\n'),
            Format::Csv | Format::Tsv | Format::Bfile | Format::Terms => {}
        }
        self.emit()?;
        match &mut self.sink {
            Sink::Delimited(csv, _) => csv.flush(),
            Sink::Lines(out) => out.flush(),
        }
    }

    fn emit(&mut self) -> io::Result<()> {
        if let Sink::Lines(out) = &mut self.sink {
            out.write_all(self.line.as_bytes())?;
            self.line.clear();
        }
        Ok(())
    }

    /// A column that was asked for twice is one key.
    fn push_json(&mut self, cells: &[Cell]) {
        self.line.push_str(if self.rows == 0 { "[\n{" } else { ",\n{" });
        let (names, quoted) = (&self.header.names, |cell: &Cell| Value::from(cell.to_string()));
        for (place, (name, cell)) in names.iter().zip(cells).enumerate() {
            let value: &dyn Display = match cell {
                _ if names[..place].contains(name) => continue,
                Cell::Number(_) | Cell::Negative(_) | Cell::Thousandths(_) => cell,
                Cell::Empty => &"null",
                _ => &quoted(cell),
            };
            _ = write!(self.line, "{}:{value},", quoted(name));
        }
        self.line.pop();
        self.line.push('}');
    }

    /// It waits for the first row, which decides how the columns are set.
    fn push_markdown_header(&mut self) {
        if self.rows == 0 {
            self.push_markdown(&self.header.names.clone(), &|_| false);
            let rules = self.header.right.iter().map(|&right| if right { "|--:" } else { "|---" });
            self.line.extend(rules);
            self.line.push_str("|\n");
        }
    }

    fn push_markdown(&mut self, cells: &[Cell], is_marked: &dyn Fn(usize) -> bool) {
        for (place, cell) in cells.iter().enumerate() {
            let bold = if is_marked(place) && *cell != Cell::Empty { "**" } else { "" };
            self.line.extend([if place == 0 { "| " } else { " | " }, bold]);
            match (cell, cell.raised()) {
                (Cell::Text(text), _) => escape::push_markdown(text, &mut self.line),
                (_, Some((base, exponent))) => _ = write!(self.line, "{base}<sup>{exponent}</sup>"),
                _ => _ = write!(self.line, "{cell}"),
            }
            self.line.push_str(bold);
        }
        self.line.push_str(" |\n");
    }
}

/// As a term of a sequence, an outcome is 1 if the player to move wins, and otherwise 0.
fn term<'c>(cell: &'c Cell<'c>) -> &'c Cell<'c> {
    match cell {
        Cell::Text(text) if text == Outcome::N.name() => &Cell::Number(1),
        Cell::Text(text) if text == Outcome::P.name() => &Cell::Number(0),
        _ => cell,
    }
}

fn fill(record: &mut csv::ByteRecord, format: Format, cells: &[Cell]) {
    record.clear();
    for cell in cells {
        match cell {
            Cell::Number(number) => {
                record.push_field(itoa::Buffer::new().format(*number).as_bytes());
            }
            // Many readers of TSV only split at tabs and line ends.
            Cell::Text(text) if format == Format::Tsv => {
                record.push_field(escape::for_spreadsheet(&escape::on_one_line(text)).as_bytes());
            }
            Cell::Text(text) => record.push_field(escape::for_spreadsheet(text).as_bytes()),
            Cell::Power(power) => record.push_field(power.as_bytes()),
            _ => record.push_field(cell.to_string().as_bytes()),
        }
    }
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
