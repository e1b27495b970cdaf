//! The thread beside the work, which sees that a stop is obeyed.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Builder};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::failure::{Causes, Failure};
use super::message::keep_silent;
use crate::formats;
use crate::runtime::machine;
use crate::runtime::stop::Cause;
use crate::runtime::store::Store;

/// After a stop, a table that is still being written is cut short, and at last the process ends
/// whatever it is doing: it may be waiting for a pipe.
pub(super) const WRITING_GRACE: Duration = Duration::from_millis(1200);
const LAST_GRACE: Duration = Duration::from_millis(1750);
/// A rank that ends early takes the others with it, and so one that waits for them is given longer.
const RANKS_GRACE: Duration = Duration::from_secs(70);
/// The thread makes no deep calls, and `ulimit -v` counts all of a stack.
const SMALL_STACK: usize = 256 << 10;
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

/// The signals that stop a run, each with the flag that it sets. By the shell's convention, one that
/// is ignored at the start stays so.
fn catch_signals() -> io::Result<Vec<(Cause, Arc<AtomicBool>)>> {
    #[cfg(all(feature = "mpi", target_os = "linux"))]
    machine::signals::reclaim_hangup();
    let signals = [(SIGINT, Cause::Interrupt), (SIGTERM, Cause::Termination)].into_iter();
    #[cfg(unix)]
    let signals = (signals.chain([(signal_hook::consts::SIGHUP, Cause::Hangup)]))
        .filter(|&(signal, _)| !machine::signals::is_ignored(signal));
    let catch = |(signal, cause)| {
        let flag = Arc::default();
        signal_hook::flag::register(signal, Arc::clone(&flag)).map(|_| (cause, flag))
    };
    signals.map(catch).collect()
}

#[derive(Clone)]
pub(super) struct Watchdog {
    pub(super) causes: Causes,
    is_patient: Arc<AtomicBool>,
    store: Arc<OnceLock<Arc<Store>>>,
}

impl Watchdog {
    pub(super) fn start(causes: Causes) -> io::Result<Self> {
        let signals = catch_signals()?;
        #[cfg(unix)]
        {
            // With a handler, a limit on the size of files fails a write, as a full disk does.
            signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
            machine::signals::catch_failed_allocation()?;
        }
        // Once an allocation has failed, this pays for the message and the last write to the store.
        #[cfg(unix)]
        let reserve = std::hint::black_box(Vec::<u8>::with_capacity(2 << 20));
        let most_memory =
            causes.memory_limit.filter(|&limit| limit >= LEAST_MEMORY).map(most_memory);
        let stop = causes.stop.clone();
        let overdue = [LAST_GRACE, RANKS_GRACE].map(|grace| stop.with_grace(grace));
        let watchdog = Self { causes, is_patient: Arc::default(), store: Arc::default() };
        let watcher = watchdog.clone();
        Builder::new().stack_size(SMALL_STACK).spawn(move || {
            loop {
                thread::sleep(Duration::from_millis(if most_memory.is_some() { 1 } else { 20 }));
                for (cause, _) in signals.iter().filter(|(_, flag)| flag.load(Relaxed)) {
                    stop.note(*cause);
                    stop.ask();
                }
                #[cfg(unix)]
                if machine::signals::has_allocation_failed() {
                    drop(reserve);
                    stop.note(Cause::AddressSpace);
                    watcher.exit("the input or the rows of this job do not fit in memory");
                }
                if overdue[usize::from(watcher.is_patient.load(Relaxed))].has_come() {
                    watcher.exit("stopped while waiting, reading or writing");
                }
                if most_memory.is_some_and(|most| machine::usage().resident > most) {
                    stop.note(Cause::Memory);
                    watcher.exit("the memory limit is too small for this job");
                }
            }
        })?;
        Ok(watchdog)
    }

    /// Should it end the process, it first writes out this store.
    pub(super) fn guard(&self, store: &Arc<Store>) {
        self.store.get_or_init(|| Arc::clone(store));
    }

    /// From now on this process may wait for other ranks after a stop.
    pub(super) fn be_patient(&self) {
        self.is_patient.store(true, Relaxed);
    }

    fn exit(&self, cause: &str) -> ! {
        keep_silent(false);
        formats::abandon_draft();
        let failure = match self.store.get().map(|store| store.flush()) {
            Some(Err(fault)) => fault.into(),
            _ => Failure::Missing(format!(
                "{cause}, and an output that was not finished is left as it was"
            )),
        };
        std::process::exit(self.causes.blame(failure).report().into())
    }
}
