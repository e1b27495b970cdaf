//! The genus by search, with a proof that its exponents have begun to alternate.
//!
//! Call the number of \*2s the *level*. Fix a level K ≥ 1, and *claim* of each sum that its outcome
//! at K or K + 1 holds at every higher level of the same parity. If a set of claims is closed, so
//! that each loss has only wins for options and each win has a loss, then all are true by
//! induction: a move lowers the level by at most one. Otherwise a higher K is tried.

use std::ops::ControlFlow::Continue;

use rustc_hash::FxHashSet;

use super::evaluator::Oracle;
use super::keep::write_exponents;
use super::play::SumBuffers;
use super::reduced_sum::{ReducedSum, set_twos, twos};
use crate::engines::search::Domain;
use crate::runtime::monitor::check_key;
use crate::runtime::stop::Work;
use crate::value::{Exponents, Nimber};

/// A packed sum, and the nim heap beside it.
type Couple = (Vec<u64>, Nimber);

impl Oracle<'_> {
    /// The exponents of a sum with a large component.
    pub(super) fn search_exponents(&mut self, sum: &ReducedSum) -> Work<Exponents> {
        let (known, mut key) = (self.known, Vec::new());
        sum.pack(&mut key);
        check_key(key.len())?;
        set_twos(&mut key, 0);
        if let Some(exponents) = known.tails.get(&key[..]) {
            return Ok(exponents.plus_nim(sum.twos, sum.odd));
        }
        let exponents = self.prove_tail(key.clone())?;
        // A proof that has needed nothing but stored facts can be made of them again.
        if let Some(topics) = &known.catalog.topics
            && known.search.has_kept()
            && known.domain().is_lasting(&key)
        {
            topics.tails.keep(|record| {
                known.domain().write_key(&key, record);
                write_exponents(&exponents, record);
            });
        }
        Ok(known.tails.entry(key.into()).or_insert(exponents).plus_nim(sum.twos, sum.odd))
    }

    fn prove_tail(&mut self, mut key: Vec<u64>) -> Work<Exponents> {
        let mut list = Vec::new();
        for level in (1..).step_by(2) {
            while list.len() < level as usize + 3 {
                set_twos(&mut key, list.len() as u32);
                list.push(self.searcher.nimber(&key)?);
            }
            let [.., even, odd, again] = list[..] else { continue };
            let at = |twos| {
                let mut key = key.clone();
                set_twos(&mut key, twos);
                key
            };
            if even == again
                && self.is_closed(vec![(at(level), even), (at(level + 1), odd)], level)?
            {
                break;
            }
        }
        Ok(Exponents::new(list))
    }

    /// Whether the claims on these couples, which stand at the level K or K + 1, can be closed.
    fn is_closed(&mut self, mut open: Vec<Couple>, level: u32) -> Work<bool> {
        let mut met: FxHashSet<_> = open.iter().cloned().collect();
        let mut scratch = SumBuffers::default();
        while let Some((mut key, nimber)) = open.pop() {
            self.monitor.check_room(3 * met.len() * size_of::<Couple>())?;
            let is_lost = self.searcher.has_nimber(&key, nimber)?;
            if twos(&key) == level {
                set_twos(&mut key, level + 2);
                if self.searcher.has_nimber(&key, nimber)? != is_lost {
                    return Ok(false);
                }
            }
            for (mut key, nimber) in self.grounds((key, nimber), is_lost, &mut scratch)? {
                let claimed = level + (twos(&key) - level) % 2;
                set_twos(&mut key, claimed);
                if self.searcher.has_nimber(&key, nimber)? == is_lost {
                    return Ok(false);
                }
                if met.insert((key.clone(), nimber)) {
                    open.push((key, nimber));
                }
            }
        }
        Ok(true)
    }

    /// The moves that a couple's outcome rests on: all of them for a loss, and one for a win. A move to
    /// a tame sum needs no claim: that is firm, so its value depends on the parity of the level alone.
    fn grounds(
        &mut self,
        (key, nimber): Couple,
        is_lost: bool,
        scratch: &mut SumBuffers,
    ) -> Work<Vec<Couple>> {
        let (search, mut moves) = (&self.known.search, Vec::new());
        if let Some(value) = search.known_nimber(&key).filter(|&value| value < nimber) {
            return Ok(vec![(key, value)]);
        }
        let (domain, monitor, mut found) = (self.known.domain(), self.monitor, None);
        _ = domain.options(&key, 0..u64::MAX, scratch, monitor, |_, option, added| {
            let (part, wanted) = (option.parts().next(), nimber + added);
            let couple = part.map(|part| (part.to_vec(), wanted));
            if !is_lost
                && part.map_or(Some(Nimber::ZERO), |part| search.known_nimber(part)) == Some(wanted)
            {
                found = Some(couple);
                return Ok(std::ops::ControlFlow::Break(()));
            }
            moves.extend(couple);
            Ok(Continue(()))
        })?;
        if let Some(winning) = found {
            return Ok(winning.into_iter().collect());
        }
        moves.splice(..0, nimber.lower().map(|lower| (key.clone(), lower)));
        if is_lost {
            return Ok(moves);
        }
        // The win came from the store, where the move that proved it may be spelled in other atoms.
        for (key, nimber) in moves {
            if self.searcher.has_nimber(&key, nimber)? {
                return Ok(vec![(key, nimber)]);
            }
        }
        unreachable!("a couple that is won has a move to one that is lost")
    }
}
