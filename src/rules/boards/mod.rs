//! Games on a grid: Aces' Nim, and Cram.
//!
//! A key is a board in [canonical] form, as [bitboards](bits). Every step to that form keeps the
//! literal game tree, so it serves every column. A [`Board`] is one as it was typed, for a player.

mod aces;
mod bits;
mod board;
mod canonical;
mod cram;
mod key;
mod polyominoes;
mod ruleset;
pub(crate) mod shape;

pub(crate) use board::{Board, BoardGame, Move, Place};
pub(crate) use polyominoes::{MAX_SHAPE, shapes};
