//! An engine's link to the outside: where its progress and its results go, and when it must stop.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::machine;
use crate::rules::Flow;
use crate::stop::Stop;
use crate::store::{Store, Topic};

/// Receives progress events from any thread.
pub(crate) trait Progress: Send + Sync {
    /// A new stage begins; it counts `units`, up to `total` if that is known.
    fn begin(&self, stage: &str, units: &str, total: Option<u64>);
    fn advance(&self, count: u64);
}

#[derive(Clone)]
pub(crate) struct Monitor {
    pub(crate) progress: Option<Arc<dyn Progress>>,
    pub(crate) store: Option<Arc<Store>>,
    pub(crate) stop: Stop,
    /// Of this part of the work.
    pub(crate) deadline: Option<Instant>,
    /// For the whole process, in bytes.
    pub(crate) memory_limit: u64,
    gauge: Arc<Gauge>,
}

/// The process's memory, read at most once in each tick.
struct Gauge {
    start: Instant,
    tick: AtomicU64,
    bytes: AtomicU64,
}

impl Default for Monitor {
    fn default() -> Self {
        let gauge =
            Gauge { start: Instant::now(), tick: AtomicU64::new(0), bytes: AtomicU64::new(0) };
        Self {
            progress: None,
            store: None,
            stop: Stop::default(),
            deadline: None,
            memory_limit: machine::memory() / 4 * 3,
            gauge: gauge.into(),
        }
    }
}

impl Monitor {
    /// For a part of the work whose progress is counted as a whole.
    pub(crate) fn silent(&self) -> Self {
        Self { progress: None, ..self.clone() }
    }

    /// For a stage whose results stay in memory while later stages run.
    pub(crate) fn with_half_of_memory(self) -> Self {
        let used = machine::resident_memory().min(self.memory_limit);
        Self { memory_limit: used.midpoint(self.memory_limit), ..self }
    }

    /// With one of so many `parts` of the time that is left.
    pub(crate) fn with_share_of_time(&self, parts: usize) -> Self {
        let now = Instant::now();
        let share = |deadline: Instant| {
            now + deadline.saturating_duration_since(now)
                / u32::try_from(parts).unwrap_or(u32::MAX).max(1)
        };
        Self { deadline: self.deadline.map(share), ..self.clone() }
    }

    /// Without one of so many `parts` of the time that is left.
    pub(crate) fn sparing_time(&self, parts: u32) -> Self {
        let now = Instant::now();
        let spare =
            |deadline: Instant| now + deadline.saturating_duration_since(now) / parts * (parts - 1);
        Self { deadline: self.deadline.map(spare), ..self.clone() }
    }

    /// For work that puts what is known into shape, and so may run a little past a stop.
    pub(crate) fn with_grace(&self, grace: Duration) -> Self {
        let deadline = self.deadline.and_then(|deadline| deadline.checked_add(grace));
        Self { deadline, stop: self.stop.with_grace(grace), ..self.clone() }
    }

    pub(crate) fn topic(&self, name: impl std::fmt::Display) -> Option<Topic> {
        self.store.as_ref().map(|store| store.topic(name.to_string()))
    }

    /// Whether more may be read from the store. The work needs some of the memory too.
    pub(crate) fn may_restore(&self) -> bool {
        !self.out_of_time() && self.memory_used() < self.memory_limit / 10 * 8
    }

    /// Freeing millions of small blocks takes seconds, which a process that must exit has not.
    pub(crate) fn discard<T>(&self, state: T) {
        if self.stop.has_come() {
            std::mem::forget(state);
        }
    }

    pub(crate) fn begin(&self, stage: &str, units: &str, total: Option<u64>) {
        if let Some(progress) = &self.progress {
            progress.begin(stage, units, total);
        }
    }

    pub(crate) fn advance(&self, count: u64) {
        if let Some(progress) = &self.progress {
            progress.advance(count);
        }
    }

    pub(crate) fn out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline) || self.stop.has_come()
    }

    /// The bytes that the process holds, or is about to take in one step.
    pub(crate) fn memory_used(&self) -> u64 {
        const TICK: Duration = Duration::from_millis(1);
        let Gauge { start, tick, bytes } = &*self.gauge;
        let now = (start.elapsed().as_nanos() / TICK.as_nanos()) as u64;
        if tick.load(Relaxed) < now && tick.fetch_max(now, Relaxed) < now {
            bytes.store(machine::resident_memory(), Relaxed);
        }
        bytes.load(Relaxed) + machine::Forecast::total()
    }

    /// Hands freed memory back to the system, and returns the bytes still held.
    pub(crate) fn release_memory(&self) -> u64 {
        machine::release_memory();
        self.gauge.bytes.store(machine::resident_memory(), Relaxed);
        self.memory_used()
    }

    /// Breaks once a limit is reached. It takes some tens of nanoseconds.
    pub(crate) fn check(&self) -> Flow {
        if self.out_of_time() || self.memory_used() > self.memory_limit {
            Break(())
        } else {
            Continue(())
        }
    }
}
