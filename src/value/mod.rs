//! The values of games, and the theorems about them. Nothing here knows a ruleset.

pub(crate) mod bits;
mod genus;
mod nim_product;
mod nim_values;
mod nimber;
mod phylum;
pub(crate) mod tameness;

pub(crate) use genus::Exponents;
pub use genus::Genus;
pub use nim_values::{Class, NimValues, Outcome, Play};
pub(crate) use nimber::{Nimber, NimberSet};
pub use phylum::{Phylum, ShortGenus};
