//! The rows of the heaps of some games, computed a batch of games at a time.

use std::cell::RefCell;
use std::iter::{once, once_with};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use super::kind::{Choice, Pieces, Stream, batches};
use super::report::Late;
use crate::engines::columns::{Column, Columns, Values};
use crate::heaps::sequence::{Heap, Keeps, SparseSpace, WINDOW_REACH, WINDOW_START};
use crate::rules::heap::HeapGame;
use crate::rules::notation::Games;
use crate::rules::{Component, Position};
use crate::runtime::error::Error;
use crate::solver::{Extra, Scanned, Scanner, Solver};
use crate::value::Nimber;

/// The values of one game's heaps, which are computed when they are first needed.
type DeferredValues = Box<dyn FnOnce() -> Result<Stream<Values>, Error>>;

#[derive(Default)]
pub(crate) struct HeapRow {
    /// Only where the column of the game is needed.
    pub(super) game: Option<Arc<str>>,
    pub(super) size: u64,
    pub(super) values: Values,
    pub(super) is_record: Option<bool>,
    pub(super) is_rare: Option<bool>,
    /// Whether it is the first row of its game.
    pub(super) is_first: bool,
    /// Whether it differs from the period by which the table is wrapped.
    pub(super) is_exception: bool,
}

/// What all rows of one game have in common.
#[derive(Clone)]
struct Game {
    rules: HeapGame,
    name: Option<Arc<str>>,
    space: Option<SparseSpace>,
    first: u64,
}

impl Game {
    fn row(&self, size: u64, values: Values) -> HeapRow {
        HeapRow {
            game: self.name.clone(),
            size,
            values,
            is_first: size == self.first,
            ..HeapRow::default()
        }
    }

    /// A row's `values` are those of the Grundy value, unless they are given.
    fn row_of(&self, Heap { size, grundy, is_record }: Heap, values: Option<Values>) -> HeapRow {
        let values = values.unwrap_or_else(|| Values::of_grundy(Nimber(grundy)));
        let is_rare = self.space.map(|space| space.is_rare(size, grundy));
        HeapRow { is_record: Some(is_record), is_rare, ..self.row(size, values) }
    }
}

pub(super) struct HeapWork {
    pub(super) solver: Solver,
    pub(super) sizes: RangeInclusive<u64>,
    pub(super) columns: Vec<Column>,
    pub(super) names_games: bool,
    pub(super) needs_records: bool,
    /// The heap up to which the sparse space is chosen, if rare heaps are asked for.
    pub(super) space_to: Option<u64>,
    /// The tests that do not look at a heap's size, if rows that fail them need not be made.
    pub(super) sieve: Option<Arc<Choice<HeapRow>>>,
    /// All tests, if only the first row of each game that may pass them is wanted.
    pub(super) first: Option<Choice<HeapRow>>,
    pub(super) late: Rc<Late>,
}

impl HeapWork {
    pub(super) fn rows(self, games: &Games) -> Pieces<HeapRow> {
        let (size, work) = (self.batch(), Rc::new(self));
        Box::new(batches(games.each(), size).enumerate().flat_map(move |(number, batch)| {
            // No game helps another, so what the last batch has taught is of no more use.
            if number > 0 {
                work.solver.forget();
            }
            work.rows_of_batch(batch).unwrap_or_else(|error| Box::new(once(Err(error))))
        }))
    }

    fn rows_of_batch(self: &Rc<Self>, batch: Vec<HeapGame>) -> Result<Pieces<HeapRow>, Error> {
        let games = self.games(batch)?;
        let Some(choice) = &self.first else {
            return Ok(Box::new(self.rows_of(&games, self.sizes.clone())?.into_iter().flatten()));
        };
        let rows: Stream<_> = Box::new(self.first_rows(&games, choice)?.into_iter().flatten());
        Ok(Box::new(once(Ok(rows))))
    }

    /// Whether the Grundy sequence gives every column.
    fn is_of_sequences(&self) -> bool {
        Columns::of(&self.columns).follow_from_grundy()
    }

