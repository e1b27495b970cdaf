//! Misère results in the store. Atoms are numbered as in the job that wrote them, so its scope also
//! has that job's games and the reduced forms that it names.

mod restore;

use std::sync::Once;

pub(in crate::solve) use restore::audit;

use super::catalog::{Atom, Catalog, HEAPS};
use super::mix::Mix;
use super::oracle::Engines;
use super::piece::Piece;
use crate::genus::Exponents;
use crate::solve::Monitor;
use crate::solve::forest::Tree;
use crate::store::{Scope, Topic, Writer};

const FAMILY: &str = "misere";
/// The kinds of piece.
const NIM: u8 = 0;
const HEAP: u8 = 1;
const LAND: u8 = 2;

pub(super) struct Shelf {
    games: Topic,
    games_kept: Once,
    forms: Topic,
    lands: Topic,
    genera: Topic,
    pub(super) facts: Topic,
    classes: Topic,
}

impl Shelf {
    pub(super) fn new(monitor: &Monitor) -> Option<Self> {
        Some(Self::of(&monitor.store.as_ref()?.new_scope(FAMILY)))
    }

    fn of(scope: &Scope) -> Self {
        let [games, forms, lands, genera, facts, classes] =
            ["games", "forms", "lands", "genera", "facts", "classes"].map(|name| scope.topic(name));
        Self { games, games_kept: Once::new(), forms, lands, genera, facts, classes }
    }
}

impl Catalog {
    /// Writes what the atom stands for, unless that has been done.
    #[inline]
    fn introduce(&self, atom: Atom, shelf: &Shelf) {
        if atom < HEAPS {
            return self.forms.keep(atom, &shelf.forms);
        }
        shelf.games_kept.call_once(|| {
            for game in &self.games {
                let (code, largest) = (game.rules.to_string(), game.terms.len() as u64 - 1);
                shelf.games.keep(|record| {
                    record.bytes(code.as_bytes()).number(game.first).number(largest);
                });
            }
        });
    }

    pub(super) fn keep_land(&self, land: &[u64], form: Tree) {
        if let Some(shelf) = &self.shelf {
            self.introduce(form, shelf);
            shelf.lands.keep(|record| _ = record.key(land).number(form));
        }
    }

    #[inline]
    pub(super) fn keep_genus(&self, atoms: &[Atom], exponents: &Exponents) {
        if let Some(shelf) = &self.shelf {
            atoms.iter().for_each(|&atom| self.introduce(atom, shelf));
            let exponents = (0..exponents.len()).map(|twos| exponents.at(twos));
            shelf.genera.keep(|record| _ = record.rising(atoms).numbers(exponents));
        }
    }

    pub(super) fn write_mix(&self, key: &[u64], record: &mut Writer) {
        let (twos, atoms, lands) = Mix::parts(key);
        let (atoms, lands): (Vec<_>, Vec<_>) = (atoms.collect(), lands.collect());
        if let Some(shelf) = &self.shelf {
            atoms.iter().for_each(|&atom| self.introduce(atom, shelf));
        }
        record.rising(&atoms).number(twos).number(lands.len() as u64);
        lands.into_iter().fold(record, Writer::key);
    }
}

impl Engines<'_> {
    pub(super) fn keep_verdict(&self, pieces: &[Piece], tame: bool) {
        let Some(shelf) = &self.catalog.shelf else { return };
        let mut key = Vec::new();
        shelf.classes.keep(|record| {
            pieces.iter().fold(record.number(tame), |record, &piece| match piece {
                Piece::Nim(size) => record.number(NIM).number(size),
                Piece::Heap { game, size } => {
                    let atom = self.catalog.games[game as usize].first + size;
                    self.catalog.introduce(atom, shelf);
                    record.number(HEAP).number(atom)
                }
                Piece::Land { entry, .. } => {
                    self.lands.read_key(entry, &mut key);
                    record.number(LAND).key(&key)
                }
            });
        });
    }
}
