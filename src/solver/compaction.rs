//! Stores rewritten as one that has each result once, and that opens quickly.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::handle::Solver;
use super::job::{audit_censuses, compact_censuses};
use crate::engines::{misere, normal};
use crate::heaps::{quotient, sequence};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Stop;
use crate::runtime::store::{Draft, Store, StoreError, Topic, with_ranks};

impl Solver {
    /// Writes a new store in the folder `into`, with each result of the `sources` once, and returns
    /// its bytes. A job reads less of that store, and has no key in it to simplify.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let (old, new) = (folder.path().join("old"), folder.path().join("new"));
    /// let mut solver = nimtab::Solver::new()?;
    /// solver.open_store(&old)?;
    /// solver.solve(&["S7".parse()?], &[nimtab::Column::Grundy])?;
    /// drop(solver);
    /// assert!(nimtab::Solver::new()?.compact_stores(&new, &[old])? > 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `into` has a store already, and as [`merge_stores`](Self::merge_stores). No store is
    /// written then.
    pub fn compact_stores(
        &self,
        into: impl AsRef<Path>,
        sources: &[PathBuf],
    ) -> Result<u64, Error> {
        self.write_compact(into.as_ref(), sources, Stop::default(), |_| {}, |fault| fault.into())
    }

    /// `opened` is shown the stores before they are checked.
    pub(crate) fn write_compact<E>(
        &self,
        into: &Path,
        sources: &[PathBuf],
        stop: Stop,
        opened: impl FnOnce(&Store),
        error: impl Fn(&StoreError) -> E,
    ) -> Result<u64, E> {
        let sources = with_ranks(sources).map_err(|fault| error(&fault))?;
        let draft = Draft::new(into).map_err(|fault| error(&fault))?;
        let store = self.install(|| Store::consulting(draft.folder(), &sources, stop));
        let store = Arc::new(store.map_err(|fault| error(&fault))?);
        opened(&store);
        let mut monitor = self.monitor.silent();
        monitor.store = Some(Arc::clone(&store));
        let rewritten = self.install(|| rewrite(&store, &monitor));
        store.flush().map_err(&error)?;
        let has_room = |bytes| monitor.check_limits(bytes).is_ok();
        let copied = rewritten.map(|topics| store.absorb_rest(&topics, has_room));
        let copied = copied.unwrap_or(Err(StoreError::Stopped));
        if matches!(copied, Err(StoreError::Stopped)) && monitor.check_time().is_ok() {
            monitor.note_lack_of_memory();
        }
        copied.map_err(|fault| error(&fault))?;
        store.sync().map_err(&error)?;
        drop((monitor, store));
        draft.publish().map_err(|fault| error(&fault))
    }
}

/// Checks all records, and has the engines rewrite their own. Returns the topics of those, unless a
/// limit or a fault stops it.
fn rewrite(store: &Store, monitor: &Monitor) -> Option<Vec<Topic>> {
    for audit in [sequence::audit, misere::audit, quotient::audit, audit_censuses] {
        audit(monitor);
        monitor.release_memory();
    }
    let mut rewritten = Vec::new();
    for compact in [sequence::compact, normal::compact, misere::compact, compact_censuses] {
        store.was_read_whole().then_some(())?;
        rewritten.extend(compact(monitor)?);
        monitor.release_memory();
    }
    Some(rewritten)
}
