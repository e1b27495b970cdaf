//! Gives the keys of a position's simplest equal, with two caches before the replacer.
//!
//! A quarter of a search's positions have the outline of one that it has just met. In many
//! others, the light regions have an outline in which the replacer has already found nothing.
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

/// The slots of the caches, which take about 256 KB in all.
const ANSWERS: usize = 1 << 10;
const SETTLED: usize = 1 << 13;

/// What a position with this outline equals. The default is right for the one without regions.
#[derive(Clone, Default)]
struct Answer {
    outline: [u64; 6],
    lands: Sum,
    nimber: Nimber,
}

/// One thread's caches for one kind of play. An outline drives out what was in its slot.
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
    FxBuildHasher.hash_one(outline) as usize % slots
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
            let light = outline::of_light_regions(&lanes);
            let settled = &mut self.settled[slot(light, SETTLED)];
            let (simplest, nimber) = if *settled == light {
                (position, 0)
            } else {
                self.replacer.simplify(position, self.parts, &mut self.results)
            };
            let lands = if std::ptr::eq(simplest, position) {
                *settled = light;
                canonizer.pack_lanes(position, &lanes)
            } else {
                canonizer.pack(simplest)
            };
            std::mem::swap(&mut answer.lands, lands);
            (answer.outline, answer.nimber) = (outline, Nimber(nimber.into()));
        }
        (&answer.lands, answer.nimber)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::sprouts::lanes::has_shuffles;
    use crate::rules::sprouts::tests::each_draft;

    impl Simplifier {
        /// 0 if the answer is cached, 1 if the light regions are, 2 if neither, 3 without lanes.
        fn path<S: Simd>(&self, simd: S, position: &Reduced) -> usize {
            let Some(lanes) = Lanes::of(simd, position) else { return 3 };
            let (whole, light) =
                (outline::whole(&lanes, position), outline::of_light_regions(&lanes));
            if self.answers[slot(whole, ANSWERS)].outline == whole {
                return 0;
            }
            if light != [0; 2] && self.settled[slot(light, SETTLED)] == light { 1 } else { 2 }
        }
    }

    #[test]
    fn the_caches_give_what_the_replacer_and_the_canonizer_do() {
        for play in Play::BOTH {
            let (mut simplifier, mut paths) = (Simplifier::new(play), [0; 4]);
            let (mut replacer, mut results) = <(Replacer, [Box<Reduced>; 2])>::default();
            each_draft(2, |position, canonizer| {
                paths[dispatch!(vector_level(), simd => simplifier.path(simd, position))] += 1;
                let (simplest, heap) =
                    replacer.simplify(position, EqualParts::of(play), &mut results);
                let plain = canonizer.pack(simplest).clone();
                let (lands, nimber) = simplifier.pack(position, canonizer);
                assert!(lands.parts().eq(plain.parts()) && nimber == Nimber(heap.into()));
            });
            let are_taken = paths.iter().all(|&count| count > 300);
            assert!(are_taken || !has_shuffles(vector_level()), "{paths:?}");
        }
    }
}
