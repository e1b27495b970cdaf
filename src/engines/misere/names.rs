//! Names sums for the other ranks of a job, and reads their names.
//!
//! Each rank numbers its atoms and rulesets in its own way. So it defines each number once, before the
//! first name that uses it, and each other rank keeps a lasting renumbering. A definition that is
//! missed costs only the facts that use it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashmap::DashMap;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, Compound};
use super::reduced_sum::ReducedSum;
use super::term::{Atom, Term};
use crate::engines::trees::{Form, Id};
use crate::rules::{Rules, RulesIndex};
use crate::runtime::machine::deeper;
use crate::runtime::monitor::{Monitor, check_key};
use crate::runtime::store::{Reader, RecordError, Renumbering, Writer};

/// The kinds of definition.
const RULESET: u8 = 0;
const FORM: u8 = 1;
const HEAP: u8 = 2;
const COMPOSITE: u8 = 3;

/// Those of one catalog.
pub(super) struct Names {
    /// A rank that forgets its catalog numbers all anew, in a later edition.
    edition: u64,
    own: Mutex<Defined>,
    /// By rank.
    others: DashMap<usize, Glossary>,
}

#[derive(Default)]
struct Defined {
    /// The kind and the number of each definition so far, and those that have yet to be sent.
    numbers: FxHashSet<(u8, u32)>,
    unsent: Writer,
}

/// What the numbers of another rank stand for.
#[derive(Default)]
struct Glossary {
    edition: u64,
    rulesets: FxHashMap<u32, RulesIndex>,
    forms: Renumbering,
    compounds: FxHashMap<u32, Atom>,
    sum: ReducedSum,
    numbers: Vec<u32>,
}

impl Default for Names {
    fn default() -> Self {
        static EDITIONS: AtomicU64 = AtomicU64::new(0);
        Self {
            edition: EDITIONS.fetch_add(1, Relaxed),
            own: Mutex::default(),
            others: DashMap::new(),
        }
    }
}

impl Names {
    /// Writes the atoms, the copies of \*2 and the large parts.
    pub(super) fn write(&self, catalog: &Catalog, key: &[u64], record: &mut Writer) {
        let ((twos, atoms, large), own) = (ReducedSum::parts(key), &mut *self.own.lock());
        let atoms = atoms.inspect(|&atom| own.define(catalog, atom)).map(|atom| atom.0);
        record.rising(&atoms.collect::<Vec<_>>()).number(twos);
        for (index, key) in large {
            if own.numbers.insert((RULESET, index.0)) {
                let id = catalog.rulesets.get(index).id().to_string();
                own.unsent.number(RULESET).number(index.0).text(&id);
            }
            record.number(index.0 + 1).key(key);
        }
        record.number(0_u8);
    }

    pub(super) fn write_definitions(&self, letter: &mut Writer) {
        let unsent = std::mem::take(&mut self.own.lock().unsent);
        letter.number(self.edition).rest(&unsent.written());
    }

    pub(super) fn read_definitions(
        &self,
        catalog: &Catalog,
        sender: usize,
        letter: &mut Reader,
        monitor: &Monitor,
    ) -> Result<(), RecordError> {
        let (edition, mut glossary) = (letter.number()?, self.others.entry(sender).or_default());
        if glossary.edition != edition {
            *glossary = Glossary { edition, ..Glossary::default() };
        }
        while !letter.is_empty() {
            glossary.add(catalog, letter, monitor)?;
        }
        Ok(())
    }

    /// Replaces `key` by that of the sum. False if one of its numbers is not known.
    pub(super) fn read(
        &self,
        sender: usize,
        record: &mut Reader,
        key: &mut Vec<u64>,
    ) -> Result<bool, RecordError> {
        let Some(mut glossary) = self.others.get_mut(&sender) else { return Ok(false) };
        let mut sum = std::mem::take(&mut glossary.sum);
        let is_known = glossary.read(record, &mut sum, key)?;
        sum.pack(key);
        glossary.sum = sum;
        Ok(is_known && check_key(key.len()).is_ok())
    }
}

