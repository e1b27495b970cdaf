//! Outcomes and nimbers by depth-first proof-number search, for any ruleset and either kind of play.
//!
//! The search is over *couples* of a component G and a nimber k (Lemoine and Viennot,
//! arXiv:1008.2320). The player to move in G + \*k loses exactly when G has the nimber k. He wins if
//! an option of G has the nimber k, or if the nimber of G is below k. Where an option falls into
//! several parts, the nimbers of the smaller ones are found first and added to k.
//!
//! Each open couple has two *proof numbers*, which estimate the work to prove it won and lost. The
//! search always follows the move that looks cheapest to prove winning, and turns back when another
//! looks cheaper. So it visits few followers, but in the worst case all.
//!
//! Where a ruleset puts its likeliest options first, they are made in batches, and a couple that is
//! won seldom needs them all.
//!
//! The table holds what is proved, and all threads and rows share it. The nodes hold the rest, and
//! are freed as their couples are settled. In misère play a sum cannot be taken apart, so each component
//! is a whole sum.

mod depth_first;
mod dfpn;
mod domain;
mod expand;
mod facts;
mod guess;
mod leads;
#[cfg(feature = "internals")]
mod lessons;
mod letters;
mod news;
mod node;
mod numbers;
mod shared;

pub(crate) use dfpn::Searcher;
pub(crate) use domain::{Domain, options_changed};
pub(crate) use facts::{Proved, WORD};
#[cfg(feature = "internals")]
pub(crate) use lessons::add_lessons;
pub(crate) use shared::Search;
