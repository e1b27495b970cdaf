//! A board as words.
//!
//! A board has a *plane* for each rank that is on it: the cards of that rank or a higher one. One
//! plane of up to 8 columns and 16 rows is just its one or two words. Any other key begins with the
//! number of planes, and each then takes as many words as the first.

use smallvec::SmallVec;

use super::bits::Bits;
use crate::rules::sum::Sum;

pub(super) const RANKS: usize = 4;

/// The words of each plane, from the lowest rank.
#[inline]
pub(super) fn planes(key: &[u64]) -> std::slice::Chunks<'_, u64> {
    match key {
        [count, words @ ..] if key.len() > 2 => words.chunks(words.len() / *count as usize),
        _ => key.chunks(2),
    }
}

/// The words of the first plane, which has all cards.
#[inline]
pub(super) fn cards(key: &[u64]) -> &[u64] {
    if key.len() > 2 { &key[1..=(key.len() - 1) / key[0].max(1) as usize] } else { key }
}

#[inline]
pub(super) fn count_cards(key: &[u64]) -> u32 {
    cards(key).iter().map(|word| word.count_ones()).sum()
}

/// The planes of a key. A rank that is not on the board has an empty plane.
pub(super) fn unpack<B: Bits>(key: &[u64]) -> [B; RANKS] {
    let mut planes = planes(key);
    std::array::from_fn(|_| planes.next().map_or(B::EMPTY, B::from_words))
}

#[inline]
pub(super) fn pack<B: Bits, const N: usize>(planes: [B; N], rows: u32, sum: &mut Sum) {
    if N == 1 && B::COLUMNS == 8 {
        let mut words = planes[0].words(rows);
        let key = [(); 2].map(|()| words.next().unwrap_or(0));
        return sum.push(&key[..B::ROWS as usize / 8]);
    }
    let planes = planes.iter().filter(|plane| !plane.is_empty());
    let mut key = SmallVec::<[u64; 16]>::from_slice(&[planes.clone().count() as u64]);
    key.extend(planes.flat_map(|plane| plane.words(rows)));
    sum.push(&key);
}

/// Evaluates the expression with the type `B` as the size of set that the key has.
macro_rules! in_its_size {
    ($key:expr, $B:ident => $body:expr) => {
        match $crate::rules::boards::key::cards($key).len() {
            1 => {
                type $B = u64;
                $body
            }
            2 => {
                type $B = u128;
                $body
            }
            3..=8 => {
                type $B = $crate::rules::boards::bits::Wide;
                $body
            }
            _ => {
                type $B = $crate::rules::boards::bits::Largest;
                $body
            }
        }
    };
}
pub(super) use in_its_size;
