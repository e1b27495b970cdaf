//! The moves of a vector game.

use std::cmp::Reverse;
use std::fmt;
use std::hash::BuildHasher;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::wythoff::Wythoff;
use crate::rules::ruleset::{Flow, Notation, Prior, RulesId, Ruleset};
use crate::rules::sum::Sum;

pub(crate) const MAX_HEAPS: usize = 4;

/// The heaps of a position, and then zeros.
pub(crate) type Sizes = [u64; MAX_HEAPS];

pub(crate) fn padded(heaps: &[u64]) -> Sizes {
    std::array::from_fn(|place| heaps.get(place).copied().unwrap_or(0))
}

/// The prefix, and the sizes as in `3x5`.
#[inline]
pub(crate) fn spell_sizes(prefix: &str, sizes: &[u64]) -> String {
    let mut text = String::with_capacity(prefix.len() + 7 * sizes.len());
    text.push_str(prefix);
    for &size in sizes {
        text.push_str(itoa::Buffer::new().format(size));
        text.push('x');
    }
    text.pop();
    text
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Move {
    /// What it takes from each heap. A negative number adds, and the sum is positive.
    pub(crate) takes: [i64; MAX_HEAPS],
    /// Whether any positive multiple may be taken, as in `nx2n`.
    pub(crate) has_multiples: bool,
}

impl Move {
    /// The greatest multiple that these heaps allow, or 0.
    #[inline]
    pub(crate) fn most(self, heaps: &Sizes) -> u64 {
        let taken = heaps.iter().zip(self.takes).filter(|&(_, take)| take > 0);
        let mut taken = taken.map(|(&heap, take)| (heap, take.unsigned_abs()));
        if self.has_multiples {
            taken.map(|(heap, take)| heap / take).min().unwrap_or(0)
        } else {
            taken.all(|(heap, take)| heap >= take).into()
        }
    }

    /// What a multiple leaves, which is at most [`most`](Self::most). No heap passes the total.
    fn leaves(self, heaps: &Sizes, multiple: u64) -> Sizes {
        let taken = |place: usize| self.takes[place].cast_unsigned().wrapping_mul(multiple);
        std::array::from_fn(|place| heaps[place].wrapping_sub(taken(place)))
    }

    fn leads(self, from: &Sizes, to: &Sizes) -> bool {
        let place = self.takes.iter().position(|&take| take > 0).expect("it lowers the total");
        let multiple = from[place].saturating_sub(to[place]) / self.takes[place].unsigned_abs();
        (1..=self.most(from)).contains(&multiple) && self.leaves(from, multiple) == *to
    }

    pub(crate) fn spell(self, heaps: usize) -> String {
        let spell = |&take: &i64| match (take, self.has_multiples) {
            (0, _) | (_, false) => take.to_string(),
            (1, _) => "n".into(),
            (-1, _) => "-n".into(),
            _ => format!("{take}n"),
        };
        self.takes[..heaps].iter().map(spell).collect::<Vec<_>>().join("x")
    }
}

/// The ruleset. A key is the heaps, which are not all empty. If a move adds, their total fits a word.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VectorGame {
    pub(crate) heaps: usize,
    /// In one order, however they were listed.
    pub(crate) moves: Arc<[Move]>,
    /// Whether it has two heaps, which may be swapped.
    pub(crate) is_symmetric: bool,
    pub(crate) is_wythoff: bool,
}

impl VectorGame {
    pub(crate) fn new(heaps: usize, mut moves: Vec<Move>) -> Self {
        let touched = |step: &Move| step.takes.iter().filter(|&&take| take != 0).count();
        moves.sort_unstable_by_key(|step| (!step.has_multiples, touched(step), Reverse(*step)));
        moves.dedup();
        let has_image = |step: &Move| {
            moves.contains(&Move { takes: [step.takes[1], step.takes[0], 0, 0], ..*step })
        };
        let is_symmetric = heaps == 2 && moves.iter().all(has_image);
        let is_wythoff =
            heaps == 2 && moves == Wythoff::TAKES.map(|takes| Move { takes, has_multiples: true });
        Self { heaps, moves: moves.into(), is_symmetric, is_wythoff }
    }

    /// Whether some move adds to the heap at this place.
    pub(crate) fn adds_to(&self, place: usize) -> bool {
        self.moves.iter().any(|step| step.takes[place] < 0)
    }

    /// Whether every follower of these heaps has a key.
    pub(crate) fn admits(&self, heaps: &[u64]) -> bool {
        heaps.iter().try_fold(0_u64, |total, &heap| total.checked_add(heap)).is_some()
            || !(0..self.heaps).any(|place| self.adds_to(place))
    }

    /// The heaps, with the larger first if they may be swapped.
    pub(crate) fn sorted(&self, key: &[u64]) -> Sizes {
        match *key {
            [a, b] if self.is_symmetric => [a.max(b), a.min(b), 0, 0],
            _ => padded(key),
        }
    }

    /// Whether one move leads to a game that is the same as `option`.
    pub(crate) fn has_option(&self, key: &[u64], option: &Sum) -> bool {
        let (from, mut parts) = (padded(key), option.parts());
        let left = padded(parts.next().unwrap_or_default());
        let leads = |to: Sizes| self.moves.iter().any(|step| step.leads(&from, &to));
        parts.next().is_none()
            && (leads(left) || self.is_symmetric && leads([left[1], left[0], 0, 0]))
    }
}

impl fmt::Display for VectorGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_wythoff {
            return f.write_str("wythoff");
        }
        f.write_str("take")?;
        self.moves.iter().try_for_each(|step| write!(f, "/{}", step.spell(self.heaps)))
    }
}

impl Ruleset for VectorGame {
    type Scratch = Sum;

    fn id(&self) -> RulesId {
        RulesId::of_game(&self.to_string())
    }

    fn options(&self, key: &[u64], sum: &mut Sum, mut visit: impl FnMut(&Sum) -> Flow) -> Flow {
        let heaps = padded(key);
        for step in self.moves.iter() {
            for multiple in (1..=step.most(&heaps)).rev() {
                let left = step.leaves(&heaps, multiple);
                sum.clear();
                if left != Sizes::default() {
                    sum.push(&left[..self.heaps]);
                }
                visit(sum)?;
            }
        }
        Continue(())
    }

    #[allow(clippy::cast_precision_loss)]
    fn prior(&self, key: &[u64]) -> Prior {
        let total = key.iter().copied().fold(0, u64::saturating_add);
        let options = if self.moves[0].has_multiples { total } else { self.moves.len() as u64 };
        Prior::new(total, options as f32)
    }

    fn known_grundy(&self, key: &[u64]) -> Option<u64> {
        self.is_wythoff.then(|| Wythoff::known_grundy(key))?
    }
}

impl Notation for VectorGame {
    fn spell(&self, key: &[u64]) -> String {
        spell_sizes("", key)
    }

    fn is_same(&self, a: &[u64], b: &[u64]) -> bool {
        self.sorted(a) == self.sorted(b)
    }

    fn fingerprint(&self, key: &[u64]) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(self.sorted(key))
    }
}
