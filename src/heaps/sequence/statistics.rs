//! The rare heaps and the zeros of a sequence, as Flammenkamp lists them for the open games.

use std::fmt;

use rayon::prelude::*;

use super::space::{parity_taken, sparsest};
use super::values::{Value, value_at};
use crate::heaps::recurrence::Period;
use crate::rules::heap::HeapGame;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

/// The heap n is common if the ones of its value under the mask, and perhaps n or n + 1, are odd in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SparseSpace {
    mask: u64,
    /// What is added to n, if n counts.
    shift: Option<u64>,
}

impl SparseSpace {
    pub(super) fn of(game: &HeapGame, function: usize) -> Self {
        let shift = parity_taken(game).filter(|_| function % 2 == 1);
        Self { mask: function as u64 / 2, shift: shift.map(|shift| shift as u64) }
    }

    pub(crate) fn is_rare(self, heap: u64, value: u64) -> bool {
        let parity = self.shift.map_or(0, |shift| (heap ^ shift) & 1);
        u64::from((value & self.mask).count_ones() % 2) == parity
    }
}

/// Such as `mask 30 + n + 1`.
impl fmt::Display for SparseSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parity = self.shift.map_or("", |shift| [" + n", " + n + 1"][shift as usize]);
        write!(f, "mask {}{parity}", self.mask)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RareHeaps {
    pub(crate) space: SparseSpace,
    pub(crate) count: u64,
    pub(crate) last: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Statistics {
    /// Only a basic game has a sparse space.
    pub(crate) rare: Option<RareHeaps>,
    pub(crate) zeros: u64,
    pub(crate) last_zero: u64,
}

impl Statistics {
    /// Of the heaps that have these values.
    pub(super) fn of<V: Value>(game: &HeapGame, values: &[V], monitor: &Monitor) -> Work<Self> {
        let last_zero = |end| values[..end].iter().rposition(|&value| value.into() == 0_u32);
        if !game.is_basic() {
            let last_zero = last_zero(values.len()).unwrap_or(0) as u64;
            return Ok(Self { rare: None, zeros: count_zeros(values), last_zero });
        }
        let Tally { counts, ends } = Tally::of(values, monitor)?;
        let zeros = (counts[0] + counts[1]).unsigned_abs() as u64;
        let (space, count) = best_space(game, counts);
        let is_rare = |heap: usize, value: u32| space.is_rare(heap as u64, value.into());
        let rare_kinds = (0..ends.len()).filter(|kind| is_rare(kind % 2, *kind as u32 / 2));
        let end = rare_kinds.map(|kind| ends[kind]).max().unwrap_or(0);
        let last = (0..end).rfind(|&heap| is_rare(heap, value_at(values, heap)));
        let rare = RareHeaps { space, count, last: last.map(|heap| heap as u64) };
        let last_zero = last_zero(ends[0].max(ends[1])).unwrap_or(0) as u64;
        Ok(Self { rare: Some(rare), zeros, last_zero })
    }
}

pub(super) fn count_zeros<V: Value>(values: &[V]) -> u64 {
    values.iter().filter(|&&value| value.into() == 0_u32).count() as u64
}

/// The sparse space of a basic game's heaps up to `max`. Those past the `values` follow the period.
pub(super) fn space_to<V: Value>(
    game: &HeapGame,
    values: &[V],
    (period, max): (Option<Period>, u64),
    monitor: &Monitor,
) -> Work<SparseSpace> {
    let (mut counts, first) = (Tally::of(values, monitor)?.counts, values.len() as u64);
    if let Some(period) = period {
        // After two periods, a heap has both the same value and the same parity.
        let round = 2 * period.length;
        for heap in (first..=max).take(round as usize) {
            let value = period.value(heap, |heap| value_at(values, heap)).unwrap_or(0);
            counts[(2 * value + heap % 2) as usize] += i128::from((max - heap) / round + 1);
        }
    }
    Ok(best_space(game, counts).0)
}

fn best_space(game: &HeapGame, counts: Vec<i128>) -> (SparseSpace, u64) {
    let counts_parity = parity_taken(game).is_some();
    let best = sparsest(game, counts, |function| counts_parity || function % 2 == 0);
    let (function, rare) = best.expect("the function 0 is allowed");
    (SparseSpace::of(game, function), rare as u64)
}

/// By the kind of a heap, which is twice its value plus its parity.
struct Tally {
    counts: Vec<i128>,
    /// The end of the last block that has such a heap. So a search for the last one is short.
    ends: Vec<usize>,
}

impl Tally {
    fn of<V: Value>(values: &[V], monitor: &Monitor) -> Work<Self> {
        /// Neighbours count in different places, so that no count waits for the one before.
        const LANES: usize = 4;
        let largest: u32 = values.iter().copied().max().map_or(0, Into::into);
        let limit = (largest as usize + 1).next_power_of_two();
        let block = (64 * limit).max(1 << 16);
        let count = |block: &[V]| {
            let (mut counts, (rounds, rest)) =
                (vec![[0_u32; LANES]; limit], block.as_chunks::<LANES>());
            let mut add = |(lane, &value): (usize, &V)| counts[value.into() as usize][lane] += 1;
            rounds.iter().for_each(|round| round.iter().enumerate().for_each(&mut add));
            rest.iter().enumerate().for_each(add);
            counts
        };
        let mut tally = Self { counts: vec![0; 2 * limit], ends: vec![0; 2 * limit] };
        let mut end = 0;
        for span in values.chunks(64 * block) {
            let blocks: Vec<_> = if monitor.threads() > 1 && span.len() > block {
                span.par_chunks(block).map(count).collect()
            } else {
                span.chunks(block).map(count).collect()
            };
            for counts in blocks {
                end = values.len().min(end + block);
                for (at, &count) in counts.as_flattened().iter().enumerate().filter(|at| *at.1 > 0)
                {
                    let kind = at / LANES * 2 + at % 2;
                    tally.counts[kind] += i128::from(count);
                    tally.ends[kind] = end;
                }
            }
            if end < values.len() {
                monitor.check_time()?;
            }
        }
        Ok(tally)
    }
}
