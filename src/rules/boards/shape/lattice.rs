//! The 64 bits of a word as rows of one width.
#![allow(clippy::inline_always)]

use fearless_simd::{Simd, SimdFrom, u64x4};

use super::lanes::Word;

/// A board that fits in a word has at most 8 cells on its shorter side.
pub(super) const WIDEST: u32 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Lattice<W = u64> {
    pub(crate) width: W,
    /// All columns but the first.
    later_columns: W,
}

/// For each cell a number from 0 to 4, as its two low bits. So 4 reads as 0.
#[derive(Clone, Copy)]
pub(super) struct Tally<W> {
    pub(super) ones: W,
    pub(super) twos: W,
}

impl<W: Word> Tally<W> {
    /// In how many of the sets each cell lies.
    #[inline(always)]
    pub(super) fn of([a, b, c, d]: [W; 4]) -> Self {
        Self { ones: a ^ b ^ c ^ d, twos: (a & b) ^ (c & d) ^ ((a ^ b) & (c ^ d)) }
    }
}

impl Lattice {
    #[inline(always)]
    pub(crate) fn new(width: u32) -> Self {
        const LATER_COLUMNS: [u64; WIDEST as usize] = {
            let (mut columns, mut at) = ([0; WIDEST as usize], 0);
            while at < 64 * columns.len() {
                columns[at / 64] |= ((at % 64 % (at / 64 + 1) != 0) as u64) << (at % 64);
                at += 1;
            }
            columns
        };
        Self { width: width.into(), later_columns: LATER_COLUMNS[((width - 1) % WIDEST) as usize] }
    }

    /// The lattice with its words made into vectors.
    #[inline(always)]
    pub(crate) fn in_lanes<W>(self, vector: impl Fn(u64) -> W) -> Lattice<W> {
        Lattice { width: vector(self.width), later_columns: vector(self.later_columns) }
    }

    /// Up to four lattices, each in a lane.
    #[inline(always)]
    pub(crate) fn of_lanes<S: Simd>(simd: S, [a, b, c, d]: [Self; 4]) -> Lattice<u64x4<S>> {
        let later_columns = [a.later_columns, b.later_columns, c.later_columns, d.later_columns];
        Lattice {
            width: u64x4::simd_from(simd, [a.width, b.width, c.width, d.width]),
            later_columns: u64x4::simd_from(simd, later_columns),
        }
    }

    /// The cells, moved up into the first row.
    #[inline(always)]
    pub(crate) fn raised(self, cells: u64) -> u64 {
        cells >> (!self.later_columns & (cells ^ cells.wrapping_sub(1)) | 1).ilog2()
    }

    /// The joined parts of any cells.
    pub(crate) fn parts(self, mut cells: u64) -> impl Iterator<Item = u64> {
        std::iter::from_fn(move || {
            let part = self.first_part(cells, cells);
            cells ^= part;
            (part != 0).then_some(part)
        })
    }
}

impl<W: Word> Lattice<W> {
    /// Each cell moved by one place. Cells that leave the word or the row are lost.
    #[inline(always)]
    pub(super) fn east(self, cells: W) -> W {
        cells << 1 & self.later_columns
    }

    #[inline(always)]
    pub(super) fn west(self, cells: W) -> W {
        (cells & self.later_columns) >> 1
    }

    /// The cells moved east, west, south and north.
    #[inline(always)]
    pub(super) fn moved(self, cells: W) -> [W; 4] {
        [self.east(cells), self.west(cells), cells << self.width, cells >> self.width]
    }

    #[inline(always)]
    pub(super) fn neighbours(self, cells: W) -> W {
        let [east, west, south, north] = self.moved(cells);
        east | west | south | north
    }

    /// How many neighbours each place has among the cells.
    #[inline(always)]
    pub(super) fn tally(self, cells: W) -> Tally<W> {
        Tally::of(self.moved(cells))
    }

    /// How many pairs of the cells share a side.
    #[inline(always)]
    pub(super) fn edges(self, cells: W) -> W {
        (cells & self.west(cells)).count() + (cells & cells >> self.width).count()
    }

    /// The top left cell of each block of 2×2 cells.
    #[inline(always)]
    pub(super) fn blocks(self, cells: W) -> W {
        let pairs = cells & self.west(cells);
        pairs & pairs >> self.width
    }

    /// The joined part of the cells that has the first of the `seeds`. Every part must hold a seed,
    /// so once a part has all of them, it is all the cells.
    #[inline(always)]
    pub(crate) fn first_part(self, cells: W, seeds: W) -> W {
        let mut part = seeds.first();
        loop {
            // Two steps at a time make for fewer branches.
            let last = (part | self.neighbours(part)) & cells;
            part = (last | self.neighbours(last)) & cells;
            let missing = seeds & !part;
            if missing.if_zero(missing, part ^ last).is_zero() {
                return missing.if_zero(cells, part);
            }
        }
    }
}
