//! `census`: everything that arises in Sprouts.

use clap::Args;

use super::failure::Failure;
use super::options::ColumnOptions;
use super::table::{Context, TableArguments};
use crate::engines::columns::Column;
use crate::tables::Query;

/// Every Sprouts land that arises from N spots
#[derive(Args)]
#[command(after_help = "\
Without --columns, the columns are lives, grundy, misere_grundy, nim_values and class.

Examples:
  nimtab census 2
  nimtab census 5 --summary")]
pub(super) struct Census {
    /// The number of spots at the start
    #[arg(value_name = "N", allow_negative_numbers = true)]
    spots: u64,
    /// Only count lands, game trees and classes, for each of 1 … N spots
    #[arg(long, conflicts_with_all = ["columns", "misere"])]
    summary: bool,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl TableArguments for Census {
    fn query(&self, _: &Context) -> Result<Query, Failure> {
        const COLUMNS: &[Column] =
            &[Column::Grundy, Column::MisereGrundy, Column::NimValues, Column::Class];
        Ok(match &self.columns.or(&[])[..] {
            _ if self.summary => Query::census_summaries(self.spots),
            columns @ [_, ..] => Query::lands(self.spots, false, columns),
            [] => Query::census(self.spots, COLUMNS),
        }?)
    }
}
