//! What a solver knows of misère play. All threads share it.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::catalog::Catalog;
use super::genera::Genera;
use super::literal_sum::Piece;
use super::literal_trees::LiteralTrees;
use super::names::Names;
use super::play::MisereDomain;
use super::topics::{FAMILY, Topics};
use crate::engines::cache::Cache;
use crate::engines::search::{Domain, Search};
use crate::engines::trees::{Forest, Form};
use crate::heaps::quotient::Quotients;
use crate::rules::Component;
use crate::runtime::monitor::Monitor;
use crate::runtime::store::Label;
use crate::value::{Exponents, Nimber};

#[derive(Default)]
pub(crate) struct Misere {
    pub(super) catalog: Catalog,
    /// The numbers by which this catalog and those of other ranks know each other's atoms.
    names: Names,
    pub(super) trees: LiteralTrees,
    /// For sums with a large component.
    pub(crate) search: Search,
    /// For the other sums.
    pub(crate) genera: Genera,
    pub(super) quotients: Quotients,
    /// The exponents of each sum with a large component whose tail has been proved, by its key.
    pub(super) tails: DashMap<Box<[u64]>, Exponents, FxBuildHasher>,
    /// Whether each literal sum that has been searched is tame.
    verdicts: DashMap<Box<[Piece]>, bool, FxBuildHasher>,
    /// Whether a component without a reduced form equals a nim heap.
    pub(super) equals_heap: DashMap<Component, bool, FxBuildHasher>,
    /// Whether a component has an option that equals a given nim heap.
    pub(super) moves_to_heap: DashMap<(Component, Nimber), bool, FxBuildHasher>,
    /// How many of the catalog's rulesets had lasting keys when the store was last read, and up to
    /// which rank it was read.
    pub(super) restored: Option<(usize, u64)>,
}

impl Misere {
    /// A component with a rank above `small_rank` is left to the search.
    pub(crate) fn new(small_rank: u64, monitor: &Monitor) -> Self {
        let topics = monitor.store.as_ref().map(|store| Topics::of(&store.new_scope(FAMILY)));
        let facts = topics.as_ref().map(|topics| topics.facts.labelled(Label::Simplest));
        let search = Search::new(facts, FAMILY.into(), monitor);
        Self { catalog: Catalog::new(small_rank, topics), search, ..Self::default() }
    }

    pub(super) fn domain(&self) -> MisereDomain<'_> {
        MisereDomain(&self.catalog, &self.names)
    }

    pub(crate) fn forms(&self) -> &Forest<Form> {
        &self.catalog.forms
    }

    /// How many answers of yes or no it holds.
    fn answers(&self) -> u64 {
        (self.verdicts.len() + self.equals_heap.len() + self.moves_to_heap.len()) as u64
    }

    pub(super) fn verdict(&self, pieces: &[Piece]) -> Option<bool> {
        self.verdicts.get(pieces).map(|is_tame| *is_tame)
    }

    /// False if the sum is known to have the other verdict.
    pub(super) fn learn_verdict(&self, pieces: Box<[Piece]>, is_tame: bool) -> bool {
        *self.verdicts.entry(pieces).or_insert(is_tame) == is_tame
    }
}

/// The genera are counted and trimmed as a cache of their own, but they cannot outlast the catalog.
impl Cache for Misere {
    fn bytes(&self) -> u64 {
        let verdicts = 100 * self.answers();
        self.catalog.bytes() + self.trees.bytes() + self.search.bytes() + verdicts
    }

    fn progress(&self) -> u64 {
        let keyed = self.catalog.reductions.count() + self.trees.keyed.count();
        keyed + self.search.count() + self.answers() + self.catalog.forms.count() as u64
    }

    fn make_room(&mut self, monitor: &Monitor) {
        self.catalog.reductions.trim();
        self.trees.keyed.trim();
        let domain = MisereDomain(&self.catalog, &self.names);
        self.search.make_room(|key| domain.prior(key).options, monitor);
    }

    fn forget(&mut self, monitor: &Monitor) {
        *self = Self::new(self.catalog.small_rank, monitor);
    }
}
