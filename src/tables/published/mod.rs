//! Published tables, recomputed, beside the published figures.
//!
//! Each table is a file that `verify` can read, and is answered as `verify` would answer it. No other
//! module can reach the files, so no solver can read a published figure.

mod data;
mod figure;
mod index;
mod reading;
mod recompute;
mod reproduction;
mod unseen;

pub(crate) use data::{Source, sources};
pub use figure::{Figure, Mark};
pub(crate) use index::FigureIndex;
pub use reproduction::Reproduction;
pub(crate) use reproduction::{CitedFigure, ON_STORE};
