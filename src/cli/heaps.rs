//! `heaps`, and `strips`, which is the same for the two games of Aces' Nim.

use clap::{Args, ValueEnum};

use super::failure::Failure;
use super::games::GameOptions;
use super::options::{ColumnOptions, sizes};
use super::table::{Context, TableArguments};
use crate::rules::heap::HeapGame;
use crate::rules::notation::Games;
use crate::tables::{HeapColumn, Query};

/// The Aces' Nim strips T0 … TN
#[derive(Args)]
#[command(after_help = "\
Examples:
  nimtab strips --max 12 --misere
  nimtab strips --max 100 --burn mandatory
  nimtab strips --wrap period --out kayles.tex")]
pub(super) struct Strips {
    /// Whether a move may or must burn a neighbour of the card that it collects
    #[arg(long, default_value = "optional")]
    burn: Burn,
    #[command(flatten)]
    rows: HeapOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Burn {
    /// Kayles, 0.77
    Optional,
    /// Dawson's Kayles, 0.07
    Mandatory,
}

/// The heaps 0 … N of one heap game, or of many
#[derive(Args)]
#[command(after_help = "\
Examples:
  nimtab heaps 0.137 --max 100
  nimtab heaps 0.6 --max 10000 --format bfile --out officers.txt
  nimtab heaps subtract-squares --max 400 --where outcome=P --format terms
  nimtab heaps officers --min 10 --max 20 --columns nim_values,class
  nimtab heaps kayles 0.07 --max 12 --columns genus --grid
  nimtab heaps '0.??' --max 30 --columns class --where class=wild --first
  nimtab heaps 0.6 --max 100000 --where record=yes")]
pub(super) struct Heaps {
    #[command(flatten)]
    games: GameOptions,
    #[command(flatten)]
    rows: HeapOptions,
}

#[derive(Args)]
struct HeapOptions {
    /// The largest size [default with --wrap period: the end of the first row that is all periodic]
    #[arg(long, value_name = "N", required_unless_present = "wrap", allow_negative_numbers = true)]
    max: Option<u64>,
    /// The smallest size
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    min: u64,
    #[command(flatten)]
    columns: ColumnOptions<HeapColumn>,
}

impl TableArguments for Strips {
    fn query(&self, context: &Context) -> Result<Query, Failure> {
        let game = match self.burn {
            Burn::Optional => HeapGame::kayles(),
            Burn::Mandatory => HeapGame::dawsons_kayles(),
        };
        self.rows.query(game.into(), context)
    }
}

impl TableArguments for Heaps {
    fn query(&self, context: &Context) -> Result<Query, Failure> {
        self.rows.query(self.games.get()?, context)
    }
}

impl HeapOptions {
    fn query(&self, games: Games, context: &Context) -> Result<Query, Failure> {
        let columns = self.columns.or(context.columns);
        Ok(match self.max {
            Some(max) => Query::heaps(games, sizes(self.min, max)?, &columns),
            None => Query::heaps(games, self.min.., &columns),
        })
    }
}
