//! Finds the table in a file, in any format that nimtab writes or a spreadsheet saves.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::delimited::DELIMITERS;
use super::dialect::Dialect;
use super::field::{Fault, Field, Line, content, is_blank, offset};
use super::grid::{Keys, Unrolling};
use super::json::Objects;
use super::title::{self, Key};
use super::{database, terms};
use crate::formats::format::Format;
use crate::rules::notation::Author;
use crate::rules::text::suggestion;

/// The most lines that may stand above a table, not counting comments and blank lines.
const TITLE_LINES: usize = 100;

pub(crate) struct Sheet<'a> {
    /// The [name](Field::name) of each column.
    pub(crate) names: Vec<String>,
    /// The line of the header, or of the first row if there is none.
    pub(crate) line: usize,
    /// False for a sequence, whose columns are given the names `n` and `a(n)`.
    pub(crate) has_header: bool,
    /// What stands above that line.
    above: &'a str,
    text: &'a str,
    dialect: Dialect<'a>,
    unrolling: Option<Unrolling>,
}

impl<'a> Sheet<'a> {
    /// The table under the first line whose names `is_header` accepts. JSON and a database say
    /// what their columns are, and are returned whatever those are.
    pub(crate) fn headed(
        text: &'a str,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Option<Self>, Fault> {
        if let Some(objects) = Objects::read(text).transpose()? {
            let names = objects.names.clone();
            return Ok(Some(Self::new(text, (1, text), names, Dialect::Json(objects))));
        }
        let headed = first_lines(text).find_map(|start| {
            let dialects = DELIMITERS.map(Dialect::Delimited).into_iter();
            dialects.chain([Dialect::Markdown, Dialect::Latex]).find_map(|dialect| {
                let mut names: Vec<_> = cells(&dialect, start)?.iter().map(Field::name).collect();
                while names.pop_if(|last| last.is_empty()).is_some() {}
                let sheet = is_header(&names).then(|| Self::new(text, start, names, dialect))?;
                (!start.1.trim_start().starts_with('#') || sheet.is_numbered(&is_header))
                    .then_some(sheet)
            })
        });
        Ok(headed.or_else(|| database::starts_with_heading(text).then(|| Self::of_database(text))))
    }

    /// A database of SPOTS or GLOP. Without a heading, its lines are positions and their nimbers.
    pub(crate) fn of_database(text: &'a str) -> Self {
        Self::new(text, (1, text), database::names(text), Dialect::Database)
    }

    /// The sequence that starts at the first line of data: lines of two numbers, or terms. One line
    /// of two numbers and a comma could be either, and is refused unless terms are `expected`.
    pub(crate) fn of_sequence(text: &'a str, expected: bool) -> Option<Result<Self, Fault>> {
        first_lines(text)
            .find(|(_, line)| terms::is_marked(line) || title::starts_with_number(line))?;
        let start = first_lines(text).find(|(_, line)| {
            terms::is_marked(line) || has_content(line) && title::starts_like_data(line)
        })?;
        let mut later = text[offset(start.1, text)..].lines().skip(1);
        let is_alone = later.all(|line| content(line).is_empty());
        let width = |dialect: &Dialect| {
            let row = cells(dialect, start).filter(|row| row[0].number().is_ok());
            row.map_or(0, |row| row.iter().filter(|cell| !cell.text.is_empty()).count())
        };
        // A row of very many cells is refused, so terms are counted apart.
        let first = content(start.1).trim_end_matches(',');
        let has_many = title::words(first).nth(2).is_some() && terms::split(first).nth(2).is_some();
        let dialect =
            match [';', '\t', ','].into_iter().find(|&c| width(&Dialect::Delimited(c)) > 1) {
                _ if terms::is_marked(start.1) => Dialect::Terms,
                Some(',') | None if has_many => Dialect::Terms,
                Some(',') if is_alone && expected => Dialect::Terms,
                Some(delimiter) => Dialect::Delimited(delimiter),
                None if is_alone && width(&Dialect::Spaced) == 1 => Dialect::Terms,
                None => Dialect::Spaced,
            };
        let names = ["n", "a(n)"].map(String::from).into();
        let sheet = Self { has_header: false, ..Self::new(text, start, names, dialect) };
        let names_columns = sheet.last_title().is_some_and(|title| title.text.contains(','));
        if is_alone && !names_columns && matches!(sheet.dialect, Dialect::Delimited(',')) {
            return Some(Err(sheet.fault(
                "these two numbers may be n and a(n), or two terms: part a row with a space, as in \
                 `5 4`, and put terms in brackets, as in `[5, 4]`",
            )));
        }
        Some(Ok(sheet))
    }

