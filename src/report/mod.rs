//! Tables as files: writing them, and reading them back. Nothing here solves a game.

mod cell;
mod escape;
pub(crate) mod input;
mod output;
mod table;

pub(crate) use cell::Cell;
pub(crate) use output::{Destination, abandon_draft};
pub(crate) use table::{Format, Marks, TableWriter};
