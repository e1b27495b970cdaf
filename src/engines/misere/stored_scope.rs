//! Translates the records of one scope into the atoms of the present solver.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::catalog::{Catalog, GameIndex, Heaps};
use super::reduced_sum::ReducedSum;
use super::reduction::{Reducer, Reduction};
use super::term::{Atom, MAX_HEAP, Term};
use super::topics::Topics;
use crate::engines::trees::{Form, Id};
use crate::rules::{RulesIndex, Scratch};
use crate::runtime::monitor::{Monitor, check_key};
use crate::runtime::stop::{Stopped, Work};
use crate::runtime::store::{Label, Reader, RecordError, Renumbering};
use crate::value::{Exponents, Nimber, Play};

/// Which records are of use. Any other is passed over.
pub(super) struct Interest<'a> {
    /// The catalog's ruleset with this id.
    pub(super) ruleset: &'a (dyn Fn(&str) -> Option<RulesIndex> + Sync),
    /// The highest rank of a large part.
    pub(super) rank: u64,
    /// Whether a heap counts that the catalog has replaced by an equal.
    pub(super) has_replaced_heaps: bool,
}

/// What the numbers of a scope stand for.
pub(super) struct StoredScope<'a> {
    catalog: &'a Catalog,
    monitor: &'a Monitor,
    interest: &'a Interest<'a>,
    forms: Renumbering,
    /// By the first stored atom of a run of heaps: the game, the size of that heap and their count.
    heaps: BTreeMap<u32, (GameIndex, u32, u32)>,
    composites: FxHashMap<u32, Atom>,
    has_met_limit: AtomicBool,
}

impl<'a> StoredScope<'a> {
    /// `None` if a limit or a fault stops the reading.
    pub(super) fn read(
        topics: &Topics,
        interest: &'a Interest<'a>,
        catalog: &'a Catalog,
        monitor: &'a Monitor,
    ) -> Option<Self> {
        let go_on = || monitor.may_restore();
        let forms = catalog.forms.restore(&topics.forms, go_on)?;
        let (heaps, composites, has_met_limit) = Default::default();
        let mut scope =
            Self { catalog, monitor, interest, forms, heaps, composites, has_met_limit };
        let is_whole = topics.heaps.read(go_on, |record| scope.add_heaps(record))
            && topics.composites.read_frames(go_on, |records| scope.add_composites(records));
        is_whole.then_some(scope)
    }

    /// One thread's reader of the scope's results.
    pub(super) fn fields(&self) -> Fields<'_> {
        let (sum, key, numbers, tagged, last_ruleset, reducing) = Default::default();
        Fields { scope: self, sum, key, numbers, tagged, last_ruleset, reducing }
    }

    /// Whether a record has been passed over only for want of time or memory.
    pub(super) fn has_met_limit(&self) -> bool {
        self.has_met_limit.load(Relaxed)
    }

    fn done<T>(&self, work: Work<T>) -> Option<T> {
        if work.as_ref().is_err_and(|stopped| !matches!(stopped, Stopped::Refused(_))) {
            self.has_met_limit.store(true, Relaxed);
        }
        work.ok()
    }

    fn add_heaps(&mut self, record: &mut Reader) -> Result<(), RecordError> {
        let game = record.text()?.parse().map_err(|_| RecordError::Malformed)?;
        let (atom, size, count): (u32, u32, u32) =
            (record.number()?, record.number()?, record.number()?);
        self.heaps.insert(atom, (self.catalog.game(&game), size, count));
        let fits = u64::from(size) + u64::from(count) <= MAX_HEAP + 1;
        fits.then_some(()).ok_or(RecordError::Malformed)
    }

    /// Threads write to a frame in any order, so a composite may come before its options.
    fn add_composites(&mut self, records: &mut [Reader]) -> Result<(), RecordError> {
        let (mut waiting, mut numbers) = (Vec::new(), Vec::new());
        for record in records {
            let (atom, mut options) = (record.number::<u32>()?, Vec::new());
            for _ in 0..record.number::<usize>()? {
                record.numbers(&mut numbers)?;
                options.push(numbers.iter().copied().map(Term).collect::<Vec<_>>());
            }
            waiting.push((atom, options));
        }
        // An atom is numbered after all that it names.
        waiting.sort_unstable_by_key(|composite| composite.0);
        for (atom, options) in waiting {
            let term = |term: &Term| Some(Term::new(self.atom(term.atom().0)?, term.is_odd()));
            let options = options.iter().map(|option| option.iter().map(term).collect());
            if let Some(options) = options.collect::<Option<_>>() {
                self.composites.insert(atom, self.catalog.composite(options));
            }
        }
        Ok(())
    }

    /// The game and the size of a stored atom that is a heap.
    pub(super) fn heap(&self, atom: u32) -> Option<(&'a Heaps, usize)> {
        let (first, &(game, size, count)) = self.heaps.range(..=atom).next_back()?;
        let size = (atom - first < count).then(|| size + (atom - first))?;
        Some((self.done(self.catalog.heaps(game, size.into(), self.monitor))?, size as usize))
    }

    fn atom(&self, atom: u32) -> Option<Atom> {
        if Atom(atom).form().is_ok() {
            return self.forms.get(atom).map(Atom);
        }
        self.composites.get(&atom).copied().or_else(|| {
            let (heaps, size) = self.heap(atom)?;
            let is_own = heaps.terms[size] == Term::new(heaps.atoms[size], false);
            (is_own || self.interest.has_replaced_heaps).then_some(heaps.atoms[size])
        })
    }
}

