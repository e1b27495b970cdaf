//! Wythoff's game: a move takes from one of two heaps, or equally from both.
//!
//! Wythoff (1907) found the `P`-positions: the heaps ⌊kφ⌋ and ⌊kφ⌋ + k, for the golden ratio φ. So
//! the outcome and a winning move need no table, in either kind of play. Other Grundy values do.

use crate::rules::sum::Sum;
use crate::rules::theorems::Theorems;
use crate::value::{NimValues, Nimber, Play};

/// The formulas. A key is the two heaps, in the player's order.
pub(in crate::rules) struct Wythoff;

impl Wythoff {
    /// What its moves take, in multiples.
    pub(super) const TAKES: [[i64; 4]; 3] = [[1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 0, 0]];

    pub(super) fn known_grundy(key: &[u64]) -> Option<u64> {
        match Pair::of_key(key).sorted() {
            Pair(0, nim_heap) => Some(nim_heap),
            pair => pair.is_lost(Play::Normal).then_some(0),
        }
    }
}

/// The two heaps of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pair(u64, u64);

/// ⌊n/φ⌋, which is the largest q with q(q + n) ≤ n².
fn over_phi(n: u64) -> u64 {
    let n = u128::from(n);
    let fits = |q: u64| {
        u128::from(q).checked_mul(u128::from(q) + n).is_some_and(|product| product <= n * n)
    };
    (0..64).rev().fold(0, |q, bit| if fits(q | 1 << bit) { q | 1 << bit } else { q })
}

impl Pair {
    /// The position, which has no part if both heaps are empty.
    fn sum(self) -> Sum {
        let mut sum = Sum::default();
        if self != Self(0, 0) {
            sum.push(&[self.0, self.1]);
        }
        sum
    }

    fn of_key(key: &[u64]) -> Self {
        Self(key[0], key[key.len() - 1])
    }

    /// The pair with the smaller heap first.
    fn sorted(self) -> Self {
        Self(self.0.min(self.1), self.0.max(self.1))
    }

    fn swapped(self) -> Self {
        Self(self.1, self.0)
    }

    /// Misère play swaps the values 0 and 1 where both heaps are at most 2, and changes no other
    /// value. `docs/methods.md` has the proof.
    fn is_in_corner(self) -> bool {
        self.0.max(self.1) <= 2
    }

    /// Whether it is a `P`-position.
    fn is_lost(self, play: Play) -> bool {
        let Self(a, b) = self.sorted();
        if play == Play::Misere && self.is_in_corner() {
            return matches!((a, b), (0, 1) | (2, 2));
        }
        // With k = b − a, this says that a ≤ kφ < a + 1.
        let [a, b, k] = [a, b, b - a].map(u128::from);
        a * a <= k * b && (a + 1) * (a + 1) > k * (b + 1)
    }

    fn has_option(self, left: Self) -> bool {
        match (self.0.checked_sub(left.0), self.1.checked_sub(left.1)) {
            (Some(a), Some(b)) => self != left && (a == 0 || b == 0 || a == b),
            _ => false,
        }
    }

    /// An option that is a `P`-position. In one of those the heap beside n is ⌊n/φ⌋ or ⌊nφ⌋ + 1.
    fn winning_move(self, play: Play) -> Option<Self> {
        let Self(a, b) = self;
        let beside = |n: u64| [over_phi(n), n.saturating_add(over_phi(n)).saturating_add(1)];
        let k = a.abs_diff(b);
        let lower = k.saturating_add(over_phi(k));
        let diagonal = Self(lower, lower.saturating_add(k));
        let rows = beside(a).map(|b| Self(a, b)).into_iter().chain(beside(b).map(|a| Self(a, b)));
        let corner = (0..9).map(|place| Self(place / 3, place % 3));
        let mut candidates = rows.chain([diagonal, diagonal.swapped()]).chain(corner);
        candidates.find(|&left| self.has_option(left) && left.is_lost(play))
    }
}

impl Theorems for Wythoff {
    fn is_lost(&self, key: &[u64], play: Play) -> bool {
        Pair::of_key(key).is_lost(play)
    }

    fn winning_option(&self, key: &[u64], play: Play) -> Option<Sum> {
        Pair::of_key(key).winning_move(play).map(Pair::sum)
    }

    /// With one heap empty, the game is Nim.
    fn option_with(&self, key: &[u64], Nimber(grundy): Nimber) -> Option<Sum> {
        let Pair(a, b) = Pair::of_key(key);
        (a == 0 || b == 0).then(|| Pair(a.min(grundy), b.min(grundy)).sum())
    }

    fn nim_values(&self, key: &[u64], grundy: Nimber) -> NimValues {
        if Pair::of_key(key).is_in_corner() {
            NimValues::of_nim_heap(grundy.0)
        } else {
            NimValues::new(grundy, grundy)
        }
    }
}
