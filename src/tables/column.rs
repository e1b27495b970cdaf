//! What a column of a table is: its name, its role, and how its cells are read.

use crate::engines::columns::Column;
use crate::formats::Cell;
use crate::formats::input::{Fault, Field};
use crate::rules::heap::HeapGame;

/// A column of a kind of table, with the computation of its cell in a row of type `R`.
pub(crate) struct Entry<R> {
    pub(crate) spec: ColumnSpec,
    pub(crate) cell: fn(&R) -> Cell<'static>,
}

pub(crate) const fn entry<R>(spec: ColumnSpec, cell: fn(&R) -> Cell<'static>) -> Entry<R> {
    Entry { spec, cell }
}

pub(crate) type Spec = &'static ColumnSpec;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ColumnSpec {
    pub(crate) name: &'static str,
    /// The other names that people give it.
    pub(crate) aliases: &'static [&'static str],
    pub(crate) role: Role,
    pub(crate) content: Content,
    pub(crate) blank: Blank,
    /// The title of its axis in a picture, or nothing if it is not drawn.
    pub(crate) axis: &'static str,
    /// Of the columns that a table has, a picture shows one with the least of these ranks.
    pub(crate) axis_rank: u8,
    /// If a b-file can hold it. Of the columns that were asked for, that holds the one of least rank.
    pub(crate) term_rank: Option<u8>,
    /// If it is a value of a position.
    pub(crate) value: Option<Column>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Role {
    /// Says what a row is about. A line is known for a row by a cell that passes this test.
    Key(fn(&Field) -> bool),
    /// Says more of what a row is about.
    Subkey,
    /// A subkey that a table or a row may lack.
    Qualifier,
    /// Is computed, and `verify` checks it.
    Result,
    /// Is not checked, as a time or a citation is not.
    Remark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    Number,
    /// `P` or `N`, which a sequence writes as 0 or 1.
    Outcome,
    Words(&'static [&'static str]),
    Text,
    Other(fn(&Field) -> Result<Cell<'static>, Fault>),
    /// A figure as its source prints it, where even `?` is text.
    Quoted,
}

