//! What can go wrong with a store, and with one of its records.

use std::io;
use std::path::PathBuf;

/// Why a store cannot be opened, read or written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("cannot use the store {0}: {1}")]
    Io(PathBuf, io::Error),
    #[error("the store {0} is in use by another process; give each its own, and merge them later")]
    Busy(PathBuf),
    #[error(
        "cannot lock the store {0}: {1}; a store needs a file system with file locks, so put it on \
         a local disk, or have locks turned on (on Lustre, by the mount option flock)"
    )]
    NoLocks(PathBuf, io::Error),
    #[error("the store {0} was replaced while it was read; run the command again")]
    Replaced(PathBuf),
    #[error("the store {0} belongs to the process from which this one was forked")]
    Inherited(PathBuf),
    #[error(
        "{0} has a store already, and compacting writes a new one; name {0} among the sources, and \
         write to another folder"
    )]
    Taken(PathBuf),
    /// The file is not of this format.
    #[error("{0}: {1}")]
    Foreign(PathBuf, String),
    #[error(
        "the store {0} is damaged at byte {1}; to keep what stands before that, \
         run: truncate -s {1} '{0}'"
    )]
    Damaged(PathBuf, u64),
    #[error("the store has a record of `{0}` that cannot be read")]
    Malformed(String),
    #[error("two stored records of `{0}` contradict each other")]
    Conflict(String),
    #[error("stopped while reading the store")]
    Stopped,
}

/// Why a record cannot be taken in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RecordError {
    Malformed,
    Conflict,
}

impl RecordError {
    pub(crate) fn conflict_unless(agrees: bool) -> Result<(), Self> {
        if agrees { Ok(()) } else { Err(Self::Conflict) }
    }
}
