//! `ruleset`: the positions of a game that a file defines.

use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::Failure;
use super::message::tell;
use super::options::PositionOptions;
use super::source::Source;
use super::table::{Context, TableArguments};
use crate::tables::Query;

/// Each position of a ruleset file, in its order
#[derive(Args)]
#[command(after_help = "\
The file has a position a line, with its options after a colon. An option is a sum of the file's
names and of built-in components. It may also be a table with the columns position and option,
or an edge list with the columns source and target.

  end:
  a: end
  b: end, a
  c: b + a, *3, T5

Examples:
  nimtab ruleset game.txt --misere
  nimtab solve @c+T4 --ruleset game.txt --explain")]
pub(super) struct Ruleset {
    /// The ruleset file; - is standard input
    file: PathBuf,
    #[command(flatten)]
    table: PositionOptions,
}

impl TableArguments for Ruleset {
    fn query(&self, context: &Context) -> Result<Query, Failure> {
        let file = Source::read(&self.file)?.ruleset()?;
        if file.positions().len() == 0 {
            tell("the file has no position");
        }
        Ok(Query::ruleset(&file, &self.table.columns.or(context.columns)))
    }

    fn proof(&self) -> Option<&Path> {
        self.table.proof.as_deref()
    }
}
