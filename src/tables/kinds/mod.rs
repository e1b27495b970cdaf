//! One file for each kind of table.

mod bench;
pub(super) mod census;
mod compare;
mod explain;
pub(super) mod heaps;
mod lands;
pub(super) mod periods;
mod prelude;
pub(super) mod quotients;
mod reproduce;
mod review;
pub(super) mod sweep;
pub(super) mod values;

pub(super) use bench::Bench;
pub(super) use census::Census;
pub(super) use compare::Compare;
pub(super) use explain::Explain;
pub(super) use heaps::Heaps;
pub(super) use lands::Lands;
pub(super) use periods::Periods;
pub(super) use quotients::Quotients;
pub(super) use reproduce::Reproduce;
pub(super) use review::Review;
pub(super) use values::Positions;
