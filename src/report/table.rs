//! Rows of cells to each format.

use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::{Cell, escape};
use crate::stop::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// RFC 4180, with a header
    Csv,
    /// The same with tabs
    Tsv,
    /// A pipe table (.md)
    Markdown,
    /// A booktabs table, to compile or to input (.tex)
    Latex,
    /// Lines of n and a(n), for the OEIS
    Bfile,
    /// An array with an object for each row
    Json,
}

impl Format {
    pub(crate) fn of_extension(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "md" | "markdown" => Self::Markdown,
            "tex" | "latex" => Self::Latex,
            "bfile" => Self::Bfile,
            "json" => Self::Json,
            _ => return None,
        })
    }
}

/// LaTeX makes `\@nodocument` a `\relax` at `\begin{document}`.
const LATEX_START: &str = r"% Compile this file, or \input it in a document that loads booktabs.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\nimtabend{}\else
\documentclass{article}\usepackage{booktabs}\usepackage[margin=2cm]{geometry}
\def\nimtabend{\end{document}}\begin{document}\fi
";
const LATEX_TABULAR_END: &str = "\\bottomrule\n\\end{tabular}\n";
/// A `tabular` cannot cross a page, so a new one starts after so many rows.
const LATEX_ROWS: u64 = 40;
const BUFFER: usize = 1 << 16;

enum Sink<'a> {
    Delimited(Box<csv::Writer<&'a mut dyn Write>>),
    Lines(BufWriter<&'a mut dyn Write>),
}

pub(crate) struct TableWriter<'a> {
    sink: Sink<'a>,
    format: Format,
    header: &'a [&'a str],
    /// Which columns are set to the right: those that do not start with text.
    right: Vec<bool>,
    rows: u64,
    line: String,
    notes: Vec<String>,
    has_unknown: bool,
    /// Cells to add to each row in turn.
    marks: Option<Marks>,
    stop: Stop,
    is_cut: bool,
}

pub(crate) type Marks = Box<dyn Iterator<Item = Vec<Cell<'static>>>>;

