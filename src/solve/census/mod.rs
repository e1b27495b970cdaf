//! Everything that can arise from the start of Sprouts.

mod stored;

use rayon::prelude::*;

use stored::Shelf;
pub(super) use stored::audit;

use super::Monitor;
use super::forest::{Forest, Tree};
use super::graph::Graph;
use crate::memo::Entry;
use crate::rules::Ruleset;
use crate::rules::sprouts::{Mover, Name, Sprouts};
use crate::value::{Class, Values};

/// Each spot multiplies the lands by about 20, and those of 9 spots would overflow the table.
pub(crate) const MAX_CENSUS: u8 = 8;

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

/// The value of a land in the graph is its tree, once that is known: no land has ended.
pub(crate) struct Census {
    graph: Graph,
    forest: Forest,
    /// The lands that came from the store with their trees. They are in no layer of the graph.
    restored: Vec<Entry>,
    /// False if a limit stopped the work.
    pub(crate) is_whole: bool,
}

impl CensusSummary {
    pub(crate) fn counts(&self) -> [u64; 5] {
        [self.components, self.game_trees, self.firm, self.fickle, self.wild]
    }

    /// `None` if a limit stops the work.
    pub(crate) fn of(spots: u8, monitor: &Monitor) -> Option<Self> {
        stored::summary(spots, monitor).or_else(|| {
            let census = Census::take(spots, monitor);
            let summary = census.is_whole.then(|| census.summary());
            monitor.discard(census);
            summary.inspect(|summary| stored::keep_summary(spots, summary, monitor))
        })
    }
}

impl Census {
    fn new() -> Self {
        Self {
            graph: Graph::default(),
            forest: Forest::new(),
            restored: Vec::new(),
            is_whole: false,
        }
    }

    pub(crate) fn take(spots: u8, monitor: &Monitor) -> Self {
        let mut census = Self::new();
        census.is_whole = census.complete(spots, monitor).is_some();
        census
    }

    fn complete(&mut self, spots: u8, monitor: &Monitor) -> Option<()> {
        self.restore(spots, monitor)?;
        let Self { graph, forest, restored, .. } = self;
        graph.add_roots(&Sprouts, Mover::default().canonical(&Name::S(spots).land()));
        let Some(shelf) = Shelf::new(spots, monitor) else {
            graph.expand(&Sprouts, None, monitor)?;
            return forest.grow(graph, monitor, |_, _| {});
        };
        graph.introduce(&shelf.graph, restored, monitor);
        graph.expand(&Sprouts, Some(&shelf.graph), monitor)?;
        forest.grow(graph, monitor, |land, tree| shelf.keep(graph, land, forest, tree))
    }

    pub(crate) fn count(&self) -> u64 {
        self.graph.table.count()
    }

    /// The forest holds just the trees that arise: any part of a sum can be played to its end.
    fn summary(&self) -> CensusSummary {
        let mut summary = CensusSummary { components: self.count(), ..CensusSummary::default() };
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

    /// The key, lives and values of each land that is solved, in no fixed order. Of a census that
    /// was stopped it gives only as many as can be sorted at once.
    pub(crate) fn lands(
        &self,
        with_genus: bool,
        monitor: &Monitor,
    ) -> impl ParallelIterator<Item = (Vec<u64>, u64, Values)> {
        const AT_A_STOP: usize = 100_000;
        let table = &self.graph.table;
        let solved = self.restored.iter().copied().chain(self.graph.entries());
        let solved = solved.take(if self.is_whole { usize::MAX } else { AT_A_STOP });
        let solved: Vec<_> = solved.filter(|&land| table.value(land) != 0).collect();
        let exponents = if with_genus { self.forest.exponents(monitor) } else { Vec::new() };
        solved.into_par_iter().map(move |entry| {
            let mut key = Vec::new();
            table.read_key(entry, &mut key);
            let tree = table.value(entry) as Tree;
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
