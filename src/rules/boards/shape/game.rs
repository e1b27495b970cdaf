//! The moves on shapes, and the way between a shape and a key.
#![allow(clippy::inline_always)]

use super::lanes::Word;
use super::lattice::{Lattice, Tally, WIDEST};
use crate::rules::boards::bits::{Bits, Largest};
use crate::rules::boards::board::BoardGame;
use crate::rules::boards::canonical::add_parts;
use crate::rules::boards::key::{self, in_its_size};
use crate::rules::sum::Sum;
use crate::value::bits::members;

/// A word has 64 cells, and at most 112 dominoes.
pub(crate) const MOST_MOVES: usize = 176;

/// Cells on the [`Lattice`] of this width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) cells: u64,
    pub(crate) width: u32,
}

impl Shape {
    /// The board of a key, if it has one rank and fits in a word. A key is no wider than tall.
    pub(crate) fn of_key(key: &[u64]) -> Option<Self> {
        if key.len() > 2 && (key[0] != 1 || key.len() > 17) {
            return None;
        }
        in_its_size!(key, B => {
            let words = key::cards(key);
            let cards = Some(B::from_words(words)).filter(|cards| !cards.is_empty())?;
            let frame = cards.frame();
            let (width, rows) = (frame.left + frame.columns, frame.top + frame.rows);
            let row = |row: u32| {
                let start = row * B::COLUMNS;
                (words[start as usize / 64] >> (start % 64) & ((1 << width) - 1)) << (row * width)
            };
            (width <= WIDEST && width * rows <= 64)
                .then(|| Self { cells: (0..rows).map(row).fold(0, |all, row| all | row), width })
        })
    }

    /// Adds the key of a joined shape.
    pub(crate) fn add_key(self, sum: &mut Sum) {
        fn add<B: Bits>(Shape { cells, width }: Shape, sum: &mut Sum) {
            let cell = |at: usize| B::cell(at as u32 / width, at as u32 % width);
            let cells = members(cells).map(cell).fold(B::EMPTY, |all, cell| all | cell);
            add_parts(cells, cells.first(), sum);
        }
        let raised = Self { cells: Lattice::new(self.width).raised(self.cells), ..self };
        let is_short = raised.cells.ilog2() < self.width * u128::ROWS;
        if is_short { add::<u128>(raised, sum) } else { add::<Largest>(raised, sum) }
    }
}

/// A board game as it is played on shapes.
#[derive(Clone, Copy)]
pub(crate) struct ShapeGame(pub(crate) BoardGame);

impl ShapeGame {
    /// Shows `take` the cells that each move removes.
    #[inline(always)]
    pub(crate) fn moves(self, lattice: Lattice, cells: u64, mut take: impl FnMut(u64)) {
        let width = lattice.width;
        members(cells & lattice.west(cells)).for_each(|at| take(3 << at));
        members(cells & cells >> width).for_each(|at| take((1 << width | 1) << at));
        if self.0 == BoardGame::Aces {
            members(cells).for_each(|at| take(1 << at));
        }
    }

    /// The cells less those that are *redundant*, and a cell in each of their parts. The cells must
    /// be what is left of a joined shape that has lost those that are `gone`.
    ///
    /// In Cram each neighbour of a leaf keeps one leaf. Any other cell goes if all of its neighbours
    /// have a leaf, and that leaves the game tree as it is.
    #[inline(always)]
    pub(crate) fn reduce<W: Word>(self, lattice: Lattice<W>, cells: W, gone: W) -> (W, W) {
        let mut kept = cells;
        if self.0 == BoardGame::Cram {
            let Tally { ones, twos } = lattice.tally(cells);
            let [a, b, c, d] = lattice.moved(cells & ones & !twos);
            let leaves = lattice.west(a & cells)
                | lattice.east(b & cells & !a)
                | (c & cells & !(a | b)) >> lattice.width
                | (d & cells & !(a | b | c)) << lattice.width;
            kept = leaves | cells & lattice.neighbours(cells & !(a | b | c | d));
            kept = kept | cells & (a | b | c | d);
        }
        (kept, kept & lattice.neighbours(gone | cells ^ kept))
    }

    /// Whether a half turn gives the second player a [mirror strategy](super::super::canonical).
    #[inline(always)]
    pub(crate) fn is_mirrored(lattice: Lattice, cells: u64) -> bool {
        let (first, last) = (cells.trailing_zeros(), cells.ilog2());
        if cells.reverse_bits() >> (63 - last) != cells >> first {
            return false;
        }
        // The image of the place p is `first + last - p`, but that is a half turn only if it keeps
        // the neighbours within each row.
        let pairs = cells & lattice.west(cells);
        let (sum, width) = (first + last, lattice.width as u32);
        let has_centre = |starts: u64, length: u32| {
            sum >= length
                && (sum - length).is_multiple_of(2)
                && starts >> ((sum - length) / 2) & 1 == 1
        };
        pairs.reverse_bits() >> (63 - last) == (pairs << 1) >> first
            && !has_centre(cells, 0)
            && !has_centre(pairs, 1)
            && !has_centre(cells & cells >> width, width)
    }

    /// The weights of the learned order.
    pub(crate) fn weights(self) -> &'static [u8] {
        match self.0 {
            BoardGame::Aces => include_bytes!("../../../../data/orders/aces.bin"),
            BoardGame::Cram => include_bytes!("../../../../data/orders/cram.bin"),
        }
    }
}
