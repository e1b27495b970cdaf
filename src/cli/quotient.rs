//! `quotient`: misère quotients of heap games.

use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::Failure;
use super::games::GameOptions;
use super::table::{Context, TableArguments};
use crate::formats::Format;
use crate::rules::notation::{Games, is_meant_as_position};
use crate::tables::Query;

/// The misère quotient of each game, for all heaps or as far as it is reached
#[derive(Args)]
#[command(after_help = "\
Only octal games, finite subtraction sets and Grundy's game have a quotient here.

Examples:
  nimtab quotient kayles 0.123 --explain
  nimtab quotient 0.07 --limit 33
  nimtab quotient '0.??' --where status=proved")]
pub(super) struct Quotient {
    #[command(flatten)]
    games: GameOptions,
    /// Go to this heap, whatever the work [default: as far as a fixed amount of work goes]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// Give each game N times that fixed amount
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "limit")]
    #[arg(allow_negative_numbers = true, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    effort: u64,
    /// Show the presentation, the P-portion and the pretending function
    #[arg(long)]
    explain: bool,
    /// Also write a certificate of the quotients, for `nimtab verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
}

impl TableArguments for Quotient {
    fn query(&self, _: &Context) -> Result<Query, Failure> {
        let is_position = |text: &&String| {
            is_meant_as_position(text) && !text.contains("-@") && text.parse::<Games>().is_err()
        };
        if let Some(text) = self.games.games.iter().find(is_position) {
            return Err(Failure::Input(format!(
                "`{text:.40}` is a position, and `quotient` takes a heap game: an octal code such as \
                 0.77, a finite subtraction set such as subtract-1-3-4, or grundy; `solve --misere` \
                 gives the misère values of a position"
            )));
        }
        Ok(Query::quotients(self.games.get()?, self.limit, self.effort, self.explain)?)
    }

    fn proof(&self) -> Option<&Path> {
        self.proof.as_deref()
    }

    fn is_prose(&self, format: Option<Format>) -> bool {
        self.explain && matches!(format, None | Some(Format::Latex))
    }
}
