//! A guess at the work that a search spends on a land.

use super::key::{self, DEAD, END_BOUNDARY, END_REGION, ONE, TWO, ZEROS};
use crate::rules::ruleset::Prior;

/// The logarithm of the factor by which each letter multiplies the work, beside the options that it
/// gives. It was chosen by trial, as the constants of the search were.
const PER_LETTER: f32 = 0.115;

pub(super) fn prior(key: &[u64]) -> Prior {
    // Of the current region: the ways to share out its boundaries, and its pairs within a boundary.
    let (mut zeros, mut corners, mut ways, mut pairs, mut len) = (0.0_f32, 0.0, 0.5_f32, 0.0, 0.0);
    let (mut bytes, mut options) = (key::bytes(key).iter(), 0.0_f32);
    // Each corner of a letter has half of its life.
    let (mut lives, mut halves) = (0, 0_u16);
    while let Some(&byte) = bytes.next() {
        match byte {
            DEAD => break,
            ZEROS => {
                let count = bytes.next().copied().unwrap_or(0);
                (zeros, lives) = (count.into(), lives + 3 * u64::from(count));
            }
            END_BOUNDARY => {
                (corners, pairs) = (corners + len, pairs + len * len / 2.0);
                (ways, len) = ((2.0 * ways).min(1e12), 0.0);
            }
            END_REGION => {
                let splits = (pairs + zeros.min(1.0)) * ways * (1.25 * zeros + 1.0);
                options += splits + zeros.min(1.0) * corners + corners * corners / 2.0 - pairs;
                (zeros, corners, ways, pairs) = (0.0, 0.0, 0.5, 0.0);
            }
            _ => {
                lives += 2 * u64::from(byte == ONE) + u64::from(byte == TWO);
                (len, halves) = (len + 1.0, halves + u16::from(byte > TWO));
            }
        }
    }
    let (letters, prior) = (halves / 2, Prior::new(lives + u64::from(halves / 2), options));
    Prior { breadth: prior.options * (PER_LETTER * f32::from(letters)).exp(), ..prior }
}
