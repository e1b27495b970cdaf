//! What the threads of a search share: the proved facts, and the nodes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::RwLockReadGuard;

use super::domain::Domain;
use super::facts::{Facts, Proved, SMALL, WORD};
use super::news::{self, News};
use super::node::{Choices, Nodes, SearchNode, Tenant};
use crate::engines::exchange::Exchange;
use crate::runtime::memo::{Entry, MemoTable, hash};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Cause;
use crate::runtime::store::{Reader, RecordError, Topic};
use crate::value::Nimber;

/// A search that has had to drop results this many times would hardly end, and is given up.
const MOST_EVICTIONS: u32 = 8;
/// A table can address this many bytes of keys. Its index counts too, and so it is never quite full.
const MOST_BYTES: u64 = 32 << 30;

pub(crate) struct Search {
    pub(super) table: MemoTable,
    /// The large nimbers that are ruled out, by a component's entry and the number of the word.
    large: MemoTable,
    pub(super) nodes: Nodes,
    pub(super) exchange: Option<Exchange<News>>,
    topic: Option<Topic>,
    has_kept: AtomicBool,
    /// How often results have been dropped, and how many components in all.
    evictions: (u32, u64),
    /// A bound on the table besides the memory, which a test lowers.
    pub(crate) most_bytes: u64,
}

impl Default for Search {
    fn default() -> Self {
        let (large, nodes, exchange, topic, has_kept, evictions) = Default::default();
        let (table, most_bytes) = (MemoTable::dense(), MOST_BYTES);
        Self { table, large, nodes, exchange, topic, has_kept, evictions, most_bytes }
    }
}

fn large_key(component: Entry, word: u64) -> [u64; 2] {
    [component.0.into(), word]
}

impl Search {
    /// A search that adds what it proves to the `topic` of a store, and tells any other ranks of it on
    /// the `channel`.
    pub(crate) fn new(topic: Option<Topic>, channel: String, monitor: &Monitor) -> Self {
        Self { topic, exchange: news::exchange(channel, monitor), ..Self::default() }
    }

    pub(crate) fn known_nimber(&self, key: &[u64]) -> Option<Nimber> {
        self.facts(self.table.find(key)?).nimber()
    }

    /// The number of components that have been visited.
    pub(crate) fn count(&self) -> u64 {
        self.table.count() + self.evictions.1
    }

    /// Whether it has added anything to the store.
    pub(crate) fn has_kept(&self) -> bool {
        self.has_kept.load(Relaxed)
    }

    /// Whether results must be dropped, however much memory is free.
    pub(crate) fn is_full(&self) -> bool {
        self.table.bytes() > self.most_bytes
    }

    /// About the memory that it holds, by a sample of its nodes.
    pub(crate) fn bytes(&self) -> u64 {
        const SAMPLE: usize = 1024;
        let (list, count) = (&self.nodes.list, self.nodes.list.count());
        let step = count.div_ceil(SAMPLE).max(1);
        let sample = (0..count).step_by(step).filter_map(|number| list.get(number));
        let lists =
            sample.map(|node| node.tenant.read().batches().map(Choices::bytes).sum::<usize>());
        let nodes = count * size_of::<SearchNode>() + step * lists.sum::<usize>();
        self.table.bytes() + self.large.bytes() + nodes as u64
    }

    #[inline]
    pub(super) fn facts(&self, component: Entry) -> Facts {
        Facts(self.table.value(component))
    }

    /// Whether the component has this nimber, if its `facts` settle that.
    #[inline]
    pub(super) fn has(&self, component: Entry, facts: Facts, nimber: Nimber) -> Option<bool> {
        let is_ruled_out = match facts.nimber() {
            Some(known) => return Some(known == nimber),
            None if nimber.0 < SMALL => facts.small() >> nimber.0 & 1 == 1,
            None => self.ruled_out(component, facts, nimber.0 / WORD) >> (nimber.0 % WORD) & 1 == 1,
        };
        is_ruled_out.then_some(false)
    }

    /// One word of the nimbers that are ruled out.
    #[inline(never)]
    pub(super) fn ruled_out(&self, component: Entry, facts: Facts, word: u64) -> u64 {
        let large = self.large.find(&large_key(component, word));
        large.map_or(0, |entry| self.large.value(entry)) | if word == 0 { facts.small() } else { 0 }
    }

    /// The least nimber that the component may have.
    #[inline]
    pub(super) fn least_possible(&self, component: Entry, facts: Facts) -> Nimber {
        facts.nimber().unwrap_or_else(|| {
            let mut least = u64::from(facts.small().trailing_ones());
            while least >= SMALL {
                let word = least / WORD;
                least =
                    word * WORD + u64::from(self.ruled_out(component, facts, word).trailing_ones());
                if least / WORD == word {
                    break;
                }
            }
            Nimber(least)
        })
    }

    /// The component's node, which is made if need be, with its number and a hold on it. There is
    /// none once the nimber is known.
    #[inline]
    pub(super) fn enter(
        &self,
        component: Entry,
        spare: &mut Vec<usize>,
    ) -> Option<(usize, RwLockReadGuard<'_, Tenant>)> {
        loop {
            let facts = self.facts(component);
            if facts.nimber().is_some() {
                return None;
            }
            let Some(number) = facts.node() else {
                let fresh = self.nodes.take(component, spare);
                let tenant = self.nodes.list[fresh].tenant.read_recursive();
                let first = |value| Facts(value).with_node(Facts(value).node().or(Some(fresh))).0;
                if tenant.component == component
                    && Facts(self.table.update(component, first)).node() == Some(fresh)
                {
                    return Some((fresh, tenant));
                }
                drop(tenant);
                self.free_if_done(fresh, spare);
                continue;
            };
            let tenant = self.nodes.list[number].tenant.read_recursive();
            if tenant.component == component {
                return Some((number, tenant));
            }
        }
    }

