//! The genus: a game's misère Grundy values beside 0, 1, 2, … copies of \*2.

use std::fmt::{self, Write};

use super::nim_values::{NimValues, Play};
use super::nimber::{Nimber, NimberSet};

/// The genus of a game, displayed as `4^146`.
///
/// ```
/// use nimtab::{Column, Solver};
///
/// let rows = Solver::new()?.solve(&["T5".parse()?], &[Column::Genus])?;
/// let genus = rows[0].genus().unwrap();
/// assert_eq!(genus.to_string(), "4^146");
/// assert_eq!([0, 1, 2, 3, 4].map(|twos| genus.exponent(twos)), [1, 4, 6, 4, 6]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    pub(crate) grundy: u64,
    pub(crate) exponents: Exponents,
}

impl Genus {
    /// The Grundy value in normal play.
    #[must_use]
    pub fn grundy(&self) -> u64 {
        self.grundy
    }

    /// The misère Grundy value of the game plus `twos` copies of \*2.
    #[must_use]
    pub fn exponent(&self, twos: usize) -> u64 {
        self.exponents.at(twos).0
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(itoa::Buffer::new().format(self.grundy))?;
        f.write_str("^")?;
        self.exponents.0.iter().try_for_each(|&Nimber(value)| write_exponent(f, value))
    }
}

pub(super) fn write_exponent(f: &mut fmt::Formatter<'_>, value: u64) -> fmt::Result {
    if value > 9 { write!(f, "({value})") } else { f.write_char((b'0' + value as u8).into()) }
}

/// The shortest list, of two or more, whose last two exponents alternate for ever.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exponents(Vec<Nimber>);

impl Exponents {
    /// Shortens a list whose last two exponents alternate for ever.
    pub(crate) fn new(mut list: Vec<Nimber>) -> Self {
        while matches!(list[..], [.., a, _, b] if a == b) {
            list.pop();
        }
        Self(list)
    }

    /// The exponents of a tame game, which follow from its nim-values: a tame game plus \*2 is
    /// firm.
    pub(crate) fn of_tame(values: NimValues) -> Self {
        let [normal, misere] = Play::BOTH.map(|play| values.of(play));
        Self::new(vec![misere, normal + Nimber(2), normal])
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn at(&self, twos: usize) -> Nimber {
        let last = self.0.len() - 1;
        self.0[if twos <= last { twos } else { last - (twos - last) % 2 }]
    }

    /// The exponents of the game plus `twos` copies of \*2, and plus \*1 if `odd`.
    pub(crate) fn plus_nim(&self, twos: u32, odd: bool) -> Self {
        let exponent = |more| self.at(twos as usize + more) + Nimber::from(odd);
        Self::new((0..self.len()).map(exponent).collect())
    }

    /// The exponents of a game with these options. Each option is given as a game, a number of
    /// copies of \*2 that are added to it, and whether \*1 is added too.
    ///
    /// Once every option alternates, each exponent is one of two fixed functions of the one before.
    /// From there on, and not before, a single repeat proves the alternation.
    pub(crate) fn of_options<'a>(
        options: &(impl Iterator<Item = (&'a Self, u32, bool)> + Clone),
    ) -> Self {
        let lengths =
            options.clone().map(|(game, twos, _)| game.len().saturating_sub(twos as usize));
        let Some(settled) = lengths.max() else { return Self::of_tame(NimValues::of_nim_heap(0)) };
        let mut list: Vec<Nimber> = Vec::with_capacity(settled + 3);
        while list.len() <= settled || !matches!(list[..], [.., a, _, b] if a == b) {
            let mut mex = NimberSet::default();
            options.clone().for_each(|(option, twos, odd)| {
                mex.insert(option.at(list.len() + twos as usize) + Nimber::from(odd));
            });
            // A move in one \*2 leaves nothing or \*1.
            if let Some(&fewer) = list.last() {
                mex.insert(fewer);
                mex.insert(fewer + Nimber::ONE);
            }
            list.push(mex.mex());
        }
        Self::new(list)
    }
}
