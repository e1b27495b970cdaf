//! The one handle through which a store's file is locked, read, written and shortened.
//!
//! On Windows and on SMB a lock shuts out every other handle, even those of the same process, and a
//! handle that only appends cannot shorten its file.
//!
//! A forked process shares the lock and the place in the file with its parent. So closing the file
//! would not release the lock, and the child must neither release it nor touch the file.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process;
use std::time::Duration;

use parking_lot::Mutex;

use super::error::StoreError;
use crate::runtime::stop::Stop;

pub(super) struct Handle {
    pub(super) path: PathBuf,
    file: File,
    /// Held from a seek to the end of its read or write, since all threads share one place in the
    /// file. A sync is slow and needs no place, so it holds up no other thread.
    place: Mutex<()>,
    /// The process that took the lock.
    process: u32,
}

impl Handle {
    /// Others may read the file meanwhile, and none may write it.
    pub(super) fn shared(path: &Path, stop: &Stop) -> Result<Self, StoreError> {
        Self::locked(File::open(path), path, File::try_lock_shared, stop)
    }

    /// Makes the file and its folder if need be, and holds the file for this process alone.
    pub(super) fn exclusive(folder: &Path, path: &Path, stop: &Stop) -> Result<Self, StoreError> {
        let open =
            |()| File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = match fs::create_dir_all(folder) {
            Err(_) if folder.is_file() => Err(io::ErrorKind::NotADirectory.into()),
            made => made.and_then(open),
        };
        Self::locked(file, path, File::try_lock, stop)
    }

    fn locked(
        file: io::Result<File>,
        path: &Path,
        lock: impl Fn(&File) -> Result<(), TryLockError>,
        stop: &Stop,
    ) -> Result<Self, StoreError> {
        let path = path.to_owned();
        let file = file.map_err(|error| StoreError::Io(path.clone(), error))?;
        // The system releases a lock however its process ends, but only once it has taken back the
        // memory. A run that is started at once after a kill must wait for that.
        let mut tries = 100;
        loop {
            match lock(&file) {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) if tries > 0 && !stop.has_come() => tries -= 1,
                Err(TryLockError::WouldBlock) => return Err(StoreError::Busy(path)),
                Err(TryLockError::Error(error)) => return Err(StoreError::NoLocks(path, error)),
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(Self { path, file, place: Mutex::new(()), process: process::id() })
    }

    /// Whether this process is a fork of the one that opened the file.
    pub(super) fn is_inherited(&self) -> bool {
        self.process != process::id()
    }

    pub(super) fn len(&self) -> Result<u64, StoreError> {
        self.named(self.file.metadata()).map(|found| found.len())
    }

    /// Replaces the contents of `bytes`.
    pub(super) fn read(&self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<(), StoreError> {
        bytes.resize((range.end - range.start) as usize, 0);
        self.read_at(range.start, bytes)
    }

    /// Threads read at the same time, since this needs no place in the file.
    #[cfg(unix)]
    fn read_at(&self, start: u64, bytes: &mut [u8]) -> Result<(), StoreError> {
        self.require_own()?;
        self.named(std::os::unix::fs::FileExt::read_exact_at(&self.file, bytes, start))
    }

    #[cfg(not(unix))]
    fn read_at(&self, start: u64, bytes: &mut [u8]) -> Result<(), StoreError> {
        self.at(SeekFrom::Start(start), |mut file| io::Read::read_exact(&mut file, bytes))
    }

    pub(super) fn append(&self, bytes: &[u8]) -> Result<(), StoreError> {
        self.at(SeekFrom::End(0), |mut file| file.write_all(bytes))
    }

    pub(super) fn shorten(&self, len: u64) -> Result<(), StoreError> {
        self.named(self.file.set_len(len))
    }

    pub(super) fn sync(&self) -> Result<(), StoreError> {
        self.named(self.file.sync_data())
    }

    fn at(
        &self,
        place: SeekFrom,
        work: impl FnOnce(&File) -> io::Result<()>,
    ) -> Result<(), StoreError> {
        self.require_own()?;
        let _place = self.place.lock();
        self.named((&self.file).seek(place).and_then(|_| work(&self.file)))
    }

    fn require_own(&self) -> Result<(), StoreError> {
        if self.is_inherited() { Err(StoreError::Inherited(self.path.clone())) } else { Ok(()) }
    }

    fn named<T>(&self, result: io::Result<T>) -> Result<T, StoreError> {
        result.map_err(|error| StoreError::Io(self.path.clone(), error))
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if !self.is_inherited() {
            _ = self.file.unlock();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Handle, Mutex, Path, Stop, TryLockError, io};

    #[test]
    fn a_file_system_without_locks_is_named_as_the_cause() {
        let lock = |_: &_| Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        let handle = Handle::locked(tempfile::tempfile(), Path::new("s"), lock, &Stop::default());
        let message = handle.err().unwrap().to_string();
        assert!(message.starts_with("cannot lock the store s") && message.contains("local disk"));
    }

    #[test]
    fn a_lock_that_is_about_to_be_released_is_waited_for() {
        let tries = std::cell::Cell::new(0);
        let lock = |_: &_| match tries.replace(tries.get() + 1) {
            ..5 => Err(TryLockError::WouldBlock),
            _ => Ok(()),
        };
        let handle = Handle::locked(tempfile::tempfile(), Path::new("s"), lock, &Stop::default());
        assert!(handle.is_ok());
    }

    /// A duplicate of the descriptor is what a fork gets.
    #[test]
    fn only_the_process_that_took_the_lock_writes_and_releases_it() {
        let folder = tempfile::tempdir().unwrap();
        let (path, at_once) = (folder.path().join("file"), Stop::default());
        at_once.ask();
        let open = || Handle::exclusive(folder.path(), &path, &at_once);
        let parent = open().unwrap();
        let fork = || Handle {
            path: path.clone(),
            file: parent.file.try_clone().unwrap(),
            place: Mutex::default(),
            process: parent.process + 1,
        };
        assert!(fork().append(b"a").is_err());
        assert!(open().is_err());
        let _living = fork();
        drop(parent);
        assert_eq!(open().unwrap().len().unwrap(), 0);
    }

    #[test]
    fn an_append_goes_to_the_end_after_a_read_and_after_shortening() {
        let (folder, mut bytes) = (tempfile::tempdir().unwrap(), Vec::new());
        let path = folder.path().join("file");
        let handle = Handle::exclusive(folder.path(), &path, &Stop::default()).unwrap();
        handle.append(b"abcd").unwrap();
        handle.shorten(2).unwrap();
        handle.append(b"e").unwrap();
        handle.read(0..1, &mut bytes).unwrap();
        handle.append(b"f").unwrap();
        handle.read(0..handle.len().unwrap(), &mut bytes).unwrap();
        assert_eq!(bytes, b"abef");
    }
}
