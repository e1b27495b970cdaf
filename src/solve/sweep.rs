//! The sequences of many games, side by side.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Monitor;
use super::sequence::{self, Allowance, Sequence};
use crate::error::Error;
use crate::rules::heap::HeapGame;

/// What `keep` makes of each game's sequence up to its largest heap. The error is that of the
/// first game that has one.
pub(crate) fn sweep<T: Send>(
    games: &[(&HeapGame, u64)],
    monitor: &Monitor,
    keep: impl Fn(Sequence) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let threads = rayon::current_num_threads();
    // A game gets more than one thread only when too few games are left to keep them all busy.
    let unfinished = AtomicUsize::new(games.len());
    let allowance = Allowance {
        bytes: monitor.memory_limit / games.len().clamp(1, threads) as u64,
        threads: &|| threads / unfinished.load(Relaxed).clamp(1, threads),
    };
    if let [(game, max)] = games {
        return Ok(vec![keep(sequence::compute(game, *max, &allowance, monitor)?)]);
    }
    monitor.begin("solving", "games", Some(games.len() as u64));
    let started = AtomicUsize::new(0);
    let first_error = AtomicUsize::new(usize::MAX);
    let solve = |(row, &(game, max)): (usize, &(&HeapGame, u64))| {
        let result = (row < first_error.load(Relaxed)).then(|| {
            // A game that may be hopeless leaves half of the time to those that are waiting.
            let waiting = started.fetch_add(1, Relaxed) + 1 < games.len();
            let monitor = monitor.silent().with_share_of_time(if waiting { 2 } else { 1 });
            let sequence = sequence::compute(game, max, &allowance, &monitor);
            sequence.map(&keep).inspect_err(|_| _ = first_error.fetch_min(row, Relaxed))
        });
        unfinished.fetch_sub(1, Relaxed);
        monitor.advance(1);
        result
    };
    let results: Vec<_> = games.par_iter().enumerate().with_max_len(1).map(solve).collect();
    results.into_iter().flatten().collect()
}
