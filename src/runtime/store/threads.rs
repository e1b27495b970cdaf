//! Threads that read a store together.
//!
//! A store is read in the middle of a job, when the threads of the pool are busy or wait for that
//! very reading. So the readers are threads of their own, which last for one pass.

use std::panic::resume_unwind;
use std::thread::{self, Builder};

/// The bytes that pay for starting a thread.
const SHARE: u64 = 1 << 18;

/// Runs `work` on up to `threads` threads at once, this one among them, to read `bytes` in all. A
/// thread that cannot be started leaves its share to the others.
pub(super) fn together<T: Send>(threads: usize, bytes: u64, work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let others = 1..(threads as u64).min(bytes / SHARE);
        let others: Vec<_> =
            others.map_while(|_| Builder::new().spawn_scoped(scope, &work).ok()).collect();
        let mut results = vec![work()];
        let joined = others.into_iter().map(thread::ScopedJoinHandle::join);
        results.extend(joined.map(|result| result.unwrap_or_else(|panic| resume_unwind(panic))));
        results
    })
}
