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
pub(crate) fn audit(store: &std::sync::Arc<crate::store::Store>, monitor: &Monitor) {
    sequence::audit(store, monitor);
    search::Search::resumed(monitor);
    misere::audit(store, monitor);
    census::audit(monitor);
}
