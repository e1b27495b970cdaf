//! Tables and lists as people save them.
//!
//! No line is dropped in silence. Each format has a reader that passes over its blank lines,
//! comments and rules, and hands on every other [`Line`]. A [`Sheet`] then takes a line of text
//! for a title only if it does not look like a row. `docs/files.md` states the rules.

mod database;
mod delimited;
mod dialect;
mod field;
mod genus;
mod grid;
mod json;
mod latex;
mod markdown;
#[cfg(any(feature = "cli", feature = "internals"))]
mod numbers;
mod positions;
mod sheet;
mod terms;
mod text;
mod title;

pub(crate) use field::{Fault, Field};
pub(crate) use genus::{genus, nim_values, short_genus};
pub(crate) use grid::Keys;
#[cfg(any(feature = "cli", feature = "internals"))]
pub(crate) use numbers::Numbers;
pub(crate) use positions::{games, positions};
pub(crate) use sheet::{Sheet, lines_in_words};
pub(crate) use text::{cleaned, read};
pub(crate) use title::Key;
