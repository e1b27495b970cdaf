//! Tables and lists as people save them.

mod delimited;
mod json;
mod positions;
mod sheet;

pub(crate) use positions::positions;
pub(crate) use sheet::Sheet;

use crate::ParseError;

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

/// The text of a file in UTF-8 or UTF-16, with LF line ends. Bytes of any other encoding become
/// U+FFFD: harmless in a comment or a spare column, and reported in a position.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (units, odd) = bytes.as_chunks();
        let units: Vec<_> =
            units.iter().map(|&pair| unit(pair)).chain(odd.iter().map(|_| 0xfffd)).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    text.trim_start_matches('\u{feff}')
        .trim_end_matches('\u{1a}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}'
}
