//! How each format parts a line into cells.

use super::json::Objects;
use super::{Fault, Field, MAX_CELLS, delimited, is_blank};
use crate::report::escape;

pub(super) enum Dialect<'a> {
    Delimited(char),
    /// Two cells, parted by the last space.
    Spaced,
    Markdown,
    Latex,
    Json(Objects<'a>),
}

type Rows<'a> = Box<dyn Iterator<Item = Result<Vec<Field>, Fault>> + 'a>;

impl Dialect<'_> {
    pub(super) fn rows<'r>(&'r self, text: &'r str, first: usize) -> Rows<'r> {
        let lines = (first..).zip(text.lines());
        match self {
            Self::Delimited(delimiter) => Box::new(delimited::rows(text, *delimiter, first)),
            Self::Json(objects) => Box::new(objects.rows()),
            Self::Spaced => Box::new(lines.map(|(number, line)| {
                let content = line.split('#').next().unwrap_or("").trim_matches(is_blank);
                let cells =
                    content.rsplit_once(is_blank).map_or(vec![content], |(a, b)| vec![a, b]);
                Ok(fields(line, number, &cells, str::to_owned))
            })),
            Self::Markdown => Box::new(lines.filter_map(|(number, line)| {
                let mut cells = split_unescaped(line.trim_matches(is_blank), '|');
                let is_row = cells.len() > 1 && !line.chars().all(|c| "|-: ".contains(c));
                cells.pop_if(|last| last.is_empty());
                let cells = cells.strip_prefix(&[""]).unwrap_or(&cells);
                is_row.then(|| Ok(fields(line, number, cells, escape::from_markdown)))
            })),
            Self::Latex => Box::new(lines.filter_map(|(number, line)| {
                let cells = split_unescaped(line.trim_end().strip_suffix(r"\\")?, '&');
                Some(Ok(fields(line, number, &cells, escape::from_latex)))
            })),
        }
    }
}

fn split_unescaped(line: &str, mark: char) -> Vec<&str> {
    let mut escaped = false;
    let parts = line.split(|c| {
        let splits = c == mark && !escaped;
        escaped = c == '\\' && !escaped;
        splits
    });
    parts.take(MAX_CELLS).collect()
}

/// The `cells` are stretches of `line`, in order.
fn fields(line: &str, number: usize, cells: &[&str], read: fn(&str) -> String) -> Vec<Field> {
    let (mut counted, mut column) = (0, 1);
    let field = |cell: &&str| {
        let cell = cell.trim_matches(is_blank);
        let start = cell.as_ptr().addr() - line.as_ptr().addr();
        column += line[counted..start].chars().count();
        counted = start;
        Field { text: read(cell), line: number, column }
    };
    cells.iter().map(field).collect()
}
