//! The families of positions that have one member for each two sizes, and so fill a grid.

use std::fmt;

use super::built_in::{board, name, wythoff};
use super::game::is_wythoff;
use crate::rules::boards::BoardGame;
use crate::rules::sprouts::Name;
use crate::rules::text::{Span, characters};
use crate::rules::wythoff::Pair;

/// In each of them, the two sizes may be swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plane {
    /// The full rectangles.
    Boards(BoardGame),
    Wythoff,
    /// The Sprouts family L.
    Loops,
    /// The Sprouts family P.
    JoinedLoops,
}

impl Plane {
    pub(crate) const ALL: [Self; 5] = [
        Self::Boards(BoardGame::Cram),
        Self::Boards(BoardGame::Aces),
        Self::Wythoff,
        Self::Loops,
        Self::JoinedLoops,
    ];

    /// That of the game with this name.
    pub(crate) fn of_game(name: &str) -> Option<Self> {
        let board = BoardGame::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(name));
        board
            .map(Self::Boards)
            .or(is_wythoff(Span::new(&characters(name))).then_some(Self::Wythoff))
    }

    /// The plane of a position, and its two sizes.
    pub(crate) fn locate(position: &str) -> Option<(Self, u64, u64)> {
        let chars = characters(position);
        let term = Span::new(&chars).trim();
        if let Some(pair) = wythoff(term) {
            return pair.ok().map(|Pair(a, b)| (Self::Wythoff, a, b));
        }
        if let Some(board) = board(term) {
            let board =
                board.ok().filter(|board| board.is_full() && board.rows * board.columns > 0)?;
            return Some((Self::Boards(board.game), board.rows as u64, board.columns as u64));
        }
        match name(term).ok()?? {
            Name::L(x, y) => Some((Self::Loops, x.into(), y.into())),
            Name::P(x, y) => Some((Self::JoinedLoops, x.into(), y.into())),
            Name::S(_) | Name::A(_) => None,
        }
    }

    /// The text of the position with these sizes.
    pub(crate) fn member(self, a: u64, b: u64) -> String {
        match self {
            Self::Boards(game) => format!("{}:{a}x{b}", game.name()),
            Self::Wythoff => format!("wythoff:{a}x{b}"),
            Self::Loops => format!("{a}L{b}"),
            Self::JoinedLoops => format!("{a}P{b}"),
        }
    }

    /// The least size.
    pub(crate) fn first(self) -> u64 {
        matches!(self, Self::Boards(_)).into()
    }

    pub(crate) fn is_of_sprouts(self) -> bool {
        matches!(self, Self::Loops | Self::JoinedLoops)
    }

    /// What the first and the second size count.
    pub(crate) fn axes(self) -> [&'static str; 2] {
        match self {
            Self::Boards(_) => ["Rows", "Columns"],
            Self::Wythoff => ["First heap", "Second heap"],
            Self::Loops | Self::JoinedLoops => ["x", "y"],
        }
    }

    /// The option by which `verify` is told of it.
    pub(crate) fn flag(self) -> String {
        match self {
            Self::Boards(game) => format!("--game {}", game.name()),
            Self::Wythoff => "--game wythoff".into(),
            Self::Loops => "--family L".into(),
            Self::JoinedLoops => "--family P".into(),
        }
    }
}

impl fmt::Display for Plane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boards(game) => write!(f, "the rectangles of {}", game.title()),
            Self::Wythoff => f.write_str("Wythoff's game"),
            Self::Loops => f.write_str("the Sprouts positions xLy"),
            Self::JoinedLoops => f.write_str("the Sprouts positions xPy"),
        }
    }
}
