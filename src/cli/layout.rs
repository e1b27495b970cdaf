//! How the rows of a table are shown.

use clap::Args;

use crate::tables::{Condition, Layout, Request};

#[derive(Args)]
#[command(next_help_heading = "Layout")]
pub(super) struct LayoutOptions {
    /// Only the first row of each game that meets --where, and no work past it
    #[arg(long)]
    first: bool,
    /// One value column as a grid: heaps by game and size, boards and the Sprouts families L and P by their two sizes
    #[arg(long, conflicts_with = "wrap")]
    grid: bool,
    /// One value column of one game's heaps, in rows of N; or of the proved period, with the exceptions marked
    #[arg(long, value_name = "N|period", allow_negative_numbers = true)]
    wrap: Option<Layout>,
    /// Set the cells that meet this condition in bold, or in a picture in colour; it takes what --where takes
    #[arg(long, value_name = "CONDITION")]
    mark: Vec<Condition>,
}

impl LayoutOptions {
    /// What it asks of the rows that meet these conditions.
    pub(super) fn request(&self, conditions: &[Condition]) -> Request {
        Request {
            conditions: conditions.into(),
            is_first: self.first,
            marks: self.mark.clone(),
            layout: self.wrap.or(self.grid.then_some(Layout::Grid)),
            ..Request::default()
        }
    }
}
