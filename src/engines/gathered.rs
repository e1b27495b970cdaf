//! The stored facts about one component, taken together.

use smallvec::SmallVec;

use super::search::{Proved, WORD};
use crate::runtime::store::{Reader, RecordError, Topic};
use crate::value::Nimber;

#[derive(Default)]
pub(super) struct Gathered {
    pub(super) nimber: Option<Nimber>,
    /// The numbers of some words, each with the bits of the nimbers that are ruled out.
    ruled_out: SmallVec<[(u64, u64); 1]>,
}

impl Gathered {
    /// From the ends of some records.
    pub(super) fn of(records: &mut [Reader]) -> Result<Self, RecordError> {
        let mut all = Self::default();
        records.iter_mut().try_for_each(|record| all.add(Proved::read(record)?)).map(|()| all)
    }

    pub(super) fn add(&mut self, proved: Proved) -> Result<(), RecordError> {
        match proved {
            Proved::Is(nimber) => {
                RecordError::conflict_unless(*self.nimber.get_or_insert(nimber) == nimber)?;
            }
            Proved::IsNot { word, bits } => match self.ruled_out.iter_mut().find(|at| at.0 == word)
            {
                Some((_, known)) => *known |= bits,
                None => self.ruled_out.push((word, bits)),
            },
        }
        RecordError::conflict_unless(!self.nimber.is_some_and(|nimber| self.rules_out(nimber)))
    }

    pub(super) fn rules_out(&self, Nimber(nimber): Nimber) -> bool {
        let has =
            |&(word, bits): &(u64, u64)| word == nimber / WORD && bits >> (nimber % WORD) & 1 == 1;
        self.ruled_out.iter().any(has)
    }

    /// Keeps the fewest records that say all of it, each after the fields of `key`.
    pub(super) fn keep(&self, topic: &Topic, key: &Reader) {
        let keep = |proved: Proved| topic.keep(|record| proved.write(record.rest(key)));
        match self.nimber {
            Some(nimber) => keep(Proved::Is(nimber)),
            None => {
                self.ruled_out.iter().for_each(|&(word, bits)| keep(Proved::IsNot { word, bits }));
            }
        }
    }
}