    /// The number of games that share the threads and the time.
    fn batch(&self) -> usize {
        const MOST_GAMES: u64 = 1 << 14;
        const MOST_POSITIONS: u64 = 1 << 18;
        let (first, last) = self.sizes.clone().into_inner();
        let games = match self.first {
            Some(_) => MOST_GAMES,
            None if last >= WINDOW_REACH => 1,
            None if self.is_of_sequences() => self.solver.room() / 4 / (2 * last + 1000),
            None => MOST_POSITIONS / (last.saturating_sub(first) + 1),
        };
        games.clamp(1, MOST_GAMES) as usize
    }

    fn games(&self, batch: Vec<HeapGame>) -> Result<Vec<Game>, Error> {
        let asked: Vec<_> = batch.iter().filter_map(|game| Some((game, self.space_to?))).collect();
        let found = if asked.is_empty() {
            Vec::new()
        } else {
            self.solver.periods(&asked, Extra::SparseSpace)?
        };
        let game = |(place, rules): (usize, HeapGame)| Game {
            name: self.names_games.then(|| rules.to_string().into()),
            space: found.get(place).and_then(|row| row.space),
            first: *self.sizes.start(),
            rules,
        };
        Ok(batch.into_iter().enumerate().map(game).collect())
    }

    /// For each game, its rows among these sizes.
    fn rows_of(
        self: &Rc<Self>,
        games: &[Game],
        sizes: RangeInclusive<u64>,
    ) -> Result<Vec<Pieces<HeapRow>>, Error> {
        let values = (!self.is_of_sequences()).then(|| self.values(games, &sizes)).transpose()?;
        if !self.needs_records
            && self.space_to.is_none()
            && let Some(values) = values
        {
            let rows = games.iter().cloned().zip(values).map(|(game, values)| -> Pieces<_> {
                let sizes = sizes.clone();
                Box::new(once_with(move || -> Result<Stream<_>, _> {
                    Ok(Box::new(
                        values()?.zip(sizes).map(move |(values, size)| game.row(size, values)),
                    ))
                }))
            });
            return Ok(rows.collect());
        }
        let keeps = |place: usize| -> Option<Keeps> {
            let (sieve, game) =
                (self.sieve.clone().filter(|_| values.is_none())?, games[place].clone());
            Some(Box::new(move |heap| sieve.holds(&game.row_of(heap, None)) != Some(false)))
        };
        let rules: Vec<_> = games.iter().map(|game| game.rules.clone()).collect();
        let reach = (sizes.clone(), *sizes.end());
        let scanners = self.solver.scanners(&rules, reach, &keeps, self.first.is_some())?;
        let mut values = values.into_iter().flatten();
        let rows = games
            .iter()
            .zip(scanners)
            .map(|(game, scanner)| self.scanned(game.clone(), scanner, values.next()));
        Ok(rows.collect())
    }

    /// The rows of the heaps that the scanner gives. If there are `values`, it gives every heap.
    fn scanned(
        &self,
        game: Game,
        scanner: Scanner,
        mut deferred: Option<DeferredValues>,
    ) -> Pieces<HeapRow> {
        let (late, is_chosen, mut values) = (Rc::clone(&self.late), self.sieve.is_some(), None);
        Box::new(scanner.map(move |scanned| -> Result<Stream<_>, _> {
            if let Some(deferred) = deferred.take() {
                values = Some(Rc::new(RefCell::new(deferred()?)));
            }
            let (game, values) = (game.clone(), values.clone());
            let next_values = move || values.as_ref()?.borrow_mut().next();
            Ok(match scanned? {
                Scanned::Known(heaps) => {
                    Box::new(heaps.into_iter().map(move |heap| game.row_of(heap, next_values())))
                }
                Scanned::Unknown(sizes, reached) => {
                    // A list of chosen rows says by itself how far it is complete, once it has begun.
                    if !is_chosen || *sizes.start() == game.first {
                        let name = game.rules.to_string();
                        let said =
                            format!("the values of {name:.60} are complete to heap {reached}");
                        late.reach.set(late.reach.take().or(Some(said)));
                    }
                    Box::new(
                        sizes.map(move |size| game.row(size, next_values().unwrap_or_default())),
                    )
                }
            })
        }))
    }

