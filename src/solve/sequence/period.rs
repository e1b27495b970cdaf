//! Proofs that a Grundy sequence is periodic. `docs/methods.md` has the theorems.

use super::values::Value;
use crate::rules::heap::{HeapGame, Kind};

/// A proved period: G(n + `length`) = G(n) for all n ≥ `preperiod`, both as small as can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The length of the period.
    pub length: u64,
    /// The first heap from which the values repeat.
    pub preperiod: u64,
}

/// The period that `values` prove, with the number of heaps that the proof needs.
pub(super) fn prove<V: Value>(game: &HeapGame, values: &[V]) -> Option<(Period, usize)> {
    let (heaps, taken) = (values.len(), game.most_taken());
    let (length, preperiod) = match game.kind() {
        Kind::Grundy => return None,
        Kind::Subtraction => repeat(values, taken)?,
        // 2·n₀ + 2·p + t ≤ heaps says just that the last (heaps + t) / 2 values repeat earlier ones.
        Kind::Octal => repeat(values, (heaps + taken).div_ceil(2))?,
    };
    let needed = match game.kind() {
        Kind::Subtraction => preperiod + length + taken,
        _ => 2 * preperiod.max(1) + 2 * length + taken,
    };
    (needed <= heaps)
        .then_some((Period { length: length as u64, preperiod: preperiod as u64 }, needed))
}

/// The length and the start of a period that the last third of the values keep. It proves nothing.
pub(crate) fn apparent_period(values: &[u32]) -> Option<(usize, usize)> {
    repeat(values, (values.len() / 3).max(16))
}

/// The least shift at which the last `run` values occur again, and where that match begins.
fn repeat<V: Value>(values: &[V], run: usize) -> Option<(usize, usize)> {
    const GLANCE: usize = 16;
    let last_shift = values.len().checked_sub(run)?;
    let mut shift = 1;
    while shift <= last_shift {
        if let Some(tail) = values.last_chunk::<GLANCE>().filter(|_| run >= GLANCE) {
            let earlier = &values[run - GLANCE..values.len() - shift];
            shift += earlier
                .windows(GLANCE)
                .rev()
                .position(|window| window.first_chunk() == Some(tail))?;
        }
        let shifted = &values[..values.len() - shift];
        let matched = common_suffix(shifted, values);
        if matched >= run {
            return Some((shift, shifted.len() - matched));
        }
        // A longer match at a shift up to `matched` would carry the mismatch just found into the
        // stretch just matched. Skipping those keeps the search linear.
        shift = shift.max(matched) + 1;
    }
    None
}

fn common_suffix<V: Value>(a: &[V], b: &[V]) -> usize {
    let whole =
        64 * a.rchunks_exact(64).zip(b.rchunks_exact(64)).take_while(|(a, b)| a == b).count();
    whole + a.iter().rev().zip(b.iter().rev()).skip(whole).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_skipping_search_finds_the_least_shift() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let (mut values, mut back) = (vec![0_u8], 1);
            for at in 1..random.usize(1..120) {
                back = if random.u8(..25) == 0 { random.usize(1..=at) } else { back };
                values.push(values[at - back] ^ u8::from(random.u8(..20) == 0));
            }
            let (len, run) = (values.len(), random.usize(1..60));
            let least = (1..=len.saturating_sub(run))
                .find(|p| values[..len - p].ends_with(&values[len - run..]));
            assert_eq!(super::repeat(&values, run).map(|found| found.0), least, "{values:?} {run}");
        }
    }
}
