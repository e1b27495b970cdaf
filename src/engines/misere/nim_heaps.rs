//! Whether a game equals a nim heap in misère play, without its reduced form.
//!
//! By Conway's test of equality, G = \*n exactly when each smaller nim heap equals an option of G,
//! every other option has an option that equals \*n, and G is `N` if n is 0. A sum equals a nim heap
//! exactly when each part does, and at most one of those heaps is above \*1. So the work is on single
//! components. `docs/methods.md` has the proofs.

use super::evaluator::Oracle;
use crate::engines::columns::Column;
use crate::engines::normal::first_option;
use crate::rules::Component;
use crate::runtime::machine::deeper;
use crate::runtime::stop::Work;
use crate::value::{Nimber, NimberSet, Outcome, ShortGenus};

/// The nim heap that equals the sum of two, if one does.
fn heap_sum(a: Nimber, b: Nimber) -> Option<Nimber> {
    (a.0.min(b.0) < 2).then_some(a + b)
}

impl Oracle<'_> {
    /// Whether the sum equals the nim heap of its Grundy value.
    pub(crate) fn is_nim_heap(&mut self, sum: &[Component]) -> Work<bool> {
        Ok(self.equal_heap(sum.iter())?.is_some())
    }

    /// Whether `test` holds for the parts of some option.
    pub(super) fn any_option(
        &mut self,
        game: &Component,
        mut test: impl FnMut(&mut Self, &[Component]) -> Work<bool>,
    ) -> Work<bool> {
        let found = first_option(game, |option| {
            self.monitor.check()?;
            test(self, option)
        })?;
        Ok(found.is_some())
    }

    fn equal_heap<'c>(&mut self, sum: impl Iterator<Item = &'c Component>) -> Work<Option<Nimber>> {
        let mut parts: Vec<_> = sum.collect();
        parts.sort_by_key(|part| part.size());
        let mut heap = Nimber::ZERO;
        for part in parts {
            let size = self.normal.nimber(part)?;
            match heap_sum(heap, size) {
                Some(both) if self.equals_heap(part, size)? => heap = both,
                _ => return Ok(None),
            }
        }
        Ok(Some(heap))
    }

    fn equals_heap(&mut self, game: &Component, grundy: Nimber) -> Work<bool> {
        match game {
            Component::Nim(_) => return Ok(true),
            // Ferguson's pairing.
            Component::Heap(game, _) if game.subtracts_without_bound() => return Ok(true),
            _ => {}
        }
        if let Some(part) = game.of_vector_game() {
            let values = self.normal.swept(part, &[Column::ShortGenus])?;
            return Ok(matches!(values.short_genus(), Some(ShortGenus::NimHeap(_))));
        }
        if let Some(known) = self.known.equals_heap.get(game) {
            return Ok(*known);
        }
        // The misère values have needed the reduction already, unless a theorem gave them.
        if !game.is_tame_by_theorem() {
            let catalog = &self.known.catalog;
            let reduction =
                self.buffers.reducing.0.reduce_component(catalog, game, self.monitor)?;
            if let Some(Ok(form)) = reduction.term(catalog).map(|term| term.atom().form()) {
                return Ok(catalog.forms.nim_heap(form).is_some());
            }
        }
        let is_equal = deeper(|| self.passes_conways_test(game, grundy))?;
        self.known.equals_heap.insert(game.clone(), is_equal);
        Ok(is_equal)
    }

    fn passes_conways_test(&mut self, game: &Component, grundy: Nimber) -> Work<bool> {
        // Most games fail here, at the cost of a few options.
        if grundy != Nimber::ZERO && !self.has_move_to_heap(game, Nimber::ZERO)? {
            return Ok(false);
        }
        let mut smaller = NimberSet::default();
        let has_other_option = self.any_option(game, |oracle, option| {
            let size = oracle.normal.of_sum(option)?;
            if size < grundy && oracle.is_nim_heap(option)? {
                smaller.insert(size);
                return Ok(false);
            }
            Ok(!oracle.sum_has_move_to_heap(option, grundy)?)
        })?;
        Ok(!has_other_option
            && smaller.mex() == grundy
            && (grundy != Nimber::ZERO || self.outcome(std::slice::from_ref(game))? == Outcome::N))
    }

    fn has_move_to_heap(&mut self, game: &Component, heap: Nimber) -> Work<bool> {
        if let Component::Nim(size) = game {
            return Ok(heap.0 < *size);
        }
        let question = (game.clone(), heap);
        if let Some(known) = self.known.moves_to_heap.get(&question) {
            return Ok(*known);
        }
        let has_move = self.any_option(game, |oracle, option| {
            Ok(oracle.normal.sum_has(option, heap)? && oracle.is_nim_heap(option)?)
        })?;
        self.known.moves_to_heap.insert(question, has_move);
        Ok(has_move)
    }

    fn sum_has_move_to_heap(&mut self, sum: &[Component], heap: Nimber) -> Work<bool> {
        for (place, part) in sum.iter().enumerate() {
            if let Some(rest) = self.equal_heap(sum[..place].iter().chain(&sum[place + 1..]))?
                && heap_sum(rest, rest + heap).is_some()
                && self.has_move_to_heap(part, rest + heap)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
