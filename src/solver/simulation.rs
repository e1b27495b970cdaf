//! A job of many ranks within one process, for tests and benchmarks. Nothing here is stable.

use std::panic::resume_unwind;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::handle::Solver;
use crate::runtime::ranks::Network;
use crate::runtime::stop::{OnDrop, Stop};

/// Ranks on a made-up network, whose time is counted in options.
#[derive(Clone, Copy, Debug)]
pub struct Simulation {
    /// How many there are.
    pub ranks: usize,
    /// The threads of each.
    pub threads: usize,
    /// It chooses the delays, and how the ranks steer apart.
    pub seed: u64,
    /// Each letter takes a random time below this to each rank, and so may overtake others.
    pub longest_delay: u64,
    /// The bytes that may wait for one search of a rank, before letters are dropped.
    pub room: u64,
}

/// What one rank has done.
#[derive(Debug)]
pub struct RankWork<T> {
    /// What its work returned.
    pub result: T,
    /// The options that it made.
    pub options: u64,
    /// The bytes of its letters.
    pub bytes: u64,
}

impl Simulation {
    /// Gives `work` each rank's number and its solver. All are stopped once rank 0 is done.
    ///
    /// # Panics
    /// If the threads cannot be started.
    pub fn run<T: Send>(self, work: impl Fn(usize, &mut Solver) -> T + Sync) -> Vec<RankWork<T>> {
        let (network, stop) =
            (Network::new(self.ranks, self.seed, self.longest_delay), Stop::default());
        let rank = |rank| {
            let _on_return = OnDrop(|| {
                if rank == 0 {
                    stop.ask();
                }
                network.leave(rank);
            });
            let (mut solver, post) =
                (Solver::with_threads(self.threads).unwrap(), network.post(rank, self.room));
            solver.obey(stop.clone());
            solver.monitor.post = Some(post.clone());
            let result = work(rank, &mut solver);
            RankWork {
                result,
                options: post.options.load(Relaxed),
                bytes: post.bytes.load(Relaxed),
            }
        };
        thread::scope(|scope| {
            let ranks: Vec<_> =
                (0..self.ranks).map(|number| scope.spawn(move || rank(number))).collect();
            ranks
                .into_iter()
                .map(|rank| rank.join().unwrap_or_else(|panic| resume_unwind(panic)))
                .collect()
        })
    }
}
