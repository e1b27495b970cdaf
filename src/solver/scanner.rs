//! The Grundy values of a game's heaps, as a stream.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;
use std::vec;

use super::budget::Budget;
use super::handle::Solver;
use super::questions::Questions;
use crate::heaps::sequence::{Heap, Keeps, Scan, Sequence, WINDOW_REACH};
use crate::rules::heap::HeapGame;
use crate::runtime::error::Error;
use crate::runtime::monitor::JobThreads;
use crate::runtime::stop::{Stop, Stopped};

pub(crate) enum Scanned {
    Known(Heap),
    /// The size of a heap that a limit has left unknown, as it has all later ones.
    Unknown(u64),
}

/// Yields the heaps that are wanted, and then those that may be.
pub(crate) struct Scanner {
    scan: Scan,
    source: Source,
    ready: vec::IntoIter<Heap>,
    /// The last heap that has a value, once the scan has met one that has none.
    complete_to: Option<u64>,
}

enum Source {
    /// All that was computed, and the stop that ends its reading.
    Held(Sequence, Stop),
    /// The sequence is computed towards `max` as it is read, by a window where one will do.
    Followed { solver: Box<Solver>, game: HeapGame, max: u64, enough: usize, has_begun: bool },
}

impl Solver {
    /// A scanner of these heaps for each game, as a part of the heaps up to `max`. Short sequences are
    /// computed now and side by side, and long ones as they are read. If `is_lazy`, a long one is
    /// computed no further than to the next heap that is wanted.
    pub(crate) fn scanners(
        &self,
        games: &[HeapGame],
        (heaps, max): (RangeInclusive<u64>, u64),
        keeps: &dyn Fn(usize) -> Option<Keeps>,
        is_lazy: bool,
    ) -> Result<Vec<Scanner>, Error> {
        const GRACE: Duration = Duration::from_millis(600);
        let sources: Vec<_> = if max >= WINDOW_REACH {
            let enough = if is_lazy { 1 } else { 1 << 15 };
            let follow = |game: &HeapGame| {
                let solver = self.within(&Budget::new()).into();
                Source::Followed { solver, game: game.clone(), max, enough, has_begun: false }
            };
            games.iter().map(follow).collect()
        } else {
            let sequences: &Vec<_> = &games.iter().map(|game| (game, *heaps.end())).collect();
            let found = self.answer(&Questions { sequences, ..Questions::default() })?.sequences;
            let stop = self.monitor.stop_in_time().with_grace(GRACE);
            let hold = |(sequence, game): (Sequence, _)| {
                sequence.admit(game, heaps.clone()).map(|()| Source::Held(sequence, stop.clone()))
            };
            found.into_iter().zip(games).map(hold).collect::<Result<_, _>>()?
        };
        let scanner = |(place, source)| {
            let (scan, ready) = (Scan::new(heaps.clone(), keeps(place)), Vec::new().into_iter());
            Scanner { scan, source, ready, complete_to: None }
        };
        Ok(sources.into_iter().enumerate().map(scanner).collect())
    }

    /// Lets the scan read on. Returns the number of heaps that are known, if a limit ends it.
    fn follow(
        &self,
        (game, max): (&HeapGame, u64),
        scan: &mut Scan,
        enough: usize,
    ) -> Result<Option<u64>, Error> {
        let monitor = self.monitor.taking_turns(Arc::new(JobThreads::default()));
        monitor.work_on(&|| game.to_string());
        self.with_knowledge(|known| {
            let sequences = &mut known.normal.sequences;
            let mut result = sequences.scan((game, max), scan, enough, &monitor);
            if let Err(Stopped::Memory) = result {
                sequences.keep_only(game);
                monitor.release_memory();
                result = sequences.scan((game, max), scan, enough, &monitor);
            }
            match result {
                Ok(()) => Ok(None),
                Err(Stopped::Refused(error)) => Err(*error),
                Err(stopped) => {
                    monitor.note(&stopped);
                    Ok(Some(sequences.heaps(game)))
                }
            }
        })
    }
}

impl Scanner {
    /// Up to which heap the game was computed or read, if the scan has met a heap beyond that.
    pub(crate) fn complete_to(&self) -> Option<u64> {
        self.complete_to
    }

    fn read_on(&mut self) -> Result<(), Error> {
        let scan = &mut self.scan;
        let known = match &mut self.source {
            Source::Held(sequence, stop) => {
                let goes_on = scan.read(sequence)
                    && (scan.next.is_none() || !scan.found.is_empty() || !stop.has_come());
                let known =
                    if sequence.is_complete() { u64::MAX } else { sequence.computed_to() + 1 };
                (!goes_on).then_some(known)
            }
            Source::Followed { solver, game, max, enough, has_begun } => {
                if !std::mem::replace(has_begun, true) {
                    solver.monitor.begin("solving", "heaps", Some(max.saturating_add(1)));
                }
                solver.follow((game, *max), scan, *enough)?
            }
        };
        self.complete_to =
            known.zip(scan.next).map(|(known, next)| known.min(next).saturating_sub(1));
        self.ready = std::mem::take(&mut scan.found).into_iter();
        Ok(())
    }
}

impl Iterator for Scanner {
    type Item = Result<Scanned, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(heap) = self.ready.next() {
                return Some(Ok(Scanned::Known(heap)));
            }
            let size = self.scan.next?;
            if self.complete_to.is_some() {
                self.scan.pass(size);
                return Some(Ok(Scanned::Unknown(size)));
            }
            if let Err(error) = self.read_on() {
                self.scan.next = None;
                return Some(Err(error));
            }
        }
    }
}
