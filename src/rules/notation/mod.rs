//! Text to positions and back, with errors that point at the place.

mod advice;
mod author;
mod braces;
mod built_in;
mod cgsuite;
mod code;
mod game;
mod games;
mod parser;
mod patterns;
mod plane;
mod sameness;
mod shapes;
mod sized;
mod sized_names;
mod spelling;
#[cfg(test)]
mod tests;

pub(crate) use advice::refuse_partizan;
pub(crate) use author::Author;
#[cfg(feature = "cli")]
pub(crate) use author::Contents;
pub(crate) use braces::{MAX_NESTING, read_options};
pub(crate) use built_in::{built_in, typed_boards};
pub(crate) use game::{COIN_NAMES, GAME_NAMES};
pub use games::Games;
pub use parser::Parser;
pub(crate) use parser::{MAX_LENGTH, MAX_PARTS};
#[cfg(feature = "cli")]
pub(crate) use patterns::is_meant_as_position;
pub(crate) use plane::Plane;
pub(crate) use sameness::are_same_sums;
pub(crate) use shapes::Shapes;
pub(crate) use sized_names::SIZED_NAMES;
pub(crate) use spelling::{
    escaped, spell_component, spell_exactly, spell_literally, spell_unlike_a_name, unescaped,
};
