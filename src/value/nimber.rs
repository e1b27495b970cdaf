//! Nimbers, and the mex of a set of them.

use std::fmt;
use std::ops::{Add, AddAssign};

/// The value of a nim heap of this size. Nimbers add as heaps do in normal play, by XOR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Nimber(pub(crate) u64);

impl Nimber {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(1);

    /// The smaller nimbers, rising.
    pub(crate) fn lower(self) -> impl Iterator<Item = Self> + Clone {
        (0..self.0).map(Self)
    }
}

impl From<bool> for Nimber {
    #[inline]
    fn from(is_one: bool) -> Self {
        Self(is_one.into())
    }
}

impl Add for Nimber {
    type Output = Self;

    #[inline]
    #[expect(clippy::suspicious_arithmetic_impl)]
    fn add(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl AddAssign for Nimber {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Collects the values of a game's options.
#[derive(Default)]
pub(crate) struct NimberSet {
    /// A bit for each nimber below 64.
    small: u64,
    large: Vec<u64>,
}

impl NimberSet {
    #[inline]
    pub(crate) fn insert(&mut self, Nimber(value): Nimber) {
        if value < 64 {
            self.small |= 1 << value;
        } else {
            self.large.push(value);
        }
    }

    /// The minimum excludant: the least nimber that is missing.
    #[inline]
    pub(crate) fn mex(self) -> Nimber {
        if self.small != u64::MAX {
            return Nimber(self.small.trailing_ones().into());
        }
        // One of the next nimbers is missing, if those are more than the large ones.
        let mut is_met = vec![false; self.large.len() + 1];
        for value in self.large {
            is_met.get_mut(value as usize - 64).into_iter().for_each(|is_met| *is_met = true);
        }
        Nimber(64 + is_met.into_iter().take_while(|&is_met| is_met).count() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::{Nimber, NimberSet};

    #[test]
    fn mex_is_the_least_missing_value_on_both_sides_of_a_word() {
        for missing in [0, 1, 63, 64, 65, 200] {
            let mut set = NimberSet::default();
            let values = (0..300).rev().chain(0..300).filter(|&value| value != missing);
            values.for_each(|value| set.insert(Nimber(value)));
            assert_eq!(set.mex(), Nimber(missing));
        }
    }
}
