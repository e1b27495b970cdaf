//! Tables and lists as people save them.

mod delimited;
mod dialect;
mod json;
mod positions;
mod sheet;
mod text;

pub(crate) use positions::positions;
pub(crate) use sheet::Sheet;
pub(crate) use text::read;

use crate::ParseError;

/// In one row. A cell takes far more memory than its delimiter does.
const MAX_CELLS: usize = 100_000;

/// A stretch of a file, with its place counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) text: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl Field {
    pub(crate) fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { cause: cause.into(), line: self.line, column: self.column }
    }

    /// An error in its text, at its place in the file.
    pub(crate) fn within(&self, error: &ParseError) -> Fault {
        Fault { column: self.column + error.column() - 1, ..self.fault(error.cause()) }
    }

    /// Its text as the name of a column: `Misère Grundy` is `misere_grundy`.
    pub(crate) fn name(&self) -> String {
        let plain = self.text.trim_matches(is_blank).to_lowercase().replace('è', "e");
        plain.replace(|c| c == '-' || is_blank(c), "_")
    }
}

/// Why a file cannot be read, and where.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) cause: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}'
}
