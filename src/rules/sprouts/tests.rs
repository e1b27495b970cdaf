//! The shortcuts of the search, against plain recursion on the literal options.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow::Continue;

use fastrand::Rng;

use super::canonical::Canonizer;
use super::moves::Drafter;
use super::parent::Parent;
use super::reduced::Reduced;
use super::{Mover, Name, Sprouts, key};
use crate::rules::erased::Scratch;
use crate::rules::ruleset::Notation;
use crate::rules::shortcuts::Shortcuts;
use crate::rules::sum::Sum;
use crate::value::{Nimber, Play};

type Lands = Vec<Vec<u64>>;

fn lands(sum: &Sum) -> Lands {
    let mut lands: Lands = sum.parts().map(Vec::from).collect();
    lands.sort();
    lands
}

/// The definition of the Grundy value of some lands beside two nim heaps.
#[derive(Default)]
struct Twin {
    mover: Mover,
    options: BTreeMap<Vec<u64>, BTreeSet<Lands>>,
    values: BTreeMap<(bool, Lands, [u64; 2]), u64>,
}

impl Twin {
    fn options(&mut self, land: &[u64]) -> BTreeSet<Lands> {
        let list = || {
            let mut options = BTreeSet::new();
            _ = self.mover.options_from(land, 0, |_, option| {
                options.insert(lands(option));
                Continue(())
            });
            options
        };
        self.options.entry(land.into()).or_insert_with(list).clone()
    }

    fn value(&mut self, play: Play, sum: &Lands, heaps: [u64; 2]) -> u64 {
        let known = (play == Play::Misere, sum.clone(), heaps);
        if let Some(&value) = self.values.get(&known) {
            return value;
        }
        let mut met = BTreeSet::new();
        for (place, land) in sum.iter().enumerate() {
            for option in self.options(land) {
                let mut after = [&sum[..place], &option, &sum[place + 1..]].concat();
                after.sort();
                met.insert(self.value(play, &after, heaps));
            }
        }
        met.extend((0..heaps[0]).map(|left| self.value(play, sum, [left, heaps[1]])));
        met.extend((0..heaps[1]).map(|left| self.value(play, sum, [heaps[0], left])));
        let has_ended = met.is_empty() && play == Play::Misere;
        let mex = (u64::from(has_ended)..=met.len() as u64 + 1).find(|k| !met.contains(k));
        *self.values.entry(known).or_insert(mex.unwrap())
    }

    /// A land of a bounded number of lives, from a random game.
    fn random_land(&mut self, random: &mut Rng, lives: u64) -> Vec<u64> {
        let mut land = lands(self.mover.canonical(&Name::S(random.u8(4..8)).land())).remove(0);
        while key::lives(&land) > lives {
            let option = random.choice(self.options(&land)).unwrap();
            land = option.into_iter().max_by_key(|land| key::lives(land)).unwrap();
        }
        land
    }
}

/// The lands of some random games, in which the largest land is played on.
pub(super) fn random_lands(seed: u64) -> Lands {
    let (mut random, mut twin, mut met) = (Rng::with_seed(seed), Twin::default(), Lands::new());
    for _ in 0..20 {
        let mut sum = lands(twin.mover.canonical(&Name::S(random.u8(4..14)).land()));
        while let Some(land) = sum.into_iter().max_by_key(|land| key::lives(land)) {
            sum = random.choice(twin.options(&land)).unwrap();
            met.push(land);
        }
    }
    met
}

/// Visits each option of some [random lands](random_lands), not yet packed.
pub(super) fn each_draft(seed: u64, mut visit: impl FnMut(&Reduced, &mut Canonizer)) {
    let (mut parent, mut drafter) = <(Parent, Drafter)>::default();
    for land in random_lands(seed) {
        parent.load(&land);
        _ = drafter.drafts_from(&parent, 0, |_, option, canonizer| {
            visit(option, canonizer);
            Continue(())
        });
    }
}

/// Stores hold these keys. The order of the options is learned, and so the digest ignores it.
#[test]
fn the_keys_of_options_never_change() {
    let (mut digest, mut scratch) = (0_u64, Scratch::default());
    for (land, play) in random_lands(4).iter().zip(Play::BOTH.into_iter().cycle()) {
        let mut add = |sum: &Sum, heap: Nimber| {
            let bytes: Vec<u8> = sum.parts().flat_map(key::bytes).copied().collect();
            digest = digest.wrapping_add(xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, heap.0));
            Continue(())
        };
        _ = Sprouts.equal_options(land, play, 0, &mut scratch, &mut |_, sum, heap| add(sum, heap));
        Sprouts.relatives(land, play, &mut scratch, &mut add);
    }
    assert_eq!(digest, 10_794_158_399_879_067_740);
}

