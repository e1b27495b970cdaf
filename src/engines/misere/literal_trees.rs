//! The keyed pieces of literal sums, with the whole trees of those for which that is cheap.
//!
//! A game whose options seldom fall into sums, as in most ruleset files, has a tree no larger than
//! its list of moves. That tree gives its class and its nim-values in linear time.

use super::catalog::Catalog;
use super::literal_sum::{LiteralSum, Piece};
use crate::engines::trees::{BottomUp, Forest, Id, Options, Stacks, Tree, Walker};
use crate::rules::{Component, RulesIndex};
use crate::runtime::memo::{Entry, MemoTable};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::{Class, NimValues};

/// A component with a rank has its tree built only up to this rank, to see if it is a sum of \*1s.
const TINY_RANK: u64 = 3;

#[derive(Default)]
pub(super) struct LiteralTrees {
    /// By tagged key: 1 if the tree is too dear, or its number plus 2.
    pub(super) keyed: MemoTable,
    trees: Forest<Tree>,
}

/// One thread's buffers for building literal trees.
pub(super) struct TreeBuilder<'a> {
    trees: &'a LiteralTrees,
    catalog: &'a Catalog,
    monitor: &'a Monitor,
    /// The ruleset of the present walk.
    index: RulesIndex,
    walker: Walker<Option<Tree>>,
    stacks: Stacks<Tree>,
    tagged: Vec<u64>,
}

impl LiteralTrees {
    pub(super) fn bytes(&self) -> u64 {
        self.keyed.bytes() + 150 * self.trees.count() as u64
    }

    pub(super) fn values(&self, entry: Entry) -> Option<(NimValues, Class)> {
        Some(self.trees.values(tree_in(self.keyed.value(entry))?))
    }
}

fn tree_in(value: u64) -> Option<Tree> {
    value.checked_sub(2).map(|number| Tree::of_number(number as u32))
}

impl<'a> TreeBuilder<'a> {
    pub(super) fn new(trees: &'a LiteralTrees, catalog: &'a Catalog, monitor: &'a Monitor) -> Self {
        let (walker, stacks, tagged) = Default::default();
        Self { trees, catalog, monitor, index: RulesIndex(0), walker, stacks, tagged }
    }

    pub(super) fn add_component(&mut self, sum: &mut LiteralSum, part: &Component) -> Work<()> {
        let Self { catalog, monitor, .. } = *self;
        match part {
            Component::Nim(size) => sum.add_nim_heap(*size),
            Component::Heap(game, size) => {
                sum.add_heap(catalog.heaps(catalog.game(game), *size, monitor)?, *size as usize);
            }
            Component::Keyed(rules, key) => {
                self.add_part(sum, catalog.rulesets.index(rules), key)?;
            }
        }
        Ok(())
    }

    /// Adds a part of an option of the ruleset with this index.
    pub(super) fn add_part(
        &mut self,
        sum: &mut LiteralSum,
        index: RulesIndex,
        key: &[u64],
    ) -> Work<()> {
        let rules = self.catalog.rulesets.get(index);
        if let Some(guest) = rules.guest(key) {
            return self.add_component(sum, guest);
        }
        rules.require_misere_play()?;
        let is_wanted = self.catalog.small_rank > 0
            && rules.searched_rank(key).is_none_or(|rank| rank <= TINY_RANK);
        let tree = if is_wanted { self.tree(index, key)? } else { None };
        if let Some(ones) = tree.and_then(|tree| self.trees.trees.ones(tree)) {
            sum.odd ^= ones % 2 == 1;
        } else {
            let (entry, _) = self.trees.keyed.insert(index.tag(key, &mut self.tagged));
            let size = rules.prior(key).size().min(1 << 30) as u32;
            sum.pieces.push(Piece::Keyed { size, entry });
        }
        Ok(())
    }

    fn tree(&mut self, index: RulesIndex, key: &[u64]) -> Work<Option<Tree>> {
        self.index = index;
        if let Some(known) = self.known(key) {
            return Ok(known);
        }
        self.catalog.rulesets.get(index).require_misere_play()?;
        let (mut walker, monitor) = (std::mem::take(&mut self.walker), self.monitor);
        let tree = walker.walk(self.catalog.rulesets.get(index), key, self, monitor);
        self.walker = walker;
        tree
    }

    fn learn(&mut self, key: &[u64], tree: Option<Tree>) -> Option<Tree> {
        let keyed = &self.trees.keyed;
        let value = tree.map_or(1, |tree| u64::from(tree.number()) + 2);
        keyed.settle(keyed.insert(self.index.tag(key, &mut self.tagged)).0, value);
        tree
    }
}

impl BottomUp for TreeBuilder<'_> {
    type Value = Option<Tree>;

    #[inline]
    fn known(&mut self, key: &[u64]) -> Option<Option<Tree>> {
        let keyed = &self.trees.keyed;
        let value = keyed.value(keyed.find(self.index.tag(key, &mut self.tagged))?);
        (value > 0).then(|| tree_in(value))
    }

    fn of_guest(&mut self, key: &[u64], guest: &Component) -> Work<Option<Tree>> {
        const NIM_HEAP: u64 = 256;
        let Self { trees: LiteralTrees { trees, .. }, catalog, monitor, .. } = *self;
        let tree = match guest {
            Component::Nim(size @ ..=NIM_HEAP) => Some(trees.of_nim_heap(*size, monitor)?),
            Component::Heap(game, size) if *size <= catalog.small_rank => {
                Some(trees.of_heap(game, *size, monitor)?)
            }
            Component::Keyed(rules, key)
                if rules.searched_rank(key).is_none_or(|rank| rank <= catalog.small_rank) =>
            {
                Self::new(self.trees, catalog, monitor).tree(catalog.rulesets.index(rules), key)?
            }
            _ => None,
        };
        Ok(self.learn(key, tree))
    }

    fn of_options(&mut self, key: &[u64], options: Options<Option<Tree>>) -> Work<Option<Tree>> {
        let Self { trees: LiteralTrees { trees, .. }, catalog, monitor, .. } = *self;
        let mut tree = None;
        if options.parts().all(|part| part.is_some()) {
            let sums = options.sums().map(Iterator::flatten);
            tree = trees.of_short_sums(sums, catalog.small_rank, &mut self.stacks, monitor)?;
        }
        monitor.advance(1);
        Ok(self.learn(key, tree))
    }
}
