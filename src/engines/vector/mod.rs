//! The values of a vector game, by sweeps over all positions that a move can lead to.
//!
//! A `frame` numbers the positions so that each comes after its options, and so that one move always
//! goes back by the same number. The options that the multiples of a move give lie on a *line*, which
//! remembers what it has met: `mexes` keeps a set of values for each line, and `losses` one bit.
//! `genera` and `misere` add the genus and the class. A `table` fills just the sheets that its columns need.

mod frame;
mod genera;
mod losses;
mod mexes;
mod misere;
mod table;
mod tables;

pub(crate) use table::Table;
pub(crate) use tables::Tables;
