//! Trees in the store: each record is a tree's number in its scope, and those of its options.

use std::sync::atomic::Ordering::{Acquire, Release};

use rayon::prelude::*;

use super::{Forest, Tree};

use crate::machine::deeper;
use crate::store::{Flaw, Reader, Renumbering, Topic};

impl Forest {
    /// Writes a tree that a record is about to name, and those below it, unless that has been done.
    /// All of a forest's trees go to one topic.
    #[inline]
    pub(in crate::solve) fn keep(&self, tree: Tree, topic: &Topic) {
        let node = self.node(tree);
        if !node.kept.load(Acquire) {
            deeper(|| {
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
    ) -> Option<Renumbering> {
        let mut trees = Renumbering::default();
        let whole = topic.read_frames(go_on, |records| {
            // Each pass makes the trees whose options have been made.
            let mut waiting = records.to_vec();
            while !waiting.is_empty() {
                let make = |options: &mut Vec<Tree>, record: &Reader| {
                    let mut record = record.clone();
                    let number = record.number()?;
                    record.rising(options)?;
                    Ok(trees.apply(options).then(|| (number, self.intern(options, 0))))
                };
                let made = waiting.par_iter().with_min_len(64).map_init(Vec::new, make);
                let made: Vec<_> = made.collect::<Result<_, Flaw>>()?;
                if made.iter().all(Option::is_none) {
                    return Err(Flaw::Malformed);
                }
                let mut made = made.into_iter();
                waiting.retain(|_| {
                    made.next().flatten().map(|(number, tree)| trees.insert(number, tree)).is_none()
                });
            }
            Ok(())
        });
        whole.then_some(trees)
    }
}
