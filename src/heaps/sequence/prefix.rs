//! The part of a Grundy sequence that is known.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::saltus::{apparent_saltus, has_theorem};
use super::statistics::{SparseSpace, Statistics, space_to};
use super::values::{Stored, first_largest, long, with_any_values, with_values};
use crate::heaps::recurrence::{Law, Period};
use crate::rules::heap::HeapGame;
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

/// The Grundy values of a game's heaps, from heap 0 on.
///
/// ```
/// let kayles = nimtab::Solver::new()?.sequence(&"0.77".parse()?, 1000)?;
/// let period = kayles.period().unwrap();
/// assert_eq!((period.length, period.preperiod), (12, 71));
/// assert_eq!(kayles.grundy(1_000_000_000_000), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Sequence {
    /// The values are shared with the solver, and may go further than `heaps`.
    values: Arc<Stored>,
    heaps: usize,
    /// The period or the formula that gives every value.
    law: Option<Law>,
    computed_to: u64,
}

impl Sequence {
    /// The first `heaps` values, for a caller that asked for the heaps up to `max`.
    pub(super) fn new(values: &Arc<Stored>, heaps: usize, law: Option<Law>, max: u64) -> Self {
        if heaps == 0 {
            return Self::of_heap_0();
        }
        let is_formula = matches!(law, Some(Law::Formula(_)));
        let computed_to = if is_formula { max } else { heaps as u64 - 1 };
        Self { values: Arc::clone(values), heaps, law, computed_to }
    }

    /// Heap 0 has no move, in any game.
    pub(super) fn of_heap_0() -> Self {
        Self { values: Stored::Narrow(vec![0]).into(), heaps: 1, law: None, computed_to: 0 }
    }

    /// The value of a heap, if it was computed or follows from a period or a formula, and is below 2⁶⁴.
    #[must_use]
    #[inline]
    pub fn grundy(&self, heap: u64) -> Option<u64> {
        if heap < self.heaps as u64 {
            return Some(self.values.get_long(heap as usize));
        }
        self.law?.value(heap, |heap| self.values.get(heap))
    }