    /// The index of the first term, where an entry of the OEIS gives it.
    pub(crate) fn offset(&self) -> Option<Field> {
        let lines = self.above.lines().chain(self.text.lines());
        matches!(self.dialect, Dialect::Terms).then(|| terms::offset(lines))?
    }

    fn new(whole: &'a str, start: (usize, &str), names: Vec<String>, dialect: Dialect<'a>) -> Self {
        let (above, text) = whole.split_at(offset(start.1, whole));
        Self { names, line: start.0, has_header: true, above, text, dialect, unrolling: None }
    }

    /// Reads it as a grid: each of its cells is a row, whose keys have these names.
    pub(crate) fn unroll(&mut self, key_names: &[&str], keys: Keys) {
        let names = key_names.iter().map(ToString::to_string).chain([self.names[0].clone()]);
        let names = names.collect();
        let (header, has_games) =
            (std::mem::replace(&mut self.names, names), key_names[0] == "game");
        self.unrolling = Some(Unrolling { header, keys, has_games });
    }

    pub(crate) fn is_grid(&self) -> bool {
        self.unrolling.is_some()
    }

    /// The first cell of each row under the header.
    pub(crate) fn first_cells(&self) -> impl Iterator<Item = Field> {
        let cells = self.lines().filter_map(|line| match line {
            Ok(Line::Row(row)) => row.into_iter().next(),
            _ => None,
        });
        cells.filter(|cell| !cell.text.is_empty() && cell.name() != self.names[0])
    }

    /// Whether a header that starts with `#` is one and no comment: the line under it is then a
    /// row with a cell for that first column too.
    fn is_numbered(&self, is_header: impl Fn(&[String]) -> bool) -> bool {
        match self.lines().nth(1) {
            Some(Ok(Line::Row(row))) => {
                let names: Vec<_> = row.iter().map(Field::name).collect();
                is_header(&self.names[..row.len().min(self.names.len())]) && !is_header(&names)
            }
            _ => true,
        }
    }

    /// Who wrote the table, as far as its header shows.
    pub(crate) fn author(&self) -> Author {
        match self.dialect {
            Dialect::Database => Author::SproutsProgram,
            _ => Author::of_header(&self.names),
        }
    }

