//! An engine's link to the outside: where it reports progress, and when it must stop.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::machine;
use crate::rules::Flow;

/// Receives progress events from any thread.
pub(crate) trait Progress: Send + Sync {
    /// A new stage begins; it counts `units`, up to `total` if that is known.
    fn begin(&self, stage: &str, units: &str, total: Option<u64>);
    fn advance(&self, count: u64);
}

#[derive(Clone)]
pub(crate) struct Monitor {
    pub(crate) progress: Option<Arc<dyn Progress>>,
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
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The bytes that the process holds.
    pub(crate) fn memory_used(&self) -> u64 {
        const TICK: Duration = Duration::from_millis(4);
        let Gauge { start, tick, bytes } = &*self.gauge;
        let now = (start.elapsed().as_nanos() / TICK.as_nanos()) as u64;
        if tick.load(Relaxed) < now && tick.fetch_max(now, Relaxed) < now {
            bytes.store(machine::resident_memory(), Relaxed);
        }
        bytes.load(Relaxed)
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
