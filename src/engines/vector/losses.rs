//! The `P`-positions in one kind of play, found 64 cells at a time.
//!
//! A cell is `N` if one of its lines has met a `P`-position, or a single move leads to one. A move
//! carries those bits from one row to a later one, shifted along the row.

use std::ops::Range;

use super::frame::{Frame, Step};
use crate::value::Play;

#[derive(Default)]
pub(super) struct Losses {
    /// Rising.
    pub(super) cells: Vec<usize>,
    pub(super) rows: usize,
    /// For each move that leaves its row, a ring of the rows that it may yet lead to. A cell has its
    /// bit if it is `P`, or with multiples if its line has met one.
    rings: Vec<Vec<Vec<u64>>>,
}

impl Losses {
    pub(super) fn ring_bytes(frame: &Frame, rows: usize) -> usize {
        frame.steps.iter().map(|step| step.rows_back.min(rows) * (frame.width() / 8 + 48)).sum()
    }

    pub(super) fn extend(&mut self, frame: &Frame, play: Play, end: usize) {
        let (within, across): (Vec<_>, Vec<_>) =
            frame.steps.iter().partition(|step| step.rows_back == 0);
        let (width, words) = (frame.width(), frame.width().div_ceil(64));
        let [mut won, mut spare] = [(); 2].map(|()| vec![0_u64; words]);
        self.rings.resize(across.len(), Vec::new());
        for (ring, step) in self.rings.iter_mut().zip(&across) {
            ring.resize_with(step.rows_back.min(end), || vec![0; words]);
        }
        for number in std::mem::replace(&mut self.rows, end)..end {
            let row = frame.row(number);
            // In misère play a cell without a move is won.
            won.fill(if play == Play::Misere { u64::MAX } else { 0 });
            for step in frame.steps.iter().filter(|_| play == Play::Misere) {
                paint(&mut won, row.reach(step), false);
            }
            paint(&mut won, row.len..64 * words, true);
            for (ring, step) in self.rings.iter_mut().zip(&across) {
                let (bits, reach) = (&mut ring[number % step.rows_back], row.reach(step));
                shift(bits, step.taken.takes[3], &mut spare);
                paint(&mut spare, if reach.is_empty() { 0 } else { reach.end }..64 * words, false);
                won.iter_mut().zip(&spare).for_each(|(won, bits)| *won |= bits);
                if step.taken.has_multiples {
                    std::mem::swap(bits, &mut spare);
                } else {
                    bits.fill(0);
                }
            }
            let known = self.cells.len();
            for word in 0..words {
                while won[word] != u64::MAX {
                    let place = 64 * word + won[word].trailing_ones() as usize;
                    self.cells.push(number * width + place);
                    won[word] |= 1 << (place % 64);
                    within.iter().for_each(|step| mark_wins(&mut won, place..row.len, step));
                }
            }
            for (ring, step) in self.rings.iter_mut().zip(&across) {
                let bits = &mut ring[number % step.rows_back];
                let places = self.cells[known..].iter().map(|cell| cell - number * width);
                places.for_each(|place| bits[place / 64] |= 1 << (place % 64));
            }
        }
    }
}

/// Marks those of the cells from which a move within the row leads to the first.
fn mark_wins(won: &mut [u64], cells: Range<usize>, step: &Step) {
    if step.taken.has_multiples && step.back == 1 {
        return paint(won, cells, true);
    }
    let most = if step.taken.has_multiples { usize::MAX } else { 1 };
    cells.step_by(step.back).skip(1).take(most).for_each(|at| won[at / 64] |= 1 << (at % 64));
}

/// Sets these bits, or clears them.
fn paint(words: &mut [u64], bits: Range<usize>, is_set: bool) {
    if bits.is_empty() {
        return;
    }
    let (first, last) = (bits.start / 64, (bits.end - 1) / 64);
    let (low, high) = (u64::MAX << (bits.start % 64), u64::MAX >> (63 - (bits.end - 1) % 64));
    let mut apply =
        |at: usize, mask: u64| if is_set { words[at] |= mask } else { words[at] &= !mask };
    if first == last {
        return apply(first, low & high);
    }
    apply(first, low);
    apply(last, high);
    words[first + 1..last].fill(if is_set { u64::MAX } else { 0 });
}

/// Moves each bit up by this many places, which are fewer than the words have.
fn shift(from: &[u64], places: i64, to: &mut [u64]) {
    let (whole, bits) = (places.unsigned_abs() as usize / 64, places.unsigned_abs() % 64);
    let kept = from.len() - whole;
    // The shift by 1 and then the rest is right for 0 bits too.
    if places >= 0 {
        to[..whole].fill(0);
        to[whole] = from[0] << bits;
        for ((to, low), high) in to[whole + 1..].iter_mut().zip(from).zip(&from[1..]) {
            *to = high << bits | low >> 1 >> (63 - bits);
        }
    } else {
        to[kept..].fill(0);
        to[kept - 1] = from[from.len() - 1] >> bits;
        for ((to, low), high) in to.iter_mut().zip(&from[whole..]).zip(&from[whole + 1..]) {
            *to = low >> bits | high << 1 << (63 - bits);
        }
    }
}
