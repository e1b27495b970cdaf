//! The values of positions, in normal and in misère play.

pub(crate) mod cache;
pub(crate) mod census;
pub(crate) mod columns;
mod exchange;
mod gathered;
pub(crate) mod graph;
pub(crate) mod misere;
pub(crate) mod normal;
pub(crate) mod order;
pub(crate) mod search;
pub(crate) mod shapes;
pub(crate) mod trees;
pub(crate) mod vector;
