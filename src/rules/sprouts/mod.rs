//! Sprouts, in the terms of Lemoine and Viennot (arXiv:1008.2320).
//!
//! A *land* is a set of *regions* that share spots. A region has *boundaries*, and a boundary is a
//! cycle of *corners*, each a place where a live spot touches the region.

mod canonical;
mod colouring;
mod equal_parts;
mod family;
mod features;
mod forms;
pub(crate) mod isomorphism;
pub(crate) mod key;
mod land;
mod lanes;
mod line_order;
mod lines;
mod moves;
mod outline;
mod parent;
mod part;
mod planar;
mod prior;
mod recent;
mod reduced;
mod replacer;
mod ruleset;
mod shortcuts;
mod simplifier;
pub(crate) mod strings;
#[cfg(test)]
mod tests;

pub(crate) use family::{Family, Name};
pub(crate) use key::MAX_SPOTS;
pub use land::Land;
pub use moves::Mover;
pub use ruleset::Sprouts;
