//! Finds a component among those that the lines are about.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::graphs::Graph;
use super::watch::Watch;
use crate::rules::{Component, Rules};
use crate::runtime::stop::Work;

/// Components with one id have one game tree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct GameId(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Matching {
    /// A component matches only its own key, letter for letter.
    Literal,
    /// A component matches any key of the same game tree.
    AnyKey,
}

/// A key with its id.
type KeyWithId<'a> = (&'a [u64], GameId);

#[derive(Default)]
pub(super) struct Index<'a> {
    by_key: FxHashMap<&'a Component, GameId>,
    /// The keys by their fingerprints; empty if the matching is literal.
    by_fingerprint: FxHashMap<(&'a Rules, u64), Vec<KeyWithId<'a>>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(
        components: &[&'a Component],
        matching: Matching,
        watch: &dyn Watch,
    ) -> Work<Self> {
        let mut index = Self::default();
        watch.check_room(4 * size_of_val(components))?;
        index.by_key.reserve(components.len());
        for components in components.chunks(4096) {
            watch.check()?;
            let print = |component: &&'a Component| match component {
                Component::Keyed(rules, key) if matching == Matching::AnyKey => {
                    Some((rules, &key[..], fingerprint(rules, key, Graph::of(rules, key).as_ref())))
                }
                _ => None,
            };
            let prints: Vec<_> = components.par_iter().map(print).collect();
            for (&component, print) in components.iter().zip(prints) {
                let mut id = GameId(index.by_key.len());
                if let Some((rules, key, print)) = print {
                    match index.same(rules, key, print, || Graph::of(rules, key)) {
                        Some(known) => id = known,
                        None => {
                            index.by_fingerprint.entry((rules, print)).or_default().push((key, id));
                        }
                    }
                }
                index.by_key.entry(component).or_insert(id);
            }
        }
        Ok(index)
    }

    fn same(
        &self,
        rules: &Rules,
        key: &[u64],
        fingerprint: u64,
        graph: impl FnOnce() -> Option<Graph>,
    ) -> Option<GameId> {
        let (alike, graph) = (self.by_fingerprint.get(&(rules, fingerprint))?, graph());
        let is_same = |other| match &graph {
            Some(graph) => Graph::of(rules, other).is_some_and(|other| graph.is_isomorphic(&other)),
            None => rules.is_same(key, other),
        };
        alike.iter().find(|(other, _)| is_same(other)).map(|&(_, id)| id)
    }

    pub(super) fn find(&self, component: &Component) -> Option<GameId> {
        self.by_key.get(component).copied().or_else(|| match component {
            Component::Keyed(rules, key) if !self.by_fingerprint.is_empty() => {
                let graph = Graph::of(rules, key);
                self.same(rules, key, fingerprint(rules, key, graph.as_ref()), || graph)
            }
            _ => None,
        })
    }
}

fn fingerprint(rules: &Rules, key: &[u64], graph: Option<&Graph>) -> u64 {
    graph.map_or_else(|| rules.fingerprint(key), Graph::fingerprint)
}