    /// Frees a node, unless a thread is on it or it has an open couple that has been visited.
    pub(super) fn free_if_done(&self, number: usize, spare: &mut Vec<usize>) {
        let node = &self.nodes.list[number];
        let Some(mut tenant) =
            node.tenant.try_write().filter(|tenant| tenant.component != Entry::NONE)
        else {
            return;
        };
        let facts = self.facts(tenant.component);
        let is_its_own = facts.node() == Some(number);
        if is_its_own && node.visited().any(|nimber| facts.small() >> nimber.0 & 1 == 0) {
            return;
        }
        let unlink = |value| {
            if Facts(value).node() == Some(number) { Facts(value).with_node(None).0 } else { value }
        };
        if is_its_own {
            self.table.update(tenant.component, unlink);
        }
        *tenant = Tenant::default();
        drop(tenant);
        self.nodes.give_back(number, spare);
    }

    /// Drops the options of some nodes that have not been visited for long. Most of them lie below
    /// couples that were settled by another move.
    pub(super) fn sweep(&self, count: usize, spare: &mut Vec<usize>) {
        for number in self.nodes.idle(count) {
            self.nodes.list[number].tenant.try_write().map(|mut tenant| tenant.choices.take());
            self.free_if_done(number, spare);
        }
    }

    /// Records a fact. It goes to the store before another thread can build on it.
    pub(super) fn record(
        &self,
        domain: &impl Domain,
        component: Entry,
        proved: Proved,
        key: &mut Vec<u64>,
    ) {
        if let Some(topic) = self.topic.as_ref().filter(|_| self.is_news(component, proved)) {
            self.table.read_key(component, key);
            if domain.is_lasting(key) {
                if !self.has_kept() {
                    self.has_kept.store(true, Relaxed);
                }
                topic.keep(|record| {
                    domain.write_key(key, record);
                    proved.write(record);
                });
            }
        }
        self.learn(component, proved);
    }

    fn is_news(&self, component: Entry, proved: Proved) -> bool {
        let facts = self.facts(component);
        facts.nimber().is_none()
            && match proved {
                Proved::Is(_) => true,
                Proved::IsNot { word, bits } => bits & !self.ruled_out(component, facts, word) != 0,
            }
    }

    pub(super) fn learn(&self, component: Entry, proved: Proved) {
        if let Proved::IsNot { word, bits } = proved
            && (word > 0 || bits >> SMALL != 0)
        {
            self.large.record(self.large.insert(&large_key(component, word)).0, bits);
        }
        self.table.update(component, |value| Facts(value).with(proved).0);
    }

    /// Takes in the rest of a record, whose component equals this one plus a small nim heap.
    pub(crate) fn restore(
        &self,
        (key, heap): (&[u64], Nimber),
        record: &mut Reader,
    ) -> Result<(), RecordError> {
        let (proved, (component, _)) = (Proved::read(record)?.plus(heap), self.table.insert(key));
        let facts = self.facts(component);
        RecordError::conflict_unless(match (proved, facts.nimber()) {
            (Proved::Is(nimber), _) => self.has(component, facts, nimber) != Some(false),
            (Proved::IsNot { word, bits }, Some(Nimber(known))) => {
                known / WORD != word || bits >> (known % WORD) & 1 == 0
            }
            (Proved::IsNot { .. }, None) => true,
        })?;
        self.learn(component, proved);
        Ok(())
    }

    /// Drops the lists of options, which are the bulk of the search state; if need be the proof
    /// numbers too; and if that is not enough, the smaller half of the components by their `size`.
    pub(crate) fn make_room(&mut self, size: impl Fn(&[u64]) -> f32, monitor: &Monitor) {
        let is_full = self.is_full();
        self.table.trim();
        self.large.trim();
        for node in 0..self.nodes.list.count() {
            if node % 4096 == 0 && monitor.check_time().is_err() {
                return;
            }
            self.nodes.list.get_mut(node).map(|node| node.tenant.get_mut().choices.take());
        }
        monitor.release_memory();
        if !is_full && monitor.is_below(50) {
            return;
        }
        self.exchange.as_mut().map(Exchange::forget);
        for node in std::mem::take(&mut self.nodes).list {
            let component = node.tenant.into_inner().component;
            if component != Entry::NONE {
                self.table.update(component, |value| Facts(value).with_node(None).0);
            }
        }
        monitor.release_memory();
        let is_the_cause = self.table.bytes() > monitor.limit() / 8 && !monitor.is_below(75);
        if (is_full || is_the_cause) && self.evictions.0 < MOST_EVICTIONS {
            self.evict(size, monitor);
        } else if is_full {
            monitor.stop.note(Cause::FullTable);
        }
    }

    fn evict(&mut self, size: impl Fn(&[u64]) -> f32, monitor: &Monitor) {
        let (mut key, before) = (Vec::new(), self.table.count());
        // Components of one size are ordered by their hashes.
        let order = |key: &[u64]| (size(key).to_bits(), hash(key));
        let of_entry = |entry| {
            self.table.read_key(entry, &mut key);
            order(&key)
        };
        let mut sample: Vec<_> = self.table.sample(1024).map(of_entry).collect();
        sample.sort_unstable();
        let median = sample.get(sample.len() / 2).copied().unwrap_or_default();
        self.large = MemoTable::default();
        let go_on = || monitor.check_time().is_ok();
        self.table.retain(go_on, |key, value| (value != 0 && order(key) > median).then_some(value));
        self.evictions = (self.evictions.0 + 1, self.evictions.1 + before - self.table.count());
    }
}
