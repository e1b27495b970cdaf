//! `boards`: rectangles, and all shapes of some size.

use std::iter::repeat;
use std::path::Path;

use clap::{ArgGroup, Args};

use super::failure::Failure;
use super::options::PositionOptions;
use super::table::{Context, TableArguments};
use crate::rules::boards::MAX_SHAPE;
use crate::rules::text::{Span, characters};
use crate::tables::Query;

/// The rectangles, or all small shapes, of Aces' Nim or of Cram; or the positions of a vector game or a tartan game
#[derive(Args)]
#[command(group = ArgGroup::new("size").required(true), after_help = "\
The boards of Aces' Nim have one rank. `nimtab solve` takes any board, such as aces:AAK/Q.A/JJA.

Examples:
  nimtab boards cram --max 4x7 --grid
  nimtab boards aces --cells 5 --misere
  nimtab boards wythoff --max 100x100 --where outcome=P
  nimtab boards white-knight --max 12x12 --grid --columns short_genus
  nimtab boards take/nx0x0/0xnx0/0x0xn/nxnxn --max 9x9x9
  nimtab boards nim-product --max 15x15 --grid
  nimtab boards wythoff --max 500x500 --mark outcome=P --out wythoff.png")]
pub(super) struct Boards {
    /// aces, cram; a vector game: wythoff, maharaja, white-knight, take/nx0/0xn/1x2; or a tartan game: rugs, turning-corners, nim-product, tartan/turnips/grunt
    game: String,
    /// Every rectangle of up to R rows and C columns, but none that is another one turned; in the other games, all sizes from 0 on, as many as it has heaps
    #[arg(long, value_name = "RxC", group = "size", value_parser = sizes)]
    max: Option<Box<[u64]>>,
    /// Every shape of up to N joined cells, but none that is another one turned or mirrored
    #[arg(long, value_name = "N", group = "size", value_parser = clap::value_parser!(u64).range(..=MAX_SHAPE))]
    cells: Option<u64>,
    #[command(flatten)]
    table: PositionOptions,
}

fn sizes(text: &str) -> Result<Box<[u64]>, String> {
    let chars = characters(text);
    let sizes: Vec<_> = Span::new(&chars).split_times().collect();
    if sizes.len() < 2 {
        return Err("a size is rows by columns, as in 3x4".into());
    }
    let names = ["the number of rows", "the number of columns"].into_iter().chain(repeat("a heap"));
    let numbers = sizes.into_iter().zip(names).map(|(size, name)| size.number(name));
    numbers.collect::<Result<_, _>>().map_err(|error| error.cause().to_owned())
}

impl TableArguments for Boards {
    fn query(&self, context: &Context) -> Result<Query, Failure> {
        let columns = &self.table.columns.or(context.columns);
        Ok(match &self.max {
            Some(sizes) => Query::boards_to(&self.game, sizes, columns),
            None => Query::shapes(&self.game, self.cells.unwrap_or(0), columns),
        }?)
    }

    fn proof(&self) -> Option<&Path> {
        self.table.proof.as_deref()
    }
}
