//! The Grundy values of the heaps of a take-and-break game, until they are proved periodic.
//!
//! A heap's value is the mex over all its splits, which would make a sequence quadratic. But in
//! most games the values fall into a *common* and a *rare* set, such that only a split with one
//! rare part has a common value (Gangolli and Plambeck). So the few rare heaps give all common
//! values of the options, and a rare value is soon found among the other splits. Once the rare
//! heaps have ended, a [`register`] takes over, and a [`window`] of it is enough for a period,
//! for its [`statistics`] and for a [`scan`] of the values.
//! `docs/methods.md` has the steps, and the theorems that prove a period.

mod block;
mod common_heaps;
mod engine;
mod generator;
mod kernel;
mod period;
mod prefix;
mod register;
mod run;
mod saltus;
mod scan;
mod sequences;
mod sieve;
mod space;
mod splits;
mod statistics;
mod stored;
mod subtraction;
mod values;
mod window;

pub use super::recurrence::Period;
pub(crate) use period::{apparent_period, prove_period};
pub use prefix::Sequence;
pub(crate) use run::Reach;
pub(crate) use saltus::{apparent_saltus, heaps_to_prove};
pub(crate) use scan::{Heap, Keeps, Scan};
pub(crate) use sequences::Sequences;
pub(crate) use statistics::{SparseSpace, Statistics};
pub(crate) use stored::{audit, compact};
pub(crate) use window::{LEAST_REACH as WINDOW_REACH, START as WINDOW_START, Verdict};
