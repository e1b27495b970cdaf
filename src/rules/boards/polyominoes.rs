//! All shapes of joined cells, up to turning and mirroring: the free polyominoes.

use rayon::prelude::*;

use super::bits::Bits;
use super::board::{Board, BoardGame};
use super::canonical::add_whole;
use super::key;
use crate::rules::sum::Sum;
use crate::runtime::stop::Stop;

/// The most cells in a shape. There are 1.2 million shapes up to this size, and each fits in 8
/// columns and 16 rows, with room to grow on one side.
pub(crate) const MAX_SHAPE: u64 = 14;

/// The shapes of 1 to `most` cells, ordered by their cells, then their rows, then their text; and
/// whether the list is complete. A stop ends the list before the size that it interrupts.
pub(crate) fn shapes(game: BoardGame, most: u64, stop: &Stop) -> (Vec<Board>, bool) {
    /// The shapes of up to this many cells take a few milliseconds.
    const FEW: u64 = 10;
    let (mut layer, mut all) = (vec![1_u128], Vec::new());
    for cells in 1..=most {
        let has_time = || cells <= FEW || !stop.has_come();
        if cells > 1 {
            let smaller = layer.par_iter().take_any_while(|_| has_time());
            layer = smaller.flat_map_iter(|&shape| grown(shape)).collect();
            layer.par_sort_unstable();
            layer.dedup();
        }
        let board = |shape: &u128| Board::of_key(game, &shape.words(0).collect::<Vec<_>>());
        if !has_time() {
            return (all, false);
        }
        let mut boards: Vec<_> = layer.par_iter().map(board).collect();
        boards.par_sort_by_cached_key(|board| (board.rows, board.columns, board.text()));
        all.append(&mut boards);
    }
    (all, true)
}

/// The shapes with one cell more. Every shape arises so, since it has a cell without which it is
/// still joined.
fn grown(shape: u128) -> impl Iterator<Item = u128> {
    let mut sum = Sum::default();
    let larger =
        |shape: u128| shape.neighbours().without(shape).cells().map(move |new| shape | new);
    larger(shape).chain(larger(shape.east().south())).map(move |larger| {
        sum.clear();
        add_whole([larger], &mut sum);
        let words = sum.parts().flat_map(key::cards);
        words.zip([0, 64]).fold(0, |all, (&word, place)| all | u128::from(word) << place)
    })
}
