//! Why a job was refused.

/// Why a [`Solver`](crate::Solver) could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The job is past one of the limits in the manual. The text names the limit.
    #[error("{0}")]
    Limit(String),
    /// The system would not start the threads.
    #[error("cannot start the threads: {0}")]
    Threads(String),
}
