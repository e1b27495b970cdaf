//! `verify`: settles what a file lists, and has its kind check each row.

mod guess;
mod options;
mod plane;
mod selection;
mod verification;

#[cfg(feature = "plot")]
pub(super) use guess::fitting_game;
pub use options::{SproutsFamily, VerifyOptions};
pub use verification::Verification;
