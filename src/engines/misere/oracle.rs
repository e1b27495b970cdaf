//! The misère values of a position, each by the cheapest route that gives it.

use super::evaluator::Oracle;
use super::literal_sum::{LiteralSum, Piece};
use super::reduced_sum::ReducedSum;
use super::term::{MAX_NIM_HEAP, too_large};
use crate::engines::columns::{Column, Values};
use crate::rules::Component;
use crate::runtime::stop::Work;
use crate::value::{Class, Exponents, NimValues, Nimber, Outcome, Play};

pub(super) enum Route {
    /// Every part is tame, so the rule for misère Nim gives the values.
    TameParts(NimValues),
    Sum(LiteralSum),
}

impl Oracle<'_> {
    /// The values of a sum that is one position of a vector game for which no theorem gives them.
    pub(super) fn swept(&self, sum: &[Component], columns: &[Column]) -> Work<Option<Values>> {
        let only = if let [only] = sum { only.of_vector_game() } else { None };
        let only = only.filter(|(rules, _)| rules.theorems().is_none());
        only.map(|part| self.normal.swept(part, columns)).transpose()
    }

    /// The misère outcome, if a formula, a sweep or a quotient gives it.
    pub(crate) fn outcome_at_once(&self, sum: &[Component]) -> Work<Option<Outcome>> {
        if let [only] = sum
            && let Some((theorems, key)) = only.theorems()
        {
            return Ok(Some(Outcome::p_if(theorems.is_lost(key, Play::Misere))));
        }
        if let Some(values) = self.swept(sum, &[Column::MisereOutcome])? {
            return Ok(values.misere_outcome());
        }
        let decided = self.known.deciding(sum, Column::MisereOutcome, 0, self.monitor)?;
        Ok(decided.map(|(quotient, class)| quotient.outcome(class)))
    }

    /// The values of a sum that has a part whose class a theorem or a sweep gives, if all are tame.
    fn values_by_theorem(&mut self, sum: &[Component]) -> Work<Option<NimValues>> {
        /// The class of another part may cost more than what was asked, so it is sought only beside
        /// a game that can last `LONG` moves.
        const LONG: u64 = 24;
        let is_known =
            |part: &&Component| part.is_tame_by_theorem() || part.of_vector_game().is_some();
        let is_free = |part: &Component| is_known(&part) || matches!(part, Component::Nim(_));
        let longest = sum.iter().filter(is_known).map(Component::moves).max();
        if longest.is_none_or(|moves| moves < LONG && !sum.iter().all(is_free)) {
            return Ok(None);
        }
        let mut values = NimValues::of_nim_heap(0);
        for part in sum {
            let tame = match part.theorems() {
                _ if !part.is_tame_by_theorem() => self.tame_values(std::slice::from_ref(part))?,
                Some((theorems, key)) => Some(theorems.nim_values(key, self.normal.nimber(part)?)),
                None => Some(NimValues::of_nim_heap(self.normal.nimber(part)?.0)),
            };
            let Some(tame) = tame else { return Ok(None) };
            values = values.tame_sum(tame);
        }
        Ok(Some(values))
    }

    pub(super) fn route(&mut self, parts: &[Component]) -> Work<Route> {
        if let Some(values) = self.values_by_theorem(parts)? {
            return Ok(Route::TameParts(values));
        }
        let mut sum = LiteralSum::default();
        parts.iter().try_for_each(|part| self.builder.add_component(&mut sum, part))?;
        sum.pieces.sort_unstable();
        let pieces = &sum.pieces[..];
        let nim_heaps = pieces.iter().filter(|piece| matches!(piece, Piece::Nim(_)));
        let huge =
            nim_heaps.clone().map(|piece| piece.size()).max().filter(|&size| size > MAX_NIM_HEAP);
        // The class of a large part may cost more than what was asked, so it takes a long sum to pay.
        if huge.is_some()
            || pieces.len() >= LiteralSum::LONG
            || pieces.len() >= 4 && pieces.iter().all(|piece| piece.size() <= 18)
            || nim_heaps.count() == pieces.len()
        {
            let mut values = Some(NimValues::of_nim_heap(sum.odd.into()));
            for &piece in pieces {
                let Some(so_far) = values else { break };
                values = self.values_if_tame(&[piece])?.map(|part| so_far.tame_sum(part));
            }
            if let Some(values) = values {
                return Ok(Route::TameParts(values));
            }
        }
        let refusal = |size| too_large("a nim heap beside a wild game", size, MAX_NIM_HEAP);
        huge.map_or(Ok(Route::Sum(sum)), |size| Err(refusal(size).into()))
    }

    fn reduced_whole(&mut self, sum: &LiteralSum) -> Work<ReducedSum> {
        let reduced = self.reduced(&sum.pieces)?;
        if reduced.needs_search() {
            self.warn_if_hopeless(&reduced);
        }
        Ok(ReducedSum { odd: reduced.odd != sum.odd, ..reduced })
    }

    /// The misère Grundy value, or else the sum for which a search must find it.
    fn value_without_search(&mut self, sum: &[Component]) -> Work<Result<Nimber, ReducedSum>> {
        let swept = self.swept(sum, &[Column::MisereGrundy])?;
        if let Some(value) = swept.and_then(|values| values.misere_grundy()) {
            return Ok(Ok(Nimber(value)));
        }
        let decided = self.known.deciding(sum, Column::MisereGrundy, 0, self.monitor)?;
        if let Some(value) = decided.and_then(|(quotient, class)| quotient.value(class)) {
            return Ok(Ok(value));
        }
        let sum = match self.route(sum)? {
            Route::TameParts(values) => return Ok(Ok(values.of(Play::Misere))),
            Route::Sum(sum) => sum,
        };
        if let Some((values, _)) = self.cached_values(&sum.pieces) {
            return Ok(Ok(values.plus_one_if(sum.odd).of(Play::Misere)));
        }
        let sum = self.reduced_whole(&sum)?;
        Ok(if sum.needs_search() { Err(sum) } else { Ok(self.listed_value(&sum)?) })
    }

    /// The misère Grundy value, unless it takes a search.
    pub(crate) fn listed_grundy(&mut self, sum: &[Component]) -> Work<Option<Nimber>> {
        Ok(self.value_without_search(sum)?.ok())
    }

    pub(crate) fn outcome(&mut self, sum: &[Component]) -> Work<Outcome> {
        if let Some(outcome) = self.outcome_at_once(sum)? {
            return Ok(outcome);
        }
        match self.value_without_search(sum)? {
            Ok(value) => Ok(Outcome::of_nimber(value)),
            Err(sum) => self.search_has(&sum, Nimber::ZERO).map(Outcome::p_if),
        }
    }

    pub(crate) fn misere_grundy(&mut self, sum: &[Component]) -> Work<Nimber> {
        self.value_without_search(sum)?.or_else(|sum| self.search_value(&sum))
    }

    pub(crate) fn exponents(&mut self, sum: &[Component]) -> Work<Exponents> {
        if let Some(genus) = self.swept(sum, &[Column::Genus])?.and_then(|values| values.genus()) {
            return Ok(genus.exponents);
        }
        let decided = self.known.deciding(sum, Column::Genus, 0, self.monitor)?;
        if let Some(exponents) = decided.and_then(|(quotient, class)| quotient.exponents(class)) {
            return Ok(exponents);
        }
        let sum = match self.route(sum)? {
            Route::TameParts(values) => return Ok(Exponents::of_tame(values)),
            Route::Sum(sum) => sum,
        };
        if let Some((values, Class::Firm | Class::Fickle)) = self.cached_values(&sum.pieces) {
            return Ok(Exponents::of_tame(values.plus_one_if(sum.odd)));
        }
        let sum = self.reduced_whole(&sum)?;
        if sum.needs_search() { self.search_exponents(&sum) } else { self.listed_exponents(&sum) }
    }

    /// The nim-values of the sum if it is tame.
    pub(crate) fn tame_values(&mut self, sum: &[Component]) -> Work<Option<NimValues>> {
        if let Some(values) = self.swept(sum, &[Column::Class])? {
            return Ok(values.nim_values().filter(|_| values.class() != Some(Class::Wild)));
        }
        match self.route(sum)? {
            Route::TameParts(values) => Ok(Some(values)),
            Route::Sum(sum) => {
                Ok(self.values_if_tame(&sum.pieces)?.map(|tame| tame.plus_one_if(sum.odd)))
            }
        }
    }
}
