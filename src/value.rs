//! The values that tables hold. Nothing here knows a ruleset.

use std::fmt;

use crate::genus::{Exponents, Genus};

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The previous player wins: whoever is to move loses.
    P,
    /// The next player wins.
    N,
}

impl Outcome {
    /// In either kind of play, a game is `P` exactly when its Grundy value is 0.
    pub(crate) fn of_grundy(grundy: u64) -> Self {
        if grundy == 0 { Self::P } else { Self::N }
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
    pub(crate) fn of_nim_heap(size: u64) -> Self {
        Self { grundy: size, misere_grundy: if size < 2 { size ^ 1 } else { size } }
    }

    /// Adding \*1 flips the last bit of both values.
    pub(crate) fn plus_one_if(self, odd: bool) -> Self {
        Self {
            grundy: self.grundy ^ u64::from(odd),
            misere_grundy: self.misere_grundy ^ u64::from(odd),
        }
    }

    /// The class of a tame game with these values; `Wild` if no tame game has them.
    pub(crate) fn class_if_tame(self) -> Class {
        match (self.grundy, self.misere_grundy) {
            (0, 1) | (1, 0) => Class::Fickle,
            (normal, misere) if normal == misere => Class::Firm,
            _ => Class::Wild,
        }
    }

    /// The values of a sum of two tame games. It is tame, and fickle only if both are: the rule
    /// for misère Nim, proved for tame games in `docs/methods.md`.
    pub(crate) fn tame_sum(self, other: Self) -> Self {
        let grundy = self.grundy ^ other.grundy;
        let fickle = [self, other].iter().all(|part| part.class_if_tame() == Class::Fickle);
        Self { grundy, misere_grundy: grundy ^ u64::from(fickle) }
    }
}

impl fmt::Display for NimValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^{}", self.grundy, self.misere_grundy)
    }
}

/// A value that can be asked for: one column of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// [`Values::outcome`]
    Outcome,
    /// [`Values::grundy`]
    Grundy,
    /// [`Values::misere_outcome`]
    MisereOutcome,
    /// [`Values::misere_grundy`]
    MisereGrundy,
    /// [`Values::nim_values`]
    NimValues,
    /// [`Values::class`]
    Class,
    /// [`Values::genus`]
    Genus,
}

impl Column {
    pub(crate) const NORMAL: &[Self] = &[Self::Outcome, Self::Grundy];
    pub(crate) const MISERE: &[Self] = Self::ALL.split_at(6).0;
    pub(crate) const ALL: &[Self] = &[
        Self::Outcome,
        Self::Grundy,
        Self::MisereOutcome,
        Self::MisereGrundy,
        Self::NimValues,
        Self::Class,
        Self::Genus,
    ];

    /// The column's name in a header and in `--columns`.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Outcome => "outcome",
            Self::Grundy => "grundy",
            Self::MisereOutcome => "misere_outcome",
            Self::MisereGrundy => "misere_grundy",
            Self::NimValues => "nim_values",
            Self::Class => "class",
            Self::Genus => "genus",
        }
    }

    /// Whether they need the Grundy value in normal play, and not just the outcome.
    pub(crate) fn need_grundy(columns: &[Self]) -> bool {
        columns.iter().any(|column| matches!(column, Self::Grundy | Self::NimValues | Self::Genus))
    }

    pub(crate) fn need_misere_play(columns: &[Self]) -> bool {
        columns.iter().any(|column| !Self::NORMAL.contains(column))
    }
}

/// What is known of one position. A value that was not asked for may be `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Values {
    outcome: Option<Outcome>,
    grundy: Option<u64>,
    misere_outcome: Option<Outcome>,
    misere_grundy: Option<u64>,
    class: Option<Class>,
    exponents: Option<Exponents>,
}

impl Values {
    pub(crate) fn of_outcome(outcome: Outcome) -> Self {
        Self { outcome: Some(outcome), ..Self::default() }
    }

    pub(crate) fn of_grundy(grundy: u64) -> Self {
        Self { outcome: Some(Outcome::of_grundy(grundy)), grundy: Some(grundy), ..Self::default() }
    }

    pub(crate) fn of_both_plays(values: NimValues, class: Class) -> Self {
        Self {
            misere_outcome: Some(Outcome::of_grundy(values.misere_grundy)),
            misere_grundy: Some(values.misere_grundy),
            class: Some(class),
            ..Self::of_grundy(values.grundy)
        }
    }

    /// Takes over, for misère play, an outcome and a Grundy value.
    pub(crate) fn set_misere(&mut self, found: &Self) {
        (self.misere_outcome, self.misere_grundy) = (found.outcome, found.grundy);
    }

    pub(crate) fn set_exponents(&mut self, exponents: Exponents) {
        self.set_misere(&Self::of_grundy(exponents.at(0)));
        self.exponents = Some(exponents);
    }

    pub(crate) fn set_class(&mut self, class: Class) {
        self.class = Some(class);
    }

    /// The outcome in normal play, where a player who cannot move loses.
    #[must_use]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The Grundy value in normal play.
    #[must_use]
    pub fn grundy(&self) -> Option<u64> {
        self.grundy
    }

    /// The outcome in misère play, where a player who cannot move wins.
    #[must_use]
    pub fn misere_outcome(&self) -> Option<Outcome> {
        self.misere_outcome
    }

    /// The Grundy value in misère play.
    #[must_use]
    pub fn misere_grundy(&self) -> Option<u64> {
        self.misere_grundy
    }

    /// Both Grundy values.
    #[must_use]
    pub fn nim_values(&self) -> Option<NimValues> {
        Some(NimValues { grundy: self.grundy?, misere_grundy: self.misere_grundy? })
    }

    /// Firm, fickle or wild.
    #[must_use]
    pub fn class(&self) -> Option<Class> {
        self.class
    }

    /// The Grundy value, and the misère Grundy values beside each number of copies of \*2.
    #[must_use]
    pub fn genus(&self) -> Option<Genus> {
        Some(Genus { grundy: self.grundy?, exponents: self.exponents.clone()? })
    }
}

/// Collects values and gives their mex: the least one that is missing.
#[derive(Default)]
pub(crate) struct Mex {
    small: u64,
    large: Vec<u64>,
}

impl Mex {
    pub(crate) fn insert(&mut self, value: u64) {
        if value < 64 {
            self.small |= 1 << value;
        } else {
            self.large.push(value);
        }
    }

    pub(crate) fn finish(mut self) -> u64 {
        self.large.sort_unstable();
        let least = u64::from(self.small.trailing_ones());
        self.large.iter().fold(least, |least, &value| least + u64::from(value == least))
    }
}

#[cfg(test)]
mod tests {
    use super::Mex;

    #[test]
    fn mex_is_the_least_missing_value_on_both_sides_of_a_word() {
        for missing in [0, 1, 63, 64, 65, 200] {
            let mut mex = Mex::default();
            (0..300).rev().chain(0..300).filter(|&v| v != missing).for_each(|v| mex.insert(v));
            assert_eq!(mex.finish(), missing);
        }
    }
}
