//! Shares the threads, the time and the memory among the tasks of a job.
//!
//! No task's cost is known beforehand, and some are hopeless. But every engine keeps what it has
//! proved, so a task can be interrupted and taken up again. Tasks therefore take *turns*.
//!
//! - Each task has a first turn of a millisecond, from the cheapest-looking up. Most end there.
//! - The others wait in *queues*. A queue has tasks that help each other, since one engine's table
//!   serves them all. The queue that has had the least time goes next.
//! - Within a queue the k-th task gets a share of 1/k². So small rows come first and lend their
//!   results, and yet no row starves.
//! - A turn is half as long as all the task's turns so far, so that starting again costs little.
//!
//! When the memory is full, all turns end and the job makes room. If that does not help, half of
//! the queues are put off until the others are done. Only a task that has had all the memory to
//! itself is given up, or one behind several such.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::runtime::agenda::{Agenda, FIRST_TURN, Queue, Sharing};
use crate::runtime::error::Error;
use crate::runtime::monitor::{JobThreads, Monitor};
use crate::runtime::stop::{OnDrop, Stopped, Work};

/// What a job had to drop to make room.
pub(crate) enum Freed {
    /// Only guesses and buffers.
    Guesses,
    /// Values that may have to be proved again.
    ProvedValues,
    /// All that could go, and the memory is still full.
    TooLittle,
}

/// Tasks are numbered from the cheapest-looking up.
pub(crate) trait Job: Sync {
    /// One thread's buffers.
    type Worker<'a>
    where
        Self: 'a;

    fn tasks(&self) -> usize;
    fn queue(&self, task: usize) -> (Queue, Sharing);
    fn worker<'a>(&'a self, thread: usize, monitor: &'a Monitor) -> Self::Worker<'a>;
    /// Works until the task is done or the worker's monitor stops it.
    fn turn<'a>(&'a self, worker: &mut Self::Worker<'a>, task: usize) -> Work<()>;
    /// Tells the user of a task that gets a turn. Of the first turns, few are told.
    fn announce(&self, task: usize);
    /// The scheduler calls this once for each task that is done.
    fn close(&self, task: usize);

    /// A count that changes when the queue's engine proves something.
    fn progress(&mut self, queue: Queue) -> u64;
    fn make_room(&mut self, monitor: &Monitor) -> Freed;
    /// The bytes that are held for each queue, also for one without a task.
    fn holdings(&mut self) -> Vec<(u64, Queue)>;
    fn forget(&mut self, queues: &[Queue]);
}

/// Runs the job on the caller's rayon pool, until each task is done or given up, or the call is
/// stopped. The error is that of a task that was refused.
pub(crate) fn run(job: &mut impl Job, monitor: &Monitor) -> Result<(), Error> {
    let (mut agenda, next) = (Agenda::new(monitor.deadline.is_some()), AtomicUsize::new(0));
    let began = Instant::now();
    loop {
        let threads = Arc::new(JobThreads::default());
        threads.working.store(rayon::current_num_threads(), Relaxed);
        let admitted = Condvar::new();
        let round = Round { job, began, threads, next: &next, agenda: agenda.into(), admitted };
        rayon::broadcast(|thread| round.work(thread.index(), monitor));
        agenda = round.agenda.into_inner();
        if let Some((_, refusal)) = agenda.refusal.take() {
            return Err(refusal);
        }
        let has_newcomers = next.load(Relaxed) < job.tasks();
        if agenda.is_empty() && !has_newcomers {
            return Ok(());
        }
        if monitor.check_time().is_err() {
            if !has_newcomers || is_overdue(began, &next, monitor) {
                return Ok(());
            }
            agenda.is_out_of_room = true;
        } else if agenda.lacks_memory() {
            relieve(job, &mut agenda, has_newcomers, monitor);
        }
        agenda.take_up_postponed();
    }
}

/// Whether a stopped job gives no more first turns, of which `next` counts those so far. Many rows
/// cost next to nothing, so first turns go on for 200 ms after the stop, and for 30 ms in a job that
/// `began` later. The first few are always given, so that a short table does not depend on the load.
fn is_overdue(began: Instant, next: &AtomicUsize, monitor: &Monitor) -> bool {
    const ALWAYS_GIVEN: usize = 16;
    next.load(Relaxed) >= ALWAYS_GIVEN
        && began.elapsed() > Duration::from_millis(30)
        && monitor.with_grace(Duration::from_millis(200)).check_time().is_err()
}

