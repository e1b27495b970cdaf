//! The lines of `--progress`, for a log.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::{self, Builder};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::message::tell;
use crate::runtime::error::in_units;
use crate::runtime::machine;
use crate::runtime::monitor::Progress;
use crate::solver::Meter;

pub(super) struct Lines {
    /// Has the stage and its counts.
    meter: Arc<dyn Progress>,
    /// The units of all stages so far.
    done: AtomicU64,
    at_work: Mutex<String>,
}

impl Lines {
    /// Starts the thread that writes them, which ends with the process. The rate is that of the last interval.
    pub(super) fn every(interval: Duration) -> io::Result<Arc<Self>> {
        let (meter, start) = (Meter::new(), Instant::now());
        let lines =
            Arc::new(Self { meter: meter.progress(), done: 0.into(), at_work: Mutex::default() });
        let (watched, mut last) = (Arc::clone(&lines), (start, 0));
        Builder::new().stack_size(256 << 10).spawn(move || {
            loop {
                thread::sleep(interval);
                let (now, done) = (Instant::now(), watched.done.load(Relaxed));
                let rate =
                    u128::from(done - last.1) * 1_000_000 / (now - last.0).as_micros().max(1);
                let (time, memory) =
                    ((now - start).as_secs_f64(), in_units(machine::usage().resident.into()));
                let row = watched.at_work.lock().clone();
                let row = if row.is_empty() { row } else { format!("; at work on {row:.60}") };
                tell(format_args!("progress: {time:.1} s; {meter}; {rate}/s; {memory}{row}"));
                last = (now, done);
            }
        })?;
        Ok(lines)
    }
}

impl Progress for Lines {
    fn begin(&self, stage: &str, units: &str, total: Option<u64>) {
        self.meter.begin(stage, units, total);
    }

    fn advance(&self, count: u64) {
        self.done.fetch_add(count, Relaxed);
        self.meter.advance(count);
    }

    fn open_rows(&self, count: usize, name: &dyn Fn(usize) -> Option<String>) {
        self.meter.open_rows(count, name);
    }

    fn close_row(&self, row: usize) {
        self.meter.close_row(row);
    }

    fn work_on(&self, name: &dyn Fn() -> String) {
        *self.at_work.lock() = name();
    }
}
