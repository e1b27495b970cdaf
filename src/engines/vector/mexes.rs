//! The Grundy values in one kind of play, with a set of values for each line.
//!
//! The cells of a line lie a fixed number apart, so the lines of one move take turns in a ring. A line
//! starts anew at a cell in which the move cannot be made.

use std::ops::Range;

use super::frame::Frame;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::Play;

const WORDS: usize = 4;
const BITS: usize = 64 * WORDS;
type Block = [u64; WORDS];
const FULL: Block = [u64::MAX; WORDS];

/// The values that a line has met, as bits.
#[derive(Clone, Default)]
struct Line {
    /// From the block `first` on. Far out on a thin board, a short line has only large values.
    blocks: Vec<Block>,
    first: usize,
    /// The blocks below this one are full, so no mex lies in them.
    open: usize,
}

impl Line {
    #[inline]
    fn block(&self, at: usize) -> Option<&Block> {
        self.blocks.get(at.wrapping_sub(self.first))
    }

    #[inline]
    fn insert(&mut self, value: usize) {
        let at = value / BITS;
        if self.block(at).is_none() {
            self.widen(at);
        }
        let word = &mut self.blocks[at - self.first][value / 64 % WORDS];
        *word |= 1 << (value % 64);
        if *word == u64::MAX {
            while self.block(self.open) == Some(&FULL) {
                self.open += 1;
            }
        }
    }

    fn widen(&mut self, at: usize) {
        if self.blocks.is_empty() {
            self.first = at;
        }
        if at < self.first {
            let first = at.saturating_sub(self.blocks.len());
            self.blocks.splice(..0, std::iter::repeat_n(Block::default(), self.first - first));
            self.first = first;
        } else {
            self.blocks.resize(at - self.first + 1, Block::default());
        }
    }
}

/// The lines of one move, as a row goes through them.
struct Ring<'a> {
    lines: &'a mut [Line],
    turn: usize,
    reach: Range<usize>,
}

/// Which values a sweep finds.
#[derive(Clone, Copy)]
pub(super) enum Rule<'a> {
    Play(Play),
    /// The misère values beside one more \*2 than these. A move in that \*2 leaves nothing or \*1.
    PlusTwo(&'a [u32]),
}

#[derive(Default)]
pub(super) struct Mexes {
    /// By cell.
    pub(super) values: Vec<u32>,
    /// For each move that has multiples.
    rings: Vec<Vec<Line>>,
}

impl Mexes {
    /// What it takes for this many cells, before its lines have values.
    pub(super) fn bytes(frame: &Frame, cells: usize) -> usize {
        let steps = frame.steps.iter().filter(|step| step.taken.has_multiples);
        let lines: usize = steps.map(|step| step.back.min(cells)).sum();
        size_of::<u32>() * cells + lines * (size_of::<Line>() + size_of::<Block>())
    }

    /// Sweeps up to the row `end`, with room for the rows up to `goal`.
    pub(super) fn extend(
        &mut self,
        frame: &Frame,
        rule: Rule,
        [end, goal]: [usize; 2],
        monitor: &Monitor,
    ) -> Work<()> {
        let (width, known) = (frame.width(), self.values.len());
        if goal * width > self.values.capacity() {
            monitor
                .check_room(size_of::<u32>() * (goal * width).max(2 * self.values.capacity()))?;
            self.values.reserve(goal * width - known);
        }
        for start in (known / width..end).step_by(frame.batch()) {
            monitor.check()?;
            self.sweep_rows(frame, rule, start..end.min(start + frame.batch()));
        }
        Ok(())
    }

    fn sweep_rows(&mut self, frame: &Frame, rule: Rule, rows: Range<usize>) {
        let (lined, single) =
            frame.steps.split_at(frame.steps.partition_point(|step| step.taken.has_multiples));
        let (width, mut singles) = (frame.width(), Vec::with_capacity(single.len()));
        self.values.resize(rows.end * width, 0);
        self.rings.resize(lined.len(), Vec::new());
        let mut rings = Vec::with_capacity(lined.len());
        for (lines, step) in self.rings.iter_mut().zip(lined) {
            lines.resize(step.back.min(rows.end * width), Line::default());
            rings.push(Ring { lines, turn: rows.start * width % step.back, reach: 0..0 });
        }
        for number in rows {
            let row = frame.row(number);
            rings.iter_mut().zip(lined).for_each(|(ring, step)| ring.reach = row.reach(step));
            singles.clear();
            singles.extend(single.iter().map(|step| (step.back, row.reach(step))));
            let (cells, values) = (number * width..number * width + row.len, &mut self.values[..]);
            // Each arm is compiled for its number of rings, with the loops over them unrolled.
            #[allow(clippy::match_same_arms)]
            match &mut rings[..] {
                rings @ [_, _] => sweep(values, cells, rings, &singles, rule),
                rings @ [_, _, _] => sweep(values, cells, rings, &singles, rule),
                rings @ [_, _, _, _] => sweep(values, cells, rings, &singles, rule),
                rings => sweep(values, cells, rings, &singles, rule),
            }
            for ring in rings.iter_mut().filter(|_| row.len < width) {
                ring.turn = (ring.turn + width - row.len) % ring.lines.len();
            }
        }
    }
}

/// Gives values to the cells of one row. A single move is given by how far it goes back, and where
/// it can be made.
#[inline(always)]
#[allow(clippy::inline_always)]
fn sweep(
    values: &mut [u32],
    cells: Range<usize>,
    rings: &mut [Ring],
    singles: &[(usize, Range<usize>)],
    rule: Rule,
) {
    for (place, cell) in cells.enumerate() {
        let (mut at, mut has_move) = (0, false);
        for ring in rings.iter_mut() {
            let line = &mut ring.lines[ring.turn];
            if ring.reach.contains(&place) {
                (at, has_move) = (at.max(line.open), true);
            } else {
                line.blocks.clear();
                line.open = 0;
            }
        }
        let of_singles = singles.iter().filter(|(_, reach)| reach.contains(&place));
        let of_singles = of_singles.map(|(back, _)| values[cell - back] as usize);
        let fewer = if let Rule::PlusTwo(fewer) = rule { Some(fewer[cell] as usize) } else { None };
        let mut value = 'mex: loop {
            let mut met = Block::default();
            for block in rings.iter().filter_map(|ring| ring.lines[ring.turn].block(at)) {
                met = std::array::from_fn(|word| met[word] | block[word]);
            }
            let mut open =
                (0..WORDS).fold(0_u32, |all, w| all | u32::from(met[w] != u64::MAX) << w);
            while open != 0 {
                let word = open.trailing_zeros() as usize % WORDS;
                let first = at * BITS + 64 * word;
                let bit = |value: usize| u64::from(value.wrapping_sub(first) < 64) << (value % 64);
                let in_two = fewer.map_or(0, |value| bit(value) | bit(value ^ 1));
                let bits =
                    of_singles.clone().fold(met[word] | in_two, |all, value| all | bit(value));
                if bits != u64::MAX {
                    break 'mex first + bits.trailing_ones() as usize;
                }
                open &= open - 1;
            }
            at += 1;
        };
        if matches!(rule, Rule::Play(Play::Misere)) && !has_move && of_singles.count() == 0 {
            value = 1;
        }
        values[cell] = value as u32;
        for ring in rings.iter_mut() {
            ring.lines[ring.turn].insert(value);
            ring.turn = if ring.turn + 1 == ring.lines.len() { 0 } else { ring.turn + 1 };
        }
    }
}