/// When a cell is empty, which then says that there is no such thing.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Blank {
    Never,
    Anywhere,
    /// Where the column with this name has one of these words.
    Beside(&'static str, &'static [&'static str]),
}

pub(crate) const fn key(name: &'static str, test: fn(&Field) -> bool) -> ColumnSpec {
    ColumnSpec::new(name, Role::Key(test), Content::Text)
}

/// A key that is a whole number.
pub(crate) const fn index(name: &'static str) -> ColumnSpec {
    ColumnSpec { content: Content::Number, ..key(name, |field| field.number().is_ok()) }
}

pub(crate) const fn subkey(name: &'static str, content: Content) -> ColumnSpec {
    ColumnSpec::new(name, Role::Subkey, content)
}

pub(crate) const fn result(name: &'static str, content: Content) -> ColumnSpec {
    ColumnSpec::new(name, Role::Result, content)
}

/// A result that is a whole number, with the title of its axis.
pub(crate) const fn number(name: &'static str, axis: &'static str) -> ColumnSpec {
    result(name, Content::Number).axis(axis)
}

pub(crate) const fn remark(name: &'static str, content: Content) -> ColumnSpec {
    ColumnSpec::new(name, Role::Remark, content)
}

/// The column of a game's code, wherever it is the key.
pub(crate) const CODE: ColumnSpec = ColumnSpec::new(
    "code",
    Role::Key(|field| read_game(field).is_ok()),
    Content::Other(|field| Ok(Cell::text(read_game(field)?.to_string()))),
)
.aliases(&["game"])
.axis("Game");

/// The column of a position, wherever it is the key.
pub(crate) const POSITION: ColumnSpec = key("position", Field::is_position).axis("Position");

impl ColumnSpec {
    const fn new(name: &'static str, role: Role, content: Content) -> Self {
        Self {
            name,
            aliases: &[],
            role,
            content,
            blank: Blank::Never,
            axis: "",
            axis_rank: u8::MAX,
            term_rank: None,
            value: None,
        }
    }

    pub(crate) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub(crate) const fn blank(self, blank: Blank) -> Self {
        Self { blank, ..self }
    }

    pub(crate) const fn axis(self, axis: &'static str) -> Self {
        Self { axis, ..self }
    }

    pub(crate) const fn axis_rank(self, axis_rank: u8) -> Self {
        Self { axis_rank, ..self }
    }

    pub(crate) const fn term_rank(self, rank: u8) -> Self {
        Self { term_rank: Some(rank), ..self }
    }

    pub(crate) fn is_result(&self) -> bool {
        matches!(self.role, Role::Result)
    }

    pub(crate) fn is_remark(&self) -> bool {
        matches!(self.role, Role::Remark)
    }

    /// Whether it says what a row is about.
    pub(crate) fn is_key(&self) -> bool {
        !matches!(self.role, Role::Result | Role::Remark)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    /// Its place in a header.
    pub(crate) fn place(&self, header: &[String]) -> Option<usize> {
        self.names().find_map(|name| header.iter().position(|other| other == name))
    }

    /// The words that its cells may be, if they are words.
    pub(crate) fn words(&self) -> &'static [&'static str] {
        match self.content {
            Content::Outcome => &["P", "N"],
            Content::Words(words) => words,
            _ => &[],
        }
    }

    /// The cell that nimtab writes for what the field states.
    pub(crate) fn read(&self, field: &Field) -> Result<Cell<'static>, Fault> {
        match (self.content, &*field.text) {
            (Content::Text, "") if self.is_remark() => Ok(Cell::text("")),
            (Content::Quoted, text) => Ok(quoted(text)),
            (_, "") => Ok(Cell::Empty),
            // R writes an empty cell as NA.
            (_, "?" | "NA") if !self.is_key() => Ok(Cell::Unknown),
            (Content::Number, _) => field.number().map(Cell::Number),
            (Content::Text, _) => Ok(Cell::text(field.unguarded().to_owned())),
            (Content::Other(read), _) => read(field),
            (Content::Outcome | Content::Words(_), text) => {
                let find =
                    |text: &str| self.words().iter().find(|word| word.eq_ignore_ascii_case(text));
                let word = find(text).or_else(|| find(&field.name()));
                word.map(|&word| Cell::text(word))
                    .ok_or_else(|| field.expected(&self.words().join(" or ")))
            }
        }
    }

    /// As [`read`](Self::read), but an outcome may be written as in a sequence.
    pub(crate) fn read_term(&self, field: &Field) -> Result<Cell<'static>, Fault> {
        match (self.content, field.number()) {
            (Content::Outcome, Ok(term @ (0 | 1))) => Ok(Cell::text(self.words()[term as usize])),
            (Content::Outcome, Ok(_)) => Err(field.expected("1 for N or 0 for P")),
            _ => self.read(field),
        }
    }
}

/// The cell of a column whose content is [`Content::Quoted`].
pub(crate) fn quoted(text: &str) -> Cell<'static> {
    if text == "?" { Cell::text("?") } else { Cell::shown_as(text).into_owned() }
}

/// The column with this name or alias.
pub(crate) fn named(specs: &[Spec], name: &str) -> Option<Spec> {
    specs.iter().copied().find(|spec| spec.names().any(|other| other == name))
}

/// The one of these columns that a b-file holds.
pub(crate) fn term_among(specs: &[Spec]) -> Option<Spec> {
    let best = specs.iter().filter_map(|spec| spec.term_rank).min()?;
    let mut terms = specs.iter().copied().filter(|spec| spec.term_rank == Some(best));
    terms.next().filter(|_| terms.next().is_none())
}

pub(crate) fn read_game(field: &Field) -> Result<HeapGame, Fault> {
    field.code().parse().map_err(|error| field.within(&error))
}