impl Defined {
    /// Defines the atom after all that it rests on. A form counts as the atom with its number.
    fn define(&mut self, catalog: &Catalog, atom: Atom) {
        let compound = atom.form().map_err(|number| &catalog.compounds[number].0);
        let kind = match compound {
            Ok(_) => FORM,
            Err(Compound::Heap { .. }) => HEAP,
            Err(Compound::Composite { .. }) => COMPOSITE,
        };
        if !self.numbers.insert((kind, atom.0)) {
            return;
        }
        match compound {
            Ok(form) => {
                let options = catalog.forms.options(form).iter().map(|option| option.number());
                options.clone().for_each(|option| deeper(|| self.define(catalog, Atom(option))));
                self.unsent.number(kind).number(atom.0).numbers(options);
            }
            Err(&Compound::Heap { list, size }) => {
                let code = catalog.heap_lists[list as usize].rules.to_string();
                self.unsent.number(kind).number(atom.0).text(&code).number(size);
            }
            Err(Compound::Composite { options, .. }) => {
                let terms = options.iter().filter(|&&term| term != Term::END);
                terms.for_each(|term| deeper(|| self.define(catalog, term.atom())));
                self.unsent.number(kind).number(atom.0).numbers(options.iter().map(|term| term.0));
            }
        }
    }
}

impl Glossary {
    fn atom(&self, number: u32) -> Option<Atom> {
        match Atom(number).form() {
            Ok(_) => self.forms.get(number).map(Atom),
            Err(_) => self.compounds.get(&number).copied(),
        }
    }

    /// Reads one definition.
    fn add(
        &mut self,
        catalog: &Catalog,
        letter: &mut Reader,
        monitor: &Monitor,
    ) -> Result<(), RecordError> {
        let (kind, number) = (letter.number()?, letter.number()?);
        match kind {
            RULESET => {
                let id = letter.text()?;
                let rules = Rules::built_in_with_id(id);
                self.rulesets.extend(rules.map(|rules| (number, catalog.rulesets.index(rules))));
            }
            FORM => {
                letter.numbers(&mut self.numbers)?;
                if self.forms.apply(&mut self.numbers) {
                    let mut options = self.numbers.iter().copied().map(Form::of_number).collect();
                    self.forms.insert(number, catalog.forms.intern(&mut options, 0).number());
                }
            }
            HEAP => {
                let game = letter.text()?.parse().map_err(|_| RecordError::Malformed)?;
                let size: u32 = letter.number()?;
                let heaps = catalog.heaps(catalog.game(&game), size.into(), monitor).ok();
                self.compounds.extend(heaps.map(|heaps| (number, heaps.atoms[size as usize])));
            }
            COMPOSITE => {
                letter.numbers(&mut self.numbers)?;
                let term = |&term: &u32| {
                    Some(Term::new(self.atom(Term(term).atom().0)?, Term(term).is_odd()))
                };
                let options = self.numbers.split_inclusive(|&term| Term(term) == Term::END);
                let options =
                    options.map(|option| option[..option.len() - 1].iter().map(term).collect());
                let atom = options.collect::<Option<_>>().map(|options| catalog.composite(options));
                self.compounds.extend(atom.map(|atom| (number, atom)));
            }
            _ => return Err(RecordError::Malformed),
        }
        Ok(())
    }

    fn read(
        &mut self,
        record: &mut Reader,
        sum: &mut ReducedSum,
        key: &mut Vec<u64>,
    ) -> Result<bool, RecordError> {
        record.rising(&mut self.numbers)?;
        sum.atoms.clear();
        sum.atoms.extend(self.numbers.iter().map_while(|&number| self.atom(number)));
        sum.atoms.sort_unstable();
        sum.twos = record.number()?;
        sum.large.clear();
        while let Some(number) = record.number::<u32>()?.checked_sub(1) {
            let Some(index) = self.rulesets.get(&number) else { return Ok(false) };
            record.key(key)?;
            sum.large.push_tagged(index.0, key);
        }
        Ok(sum.atoms.len() == self.numbers.len())
    }
}
