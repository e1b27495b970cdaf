//! Nim-multiplication, which makes the nimbers below 2⁶⁴ a field (Conway).
//!
//! For a Fermat power F = 2^(2^k), the nimbers below F are a field, F times a smaller nimber is the
//! ordinary product, and F ⊗ F = 3F/2. So a product follows from those of the halves of its factors.

use std::ops::Mul;
use std::sync::LazyLock;

use super::nimber::Nimber;

/// By the two bytes.
static OF_BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..1 << 16).map(|both| product(both >> 8, both & 255, 8, &[]) as u8).collect()
});

/// The factors have at most this many `bits`, a power of 2.
fn product(a: u64, b: u64, bits: u32, of_bytes: &[u8]) -> u64 {
    if a < 2 || b < 2 {
        return a * b;
    } else if bits == 8 && !of_bytes.is_empty() {
        return of_bytes[(a << 8 | b) as usize].into();
    }
    let half = bits / 2;
    let [[a1, a0], [b1, b0]] = [a, b].map(|factor| [factor >> half, factor & ((1 << half) - 1)]);
    let times = |a, b| product(a, b, half, of_bytes);
    let low = times(a0, b0);
    (times(a1 ^ a0, b1 ^ b0) ^ low) << half | times(times(a1, b1), 1 << (half - 1)) ^ low
}

impl Mul for Nimber {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(product(self.0, other.0, 64, &OF_BYTES))
    }
}

impl Nimber {
    /// For any but 0. In a field of 2ᵏ elements it is the power 2ᵏ − 2 = 2 + 4 + … + 2ᵏ⁻¹.
    pub(crate) fn inverse(self) -> Self {
        let bits = (u64::BITS - self.0.leading_zeros()).next_power_of_two();
        let squares = std::iter::successors(Some(self * self), |&square| Some(square * square));
        squares.take(bits as usize - 1).fold(Self::ONE, Mul::mul)
    }
}

#[test]
fn the_nimbers_are_a_field() {
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..300 {
        let [a, b, c] = [(); 3].map(|()| Nimber(random.u64(..) >> random.u32(..64) | 1));
        assert_eq!((a * b, a * (b * c), a * (b + c)), (b * a, a * b * c, a * b + a * c));
        assert_eq!(a * a.inverse(), Nimber::ONE);
    }
    for fermat in [2, 4, 16, 256, 1 << 16, 1 << 32] {
        assert_eq!(Nimber(fermat) * Nimber(fermat), Nimber(fermat / 2 * 3));
        assert_eq!(Nimber(fermat) * Nimber(fermat - 1), Nimber(fermat * (fermat - 1)));
    }
}
