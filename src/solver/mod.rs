//! The [`Solver`]: its threads, what it knows between calls, and the jobs that it runs.

mod budget;
mod census;
mod compaction;
mod compare;
pub(crate) mod explain;
mod games;
mod handle;
mod job;
mod knowledge;
mod large_heaps;
mod meter;
#[cfg(feature = "internals")]
pub mod probes;
mod proof;
mod questions;
mod queues;
mod review;
mod rows;
mod scanner;
#[cfg(feature = "internals")]
pub mod simulation;
mod storage;
#[cfg(test)]
mod tests;
mod worker;

pub use budget::{Budget, Cancel};
pub(crate) use census::CensusLand;
pub use compare::Comparison;
pub use handle::Solver;
pub(crate) use job::census_spots;
pub use meter::Meter;
pub use proof::{CertificateCheck, Proof};
pub(crate) use questions::{Answers, Extra, PeriodRow, Questions};
pub(crate) use review::{ReviewedMove, is_mistake};
pub(crate) use scanner::{Scanned, Scanner};
