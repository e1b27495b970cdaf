//! `--mpi`: this process as one rank of a job.
//!
//! Every rank runs the same command, and their searches help each other. Only rank 0 writes the table
//! and speaks to the user. The job ends when it has done so, or when any rank is stopped or fails.

mod agreement;
#[cfg(feature = "mpi")]
mod launcher;
mod member;
#[cfg(feature = "mpi")]
mod mpi;
mod peers;

pub(super) use agreement::Neighbours;
pub(super) use member::Member;
