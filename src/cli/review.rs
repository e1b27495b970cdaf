//! `review`: a Sprouts game, move by move.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::Failure;
use super::message::tell;
use super::options::ColumnOptions;
use super::source::Source;
use super::table::{Context, TableArguments};
use crate::rules::record::Record;
use crate::tables::Query;

/// A Sprouts game in the players' notation: its positions, its mistakes and better moves
#[derive(Args)]
#[command(after_help = "\
A record starts with the number of spots, and + for normal play or - for misère play. The move
1(5)2 joins spot 1 to spot 2 and makes spot 5. In 1(6)1[3,4] the line closes a region, and the list
has the spots on one side of it. In 1(7@3)6 the line lies in the region that has spot 3.
The default column is the outcome in the record's kind of play.
With no record and no file, the record is read from standard input.

Examples:
  nimtab review '4+ 1(5)2 1(6)1[3] 3(7)6'
  nimtab review --file game.txt --columns grundy --time-limit 60s
  nimtab review --file game.txt --where mistake=yes")]
pub(super) struct Review {
    /// The record, in one argument or several; quote it against the shell
    #[arg(value_name = "RECORD")]
    record: Vec<String>,
    /// Read the record from FILE; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "record")]
    file: Option<PathBuf>,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl TableArguments for Review {
    fn query(&self, _: &Context) -> Result<Query, Failure> {
        let source = self.source()?;
        let record = Record::parse(&source.text).map_err(|fault| source.failure(&fault))?;
        if record.moves.is_empty() {
            tell("the record has no move");
        }
        Ok(Query::review_of(record, &self.columns.or(&[])))
    }
}

impl Review {
    /// `$(cat game.txt)` loses the line break that ends a comment.
    fn has_open_comment(&self) -> bool {
        let is_comment = |word: &str| {
            word.strip_prefix('#')
                .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let has_comment = |argument: &String| {
            argument.rsplit('\n').take(1).flat_map(str::split_whitespace).any(is_comment)
        };
        self.record.iter().rev().skip(1).any(has_comment)
    }

    fn source(&self) -> Result<Source, Failure> {
        match &self.file {
            Some(path) => Source::read(path),
            None if self.has_open_comment() => Err(Failure::Input(
                "the comment after `#` may end with its argument, or take in those that follow: give \
                 the record as one argument, with a line break after the comment, or use --file"
                    .into(),
            )),
            None if !self.record.is_empty() => {
                Ok(Source { name: "the record".into(), text: self.record.join(" "), is_spr: false })
            }
            None if io::stdin().is_terminal() => {
                Err(Failure::Input("no record: give one, such as '3+ 1(4)2', or --file".into()))
            }
            None => Source::read(Path::new("-")),
        }
    }
}
