//! The values of a subtraction game whose numbers fit in a word, 64 heaps at a time.
//!
//! The heaps of a block get their values in layers: first all those of the value 0, then of 1, and
//! so on. A heap that is still open has options of every lower value. So it has the layer's value,
//! unless an earlier heap of that value is one of its options.

use super::values::{Value, value_at};
use crate::rules::heap::HeapGame;

const BLOCK: usize = u64::BITS as usize;

/// A bit for each number that may be subtracted, if the game is such a one.
pub(super) fn set_of(game: &HeapGame) -> Option<u128> {
    let fits = game.takes(2).is_empty() && game.most_taken() <= BLOCK;
    (fits && game.takes(0) == game.takes(1))
        .then(|| game.takes(1).iter().fold(0, |set, taken| set | 1 << taken))
}

/// Appends values until there are `end`.
pub(super) fn extend<V: Value>(set: u128, values: &mut Vec<V>, end: usize) {
    // By value, the heaps of the next block that have an option of that value in an earlier one.
    let mut barred = [0_u64; BLOCK + 1];
    for back in 1..=values.len().min(BLOCK) {
        barred[value_at(values, values.len() - back) as usize] |= (set >> back) as u64;
    }
    while values.len() < end {
        let (mut block, mut open) = ([V::narrow(0); BLOCK], u64::MAX);
        for (value, barred) in (0..=set.count_ones()).zip(&mut barred) {
            let (mut free, mut later) = (open & !*barred, 0);
            while free != 0 {
                let heap = free.trailing_zeros();
                block[heap as usize] = V::narrow(value);
                open &= !(1 << heap);
                free &= !((set as u64 | 1) << heap);
                later |= (set << heap >> BLOCK) as u64;
            }
            *barred = later;
        }
        values.extend_from_slice(&block[..BLOCK.min(end - values.len())]);
    }
}

#[cfg(test)]
mod tests {
    use super::{HeapGame, extend, set_of};

    #[test]
    fn the_layers_give_the_mex_from_any_heap_on() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..300 {
            let (most, share) = (random.usize(1..=64), 1 + round % 8);
            let set: Vec<_> =
                (1..most).filter(|_| random.usize(..8) < share).chain([most]).collect();
            let mut expected: Vec<u8> = Vec::new();
            for heap in 0..400 {
                let has = |value| set.iter().any(|&s| s <= heap && expected[heap - s] == value);
                expected.push((0..=64).find(|&value| !has(value)).unwrap());
            }
            let (bits, mut values) = (set_of(&HeapGame::subtraction(set)).unwrap(), Vec::new());
            while values.len() < expected.len() {
                let end = expected.len().min(values.len() + random.usize(1..150));
                extend::<u8>(bits, &mut values, end);
            }
            assert_eq!(values, expected, "{bits:b}");
        }
        assert_eq!(set_of(&HeapGame::subtraction(vec![1, 65])), None);
    }
}
