//! The options that commands share.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::failure::Failure;
use crate::engines::columns::Column;
use crate::tables::HeapColumn;

#[derive(Args)]
#[command(next_help_heading = "Run")]
pub(super) struct RunOptions {
    /// The number of threads [default: one for every core]
    #[arg(long, global = true, value_name = "N", value_delimiter = ',')]
    #[arg(allow_negative_numbers = true)]
    pub(super) threads: Vec<usize>,
    /// Stop after this long, such as 90s or 2h, and write ? in each cell not yet known
    #[arg(long, global = true, value_name = "TIME", value_parser = duration, allow_negative_numbers = true)]
    pub(super) time_limit: Option<Duration>,
    /// Use at most this much, such as 500M or 4G [default: three quarters of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes, allow_negative_numbers = true)]
    pub(super) memory_limit: Option<u64>,
    /// Keep proved results in DIR as the run goes, and start from those already there
    #[arg(long, global = true, value_name = "DIR")]
    pub(super) store: Option<PathBuf>,
    /// Be one rank of a job that mpirun or srun started: all share the search, and rank 0 writes the table
    #[arg(long, global = true)]
    pub(super) mpi: bool,
    /// Read the positions of a ruleset file, so that each can be named as @name
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) ruleset: Option<PathBuf>,
    /// Write the time, the rate, the memory and the row at work at this interval, such as 60s, terminal or not
    #[arg(long, global = true, value_name = "TIME", value_parser = interval, allow_negative_numbers = true)]
    pub(super) progress: Option<Duration>,
    /// Show no progress bar; notes and verdicts are still written
    #[arg(long, global = true)]
    pub(super) quiet: bool,
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    }
}

fn interval(text: &str) -> Result<Duration, String> {
    let is_usable = |interval: &Duration| *interval >= Duration::from_millis(1);
    Some(duration(text)?)
        .filter(is_usable)
        .ok_or_else(|| "expected an interval such as 60s, of 1ms or more".into())
}

/// `G` is 2^30, as it is to a scheduler.
fn bytes(text: &str) -> Result<u64, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    bytes.map_err(|_| "expected a size such as 500M or 4G".into())
}

/// A column that `--columns` can name.
pub(super) trait Choosable: ValueEnum + From<Column> + Send + Sync + 'static {}

impl<C: ValueEnum + From<Column> + Send + Sync + 'static> Choosable for C {}

#[derive(Args)]
pub(super) struct ColumnOptions<C: Choosable = Column> {
    /// The columns after the key, in this order; only these are computed [default: outcome,grundy; in a layout, grundy]
    #[arg(long, value_delimiter = ',', value_name = "A,B,…", value_enum)]
    columns: Vec<C>,
    /// Short for `--columns outcome,grundy,misere_outcome,misere_grundy,nim_values,class`
    #[arg(long, conflicts_with = "columns")]
    misere: bool,
}

impl<C: Choosable> ColumnOptions<C> {
    /// The columns that the user chose, or else these.
    pub(super) fn or(&self, default: &[Column]) -> Vec<C> {
        match &self.columns[..] {
            [] => (if self.misere { Column::MISERE } else { default })
                .iter()
                .map(|&column| column.into())
                .collect(),
            chosen => chosen.into(),
        }
    }
}

impl ValueEnum for HeapColumn {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<HeapColumn>> = LazyLock::new(|| HeapColumn::all().collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ValueEnum for Column {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

/// The options of a table of positions.
#[derive(Args)]
pub(super) struct PositionOptions {
    #[command(flatten)]
    pub(super) columns: ColumnOptions,
    /// Also write a certificate of the outcomes and Grundy values, misère too, for `nimtab verify`
    #[arg(long, value_name = "FILE")]
    pub(super) proof: Option<PathBuf>,
}

/// The sizes of `--min` and `--max`.
pub(super) fn sizes(min: u64, max: u64) -> Result<RangeInclusive<u64>, Failure> {
    if min > max {
        return Err(Failure::Input(format!("--min {min} is above --max {max}")));
    }
    Ok(min..=max)
}
