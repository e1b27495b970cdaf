//! The Grundy values of a game's heaps, as a stream.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::budget::Budget;
use super::handle::Solver;
use super::questions::Questions;
use crate::heaps::sequence::{Heap, Keeps, Scan, Sequence, WINDOW_REACH};
use crate::rules::heap::HeapGame;
use crate::runtime::error::Error;
use crate::runtime::monitor::JobThreads;
use crate::runtime::stop::{Stop, Stopped};

pub(crate) enum Scanned {
    /// The next of the heaps that are wanted.
    Known(Vec<Heap>),
    /// The rest of the heaps, which a limit has left unknown; and the heap to which the work came.
    Unknown(RangeInclusive<u64>, u64),
}

/// Yields the heaps that are wanted, a stretch at a time, and then those that may be.
pub(crate) struct Scanner {
    scan: Scan,
    source: Source,
    /// The number of heaps that are known, once a limit has ended the scan.
    known: Option<u64>,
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
        let scanner = |(place, source)| Scanner {
            scan: Scan::new(heaps.clone(), keeps(place)),
            source,
            known: None,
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
    /// Returns the number of heaps that are known, if a limit ends the scan.
    fn read_on(&mut self) -> Result<Option<u64>, Error> {
        let scan = &mut self.scan;
        match &mut self.source {
            Source::Held(sequence, stop) => {
                let goes_on = scan.read(sequence) && (!scan.found.is_empty() || !stop.has_come());
                let known =
                    if sequence.is_complete() { u64::MAX } else { sequence.computed_to() + 1 };
                Ok((!goes_on).then_some(known))
            }
            Source::Followed { solver, game, max, enough, has_begun } => {
                if !std::mem::replace(has_begun, true) {
                    solver.monitor.begin("solving", "heaps", Some(max.saturating_add(1)));
                }
                solver.follow((game, *max), scan, *enough)
            }
        }
    }
}

impl Iterator for Scanner {
    type Item = Result<Scanned, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.scan.found.is_empty() {
            let next = self.scan.next?;
            let ending = match self.known {
                Some(known) => {
                    Ok(Scanned::Unknown(next..=self.scan.last, known.min(next).saturating_sub(1)))
                }
                None => match self.read_on() {
                    Ok(known) => {
                        self.known = known;
                        continue;
                    }
                    Err(error) => Err(error),
                },
            };
            self.scan.next = None;
            return Some(ending);
        }
        Some(Ok(Scanned::Known(std::mem::take(&mut self.scan.found))))
    }
}
