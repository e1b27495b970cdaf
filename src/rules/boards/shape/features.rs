//! What the learned order is told of a shape.
#![allow(clippy::inline_always)]

use super::lattice::Lattice;
use crate::value::bits::members;

impl Lattice {
    /// The type of each cell, and then a few counts. Each feature is below 480. A count is taken modulo
    /// 4 or cut off, since a feature of its own for a large one would never be trained.
    #[inline(always)]
    pub(crate) fn features(self, cells: u64, mut add: impl FnMut(usize)) {
        let planes @ [ones, twos, ..] = self.types(cells);
        let types = transposed(planes);
        let types: &[u8; 64] = bytemuck::cast_ref(&types);
        for cell in members(cells) {
            add(types[cell % 8 * 8 + cell / 8].into());
        }
        let (count, leaves) = (cells.count_ones(), ones & !twos);
        let edges = self.edges(cells) as u32;
        let holes = edges + 1 - count - self.blocks(cells).count_ones();
        // A domino has a dark and a light cell, so the fewer of the two bound the moves.
        let dark = self.dark_cells();
        let dark = if 2 * (cells & dark).count_ones() <= count { dark } else { !dark };
        let fewer = (cells & dark).count_ones();
        let [few, many] = [dark, !dark].map(|side| (leaves & side).count_ones().min(5));
        let (few, many) =
            if 2 * fewer == count { (few.min(many), few.max(many)) } else { (few, many) };
        add(256 + count as usize % 4);
        add(320 + fewer as usize % 4);
        add(352 + (count - 2 * fewer).min(7) as usize * 4 + count as usize / 2 % 4);
        add(384 + (6 * few + many) as usize);
        add(420 + holes.min(3) as usize);
        add(424 + (edges + 1 - count).min(3) as usize);
    }

    /// The dark cells of a chessboard.
    #[inline(always)]
    fn dark_cells(self) -> u64 {
        const STRIPES: u64 = u64::MAX / 3;
        let even_rows = match self.width {
            2 => 0x3333_3333_3333_3333,
            4 => 0x0f0f_0f0f_0f0f_0f0f,
            6 => 0xf03f_03f0_3f03_f03f,
            8 => 0x00ff_00ff_00ff_00ff,
            _ => 0,
        };
        STRIPES ^ even_rows
    }
}

/// Turns planes into bytes: byte r of word c has the bits of the cell 8r + c.
#[inline(always)]
fn transposed(mut planes: [u64; 8]) -> [u64; 8] {
    for (step, mask) in [(1, u64::MAX / 3), (2, u64::MAX / 5), (4, u64::MAX / 17)] {
        for pair in 0..4 {
            let low = pair / step * 2 * step + pair % step;
            let differences = (planes[low] >> step ^ planes[low + step]) & mask;
            planes[low] ^= differences << step;
            planes[low + step] ^= differences;
        }
    }
    planes.map(u64::to_le)
}
