//! What a search may assume of Sprouts: that small parts can be replaced by equal ones.

use std::ops::ControlFlow::Break;

use super::equal_parts::EqualParts;
use super::key;
use super::land::Land;
use super::moves::Drafter;
use super::recent::RecentParents;
use super::reduced::Reduced;
use super::replacer::{self, Replacer};
use super::ruleset::Sprouts;
use super::simplifier::Simplifier;
use crate::rules::erased::Scratch;
use crate::rules::ruleset::Flow;
use crate::rules::shortcuts::{Replacement, Shortcuts};
use crate::rules::sum::Sum;
use crate::value::{Nimber, Play};

#[derive(Default)]
pub(super) struct Buffers {
    land: Land,
    pub(super) parents: RecentParents,
    drafter: Drafter,
    replacer: Replacer,
    results: [Box<Reduced>; 2],
    simplifiers: [Option<Simplifier>; 2],
}

fn simplifier(simplifiers: &mut [Option<Simplifier>; 2], play: Play) -> &mut Simplifier {
    simplifiers[play as usize].get_or_insert_with(|| Simplifier::new(play))
}

impl Shortcuts for Sprouts {
    fn equal_options(
        &self,
        key: &[u64],
        play: Play,
        first: u64,
        scratch: &mut Scratch,
        visit: &mut dyn FnMut(u64, &Sum, Nimber) -> Flow,
    ) -> Flow {
        let Buffers { parents, drafter, simplifiers, .. } = scratch.get();
        let sorted = parents.get(key);
        let mut simplifier = sorted.may_simplify.then(|| simplifier(simplifiers, play));
        drafter.drafts_from(&sorted.parent, first, |number, option, canonizer| {
            let (lands, nimber) = match &mut simplifier {
                Some(simplifier) => simplifier.pack(option, canonizer),
                None => (&*canonizer.pack(option), Nimber::ZERO),
            };
            visit(number, lands, nimber)
        })
    }

    fn literal_option(
        &self,
        key: &[u64],
        number: u64,
        scratch: &mut Scratch,
    ) -> Option<Vec<Box<[u64]>>> {
        let (Buffers { parents, drafter, .. }, mut found) = (scratch.get(), None);
        let parent = &parents.get(key).parent;
        _ = drafter.drafts_from(parent, number, |_, option, canonizer| {
            found = Some(canonizer.pack(option).parts().map(Box::from).collect());
            Break(())
        });
        found
    }

    fn simplest<'s>(
        &self,
        key: &[u64],
        play: Play,
        scratch: &'s mut Scratch,
    ) -> Option<(&'s [u64], Nimber)> {
        let Buffers { land, drafter, replacer, results, .. } = scratch.get();
        land.unpack(key);
        // A part and the rest are two regions at least.
        if land.regions.len() < 2 || !replacer::takes(key) || !land.has_paired_letters() {
            return None;
        }
        let (position, canonizer) = drafter.reduce(land);
        let (simplest, nimber) = replacer.simplify(position, EqualParts::of(play), results);
        if std::ptr::eq(simplest, position) {
            return None;
        }
        let mut lands = canonizer.pack(simplest).parts();
        Some((lands.next().filter(|_| lands.next().is_none())?, Nimber(nimber.into())))
    }

    /// Six untouched spots fewer in a region seldom change a value, as the authors of GLOP saw.
    fn relatives(
        &self,
        key: &[u64],
        play: Play,
        scratch: &mut Scratch,
        visit: &mut dyn FnMut(&Sum, Nimber) -> Flow,
    ) {
        const PERIOD: u8 = 6;
        if !key::may_have_zeros(key, PERIOD) || !replacer::takes(key) {
            return;
        }
        let Buffers { land, drafter, simplifiers, .. } = scratch.get();
        land.unpack(key);
        for region in 0..land.regions.len() {
            let zeros = land.regions[region].zeros;
            let Some(fewer) = zeros.checked_sub(PERIOD) else { continue };
            land.regions[region].zeros = fewer;
            let (position, canonizer) = drafter.reduce(land);
            let (lands, nimber) = simplifier(simplifiers, play).pack(position, canonizer);
            if visit(lands, nimber).is_break() {
                return;
            }
            land.regions[region].zeros = zeros;
        }
    }

    fn replacements(&self, key: &[u64], play: Play, scratch: &mut Scratch) -> Vec<Replacement> {
        let Buffers { land, drafter, replacer, results: [result, last], .. } = scratch.get();
        let mut steps = Vec::new();
        land.unpack(key);
        let literal = drafter.reduce(land).0;
        while replacer::takes(key) {
            let position = if steps.is_empty() { literal } else { &*last };
            let Some((gone, nimber)) = replacer.step(position, EqualParts::of(play), result) else {
                break;
            };
            let (kept, part): (Vec<_>, Vec<_>) =
                (0..position.counts.regions).partition(|region| gone >> region & 1 == 0);
            steps.push(Replacement {
                kept: kept.len(),
                before: position.spelled(kept.into_iter().chain(part)),
                after: result.spelled(0..result.counts.regions),
                nimber: Nimber(nimber.into()),
            });
            std::mem::swap(result, last);
        }
        steps
    }
}
