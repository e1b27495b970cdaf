//! What the caller knows of a table that the table does not say.

use crate::engines::columns::Column;
use crate::rules::heap::HeapGame;
use crate::rules::notation::{Parser, Plane};
use crate::rules::sprouts::Family;
use crate::rules::text::ParseError;
use crate::runtime::error::Error;
use crate::tables::series::Series;
use crate::tables::stated::Hints;
use crate::tables::value_columns::spec_of;
use crate::value::Play;

/// A family of Sprouts positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SproutsFamily {
    /// The starts.
    S,
    /// The starts with two spots joined.
    A,
    /// The loops xLy, as a grid or by its antidiagonals.
    L,
    /// The same for xPy.
    P,
}

/// The options of [`Solver::verify`](crate::Solver::verify).
///
/// A table whose rows name their own games needs none. A table of heaps does not name its game, and
/// a b-file or terms say nothing of what they list: what these options leave open is then guessed.
/// Of [`game`](Self::game), [`family`](Self::family) and [`census`](Self::census), the last holds.
///
/// ```
/// use nimtab::{Solver, VerifyOptions};
///
/// let options = VerifyOptions::new().game("grundy".parse()?).condition("outcome=P")?;
/// assert!(Solver::new()?.verify("0, 1, 2, 4, 7, 10, 20", &options)?.is_confirmed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct VerifyOptions {
    pub(crate) hints: Hints,
    pub(crate) limit: Option<u64>,
    pub(crate) play: Option<Play>,
    pub(crate) trusts_store: bool,
}

impl VerifyOptions {
    /// Options that say nothing.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The rows are the heaps of this game, by their size.
    #[must_use]
    pub fn game(self, game: HeapGame) -> Self {
        self.series(Series::Heaps(game))
    }

    /// The rows are the members of this family, by their spots.
    #[must_use]
    pub fn family(self, family: SproutsFamily) -> Self {
        self.series(match family {
            SproutsFamily::S => Series::Sprouts(Family::S),
            SproutsFamily::A => Series::Sprouts(Family::A),
            SproutsFamily::L => Series::Sizes(Plane::Loops),
            SproutsFamily::P => Series::Sizes(Plane::JoinedLoops),
        })
    }

    /// The table lists what this name stands for, as in `--game`: the heaps of a game; `sprouts` for
    /// the starts; or a game that `boards` takes, for a grid or its antidiagonals.
    ///
    /// # Errors
    /// If it is no such name.
    pub fn named(self, name: &str) -> Result<Self, ParseError> {
        Ok(match Plane::of_game(name) {
            Some(plane) => self.series(Series::Sizes(plane?)),
            None if name.eq_ignore_ascii_case("sprouts") => self.family(SproutsFamily::S),
            None => self.game(name.parse()?),
        })
    }

    /// The rows are the counts of game trees in the Sprouts census, by the spots of its start.
    #[must_use]
    pub fn census(self) -> Self {
        self.series(Series::Censuses)
    }

    fn series(mut self, series: Series) -> Self {
        self.hints.series = Some(series);
        self
    }

    /// The values of a b-file or of terms belong to this column.
    #[must_use]
    pub fn column(mut self, column: Column) -> Self {
        self.hints.column = Some(spec_of(column));
        self
    }

    /// The terms are the n of the rows that meet this condition, such as `outcome=P`, and any others
    /// that are given.
    ///
    /// # Errors
    /// If the text is not `COLUMN=VALUE`.
    pub fn condition(mut self, text: &str) -> Result<Self, Error> {
        self.hints.conditions.push(text.parse()?);
        Ok(self)
    }

    /// The n of the first of the terms, or the first n that the conditions were tried on.
    #[must_use]
    pub fn min(mut self, n: u64) -> Self {
        self.hints.min = Some(n);
        self
    }

    /// The largest heap to compute for a period. By default each row gets as many as it needs. For the
    /// column `rare`, it is the heap up to which the sparse space is chosen.
    #[must_use]
    pub fn limit(mut self, heap: u64) -> Self {
        self.limit = Some(heap);
        self
    }

    /// The table is a review of a game in this kind of play. Without it, the table's one column of
    /// values must be `outcome` or `misere_outcome`, which then names the play.
    #[must_use]
    pub fn play(mut self, play: Play) -> Self {
        self.play = Some(play);
        self
    }

    /// The solver's store is used, so that a long check can resume. A value that is there is then
    /// not recomputed: see [`Verification::rests_on_store`](crate::Verification::rests_on_store).
    #[must_use]
    pub fn trust_store(mut self) -> Self {
        self.trusts_store = true;
        self
    }

    /// Positions are read by this parser. The names of a ruleset file that it knows need no `@`,
    /// unless some row's position has one.
    #[must_use]
    pub fn parser(mut self, parser: Parser) -> Self {
        self.hints.parser = parser;
        self
    }

    /// A text without a header is a database of SPOTS or GLOP, as a file named `.spr` is.
    #[must_use]
    pub fn database(mut self) -> Self {
        self.hints.is_database = true;
        self
    }
}
