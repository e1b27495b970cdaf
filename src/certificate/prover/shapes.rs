//! One board for each graph that a proof needs, so that isomorphic boards share a line.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::rules::boards::BoardGame;
use crate::rules::boards::shape::{Lattice, Shape, hash};
use crate::rules::{Component, Sum};

/// The boards that have been chosen, by their game and their hash. All threads share them.
#[derive(Default)]
pub(super) struct Shapes(DashMap<(BoardGame, u64), SmallVec<[Shape; 1]>, FxBuildHasher>);

impl Shapes {
    /// The board whose line serves for this one, if that may be another. It has no redundant cell, and
    /// so no higher rank. With `is_needed`, the first board of a graph is chosen for good.
    pub(super) fn stand_in(&self, part: &Component, is_needed: bool) -> Option<Component> {
        let Component::Keyed(rules, key) = part else { return None };
        let (game, whole) = (rules.shape_game()?, Shape::of_key(key)?);
        let lattice = Lattice::new(whole.width);
        let (cells, _) = game.reduce(lattice, whole.cells, 0);
        let shape =
            Shape { cells: lattice.parts(cells).next().filter(|&part| part == cells)?, ..whole };
        let component = |shape: Shape| {
            let mut sum = Sum::default();
            shape.add_key(&mut sum);
            sum.only_part().map(|key| rules.component(key))
        };
        let place = (game.0, hash(lattice.profile(cells)));
        let among =
            |chosen: &[Shape]| chosen.iter().copied().find(|&other| shape.is_isomorphic(other));
        if let Some(chosen) = self.0.get(&place).and_then(|chosen| among(&chosen)) {
            return component(chosen);
        }
        // A board with a mirror strategy gets no line, and so can stand for no other.
        let first = component(shape).filter(|first| is_needed && first.known_grundy().is_none())?;
        let mut chosen = self.0.entry(place).or_default();
        let Some(other) = among(&chosen) else {
            chosen.push(shape);
            return Some(first);
        };
        component(other)
    }
}
