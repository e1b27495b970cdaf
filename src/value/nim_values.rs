//! Outcomes, nim-values and classes.

use std::fmt;

use super::nimber::Nimber;

/// The rule for who wins when no move is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Play {
    /// A player who cannot move loses.
    Normal,
    /// A player who cannot move wins.
    Misere,
}

impl Play {
    pub(crate) const BOTH: [Self; 2] = [Self::Normal, Self::Misere];
    pub(crate) const NAMES: [&str; 2] = ["normal", "misere"];
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The previous player wins: whoever is to move loses.
    P,
    /// The next player wins.
    N,
}

impl Outcome {
    pub(crate) fn p_if(is_lost: bool) -> Self {
        if is_lost { Self::P } else { Self::N }
    }

    /// In either kind of play, a game is `P` exactly when its Grundy value is 0.
    pub(crate) fn of_nimber(nimber: Nimber) -> Self {
        Self::p_if(nimber == Nimber::ZERO)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::P => "P",
            Self::N => "N",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How far a game behaves like Nim in misère play. The class is that of the literal game tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// Tame, with nim-values `x^x`.
    Firm,
    /// Tame, with nim-values `0^1` or `1^0`.
    Fickle,
    /// Not tame.
    Wild,
}

impl Class {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Firm => "firm",
            Self::Fickle => "fickle",
            Self::Wild => "wild",
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The Grundy values of a game in both kinds of play. Displayed as `4^1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct NimValues {
    /// The x for which G + \*x is `P` in normal play.
    pub grundy: u64,
    /// The x for which G + \*x is `P` in misère play.
    pub misere_grundy: u64,
}

impl NimValues {
    pub(crate) fn new(normal: Nimber, misere: Nimber) -> Self {
        Self { grundy: normal.0, misere_grundy: misere.0 }
    }

    pub(crate) fn of(self, play: Play) -> Nimber {
        Nimber(match play {
            Play::Normal => self.grundy,
            Play::Misere => self.misere_grundy,
        })
    }

    pub(crate) fn of_nim_heap(size: u64) -> Self {
        Self { grundy: size, misere_grundy: if size < 2 { size ^ 1 } else { size } }
    }

    /// Adding \*1 flips the last bit of both values.
    pub(crate) fn plus_one_if(self, odd: bool) -> Self {
        let bit = u64::from(odd);
        Self { grundy: self.grundy ^ bit, misere_grundy: self.misere_grundy ^ bit }
    }
}

impl fmt::Display for NimValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut base, mut exponent) = (itoa::Buffer::new(), itoa::Buffer::new());
        let parts = [base.format(self.grundy), "^", exponent.format(self.misere_grundy)];
        parts.into_iter().try_for_each(|part| f.write_str(part))
    }
}
