//! A census in the store: its graph, the tree of each land that is solved, and its counts.

use super::{Census, CensusSummary, MAX_CENSUS};
use crate::memo::Entry;
use crate::rules::sprouts::Sprouts;
use crate::solve::Monitor;
use crate::solve::forest::{Forest, Tree};
use crate::solve::graph::{self, Graph};
use crate::store::{Flaw, Scope, Topic};

pub(super) struct Shelf {
    pub(super) graph: graph::Shelf,
    trees: Topic,
    lands: Topic,
}

fn family(spots: u8) -> String {
    format!("census {spots}")
}

impl Shelf {
    pub(super) fn new(spots: u8, monitor: &Monitor) -> Option<Self> {
        Some(Self::of(&monitor.store.as_ref()?.new_scope(&family(spots))))
    }

    fn of(scope: &Scope) -> Self {
        Self {
            graph: graph::Shelf::of(scope),
            trees: scope.topic("trees"),
            lands: scope.topic("lands"),
        }
    }

    pub(super) fn keep(&self, graph: &Graph, land: Entry, forest: &Forest, tree: Tree) {
        let mut key = Vec::new();
        graph.table.read_key(land, &mut key);
        forest.keep(tree, &self.trees);
        self.lands.keep(|record| _ = record.key(&key).number(tree));
    }
}

impl Census {
    /// All that arises from a solved land was solved and stored before it, so such a land needs no
    /// options. That holds only of the store as a whole: `None` if a limit stops the reading.
    pub(super) fn restore(&mut self, spots: u8, monitor: &Monitor) -> Option<()> {
        let Some(store) = &monitor.store else { return Some(()) };
        let (scopes, table, mut key) =
            (store.scopes(&family(spots)), &self.graph.table, Vec::new());
        let go_on = || monitor.check().is_continue();
        for shelf in scopes.iter().map(Shelf::of) {
            let trees = self.forest.restore(&shelf.trees, go_on)?;
            let whole = shelf.lands.read(go_on, |record| {
                record.key(&mut key)?;
                let tree = u64::from(trees.get(record.number()?).ok_or(Flaw::Malformed)?);
                let (land, new) = table.insert(&key);
                self.restored.extend(new.then_some(land));
                Flaw::conflict_unless(table.settle(land, tree))
            });
            whole.then_some(())?;
        }
        self.graph.restore(&Sprouts, &scopes, monitor)
    }
}

fn counts(spots: u8, monitor: &Monitor) -> Option<Topic> {
    monitor.topic(format_args!("{} counts", family(spots)))
}

pub(super) fn keep_summary(spots: u8, summary: &CensusSummary, monitor: &Monitor) {
    if let Some(topic) = counts(spots, monitor) {
        topic.keep(|record| _ = record.numbers(summary.counts().into_iter()));
    }
}

pub(super) fn summary(spots: u8, monitor: &Monitor) -> Option<CensusSummary> {
    let (mut known, mut list) = (None, Vec::new());
    counts(spots, monitor)?.read(
        || true,
        |record| {
            record.numbers(&mut list)?;
            let [components, game_trees, firm, fickle, wild] = list[..] else {
                return Err(Flaw::Malformed);
            };
            let summary = CensusSummary { components, game_trees, firm, fickle, wild };
            Flaw::conflict_unless(*known.get_or_insert(summary.clone()) == summary)
        },
    );
    known
}

/// Reads every census in the store, which brings out any fault in them.
pub(in crate::solve) fn audit(monitor: &Monitor) {
    for spots in 0..=MAX_CENSUS {
        summary(spots, monitor);
        let mut census = Census::new();
        census.restore(spots, monitor);
        monitor.discard(census);
    }
}
