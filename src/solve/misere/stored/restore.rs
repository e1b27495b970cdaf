//! Puts stored misère results into the terms of the present job.

use std::collections::BTreeMap;

use super::{FAMILY, HEAP, LAND, NIM, Shelf};
use crate::genus::Exponents;
use crate::memo::MAX_KEY_WORDS;
use crate::rules::heap::HeapGame;
use crate::solve::Monitor;
use crate::solve::misere::catalog::{Atom, Catalog, HEAPS};
use crate::solve::misere::mix::Mix;
use crate::solve::misere::oracle::Engines;
use crate::solve::misere::piece::Piece;
use crate::solve::misere::{MAX_HEAP, MAX_HEAPS};
use crate::solve::search::{Normal, Search};
use crate::store::{Flaw, Reader, Renumbering};

impl Shelf {
    fn all(monitor: &Monitor) -> impl Iterator<Item = Self> {
        monitor.store.iter().flat_map(|store| store.scopes(FAMILY)).map(|scope| Self::of(&scope))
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

impl Engines<'_> {
    /// Takes in every stored result that can be put in this job's terms.
    pub(in crate::solve::misere) fn restore(&self, monitor: &Monitor) {
        let go_on = || monitor.may_restore();
        for shelf in Shelf::all(monitor) {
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
pub(in crate::solve) fn audit(monitor: &Monitor) {
    let stored: Vec<_> =
        Shelf::all(monitor).flat_map(|shelf| shelf.games().into_values()).collect();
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
