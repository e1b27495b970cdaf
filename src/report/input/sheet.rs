//! Finds the table in a file, in any format that nimtab writes or a spreadsheet saves.

use super::dialect::Dialect;
use super::json::Objects;
use super::{Fault, Field};
use crate::report::Format;

const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// A table must start within so many lines, not counting comments.
const TITLE_LINES: usize = 100;

pub(crate) struct Sheet<'a> {
    /// The [name](Field::name) of each column.
    pub(crate) names: Vec<String>,
    /// The line of the header, or of the first row if there is none.
    pub(crate) line: usize,
    /// What stands above that line.
    pub(super) title: &'a str,
    text: &'a str,
    dialect: Dialect<'a>,
}

impl<'a> Sheet<'a> {
    /// The table under the first line whose names `is_header` accepts. An empty JSON array is a
    /// table without names.
    pub(crate) fn headed(
        text: &'a str,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Option<Self>, Fault> {
        let names = |row: &[Field]| row.iter().map(Field::name).collect::<Vec<_>>();
        if let Some(objects) = Objects::read(text).transpose()? {
            let keys = objects.keys().into_iter().map(|text| Field { text, line: 1, column: 1 });
            let names = names(&keys.collect::<Vec<_>>());
            let wanted = names.is_empty() || is_header(&names);
            let dialect = Dialect::Json(objects);
            return Ok(wanted.then_some(Self { names, line: 1, title: "", text, dialect }));
        }
        let dialects = || {
            DELIMITERS
                .map(Dialect::Delimited)
                .into_iter()
                .chain([Dialect::Markdown, Dialect::Latex])
        };
        Ok(Self::find(text, dialects, |row| Some(names(row)).filter(|names| is_header(names))))
    }

    /// The table of two columns that starts at the first line whose first cell `is_key`.
    pub(crate) fn of_pairs(
        text: &'a str,
        names: [&str; 2],
        is_key: impl Fn(&Field) -> bool,
    ) -> Option<Self> {
        let dialects =
            || [';', '\t', ','].map(Dialect::Delimited).into_iter().chain([Dialect::Spaced]);
        Self::find(text, dialects, |row| {
            (row.len() == 2 && is_key(&row[0])).then(|| names.map(String::from).into())
        })
    }

    /// The table of two columns, parted by spaces, under a heading of so many lines.
    pub(crate) fn spaced(text: &'a str, heading: usize, names: [&str; 2]) -> Self {
        let (title, text) =
            text.split_at(text.split_inclusive('\n').take(heading).map(str::len).sum());
        let names = names.map(String::from).into();
        Self { names, line: heading + 1, title, text, dialect: Dialect::Spaced }
    }

    fn find<D: Iterator<Item = Dialect<'a>>>(
        whole: &'a str,
        dialects: impl Fn() -> D,
        names: impl Fn(&[Field]) -> Option<Vec<String>>,
    ) -> Option<Self> {
        let lines = (1..).zip(whole.split_inclusive('\n'));
        let mut lines = lines.filter(|(_, line)| !line.starts_with("# ")).take(TITLE_LINES);
        lines.find_map(|(number, line)| {
            dialects().find_map(|dialect| {
                let names = names(&dialect.rows(line, number).next()?.ok()?)?;
                let (title, text) = whole.split_at(line.as_ptr().addr() - whole.as_ptr().addr());
                Some(Self { names, line: number, title, text, dialect })
            })
        })
    }

    pub(crate) fn format(&self) -> Format {
        match self.dialect {
            Dialect::Delimited('\t') => Format::Tsv,
            Dialect::Delimited(_) => Format::Csv,
            Dialect::Spaced => Format::Bfile,
            Dialect::Markdown => Format::Markdown,
            Dialect::Latex => Format::Latex,
            Dialect::Json(_) => Format::Json,
        }
    }

    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// A fault of the table as a whole.
    pub(crate) fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { cause: cause.into(), line: self.line, column: 1 }
    }

    /// The cell of a row that must have it.
    pub(crate) fn cell<'r>(&self, row: &'r [Field], place: usize) -> Result<&'r Field, Fault> {
        let missing = || row[row.len() - 1].fault(format!("this row has no {}", self.names[place]));
        row.get(place).ok_or_else(missing)
    }

    /// As [`cell`](Self::cell), for one that may not be empty.
    pub(crate) fn key<'r>(&self, row: &'r [Field], place: usize) -> Result<&'r Field, Fault> {
        match self.cell(row, place)? {
            key if key.text.is_empty() => {
                Err(key.fault(format!("this row has no {}", self.names[place])))
            }
            key => Ok(key),
        }
    }

    /// Without the blank rows, and without the header wherever it stands.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Result<Vec<Field>, Fault>> {
        let is_header = |row: &[Field]| {
            let named = |(cell, name): (&Field, &String)| {
                !cell.text.starts_with(|c: char| c.is_ascii_digit()) && cell.name() == *name
            };
            row.iter().zip(&self.names).all(named)
        };
        let is_strict = matches!(self.dialect, Dialect::Markdown | Dialect::Latex);
        self.dialect.rows(self.text, self.line).filter_map(move |row| match row {
            Ok(row) if is_empty(&row) || is_header(&row) => None,
            // A `|` of a Sprouts string that is not escaped would shift the cells after it.
            Ok(row) if is_strict && row.len() > self.names.len() => {
                Some(Err(row[self.names.len()].fault("this row has more cells than the header")))
            }
            row => Some(row),
        })
    }
}

pub(super) fn is_empty(row: &[Field]) -> bool {
    let is_fence = |cell: &Field| cell.text.starts_with("```");
    row.iter().all(|cell| cell.text.chars().all(|c| DELIMITERS.contains(&c)) || is_fence(cell))
}
