//! The coin games `turn-K`.
//!
//! A head's value is the least number that is not the XOR of fewer than K earlier values. So the
//! values rise, and the sets of such sums are all that needs to be kept. An odd K follows from K − 1
//! by the Mock Turtle theorem, which halves the sets.

use super::bits;
use super::formula::odious;
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

pub(crate) struct Turning {
    most_turned: usize,
    /// The values of the heads from 1 on that are in the sums, in the game with an even K.
    even: Vec<u32>,
    /// The set at the place j has the XORs of at most j + 1 of these values.
    sums: Vec<Vec<u64>>,
    /// The number of sets, from the last, that already have the sums with the next value.
    updated: usize,
}

impl Turning {
    /// K is at least 4.
    pub(super) fn new(most_turned: u8) -> Self {
        let most_turned = usize::from(most_turned);
        let sums = vec![vec![1]; most_turned / 2 * 2 - 1];
        Self { most_turned, even: Vec::new(), sums, updated: 0 }
    }

    /// Appends a value, or else brings one set up to date.
    pub(super) fn step(&mut self, values: &mut Vec<u32>, monitor: &Monitor) -> Work<usize> {
        let (head, most, odd) = (values.len(), self.most_turned, self.most_turned % 2);
        // Up to the head K, every sum of earlier values is an option.
        let value = if head <= most {
            (1 << head) / 2
        } else if head == most + 1 {
            (1 << most) - 1
        } else if head == most + 2 {
            1 << most
        } else if let Some(&next) = values.get(self.even.len() + 1 + odd) {
            return self.add(next >> odd, monitor);
        } else {
            let (all, last) = (&self.sums[self.sums.len() - 1], self.even[self.even.len() - 1]);
            let mex = bits::least_missing(all, last as usize / 64) as u64;
            if odd == 1 { odious(mex).expect("the sums have 32 bits") } else { mex }
        };
        values.push(u32::try_from(value).map_err(|_| {
            Error::Limit(format!(
                "turn-{most} is computed only up to the head {}: the later values need more than 32 bits",
                head - 1
            ))
        })?);
        Ok(1)
    }

    /// Puts the sums with a new value into the last set that lacks them.
    fn add(&mut self, value: u32, monitor: &Monitor) -> Work<usize> {
        const STRIDE: usize = 1 << 22;
        let words = (value as usize / 64 + 1).next_power_of_two();
        let place = self.sums.len() - 1 - self.updated;
        let (fewer, [set, ..]) = self.sums.split_at_mut(place) else { unreachable!() };
        if set.len() < words {
            monitor.check_limits(size_of::<u64>() * (words - set.len()) * (place + 1))?;
            set.reserve_exact(words - set.len());
            set.resize(words, 0);
        }
        // The sums of few values are listed. Those of many are taken from the set before.
        let count = self.even.len();
        let subsets = (0..place.min(count / 2)).try_fold(1, |all, n| {
            Some(all * (count - n) / (n + 1)).filter(|&all| all < words.min(STRIDE))
        });
        let work = match (subsets, fewer.last()) {
            (None, Some(fewer)) => {
                for (first, stretch) in (0..).step_by(STRIDE).zip(fewer.chunks(STRIDE)) {
                    monitor.check_time()?;
                    for (at, &word) in (first..).zip(stretch) {
                        set[at ^ (value as usize / 64)] |= bits::add_to_word(word, value % 64);
                    }
                }
                fewer.len()
            }
            _ => insert_sums(set, value, &self.even, place),
        };
        self.updated = (self.updated + 1) % self.sums.len();
        if self.updated == 0 {
            self.even.push(value);
        }
        Ok(4 * work)
    }

    pub(super) fn bytes(&self) -> usize {
        self.sums.iter().map(|set| size_of_val(&set[..])).sum()
    }
}

/// Inserts the XOR of `sum` with every choice of at most `most` values, and counts these.
fn insert_sums(set: &mut [u64], sum: u32, values: &[u32], most: usize) -> usize {
    bits::insert(set, sum as usize);
    match most {
        0 => 1,
        1 => {
            values.iter().for_each(|value| bits::insert(set, (sum ^ value) as usize));
            1 + values.len()
        }
        _ => (0..values.len())
            .fold(1, |all, at| all + insert_sums(set, sum ^ values[at], &values[..at], most - 1)),
    }
}
