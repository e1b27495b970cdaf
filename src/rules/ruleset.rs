//! What a game must say of itself for every engine to take it.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::ControlFlow::Continue;

use super::sum::Sum;

/// Whether a walk over options goes on, or went to its end.
pub type Flow = std::ops::ControlFlow<()>;

/// The most words in a key.
pub(crate) const MAX_KEY: usize = 200;

/// The moves of an impartial game. Every game must end: no moves may lead in a circle.
///
/// A *component* is a position that does not fall into a sum. It is named by a *key* of 1 to 200
/// words, and components with equal keys must have the same game tree. The fewer keys a tree has,
/// the faster it is solved. [`Adapter`](crate::Adapter) makes the keys for you.
///
/// ```
/// use nimtab::{Column, Flow, Notation, Rules, RulesId, Ruleset, Solver, Sum};
///
/// /// A move splits a heap into three that are not empty.
/// struct Thirds;
///
/// impl Ruleset for Thirds {
///     type Scratch = Sum;
///
///     fn id(&self) -> RulesId {
///         RulesId::new("thirds", 1)
///     }
///
///     fn options(&self, key: &[u64], sum: &mut Sum, mut visit: impl FnMut(&Sum) -> Flow) -> Flow {
///         let n = key[0];
///         for a in 1..=n / 3 {
///             for b in a..=(n - a) / 2 {
///                 sum.clear();
///                 [a, b, n - a - b].iter().for_each(|&heap| sum.push(&[heap]));
///                 visit(sum)?;
///             }
///         }
///         Flow::Continue(())
///     }
/// }
///
/// impl Notation for Thirds {}
///
/// let heap = Rules::new(Thirds).position(&[5]);
/// assert_eq!(Solver::new()?.solve(&[heap], &[Column::Grundy])?[0].grundy(), Some(2));
/// # Ok::<(), nimtab::Error>(())
/// ```
pub trait Ruleset: Send + Sync + 'static {
    /// Buffers that one thread uses again, so that an option costs no allocation. Nothing in them
    /// may matter from one call to the next.
    type Scratch: Default + Send + 'static;

    /// The name under which stores and certificates know these rules.
    fn id(&self) -> RulesId;

    /// Calls `visit` with each option, as a sum of any number of components, until `visit` breaks
    /// off. The order must be the same every time. An option may come more than once. A ruleset
    /// that breaks off by itself ends the solver's call with [`Error::Ruleset`](crate::Error).
    fn options(
        &self,
        key: &[u64],
        scratch: &mut Self::Scratch,
        visit: impl FnMut(&Sum) -> Flow,
    ) -> Flow;

    /// As [`options`](Self::options), from the option number `first` on, each with its number.
    /// The search makes single options again, and is faster if the earlier ones can be skipped.
    fn options_from(
        &self,
        key: &[u64],
        first: u64,
        scratch: &mut Self::Scratch,
        mut visit: impl FnMut(u64, &Sum) -> Flow,
    ) -> Flow {
        let mut met = 0;
        self.options(key, scratch, |option| {
            met += 1;
            if met > first { visit(met - 1, option) } else { Continue(()) }
        })
    }

    /// A size that is smaller for every part of every option; best is about the most moves that
    /// the game can last.
    ///
    /// A component of a rank up to 1,000 is solved by a search, which visits only some of its
    /// followers. Any other, and one without a rank, has all of its followers listed.
    fn rank(&self, _key: &[u64]) -> Option<u64> {
        None
    }

    /// A guess at the work that a component takes. It orders the work, and never decides a value.
    #[allow(clippy::cast_precision_loss)]
    fn prior(&self, key: &[u64]) -> Prior {
        let rank = self.rank(key).unwrap_or(1);
        Prior::new(rank, rank as f32)
    }

    /// The Grundy value in normal play, where a theorem gives it at once, as a mirror strategy does.
    /// It is trusted as the moves are, by the checker of certificates too. A search asks for it at
    /// most options, so it should be cheap.
    fn known_grundy(&self, _key: &[u64]) -> Option<u64> {
        None
    }
}

/// How the components of a ruleset are written, in tables and in certificates. By default a key is
/// written as its words, in decimal.
pub trait Notation: Ruleset {
    /// The text of a component.
    fn spell(&self, key: &[u64]) -> String {
        key.iter().map(u64::to_string).collect::<Vec<_>>().join(".")
    }

    /// The key that [`spell`](Self::spell) writes as this text, if it is that of a component.
    fn parse(&self, text: &str) -> Option<Vec<u64>> {
        text.split('.').map(|word| word.parse().ok()).collect()
    }

    /// Whether two keys are certain to name one game tree. A ruleset whose components have several
    /// keys may say so here, and its certificates then hold whichever keys it chooses.
    fn is_same(&self, a: &[u64], b: &[u64]) -> bool {
        a == b
    }

    /// A hash that is equal for keys that are [the same](Self::is_same).
    fn fingerprint(&self, key: &[u64]) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(key)
    }
}

/// A ruleset's name, and the version of its keys.
///
/// A store gives the values that it has under an id to any ruleset with that id. So the name must
/// tell the game from all others, with its parameters, and the version must rise whenever the
/// moves or the meaning of a key change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RulesId {
    name: String,
    version: u32,
}

impl RulesId {
    /// In the name, anything but letters, digits, `-`, `_` and `.` is written as `%` and its code.
    #[must_use]
    pub fn new(name: &str, version: u32) -> Self {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        let written = |byte: u8| {
            if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") }
        };
        Self { name: name.bytes().map(written).collect(), version }
    }

    /// That of a built-in game, whose name may have a `/`, and has no `_`.
    pub(super) fn of_game(name: &str) -> Self {
        Self::new(&name.replace('/', "_"), 1)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for RulesId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

/// How large a component looks before it is searched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prior {
    /// About how many moves it can last.
    pub moves: u64,
    /// About how many options it has.
    pub options: f32,
    /// The options, weighted by how dear each is likely to be for a search.
    pub(crate) breadth: f32,
}

impl Prior {
    /// The prior of a component that lasts about `moves` moves and has about `options` options.
    #[must_use]
    #[inline]
    pub fn new(moves: u64, options: f32) -> Self {
        let options = if options > 0.0 { options.min(1e20) } else { 0.0 };
        Self { moves, options, breadth: options }
    }

    /// The prior of the sum of two components.
    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        let (options, breadth) = (self.options + other.options, self.breadth + other.breadth);
        Self { moves: self.moves.saturating_add(other.moves), options, breadth }
    }

    /// The geometric mean of the moves and the options, and at least the moves. For a heap of a
    /// take-and-break game both are about its size.
    #[allow(clippy::cast_sign_loss)]
    pub(crate) fn size(self) -> u64 {
        self.moves.saturating_mul(self.options.min(1e9) as u64).isqrt().max(self.moves)
    }
}