#[test]
fn a_land_and_its_simplest_equal_have_the_same_values_beside_nim_heaps() {
    let (mut random, mut twin, mut scratch) =
        (Rng::with_seed(1), Twin::default(), Scratch::default());
    let mut replaced = BTreeMap::<_, u32>::new();
    for _ in 0..250 {
        let land = twin.random_land(&mut random, 9);
        for (play, beside) in [(Play::Normal, 0), (Play::Misere, 0), (Play::Misere, 2)] {
            let Some((simplest, Nimber(heap))) = Sprouts.simplest(&land, play, &mut scratch) else {
                continue;
            };
            let simplest = simplest.to_vec();
            assert!(key::lives(&simplest) <= key::lives(&land));
            assert!(Sprouts.simplest(&simplest, play, &mut scratch).is_none());
            let literal = twin.value(play, &vec![land.clone()], [beside, 0]);
            assert_eq!(literal, twin.value(play, &vec![simplest], [beside, heap]), "{land:x?}");
            *replaced.entry((play == Play::Misere, heap > 0)).or_default() += 1;
        }
    }
    assert!(replaced.len() == 4 && replaced.values().all(|&count| count >= 5), "{replaced:?}");
}

#[test]
fn the_options_of_a_search_have_the_values_of_the_literal_ones_and_can_be_made_singly() {
    let (mut random, mut twin, mut scratch) =
        (Rng::with_seed(2), Twin::default(), Scratch::default());
    for turn in 0..80 {
        let (land, play) =
            (twin.random_land(&mut random, 9), [Play::Normal, Play::Misere][turn % 2]);
        let mut from = |first| {
            let mut options = Vec::new();
            _ = Sprouts.equal_options(
                &land,
                play,
                first,
                &mut scratch,
                &mut |number, sum, heap| {
                    options.push((number, lands(sum), heap.0));
                    Continue(())
                },
            );
            options
        };
        let all = from(0);
        let first = random.usize(..all.len());
        assert_eq!(from(first as u64), all[first..]);

        for (number, sum, heap) in &all {
            let parts = Sprouts.literal_option(&land, *number, &mut scratch).unwrap();
            let mut literal: Lands = parts.into_iter().map(Vec::from).collect();
            literal.sort();
            assert_eq!(twin.value(play, &literal, [0, 0]), twin.value(play, sum, [*heap, 0]));
        }

        let mut literal = Vec::new();
        _ = Mover::default().options_from(&land, 0, |_, option| {
            literal.push(twin.value(play, &lands(option), [0, 0]));
            Continue(())
        });
        let mut equal: Vec<_> =
            all.iter().map(|(_, sum, heap)| twin.value(play, sum, [*heap, 0])).collect();
        literal.sort_unstable();
        equal.sort_unstable();
        assert_eq!(literal, equal, "{land:x?}");
    }
}

/// `1A.2` equals `22aAa`, which has one more letter.
#[test]
fn replacements_end_before_the_letters_run_out() {
    let mut scratch = Scratch::default();
    for count in [20, 24, 25, 30, 40] {
        let hinges: Vec<_> = (26..26 + count).map(|letter| format!("n({letter})")).collect();
        let parts = hinges.iter().map(|hinge| format!("|1{hinge}.2"));
        let text: String = hinges.iter().cloned().chain(parts).collect();
        let land = Sprouts.parse(&text).unwrap();
        for play in Play::BOTH {
            let simplest = Sprouts.simplest(&land, play, &mut scratch).unwrap().0.to_vec();
            assert!(key::totals(&simplest).letters > key::totals(&land).letters);
            assert!(!Sprouts.replacements(&land, play, &mut scratch).is_empty());
            let walk = Sprouts.equal_options(&land, play, 0, &mut scratch, &mut |_, sum, _| {
                assert!(sum.parts().map(key::lives).sum::<u64>() < key::lives(&land));
                Continue(())
            });
            assert!(walk.is_continue());
        }
    }
}

/// A store may hold any words as a key.
#[test]
fn a_key_that_is_no_land_is_not_simplified_with_a_panic() {
    let (mut random, mut twin, mut scratch) =
        (Rng::with_seed(3), Twin::default(), Scratch::default());
    let mut simplified = 0;
    for _ in 0..40 {
        let land = twin.random_land(&mut random, 11);
        for _ in 0..200 {
            let mut words = land.clone();
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
            bytes.swap(random.usize(..bytes.len()), random.usize(..bytes.len()));
            bytes[random.usize(..bytes.len())] ^= random.u8(..8) * u8::from(random.bool());
            simplified += u32::from(Sprouts.simplest(&words, Play::Normal, &mut scratch).is_some());
        }
    }
    assert!(simplified > 100, "{simplified}");
}