    /// The nearest format that nimtab writes.
    pub(crate) fn format(&self) -> Format {
        match self.dialect {
            Dialect::Delimited('\t') => Format::Tsv,
            Dialect::Delimited(_) | Dialect::Database => Format::Csv,
            Dialect::Spaced => Format::Bfile,
            Dialect::Terms => Format::Terms,
            Dialect::Markdown => Format::Markdown,
            Dialect::Latex => Format::Latex,
            Dialect::Json(_) => Format::Json,
        }
    }

    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|column| column == name)
    }

    /// For a check that reads only the first column of each of these names, and would pass over a
    /// false cell in a second one.
    pub(crate) fn refuse_repeated(&self, read: &[&str]) -> Result<(), Fault> {
        let count = |name: &str| self.names.iter().filter(|column| *column == name).count();
        read.iter().find(|name| count(name) > 1).map_or(Ok(()), |name| {
            Err(self.fault(format!("two columns are named `{name}`: rename or remove one")))
        })
    }

    /// A fault of the table as a whole.
    pub(crate) fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { cause: cause.into(), line: self.line, column: 1 }
    }

    /// The cell of a row that must have it.
    pub(crate) fn cell<'r>(&self, row: &'r [Field], place: usize) -> Result<&'r Field, Fault> {
        let missing = || row[row.len() - 1].fault(format!("this row has no {}", self.names[place]));
        match row.get(place).ok_or_else(missing)? {
            cell if cell.is_absent => Err(cell.fault(format!(
                "this row has no `{}`, which the first row has; an empty cell is null",
                self.names[place]
            ))),
            cell => cell.refuse_hash().map(|()| cell),
        }
    }

    /// As [`cell`](Self::cell), for one that may not be empty.
    pub(crate) fn key<'r>(&self, row: &'r [Field], place: usize) -> Result<&'r Field, Fault> {
        let key = self.cell(row, place)?;
        let missing = || key.fault(format!("this row has no {}", self.names[place]));
        if key.text.is_empty() { Err(missing()) } else { Ok(key) }
    }

    /// Without the blank rows, and without the header wherever it stands. A line outside the
    /// table that looks like a row is a fault, and so is text beyond the last column.
    pub(crate) fn rows(&self, key: Key) -> impl Iterator<Item = Result<Vec<Field>, Fault>> {
        let misplaced = self.lines_above().find(|&start| {
            let is_row = cells(&self.dialect, start).is_some_and(|cells| key.is_in(&cells));
            self.has_header && (is_row || key.starts(start.1, key.suffices))
        });
        let misplaced = misplaced.map(|(line, _)| {
            let what = if key.suffices { "position" } else { "row" };
            let cause = format!("this {what} stands above the header in line {}", self.line);
            Err(Fault { cause, line, column: 1 })
        });
        // In a list of positions, every other column is spare.
        let in_comment =
            (key.suffices && key.place > 0).then(|| self.refuse_rows_in_comments(key).err());
        let faults = misplaced.into_iter().chain(in_comment.flatten().map(Err));
        faults.chain(self.lines().filter_map(move |line| match line {
            Ok(Line::Row(row)) if self.is_header(&row) || is_empty(&row) => None,
            Ok(Line::Row(row)) => Some(self.within_width(row)),
            Ok(Line::Text(text)) => key.starts(&text.text, true).then(|| {
                Err(text.fault("this line starts like a row, but has not the markup of one"))
            }),
            Err(fault) => Some(Err(fault)),
        }))
    }

    /// The lines of words above the table, and in Markdown or LaTeX also between and after tables.
    pub(crate) fn titles(&self) -> impl Iterator<Item = Field> {
        let is_marked_up = matches!(self.dialect, Dialect::Markdown | Dialect::Latex);
        let above = self.lines_above().filter(move |&(number, line)| {
            !is_marked_up || self.dialect.lines(line, number, &[]).next().is_some()
        });
        let above = above.map(|(line, text)| Field::at(line, 1, content(text)));
        let below = self.lines().take_while(move |_| is_marked_up);
        above.chain(below.filter_map(|line| match line {
            Ok(Line::Text(text)) => Some(text),
            _ => None,
        }))
    }

    /// For a table whose first column is not read, and so may hold any text. A line such as
    /// `#2,2,7` is then a comment, or a row whose first cell is `#2`.
    pub(crate) fn refuse_rows_in_comments(&self, key: Key) -> Result<(), Fault> {
        let is_word = |line: &str| {
            let rest = line.trim_start_matches(is_blank).strip_prefix('#');
            rest.is_some_and(|rest| !rest.starts_with(' '))
        };
        let doubtful = self.rows_in_comments(key).find(|(_, line)| is_word(line));
        let Some((line, _)) = doubtful else { return Ok(()) };
        let row = match self.dialect {
            Dialect::Markdown => "start a row with `|`",
            _ => "put the first cell of a row in double quotes",
        };
        let cause = format!(
            "this may be a comment or a row: leave a space after the `#` of a comment, and {row}"
        );
        Err(Fault { cause, line, column: 1 })
    }

    /// The comment lines below the header that would be rows without their mark.
    fn rows_in_comments(&self, key: Key) -> impl Iterator<Item = (usize, &str)> {
        let mark = match self.dialect {
            Dialect::Delimited(_) | Dialect::Markdown if self.has_header => Some('#'),
            Dialect::Latex => Some('%'),
            _ => None,
        };
        // A quoted cell may go on over several lines, and those are no comments.
        let in_quotes = LazyCell::new(|| {
            let cells = self.lines().flat_map(|line| match line {
                Ok(Line::Row(row)) => row,
                _ => Vec::new(),
            });
            let later_lines = |cell: Field| (cell.line + 1..).take(cell.text.matches('\n').count());
            cells.flat_map(later_lines).collect::<HashSet<_>>()
        });
        (self.line..).zip(self.text.lines()).skip(1).filter(move |&(number, line)| {
            let rest = mark.and_then(|mark| line.trim_start_matches(is_blank).strip_prefix(mark));
            let Some(rest) = rest else { return false };
            let rest = rest.trim_start_matches(['#', '%']);
            // A row of a grid starts with a number or a code, whatever its keys.
            let reads = |cell: &Field| cell.text.starts_with(|c: char| c.is_ascii_digit());
            let key = if self.is_grid() { Key { place: 0, reads, suffices: false } } else { key };
            self.dialect.lines(line, number, &self.names).next().is_none()
                && cells(&self.dialect, (number, rest)).is_some_and(|cells| key.is_in(&cells))
                && !in_quotes.contains(&number)
        })
    }

    /// In words, what was not read. `read` has the places of the columns that were,
    /// and `known` the names that a column may have been meant to have.
    pub(crate) fn unread(&self, key: Key, read: &[usize], known: &[&str]) -> Vec<String> {
        let spare = self.names.iter().enumerate().filter(|(place, _)| !read.contains(place));
        let columns = spare.map(|(place, name)| match &name[..] {
            "" => format!("column {}, which has no name", place + 1),
            _ => format!("`{name}`{}", suggestion(name, known.iter().copied())),
        });
        let beside = if let Dialect::Json(json) = &self.dialect { &json.beside[..] } else { &[] };
        let beside = beside.iter().map(|key| format!("`{key}` beside the rows"));
        let titles: Vec<_> = self.titles().map(|title| title.line).collect();
        let titles = lines_in_words(&titles).map(|lines| format!("the text in {lines}"));
        let comments: Vec<_> = self.rows_in_comments(key).map(|(number, _)| number).collect();
        let comments = lines_in_words(&comments)
            .map(|lines| format!("what looks like a row in the comment in {lines}"));
        columns.chain(beside).chain(titles).chain(comments).collect()
    }

    /// The last line above the table, which may name the columns of a sequence.
    pub(crate) fn last_title(&self) -> Option<Field> {
        self.lines_above().last().map(|(line, text)| Field::at(line, 1, content(text)))
    }

    fn lines(&self) -> Box<dyn Iterator<Item = Result<Line, Fault>> + '_> {
        let lines = |names| self.dialect.lines(self.text, self.line, names);
        match &self.unrolling {
            Some(grid) => Box::new(grid.lines(lines(&grid.header), self.line)),
            None => lines(&self.names),
        }
    }

    fn lines_above(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.above.lines()).filter(|(_, line)| has_content(line))
    }

    fn is_header(&self, row: &[Field]) -> bool {
        let is_named = |(cell, name): (&Field, &String)| {
            !cell.text.starts_with(|c: char| c.is_ascii_digit()) && cell.name() == *name
        };
        row.iter().zip(&self.names).all(is_named)
            && row.get(self.names.len()..).is_some_and(is_empty)
    }

    /// Such text is often the end of a number that has a comma in it, or of a Sprouts string whose
    /// `|` is not escaped.
    fn within_width(&self, row: Vec<Field>) -> Result<Vec<Field>, Fault> {
        let spare = row.iter().skip(self.names.len()).find(|cell| !cell.text.is_empty());
        let Some(spare) = spare else { return Ok(row) };
        spare.refuse_hash()?;
        let (text, last) = (spare.quoted(), self.names.last().map_or("", |name| name));
        Err(spare.fault(if self.has_header {
            format!(
                "this row has more cells than the header: {text} stands beyond the last column, \
                 `{last}`; name its column, or start a comment with #"
            )
        } else {
            format!("this row has more cells than n and a(n): {text}; a comment starts with #")
        }))
    }
}

