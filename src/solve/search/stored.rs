//! What a search has proved, in the store: each record is a key and some of its facts.

use super::facts::Facts;
use super::{Normal, Play, Search};
use crate::memo::Entry;
use crate::solve::Monitor;
use crate::store::{Flaw, Reader};

impl<P: Play> Search<P> {
    /// A fact goes to the store before another thread can build on it.
    pub(super) fn record(&self, land: Entry, facts: Facts, key: &mut Vec<u64>) {
        if let Some(topic) = self.topic.as_ref().filter(|_| facts.0 & !self.facts(land).0 != 0) {
            self.table.read_key(land, key);
            topic.keep(|record| {
                self.play.write_key(key, record);
                record.number(facts.to_stored());
            });
        }
        self.table.record(land, facts.0);
    }

    /// Takes in the rest of a record, whose key has been read.
    pub(crate) fn restore_facts(&self, key: &[u64], record: &mut Reader) -> Result<(), Flaw> {
        let facts = Facts::of_stored(record.number()?).ok_or(Flaw::Malformed)?;
        let (land, _) = self.table.insert(key);
        Flaw::conflict_unless(!facts.contradicts(self.facts(land)))?;
        self.table.record(land, facts.0);
        Ok(())
    }
}

impl Search<Normal> {
    /// Starts from the store, and adds to it.
    pub(crate) fn resumed(monitor: &Monitor) -> Self {
        let (search, mut key) = (Self::new(Normal, monitor.topic("sprouts")), Vec::new());
        if let Some(topic) = &search.topic {
            topic.read(
                || monitor.may_restore(),
                |record| record.key(&mut key).and_then(|()| search.restore_facts(&key, record)),
            );
        }
        search
    }
}
