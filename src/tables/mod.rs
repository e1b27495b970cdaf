//! Tables: one file for each kind, and what works on any kind.
//!
//! [`kind::TableKind`] says what a kind of table is, `kinds` has those that there are, and `list`
//! lists them. Each use of a table is written once, over that trait:
//!
//! | Use | Files |
//! |---|---|
//! | compute it, choose its rows and write it | `query`, `request`, `condition`, `filter`, `chooser`, `rows`, `held` |
//! | lay it out and mark it | `layout`, `marking` |
//! | deal it out and join it | `shard`, `merge` |
//! | read it from a file | `shape`, `stated`, `stated_grid`, `series` |
//! | verify it | `check`, `inquiry`, `findings`, `verify` |
//! | draw it | `plot` |
//! | set it beside published figures | `published`, `book` |

mod book;
mod breaks;
mod check;
mod chooser;
mod column;
mod condition;
mod explanation;
mod filter;
mod findings;
#[cfg(feature = "internals")]
pub mod fuzz;
mod heap_rows;
mod held;
mod inquiry;
mod kind;
mod kinds;
mod layout;
mod list;
mod marking;
mod merge;
#[cfg(feature = "plot")]
pub(crate) mod plot;
mod position_lists;
mod published;
mod query;
mod rectangle;
mod report;
mod request;
mod rows;
mod series;
mod shape;
mod shard;
mod slips;
mod stated;
mod stated_game;
mod stated_grid;
mod stated_period;
mod timing;
mod value_columns;
mod verify;
mod workloads;

pub use book::Book;
pub(crate) use condition::Condition;
pub use filter::Filter;
pub use findings::Discrepancy;
pub use held::Table;
pub use kinds::heaps::HeapColumn;
pub use layout::{Layout, Styling};
#[cfg(feature = "internals")]
pub use list::examples;
pub(crate) use merge::{Merger, Refusal};
#[cfg(feature = "plot")]
pub use plot::PlotOptions;
pub(crate) use published::ON_STORE;
pub use published::{Figure, Mark, Reproduction};
pub use query::Query;
pub(crate) use report::{Certificate, Flaw};
pub(crate) use request::{Request, View};
pub(crate) use rows::{NO_SEQUENCE, Rows};
pub(crate) use shard::Shard;
pub(crate) use stated::Hints;
pub use verify::{SproutsFamily, Verification, VerifyOptions};
pub(crate) use workloads::WORKLOADS;