/// The lines at which a table may start, with their numbers.
fn first_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut titles = 0;
    (1..).zip(text.split_inclusive('\n')).take_while(move |(_, line)| {
        titles += usize::from(has_content(line));
        titles <= TITLE_LINES
    })
}

fn has_content(line: &str) -> bool {
    let content = content(line);
    !content.starts_with('%') && content.contains(|c| !is_blank(c) && !DELIMITERS.contains(&c))
}

/// Of one line, read by itself.
fn cells(dialect: &Dialect, (number, line): (usize, &str)) -> Option<Vec<Field>> {
    match dialect.lines(line, number, &[]).next()? {
        Ok(Line::Row(cells)) if !cells.is_empty() => Some(cells),
        _ => None,
    }
}

fn is_empty(cells: &[Field]) -> bool {
    cells.iter().all(|cell| cell.text.is_empty() && !cell.is_absent)
}

pub(crate) fn lines_in_words(numbers: &[usize]) -> Option<String> {
    const NAMED: usize = 10;
    let named: Vec<_> = numbers.iter().take(NAMED).map(usize::to_string).collect();
    Some(match numbers.len() {
        0 => return None,
        1 => format!("line {}", named[0]),
        2..=NAMED => format!("lines {}", named.join(", ")),
        count => format!("lines {} and {} more", named.join(", "), count - NAMED),
    })
}
