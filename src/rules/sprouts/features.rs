//! What the learned order is told of a land: small neighbourhoods and a few counts, each as a hash.

use super::colouring::mix;
use super::key::{self, DEAD, END_BOUNDARY, END_REGION, FIRST_LETTER, ONE, TWO, ZEROS};
use super::ruleset::Sprouts;
#[cfg(feature = "internals")]
use super::{line_order::LineOrder, shortcuts::Buffers};
use crate::rules::shortcuts::{FeatureList, Learned};
#[cfg(feature = "internals")]
use crate::rules::{MoveFeatures, Scratch};

const FEATURES: usize = 1 << 12;

impl Learned for Sprouts {
    fn weights(&self) -> &'static [u8] {
        include_bytes!("../../../data/orders/sprouts.bin")
    }

    fn feature_count(&self) -> usize {
        FEATURES
    }

    fn features(&self, land: &[u64], list: &mut FeatureList) {
        features(land, list);
    }

    #[cfg(feature = "internals")]
    fn order_moves(&self, weights: Vec<u8>, scratch: &mut Scratch) {
        scratch.get::<Buffers>().parents.order = LineOrder::new(weights.into());
    }

    #[cfg(feature = "internals")]
    fn moves(&self, land: &[u64], scratch: &mut Scratch) -> Vec<(u64, MoveFeatures)> {
        scratch.get::<Buffers>().parents.order.lines(land)
    }
}

/// The feature of one `family` that has this value. The first 64 are left to the search.
#[inline]
fn feature(family: u32, value: u32) -> u16 {
    ((mix(mix(value).wrapping_add(family)) >> (32 - FEATURES.ilog2())) as u16).max(64)
}

/// Six untouched spots more seldom change a value.
fn zeros_class(zeros: u32) -> u32 {
    if zeros < 12 { zeros } else { 6 + zeros % 6 }
}

fn features(land: &[u64], list: &mut FeatureList) {
    let bytes = key::bytes(land);
    // Lives are counted in halves, since each corner of a letter has half of one. For each letter,
    // the sum of the numbers of its two corners' regions.
    let (mut halves, mut sides, mut region) = ([0_u16; 256], [0_u8; 256], 0_u8);
    let (mut is_count, mut all_zeros, mut ones) = (false, 0, 0);
    for &byte in bytes {
        let own = [0, 0, 0, 0, 4, 2, 1, 1][usize::from(byte.min(FIRST_LETTER))];
        let count = u16::from(byte) * u16::from(is_count);
        halves[usize::from(region)] += if is_count { 6 * count } else { own };
        sides[usize::from(byte)] =
            sides[usize::from(byte)].wrapping_add(region * u8::from(!is_count));
        region = region.wrapping_add(u8::from(!is_count & (byte == END_REGION)));
        ones += u32::from(!is_count & (byte == ONE));
        (is_count, all_zeros) = (!is_count & (byte == ZEROS), all_zeros + u32::from(count));
    }
    let lives = halves[..region.into()].iter().map(|&halves| u32::from(halves)).sum::<u32>() / 2;
    let (touched, class) = (lives - 3 * all_zeros, zeros_class(all_zeros));
    list.extend([
        feature(0, lives.min(60)),
        feature(1, lives % 2 + 2 * class),
        feature(2, u32::from(region.min(12))),
        feature(12, touched.min(24) * 16 + class),
        feature(13, ((touched + u32::from(region)) % 4 * 16 + class) * 8 + ones.min(5)),
    ]);

    let (mut bytes, mut region) = (bytes.iter(), 0_u8);
    // Of the region: its zeros, its boundaries, and a hash of them. Of the boundary: the kinds of its
    // first and last corner, its length, and a hash of its pairs.
    let (mut zeros, mut boundaries, mut contents) = (0, 0, 0_u32);
    let (mut first, mut last, mut length, mut pairs) = (0, 0, 0, 0_u32);
    while let Some(&byte) = bytes.next() {
        let size = u32::from(halves[usize::from(region)]);
        let (is_large, pair) = (u32::from(size > 10), |a: u32, b: u32| 16 * a.min(b) + a.max(b));
        match byte {
            DEAD => break,
            ZEROS => zeros = bytes.next().map_or(0, |&count| count.into()),
            END_BOUNDARY => {
                pairs = pairs.wrapping_add(mix(pair(first, last) + 1));
                if length > 3 {
                    list.extend([
                        feature(3 + is_large, pair(first, last)),
                        feature(5, length.min(12)),
                    ]);
                } else if size > 7 {
                    list.push(feature(6 + u32::from(zeros > 0), pairs));
                }
                contents = contents.wrapping_add(mix(pairs));
                (boundaries, length, pairs) = (boundaries + 1, 0, 0);
            }
            END_REGION => {
                list.push(feature(14, (lives % 6 * 16 + zeros_class(zeros)) * 2 + size % 2));
                if size <= 7 {
                    list.push(feature(8, contents.wrapping_add(zeros)));
                } else {
                    let rest = size - 6 * zeros;
                    list.push(feature(9, zeros_class(zeros) * 32 + rest.min(20)));
                    list.push(feature(
                        10,
                        (zeros.min(1) * 8 + boundaries.min(6)) * 32 + rest.min(20),
                    ));
                    if zeros > 0 && rest <= 5 {
                        list.push(feature(11, contents.wrapping_add(zeros_class(zeros) % 6)));
                    }
                }
                (zeros, boundaries, contents, region) = (0, 0, 0, region.wrapping_add(1));
            }
            _ => {
                // A letter is told by the region of its other corner.
                let other = sides[usize::from(byte)].wrapping_sub(region);
                let beyond = u32::from(halves[usize::from(other)].min(9));
                let letter = if other == region { 10 } else { beyond };
                let kind = if byte > TWO { letter + 2 } else { u32::from(byte == ONE) };
                if length == 0 {
                    first = kind;
                } else {
                    pairs = pairs.wrapping_add(mix(pair(last, kind) + 1));
                    if size > 7 {
                        list.push(feature(3 + is_large, pair(last, kind)));
                    }
                }
                (last, length) = (kind, length + 1);
            }
        }
    }
}
