//! A census in the store: its graph, the tree of each component that is solved, and its counts.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::batch::{Batch, END, OptionEntries, Packer};
use super::graph::{LayeredGraph, rank};
use super::summary::CensusSummary;
use crate::rules::{RulesId, Ruleset};
use crate::runtime::memo::{Entry, MemoTable};
use crate::runtime::monitor::Monitor;
use crate::runtime::store::{RecordError, Renumbering, Scope, Topic};

/// What a census is of, as the store names it.
pub(crate) struct CensusName(String);

pub(super) struct CensusTopics {
    /// The graph, as far as it has been listed. A component is numbered by its entry.
    pub(super) keys: Topic,
    pub(super) options: Topic,
    pub(super) trees: Topic,
    pub(super) components: Topic,
}

impl CensusName {
    /// The name for the ruleset's start with the number `start`.
    pub(crate) fn new(start: u8, id: &RulesId) -> Self {
        Self(format!("census {start} of {id}"))
    }

    pub(super) fn scopes(&self, monitor: &Monitor) -> Vec<CensusTopics> {
        let scopes = monitor.store.iter().flat_map(|store| store.scopes(&self.0));
        scopes.map(|scope| CensusTopics::of(&scope)).collect()
    }

    pub(super) fn new_topics(&self, monitor: &Monitor) -> Option<CensusTopics> {
        Some(CensusTopics::of(&monitor.store.as_ref()?.new_scope(&self.0)))
    }

    fn counts(&self, monitor: &Monitor) -> Option<Topic> {
        monitor.topic(format_args!("{} counts", self.0))
    }

    pub(crate) fn keep_summary(&self, summary: &CensusSummary, monitor: &Monitor) {
        if let Some(topic) = self.counts(monitor) {
            topic.keep(|record| _ = record.numbers(summary.counts().into_iter()));
        }
    }

    pub(crate) fn summary(&self, monitor: &Monitor) -> Option<CensusSummary> {
        let (mut known, mut list) = (None, Vec::new());
        let go_on = || true;
        self.counts(monitor)?.read(go_on, |record| {
            record.numbers(&mut list)?;
            let [components, game_trees, firm, fickle, wild] = list[..] else {
                return Err(RecordError::Malformed);
            };
            let summary = CensusSummary { components, game_trees, firm, fickle, wild };
            RecordError::conflict_unless(*known.get_or_insert(summary.clone()) == summary)
        });
        known
    }
}

/// The bytes at which a restored batch is closed.
const BATCH: usize = 1 << 14;

impl CensusTopics {
    fn of(scope: &Scope) -> Self {
        let [trees, components, keys, options] =
            ["trees", "lands", "keys", "options"].map(|name| scope.topic(name));
        Self { keys, options, trees, components }
    }

    pub(super) fn keep_keys(&self, table: &MemoTable, entries: impl Iterator<Item = Entry>) {
        let mut key = Vec::new();
        for entry in entries {
            table.read_key(entry, &mut key);
            self.keys.keep(|record| _ = record.number(entry.0).key(&key));
        }
    }

    pub(super) fn keep_options(&self, batch: &Batch) {
        let (mut options, mut singles) = (OptionEntries::default(), Vec::new());
        let mut bytes = &batch.options[..];
        for entry in &batch.components {
            options.unpack(&mut bytes);
            singles.clear();
            singles.extend(options.singles.iter().map(|entry| entry.0));
            self.options.keep(|record| {
                record.number(entry.0).rising(&singles);
                record.numbers(options.sums.iter().map(|entry| entry.0));
            });
        }
    }
}

impl LayeredGraph {
    /// Takes in all that the scopes have of components that are not in the table yet. False if a
    /// limit stops the reading.
    pub(super) fn restore(
        &mut self,
        rules: &impl Ruleset,
        scopes: &[CensusTopics],
        monitor: &Monitor,
    ) -> bool {
        let go_on = || monitor.check_limits(0).is_ok();
        // The components whose options are not known.
        let mut open = FxHashSet::<Entry>::default();
        let (mut packers, mut options) = (BTreeMap::<u64, Packer>::new(), OptionEntries::default());
        let (mut key, mut singles, mut sums) = (Vec::new(), Vec::new(), Vec::new());
        for topics in scopes {
            let mut entries = Renumbering::default();
            entries.insert(END.0, END.0);
            let whole = topics.keys.read(go_on, |record| {
                let number = record.number()?;
                record.key(&mut key)?;
                let (entry, new) = self.table.insert(&key);
                self.table.trim();
                open.extend(new.then_some(entry));
                entries.insert(number, entry.0);
                Ok(())
            }) && topics.options.read(go_on, |record| {
                let entry = entries.get(record.number()?).map_or(END, Entry);
                if !open.contains(&entry) {
                    return Ok(());
                }
                record.rising(&mut singles)?;
                record.numbers(&mut sums)?;
                if singles.contains(&END.0) || sums.last().is_some_and(|&last| last != END.0) {
                    return Err(RecordError::Malformed);
                }
                // A thread can name a component before the thread that found it has written its key.
                if entries.apply(&mut singles) && entries.apply(&mut sums) {
                    open.remove(&entry);
                    options.clear();
                    options.singles.extend(singles.iter().copied().map(Entry));
                    options.sums.extend(sums.iter().copied().map(Entry));
                    self.table.read_key(entry, &mut key);
                    let rank = rank(rules, &key);
                    let packer = packers.entry(rank).or_default();
                    packer.push(entry, &mut options);
                    if packer.bytes.len() > BATCH {
                        self.layers.entry(rank).or_default().push(packer.finish());
                    }
                }
                Ok(())
            });
            if !whole {
                return false;
            }
        }
        for (rank, mut packer) in packers {
            self.layers.entry(rank).or_default().push(packer.finish());
        }
        // Components that were found together share options, which then pack well.
        let mut open: Vec<_> = open.into_iter().collect();
        open.sort_unstable();
        for entry in open {
            self.table.read_key(entry, &mut key);
            self.waiting.entry(rank(rules, &key)).or_default().push(entry);
        }
        true
    }

    /// Gives a new scope the keys that its options may name, if any are still to be listed.
    pub(super) fn introduce(&self, topics: &CensusTopics, solved: &[Entry], monitor: &Monitor) {
        if !self.waiting.is_empty() {
            let listed = self.layers.values().flatten().flat_map(|batch| &batch.components);
            let entries = listed.chain(self.waiting.values().flatten().chain(solved)).copied();
            topics.keep_keys(&self.table, entries.take_while(|_| monitor.check_limits(0).is_ok()));
        }
    }
}
