//! A sum of components from any rulesets.

use super::heap::HeapGame;
use super::sprouts::{Land, Mover};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Component {
    Nim(u64),
    Heap(HeapGame, u64),
    /// The key of a Sprouts land.
    Land(Box<[u64]>),
}

impl Component {
    /// Its key in its own ruleset.
    pub(crate) fn key(&self) -> &[u64] {
        match self {
            Self::Nim(size) | Self::Heap(_, size) => std::slice::from_ref(size),
            Self::Land(key) => key,
        }
    }

    /// The components that Sprouts regions fall into.
    pub(crate) fn lands<'a>(
        land: &Land,
        mover: &'a mut Mover,
    ) -> impl Iterator<Item = Self> + use<'a> {
        mover.canonical(land).parts().map(|key| Self::Land(key.into()))
    }
}

/// A sum of nim heaps, heaps of octal games and Sprouts lands, made by parsing.
///
/// ```
/// use nimtab::Position;
///
/// assert!("*2 + T5 + 0.07:12 + S3 + 0*2.AB|AB".parse::<Position>().is_ok());
/// assert_eq!("S2++S3".parse::<Position>().unwrap_err().column(), 4);
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) components: Vec<Component>,
}
