//! Gives the keys of a position's simplest equal, as `replacer` and `canonical` do, but remembers.
//!
//! A quarter of a search's positions have the outline of one that it has just met. In most of the
//! others the light regions have an outline in which nothing could be replaced before.
#![allow(clippy::inline_always)] // A kernel gets its instruction set from the function it is inlined into.

use std::hash::BuildHasher;

use fearless_simd::{Simd, dispatch};
use rustc_hash::FxBuildHasher;

use super::canonical::Canonizer;
use super::equal_parts::EqualParts;
use super::lanes::Lanes;
use super::outline;
use super::reduced::Reduced;
use super::replacer::Replacer;
use crate::rules::sum::Sum;
use crate::runtime::machine::vector_level;
use crate::value::{Nimber, Play};

const ANSWERS: usize = 1 << 10;
const SETTLED: usize = 1 << 13;

/// The default is true: the empty outline is that of the position without regions.
#[derive(Clone, Default)]
struct Answer {
    outline: [u64; 6],
    lands: Sum,
    nimber: Nimber,
}

/// One thread's, for one kind of play. Each outline has one slot, and drives out what was there.
pub(super) struct Simplifier {
    parts: &'static EqualParts,
    replacer: Replacer,
    results: [Box<Reduced>; 2],
    answers: Vec<Answer>,
    /// Outlines of light regions in which no part can be replaced, as none can in the empty one.
    settled: Vec<[u64; 2]>,
}

#[inline]
fn slot<const WORDS: usize>(outline: [u64; WORDS], slots: usize) -> usize {
    let hash = outline.iter().fold(0, |hash: u64, word| {
        (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    (hash >> (u64::BITS - slots.ilog2())) as usize
}

impl Simplifier {
    pub(super) fn new(play: Play) -> Self {
        let (replacer, results) = Default::default();
        let (answers, settled) = (vec![Answer::default(); ANSWERS], vec![[0; 2]; SETTLED]);
        Self { parts: EqualParts::of(play), replacer, results, answers, settled }
    }

    /// The lands of an equal position in which no part can be replaced, and the nimber beside them.
    pub(super) fn pack<'a>(
        &'a mut self,
        position: &Reduced,
        canonizer: &'a mut Canonizer,
    ) -> (&'a Sum, Nimber) {
        dispatch!(vector_level(), simd => self.pack_with(simd, position, canonizer))
    }

    #[inline(always)]
    fn pack_with<'a, S: Simd>(
        &'a mut self,
        simd: S,
        position: &Reduced,
        canonizer: &'a mut Canonizer,
    ) -> (&'a Sum, Nimber) {
        let Some(lanes) = Lanes::of(simd, position) else {
            let (simplest, nimber) =
                self.replacer.simplify(position, self.parts, &mut self.results);
            return (canonizer.pack(simplest), Nimber(nimber.into()));
        };
        let outline = outline::whole(&lanes, position);
        let answer = &mut self.answers[slot(outline, ANSWERS)];
        if answer.outline != outline {
            let [result, spare] = &mut self.results;
            let (mut position, mut lanes, mut nimber) = (position, Some(lanes), 0);
            loop {
                let light = match &lanes {
                    Some(lanes) => Some(outline::of_light_regions(lanes)),
                    None => None,
                };
                if light.is_some_and(|light| self.settled[slot(light, SETTLED)] == light) {
                    break;
                }
                let Some((_, more)) = self.replacer.step(position, self.parts, spare) else {
                    if let Some(light) = light {
                        self.settled[slot(light, SETTLED)] = light;
                    }
                    break;
                };
                std::mem::swap(result, spare);
                (position, nimber) = (&**result, nimber ^ more);
                lanes = Lanes::of(simd, position);
            }
            std::mem::swap(&mut answer.lands, canonizer.pack_lanes(position, lanes.as_ref()));
            (answer.outline, answer.nimber) = (outline, Nimber(nimber.into()));
        }
        (&answer.lands, answer.nimber)
    }
}
