//! `sprouts`: the named families.

use std::path::Path;

use clap::Args;
use clap::builder::PossibleValue;

use super::failure::Failure;
use super::options::{PositionOptions, sizes};
use super::table::{Context, TableArguments};
use crate::tables::Query;

/// The members of a Sprouts family that arise from at most N spots
#[derive(Args)]
#[command(after_help = "\
Examples:
  nimtab sprouts --max 6
  nimtab sprouts --max 5 --family L --misere
  nimtab sprouts --max 9 --family L --grid --format markdown")]
pub(super) struct Sprouts {
    /// The most spots
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max: u64,
    /// The fewest spots
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    min: u64,
    /// One family, or several with commas
    #[arg(long, default_value = "S", value_delimiter = ',', ignore_case = true, value_parser = families())]
    family: Vec<String>,
    #[command(flatten)]
    table: PositionOptions,
}

fn families() -> [PossibleValue; 4] {
    [
        ("S", "Sn: the start with n spots"),
        ("A", "An: two of n spots joined"),
        ("L", "xLy: a loop with x spots on one side and y on the other"),
        ("P", "xPy: that loop, its two spots joined with nothing enclosed"),
    ]
    .map(|(name, help)| PossibleValue::new(name).help(help))
}

impl TableArguments for Sprouts {
    fn query(&self, context: &Context) -> Result<Query, Failure> {
        let columns = self.table.columns.or(context.columns);
        Ok(Query::sprouts(&self.family.join(","), sizes(self.min, self.max)?, &columns)?)
    }

    fn proof(&self) -> Option<&Path> {
        self.table.proof.as_deref()
    }
}
