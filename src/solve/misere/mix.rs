//! A sum in misère play: atoms, large lands, some copies of \*2, and perhaps \*1.
//!
//! \*1 + \*1 = 0, and adding \*1 flips the last bit of every misère Grundy value. So a key leaves
//! \*1 out. Adding \*2 only shifts the genus, so the copies of \*2 are counted apart.

use super::catalog::{Atom, Catalog, Term};
use crate::rules::Sum;
use crate::rules::sprouts::{Mover, key};
use crate::solve::Monitor;
use crate::value::NimValues;

/// Lands with at most so many lives are replaced by their reduced forms.
const SMALL_LAND: u64 = 11;

#[derive(Default)]
pub(super) struct Mix {
    pub(super) odd: bool,
    pub(super) twos: u32,
    /// Sorted.
    pub(super) atoms: Vec<Atom>,
    pub(super) lands: Sum,
}

impl Mix {
    #[inline]
    pub(super) fn add(&mut self, term: Term, catalog: &Catalog) {
        self.odd ^= term & 1 == 1;
        match term >> 1 {
            0 => {}
            atom if atom == catalog.two() => self.twos += 1,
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

    /// `None` if a limit stops the work.
    pub(super) fn add_land(
        &mut self,
        land: &[u64],
        catalog: &Catalog,
        mover: &mut Mover,
        monitor: &Monitor,
    ) -> Option<()> {
        if key::lives(land) <= SMALL_LAND {
            self.add(catalog.land(land, mover, monitor)?, catalog);
        } else {
            self.lands.push(land);
        }
        Some(())
    }

    /// Becomes `whole` without its \*1, and without the atom and the land at these places.
    #[inline]
    pub(super) fn become_rest(&mut self, whole: &Self, atom: Option<usize>, land: Option<usize>) {
        (self.odd, self.twos) = (false, whole.twos);
        self.atoms.clear();
        self.atoms.extend(
            whole
                .atoms
                .iter()
                .enumerate()
                .filter(|&(place, _)| Some(place) != atom)
                .map(|(_, &a)| a),
        );
        self.lands.clear();
        let lands = whole.lands.parts().enumerate().filter(|&(place, _)| Some(place) != land);
        lands.for_each(|(_, key)| self.lands.push(key));
    }

    /// The places of the atoms, but only one of equal atoms.
    pub(super) fn distinct_atoms(&self) -> impl Iterator<Item = usize> {
        (0..self.atoms.len())
            .filter(|&place| place == 0 || self.atoms[place - 1] != self.atoms[place])
    }

    /// Whether it has a large land, from which too many sums arise to list them.
    pub(super) fn needs_search(&self) -> bool {
        self.lands.parts().next().is_some()
    }

    /// The values by the rule for misère Nim, if every part is known to be tame.
    pub(super) fn tame_values(&self, catalog: &Catalog) -> Option<NimValues> {
        if self.needs_search() {
            return None;
        }
        let twos =
            [0, 2, 2].into_iter().take(if self.twos == 0 { 1 } else { 3 - self.twos as usize % 2 });
        let heaps = twos.chain([self.odd.into()]).map(|size| Some(NimValues::of_nim_heap(size)));
        let mut parts = self.atoms.iter().map(|&atom| catalog.tame_values(atom)).chain(heaps);
        parts.try_fold(NimValues::of_nim_heap(0), |sum, part| Some(sum.tame_sum(part?)))
    }

    /// Appends the atoms, two to a word.
    #[inline]
    pub(super) fn pack_atoms(&self, key: &mut Vec<u64>) {
        key.extend(
            self.atoms
                .chunks(2)
                .map(|pair| pair.iter().rev().fold(0, |word, &atom| word << 32 | u64::from(atom))),
        );
    }

    pub(super) fn unpack_atoms(&mut self, words: &[u64]) {
        self.atoms.clear();
        self.atoms.extend(atoms(words));
    }

    /// Replaces `key`: a word of counts, the atoms, and the lands in order, each after its length.
    pub(super) fn pack(&self, key: &mut Vec<u64>) {
        key.clear();
        key.push((self.atoms.len().div_ceil(2) as u64) << 32 | u64::from(self.twos));
        self.pack_atoms(key);
        let mut add = |land: &[u64]| key.extend([land.len() as u64].iter().chain(land));
        if self.lands.parts().nth(1).is_none() {
            return self.lands.parts().for_each(add);
        }
        let mut lands: Vec<_> = self.lands.parts().collect();
        lands.sort_unstable();
        lands.into_iter().for_each(&mut add);
    }

    /// The \*2s, the atoms and the lands of a key.
    pub(super) fn parts(
        key: &[u64],
    ) -> (u32, impl Iterator<Item = Atom>, impl Iterator<Item = &[u64]>) {
        let (words, lands) = key[1..].split_at((key[0] >> 32) as usize);
        (twos(key), atoms(words), Sum::parts_of(lands))
    }

    pub(super) fn unpack(&mut self, key: &[u64]) {
        let (twos, atoms, lands) = Self::parts(key);
        (self.odd, self.twos) = (false, twos);
        self.atoms.clear();
        self.atoms.extend(atoms);
        self.lands.clear();
        lands.for_each(|land| self.lands.push(land));
    }
}

fn atoms(words: &[u64]) -> impl Iterator<Item = Atom> {
    words.iter().flat_map(|&word| [word as Atom, (word >> 32) as Atom]).filter(|&atom| atom != 0)
}

/// The copies of \*2 in a key.
pub(super) fn twos(key: &[u64]) -> u32 {
    key[0] as u32
}

pub(super) fn set_twos(key: &mut [u64], twos: u32) {
    key[0] = key[0] >> 32 << 32 | u64::from(twos);
}