/// Reads the fields of a scope's results. A method's `false` or `None` means that the record is to be
/// passed over.
pub(super) struct Fields<'a> {
    pub(super) scope: &'a StoredScope<'a>,
    pub(super) sum: ReducedSum,
    pub(super) key: Vec<u64>,
    numbers: Vec<u32>,
    tagged: Vec<u64>,
    /// Most records in a row are of one ruleset.
    last_ruleset: (Vec<u8>, Option<RulesIndex>),
    reducing: (Reducer, Scratch),
}

impl Fields<'_> {
    /// Reads a list of atoms into the sum.
    pub(super) fn atoms(&mut self, record: &mut Reader) -> Result<bool, RecordError> {
        record.rising(&mut self.numbers)?;
        self.sum.atoms.clear();
        self.sum.atoms.extend(self.numbers.iter().map_while(|&atom| self.scope.atom(atom)));
        self.sum.atoms.sort_unstable();
        Ok(self.sum.atoms.len() == self.numbers.len())
    }

    /// Reads a ruleset's id, and a key into the key.
    pub(super) fn keyed(&mut self, record: &mut Reader) -> Result<Option<RulesIndex>, RecordError> {
        let id = record.bytes()?;
        if id != self.last_ruleset.0 {
            let text = str::from_utf8(id).map_err(|_| RecordError::Malformed)?;
            self.last_ruleset = (id.into(), (self.scope.interest.ruleset)(text));
        }
        record.key(&mut self.key)?;
        let Some(index) = self.last_ruleset.1 else { return Ok(None) };
        let rules = self.scope.catalog.rulesets.get(index);
        rules.check_key(&self.key).map(|()| Some(index)).map_err(|_| RecordError::Malformed)
    }

    /// Gives the catalog the form of a part, and returns them if it did not have that form yet. The
    /// part's key is then in the key.
    pub(super) fn part(
        &mut self,
        record: &mut Reader,
    ) -> Result<Option<(RulesIndex, Form)>, RecordError> {
        let Some(index) = self.keyed(record)? else { return Ok(None) };
        let form = self.scope.forms.get(record.number()?).ok_or(RecordError::Malformed)?;
        let (table, form) = (&self.scope.catalog.reductions, Form::of_number(form));
        let packed = Reduction::Form(form).packed();
        let (entry, _) = table.insert(index.tag(&self.key, &mut self.tagged));
        let is_news = table.value(entry) != packed;
        // The part may have been made a composite already, which contradicts nothing.
        RecordError::conflict_unless(table.settle(entry, packed) || table.value(entry) % 2 == 1)?;
        Ok(is_news.then_some((index, form)))
    }

    pub(super) fn exponents(&mut self, record: &mut Reader) -> Result<Exponents, RecordError> {
        record.numbers(&mut self.numbers)?;
        let list = self.numbers.iter().map(|&value| Nimber(value.into()));
        (list.len() >= 2).then(|| Exponents::new(list.collect())).ok_or(RecordError::Malformed)
    }

    /// Reads a sum with large parts into the sum, and packs it into the key. Under a label that does
    /// not vouch for them, its parts are replaced as the search would replace them.
    pub(super) fn sum(&mut self, label: Label, record: &mut Reader) -> Result<bool, RecordError> {
        if !self.atoms(record)? {
            return Ok(false);
        }
        (self.sum.twos, self.sum.odd) = (record.number()?, false);
        self.sum.large.clear();
        let scope @ StoredScope { catalog, monitor, interest, .. } = self.scope;
        for _ in 0..record.number::<usize>()? {
            let Some(index) = self.keyed(record)? else { return Ok(false) };
            let (key, sum, buffers) = (&self.key[..], &mut self.sum, &mut self.reducing);
            let rules = catalog.rulesets.get(index);
            if !matches!(label, Label::Rank(_)) && rules.searched_rank(key) > Some(interest.rank) {
                return Ok(false);
            }
            if label != Label::Unknown || rules.simplest(key, Play::Misere, &mut buffers.1).0 == key
            {
                sum.large.push_tagged(index.0, key);
            } else if scope
                .done(sum.add_literal_part((index, key), catalog, buffers, monitor))
                .is_none()
            {
                return Ok(false);
            }
        }
        self.sum.pack(&mut self.key);
        check_key(self.key.len()).map(|()| true).map_err(|_| RecordError::Malformed)
    }
}
