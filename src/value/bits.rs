//! A word as a set of numbers below 64.

/// The places of the bits that are set, rising.
#[inline(always)]
#[allow(clippy::inline_always, reason = "vector code calls it, and needs it compiled at its level")]
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = set.trailing_zeros() as usize;
        set &= set.checked_sub(1)?;
        Some(first % 64)
    })
}