    /// For each game, the values of these heaps. Short rows of many games are one job.
    fn values(
        self: &Rc<Self>,
        games: &[Game],
        sizes: &RangeInclusive<u64>,
    ) -> Result<Vec<DeferredValues>, Error> {
        const SHORT: u64 = 4096;
        if games.len() == 1 || sizes.end().saturating_sub(*sizes.start()) >= SHORT {
            let of_game = |game: &Game| -> DeferredValues {
                let (work, game, sizes) = (Rc::clone(self), game.rules.clone(), sizes.clone());
                Box::new(move || work.solver.heaps(&game, sizes, &work.columns))
            };
            return Ok(games.iter().map(of_game).collect());
        }
        let heaps = games
            .iter()
            .flat_map(|game| sizes.clone().map(|size| Component::heap(&game.rules, size)));
        let positions: Vec<_> = heaps.map(Position::of).collect();
        let mut values = self.solver.solve(&positions, &self.columns)?.into_iter();
        let of_game = |_| -> DeferredValues {
            let values: Vec<_> = values.by_ref().take(sizes.clone().count()).collect();
            Box::new(move || Ok(Box::new(values.into_iter())))
        };
        Ok(games.iter().map(of_game).collect())
    }

    /// For each game, its first row that meets the conditions or may do so. The games that have none
    /// so far go on together, in rounds.
    fn first_rows(
        self: &Rc<Self>,
        games: &[Game],
        choice: &Choice<HeapRow>,
    ) -> Result<Vec<Option<HeapRow>>, Error> {
        let mut found: Vec<_> = games.iter().map(|_| None).collect();
        let (mut open, mut next) =
            ((0..games.len()).collect::<Vec<_>>(), self.sizes.clone().next());
        while let Some(from) = next.filter(|_| !open.is_empty()) {
            if from > *self.sizes.start() && self.solver.has_stopped() {
                // One row that may pass stands for all that were not reached.
                let mut sizes: Vec<_> = choice.numbers().chain([from]).collect();
                sizes.retain(|size| (from..=*self.sizes.end()).contains(size));
                sizes.sort_unstable();
                for &place in &open {
                    let mut rows =
                        sizes.iter().map(|&size| games[place].row(size, Values::default()));
                    found[place] = rows.find(|row| choice.holds(row) != Some(false));
                }
                break;
            }
            let round: Vec<_> = open.iter().map(|&place| games[place].clone()).collect();
            let to = self.round_end(from, &round);
            for (&place, pieces) in open.iter().zip(self.rows_of(&round, from..=to)?) {
                let mut firsts = pieces
                    .map(|rows| Ok::<_, Error>(rows?.find(|row| choice.holds(row) != Some(false))));
                found[place] = firsts.find_map(Result::transpose).transpose()?;
            }
            open.retain(|&place| found[place].is_none());
            next = (to < *self.sizes.end()).then(|| to + 1);
        }
        Ok(found)
    }

    /// In misère play, and in a coin game, one more heap may cost as much as all before it. A sequence
    /// grows by an eighth, until a window can take over and be read as it goes.
    fn round_end(&self, from: u64, games: &[Game]) -> u64 {
        let last = *self.sizes.end();
        if !self.is_of_sequences() || games.iter().any(|game| game.rules.is_of_coins()) {
            return from.saturating_add(from / 64).min(last);
        }
        let end = from.saturating_add(from / 8).max(255).min(last);
        match from.checked_sub(WINDOW_START as u64) {
            _ if last < WINDOW_REACH => end,
            Some(_) => last,
            None => end.min(WINDOW_START as u64 - 1),
        }
    }
}
