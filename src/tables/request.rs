//! What is asked of a table, whatever its kind.

use super::condition::Condition;
use super::layout::Layout;
use super::shard::Shard;

#[derive(Clone, Default)]
pub(crate) struct Request {
    pub(crate) conditions: Vec<Condition>,
    /// Whether only the first row of each game that meets them is wanted.
    pub(crate) is_first: bool,
    /// The conditions of the rows that stand out.
    pub(crate) marks: Vec<Condition>,
    pub(crate) layout: Option<Layout>,
    pub(crate) shard: Option<Shard>,
    /// Whether the report is to have a certificate.
    pub(crate) proves: bool,
    pub(crate) view: View,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum View {
    #[default]
    Table,
    /// Each n with its term; or with conditions, each k with the n of the k-th row that meets them.
    Sequence,
    /// Sentences, in text or in LaTeX.
    Prose { is_latex: bool },
}

impl Request {
    /// Whether some rows may be left out.
    pub(crate) fn chooses(&self) -> bool {
        !self.conditions.is_empty() || self.is_first
    }

    /// What of it cannot go together, in words.
    pub(super) fn clash(&self) -> Option<&'static str> {
        let (is_prose, is_styled) = (
            matches!(self.view, View::Prose { .. }),
            self.layout.is_some() || !self.marks.is_empty(),
        );
        if self.shard.is_some() && (self.chooses() || is_styled || is_prose) {
            Some(
                "a shard is a table of all its rows: give --where, --first, --mark and a layout to \
                 `merge`, and --explain a --format",
            )
        } else if is_prose && is_styled {
            Some("--explain writes sentences, which have no layout and no marks")
        } else if self.layout.is_some() && self.is_first {
            Some("--first leaves one row of each game, and so nothing to lay out")
        } else if self.layout.is_some() && self.view == View::Sequence && self.chooses() {
            Some("the antidiagonals of a grid have no gaps: leave out --where")
        } else {
            None
        }
    }
}
