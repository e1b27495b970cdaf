//! A sum in misère play: atoms, large components, some copies of \*2, and perhaps \*1.
//!
//! \*1 + \*1 = 0, and adding \*1 flips the last bit of every misère Grundy value. So a key leaves
//! \*1 out. Adding \*2 only shifts the genus, so the copies of \*2 are counted apart.

use super::catalog::Catalog;
use super::reduction::Reducer;
use super::term::{Atom, Term};
use crate::rules::{Component, RulesIndex, Scratch, Sum};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::{NimValues, Nimber, Play};

#[derive(Default)]
pub(super) struct ReducedSum {
    pub(super) odd: bool,
    pub(super) twos: u32,
    /// Sorted.
    pub(super) atoms: Vec<Atom>,
    /// The large components, each tagged with the index of its ruleset.
    pub(super) large: Sum,
}

impl ReducedSum {
    #[inline]
    pub(super) fn add(&mut self, term: Term) {
        self.odd ^= term.is_odd();
        match term.atom() {
            Atom::ZERO => {}
            Atom::TWO => self.twos += 1,
            atom => {
                let mut place = self.atoms.len();
                self.atoms.push(atom);
                while place > 0 && self.atoms[place - 1] > atom {
                    self.atoms.swap(place - 1, place);
                    place -= 1;
                }
            }
        }
    }

    /// Adds a part of an option of the ruleset with this index.
    #[inline]
    pub(super) fn add_part(
        &mut self,
        (index, key): (RulesIndex, &[u64]),
        catalog: &Catalog,
        reducer: &mut Reducer,
        monitor: &Monitor,
    ) -> Work<()> {
        let reduction = match catalog.rulesets.get(index).guest(key) {
            None => reducer.reduce(catalog, index, key, monitor)?,
            Some(Component::Keyed(rules, key)) => {
                let part = (catalog.rulesets.index(rules), &key[..]);
                return self.add_part(part, catalog, reducer, monitor);
            }
            Some(heap) => reducer.reduce_component(catalog, heap, monitor)?,
        };
        match reduction.term(catalog) {
            Some(term) => self.add(term),
            None => self.large.push_tagged(index.0, key),
        }
        Ok(())
    }

    /// As [`add_part`](Self::add_part), for a component that the search has not simplified.
    pub(super) fn add_literal_part(
        &mut self,
        (index, key): (RulesIndex, &[u64]),
        catalog: &Catalog,
        (reducer, scratch): &mut (Reducer, Scratch),
        monitor: &Monitor,
    ) -> Work<()> {
        let (key, heap) = catalog.rulesets.get(index).simplest(key, Play::Misere, scratch);
        self.odd ^= heap == Nimber::ONE;
        self.add_part((index, key), catalog, reducer, monitor)
    }

    /// Becomes `whole` without its \*1, and without the atom and the large part at these places.
    #[inline]
    pub(super) fn become_rest(&mut self, whole: &Self, atom: Option<usize>, large: Option<usize>) {
        (self.odd, self.twos) = (false, whole.twos);
        self.atoms.clear();
        let atoms = whole.atoms.iter().enumerate().filter(|&(place, _)| Some(place) != atom);
        self.atoms.extend(atoms.map(|(_, &atom)| atom));
        self.large.clear();
        let parts =
            whole.large.tagged_parts().enumerate().filter(|&(place, _)| Some(place) != large);
        parts.for_each(|(_, (tag, key))| self.large.push_tagged(tag, key));
    }

    /// The places of the atoms, but only one of equal atoms.
    pub(super) fn distinct_atoms(&self) -> impl Iterator<Item = usize> {
        (0..self.atoms.len())
            .filter(|&place| place == 0 || self.atoms[place - 1] != self.atoms[place])
    }

    /// Whether it has a large component, from which too many sums arise to list them.
    pub(super) fn needs_search(&self) -> bool {
        self.large.parts().next().is_some()
    }

    /// The values by the rule for misère Nim, if every part is known to be tame.
    #[inline]
    pub(super) fn tame_values(&self, catalog: &Catalog) -> Option<NimValues> {
        if self.needs_search() {
            return None;
        }
        let twos =
            [0, 2, 2].into_iter().take(if self.twos == 0 { 1 } else { 3 - self.twos as usize % 2 });
        let heaps = twos.chain([self.odd.into()]).map(|size| Some(NimValues::of_nim_heap(size)));
        // Compounds are last, and none is known to be tame.
        let mut parts = self.atoms.iter().rev().map(|&atom| catalog.tame_values(atom)).chain(heaps);
        parts.try_fold(NimValues::of_nim_heap(0), |sum, part| Some(sum.tame_sum(part?)))
    }

    /// Appends the atoms, two to a word.
    #[inline]
    pub(super) fn pack_atoms(&self, key: &mut Vec<u64>) {
        let word =
            |pair: &[Atom]| pair.iter().rev().fold(0, |word, atom| word << 32 | u64::from(atom.0));
        key.extend(self.atoms.chunks(2).map(word));
    }

    pub(super) fn unpack_atoms(&mut self, words: &[u64]) {
        self.atoms.clear();
        self.atoms.extend(atoms(words));
    }

    /// Replaces `key`: a head, the atoms, and the large parts in order. The head has the \*2s in 32
    /// bits and the number of the atoms' words in 8. Most sums have one large part, and then the last
    /// 24 bits have its tag plus 1, which saves the word that would stand before it.
    pub(super) fn pack(&self, key: &mut Vec<u64>) {
        key.clear();
        // A key with more words than the head can count is too long for a table in any case.
        key.push((self.atoms.len().div_ceil(2).min(255) as u64) << 32 | u64::from(self.twos));
        self.pack_atoms(key);
        let mut parts = self.large.tagged_parts();
        if let (Some((tag @ ..0xff_ffff, only)), None) = (parts.next(), parts.next()) {
            key[0] |= u64::from(tag + 1) << 40;
            return key.extend_from_slice(only);
        }
        let mut parts: Vec<_> = self.large.tagged_parts().collect();
        parts.sort_unstable();
        parts.into_iter().for_each(|(tag, part)| Sum::append(key, tag, part));
    }

    /// The \*2s, the atoms and the large parts of a key.
    pub(super) fn parts(
        key: &[u64],
    ) -> (u32, impl Iterator<Item = Atom>, impl Iterator<Item = (RulesIndex, &[u64])>) {
        let (words, rest) = key[1..].split_at(usize::from((key[0] >> 32) as u8));
        let only = ((key[0] >> 40) as u32).checked_sub(1).map(|tag| (tag, rest));
        let large = only.into_iter().chain(Sum::parts_of(if only.is_some() { &[] } else { rest }));
        (twos(key), atoms(words), large.map(|(tag, key)| (RulesIndex(tag), key)))
    }

    pub(super) fn unpack(&mut self, key: &[u64]) {
        let (twos, atoms, large) = Self::parts(key);
        (self.odd, self.twos) = (false, twos);
        self.atoms.clear();
        self.atoms.extend(atoms);
        self.large.clear();
        large.for_each(|(index, key)| self.large.push_tagged(index.0, key));
    }
}

fn atoms(words: &[u64]) -> impl Iterator<Item = Atom> {
    let halves = words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
    halves.map(Atom).filter(|&atom| atom != Atom::ZERO)
}

/// The copies of \*2 in a key.
pub(super) fn twos(key: &[u64]) -> u32 {
    key[0] as u32
}

pub(super) fn set_twos(key: &mut [u64], twos: u32) {
    key[0] = key[0] >> 32 << 32 | u64::from(twos);
}
