//! The threads beside the work: one saves the store, and one sees that a stop is obeyed.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Builder};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::Failure;
use crate::stop::Stop;
use crate::store::Store;
use crate::{machine, report};

/// After a stop, a table that is still being written is cut short, and at last the process ends
/// whatever it is doing: it may be waiting for a pipe.
pub(super) const WRITING_GRACE: Duration = Duration::from_millis(1200);
const LAST_GRACE: Duration = Duration::from_millis(1750);
const SAVING_INTERVAL: Duration = Duration::from_millis(500);
/// Below this a limit on memory cannot be kept, and only the engines heed it.
const LEAST_MEMORY: u64 = 32 << 20;

/// The limit for the engines. A table takes its memory in pages of 2 MiB, which under a small limit
/// would carry the process past the watchdog's.
pub(super) fn working_memory(limit: u64) -> u64 {
    const STEP: u64 = 8 << 20;
    if limit < LEAST_MEMORY { limit } else { limit.min(most_memory(limit) - STEP) }
}

/// Short of 110%, since the watchdog looks only now and then.
fn most_memory(limit: u64) -> u64 {
    limit.saturating_add(limit / 14)
}

#[derive(Clone, Default)]
pub(super) struct Watchdog {
    store: Arc<OnceLock<Arc<Store>>>,
}

impl Watchdog {
    pub(super) fn start(stop: Stop, memory_limit: Option<u64>) -> io::Result<Self> {
        let signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&signalled))?;
        }
        // With a handler, a limit on the size of files fails a write, as a full disk does.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        let most_memory = memory_limit.filter(|&limit| limit >= LEAST_MEMORY).map(most_memory);
        let (watchdog, overdue) = (Self::default(), stop.with_grace(LAST_GRACE));
        let own = watchdog.clone();
        Builder::new().spawn(move || {
            loop {
                thread::sleep(Duration::from_millis(if most_memory.is_some() { 1 } else { 20 }));
                if signalled.load(Relaxed) {
                    stop.ask();
                }
                if overdue.has_come() {
                    own.exit("stopped while waiting, reading or writing");
                }
                if most_memory.is_some_and(|most| machine::resident_memory() > most) {
                    own.exit("the memory limit is too small for this job");
                }
            }
        })?;
        Ok(watchdog)
    }

    pub(super) fn save(&self, store: Arc<Store>) -> io::Result<()> {
        self.store.get_or_init(|| Arc::clone(&store));
        let saver = move || {
            while store.sync().is_ok() {
                thread::sleep(SAVING_INTERVAL);
            }
        };
        Builder::new().spawn(saver).map(drop)
    }

    fn exit(&self, cause: &str) -> ! {
        report::abandon_draft();
        let failure = match self.store.get().map(|store| store.flush()) {
            Some(Err(fault)) => fault.into(),
            _ => Failure::Missing(format!(
                "{cause}; an output that was not finished is left as it was"
            )),
        };
        std::process::exit(failure.report().into())
    }
}
