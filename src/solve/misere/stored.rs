//! Misère results in the store. Atoms are numbered as in the job that wrote them, so its scope also
//! has that job's games and the reduced forms that it names.

use std::collections::BTreeMap;
use std::sync::{Arc, Once};

use super::catalog::{Atom, Catalog, HEAPS};
use super::mix::Mix;
use super::oracle::Engines;
use super::piece::Piece;
use super::{MAX_HEAP, MAX_HEAPS};
use crate::genus::Exponents;
use crate::memo::MAX_KEY_WORDS;
use crate::rules::heap::HeapGame;
use crate::solve::Monitor;
use crate::solve::forest::Tree;
use crate::solve::search::{Normal, Search};
use crate::store::{Flaw, Reader, Renumbering, Scope, Store, Topic, Writer};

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

    /// Each game by the atom of its heap 0, with its largest heap.
    fn games(&self) -> BTreeMap<Atom, (HeapGame, u64)> {
        let mut games = BTreeMap::new();
        self.games.read(
            || true,
            |record| {
                let game = record.text()?.parse().map_err(|_| Flaw::Malformed)?;
                let (first, largest) = (record.number()?, record.number()?);
                games.insert(first, (game, largest));
                if largest <= MAX_HEAP { Ok(()) } else { Err(Flaw::Malformed) }
            },
        );
        games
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

    /// Takes in every stored result that can be put in this job's terms.
    pub(super) fn restore(&self, monitor: &Monitor) {
        let go_on = || monitor.may_restore();
        for scope in monitor.store.iter().flat_map(|store| store.scopes(FAMILY)) {
            let shelf = Shelf::of(&scope);
            let Some(forms) = self.catalog.forms.restore(&shelf.forms, go_on) else { return };
            let games = shelf.games().into_iter();
            let games =
                games.map(|(first, (rules, _))| (first, self.catalog.game(&rules))).collect();
            let mut reading =
                Reading { engines: self, forms, games, mix: Mix::default(), key: Vec::new() };
            shelf.lands.read(go_on, |record| reading.land(record));
            shelf.genera.read(go_on, |record| reading.genus(record));
            shelf.facts.read(go_on, |record| reading.facts(record));
            shelf.classes.read(go_on, |record| reading.verdict(record));
        }
    }
}

/// Translates the records of one scope.
struct Reading<'a> {
    engines: &'a Engines<'a>,
    forms: Renumbering,
    /// By the stored atom of heap 0: the game's place in the catalog, if it has one.
    games: BTreeMap<Atom, Option<usize>>,
    mix: Mix,
    key: Vec<u64>,
}

impl Reading<'_> {
    /// The game and the size, if the catalog goes that far.
    fn heap(&self, atom: Atom) -> Option<(usize, u32)> {
        let (first, &game) = self.games.range(..=atom).next_back()?;
        let size = atom - first;
        self.engines.catalog.games[game?].terms.get(size as usize).and(Some((game?, size)))
    }

    /// `None` also for a heap that this job has replaced by an equal.
    fn atom(&self, atom: Atom) -> Option<Atom> {
        if atom < HEAPS {
            return self.forms.get(atom);
        }
        let (game, size) = self.heap(atom)?;
        let game = &self.engines.catalog.games[game];
        Some(game.first + size).filter(|own| game.terms[size as usize] == own << 1)
    }

    /// Reads them into the mix, and returns whether this job has them all.
    fn atoms(&mut self, record: &mut Reader) -> Result<bool, Flaw> {
        let mut atoms = std::mem::take(&mut self.mix.atoms);
        record.rising(&mut atoms)?;
        let known = atoms.iter_mut().all(|atom| self.atom(*atom).map(|own| *atom = own).is_some());
        atoms.sort_unstable();
        self.mix.atoms = atoms;
        Ok(known)
    }

    fn land(&mut self, record: &mut Reader) -> Result<(), Flaw> {
        record.key(&mut self.key)?;
        let form = self.forms.get(record.number()?).ok_or(Flaw::Malformed)?;
        Flaw::conflict_unless(self.engines.catalog.learn_land(&self.key, form))
    }

    fn genus(&mut self, record: &mut Reader) -> Result<(), Flaw> {
        if !self.atoms(record)? {
            return Ok(());
        }
        let mut exponents = Vec::new();
        record.numbers(&mut exponents)?;
        self.key.clear();
        self.mix.pack_atoms(&mut self.key);
        if exponents.len() < 2 || self.key.len() > MAX_KEY_WORDS {
            return Err(Flaw::Malformed);
        }
        Flaw::conflict_unless(self.engines.genera.learn(&self.key, Exponents::new(exponents)))
    }

    fn facts(&mut self, record: &mut Reader) -> Result<(), Flaw> {
        if !self.atoms(record)? {
            return Ok(());
        }
        self.mix.twos = record.number()?;
        self.mix.lands.clear();
        for _ in 0..record.number::<usize>()? {
            record.key(&mut self.key)?;
            self.mix.lands.push(&self.key);
        }
        self.mix.pack(&mut self.key);
        if self.key.len() > MAX_KEY_WORDS {
            return Err(Flaw::Malformed);
        }
        self.engines.misere.restore_facts(&self.key, record)
    }

    fn verdict(&mut self, record: &mut Reader) -> Result<(), Flaw> {
        let (tame, mut pieces) = (record.number::<u8>()? == 1, Vec::new());
        while !record.is_empty() {
            pieces.push(match record.number()? {
                NIM => Piece::Nim(record.number()?),
                HEAP => match self.heap(record.number()?) {
                    Some((game, size)) => Piece::Heap { game: game as u32, size },
                    None => return Ok(()),
                },
                LAND => record.key(&mut self.key).map(|()| self.engines.land(&self.key))?,
                _ => return Err(Flaw::Malformed),
            });
        }
        pieces.sort_unstable();
        Flaw::conflict_unless(self.engines.verdicts.learn(pieces.into(), tame))
    }
}

/// Reads every misère result in the store, which brings out any fault in them.
pub(in crate::solve) fn audit(store: &Arc<Store>, monitor: &Monitor) {
    let scopes = store.scopes(FAMILY);
    let stored: Vec<_> =
        scopes.iter().flat_map(|scope| Shelf::of(scope).games().into_values()).collect();
    let (mut games, mut heaps) = (BTreeMap::new(), 0);
    for (game, largest) in &stored {
        if games.get(game) < Some(largest) && heaps + largest < MAX_HEAPS {
            games.insert(game, *largest);
            heaps += largest + 1;
        }
    }
    let catalog = Catalog::new(0, &games, monitor);
    let engines = Engines::new(&catalog, Vec::new(), Search::new(Normal, None), monitor);
    monitor.discard(engines);
    monitor.discard(catalog);
}
