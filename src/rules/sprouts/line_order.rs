//! The learned order of a land's lines. A couple that is won needs only one option that is known to
//! be lost, so the lines that most often give one come first.
//!
//! A line's score is the sum of the weights of its features.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use super::key::{FIRST_LETTER, ONE};
use super::lines::{End, Line};
use super::parent::Parent;
use crate::rules::shortcuts::{MOVE_WEIGHTS, MoveFeatures};

/// Scores are sorted into this many tiers, each as wide as `TIER_WIDTH`.
const TIERS: usize = 32;
const TIER_WIDTH: i16 = 4;

/// The kinds of corners. Any other letter has one from 4 to 8, by the lives of its other region.
const UNTOUCHED: u8 = 0;
const OF_TWO_LIVES: u8 = 1;
const OF_ONE_LIFE: u8 = 2;
const WITHIN_REGION: u8 = 3;

pub(super) struct LineOrder {
    /// An `i8` for each feature.
    weights: Cow<'static, [u8]>,
    corners: Vec<Corner>,
    /// For each region: its lives up to 9, or 10 or 11 if it has untouched spots.
    classes: Vec<u8>,
    scored: Vec<(Line, i16)>,
}

/// What the features say of one end of a line.
#[derive(Clone, Copy, Default)]
struct Corner {
    kind: u8,
    /// The region of a letter's other corner, plus 1.
    beyond: u8,
    /// The features of its neighbours and of its place, in a join. A split has the next ones.
    features: [u16; 2],
}

/// The even feature of one `family` that has these small values.
#[inline]
fn feature<const N: usize>(family: u32, values: [u8; N]) -> u16 {
    let packed = values.into_iter().fold(family, |all, value| all << 4 | u32::from(value));
    let mixed = packed.wrapping_mul(0x9e37_79b1);
    (mixed >> (32 - MOVE_WEIGHTS.ilog2())) as u16 & !1
}

impl Default for LineOrder {
    fn default() -> Self {
        Self::new(include_bytes!("../../../data/orders/sprouts-lines.bin").into())
    }
}

impl LineOrder {
    pub(super) fn new(weights: Cow<'static, [u8]>) -> Self {
        Self { weights, corners: Vec::new(), classes: Vec::new(), scored: Vec::new() }
    }

    /// Replaces the lines of a parent that has just been loaded by their sorted [pieces](Self::pieces).
    pub(super) fn sort(&mut self, parent: &mut Parent) {
        self.survey(parent);
        let weights: &[u8; MOVE_WEIGHTS] =
            self.weights[..].try_into().expect("the weights are whole");
        let (mut scored, mut best) = (std::mem::take(&mut self.scored), i16::MIN);
        scored.clear();
        for &line in &parent.lines.list {
            self.pieces(parent, line, |piece, features| {
                let weight = |at| i16::from(weights[usize::from(at) % MOVE_WEIGHTS].cast_signed());
                let score = features.into_iter().map(weight).sum();
                best = best.max(score);
                scored.push((piece, score));
            });
        }
        let tier =
            |score: i16| usize::from(((best - score) / TIER_WIDTH).cast_unsigned()).min(TIERS - 1);
        let mut starts = [0_u32; TIERS + 1];
        scored.iter().for_each(|&(_, score)| starts[tier(score) + 1] += 1);
        (0..TIERS).for_each(|tier| starts[tier + 1] += starts[tier]);
        let list = &mut parent.lines.list;
        list.extend(scored[list.len()..].iter().map(|&(line, _)| line));
        for &(line, score) in &scored {
            let start = &mut starts[tier(score)];
            list[*start as usize] = line;
            *start += 1;
        }
        self.scored = scored;
    }

    /// Describes the regions and the corners.
    fn survey(&mut self, parent: &Parent) {
        let (land, Self { corners, classes, .. }) = (&parent.land, self);
        corners.clear();
        classes.clear();
        for (number, (region, &lives)) in land.regions.iter().zip(&parent.lives).enumerate() {
            let class = if region.zeros > 0 { 9 + region.zeros.min(2) } else { lives.min(9) as u8 };
            classes.push(class);
            for (place, walk) in land.boundaries_of(region).enumerate() {
                let start = corners.len();
                corners.extend(walk.iter().map(|&symbol| {
                    let is_letter = symbol >= FIRST_LETTER;
                    let beyond =
                        select_unpredictable(is_letter, parent.beyond(symbol, number), number);
                    let shared = 2 + parent.lives[beyond].min(6) as u8;
                    let letter = select_unpredictable(beyond == number, WITHIN_REGION, shared);
                    let own = select_unpredictable(symbol == ONE, OF_TWO_LIVES, OF_ONE_LIFE);
                    Corner {
                        kind: select_unpredictable(is_letter, letter, own),
                        beyond: select_unpredictable(is_letter, (beyond as u8).wrapping_add(1), 0),
                        features: [0; 2],
                    }
                }));
                let (walk, length) = (&mut corners[start..], walk.len());
                let mut before = walk[length - 1].kind;
                for at in 0..length {
                    let (kind, after) =
                        (walk[at].kind, walk[if at + 1 < length { at + 1 } else { 0 }].kind);
                    let (least, most) = (before.min(after), before.max(after));
                    walk[at].features = [
                        feature(1, [kind, length.min(5) as u8, least, most, u8::from(class > 3)]),
                        feature(2, [0, 0, place.min(2) as u8, at.min(5) as u8, class]),
                    ];
                    before = kind;
                }
            }
        }
    }

