//! The families of positions that have one member for each two sizes, and so fill a grid.

use std::fmt;

use super::built_in::{board, name};
use super::sized::sized;
use super::sized_names::SIZED_NAMES;
use crate::rules::Rules;
use crate::rules::boards::BoardGame;
use crate::rules::sprouts::Name;
use crate::rules::text::{ParseError, Span, characters};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Plane {
    /// The full rectangles.
    Boards(BoardGame),
    /// A tartan game, or a vector game of two heaps.
    Game(Rules),
    /// The Sprouts family L.
    Loops,
    /// The Sprouts family P.
    JoinedLoops,
}

impl Plane {
    /// Those that have a name.
    pub(crate) fn named() -> impl Iterator<Item = Self> {
        let games = SIZED_NAMES.into_iter().filter_map(|(name, ..)| Self::of_game(name)?.ok());
        let boards = [BoardGame::Cram, BoardGame::Aces].map(Self::Boards);
        boards.into_iter().chain(games).chain([Self::Loops, Self::JoinedLoops])
    }

    /// That of the game with this name; `None` if it is a game of another sort.
    pub(crate) fn of_game(name: &str) -> Option<Result<Self, ParseError>> {
        let board = BoardGame::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(name));
        let of_rules = |rules: Rules| match rules.dimensions() {
            2 => Ok(Self::Game(rules)),
            heaps => Err(ParseError::at(1, format!("a grid is of two heaps, and not of {heaps}"))),
        };
        board
            .map(|game| Ok(Self::Boards(game)))
            .or_else(|| Some(Rules::of_sizes(name)?.and_then(of_rules)))
    }

    /// The sizes of a position of this plane, if it is spelled as in a table.
    #[inline]
    pub(crate) fn sizes(&self, position: &str) -> Option<(u64, u64)> {
        let Self::Game(rules) = self else { return None };
        let (a, b) = position.strip_prefix(rules.prefix())?.split_once('x')?;
        Some((a.parse().ok()?, b.parse().ok()?))
    }

    /// The plane of a position, and its two sizes.
    pub(crate) fn locate(position: &str) -> Option<(Self, u64, u64)> {
        let chars = characters(position);
        let term = Span::new(&chars).trim();
        if let Some(found) = sized(term) {
            let (rules, sizes) = found.ok()?;
            return if let [a, b] = sizes[..] { Some((Self::Game(rules), a, b)) } else { None };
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
    pub(crate) fn member(&self, a: u64, b: u64) -> String {
        match self {
            Self::Boards(game) => format!("{}:{a}x{b}", game.name()),
            Self::Game(rules) => format!("{}{a}x{b}", rules.prefix()),
            Self::Loops => format!("{a}L{b}"),
            Self::JoinedLoops => format!("{a}P{b}"),
        }
    }

    /// The least size.
    pub(crate) fn first(&self) -> u64 {
        matches!(self, Self::Boards(_)).into()
    }

    /// Whether its list leaves out the members that are others with the sizes swapped, which its grid has.
    pub(crate) fn is_halved(&self) -> bool {
        match self {
            Self::Game(rules) => rules.prefix() == "wythoff:",
            _ => !self.is_of_sprouts(),
        }
    }

    pub(crate) fn is_of_sprouts(&self) -> bool {
        matches!(self, Self::Loops | Self::JoinedLoops)
    }

    /// What the first and the second size count.
    pub(crate) fn axes(&self) -> [&'static str; 2] {
        match self {
            Self::Boards(_) => ["Rows", "Columns"],
            Self::Game(rules) if rules.tartan().is_some() => ["Row", "Column"],
            Self::Game(_) => ["First heap", "Second heap"],
            Self::Loops | Self::JoinedLoops => ["x", "y"],
        }
    }

    /// The option by which `verify` is told of it.
    pub(crate) fn flag(&self) -> String {
        match self {
            Self::Boards(game) => format!("--game {}", game.name()),
            Self::Game(rules) => format!("--game {}", rules.prefix().trim_end_matches(':')),
            Self::Loops => "--family L".into(),
            Self::JoinedLoops => "--family P".into(),
        }
    }
}

impl fmt::Display for Plane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boards(game) => write!(f, "the rectangles of {}", game.title()),
            Self::Game(rules) => {
                let name = rules.prefix().trim_end_matches(':');
                let known = SIZED_NAMES.into_iter().find(|known| known.0 == name);
                f.write_str(known.map_or(name, |(.., title)| title))
            }
            Self::Loops => f.write_str("the Sprouts positions xLy"),
            Self::JoinedLoops => f.write_str("the Sprouts positions xPy"),
        }
    }
}
