//! A graph in the store, as far as it has been listed. A component is numbered by its entry.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Batch, END, Graph, Options};
use crate::memo::{Entry, Table};
use crate::rules::Ruleset;
use crate::solve::Monitor;
use crate::store::{Flaw, Renumbering, Scope, Topic};

/// A restored batch is closed at about so many entries.
const BATCH: usize = 1 << 13;

pub(in crate::solve) struct Shelf {
    keys: Topic,
    options: Topic,
}

impl Shelf {
    pub(in crate::solve) fn of(scope: &Scope) -> Self {
        Self { keys: scope.topic("keys"), options: scope.topic("options") }
    }

    pub(in crate::solve) fn keep_keys(&self, table: &Table, entries: impl Iterator<Item = Entry>) {
        let mut key = Vec::new();
        for entry in entries {
            table.read_key(entry, &mut key);
            self.keys.keep(|record| _ = record.number(entry).key(&key));
        }
    }

    pub(super) fn keep_options(&self, batch: &Batch) {
        for (entry, options) in batch.components() {
            self.options.keep(|record| {
                record.number(entry).rising(options.singles).numbers(options.sums.iter().copied());
            });
        }
    }
}

impl Graph {
    /// Takes in all that the scopes have of components that are not in the table yet. `None` if a
    /// limit stops the work.
    pub(in crate::solve) fn restore(
        &mut self,
        rules: &impl Ruleset,
        scopes: &[Scope],
        monitor: &Monitor,
    ) -> Option<()> {
        let go_on = || monitor.check().is_continue();
        // The rank of each component whose options are not known.
        let mut open = FxHashMap::<Entry, u64>::default();
        let mut batches = BTreeMap::<u64, Vec<Entry>>::new();
        let (mut key, mut singles, mut sums) = (Vec::new(), Vec::new(), Vec::new());
        for shelf in scopes.iter().map(Shelf::of) {
            let mut entries = Renumbering::default();
            entries.insert(END, END);
            let whole = shelf.keys.read(go_on, |record| {
                let number = record.number()?;
                record.key(&mut key)?;
                let (entry, new) = self.table.insert(&key);
                open.extend(new.then(|| (entry, rules.rank(&key))));
                entries.insert(number, entry);
                Ok(())
            }) && shelf.options.read(go_on, |record| {
                let entry = entries.get(record.number()?).unwrap_or(END);
                let Some(&rank) = open.get(&entry) else { return Ok(()) };
                record.rising(&mut singles)?;
                record.numbers(&mut sums)?;
                if singles.contains(&END) || sums.last().is_some_and(|&last| last != END) {
                    return Err(Flaw::Malformed);
                }
                // A thread can name a component before the thread that found it has written its key.
                if entries.apply(&mut singles) && entries.apply(&mut sums) {
                    open.remove(&entry);

                    let batch = batches.entry(rank).or_default();
                    Batch::push(batch, entry, Options { singles: &singles, sums: &sums });
                    if batch.len() > BATCH {
                        self.layers
                            .entry(rank)
                            .or_default()
                            .push(Batch(std::mem::take(batch).into()));
                    }
                }
                Ok(())
            });
            whole.then_some(())?;
        }
        for (rank, batch) in batches {
            self.layers.entry(rank).or_default().push(Batch(batch.into()));
        }
        open.into_iter()
            .for_each(|(entry, rank)| self.waiting.entry(rank).or_default().push(entry));
        Some(())
    }

    /// Gives a new scope the keys that its options may name, if any are still to be listed.
    pub(in crate::solve) fn introduce(&self, shelf: &Shelf, solved: &[Entry], monitor: &Monitor) {
        if !self.waiting.is_empty() {
            let entries =
                self.entries().chain(self.waiting.values().flatten().chain(solved).copied());
            shelf.keep_keys(&self.table, entries.take_while(|_| monitor.check().is_continue()));
        }
    }
}
