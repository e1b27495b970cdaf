//! An option with a given Grundy value, for a heap.
//!
//! The options are tried in turn. A heap far beyond a proved period has too many, so there the period
//! first suggests some. Each is checked against the rules and the values, so a bad guess costs only time.

use super::oracle::Oracle;
use crate::heaps::sequence::{Period, Reach, Sequence};
use crate::rules::heap::HeapGame;
use crate::runtime::stop::Work;

impl Oracle<'_> {
    /// The heaps of an option that has the value `wanted`, if there is one.
    pub(super) fn heap_option(
        &mut self,
        game: &HeapGame,
        size: u64,
        wanted: u64,
    ) -> Work<Option<Vec<usize>>> {
        /// Up to this size the choice does not depend on whether a period has been proved yet.
        const SMALL: u64 = 1 << 12;
        if game.is_basic() {
            return self.basic_option(game, size, wanted);
        }
        if let Some(coins) = game.coins() {
            return self.coin_option(coins, size, wanted);
        }
        let monitor = self.monitor;
        let sequence =
            self.known.sequences.reach(game, Reach::Value(size), monitor, |sequence| sequence)?;
        if let Some(guesser) = Guesser::new(game, &sequence, size).filter(|_| size > SMALL)
            && let Some(heaps) = guesser.option(wanted, || monitor.check_limits(0))?
        {
            return Ok(Some(heaps));
        }
        self.listed_option(game, size, wanted)
    }

    /// Moving a period from the smaller heap of a split to the larger keeps its value.
    fn basic_option(&self, game: &HeapGame, size: u64, wanted: u64) -> Work<Option<Vec<usize>>> {
        self.known.sequences.reach(game, Reach::Value(size), self.monitor, |sequence| {
            let most = sequence.period().map_or(size, |period| period.preperiod + period.length);
            let value = |heap: usize| sequence.grundy(heap as u64).unwrap_or(0);
            let mut moves = game.moves_within(size as usize, most as usize);
            moves.find(|&(a, b)| value(a) ^ value(b) == wanted).map(|(a, b)| vec![a, b])
        })
    }
}

/// Guesses the options of one heap from a period.
struct Guesser<'a> {
    game: &'a HeapGame,
    sequence: &'a Sequence,
    size: u64,
    period: Period,
    /// The end of the first period.
    end: u64,
}

impl<'a> Guesser<'a> {
    /// The most counters that one move takes, before the digits of a code have repeated.
    const TAKEN: u64 = HeapGame::MAX_DIGITS as u64;

    /// There is no guesser unless the heap lies far beyond all that the proof of a period needs.
    fn new(game: &'a HeapGame, sequence: &'a Sequence, size: u64) -> Option<Self> {
        let period = sequence.period().filter(|_| size / 4 > sequence.computed_to())?;
        Some(Self { game, sequence, size, period, end: period.preperiod + period.length })
    }

    /// The heaps with the value `wanted`: those up to the first period's end, and with a saltus all.
    fn heaps_with(&self, wanted: u64) -> impl Iterator<Item = u64> {
        let Period { preperiod, length, saltus } = self.period;
        (0..self.end).filter_map(move |heap| {
            let rise = wanted.checked_sub(self.sequence.grundy(heap)?)?;
            let periods = rise.checked_div(saltus).filter(|_| heap >= preperiod).unwrap_or(0);
            let heap = periods.checked_mul(length)?.checked_add(heap)?;
            (periods * saltus == rise && heap <= self.size).then_some(heap)
        })
    }

    fn small_heaps(&self) -> impl Iterator<Item = u64> {
        1..self.end + Self::TAKEN
    }

    fn option(&self, wanted: u64, check: impl Fn() -> Work<()>) -> Work<Option<Vec<usize>>> {
        let may_leave = |heaps| self.game.code().is_some_and(|code| code.may_leave(heaps));
        let mut found = self.with_one_more(&[], wanted);
        // A heap whose value is nearly the wanted one leaves the others to cancel each other.
        let near = (0..16).flat_map(|low| self.heaps_with(wanted ^ low));
        let thirds = near.chain(self.small_heaps()).filter(|_| may_leave(3)).map(Some);
        for first in may_leave(2).then_some(None).into_iter().chain(thirds) {
            let (counters, missing) = self.rest(first.as_slice(), wanted).unwrap_or_default();
            for second in self.small_heaps().chain(self.halves(counters, missing)) {
                if found.is_some() {
                    return Ok(found);
                }
                check()?;
                found = self.with_one_more(&[first.as_slice(), &[second]].concat(), wanted);
            }
        }
        Ok(found)
    }

    /// The counters and the value that these heaps leave to the others.
    fn rest(&self, heaps: &[u64], wanted: u64) -> Option<(u64, u64)> {
        heaps.iter().try_fold((self.size, wanted), |(counters, missing), &heap| {
            Some((counters.checked_sub(heap)?, missing ^ self.sequence.grundy(heap)?))
        })
    }

    /// Heaps that may be one of two with about `counters` counters in all, and with the XOR `wanted`.
    ///
    /// With a saltus the sum of their values is near the value of one heap of that size. And
    /// x + y = (x ⊕ y) + 2(x ∧ y), which gives the binary digits that the two values share.
    fn halves(&self, counters: u64, wanted: u64) -> impl Iterator<Item = u64> {
        let value = |heap| self.sequence.grundy(heap).unwrap_or(0);
        let spread = 2 * value(self.end) + Self::TAKEN;
        let middle = value(counters).saturating_sub(wanted) / 2;
        let shared = middle.saturating_sub(spread)..middle + spread;
        let low_digits = move || (0..64).filter(move |low| low & !wanted == 0);
        let values = shared.filter(move |shared| shared & wanted == 0 && self.period.saltus > 0);
        values
            .flat_map(move |shared| low_digits().flat_map(move |low| self.heaps_with(shared | low)))
    }

    /// An option that has these heaps, and at most one more.
    fn with_one_more(&self, heaps: &[u64], wanted: u64) -> Option<Vec<usize>> {
        let (counters, missing) = self.rest(heaps, wanted)?;
        let large = counters.saturating_sub(self.end + Self::TAKEN)..=counters;
        let large = large.filter(|&last| self.sequence.grundy(last) == Some(missing));
        self.heaps_with(missing).chain(large).find_map(|last| {
            let left = heaps.iter().chain([&last]).filter(|&&heap| heap > 0);
            let mut left: Vec<_> = left.map(|&heap| heap as usize).collect();
            left.sort_unstable();
            self.game.has_option(self.size as usize, &left).then_some(left)
        })
    }
}
