//! The packed form of a land: a byte for each symbol, padded with zeros to whole words.
//!
//! A region is an optional `ZEROS, count`, its boundaries each closed by `END_BOUNDARY`, and
//! `END_REGION`. Letters are numbered from `FIRST_LETTER` in order of first use.

use std::hint::select_unpredictable;

/// The most live spots in a land that is given as input. A spot yields at most two letters in the
/// rest of the game, so every follower has at most 240 letters, and 480 corners.
pub(crate) const MAX_SPOTS: u64 = 120;

/// One spot as a corner shows it: `ONE`, `TWO` or a letter.
pub(crate) type Symbol = u8;

/// Padding in a key; a spot that has no life left during a move.
pub(super) const DEAD: Symbol = 0;
pub(super) const END_REGION: u8 = 1;
pub(super) const END_BOUNDARY: u8 = 2;
pub(super) const ZEROS: u8 = 3;
/// A spot with two lives.
pub(crate) const ONE: Symbol = 4;
/// A spot with one life and one corner.
pub(crate) const TWO: Symbol = 5;
/// A letter is a spot with one life and two corners.
pub(crate) const FIRST_LETTER: Symbol = 6;

/// A region with this many zeros or more is a stand-in for what lies beyond a part. It has no
/// moves.
pub(crate) const STAND_IN: u8 = 200;

/// The number of zeros of a land that has nothing else.
pub(super) fn only_zeros(key: &[u64]) -> Option<u8> {
    if let [ZEROS, count, END_REGION, ..] = *bytes(key) { Some(count) } else { None }
}

pub(super) fn bytes(key: &[u64]) -> &[u8] {
    bytemuck::cast_slice(key)
}

/// What a key has in all its regions together.
pub(super) struct Totals {
    pub(super) lives: u64,
    pub(super) letters: u8,
}

pub(super) fn totals(key: &[u64]) -> Totals {
    let (mut lives, mut last_letter, mut is_count) = (0, TWO, false);
    for &byte in bytes(key) {
        let of_spot = 2 * u64::from(byte == ONE) + u64::from(byte == TWO);
        lives += select_unpredictable(is_count, 3 * u64::from(byte), of_spot);
        last_letter = last_letter.max(select_unpredictable(is_count, DEAD, byte));
        is_count = !is_count & (byte == ZEROS);
    }
    let letters = last_letter - TWO;
    Totals { lives: lives + u64::from(letters), letters }
}

pub(crate) fn lives(key: &[u64]) -> u64 {
    totals(key).lives
}

/// False only if no region has `count` zeros or more.
pub(super) fn may_have_zeros(key: &[u64], count: u8) -> bool {
    let pairs = bytes(key).iter().zip(bytes(key).iter().skip(1));
    pairs.fold(false, |found, (&byte, &next)| found | (byte == ZEROS) & (next >= count))
}
