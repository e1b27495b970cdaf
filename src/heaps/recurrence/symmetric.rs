//! The coin game in which a move turns any coins that lie symmetrically.
//!
//! Once the first coin of a move is chosen, each pair between it and the head may be turned or not,
//! and so may a coin in the centre. The values of those moves are an affine subspace over GF(2), a
//! *flat*. So the head n has the least number outside n flats, which is sought digit by digit.

use crate::rules::heap::HeapGame;
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

/// The values of the moves with one first coin.
struct Flat {
    origin: u64,
    /// By its highest digit, a vector of the basis, or 0.
    basis: [u64; 64],
    /// The pairs that give each vector, as bits from the outermost pair on.
    pairs: [u128; 64],
    /// The number of low digits that the basis can set at will.
    free: usize,
}

impl Flat {
    /// Of the moves from `first` to the head after these values. Without a first coin, the head is
    /// turned alone, and `first` is 0.
    fn new(values: &[u64], first: usize) -> Self {
        let mut flat = Self { origin: values[first], basis: [0; 64], pairs: [0; 64], free: 0 };
        for (at, (low, high)) in pairs(first, values.len()).enumerate() {
            let (vector, used) = flat.reduce(values[low] ^ high.map_or(0, |high| values[high]));
            if let Some(digit) = vector.checked_ilog2() {
                (flat.basis[digit as usize], flat.pairs[digit as usize]) = (vector, used | 1 << at);
            }
        }
        flat.free = flat.basis.iter().take_while(|&&vector| vector != 0).count();
        flat
    }

    /// What the basis leaves of a vector, and the pairs that make up the difference.
    fn reduce(&self, vector: u64) -> (u64, u128) {
        (0..64).rev().fold((vector, 0), |(rest, used), digit| match rest >> digit & 1 {
            0 => (rest, used),
            _ => (rest ^ self.basis[digit], used ^ self.pairs[digit]),
        })
    }
}

/// The places between a first coin and the head, each with its mirror image. The centre has none.
fn pairs(first: usize, head: usize) -> impl Iterator<Item = (usize, Option<usize>)> {
    let lows = (first + 1..=first.midpoint(head)).filter(move |_| first > 0);
    lows.map(move |low| (low, Some(first + head - low).filter(|&high| high > low)))
}

/// The search for the least number outside some flats.
struct Search<'a> {
    /// For each digit that is fixed, the flats that agree so far, each with a member that shows it.
    stack: Vec<(&'a Flat, u64)>,
    steps: usize,
    monitor: &'a Monitor,
}

impl Search<'_> {
    /// The least choice of the last `digits` that escapes the flats of the stack from `start` on.
    fn least(&mut self, start: usize, digits: usize) -> Work<Option<u64>> {
        let end = self.stack.len();
        if start == end {
            return Ok(Some(0));
        }
        if self.stack[start..].iter().any(|(flat, _)| flat.free >= digits) {
            return Ok(None);
        }
        self.steps += 1;
        if self.steps.is_multiple_of(1 << 14) {
            self.monitor.check_time()?;
        }
        let digit = digits - 1;
        for bit in 0..2 {
            for at in start..end {
                let (flat, member) = self.stack[at];
                if member >> digit & 1 == bit {
                    self.stack.push((flat, member));
                } else if flat.basis[digit] != 0 {
                    self.stack.push((flat, member ^ flat.basis[digit]));
                }
            }
            if let Some(rest) = self.least(end, digit)? {
                return Ok(Some(bit << digit | rest));
            }
            self.stack.truncate(end);
        }
        Ok(None)
    }
}

/// The value of the head after these.
pub(crate) fn next_value(game: &HeapGame, values: &[u64], monitor: &Monitor) -> Work<u64> {
    let flats: Vec<_> = (0..values.len()).map(|first| Flat::new(values, first)).collect();
    let stack = flats.iter().map(|flat| (flat, flat.origin)).collect();
    let mex = Search { stack, steps: 0, monitor }.least(0, 64)?;
    Ok(mex.ok_or_else(|| {
        Error::Limit(format!(
            "{game} is computed only up to the head {}: the next value needs more than 64 bits",
            values.len() - 1
        ))
    })?)
}

/// The heads of an option with the value `wanted`, for the head after these values.
pub(crate) fn option(values: &[u64], wanted: u64) -> Option<Vec<usize>> {
    if wanted == 0 && !values.is_empty() {
        return Some(Vec::new());
    }
    (1..values.len()).rev().find_map(|first| {
        let (0, used) = Flat::new(values, first).reduce(wanted ^ values[first]) else {
            return None;
        };
        let turned = pairs(first, values.len()).enumerate().filter(|(at, _)| used >> at & 1 == 1);
        let mut heads = vec![first];
        heads.extend(turned.flat_map(|(_, (low, high))| high.into_iter().chain([low])));
        heads.sort_unstable();
        Some(heads)
    })
}
