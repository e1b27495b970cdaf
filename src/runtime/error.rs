//! Why a job was refused.

use std::io;

/// Why a [`Solver`](crate::Solver) could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The job is past one of the limits in the manual. The text names the limit.
    #[error("{0}")]
    Limit(String),
    /// An argument is not one that the call takes. The text says why.
    #[error("{0}")]
    Invalid(String),
    /// The job needs more memory than there is. The text gives both figures.
    #[error("{0}")]
    Memory(String),
    /// The time or the memory ran out in a job that has no partial result.
    #[error("the time or the memory ran out")]
    Stopped,
    /// The system would not start the threads.
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// A ruleset has broken its contract, as by a cycle of moves. The text names the positions.
    #[error("{0}")]
    Ruleset(String),
    /// A store cannot be used. The text names the file and the cause.
    #[error("{0}")]
    Store(String),
    /// A text cannot be read. Lines and columns count from 1.
    #[error("line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// The line of the fault.
        line: usize,
        /// The column of the fault, in characters.
        column: usize,
        /// The fault, in words.
        cause: String,
    },
}

impl Error {
    pub(crate) fn memory(job: &str, needed: u128, available: u64) -> Self {
        let (shown, available) = (in_units(needed), in_units(available.into()));
        Self::Memory(format!(
            "{job} needs {shown} of memory ({needed} bytes), and {available} is available: ask \
             for less, or allow more memory"
        ))
    }
}

/// An error that is met while a table is written. [`io::Error::downcast`] gives it back.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let is_refusal = matches!(error, Error::Limit(_) | Error::Invalid(_));
        Self::new(
            if is_refusal { io::ErrorKind::InvalidInput } else { io::ErrorKind::Other },
            error,
        )
    }
}

#[allow(clippy::cast_precision_loss)]
pub(crate) fn in_units(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
    let power = (bytes.max(1).ilog10() / 3).min(6);
    let decimals = usize::from(power > 0);
    format!("{:.decimals$} {}", bytes as f64 / 1000_u64.pow(power) as f64, UNITS[power as usize])
}
