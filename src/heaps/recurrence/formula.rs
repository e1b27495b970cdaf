//! The formulas for the values of coin games. `docs/methods.md` proves them.

/// The value of the head n, where that follows no period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Formula {
    /// The first heads are `blanks`, with the value 0. The others have the odious numbers in turn.
    Odious { blanks: u8 },
    /// The largest power of two that divides n.
    Ruler,
    /// 2ⁿ⁻¹.
    Doubling,
    /// The odious number of the place of the last ternary digit 2 of n − 1, or 0 if there is none.
    Ternary,
}

/// The number with an odd count of ones that has `before` such numbers below it, if it fits.
pub(crate) fn odious(before: u64) -> Option<u64> {
    Some(before.checked_mul(2)? + u64::from(before.count_ones().is_multiple_of(2)))
}

/// The ternary digits of a number, from the last on.
pub(crate) fn ternary(number: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(number), |rest| (*rest > 2).then_some(rest / 3)).map(|rest| rest % 3)
}

impl Formula {
    /// The value, if it is below 2⁶⁴.
    #[inline]
    pub(crate) fn value(self, head: u64) -> Option<u64> {
        let Some(before) = head.checked_sub(1) else { return Some(0) };
        match self {
            Self::Odious { blanks } => before.checked_sub(blanks.into()).map_or(Some(0), odious),
            Self::Ruler => Some(1 << head.trailing_zeros()),
            Self::Doubling => (before < 64).then(|| 1 << before),
            Self::Ternary => {
                ternary(before).position(|digit| digit == 2).map_or(Some(0), |at| odious(at as u64))
            }
        }
    }

    /// The first head that has the largest value of those up to `max`.
    pub(crate) fn largest_at(self, max: u64) -> u64 {
        match self {
            Self::Odious { blanks } if max <= blanks.into() => 0,
            Self::Odious { .. } | Self::Doubling => max,
            Self::Ruler => max.checked_ilog2().map_or(0, |bit| 1 << bit),
            Self::Ternary => {
                (max.saturating_sub(1) / 2).checked_ilog(3).map_or(0, |at| 2 * 3_u64.pow(at) + 1)
            }
        }
    }

    /// How many of the heaps up to `max` have the value 0, and the last of them.
    pub(crate) fn zeros(self, max: u64) -> (u64, u64) {
        match self {
            Self::Odious { blanks } => (max.min(blanks.into()) + 1, max.min(blanks.into())),
            Self::Ternary if max > 0 => {
                // The last number without a 2 has ones from the first 2 on. In binary, its digits
                // count the numbers before it.
                let mut digits: Vec<_> = ternary(max - 1).collect();
                let ones = digits.iter().rposition(|&digit| digit == 2).map_or(0, |at| at + 1);
                digits[..ones].fill(1);
                let read = |base| digits.iter().rfold(0, |number, digit| number * base + digit);
                (read(2) + 2, read(3) + 1)
            }
            _ => (1, 0),
        }
    }
}
