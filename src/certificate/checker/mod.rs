//! Checks a certificate. It does no search, and uses no claim that it does not check.
//!
//! Each line is checked against the lines on its options or its parts. Every game ends, so if every
//! line passes, then by induction every line is true. The order of the lines plays no part, and
//! nor does the choice among the keys that a component may have.
//!
//! Nothing here imports an engine or a store, even by way of another file. A heap that is past the
//! reach of `heaps` gets its value from the caller, and the verdict names the lines that rest on it.

mod failed;
mod forms;
mod games;
mod graphs;
mod heaps;
mod index;
mod lines;
mod misere;
mod normal;
mod part_forms;
mod premises;
mod quotients;
mod readings;
mod replacements;
mod watch;

pub(crate) use lines::{Verdict, check};
pub(crate) use watch::Watch;
