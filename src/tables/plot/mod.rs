//! Chooses the chart for a table.

mod data;
mod grid;
mod heights;
mod period;
mod source;

pub(crate) use heights::columns;
pub use source::PlotOptions;
