//! Decides whether two joined shapes have the same graph.
#![allow(clippy::inline_always)]

use fearless_simd::{Simd, SimdFrom, dispatch, u64x4};

use super::game::Shape;
use super::lanes::Word;
use super::lattice::{Lattice, WIDEST};
use crate::runtime::machine::vector_level;

/// A search for an isomorphism ends after this many steps back. The colours leave few choices, so it
/// hardly ever does.
const MOST_RETREATS: u32 = 1 << 12;

impl Shape {
    /// Whether an isomorphism is found. A `false` costs a search only time.
    ///
    /// The cells of this shape are given images one by one, each among the free neighbours of its
    /// neighbours' images. That takes each edge to an edge, and both graphs have as many.
    #[inline(never)]
    pub(crate) fn is_isomorphic(self, other: Self) -> bool {
        dispatch!(vector_level(), simd => self.map_onto(simd, other))
    }

    #[inline(always)]
    fn map_onto<S: Simd>(self, simd: S, other: Self) -> bool {
        const MARGIN: usize = WIDEST as usize;
        let (here, there) = (Lattice::new(self.width), Lattice::new(other.width));
        if self.cells.count_ones() != other.cells.count_ones()
            || here.edges(self.cells) != there.edges(other.cells)
        {
            return false;
        }
        let both = Lattice::of_lanes(simd, [here, there, here, there]);
        let [a, b, c, d] = both.colours(u64x4::simd_from(simd, [self.cells, other.cells, 0, 0]));
        let colours = [(a[0], a[1]), (b[0], b[1]), (c[0], c[1]), (d[0], d[1])];
        let [has_west, has_east, ..] = here.moved(self.cells);
        // All ones if the cell is not in the plane.
        let unless = |plane: u64, cell: usize| (plane >> cell & 1).wrapping_sub(1);
        // For a cell with an image, the neighbours of that image; for any other, all ones.
        let mut beside = [u64::MAX; 64 + 2 * MARGIN];
        // For each step: the cell, and its image with those that are not yet tried.
        let (mut cells, mut untried) = ([0_u8; 64], [0_u64; 64]);
        let (mut open, mut free, mut reach) = (self.cells, other.cells, self.cells.first());
        let (mut depth, mut retreats, width) = (0, 0, self.width.min(WIDEST) as usize);
        while open != 0 {
            let mut cell = (open & reach).trailing_zeros() as usize % 64;
            let mut choices = free;
            for (plane, image) in colours {
                choices &= image ^ unless(plane, cell);
            }
            let at = cell + MARGIN;
            choices &= beside[at - 1] | unless(has_west, cell);
            choices &= beside[at + 1] | unless(has_east, cell);
            choices &= beside[at - width] & beside[at + width];
            while choices == 0 {
                retreats += 1;
                if depth == 0 || retreats > MOST_RETREATS {
                    return false;
                }
                depth -= 1;
                (cell, choices) = (cells[depth].into(), untried[depth]);
                (open, free) = (open | 1 << cell, free | choices & choices.wrapping_neg());
                beside[cell + MARGIN] = u64::MAX;
                choices &= choices - 1;
            }
            (cells[depth % 64], untried[depth % 64]) = (cell as u8, choices);
            let image = choices & choices.wrapping_neg();
            beside[cell + MARGIN] = there.neighbours(image);
            (open, free) = (open ^ 1 << cell, free ^ image);
            (reach, depth) = (reach | here.neighbours(1_u64 << cell), depth + 1);
        }
        true
    }
}
