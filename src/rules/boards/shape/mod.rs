//! Boards of one rank that fit in a word, as graphs: a move depends only on which cells share a side.
//!
//! Nothing here is canonical. A shape stays where it lies on its board, and is known again by a
//! hash of its graph and then by an isomorphism. `docs/methods.md` has the proofs.

mod colours;
mod features;
mod game;
mod isomorphism;
mod lanes;
mod lattice;
#[cfg(test)]
mod tests;

pub(crate) use colours::hash;
pub(crate) use game::{MOST_MOVES, Shape, ShapeGame};
pub(crate) use lattice::Lattice;
