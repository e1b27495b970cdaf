//! `boards`: rectangles, and all shapes of some size.

use std::path::Path;

use clap::builder::PossibleValue;
use clap::{ArgGroup, Args};

use super::failure::Failure;
use super::options::PositionOptions;
use super::table::{Context, TableArguments};
use crate::rules::boards::{Board, MAX_SHAPE};
use crate::rules::text::{Span, characters};
use crate::tables::Query;

/// The rectangles, or all small shapes, of Aces' Nim or of Cram; or the positions of Wythoff's game
#[derive(Args)]
#[command(group = ArgGroup::new("size").required(true), after_help = "\
The boards of Aces' Nim have one rank. `nimtab solve` takes any board, such as aces:AAK/Q.A/JJA.

Examples:
  nimtab boards cram --max 4x7 --grid
  nimtab boards aces --cells 5 --misere
  nimtab boards wythoff --max 100x100 --where outcome=P
  nimtab boards wythoff --max 500x500 --mark outcome=P --out wythoff.png")]
pub(super) struct Boards {
    /// The game
    #[arg(ignore_case = true, value_parser = games())]
    game: String,
    /// Every rectangle of up to R rows and C columns, but none that is another one turned; for wythoff, the heaps from 0x0 on
    #[arg(long, value_name = "RxC", group = "size", value_parser = size)]
    max: Option<(u64, u64)>,
    /// Every shape of up to N joined cells, but none that is another one turned or mirrored
    #[arg(long, value_name = "N", group = "size", value_parser = clap::value_parser!(u64).range(..=MAX_SHAPE))]
    cells: Option<u64>,
    #[command(flatten)]
    table: PositionOptions,
}

fn games() -> [PossibleValue; 3] {
    [
        ("aces", "Aces' Nim: collect a card, and burn a neighbour if you wish"),
        ("cram", "Cram: remove two cells that share a side"),
        ("wythoff", "Wythoff's game: take from one of two heaps, or equally from both"),
    ]
    .map(|(name, help)| PossibleValue::new(name).help(help))
}

fn size(text: &str) -> Result<(u64, u64), String> {
    Board::sides(Span::new(&characters(text))).map_err(|error| error.cause().to_owned())
}

impl TableArguments for Boards {
    fn query(&self, context: &Context) -> Result<Query, Failure> {
        let columns = &self.table.columns.or(context.columns);
        Ok(match self.max {
            Some(size) => Query::boards(&self.game, size, columns),
            None => Query::shapes(&self.game, self.cells.unwrap_or(0), columns),
        }?)
    }

    fn proof(&self) -> Option<&Path> {
        self.table.proof.as_deref()
    }
}
