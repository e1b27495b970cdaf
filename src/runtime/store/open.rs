//! A store while it is open: the logs that it found, and the journal for what is new.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::error::StoreError;
use super::handle::Handle;
use super::header;
use super::journal::{Journal, Saver};
use super::log::{FILE_NAME, Log};
use super::ranks;
use crate::runtime::stop::Stop;

/// Any fault stops the run, and is kept for [`sync`](Self::sync) to report. Dropping the store puts
/// all that has been kept on the disk, and frees its locks.
pub(crate) struct Store {
    /// What was there at the start: the store's own log, and those that it consults.
    pub(super) logs: Vec<Log>,
    pub(super) journal: Arc<Journal>,
    /// Whether some reading ended before the end of its topic.
    pub(super) cut_short: AtomicBool,
    saver: OnceLock<Saver>,
}

impl Store {
    /// Makes the store if need be, cuts off a torn end, and holds the store for this process alone.
    /// On a thread of a pool, it checks the frames with as many threads as the pool has. It consults the
    /// stores that ranks have made within the folder.
    pub(crate) fn open(folder: &Path, stop: Stop) -> Result<Self, StoreError> {
        Self::consulting(folder, &ranks::within(folder)?, stop)
    }

    /// As [`open`](Self::open), but the store shows what the `others` hold as its own, and leaves
    /// them untouched.
    pub(crate) fn consulting<'a>(
        folder: &Path,
        others: impl IntoIterator<Item = &'a PathBuf>,
        stop: Stop,
    ) -> Result<Self, StoreError> {
        /// A process may have as few as 256 files open, and a job may have a million stores.
        const KEPT_OPEN: usize = 32;
        let mut logs = Vec::new();
        for other in others {
            let mut log = Log::new(Handle::shared(&other.join(FILE_NAME), &stop)?.into(), &stop)?;
            if logs.len() >= KEPT_OPEN {
                log.handle = None;
            }
            logs.push(log);
        }
        // New frames must be written through this handle, since it holds the lock.
        let handle = Arc::new(Handle::exclusive(folder, &folder.join(FILE_NAME), &stop)?);
        logs.insert(0, Log::new(Arc::clone(&handle), &stop)?);
        if logs[0].torn > 0 {
            handle.shorten(logs[0].sound)?;
        }
        if logs[0].sound == 0 {
            handle.append(header::CURRENT.as_bytes())?;
            // Makes the new name durable, where a folder can be synced.
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        let journal = Arc::new(Journal::new(handle, stop));
        Ok(Self { logs, journal, cut_short: false.into(), saver: OnceLock::new() })
    }

    /// Starts a thread that syncs the store each half second, until it fails or is dropped. The
    /// thread does not keep the store alive, and a second call starts no second thread.
    pub(crate) fn start_saving(self: &Arc<Self>) -> io::Result<()> {
        if self.saver.get().is_none() {
            _ = self.saver.set(Saver::start(Arc::downgrade(&self.journal))?);
        }
        Ok(())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.logs.iter().map(|log| &*log.path)
    }

    /// Each file that had a torn end, with the bytes of that end.
    pub(crate) fn torn_ends(&self) -> impl Iterator<Item = (&Path, u64)> {
        self.logs.iter().map(|log| (&*log.path, log.torn)).filter(|&(_, bytes)| bytes > 0)
    }

    pub(crate) fn was_read_whole(&self) -> bool {
        !self.cut_short.load(Relaxed)
    }

    /// Whether a fault has been met. The answer costs one atomic load, so an inner loop may ask.
    #[inline]
    pub(crate) fn has_failed(&self) -> bool {
        self.journal.status().is_err()
    }

    /// Puts all that has been kept on the disk.
    pub(crate) fn sync(&self) -> Result<(), &StoreError> {
        self.journal.sync()
    }

    /// Hands all that has been kept to the system.
    pub(crate) fn flush(&self) -> Result<(), &StoreError> {
        self.journal.flush()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if self.journal.handle.is_inherited() {
            // A fork has no saver to wait for, and its buffers are the parent's to write.
            return std::mem::forget(self.saver.take());
        }
        // The saver may be in the middle of a sync, and it holds the file until that is over.
        drop(self.saver.take());
        _ = self.sync();
    }
}
