//! Writes misère results to the store. `docs/store.md` describes the records.

use std::sync::atomic::Ordering::{Acquire, Release};

use super::catalog::{Catalog, Compound};
use super::literal_sum::Piece;
use super::term::{Atom, Term};
use super::topics::{HEAP, KEYED, NIM, Topics};
use crate::engines::trees::{Form, Id};
use crate::rules::{Kept, RulesIndex};
use crate::runtime::machine::deeper;
use crate::runtime::memo::MemoTable;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::runtime::store::Writer;
use crate::value::Exponents;

pub(super) fn write_exponents(exponents: &Exponents, record: &mut Writer) {
    record.numbers((0..exponents.len()).map(|twos| exponents.at(twos).0));
}

impl Catalog {
    /// Writes what the atom stands for, unless that has been done.
    fn introduce(&self, atom: Atom, topics: &Topics) {
        let (compound, is_kept) = match atom.form() {
            Ok(form) => return self.forms.keep(form, &topics.forms),
            Err(number) => &self.compounds[number],
        };
        if is_kept.load(Acquire) {
            return;
        }
        match compound {
            &Compound::Heap { list, size } => topics.heaps.keep(|record| {
                let code = self.heap_lists[list as usize].rules.to_string();
                record.text(&code).number(atom.0).number(size).number(1_u8);
            }),
            Compound::Composite { options, .. } => {
                let terms = options.iter().filter(|&&term| term != Term::END);
                terms.for_each(|term| deeper(|| self.introduce(term.atom(), topics)));
                let options = options.split_inclusive(|&term| term == Term::END);
                topics.composites.keep(|record| {
                    record.number(atom.0).number(options.clone().count() as u64);
                    for option in options {
                        record.numbers(option[..option.len() - 1].iter().map(|term| term.0));
                    }
                });
            }
        }
        is_kept.store(true, Release);
    }

    pub(super) fn write_atom(&self, atom: Atom, record: &mut Writer) {
        let Some(topics) = &self.topics else { return };
        self.introduce(atom, topics);
        record.number(atom.0);
    }

    pub(super) fn write_atoms(&self, atoms: impl Iterator<Item = Atom>, record: &mut Writer) {
        let Some(topics) = &self.topics else { return };
        let atoms = atoms.inspect(|&atom| self.introduce(atom, topics));
        record.rising(&atoms.map(|atom| atom.0).collect::<smallvec::SmallVec<[_; 16]>>());
    }

    /// Whether a later run would know this ruleset's keys.
    pub(super) fn is_lasting(&self, index: RulesIndex) -> bool {
        self.rulesets.get(index).kept() == Kept::ByKey
    }

    pub(super) fn write_part(&self, index: RulesIndex, key: &[u64], record: &mut Writer) {
        record.text(&self.rulesets.get(index).id().to_string()).key(key);
    }

    pub(super) fn keep_form(&self, index: RulesIndex, key: &[u64], form: Form) {
        if let Some(topics) = self.topics.as_ref().filter(|_| self.is_lasting(index)) {
            self.forms.keep(form, &topics.forms);
            topics.parts.keep(|record| {
                self.write_part(index, key, record);
                record.number(form.number());
            });
        }
    }

    #[inline]
    pub(super) fn keep_genus(&self, atoms: &[Atom], exponents: &Exponents) {
        if let Some(topics) = &self.topics {
            topics.genera.keep(|record| {
                self.write_atoms(atoms.iter().copied(), record);
                write_exponents(exponents, record);
            });
        }
    }

    /// `keyed` has the keys of the pieces.
    pub(super) fn keep_verdict(
        &self,
        pieces: &[Piece],
        is_tame: bool,
        keyed: &MemoTable,
        monitor: &Monitor,
    ) -> Work<()> {
        let Some(topics) = &self.topics else { return Ok(()) };
        let (mut written, mut tagged) = (Writer::default(), Vec::new());
        written.number(is_tame);
        for &piece in pieces {
            match piece {
                Piece::Nim(size) => _ = written.number(NIM).number(size),
                Piece::Heap { game, size } => {
                    let atom = self.heaps(game, size.into(), monitor)?.atoms[size as usize];
                    self.write_atom(atom, written.number(HEAP));
                }
                Piece::Keyed { entry, .. } => {
                    keyed.read_key(entry, &mut tagged);
                    let (index, key) = RulesIndex::untag(&tagged);
                    if !self.is_lasting(index) {
                        return Ok(());
                    }
                    self.write_part(index, key, written.number(KEYED));
                }
            }
        }
        topics.classes.keep(|record| *record = written);
        Ok(())
    }
}
