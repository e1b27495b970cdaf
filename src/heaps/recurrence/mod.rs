//! The Grundy values of the heap games that are not basic, and the laws that they follow.
//!
//! Each kind of game has a generator of its own, in the file of its name. A [`Law`] gives the value of
//! every heap: it is a formula, or a period with a saltus. Whether such a period of a code lasts for
//! ever is decided by an automaton. The [`symmetric`] coin game alone has values of 64 bits.
//! `docs/methods.md` has the theorems.

mod all_but;
mod automaton;
pub(super) mod bits;
mod blocks;
mod code;
pub(crate) mod formula;
mod generator;
mod law;
mod planes;
mod primes;
mod squares;
pub(crate) mod symmetric;
#[cfg(test)]
mod tests;
mod triples;
mod turning;

pub(crate) use automaton::lasts;
pub(crate) use generator::Generator;
pub(crate) use law::Law;
pub use law::Period;
