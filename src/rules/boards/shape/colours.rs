//! Colour refinement on all cells at once. A *plane* holds one bit of every cell's colour.
//!
//! Each step treats a cell's neighbours alike, so an isomorphism keeps the colours.
#![allow(clippy::inline_always)]

use super::lanes::Word;
use super::lattice::{Lattice, Tally};

/// The planes that tell the cells of a joined shape apart.
pub(super) type Colours<W> = [W; 4];

impl<W: Word> Lattice<W> {
    /// The *type* of each cell: its degree, how many of its neighbours have the degrees 1, 2 and 4,
    /// and in how many blocks it lies. A block is a cycle of four, and so belongs to the graph.
    #[inline(always)]
    pub(super) fn types(self, cells: W) -> [W; 8] {
        let Tally { ones, twos } = self.tally(cells);
        let leaves = self.tally(cells & ones & !twos);
        let links = self.tally(cells & twos & !ones);
        let hubs = self.tally(cells & !(ones | twos));
        let corner = self.blocks(cells);
        let below = corner << self.width;
        let blocks = Tally::of([corner, corner << 1, below, below << 1]);
        [
            ones & cells,
            twos & cells,
            leaves.ones & cells,
            links.ones & cells,
            links.twos & cells,
            hubs.ones & cells,
            (hubs.twos ^ leaves.twos) & cells,
            blocks.ones,
        ]
    }

    /// Refines the types, and shows `count` the planes of each round.
    #[inline(always)]
    fn refine(self, cells: W, mut count: impl FnMut([W; 4])) -> Colours<W> {
        const ROUNDS: usize = 3;
        let [ones, twos, leaf, link, links, hub, hubs, block] = self.types(cells);
        count([cells, ones, twos, ones & twos]);
        let mut planes = [ones ^ link ^ hubs, twos ^ hub ^ leaf, links ^ block ^ leaf, link ^ hub];
        for _ in 0..ROUNDS {
            count(planes);
            let [a, b, c, d] = planes;
            let (x, y, z) = (self.tally(a), self.tally(b), self.tally(c));
            planes = [
                (x.ones ^ y.twos ^ d) & cells,
                (y.ones ^ z.twos ^ (a & z.ones)) & cells,
                (z.ones ^ x.twos ^ b) & cells,
                (c ^ a ^ (x.ones & y.ones)) & cells,
            ];
        }
        count(planes);
        let [a, b, c, d] = planes;
        count([a & b, c & d, a ^ c, b ^ d]);
        planes
    }

    #[inline(always)]
    pub(super) fn colours(self, cells: W) -> Colours<W> {
        self.refine(cells, |_| {})
    }

    /// The number of cells in each plane of each round, folded into two words. The shape must be joined.
    #[inline(always)]
    pub(crate) fn profile(self, cells: W) -> [W; 2] {
        let mut sums = [cells.count(); 2];
        self.refine(
            cells,
            #[inline(always)]
            |[a, b, c, d]| {
                sums[0] = (((sums[0] << 5) + a.count()) << 5) + b.count();
                sums[1] = (((sums[1] << 5) + c.count()) << 5) + d.count();
            },
        );
        sums
    }
}

/// The hash of a graph that has this [`profile`](Lattice::profile).
#[inline(always)]
pub(crate) fn hash([first, second]: [u64; 2]) -> u64 {
    let mix = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    mix(mix(first) ^ second)
}
