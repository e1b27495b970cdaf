//! A winning move in normal play, without a list of all options of the sum.
//!
//! A sum that is `N` has a part whose value is above the XOR of the others' values. That part has
//! an option with every lower value, and the move to the one with that XOR wins. The part and the
//! option are the first in a fixed order, so the move does not depend on the threads.

use std::ops::ControlFlow::{Break, Continue};

use super::oracle::{Oracle, uncancelled};
use crate::rules::{Component, Scratch};
use crate::runtime::stop::Work;
use crate::value::Nimber;

impl Oracle<'_> {
    /// The place of a part of a sum that is `N`, and what a winning move makes of it.
    pub(crate) fn find_move(&mut self, sum: &[Component]) -> Work<(usize, Vec<Component>)> {
        let places = uncancelled(sum);
        let (&last, others) = places.split_last().expect("a sum that is N has a part");
        let rest = self.of_places(sum, others)?;
        // To show that the dearest part's value is not below the rest's is cheaper than to find it.
        let lower = match &sum[last] {
            Component::Keyed(rules, key) if sum[last].is_searched() => {
                let if_it_has =
                    |value| self.key_has(rules, key, value).map(|has| has.then_some(value));
                rest.lower().map(if_it_has).find_map(Result::transpose).transpose()?
            }
            part => Some(self.nimber(part)?).filter(|&value| value < rest),
        };
        let (mut place, mut wanted) = (last, rest);
        if let Some(total) = lower.map(|value| value + rest) {
            for &other in others {
                let value = self.nimber(&sum[other])?;
                if value + total < value {
                    (place, wanted) = (other, value + total);
                    break;
                }
            }
        }
        Ok((place, self.option_with(&sum[place], wanted)?))
    }

    /// An option that has this nimber. There must be one, as there is for each below its own.
    pub(crate) fn option_with(
        &mut self,
        component: &Component,
        wanted: Nimber,
    ) -> Work<Vec<Component>> {
        let found = match component {
            Component::Nim(_) => Some(vec![Component::Nim(wanted.0)]),
            Component::Heap(game, size) => {
                let heap = |size: usize| Component::Heap(game.clone(), size as u64);
                let heaps = self.heap_option(game, *size, wanted.0)?;
                heaps.map(|heaps| heaps.into_iter().map(heap).collect())
            }
            Component::Keyed(rules, key) if rules.vector().is_some() => {
                match rules.theorems().and_then(|theorems| theorems.option_with(key, wanted)) {
                    Some(option) => Some(rules.components(&option)),
                    None => first_option(component, |option| {
                        self.monitor.check_limits(0)?;
                        self.sum_has(option, wanted)
                    })?,
                }
            }
            Component::Keyed(rules, key) if rules.tartan().is_some() => {
                let option = rules.tartan().map(|game| self.tartan_option(game, key, wanted));
                option.transpose()?.map(|option| rules.components(&option))
            }
            Component::Keyed(..) => {
                let check_room = |bytes| self.monitor.check_room(bytes);
                let mut options = component.all_options(&mut Scratch::default(), check_room)?;
                // Each option before the first that wins must be proved not to, so small ones come
                // first. A part whose value is given by a theorem costs nothing.
                let cost = |part: &Component| part.known_grundy().map_or(part.size(), |_| 0);
                if component.is_searched() {
                    options.sort_by_cached_key(|option| option.iter().map(cost).max());
                }
                let is_it =
                    |option: Vec<_>| self.sum_has(&option, wanted).map(|has| has.then_some(option));
                options.into_iter().map(is_it).find_map(Result::transpose).transpose()?
            }
        };
        let mut parts = found.expect("a game has an option with each value below its own");
        parts.retain(|part| !part.is_empty());
        Ok(parts)
    }
}

/// The options are not listed, since they may be far more than memory holds.
pub(crate) fn first_option(
    component: &Component,
    mut is_wanted: impl FnMut(&[Component]) -> Work<bool>,
) -> Work<Option<Vec<Component>>> {
    let mut found = None;
    _ = component.options(&mut Scratch::default(), |option| {
        found = is_wanted(&option)?.then_some(option);
        Work::Ok(if found.is_some() { Break(()) } else { Continue(()) })
    })?;
    Ok(found)
}
