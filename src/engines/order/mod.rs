//! The learned order: a small net that forecasts a couple from the features of its component.
//!
//! A ruleset gives the features and the weights. A forecast decides only which couple is searched
//! first, and never a value.

#[cfg(feature = "internals")]
mod moves;
mod net;
#[cfg(feature = "internals")]
mod training;

#[cfg(feature = "internals")]
pub(crate) use moves::{Move, MoveLessons};
pub(crate) use net::{Impression, Order, exp, ln};
#[cfg(feature = "internals")]
pub(crate) use training::{Lesson, Lessons, Pace, Random};
