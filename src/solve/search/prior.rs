//! First guesses at proof numbers. They order the search, and never decide a value.

use super::node::Numbers;
use crate::rules::sprouts::key;

pub(super) static P: std::sync::LazyLock<[f32; 16]> = std::sync::LazyLock::new(|| {
    let d = [0.5, 0.75, 1.0, 1.3, 0.0, 0.5, 2.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    std::array::from_fn(|i| std::env::var(format!("P{i}")).map_or(d[i], |v| v.parse().unwrap()))
});

#[derive(Clone, Copy, Default)]
pub(super) struct Prior {
    win: f32,
    loss: f32,
}

impl Prior {
    pub(super) fn of(land: &[u64]) -> Self {
        let (mut total, mut corners, mut boundaries, mut pairs, mut len, mut zeros) = (0.0, 0.0, 0, 0.0, 0.0_f32, 0.0_f32);
        let mut bytes = key::bytes(land).iter();
        while let Some(&byte) = bytes.next() {
            match byte {
                0 => break,
                key::ZEROS => zeros = f32::from(*bytes.next().unwrap()),
                key::END_BOUNDARY => {
                    corners += len;
                    pairs += len * len / 2.0;
                    boundaries += 1;
                    len = 0.0;
                }
                key::END_REGION => {
                    let ways = (1_u64 << boundaries.min(40)) as f32 * (zeros + 1.0);
                    total += pairs * ways / 2.0 + zeros.min(1.0) * (ways / 2.0 + corners) + corners * corners / 2.0 - pairs;
                    (corners, boundaries, pairs, zeros) = (0.0, 0, 0.0, 0.0);
                }
                _ => len += 1.0,
            }
        }
        let lives = (P[4] * key::lives(land) as f32).exp();
        Self { win: f32::powf(total + 1.0, P[0]) * lives, loss: f32::powf(total + 1.0, P[1]) * lives }
    }

    #[inline]
    pub(super) fn numbers(self, nimber: u8) -> Numbers {
        Numbers { win: self.win, loss: self.loss * (1.0 + P[5] * f32::from(nimber)) }
    }
}
