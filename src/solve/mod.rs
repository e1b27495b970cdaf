//! The engines. They know nothing of files or terminals, and run on the caller's rayon pool.

pub(crate) mod census;
pub(crate) mod equality;
mod forest;
mod graph;
pub(crate) mod misere;
mod monitor;
pub(crate) mod normal;
pub(crate) mod search;
pub(crate) mod sequence;
pub(crate) mod sweep;

pub(crate) use monitor::{Monitor, Progress};

/// Has each engine read its part of the store, one at a time.
pub(crate) fn audit(monitor: &Monitor) {
    sequence::audit(monitor);
    search::Search::resumed(monitor);
    misere::audit(monitor);
    census::audit(monitor);
}
