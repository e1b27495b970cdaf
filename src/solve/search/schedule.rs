//! Shares the threads out among the rows of a job.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::dfpn::Worker;
use super::{Goal, Play, Search};
use crate::solve::Monitor;

/// Options made in one turn: a few milliseconds.
pub(super) const TURN: u64 = 5_000;

struct Row<'g> {
    goal: &'g Goal,
    work: u64,
    threads: u64,
}

impl<P: Play> Search<P> {
    /// Works until every goal is met or a limit is reached. Smaller goals should come first.
    pub(crate) fn run(&mut self, goals: &[&Goal], monitor: &Monitor) {
        monitor.begin("searching", "options", None);
        let mut rows: Vec<_> = goals.iter().map(|goal| Row { goal, work: 0, threads: 0 }).collect();
        loop {
            let lands = self.table.count();
            let full = AtomicBool::new(false);
            // `None` once the threads are to stop.
            let turn = |worker: &mut Worker<P>, goal: &Goal| {
                if self.is_full(monitor) {
                    full.store(true, Relaxed);
                }
                if full.load(Relaxed) || monitor.out_of_time() {
                    return None;
                }
                let start = worker.expander.work;
                while let Some((land, nimber)) =
                    self.next_couple(goal).filter(|_| worker.expander.work < start + TURN)
                {
                    worker.take_turn(land, nimber, TURN);
                    worker.expander.work += 1;
                }
                monitor.advance(worker.expander.work - start);
                Some(worker.expander.work - start)
            };
            // One turn each settles a long list of small rows without the lock below.
            if rows.len() > 64 {
                let first_turn = |worker: &mut Worker<P>, row: &mut Row| {
                    turn(worker, row.goal).map(|work| row.work += work)
                };
                rows.par_iter_mut()
                    .filter(|row| row.work == 0)
                    .try_for_each_init(|| Worker::new(self, monitor), first_turn);
            }
            rows.retain(|row| self.next_couple(row.goal).is_some());
            let shared = Mutex::new(&mut rows);
            (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).for_each(|_| {
                let mut worker = Worker::new(self, monitor);
                let lock = || shared.lock().expect("no thread panics");
                while let Some(goal) = {
                    let mut rows = lock();
                    choose(&mut rows)
                } {
                    let work = turn(&mut worker, goal);
                    let mut rows = lock();
                    if let Some(place) = rows.iter().position(|row| std::ptr::eq(row.goal, goal)) {
                        rows[place].threads -= 1;
                        rows[place].work += work.unwrap_or(0);
                        if self.next_couple(goal).is_none() {
                            rows.remove(place);
                        }
                    }
                    if work.is_none() {
                        break;
                    }
                }
            });
            // Without a new land, the same list of options would fill the memory again.
            if !full.into_inner() || self.table.count() == lands || !self.make_room(monitor) {
                return;
            }
        }
    }
}

/// The k-th open row gets a share of 1/k², so small rows come first and lend their results, and
/// yet no row starves. A row that has a thread waits longer: threads on two rows never collide.
fn choose<'g>(rows: &mut [Row<'g>]) -> Option<&'g Goal> {
    let mut best: Option<(u64, &mut Row)> = None;
    for (rank, row) in (1_u64..).zip(rows) {
        let weight = rank * rank;
        if best.as_ref().is_some_and(|best| best.0 <= weight.saturating_mul(TURN)) {
            break;
        }
        let wait = (row.work + TURN).saturating_mul(weight).saturating_mul(1 + 8 * row.threads);
        if best.as_ref().is_none_or(|best| wait < best.0) {
            best = Some((wait, row));
        }
    }
    let (_, row) = best?;
    row.threads += 1;
    Some(row.goal)
}
