//! Exact values of impartial games: Nim, octal games, Sprouts and your own, in normal and misère play.
//!
//! Parse a [`Position`], choose the [`Column`]s that you need, and ask a [`Solver`].
//!
//! ```
//! use nimtab::{Class, Column, Outcome, Position, Solver};
//!
//! let sum: Position = "*2+S2+T5".parse()?;
//! let rows = Solver::new()?.solve(&[sum], &[Column::Outcome, Column::NimValues, Column::Class])?;
//! assert_eq!(rows[0].outcome(), Some(Outcome::N));
//! assert_eq!(rows[0].nim_values().unwrap().to_string(), "6^7");
//! assert_eq!(rows[0].class(), Some(Class::Wild));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | define a game | [`Adapter`] for any function, [`Ruleset`] for speed, [`RulesetFile`] for text, [`GameGraph`] for moves that you list |
//! | limit, cancel or watch a call | [`Solver::within`] |
//! | compute any table of the commands, and write it in any format | [`Query`], [`Solver::table`], [`Layout`] |
//! | ask why, or whether two games are equal | [`Solver::explain`], [`Solver::compare`] |
//! | find a misère quotient | [`Solver::quotients`] |
//! | write and check a certificate | [`Solver::prove`], [`Solver::check`] |
//! | keep results on disk | [`Solver::open_store`] |
//! | recompute a table of your own, or a published one | [`Solver::verify`], [`Solver::reproduce`] |
//!
//! What is documented here keeps working in later releases. The hidden modules serve this
//! package's own binary, tests, benchmarks and fuzzers, and may change.
//!
//! The default features `cli` and `internals` serve only those, and `plot` adds pictures. With
//! `default-features = false` the library is otherwise the same, and is built without clap and plotters.

// Much that is private to the crate is called only by the commands.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod certificate;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod engines;
mod formats;
mod heaps;
mod rules;
mod runtime;
mod solver;
mod tables;
mod value;

pub use engines::census::CensusSummary;
pub use engines::columns::{Column, Values, WinningMove};
pub use engines::graph::GameGraph;
#[cfg(feature = "plot")]
pub use formats::plot::Picture;
pub use formats::ruleset_file::RulesetFile;
pub use formats::{Cell, Format, Grid};
pub use heaps::quotient::Quotient;
pub use heaps::sequence::{Period, Sequence};
pub use rules::heap::HeapGame;
pub use rules::notation::{Games, Parser};
pub use rules::text::ParseError;
pub use rules::{Adapter, Flow, Notation, Position, Prior, Rules, RulesId, Ruleset, Sum};
pub use runtime::error::Error;
pub use solver::explain::{ExplainedOption, Explanation};
pub use solver::{Budget, Cancel, CertificateCheck, Comparison, Meter, Proof, Solver};
#[cfg(feature = "plot")]
pub use tables::PlotOptions;
pub use tables::{
    Book, Discrepancy, Figure, Filter, HeapColumn, Layout, Mark, Query, Reproduction,
    SproutsFamily, Styling, Table, Verification, VerifyOptions,
};
pub use value::{Class, Genus, NimValues, Outcome, Phylum, Play, ShortGenus};

/// The examples of the guide are tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Guide;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::solver::probes::*;
    pub use crate::solver::simulation::*;
    pub use crate::tables::{examples, fuzz};
}
