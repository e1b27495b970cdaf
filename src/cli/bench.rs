//! `bench`: fixed workloads, one for each engine, and the user's own positions.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::failure::Failure;
use super::options::ColumnOptions;
use super::solve::{mark_numerals, read};
use super::table::{Context, TableArguments};
use crate::tables::{Query, WORKLOADS};

/// The solvers' speed on fixed workloads, or on your own positions
#[derive(Args)]
#[command(after_help = "\
The checksum is of the results, and is the same on every machine and at any number of threads.

Examples:
  nimtab bench
  nimtab bench census sprouts-normal --threads 1,2
  nimtab bench --file positions.txt --columns outcome")]
pub(super) struct Bench {
    /// The workloads [default: all, or with --file none]
    #[arg(value_name = "WORKLOAD", value_parser = PossibleValuesParser::new(WORKLOADS.each_ref().map(|workload| &workload.name[..])))]
    names: Vec<String>,
    /// Time each position of FILE from nothing; it is read as by `solve`, and - is standard input
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl TableArguments for Bench {
    fn query(&self, context: &Context) -> Result<Query, Failure> {
        let (names, mut rows) =
            (self.names.iter().map(String::as_str).collect::<Vec<_>>(), Vec::new());
        for path in &self.file {
            if read(context, path, &mut rows)? {
                return Err(Failure::Missing(
                    "the positions were not all read, and none is timed".into(),
                ));
            }
        }
        if rows.is_empty() && !(self.file.is_empty() && self.columns.or(&[]).is_empty()) {
            return Err(Failure::Input(
                "there is no position to time: give --file a list of them".into(),
            ));
        }
        mark_numerals(&Context { has_conditions: true, ..*context }, &mut rows);
        Ok(Query::bench_named(&names, (rows, &self.columns.or(context.columns)), context.threads)?)
    }
}
