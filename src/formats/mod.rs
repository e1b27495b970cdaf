//! Cells to bytes and back: tables and grids in each format, ruleset files and pictures. Nothing here solves a game.

mod cell;
mod document;
mod escape;
mod format;
mod grid;
pub(crate) mod input;
mod latex;
mod lists;
mod output;
#[cfg(feature = "plot")]
pub(crate) mod plot;
pub(crate) mod ruleset_file;
mod saved_proof;
mod writer;

pub use cell::Cell;
pub(crate) use document::{Block, NO_DOCUMENT, write_document};
pub use format::Format;
pub use grid::Grid;
pub(crate) use grid::{Labels, Square};
pub(crate) use latex::document as latex_document;
pub(crate) use output::{Destination, FileId, abandon_draft};
pub(crate) use writer::TableWriter;
