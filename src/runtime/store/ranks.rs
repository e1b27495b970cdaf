//! The stores that the ranks of jobs have made within one folder.
//!
//! A rank writes a new store in each run, and only reads all earlier ones. So no rank needs a lock that
//! another holds, and the number of ranks may change from run to run.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use super::error::StoreError;
use super::log::FILE_NAME;

const PREFIX: &str = "rank-";

/// The stores of ranks within the folder.
pub(super) fn within(folder: &Path) -> Result<Vec<PathBuf>, StoreError> {
    let entries = match folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Vec::new(),
        entries => entries.map_err(|error| StoreError::Io(folder.into(), error))?,
    };
    let of_ranks = entries.iter().filter(|at| at.file_name().to_string_lossy().starts_with(PREFIX));
    let mut stores: Vec<_> =
        of_ranks.map(std::fs::DirEntry::path).filter(|at| has_file(at)).collect();
    stores.sort_unstable();
    Ok(stores)
}

fn has_file(folder: &Path) -> bool {
    folder.join(FILE_NAME).exists()
}

/// Each of the folders and the stores of ranks within it, less a folder that has only those.
pub(crate) fn with_ranks(folders: &[PathBuf]) -> Result<Vec<PathBuf>, StoreError> {
    let mut all = Vec::new();
    for folder in folders {
        let stores = within(folder)?;
        all.extend((stores.is_empty() || has_file(folder)).then(|| folder.clone()));
        all.extend(stores);
    }
    Ok(all)
}

/// What one rank reads and writes in a run.
pub(crate) struct RankStores {
    pub(crate) earlier: Vec<PathBuf>,
    pub(crate) own: PathBuf,
}

impl RankStores {
    /// No rank of the job may have made its store yet.
    pub(crate) fn of(folder: &Path, rank: usize) -> Result<Self, StoreError> {
        let mut earlier = within(folder)?;
        earlier.extend(has_file(folder).then(|| folder.into()));
        let (mut own, mut run) = (folder.join(format!("{PREFIX}{rank}")), 1);
        while earlier.contains(&own) {
            run += 1;
            own = folder.join(format!("{PREFIX}{rank}.{run}"));
        }
        Ok(Self { earlier, own })
    }
}
