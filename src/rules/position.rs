//! A sum of components from any rulesets.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use super::heap::HeapGame;
use super::nim::Nim;
use super::sprouts::{Land, Mover, Sprouts, key};
use super::{Flow, Ruleset, Sum};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Nim(0) | Self::Heap(_, 0))
    }

    /// Calls `visit` with the components of each option.
    fn options(&self, mut visit: impl FnMut(Vec<Self>) -> Flow) -> Flow {
        let like = |key: &[u64]| match self {
            Self::Nim(_) => Self::Nim(key[0]),
            Self::Heap(game, _) => Self::Heap(game.clone(), key[0]),
            Self::Land(_) => Self::Land(key.into()),
        };
        let visit = |option: &Sum| visit(option.parts().map(like).collect());
        match self {
            Self::Nim(_) => Nim.options(self.key(), &mut Sum::default(), visit),
            Self::Heap(game, _) => game.options(self.key(), &mut Sum::default(), visit),
            Self::Land(key) => Sprouts.options(key, &mut Mover::default(), visit),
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

impl Position {
    pub(crate) fn of(component: Component) -> Self {
        Self { components: vec![component] }
    }

    /// The lives of its Sprouts lands.
    pub(crate) fn lives(&self) -> u64 {
        let lands = self.components.iter().filter(|part| matches!(part, Component::Land(_)));
        lands.map(|land| key::lives(land.key())).sum()
    }

    /// The same sum in a fixed order, without its empty components.
    pub(crate) fn sorted(mut self) -> Self {
        self.components.retain(|part| !part.is_empty());
        self.components.sort_unstable();
        self
    }

    /// Its options, each once; `None` if its moves leave more than so many components in all.
    pub(crate) fn options(&self, mut most_components: usize) -> Option<Vec<Self>> {
        let (mut moved, mut met, mut options) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for (place, component) in self.components.iter().enumerate() {
            if !moved.insert(component) {
                continue;
            }
            let (before, after) = (&self.components[..place], &self.components[place + 1..]);
            let walk = component.options(|parts| {
                let option = Self { components: [before, &parts, after].concat() };
                most_components = most_components
                    .checked_sub(option.components.len().max(1))
                    .map_or(Break(()), Continue)?;
                if met.insert(option.clone().sorted().components) {
                    options.push(option);
                }
                Continue(())
            });
            walk.continue_value()?;
        }
        Some(options)
    }
}
