//! The impartial tables of *Winning Ways* as one document.
//!
//! `contents` lists the tables, `spread` computes and lays out one, `comparison` sets its cells beside
//! the published figures, and `volume` binds them.

mod comparison;
mod contents;
mod spread;
mod volume;

pub use volume::Book;
