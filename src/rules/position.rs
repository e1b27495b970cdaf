//! A sum of components from any rulesets.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Add;
use std::ops::ControlFlow::{Break, Continue};

use super::boards::Board;
use super::component::{Component, Rules};
use super::erased::Scratch;
use super::sprouts::{Land, Mover, Name, key};
use crate::runtime::error::Error;
use crate::value::Nimber;

/// A sum of components of any rulesets. It is made by parsing, by a [`Rules`] or an
/// [`Adapter`](crate::Adapter), and by `+`. It is displayed as tables spell it.
///
/// Two positions are `==` if they have the same components in the same order.
/// [`Solver::compare`](crate::Solver::compare) tells whether they are equal as games.
///
/// ```
/// use nimtab::Position;
///
/// let sum = "*2 + T5 + 0.07:12".parse::<Position>()? + "S3 + {*1, 0*2.AB|AB}".parse()?;
/// assert_eq!(sum.to_string(), "*2+T5+0.07:12+S3+{*1,0L2}");
/// assert_eq!("S2++S3".parse::<Position>().unwrap_err().column(), 4);
/// # Ok::<(), nimtab::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) components: Vec<Component>,
}

impl Position {
    pub(crate) fn of(component: Component) -> Self {
        Self { components: vec![component] }
    }

    /// The lands that Sprouts regions fall into.
    pub(crate) fn of_regions(regions: &Land, mover: &mut Mover) -> Self {
        Self { components: Rules::sprouts().components(mover.canonical(regions)) }
    }

    /// As [`of_regions`](Self::of_regions), with one mover for each thread, since its buffers cost
    /// more to set up than a small position does to make.
    pub(super) fn of_land(regions: &Land) -> Self {
        thread_local!(static MOVER: RefCell<Mover> = RefCell::default());
        MOVER.with_borrow_mut(|mover| Self::of_regions(regions, mover))
    }

    pub(crate) fn of_board(board: &Board) -> Self {
        Self { components: Rules::of_boards(board.game).components(&board.parts()) }
    }

    /// The lives of its Sprouts lands.
    pub(crate) fn lives(&self) -> u64 {
        self.keys(Rules::sprouts()).map(key::lives).sum()
    }

    /// Each of its components, as a position.
    pub fn parts(&self) -> impl Iterator<Item = Self> {
        self.components.iter().cloned().map(Self::of)
    }

    /// The keys of its components that have these rules.
    pub fn keys<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = &'a [u64]> {
        self.components.iter().filter_map(move |part| match part {
            Component::Keyed(of_part, key) if of_part == rules => Some(&key[..]),
            _ => None,
        })
    }

    /// Refuses a key that a user's ruleset must not have.
    pub(crate) fn check_keys(&self) -> Result<(), Error> {
        self.components.iter().try_for_each(|part| match part {
            Component::Keyed(rules, key) => rules.check_key(key),
            Component::Nim(_) | Component::Heap(..) => Ok(()),
        })
    }

    /// The sum with `twos` more copies of \*2, and one more nim heap.
    pub(crate) fn plus_nim(mut self, twos: usize, heap: Nimber) -> Self {
        self.components.extend(std::iter::repeat_n(2, twos).chain([heap.0]).map(Component::Nim));
        self.components.retain(|part| !part.is_empty());
        self
    }

    /// The same sum in a fixed order, without its empty components.
    pub(crate) fn sorted(mut self) -> Self {
        self.components.retain(|part| !part.is_empty());
        self.components.sort_unstable();
        self
    }

    /// The places of its components, but only the first of equal ones.
    pub(crate) fn distinct_places(&self) -> Vec<usize> {
        let mut met = BTreeSet::new();
        (0..self.components.len()).filter(|&place| met.insert(&self.components[place])).collect()
    }

    /// What is left after a move from the component at this place to these `parts`.
    pub(crate) fn after_move(&self, place: usize, parts: &[Component]) -> Self {
        let (before, after) = (&self.components[..place], &self.components[place + 1..]);
        Self { components: [before, parts, after].concat() }
    }

    /// The options, each once; `None` if its moves leave more than `most_components` in all.
    pub(crate) fn options(&self, mut most_components: usize) -> Result<Option<Vec<Self>>, Error> {
        let (mut met, mut options, mut scratch) = (BTreeSet::new(), Vec::new(), Scratch::default());
        for place in self.distinct_places() {
            let walk = self.components[place].options(&mut scratch, |parts| {
                let option = self.after_move(place, &parts);
                let Some(left) = most_components.checked_sub(option.components.len().max(1)) else {
                    return Ok::<_, Error>(Break(()));
                };
                most_components = left;
                if met.insert(option.clone().sorted().components) {
                    options.push(option);
                }
                Ok(Continue(()))
            })?;
            if walk.is_break() {
                return Ok(None);
            }
        }
        Ok(Some(options))
    }
}

/// The disjunctive sum: a move is made in just one of the two.
impl Add for Position {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.components.extend(other.components);
        self
    }
}

impl Rules {
    /// The position that has one component, with this key.
    #[must_use]
    pub fn position(&self, key: &[u64]) -> Position {
        Position::of(self.component(key))
    }
}

impl Name {
    pub(crate) fn position(self) -> Position {
        Position::of_land(&self.land())
    }
}
