//! Trees in the store: each record is a tree's number in its scope, and those of its options.

use std::sync::atomic::Ordering::{Acquire, Release};

use rustc_hash::FxHashMap;

use super::{Forest, Tree};

use crate::store::Topic;

impl Forest {
    /// Writes a tree that a record is about to name, and those below it, unless that has been done.
    /// All of a forest's trees go to one topic.
    #[inline]
    pub(in crate::solve) fn keep(&self, tree: Tree, topic: &Topic) {
        let node = self.node(tree);
        if !node.kept.load(Acquire) {
            stacker::maybe_grow(64 << 10, 4 << 20, || {
                node.options.iter().for_each(|&option| self.keep(option, topic));
                topic.keep(|record| _ = record.number(tree).rising(&node.options));
            });
            node.kept.store(true, Release);
        }
    }

    /// This forest's tree for each stored number, unless the reading is cut short.
    pub(in crate::solve) fn restore(
        &self,
        topic: &Topic,
        go_on: impl Fn() -> bool,
    ) -> Option<FxHashMap<Tree, Tree>> {
        let (mut trees, mut options) = (FxHashMap::default(), Vec::new());
        let whole = topic.read_in_order(go_on, |record| {
            let number = record.number()?;
            record.rising(&mut options)?;
            if options
                .iter_mut()
                .all(|option| trees.get(option).map(|&own| *option = own).is_some())
            {
                trees.insert(number, self.intern(&mut options, 0));
            }
            Ok(())
        });
        whole.then_some(trees)
    }
}
