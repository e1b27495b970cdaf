//! A solver's store.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::handle::Solver;
use crate::engines::{misere, normal};
use crate::heaps::{quotient, sequence};
use crate::runtime::error::Error;
use crate::runtime::stop::Stop;
use crate::runtime::store::{Store, StoreError, with_ranks};

impl Solver {
    /// Keeps all that it proves from now on in this folder, which is made if need be, and starts
    /// from what is there. The store is locked until the solver is dropped.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let folder = folder.path();
    /// let mut solver = nimtab::Solver::new()?;
    /// solver.open_store(folder)?;
    /// solver.solve(&["S7".parse()?], &[nimtab::Column::Grundy])?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Store`] if it is damaged, in use or of a newer format, or cannot be written. A later
    /// fault of the store ends the call that meets it with the same error.
    pub fn open_store(&mut self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        let store = self.install(|| Store::open(folder, Stop::default()));
        let store = Arc::new(store.map_err(|fault| Error::from(&fault))?);
        store.start_saving().map_err(|error| Error::Threads(error.to_string()))?;
        self.keep_in(store);
        Ok(())
    }

    /// Adds to the store in the folder `into` all that the others hold, and returns the bytes added.
    ///
    /// # Errors
    /// If one of them is not sound, two results contradict each other, or a limit stops the check.
    /// Nothing is added then.
    pub fn merge_stores(&self, into: impl AsRef<Path>, others: &[PathBuf]) -> Result<u64, Error> {
        self.join_stores(into.as_ref(), others, Stop::default(), |_| {}, |fault| fault.into())
    }

    /// `opened` is shown the stores before they are checked.
    pub(crate) fn join_stores<E>(
        &self,
        into: &Path,
        others: &[PathBuf],
        stop: Stop,
        opened: impl FnOnce(&Store),
        error: impl Fn(&StoreError) -> E,
    ) -> Result<u64, E> {
        let (target, others) =
            (into.canonicalize().ok(), with_ranks(others).map_err(|fault| error(&fault))?);
        let others =
            others.iter().filter(|folder| target.is_none() || folder.canonicalize().ok() != target);
        let store = self.install(|| Store::consulting(into, others, stop));
        let store = Arc::new(store.map_err(|fault| error(&fault))?);
        opened(&store);
        let is_whole = self.audit(&store);
        store.flush().map_err(&error)?;
        if is_whole { store.absorb() } else { Err(StoreError::Stopped) }
            .map_err(|fault| error(&fault))
    }

    /// Reads all of a store as the engines would, which brings out any fault in it. False if a limit
    /// stops the work.
    pub(crate) fn audit(&self, store: &Arc<Store>) -> bool {
        let mut monitor = self.monitor.silent();
        monitor.store = Some(Arc::clone(store));
        self.install(|| {
            sequence::audit(&monitor);
            normal::audit(&monitor);
            misere::audit(&monitor);
            quotient::audit(&monitor);
            super::job::audit_censuses(&monitor);
        });
        if !store.was_read_whole() && monitor.check_time().is_ok() {
            monitor.note_lack_of_memory();
        }
        store.was_read_whole()
    }
}

impl From<&StoreError> for Error {
    fn from(error: &StoreError) -> Self {
        match error {
            StoreError::Stopped => Self::Stopped,
            _ => Self::Store(error.to_string()),
        }
    }
}
