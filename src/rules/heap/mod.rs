//! Games whose component is one number: a heap of counters, or the place of a head in a row of coins.
//!
//! A [`HeapGame`] is one of these kinds. Octal games, subtraction games and Grundy's game are
//! *basic*: a move leaves at most two heaps, and takes one of finitely many numbers of counters.
//! Much rests on those two facts, such as the bound of Guy and Smith and the misère quotients. So
//! the methods that assume them panic for any other game.

mod code;
mod coins;
mod game;
mod primes;

pub(crate) use code::Code;
pub(crate) use coins::{Coins, Spacing};
pub use game::HeapGame;
pub(crate) use game::Kind;
pub(super) use game::no_misere_play;