/// Makes room, or failing that puts off or gives up some tasks.
fn relieve(job: &mut impl Job, agenda: &mut Agenda, has_newcomers: bool, monitor: &Monitor) {
    let (lacking, has_advanced) = agenda.take_lacking(|queue| job.progress(queue));
    let goes_on = match job.make_room(monitor) {
        Freed::Guesses => has_advanced,
        Freed::ProvedValues => agenda.may_retry_after_eviction(&lacking),
        Freed::TooLittle => false,
    };
    if goes_on || monitor.check_time().is_err() {
        return;
    }
    let mut holdings = job.holdings();
    holdings.sort_unstable_by(|a, b| b.cmp(a));
    let mut forgotten = agenda.idle_queues(&holdings);
    if forgotten.is_empty() {
        forgotten = agenda.postpone_half(&holdings);
    }
    let is_last_resort = forgotten.is_empty();
    if is_last_resort {
        // A first turn in a queue that is put off is no reason to give up another task.
        if !lacking.iter().any(|&queue| agenda.is_active(queue)) && monitor.is_below(95) {
            return;
        }
        monitor.note_lack_of_memory();
        agenda.give_up_some();
        // What a last task has found so far may still be asked for.
        if agenda.is_empty() && !has_newcomers {
            return;
        }
        forgotten = holdings.into_iter().map(|(_, queue)| queue).collect();
    }
    job.forget(&forgotten);
    monitor.release_memory();
    agenda.is_out_of_room |= is_last_resort && !monitor.is_below(95);
}

/// The work until no task is left, the call is stopped or the memory is full.
struct Round<'a, J> {
    job: &'a J,
    began: Instant,
    threads: Arc<JobThreads>,
    /// The first task that has not had a turn.
    next: &'a AtomicUsize,
    agenda: Mutex<Agenda>,
    admitted: Condvar,
}

impl<J: Job> Round<'_, J> {
    /// Takes turns on one thread. The thread returns once it has nothing to do, so that a task that
    /// splits its own work finds it idle in the pool.
    fn work(&self, thread: usize, monitor: &Monitor) {
        let monitor = monitor.taking_turns(Arc::clone(&self.threads));
        let _on_return = OnDrop(|| {
            self.threads.working.fetch_sub(1, Relaxed);
            // A panic in a user's ruleset ends the round, so that no other thread waits for this one.
            if std::thread::panicking() {
                self.threads.is_paused.store(true, Relaxed);
                drop(self.agenda.lock());
                self.admitted.notify_all();
            }
        });
        let mut worker = self.job.worker(thread, &monitor);
        let mut agenda = self.agenda.lock();
        while !self.threads.is_paused.load(Relaxed) {
            let is_stopped = monitor.check_time().is_err();
            let has_newcomers = self.next.load(Relaxed) < self.job.tasks()
                && !(is_stopped && is_overdue(self.began, self.next, &monitor));
            let is_due = !(is_stopped || has_newcomers && agenda.owes_first_turns());
            if let Some(turn) = is_due.then(|| agenda.choose(thread, has_newcomers)).flatten() {
                drop(agenda);
                self.job.announce(turn.task);
                let start = monitor.start_turn(turn.nanos);
                let result = self.job.turn(&mut worker, turn.task);
                agenda = self.agenda.lock();
                agenda.charge(&turn, monitor.nanos() - start);
                self.settle(&mut agenda, (turn.queue, turn.task), result, &monitor);
            } else if has_newcomers {
                agenda.admitting += 1;
                drop(agenda);
                let nanos = self.first_turns(thread, &mut worker, &monitor);
                agenda = self.agenda.lock();
                agenda.admitting -= 1;
                agenda.charge_first_turns(nanos);
                self.admitted.notify_all();
            } else if agenda.admitting > 0 {
                self.admitted.wait(&mut agenda);
            } else {
                break;
            }
        }
    }

    /// Gives first turns for a moment, and returns how long. Tasks that end in them take no lock.
    fn first_turns<'w>(
        &'w self,
        thread: usize,
        worker: &mut J::Worker<'w>,
        monitor: &Monitor,
    ) -> u64 {
        let (start, mut is_told) = (monitor.nanos(), false);
        loop {
            let turn_start = monitor.start_turn(FIRST_TURN);
            if turn_start - start > FIRST_TURN {
                return turn_start - start;
            }
            let task = self.next.fetch_add(1, Relaxed);
            if task >= self.job.tasks() {
                return turn_start - start;
            }
            if !std::mem::replace(&mut is_told, true) {
                self.job.announce(task);
            }
            let Err(stopped) = self.job.turn(worker, task) else {
                self.job.close(task);
                continue;
            };
            let (queue, sharing) = self.job.queue(task);
            let mut agenda = self.agenda.lock();
            agenda.admit(task, (queue, sharing), thread, monitor.nanos() - turn_start);
            self.settle(&mut agenda, (queue, task), Err(stopped), monitor);
            return monitor.nanos() - start;
        }
    }

    fn settle(
        &self,
        agenda: &mut Agenda,
        (queue, task): (Queue, usize),
        result: Work<()>,
        monitor: &Monitor,
    ) {
        match result {
            Ok(()) if agenda.finish(queue, task) => self.job.close(task),
            Ok(()) | Err(Stopped::Turn) => {}
            Err(Stopped::Crowded) => agenda.keep_to_one_thread(queue, task),
            Err(Stopped::Memory) if !agenda.is_out_of_room => {
                agenda.note_lack(queue);
                self.threads.is_paused.store(true, Relaxed);
            }
            Err(Stopped::Refused(error)) => {
                if agenda.refusal.as_ref().is_none_or(|(first, _)| task < *first) {
                    agenda.refusal = Some((task, *error));
                }
                self.threads.is_paused.store(true, Relaxed);
            }
            Err(stopped) => {
                monitor.note(&stopped);
                agenda.remove(queue, task);
            }
        }
    }
}
