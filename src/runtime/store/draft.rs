//! A new store that takes its name only once it is whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempDir};

use super::error::StoreError;
use super::log::FILE_NAME;

/// Dropping a draft removes all that it has made and not published.
pub(crate) struct Draft {
    /// Within the folder of the new store, and so on the same file system.
    work: TempDir,
    /// Dropped after `work`, which must be gone by then.
    home: Home,
}

struct Home {
    folder: PathBuf,
    is_new: bool,
}

impl Draft {
    /// The `folder` is made if need be, and must not have a store.
    pub(crate) fn new(folder: &Path) -> Result<Self, StoreError> {
        let home = Home { folder: folder.to_owned(), is_new: !folder.exists() };
        home.require_vacant()?;
        let work = match fs::create_dir_all(folder) {
            Err(_) if folder.is_file() => Err(io::ErrorKind::NotADirectory.into()),
            made => made.and_then(|()| Builder::new().prefix(".nimtab-").tempdir_in(folder)),
        };
        Ok(Self { work: work.map_err(|error| StoreError::Io(home.file(), error))?, home })
    }

    /// The folder in which the store is to be written.
    pub(crate) fn folder(&self) -> &Path {
        self.work.path()
    }

    /// Gives the store its name, and returns its bytes. The store must be synced and closed.
    pub(crate) fn publish(self) -> Result<u64, StoreError> {
        let (draft, file) = (self.folder().join(FILE_NAME), self.home.file());
        let fault = |error| StoreError::Io(file.clone(), error);
        let bytes = fs::metadata(&draft).map_err(fault)?.len();
        // A link never replaces a store that was made meanwhile, but not every file system has links.
        if fs::hard_link(&draft, &file).is_err() {
            self.home.require_vacant()?;
            fs::rename(&draft, &file).map_err(fault)?;
        }
        _ = File::open(&self.home.folder).and_then(|folder| folder.sync_all());
        Ok(bytes)
    }
}

impl Home {
    fn file(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    fn require_vacant(&self) -> Result<(), StoreError> {
        let is_taken = self.file().symlink_metadata().is_ok();
        if is_taken { Err(StoreError::Taken(self.folder.clone())) } else { Ok(()) }
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if self.is_new {
            // Only an empty folder can be removed.
            _ = fs::remove_dir(&self.folder);
        }
    }
}