impl<'a> TableWriter<'a> {
    pub(crate) fn new(
        out: &'a mut dyn Write,
        format: Format,
        header: &'a [&'a str],
        marks: Option<Marks>,
        stop: Stop,
    ) -> io::Result<Self> {
        let sink = if let Format::Csv | Format::Tsv = format {
            let mut csv = csv::WriterBuilder::new()
                .delimiter(if format == Format::Csv { b',' } else { b'\t' })
                .buffer_capacity(BUFFER)
                .from_writer(out);
            csv.write_record(header).map_err(cause)?;
            Sink::Delimited(csv.into())
        } else {
            Sink::Lines(BufWriter::with_capacity(BUFFER, out))
        };
        let right = vec![false; header.len()];
        let (line, notes) = Default::default();
        Ok(Self {
            sink,
            format,
            header,
            right,
            rows: 0,
            line,
            notes,
            has_unknown: false,
            marks,
            stop,
            is_cut: false,
        })
    }

    /// At the stop it fails, and the table [is cut](Self::cut_at) but can still be finished.
    pub(crate) fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        if self.rows % 1024 == 1023 && self.stop.has_come() {
            self.is_cut = true;
            return Err(io::ErrorKind::TimedOut.into());
        }
        match self.marks.as_mut().and_then(Iterator::next) {
            Some(marks) => self.push(&[cells, &marks].concat()),
            None => self.push(cells),
        }
    }

    /// The number of rows that were written, if the stop left out the rest.
    pub(crate) fn cut_at(&self) -> Option<u64> {
        self.is_cut.then_some(self.rows)
    }

    fn push(&mut self, cells: &[Cell]) -> io::Result<()> {
        self.has_unknown |= cells.iter().any(|cell| matches!(cell, Cell::Unknown));
        if self.rows == 0 {
            self.right =
                cells.iter().map(|c| !matches!(c, Cell::Text(_) | Cell::Power(_))).collect();
        }
        match (&mut self.sink, self.format) {
            (Sink::Delimited(csv), format) => delimited_row(csv, format, cells).map_err(cause)?,
            // A b-file has no gaps, so it ends before its first unknown term.
            (_, Format::Bfile) if self.has_unknown => {}
            (_, Format::Bfile) => _ = writeln!(self.line, "{} {}", cells[0], cells[1]),
            (_, Format::Json) => self.push_json(cells),
            _ => {
                self.push_heading();
                self.push_marked_up(cells);
            }
        }
        self.rows += 1;
        self.emit()
    }

    pub(crate) fn has_unknown(&self) -> bool {
        self.has_unknown
    }

    /// Markdown and LaTeX show them under the table.
    pub(crate) fn set_notes(&mut self, notes: &[String]) {
        self.notes = notes.into();
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        if self.rows == 0 {
            self.push_heading();
        }
        match self.format {
            Format::Json => self.line.push_str(if self.rows == 0 { "[]\n" } else { "\n]\n" }),
            Format::Markdown => self.push_notes(escape::push_markdown),
            Format::Latex => {
                self.line.push_str(LATEX_TABULAR_END);
                self.push_notes(escape::push_latex);
                self.line.push_str("\\nimtabend\n");
            }
            Format::Csv | Format::Tsv | Format::Bfile => {}
        }
        self.emit()?;
        match &mut self.sink {
            Sink::Delimited(csv) => csv.flush(),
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

    fn push_notes(&mut self, escaped: fn(&str, &mut String)) {
        for note in &self.notes {
            self.line.push('\n');
            escaped(note, &mut self.line);
            self.line.push('\n');
        }
    }

    fn push_json(&mut self, cells: &[Cell]) {
        self.line.push_str(if self.rows == 0 { "[\n{" } else { ",\n{" });
        for (name, cell) in self.header.iter().zip(cells) {
            let quoted = |text: &str| serde_json::Value::from(text);
            _ = write!(self.line, "{}:", quoted(name));
            _ = match cell {
                Cell::Number(_) | Cell::Thousandths(_) => write!(self.line, "{cell},"),
                Cell::Empty => write!(self.line, "null,"),
                _ => write!(self.line, "{},", quoted(&cell.to_string())),
            };
        }
        self.line.pop();
        self.line.push('}');
    }

    /// The header and its rules, if the next row needs them.
    fn push_heading(&mut self) {
        let names = || self.header.iter().map(|&name| Cell::text(name)).collect::<Vec<_>>();
        let aligned = |left, right| -> String {
            self.right.iter().map(|&is_right| if is_right { right } else { left }).collect()
        };
        if self.format == Format::Markdown && self.rows == 0 {
            let rule = aligned("|---", "|--:") + "|\n";
            self.push_marked_up(&names());
            self.line.push_str(&rule);
        } else if self.format == Format::Latex && self.rows.is_multiple_of(LATEX_ROWS) {
            let before = if self.rows == 0 { [LATEX_START, ""] } else { [LATEX_TABULAR_END, "\n"] };
            let (before, columns) = (before.concat(), aligned("l", "r"));
            _ = writeln!(self.line, "{before}\\noindent\\begin{{tabular}}{{{columns}}}\n\\toprule");
            self.push_marked_up(&names());
            self.line.push_str("\\midrule\n");
        }
    }

    fn push_marked_up(&mut self, cells: &[Cell]) {
        let (line, latex) = (&mut self.line, self.format == Format::Latex);
        let [start, between, end] =
            if latex { ["", " & ", " \\\\\n"] } else { ["| ", " | ", " |\n"] };
        for (place, cell) in cells.iter().enumerate() {
            line.push_str(if place == 0 { start } else { between });
            match cell {
                Cell::Text(text) if latex => escape::push_latex(text, line),
                Cell::Text(text) => escape::push_markdown(text, line),
                Cell::Power(power) if latex => _ = write!(line, "${}}}$", power.replace('^', "^{")),
                _ => _ = write!(line, "{cell}"),
            }
        }
        line.push_str(end);
    }
}

fn delimited_row(
    csv: &mut csv::Writer<&mut dyn Write>,
    format: Format,
    cells: &[Cell],
) -> csv::Result<()> {
    for cell in cells {
        match cell {
            Cell::Number(number) => csv.write_field(itoa::Buffer::new().format(*number)),
            // Many readers of TSV only split at tabs and line ends.
            Cell::Text(text) if format == Format::Tsv => {
                csv.write_field(&*escape::for_spreadsheet(&escape::on_one_line(text)))
            }
            Cell::Text(text) => csv.write_field(&*escape::for_spreadsheet(text)),
            _ => csv.write_field(cell.to_string()),
        }?;
    }
    csv.write_record(None::<&[u8]>)
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
