//! Puts stored misère results into the present solver.

use rustc_hash::FxHashMap;

use super::knowledge::Misere;
use super::literal_sum::LiteralSum;
use super::literal_trees::TreeBuilder;
use super::stored_scope::{Fields, Interest, StoredScope};
use super::term::SMALL_RANK;
use super::topics::{FAMILY, HEAP, KEYED, NIM, Topics};
use super::unplayed::any_ruleset;
use crate::rules::{Component, Rules};
use crate::runtime::monitor::{Monitor, check_key};
use crate::runtime::store::{Label, Pass, Reader, RecordError};

impl Misere {
    /// Takes in the stored results that can be of use for these components, unless that has been
    /// done. A ruleset that is new, or a higher rank than before, has the store read again.
    pub(crate) fn restore<'c>(
        &mut self,
        components: impl Iterator<Item = &'c Component>,
        monitor: &Monitor,
    ) {
        if monitor.store.is_none() {
            return;
        }
        let mut met = FxHashMap::default();
        let Some(rank) = components.map(|part| self.register(part, &mut met)).max() else { return };
        let lasting = self.catalog.rulesets.iter().filter(|rules| self.catalog.is_lasting(rules.0));
        let lasting: Vec<_> = lasting.collect();
        let count = lasting.len();
        let rank = match self.restored {
            Some((known, reached)) if rank <= reached && known == count => return,
            Some((_, reached)) if rank <= reached => reached,
            // The steps double, so that a rising series of calls reads the store only a few times.
            Some((_, reached)) => rank.max(reached.saturating_mul(2)),
            None => rank,
        };
        let by_id = lasting.into_iter().map(|(index, rules)| (rules.id().to_string(), index));
        let rulesets: FxHashMap<_, _> = by_id.collect();
        let ruleset = &|id: &str| rulesets.get(id).copied();
        let interest = Interest { ruleset, rank, has_replaced_heaps: false };
        if self.read_store(&interest, || Pass::within(monitor.room()), monitor) {
            self.restored = Some((count, rank));
        }
    }

    /// Gives the catalog the rulesets of the component and of its guests, and returns the highest
    /// rank of a stored part that can arise from it. `met` has that rank for the guests of a ruleset.
    fn register<'c>(&self, component: &'c Component, met: &mut FxHashMap<&'c Rules, u64>) -> u64 {
        let Component::Keyed(rules, key) = component else { return 0 };
        let index = self.catalog.rulesets.index(rules);
        if !met.contains_key(rules) {
            met.insert(rules, 0);
            let of_guests = rules.guests().map(|guest| self.register(guest, met)).max();
            met.insert(rules, of_guests.unwrap_or(0));
        }
        let own = self.catalog.is_lasting(index).then(|| rules.searched_rank(key));
        met[rules].max(own.map_or(0, |rank| rank.unwrap_or(u64::MAX)))
    }

    /// False if a limit or a fault stops the reading.
    fn read_store(&self, interest: &Interest, pass: impl Fn() -> Pass, monitor: &Monitor) -> bool {
        let go_on = || monitor.may_restore() && !self.search.is_full();
        let wanted = |label| !matches!(label, Label::Rank(rank) if rank > interest.rank);
        let scopes = monitor.store.iter().flat_map(|store| store.scopes(FAMILY));
        scopes.map(|scope| Topics::of(&scope)).all(|topics| {
            let Some(scope) = StoredScope::read(&topics, interest, &self.catalog, monitor) else {
                return false;
            };
            let (mut own, fields) = (scope.fields(), || scope.fields());
            let mut builder = TreeBuilder::new(&self.trees, &self.catalog, monitor);
            let part = |fields: &mut Fields, _, record: &mut Reader| fields.part(record).map(drop);
            let genus = |fields: &mut Fields, _, record: &mut Reader| self.genus(fields, record);
            let facts = |fields: &mut Fields, label, record: &mut Reader| {
                if !fields.sum(label, record)? {
                    return Ok(());
                }
                self.search.restore((&fields.key, fields.sum.odd.into()), record)
            };
            topics.parts.read_together(&mut pass(), go_on, wanted, fields, part)
                && topics.genera.read_together(&mut pass(), go_on, wanted, fields, genus)
                && topics.facts.read_together(&mut pass(), go_on, wanted, fields, facts)
                && topics.tails.read(go_on, |record| self.tail(&mut own, record))
                && topics.classes.read(go_on, |record| self.class(&mut own, &mut builder, record))
        })
    }

    fn genus(&self, fields: &mut Fields, record: &mut Reader) -> Result<(), RecordError> {
        if !fields.atoms(record)? {
            return Ok(());
        }
        let exponents = fields.exponents(record)?;
        fields.key.clear();
        fields.sum.pack_atoms(&mut fields.key);
        check_key(fields.key.len()).map_err(|_| RecordError::Malformed)?;
        RecordError::conflict_unless(self.genera.learn(&fields.key, exponents))
    }

    fn tail(&self, fields: &mut Fields, record: &mut Reader) -> Result<(), RecordError> {
        // A tail is kept without copies of *2, which a simpler component may have become.
        if !fields.sum(Label::Unknown, record)? || fields.sum.twos > 0 {
            return Ok(());
        }
        let exponents = fields.exponents(record)?.plus_nim(0, fields.sum.odd);
        let known = self.tails.entry(fields.key[..].into()).or_insert(exponents.clone());
        RecordError::conflict_unless(*known == exponents)
    }

    fn class(
        &self,
        fields: &mut Fields,
        builder: &mut TreeBuilder,
        record: &mut Reader,
    ) -> Result<(), RecordError> {
        let (is_tame, mut sum) = (record.number::<u8>()? == 1, LiteralSum::default());
        while !record.is_empty() {
            let added = match record.number()? {
                NIM => Some(record.number()?).map(|size| sum.add_nim_heap(size)),
                HEAP => {
                    let heap = fields.scope.heap(record.number()?);
                    heap.map(|(heaps, size)| sum.add_heap(heaps, size))
                }
                KEYED => {
                    let index = fields.keyed(record)?;
                    index.and_then(|index| builder.add_part(&mut sum, index, &fields.key).ok())
                }
                _ => return Err(RecordError::Malformed),
            };
            if added.is_none() {
                return Ok(());
            }
        }
        sum.pieces.sort_unstable();
        RecordError::conflict_unless(self.learn_verdict(sum.pieces.into(), is_tame))
    }
}

/// Reads every misère result in the store, which brings out any fault in them.
pub(crate) fn audit(monitor: &Monitor) {
    let known = Misere::new(SMALL_RANK, monitor);
    {
        let ruleset = &any_ruleset(&known.catalog, std::iter::empty());
        let interest = Interest { ruleset, rank: u64::MAX, has_replaced_heaps: false };
        // Two threads could take in two contradictory facts at one instant, and notice nothing.
        known.read_store(&interest, Pass::alone, monitor);
    }
    monitor.discard(known);
}
