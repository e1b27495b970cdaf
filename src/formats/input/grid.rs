//! Reads a grid as a table with a row for each of its cells.

use std::iter::once;

use super::field::{Fault, Field, Line};

/// The keys of a cell, from the labels of its row and of its column.
pub(crate) type Keys = Box<dyn Fn(&Field, &Field) -> Result<Vec<Field>, Fault>>;

pub(super) struct Unrolling {
    /// The [names](Field::name) in the first header: that of the value, and the labels.
    pub(super) header: Vec<String>,
    pub(super) keys: Keys,
    /// Whether the label of a row is a game.
    pub(super) has_games: bool,
}

impl Unrolling {
    /// The rows of the cells in these lines. A later header starts another band, with its own labels.
    /// The first header is that of the line `first`, if it is none of the lines.
    pub(super) fn lines<'r>(
        &'r self,
        lines: impl Iterator<Item = Result<Line, Fault>> + 'r,
        first: usize,
    ) -> impl Iterator<Item = Result<Line, Fault>> + 'r {
        let mut header: Vec<_> = self.header.iter().map(|name| Field::at(first, 1, name)).collect();
        let mut lines = lines.peekable();
        let bands = std::iter::from_fn(move || {
            let mut row = match lines.next()? {
                Ok(Line::Row(row)) => row,
                other => return Some(vec![other]),
            };
            if self.is_header(&row, &header) && (!self.has_games || lines.peek().is_some()) {
                while row.pop_if(|last| last.text.is_empty()).is_some() {}
                header = row;
                return Some(Vec::new());
            }
            let is_last = !matches!(lines.peek(), Some(Ok(Line::Row(next))) if !self.is_header(next, &header));
            Some(self.cells(&header, &row, is_last).unwrap_or_else(|fault| vec![Err(fault)]))
        });
        bands.flatten()
    }

    /// `grundy` is a value and a game. So among games, a header must repeat the labels of the one
    /// `before` it, or count on from them. Only `grundy,0` is true as a row and repeats a header too.
    fn is_header(&self, row: &[Field], before: &[Field]) -> bool {
        let numbers = |row: &[Field]| -> Vec<_> {
            row[1..].iter().map_while(|label| label.number().ok()).collect()
        };
        let follows = || {
            let is_itself = row[0].line == before[0].line;
            let (labels, before) = (numbers(row), numbers(before));
            let mut all = before.last().into_iter().chain(&labels);
            let first = all.next().copied().unwrap_or_default();
            labels == before && (is_itself || labels != [0])
                || !labels.is_empty() && all.zip(1..).all(|(&n, k)| n.checked_sub(first) == Some(k))
        };
        row.first().is_some_and(|cell| cell.name() == self.header[0])
            && (!self.has_games || follows())
    }

    /// A row that has lost a cell has shifted the later ones, so only the last row may be short.
    fn cells(
        &self,
        header: &[Field],
        row: &[Field],
        is_last: bool,
    ) -> Result<Vec<Result<Line, Fault>>, Fault> {
        if row.iter().all(|cell| cell.text.is_empty()) {
            return Ok(Vec::new());
        } else if let Some(spare) = row.iter().skip(header.len()).find(|cell| !cell.text.is_empty())
        {
            let text = spare.quoted();
            return Err(spare.fault(format!("{text} stands beyond the last column of this grid")));
        } else if let Some(label) = header.get(row.len()).filter(|_| !is_last) {
            let cause = format!(
                "this row has no cell under {}; a blank one must be there too",
                label.quoted()
            );
            return Err(row[row.len() - 1].fault(cause));
        }
        let cell = |(label, cell): (&Field, &Field)| {
            label.number()?;
            let keys = (self.keys)(&row[0], label)?.into_iter();
            let keys = keys.map(|key| Field { line: cell.line, ..key });
            Ok(Line::Row(keys.chain(once(cell.clone())).collect()))
        };
        Ok(header.iter().zip(row).skip(1).map(cell).collect())
    }
}
