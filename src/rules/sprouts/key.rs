//! The packed form of a land: a byte for each symbol, padded with zeros to whole words.
//!
//! A region is an optional `ZEROS, count`, its boundaries each closed by `END_BOUNDARY`, and
//! `END_REGION`. Letters are numbered from `FIRST_LETTER` in order of first use.

/// One spot as a corner shows it: `ONE`, `TWO` or a letter.
pub(crate) type Symbol = u8;

/// Padding in a key; a spot that has no life left during a move.
pub(crate) const DEAD: Symbol = 0;
pub(crate) const END_REGION: u8 = 1;
pub(crate) const END_BOUNDARY: u8 = 2;
pub(crate) const ZEROS: u8 = 3;
/// A spot with two lives.
pub(crate) const ONE: Symbol = 4;
/// A spot with one life and one corner.
pub(crate) const TWO: Symbol = 5;
/// A letter is a spot with one life and two corners.
pub(crate) const FIRST_LETTER: Symbol = 6;

pub(crate) fn bytes(key: &[u64]) -> &[u8] {
    bytemuck::cast_slice(key)
}

pub(crate) fn lives(key: &[u64]) -> u64 {
    let (mut lives, mut last_letter) = (0, TWO);
    let mut bytes = bytes(key).iter();
    while let Some(&byte) = bytes.next() {
        match byte {
            ZEROS => lives += 3 * bytes.next().map_or(0, |&count| u64::from(count)),
            ONE => lives += 2,
            TWO => lives += 1,
            _ => last_letter = last_letter.max(byte),
        }
    }
    lives + u64::from(last_letter - TWO)
}
