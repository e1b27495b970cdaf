//! The phylum, and the shorthand for a genus that rests on it.

use std::fmt;

use super::genus::{Genus, write_exponent};
use super::nim_values::{Class, NimValues};

/// The [`Class`], with the wild games whose options are all tame told apart. The word is Dan Hoey's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phylum {
    /// Tame, with nim-values `x^x`.
    Firm,
    /// Tame, with nim-values `0^1` or `1^0`.
    Fickle,
    /// Wild, with only tame options and the Grundy value 0 or 1.
    Restive,
    /// Wild, with only tame options and a Grundy value above 1.
    Restless,
    /// Wild, with a wild option.
    Wild,
}

impl Phylum {
    pub(crate) const NAMES: [&str; 5] = ["firm", "fickle", "restive", "restless", "wild"];

    pub(crate) fn of(values: NimValues, class: Class, are_options_tame: bool) -> Self {
        match class {
            Class::Firm => Self::Firm,
            Class::Fickle => Self::Fickle,
            Class::Wild if !are_options_tame => Self::Wild,
            Class::Wild if values.grundy < 2 => Self::Restive,
            Class::Wild => Self::Restless,
        }
    }

    /// Whether the short genus of such a game, if it equals no nim heap, is the whole genus.
    pub(crate) fn needs_genus(self) -> bool {
        matches!(self, Self::Restless | Self::Wild)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl fmt::Display for Phylum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The genus in the shorthand of *Winning Ways*.
///
/// ```
/// use nimtab::{Column, Solver};
///
/// let heaps = ["T4".parse()?, "T13".parse()?, "T16".parse()?];
/// let rows = Solver::new()?.solve(&heaps, &[Column::ShortGenus])?;
/// let cells: Vec<_> = rows.iter().map(|row| row.short_genus().unwrap().to_string()).collect();
/// assert_eq!(cells, ["1", "1^1", "1^13"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ShortGenus {
    /// The game equals the nim heap of this size in misère play. Displayed as `3`.
    NimHeap(u64),
    /// The game equals no nim heap, and is tame or restive. Displayed as `1^1` or `10^(10)`.
    NimValues(NimValues),
    /// Any other game.
    Genus(Genus),
}

impl fmt::Display for ShortGenus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NimHeap(size) => write!(f, "{size}"),
            Self::NimValues(values) => {
                write!(f, "{}^", values.grundy)?;
                write_exponent(f, values.misere_grundy)
            }
            Self::Genus(genus) => write!(f, "{genus}"),
        }
    }
}
