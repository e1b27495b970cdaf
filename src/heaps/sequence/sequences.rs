//! The sequences that a solver knows, which any thread may read and extend.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use dashmap::DashMap;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxBuildHasher;

use super::prefix::Sequence;
use super::run::{Reach, Run};
use super::scan::Scan;
use super::statistics::{SparseSpace, Statistics};
use super::window::Verdict;
use crate::rules::heap::HeapGame;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::{Stopped, Work};

/// The number of sequences that keep their engines' tables while they wait for their next turn.
const WARM: usize = 8;

type SharedRun = Arc<Mutex<Run>>;

#[derive(Default)]
pub(crate) struct Sequences {
    runs: DashMap<HeapGame, SharedRun, FxBuildHasher>,
    warm: Mutex<VecDeque<SharedRun>>,
}

impl Sequences {
    fn run(&self, game: &HeapGame) -> Option<SharedRun> {
        self.runs.get(game).map(|run| Arc::clone(&run))
    }

    fn begun(&self, game: &HeapGame, monitor: &Monitor) -> SharedRun {
        self.run(game).unwrap_or_else(|| {
            let new = || Mutex::new(Run::new(game, monitor)).into();
            Arc::clone(&self.runs.entry(game.clone()).or_insert_with(new))
        })
    }

    /// Computes the sequence as far as `reach`, and shows all that is known of it to `read`. To keep
    /// a long sequence that may still grow is dear, since it must then be copied.
    pub(crate) fn reach<T>(
        &self,
        game: &HeapGame,
        reach: Reach,
        monitor: &Monitor,
        read: impl FnOnce(Sequence) -> T,
    ) -> Work<T> {
        let shared = self.begun(game, monitor);
        let (mut run, mut has_worked) = (shared.lock(), false);
        let result = loop {
            if run.has(reach) {
                let sequence = run.sequence(u64::MAX);
                let admitted = match reach {
                    Reach::Value(heap) => sequence.admit(game, heap..=heap),
                    Reach::Period(_) | Reach::Verdict(_) => Ok(()),
                };
                break admitted.map(|()| read(sequence)).map_err(Stopped::from);
            }
            if let Err(stopped) = run.advance(reach, monitor) {
                break Err(stopped);
            }
            has_worked = true;
            // A thread that waits for the run may want only a heap that is known by now.
            MutexGuard::bump(&mut run);
        };
        drop(run);
        if has_worked {
            self.keep_warm(shared);
        }
        result
    }

    /// Lets the scan read until it has found `enough` heaps or has ended, while the sequence is
    /// computed towards the heap `max`. It reads nothing before that is sure to fit in memory, unless
    /// one heap is enough: that may be found long before. At a limit it reads on in what is known.
    pub(crate) fn scan(
        &self,
        (game, max): (&HeapGame, u64),
        scan: &mut Scan,
        enough: usize,
        monitor: &Monitor,
    ) -> Work<()> {
        const GRACE: Duration = Duration::from_millis(600);
        let (shared, reach) = (self.begun(game, monitor), Reach::Verdict(max));
        let (mut run, reading, mut stopped) = (shared.lock(), monitor.with_grace(GRACE), None);
        let mut is_admitted = false;
        while scan.next.is_some() && scan.found.len() < enough {
            reading.check_time()?;
            if !is_admitted && run.has(reach) {
                run.sequence(u64::MAX).admit(game, scan.next.unwrap_or(0)..=scan.last)?;
                is_admitted = true;
            }
            let may_read = enough == 1 || stopped.is_some() || run.is_bounded(reach);
            if may_read && run.show(scan, &reading)? {
                continue;
            }
            if let Some(stopped) = stopped {
                return Err(stopped);
            }
            match run.advance(reach, monitor) {
                Err(refusal @ Stopped::Refused(_)) => return Err(refusal),
                result => stopped = result.err(),
            }
        }
        drop(run);
        self.keep_warm(shared);
        Ok(())
    }

    fn keep_warm(&self, run: SharedRun) {
        let mut warm = self.warm.lock();
        warm.retain(|other| !Arc::ptr_eq(other, &run));
        warm.push_back(run);
        // A run that is locked is at work, and will come here again.
        if let Some(oldest) = (warm.len() > WARM).then(|| warm.pop_front()).flatten()
            && let Some(mut oldest) = oldest.try_lock()
        {
            oldest.rest();
        }
    }

    /// What is known of the heaps up to `max`.
    pub(crate) fn known(&self, game: &HeapGame, max: u64) -> Sequence {
        self.run(game).map_or_else(Sequence::of_heap_0, |run| run.lock().sequence(max))
    }

    /// What is known of the heaps up to `max`, where it goes beyond the values that are kept.
    pub(crate) fn verdict(&self, game: &HeapGame, max: u64) -> Option<Verdict> {
        self.run(game)?.lock().verdict(max)
    }

    /// Of the heaps up to `computed_to`, unless `period` now reports on others for this `max`.
    pub(crate) fn statistics(
        &self,
        game: &HeapGame,
        (max, computed_to): (u64, u64),
        monitor: &Monitor,
    ) -> Work<Option<Statistics>> {
        let (last, statistics) = self.begun(game, monitor).lock().statistics(max, monitor)?;
        Ok((last == computed_to).then_some(statistics))
    }

    /// Of a basic game's heaps up to `max`, if they are all known.
    pub(crate) fn sparse_space(
        &self,
        game: &HeapGame,
        max: u64,
        monitor: &Monitor,
    ) -> Work<Option<SparseSpace>> {
        let shared = self.begun(game, monitor);
        let run = shared.lock();
        run.has(Reach::Verdict(max)).then(|| run.sparse_space(max, monitor)).transpose()
    }

    pub(crate) fn heaps(&self, game: &HeapGame) -> u64 {
        self.run(game).map_or(0, |run| run.lock().heaps() as u64)
    }

    /// The bytes that each game holds.
    pub(crate) fn holdings(&self) -> Vec<(u64, HeapGame)> {
        let bytes = |run: &SharedRun| run.lock().bytes() + size_of::<Run>() as u64;
        self.runs.iter().map(|entry| (bytes(entry.value()), entry.key().clone())).collect()
    }

    pub(crate) fn forget(&self, game: &HeapGame) {
        if let Some((_, run)) = self.runs.remove(game) {
            self.warm.lock().retain(|other| !Arc::ptr_eq(other, &run));
        }
    }

    /// Frees all that it can without losing a value of this game.
    pub(crate) fn keep_only(&mut self, game: &HeapGame) {
        self.runs.retain(|other, _| other == game);
        self.trim();
    }

    pub(crate) fn trim(&mut self) {
        self.warm.get_mut().drain(..).for_each(|run| run.lock().rest());
    }
}
