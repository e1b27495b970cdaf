//! The processes of one job on many machines, which MPI calls its *ranks*.
//!
//! A rank sends *letters* to all others, each on a named *channel*. The [`Post`] sorts what arrives,
//! and a [`Link`] carries it: MPI in the program, and a made-up network in tests and benchmarks.

mod post;
#[cfg(feature = "internals")]
mod simulated;

#[cfg(feature = "mpi")]
pub(crate) use post::Link;
pub(crate) use post::Post;
#[cfg(feature = "internals")]
pub(crate) use simulated::Network;
