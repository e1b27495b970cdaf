//! Everything that can arise from the start of Sprouts.

use rayon::prelude::*;

use super::Monitor;
use super::forest::{Forest, Tree};
use super::graph::Graph;
use crate::rules::Ruleset;
use crate::rules::sprouts::{Mover, Name, Sprouts};
use crate::value::{Class, Values};

/// The counts of a census.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusSummary {
    /// The lands that were stored. This depends on the canonical form, unlike the other counts.
    pub components: u64,
    /// The distinct game trees of all positions, with sums, the start and the empty position.
    pub game_trees: u64,
    /// The trees that are firm.
    pub firm: u64,
    /// The trees that are fickle.
    pub fickle: u64,
    /// The trees that are wild.
    pub wild: u64,
}

pub(crate) struct Census {
    graph: Graph,
    forest: Forest,
}

impl Census {
    /// `None` if a limit stops the work.
    pub(crate) fn take(spots: u8, monitor: &Monitor) -> Option<Self> {
        let graph =
            Graph::explore(&Sprouts, Mover::default().canonical(&Name::S(spots).land()), monitor)?;
        let forest = Forest::new();
        forest.grow(&graph, monitor)?;
        Some(Self { graph, forest })
    }

    /// The forest holds just the trees that arise: any part of a sum can be played to its end.
    pub(crate) fn summary(&self) -> CensusSummary {
        let mut summary =
            CensusSummary { components: self.graph.table.count(), ..CensusSummary::default() };
        for class in self.forest.classes() {
            summary.game_trees += 1;
            match class {
                Class::Firm => summary.firm += 1,
                Class::Fickle => summary.fickle += 1,
                Class::Wild => summary.wild += 1,
            }
        }
        summary
    }

    /// Each land's key, lives and values, in no fixed order.
    pub(crate) fn lands(
        &self,
        with_genus: bool,
    ) -> impl ParallelIterator<Item = (Vec<u64>, u64, Values)> {
        let exponents = if with_genus { self.forest.exponents() } else { Vec::new() };
        self.graph.entries().map(move |entry| {
            let mut key = Vec::new();
            self.graph.table.read_key(entry, &mut key);
            let tree = self.graph.table.value(entry) as Tree;
            let (nim_values, class) = self.forest.values(tree);
            let mut values = Values::of_both_plays(nim_values, class);
            exponents
                .get(tree as usize)
                .inspect(|&exponents| values.set_exponents(exponents.clone()));
            let lives = Sprouts.rank(&key);
            (key, lives, values)
        })
    }
}