    /// Copies the values of the heaps from `first` on, and returns how many. The copy ends before
    /// the first value that is not known or does not fit the type.
    ///
    /// ```
    /// let (kayles, mut values) = (nimtab::Solver::new()?.sequence(&"0.77".parse()?, 5)?, [0_u8; 9]);
    /// assert_eq!(kayles.copy_to(1, &mut values), 5);
    /// assert_eq!(values[..5], [1, 2, 3, 1, 4]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn copy_to<T: TryFrom<u64> + Copy>(&self, first: u64, out: &mut [T]) -> usize {
        fn copy<T: TryFrom<u64>>(out: &mut [T], values: impl Iterator<Item = u64>) -> usize {
            let pairs = out.iter_mut().zip(values);
            pairs.map_while(|(to, value)| value.try_into().map(|value| *to = value).ok()).count()
        }
        let stored = (first.min(self.heaps as u64) as usize)..self.heaps;
        let mut done = with_any_values!(&*self.values, values => {
            copy(out, values[stored].iter().map(long))
        });
        // A plain period has begun within the stored values, so one more round gives all the rest.
        let plain = self.period().filter(|period| period.saltus == 0);
        let round = plain.map_or(out.len(), |period| period.length as usize);
        let (start, end) = (done, done.saturating_add(round).min(out.len()));
        let heaps = (first..=u64::MAX).skip(start);
        done += copy(&mut out[start..end], heaps.map_while(|heap| self.grundy(heap)));
        while done >= end && done < out.len() {
            let count = (done - start).min(out.len() - done);
            out.copy_within(start..start + count, done);
            done += count;
        }
        done
    }

    /// The period, with its saltus, if the values prove one.
    ///
    /// ```
    /// let laskers_nim = nimtab::Solver::new()?.sequence(&"4.[3]".parse()?, 1000)?;
    /// let period = laskers_nim.period().unwrap();
    /// assert_eq!((period.length, period.preperiod, period.saltus), (4, 1, 4));
    /// assert_eq!(laskers_nim.grundy(1_000_000_000_003), Some(1_000_000_000_004));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn period(&self) -> Option<Period> {
        if let Some(Law::Period(period)) = self.law { Some(period) } else { None }
    }

    /// The last heap that the proof of the [`period`](Self::period) needs. Without a period it is the
    /// last heap computed, or the last that was asked for if a formula gives all values.
    #[must_use]
    pub fn computed_to(&self) -> u64 {
        self.computed_to
    }

    /// Whether a period or a formula gives all values.
    pub(crate) fn is_complete(&self) -> bool {
        self.law.is_some()
    }

    /// The period that the values of a game that is not basic show, where none is proved.
    pub(crate) fn apparent_period(
        &self,
        game: &HeapGame,
        monitor: &Monitor,
    ) -> Work<Option<Period>> {
        let values = self.values.wide().filter(|_| has_theorem(game) && !self.is_complete());
        values.map_or(Ok(None), |values| apparent_saltus(&values[..self.heaps], monitor))
    }

    /// Refuses these heaps of the game if a saltus or a formula gives one a value that does not fit.
    pub(crate) fn admit(&self, game: &HeapGame, heaps: RangeInclusive<u64>) -> Result<(), Error> {
        // The largest value is in the last period.
        let suspects = match self.law {
            None | Some(Law::Period(Period { saltus: 0, .. })) => 0,
            Some(Law::Period(period)) => period.length as usize,
            Some(_) => 1,
        };
        let mut last = heaps.rev().take(suspects);
        last.find(|&heap| self.grundy(heap).is_none()).map_or(Ok(()), |heap| {
            Err(Error::Limit(format!("the Grundy value of {game}:{heap} is above {}", u64::MAX)))
        })
    }

    /// The values that are held, and how many of them belong to it and can be sifted.
    pub(super) fn kept(&self) -> (&Stored, usize) {
        (&self.values, if self.values.is_long() { 0 } else { self.heaps })
    }

    /// The largest value of the heaps below one that is known.
    pub(super) fn largest_before(&self, heap: u64) -> Option<u64> {
        let kept = heap.min(self.heaps as u64);
        let among_kept = with_any_values!(&*self.values, values => {
            values[..kept as usize].iter().max().map(long)
        });
        let later = match self.law {
            _ if kept == heap => return among_kept,
            None | Some(Law::Period(Period { saltus: 0, .. })) => return among_kept,
            Some(Law::Period(period)) => heap - period.length..=heap - 1,
            Some(Law::Formula(formula)) => {
                let largest_at = formula.largest_at(heap - 1);
                largest_at..=largest_at
            }
        };
        later.filter_map(|heap| self.grundy(heap)).max().max(among_kept)
    }

    /// Of the heaps up to [`computed_to`](Self::computed_to).
    pub(super) fn statistics(&self, game: &HeapGame, monitor: &Monitor) -> Work<Statistics> {
        let (zeros, last_zero) = match (self.law, &*self.values) {
            (Some(Law::Formula(formula)), _) => formula.zeros(self.computed_to),
            (_, Stored::Long(values)) => {
                let zeros = (0..).zip(&values[..self.heaps]).filter(|&(_, &value)| value == 0);
                zeros.fold((0, 0), |(count, _), (heap, _)| (count + 1, heap))
            }
            (_, values) => {
                return with_values!(values, values => {
                    Statistics::of(game, &values[..self.heaps], monitor)
                });
            }
        };
        Ok(Statistics { rare: None, zeros, last_zero })
    }

    /// Of a basic game's heaps up to `max`, which must all be known.
    pub(super) fn sparse_space(
        &self,
        game: &HeapGame,
        max: u64,
        monitor: &Monitor,
    ) -> Work<SparseSpace> {
        with_values!(&*self.values, values => {
            space_to(game, &values[..self.heaps], (self.period(), max), monitor)
        })
    }

    /// The first heap that has the largest value, up to [`computed_to`](Self::computed_to).
    pub(crate) fn largest_at(&self) -> u64 {
        match self.law {
            Some(Law::Formula(formula)) => formula.largest_at(self.computed_to),
            _ => with_any_values!(&*self.values, values => {
                first_largest(&values[..self.heaps]) as u64
            }),
        }
    }
}
