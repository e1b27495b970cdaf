//! The options that commands share.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::Failure;
use crate::Column;

#[derive(Args)]
#[command(next_help_heading = "Run")]
pub(super) struct RunOptions {
    /// The number of threads [default: one for every core]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    pub(super) threads: Option<usize>,
    /// Show no progress
    #[arg(long, global = true)]
    pub(super) quiet: bool,
}

#[derive(Args)]
pub(super) struct ColumnOptions {
    /// The columns after the key, in this order; only these are computed [default: outcome,grundy]
    #[arg(long, value_delimiter = ',', value_name = "A,B,…")]
    columns: Vec<Column>,
    /// Short for `--columns outcome,grundy,misere_outcome,misere_grundy,nim_values,class`
    #[arg(long, conflicts_with = "columns")]
    misere: bool,
}

impl ColumnOptions {
    /// The columns that the user chose, if any.
    pub(super) fn chosen(&self) -> Option<&[Column]> {
        if self.misere {
            Some(&Column::MISERE)
        } else {
            Some(&self.columns[..]).filter(|c| !c.is_empty())
        }
    }

    pub(super) fn get(&self) -> &[Column] {
        self.chosen().unwrap_or(&Column::NORMAL)
    }
}

impl ValueEnum for Column {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::MISERE
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

#[derive(Args)]
pub(super) struct OutputOptions {
    /// Replace FILE, whole or not at all [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// The format of the table
    #[arg(long)]
    pub(super) format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Csv,
}

#[derive(Args)]
pub(super) struct Bounds {
    /// The largest size
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max: u64,
    /// The smallest size
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    min: u64,
}

impl Bounds {
    pub(super) fn range(&self) -> Result<RangeInclusive<u64>, Failure> {
        let Self { min, max } = *self;
        if min > max {
            return Err(Failure::Input(format!("--min {min} is above --max {max}")));
        }
        Ok(min..=max)
    }
}
