//! How far a game must be computed to judge a row of periods. A game that is still open short of
//! that has refuted nothing.

use super::breaks::StatedPeriod;
use super::findings::Verdict;
use super::stated::{Claim, StatedRow};
use crate::formats::Cell;
use crate::heaps::sequence::{Period, heaps_to_prove};
use crate::rules::heap::{HeapGame, Kind};
use crate::solver::PeriodRow;

/// The heaps that any game of this kind reaches in a moment, and that may prove its period.
fn short_search(game: &HeapGame) -> u64 {
    match game.kind() {
        Kind::Octal | Kind::Subtraction | Kind::Grundy | Kind::AllBut => PeriodRow::DEFAULT_LIMIT,
        Kind::Hexadecimal | Kind::Repeating => 4096,
        // No later values prove a period of these, and a coin game's soon take long.
        Kind::Squares | Kind::Primes | Kind::Coins(_) => 16,
    }
}

/// How far to go once a heap has broken a stated period. Twice as far proves the right period, if
/// the false one was near to it.
pub(crate) fn limit_after_break(game: &HeapGame, heap: u64) -> u64 {
    const AT_ONCE: u64 = 8192;
    heap.saturating_mul(2).saturating_add(64).max(short_search(game).min(AT_ONCE))
}

/// What a row of periods says of how far its game was computed.
pub(crate) struct StatedReach {
    /// Whether it says that the game has a period, and not just that one has been seen.
    is_periodic: bool,
    period: Option<u64>,
    preperiod: Option<u64>,
    saltus: Option<u64>,
    computed_to: Option<u64>,
}

impl StatedReach {
    pub(crate) fn of(row: &StatedRow) -> Self {
        let (period, saltus) = (row.number("period"), row.number("saltus"));
        let after_exception = match row.stated("last_exception") {
            Some(Cell::Number(last)) => Some(last.saturating_add(1)),
            Some(Cell::Empty) if period.is_some() => Some(0),
            _ => None,
        };
        let (preperiod, is) =
            (row.number("preperiod").or(after_exception), |word| row.says("status", word));
        let is_periodic =
            period.or(preperiod).or(saltus).is_some() && !is("apparent") || is("proved");
        Self { is_periodic, period, preperiod, saltus, computed_to: row.number("computed_to") }
    }

    /// The period, if the row says from which heap it holds, and to which if not for ever.
    pub(crate) fn stated_period(&self, game: &HeapGame) -> Option<StatedPeriod> {
        let saltus = self.saltus.or(game.is_basic().then_some(0));
        let period = StatedPeriod { length: self.period?, preperiod: self.preperiod?, saltus };
        (!self.lacks_bound()).then_some(period)
    }

    /// Whether it says only what has been seen so far, and not how far that is.
    fn lacks_bound(&self) -> bool {
        !self.is_periodic && self.computed_to.is_none()
    }

    /// The heap by which the period is proved if the row is true, if it says.
    fn proved_by(&self, game: &HeapGame) -> Option<u64> {
        let bound = |(length, preperiod): (u64, u64)| {
            if !game.is_basic() {
                let saltus = self.saltus.unwrap_or(0);
                return heaps_to_prove(game, Period { length, preperiod, saltus }) - 1;
            }
            // The bound of Guy and Smith.
            let span = length.saturating_add(preperiod.max(1));
            span.saturating_mul(2).saturating_add(game.most_taken() as u64)
        };
        self.period.zip(self.preperiod).map(bound).or(self.computed_to)
    }

    /// Whether it states a period that may begin at any heap.
    pub(crate) fn may_begin_anywhere(&self, game: &HeapGame) -> bool {
        self.is_periodic && self.proved_by(game).is_none()
    }

    /// The largest heap to compute. Twice as far as a stated period needs may show the right one in
    /// place of a false one.
    pub(crate) fn limit(&self, game: &HeapGame) -> u64 {
        if !self.is_periodic {
            return self.computed_to.unwrap_or_else(|| short_search(game));
        }
        let span = self.period.unwrap_or(0).saturating_add(self.preperiod.unwrap_or(0));
        let needed = if game.is_basic() {
            span.saturating_mul(4).saturating_add(game.most_taken() as u64 + 4)
        } else {
            self.proved_by(game).unwrap_or(0).max(span).saturating_mul(2)
        };
        // A period that can be broken is followed further, since that work ends at the break.
        let can_break = self.stated_period(game).is_some();
        let least = if can_break { PeriodRow::DEFAULT_LIMIT } else { short_search(game) };
        needed.max(self.computed_to.unwrap_or(0)).max(least)
    }

    /// As [`limit`](Self::limit), where the user has set the `most`.
    pub(crate) fn limit_within(&self, game: &HeapGame, most: u64) -> u64 {
        if self.proved_by(game).is_none() { most } else { self.limit(game).min(most) }
    }

    /// The verdict on the row, given what was `computed` for each of its claims.
    pub(crate) fn verdict(
        &self,
        label: Cell<'static>,
        row: &StatedRow,
        is_proved: bool,
        computed: impl Fn(&Claim) -> Cell<'static>,
    ) -> Verdict {
        // Any game that is open has been computed to the heap that it was asked for.
        let is_idle = !is_proved && row.known().all(|claim| claim.spec.name == "computed_to");
        let claims = row.claims.iter().filter(|claim| !is_idle || claim.stated == Cell::Unknown);
        let cells = claims.map(|claim| claim.beside(computed(claim))).collect();
        Verdict { label, cells, is_unbounded: !is_proved && self.lacks_bound() }
    }

    /// What a `computed` cell says of a claim, when no period is proved at the heap `limit`.
    pub(crate) fn judge_unproved_period(
        &self,
        claim: &Claim,
        computed: Cell<'static>,
        game: &HeapGame,
        limit: u64,
    ) -> Cell<'static> {
        let needed = if self.is_periodic { self.proved_by(game) } else { self.computed_to };
        let is_reached = needed.is_some_and(|needed| limit >= needed);
        // The stated period may yet come, from a later heap than the row says.
        let name = claim.spec.name;
        let may_come =
            name == "period" && self.period.is_some() || name == "saltus" && self.saltus.is_some();
        // A period that has only been seen confirms none.
        let is_only_seen = matches!(name, "period" | "preperiod" | "last_exception")
            && matches!(computed, Cell::Number(_))
            && computed == claim.stated;
        let is_judged = is_reached && !(self.is_periodic && (may_come || is_only_seen));
        if is_judged { computed } else { Cell::Unknown }
    }
}