    /// Visits a line of the parent that was surveyed last, with its features. The first and the last way
    /// to share out a split each become a line of their own, since they leave one side nearly empty.
    /// An even split has only the first, since its last is a fair share.
    #[inline]
    fn pieces(&self, parent: &Parent, line: Line, mut visit: impl FnMut(Line, MoveFeatures)) {
        let (land, class) = (&parent.land, self.classes[usize::from(line.region)]);
        // An untouched spot has no place on a boundary, and the feature 0 stands for that.
        let untouched =
            Corner { kind: UNTOUCHED, beyond: 0, features: [feature(3, [class; 5]), 0] };
        let corner = |end: End| {
            end.place().map_or(untouched, |(boundary, at)| self.corners[land.start(boundary) + at])
        };
        let [a, b] = line.ends.map(corner);
        // The corners that a split leaves on each side, up to 4; 5 for a line from a spot to itself.
        let [inner, outer] = match line.ends.map(End::place) {
            [Some((boundary, from)), Some((_, to))] if line.is_split => {
                let outer = land.boundary(boundary).len() - 1 - (to - from);
                [if from == to { 5 } else { (to - from - 1).min(4) as u8 }, outer.min(4) as u8]
            }
            _ => [0; 2],
        };
        let (least, most) = (a.kind.min(b.kind), a.kind.max(b.kind));
        let (short, long) = (inner.min(outer), inner.max(outer));
        let is_parallel = u8::from((a.beyond == b.beyond) & (a.beyond > 0));
        let features = |share, bare| {
            let all = [
                a.features[0],
                a.features[1],
                b.features[0],
                b.features[1],
                feature(4, [0, 0, least, most, class]),
                feature(5, [least, most, is_parallel, short, long]),
                feature(6, [short, long, share, bare, class.min(10)]),
            ];
            all.map(|feature| feature + u16::from(line.is_split))
        };
        if line.options == 1 {
            return visit(line, features(0, 0));
        }
        visit(Line { options: 1, ..line }, features(1, inner));
        let has_last = !line.is_even && line.options < u64::MAX;
        let middle = line.options - 1 - u64::from(has_last);
        if middle > 0 {
            visit(Line { options: middle, skipped: 1, ..line }, features(2, 0));
        }
        if has_last {
            visit(Line { options: 1, skipped: line.options - 1, ..line }, features(1, outer));
        }
    }

    /// The number of options and the features of each line of the land, in the order of the search.
    #[cfg(feature = "internals")]
    pub(super) fn lines(&mut self, key: &[u64]) -> Vec<(u64, MoveFeatures)> {
        let (mut parent, mut pieces) = (Parent::default(), Vec::new());
        parent.load(key);
        self.survey(&parent);
        for &line in &parent.lines.list {
            self.pieces(&parent, line, |piece, features| pieces.push((piece, features)));
        }
        self.sort(&mut parent);
        let described = |line: &Line| pieces.iter().find(|(piece, _)| piece == line);
        let sorted = parent.lines.list.iter().filter_map(described);
        sorted.map(|&(line, features)| (line.options, features)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow::Continue;

    use super::*;
    use crate::rules::sprouts::moves::Drafter;
    use crate::rules::sprouts::tests::random_lands;

    fn options(parent: &Parent, first: usize) -> Vec<Vec<Vec<u64>>> {
        let mut options = Vec::new();
        _ = Drafter::default().drafts_from(parent, first as u64, |number, option, canonizer| {
            assert_eq!(number as usize, first + options.len());
            options.push(canonizer.pack(option).parts().map(Vec::from).collect());
            Continue(())
        });
        options
    }

    #[test]
    fn any_weights_give_each_option_once_and_from_any_number_on() {
        let (mut random, mut parent) = (fastrand::Rng::with_seed(5), Parent::default());
        let weights = std::iter::repeat_with(|| random.u8(..)).take(MOVE_WEIGHTS).collect();
        let mut orders = [LineOrder::default(), LineOrder::new(weights)];
        let (mut moved, mut parted) = (0, 0);
        for (turn, land) in (5..10).flat_map(random_lands).enumerate() {
            parent.load(&land);
            let mut plain = options(&parent, 0);
            orders[turn % 2].sort(&mut parent);
            let mut sorted = options(&parent, 0);
            let first = random.usize(..=sorted.len());
            assert_eq!(options(&parent, first), sorted[first..]);
            moved += usize::from(sorted != plain);
            parted += usize::from(parent.lines.list.iter().any(|line| line.skipped > 4));
            plain.sort();
            sorted.sort();
            assert_eq!(sorted, plain, "{land:x?}");
        }
        assert!(moved > 100 && parted > 20, "{moved} {parted}");
    }
}
