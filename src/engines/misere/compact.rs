//! Writes the results of all misère scopes once more, each once, as one scope.

use super::catalog::Catalog;
use super::keep::write_exponents;
use super::play::write_sum;
use super::stored_scope::{Fields, Interest, StoredScope};
use super::term::SMALL_RANK;
use super::topics::{FAMILY, HEAP, KEYED, NAMES, NIM, Topics};
use super::unplayed::any_ruleset;
use crate::engines::gathered::Gathered;
use crate::engines::search::Proved;
use crate::rules::{Rules, RulesIndex};
use crate::runtime::monitor::Monitor;
use crate::runtime::store::{Label, Pass, Pile, Reader, RecordError, Scope, Topic, Writer};

/// Returns the topics that have been rewritten, unless a limit or a fault stops it. A scope with a
/// topic of a later nimtab is not among them, since that topic needs the scope's own numbers.
pub(crate) fn compact(monitor: &Monitor) -> Option<Vec<Topic>> {
    let store = monitor.store.as_ref()?;
    let mut scopes = store.scopes(FAMILY);
    scopes.retain(|scope| scope.names().iter().all(|name| NAMES.contains(name)));
    let catalog = Catalog::new(SMALL_RANK, Some(Topics::of(&store.new_scope(FAMILY))));
    let is_whole = rewrite(&scopes, &catalog, monitor);
    monitor.discard(catalog);
    is_whole.then(|| scopes.iter().flat_map(|scope| NAMES.map(|name| scope.topic(name))).collect())
}

fn rewrite(scopes: &[Scope], catalog: &Catalog, monitor: &Monitor) -> bool {
    let ruleset = &any_ruleset(catalog, Rules::built_in());
    let interest = Interest { ruleset, rank: u64::MAX, has_replaced_heaps: true };
    let built_in = Rules::built_in().map(|rules| catalog.rulesets.index(rules)).collect();
    let (genera, facts, tails, classes) = Default::default();
    let results = Results { catalog, built_in, genera, facts, tails, classes };
    let is_whole = scopes.iter().map(Topics::of).all(|topics| {
        let scope = StoredScope::read(&topics, &interest, catalog, monitor);
        scope.is_some_and(|scope| results.add(&topics, &scope, monitor) && !scope.has_met_limit())
    });
    let (Some(new), go_on) = (&catalog.topics, || monitor.check_limits(0).is_ok()) else {
        return false;
    };
    is_whole
        && results.genera.keep_each(&new.genera, go_on)
        && results.facts.drain(&new.facts, go_on, |topic, key, facts| {
            Gathered::of(facts).map(|facts| facts.keep(topic, key))
        })
        && results.tails.keep_each(&new.tails, go_on)
        && results.classes.keep_each(&new.classes, go_on)
}

/// The records of the new scope. The catalog keeps each atom as soon as a record names it.
struct Results<'a> {
    catalog: &'a Catalog,
    /// The rulesets whose ranks are known.
    built_in: Vec<RulesIndex>,
    genera: Pile,
    facts: Pile,
    tails: Pile,
    classes: Pile,
}

/// One thread's reader, and the key and the value of a new record.
type Buffers<'a> = (Fields<'a>, [Writer; 2]);

impl Results<'_> {
    fn add(&self, topics: &Topics, scope: &StoredScope, monitor: &Monitor) -> bool {
        let (go_on, all) = (|| monitor.may_restore(), |_| true);
        let buffers = || (scope.fields(), Default::default());
        let genus = |own: &mut Buffers, _, record: &mut Reader| self.genus(own, record);
        let facts = |own: &mut Buffers, label, record: &mut Reader| self.facts(own, label, record);
        let mut own = buffers();
        topics.parts.read(go_on, |record| self.part(&mut own.0, record))
            && topics.genera.read_together(
                &mut Pass::within(monitor.room()),
                go_on,
                all,
                buffers,
                genus,
            )
            && topics.facts.read_together(
                &mut Pass::within(monitor.room()),
                go_on,
                all,
                buffers,
                facts,
            )
            && topics.tails.read(go_on, |record| self.tail(&mut own, record))
            && topics.classes.read(go_on, |record| self.class(&mut own, record))
    }

    fn part(&self, fields: &mut Fields, record: &mut Reader) -> Result<(), RecordError> {
        if let Some((index, form)) = fields.part(record)? {
            self.catalog.keep_form(index, &fields.key, form);
        }
        Ok(())
    }

    fn genus(&self, (fields, new): &mut Buffers, record: &mut Reader) -> Result<(), RecordError> {
        if fields.atoms(record)? {
            self.catalog.write_atoms(fields.sum.atoms.iter().copied(), &mut new[0]);
            write_exponents(&fields.exponents(record)?, &mut new[1]);
            self.genera.add(Label::Unknown, new);
        }
        Ok(())
    }

    /// The rank of a sum is the highest of a large part, which no move raises.
    fn facts(
        &self,
        (fields, new): &mut Buffers,
        label: Label,
        record: &mut Reader,
    ) -> Result<(), RecordError> {
        if fields.sum(label, record)? {
            Proved::read(record)?.plus(fields.sum.odd.into()).write(&mut new[1]);
            write_sum(self.catalog, &fields.key, &mut new[0]);
            let rank = |(tag, key)| {
                let index = self.built_in.iter().find(|index| index.0 == tag)?;
                self.catalog.rulesets.get(*index).searched_rank(key)
            };
            let rank = fields.sum.large.tagged_parts().filter_map(rank).max();
            self.facts.add(Label::Rank(rank.unwrap_or(0)), new);
        }
        Ok(())
    }

    fn tail(&self, (fields, new): &mut Buffers, record: &mut Reader) -> Result<(), RecordError> {
        let mut whole = record.clone();
        if !fields.sum(Label::Unknown, record)? {
            return Ok(());
        }
        // A tail has no copy of *2, so a part that would become one stays as it is.
        if fields.sum.twos > 0 {
            fields.sum(Label::Simplest, &mut whole)?;
        }
        write_sum(self.catalog, &fields.key, &mut new[0]);
        write_exponents(&fields.exponents(record)?.plus_nim(0, fields.sum.odd), &mut new[1]);
        self.tails.add(Label::Unknown, new);
        Ok(())
    }

    /// Tameness is a matter of the literal tree, so no summand is replaced.
    fn class(&self, (fields, new): &mut Buffers, record: &mut Reader) -> Result<(), RecordError> {
        let (is_tame, mut summands) = (record.number::<u8>()?, Vec::new());
        while !record.is_empty() {
            let (kind, mut summand) = (record.number()?, Writer::default());
            summand.number(kind);
            match kind {
                NIM => _ = summand.number(record.number::<u64>()?),
                HEAP => {
                    let Some((heaps, size)) = fields.scope.heap(record.number()?) else {
                        return Ok(());
                    };
                    self.catalog.write_atom(heaps.atoms[size], &mut summand);
                }
                KEYED => {
                    let Some(index) = fields.keyed(record)? else { return Ok(()) };
                    self.catalog.write_part(index, &fields.key, &mut summand);
                }
                _ => return Err(RecordError::Malformed),
            }
            summands.push(summand);
        }
        summands.sort_unstable();
        new[0].number(is_tame);
        summands.iter().for_each(|summand| _ = new[0].rest(&summand.written()));
        self.classes.add(Label::Unknown, new);
        Ok(())
    }
}
