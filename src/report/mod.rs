//! Tables as files: writing them, and reading lists of positions. Nothing here solves a game.

pub(crate) mod input;
mod output;
mod table;

pub(crate) use output::Destination;
pub(crate) use table::{Cell, TableWriter};
