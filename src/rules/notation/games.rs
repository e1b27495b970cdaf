//! The games of a table, some of which may be made only as they are needed.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::rules::heap::HeapGame;
use crate::rules::text::{ParseError, Span, characters};
use crate::runtime::error::Error;

/// Heap games in an order. A text is read as one game, as a code in which `?` stands for each digit, or
/// as `subtract-within-N`: every set within 1 to N that is not empty, in the order of the sets' bits.
///
/// ```
/// use nimtab::Games;
///
/// let games: Games = ["kayles".parse::<Games>()?, "subtract-within-2".parse()?].into_iter().collect();
/// let names: Vec<_> = games.each().map(|game| game.to_string()).collect();
/// assert_eq!(names, ["0.77", "subtract-1", "subtract-2", "subtract-1-2"]);
/// # Ok::<(), nimtab::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Games {
    parts: Arc<[Part]>,
    /// Whether they are one game that was named by itself, so that a table need not name it.
    is_single: bool,
}

#[derive(Clone, Debug)]
enum Part {
    Game(HeapGame),
    Within(u32),
}

impl Games {
    /// The largest N of `subtract-within-N`.
    const MAX_WITHIN: u32 = 32;

    /// Each game in turn.
    pub fn each(&self) -> impl Iterator<Item = HeapGame> + use<> {
        let parts = Arc::clone(&self.parts);
        (0..parts.len()).flat_map(move |place| {
            let part = parts[place].clone();
            (1..=part.count()).map(move |bits| match &part {
                Part::Game(game) => game.clone(),
                Part::Within(most) => {
                    let mut set = Vec::with_capacity(bits.count_ones() as usize);
                    set.extend((1..=*most as usize).filter(|member| bits >> (member - 1) & 1 == 1));
                    HeapGame::subtraction(set)
                }
            })
        })
    }

    /// How many there are.
    #[must_use]
    pub fn count(&self) -> u64 {
        self.parts.iter().map(Part::count).sum()
    }

    /// The same games as a list, whose table names each even if there is only one.
    #[must_use]
    pub fn listed(self) -> Self {
        Self { is_single: false, ..self }
    }

    pub(crate) fn single(&self) -> Option<&HeapGame> {
        self.named().next().filter(|_| self.is_single)
    }

    /// The games that are not those of a `subtract-within-N`.
    pub(crate) fn named(&self) -> impl Iterator<Item = &HeapGame> {
        self.parts
            .iter()
            .filter_map(|part| if let Part::Game(game) = part { Some(game) } else { None })
    }

    /// Refuses more games than a job can hold at once.
    pub(crate) fn require_few(&self, job: &str) -> Result<(), Error> {
        const MOST: u64 = 1 << 20;
        let cause = || format!("{job} takes at most {MOST} games, and these are {}", self.count());
        if self.count() <= MOST { Ok(()) } else { Err(Error::Limit(cause())) }
    }
}

impl Part {
    fn count(&self) -> u64 {
        if let Self::Within(most) = self { (1 << most) - 1 } else { 1 }
    }
}

impl FromStr for Games {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        const WITHIN: &str = "subtract-within-";
        let chars = characters(text);
        let pattern = Span::new(&chars).trim();
        let plain = |&c: &char| if c == ' ' || c == '_' { '-' } else { c.to_ascii_lowercase() };
        if !pattern.chars.iter().map(plain).take(WITHIN.len()).eq(WITHIN.chars()) {
            let games = Self::from(&HeapGame::matching(text)?[..]);
            return Ok(Self { is_single: games.count() == 1, ..games });
        }
        let (most, limit) = (pattern.skip(WITHIN.len()), Self::MAX_WITHIN);
        match u32::try_from(most.number("the largest number to subtract")?) {
            Ok(most) if (1..=limit).contains(&most) => {
                Ok(Self { parts: [Part::Within(most)].into(), is_single: false })
            }
            _ => most
                .fail(format!("in {WITHIN}N, N must be from 1 to {limit}, not {}", most.quoted())),
        }
    }
}

impl From<HeapGame> for Games {
    fn from(game: HeapGame) -> Self {
        Self { parts: [Part::Game(game)].into(), is_single: true }
    }
}

impl From<&[HeapGame]> for Games {
    fn from(games: &[HeapGame]) -> Self {
        Self { parts: games.iter().cloned().map(Part::Game).collect(), is_single: false }
    }
}

impl FromIterator<Self> for Games {
    fn from_iter<I: IntoIterator<Item = Self>>(lists: I) -> Self {
        let (mut parts, mut is_single) = (Vec::new(), true);
        for games in lists {
            parts.extend_from_slice(&games.parts);
            is_single &= games.is_single;
        }
        Self { is_single: is_single && parts.len() == 1, parts: parts.into() }
    }
}

/// The games and the sweeps, with spaces between them.
impl fmt::Display for Games {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().enumerate().try_for_each(|(place, part)| {
            f.write_str(if place == 0 { "" } else { " " })?;
            match part {
                Part::Game(game) => game.fmt(f),
                Part::Within(most) => write!(f, "subtract-within-{most}"),
            }
        })
    }
}
