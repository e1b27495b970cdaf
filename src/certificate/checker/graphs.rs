//! Tells that two boards of one rank have one game tree: their graphs are isomorphic, in Cram once
//! the redundant cells are gone. This shares no step with the search, which works on planes of bits.

use crate::rules::Rules;
use crate::rules::boards::BoardGame;
use crate::rules::boards::shape::Shape;
use crate::value::bits::members;

const ROUNDS: usize = 4;
/// A search for an isomorphism ends after this many tries, and the boards then count as different.
const MOST_TRIES: u32 = 1 << 20;

/// The cells are numbered below 64, and a set of them is a word.
pub(super) struct Graph {
    cells: u64,
    neighbours: [u64; 64],
    /// A hash of what lies within a few steps of each cell.
    colours: [u32; 64],
}

fn mix(word: u32) -> u32 {
    let word = word.wrapping_mul(0x9e37_79b1);
    (word ^ word >> 16).wrapping_mul(0x85eb_ca6b).rotate_left(15)
}

impl Graph {
    /// The graph of a board of one rank that fits in a word.
    pub(super) fn of(rules: &Rules, key: &[u64]) -> Option<Self> {
        let (game, Shape { cells, width }) = (rules.shape_game()?.0, Shape::of_key(key)?);
        let (mut graph, width) =
            (Self { cells, neighbours: [0; 64], colours: [1; 64] }, width as usize);
        for cell in members(cells) {
            let beside = ((cell + 1) % width != 0).then_some(cell + 1);
            for other in beside.into_iter().chain([cell + width]) {
                if other < 64 && cells >> other & 1 == 1 {
                    graph.neighbours[cell] |= 1 << other;
                    graph.neighbours[other] |= 1 << cell;
                }
            }
        }
        if game == BoardGame::Cram {
            members(cells).for_each(|cell| graph.remove_if_redundant(cell));
        }
        for _ in 0..ROUNDS {
            let old = graph.colours;
            for cell in members(graph.cells) {
                let around = members(graph.neighbours[cell]).map(|other| mix(old[other]));
                graph.colours[cell] = mix(around.fold(old[cell], u32::wrapping_add));
            }
        }
        Some(graph)
    }

    /// A cell is redundant if each of its neighbours has a leaf other than the cell itself.
    fn remove_if_redundant(&mut self, cell: usize) {
        let is_other_leaf =
            |other: usize| other != cell && self.neighbours[other].is_power_of_two();
        if members(self.neighbours[cell])
            .all(|next| members(self.neighbours[next]).any(is_other_leaf))
        {
            self.cells &= !(1 << cell);
            for next in members(std::mem::take(&mut self.neighbours[cell])) {
                self.neighbours[next] &= !(1 << cell);
            }
        }
    }

    /// A hash that is equal for isomorphic graphs.
    pub(super) fn fingerprint(&self) -> u64 {
        members(self.cells)
            .map(|cell| u64::from(self.colours[cell]).pow(2))
            .fold(0, u64::wrapping_add)
    }

    pub(super) fn is_isomorphic(&self, other: &Self) -> bool {
        self.cells.count_ones() == other.cells.count_ones()
            && self.extend(other, &mut [0; 64], [0; 3], &mut 0)
    }

    /// Whether the `images` of the cells that are `done`, which are the cells `used`, extend to an
    /// isomorphism. The next cell is one that is `near` them, so that it has few choices.
    fn extend(
        &self,
        other: &Self,
        images: &mut [u64; 64],
        [done, used, near]: [u64; 3],
        tries: &mut u32,
    ) -> bool {
        let open = self.cells & !done;
        let Some(cell) = members(open & near).chain(members(open)).next() else { return true };
        let joined = members(self.neighbours[cell] & done).fold(0, |all, next| all | images[next]);
        let choices = members(joined).next().map_or(other.cells, |next| other.neighbours[next]);
        members(choices & !used).any(|image| {
            (images[cell], *tries) = (1 << image, *tries + 1);
            let sets = [done | 1 << cell, used | 1 << image, near | self.neighbours[cell]];
            *tries < MOST_TRIES
                && self.colours[cell] == other.colours[image]
                && other.neighbours[image] & used == joined
                && self.extend(other, images, sets, tries)
        })
    }
}
