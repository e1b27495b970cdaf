//! Laws that give the value of every heap.

use std::ops::ControlFlow::Continue;

use super::formula::Formula;
use crate::rules::heap::{HeapGame, Spacing};
use crate::value::{Nimber, NimberSet};

/// G(n + `length`) = G(n) + `saltus` for all n ≥ `preperiod`, with the length and then the preperiod
/// as small as can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The length of the period.
    pub length: u64,
    /// The first heap from which the law holds.
    pub preperiod: u64,
    /// What the values gain in each period. The saltus is 0 if they repeat.
    pub saltus: u64,
}

impl Period {
    /// A period with the saltus 0.
    pub(crate) fn plain(length: u64, preperiod: u64) -> Self {
        Self { length, preperiod, saltus: 0 }
    }

    /// The value of any heap, if it is below 2⁶⁴. `first` gives those up to the end of the first period.
    #[inline]
    pub(crate) fn value(self, heap: u64, first: impl FnOnce(usize) -> u32) -> Option<u64> {
        let periods = heap.saturating_sub(self.preperiod) / self.length;
        let start = first((heap - periods * self.length) as usize);
        periods.checked_mul(self.saltus)?.checked_add(start.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Law {
    Period(Period),
    Formula(Formula),
}

impl Law {
    /// The law of a game that has one without a long search, and the values that it starts from.
    pub(crate) fn of(game: &HeapGame) -> Option<(Self, Vec<u32>)> {
        let coins = game.coins()?;
        if let Some(width) = coins.width() {
            return Some(Self::within(width, game));
        }
        let period = |preperiod, saltus| Self::Period(Period { length: 1, preperiod, saltus });
        let formula = |formula| (Self::Formula(formula), vec![0]);
        // To turn exactly K coins is to turn from 1 to K, after K − 1 heads with the value 0.
        let blanks = coins.least - 1;
        Some(match (coins.spacing, coins.least, coins.most) {
            (Spacing::Free, 1, Some(1)) => (period(1, 0), vec![0, 1]),
            (Spacing::Free, 1 | 2, Some(2)) => {
                (period(blanks.into(), 1), vec![0; coins.least.into()])
            }
            (Spacing::Free, 1 | 3, Some(3)) => formula(Formula::Odious { blanks }),
            (Spacing::Free, 1, None) => formula(Formula::Doubling),
            (Spacing::InARow, 1, None) => formula(Formula::Ruler),
            (Spacing::Equal, 3, Some(3)) => formula(Formula::Ternary),
            _ => return None,
        })
    }

    /// The period of a coin game whose moves lie within `width` places. There the values of
    /// `width` − 1 heads in a row settle the next, so once they repeat, all later values do.
    fn within(width: usize, game: &HeapGame) -> (Self, Vec<u32>) {
        let mut values = vec![0_u32];
        loop {
            let mut met = NimberSet::default();
            _ = game.options::<()>(values.len(), |left| {
                met.insert(Nimber(left.iter().fold(0, |all, &head| all ^ values[head]).into()));
                Continue(())
            });
            values.push(met.mex().0 as u32);
            let last = values.len().saturating_sub(width - 1);
            if let Some(first) = (1..last).find(|&head| values[head..].starts_with(&values[last..]))
            {
                let length = last - first;
                let differs = (0..first).rfind(|&head| values[head] != values[head + length]);
                let preperiod = differs.map_or(0, |head| head + 1);
                return (Self::Period(Period::plain(length as u64, preperiod as u64)), values);
            }
        }
    }

    /// As [`Period::value`].
    #[inline]
    pub(crate) fn value(self, heap: u64, first: impl FnOnce(usize) -> u32) -> Option<u64> {
        match self {
            Self::Period(period) => period.value(heap, first),
            Self::Formula(formula) => formula.value(heap),
        }
    }
}
