//! Vector games: a position is a few heaps in a fixed order, and a move takes given numbers from them.

mod game;
mod wythoff;

pub(crate) use game::{MAX_HEAPS, Move, Sizes, VectorGame, padded, spell_sizes};
pub(super) use wythoff::Wythoff;
