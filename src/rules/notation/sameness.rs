//! Whether a position that has been read is one that the rules have made. A land may have several
//! keys, and a game in braces is another ruleset each time that it is read.

use std::ops::ControlFlow::{Break, Continue};

use super::spelling::spell_component;
use crate::rules::sum::Sum;
use crate::rules::{Component, Position, Scratch};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

/// True only if the two have one game tree.
fn are_same(a: &Component, b: &Component) -> bool {
    match (a, b) {
        (Component::Keyed(rules, a), Component::Keyed(other, b)) if rules == other => {
            rules.is_same(a, b)
        }
        (Component::Keyed(rules, key), Component::Keyed(other, other_key)) => {
            rules.is_in_braces(key)
                && other.is_in_braces(other_key)
                && spell_component(a) == spell_component(b)
        }
        _ => a == b,
    }
}

/// What is left of each sum when the parts that both have are taken out.
fn differences(sums: [&[Component]; 2]) -> [Vec<&Component>; 2] {
    let [a, mut b] = sums.map(|sum| {
        let mut parts: Vec<_> = sum.iter().filter(|part| !part.is_empty()).collect();
        parts.sort_unstable();
        parts
    });
    let take = |part: &&Component| {
        let place = b.iter().rposition(|other| other == part);
        let place = place.or_else(|| b.iter().position(|other| are_same(part, other)));
        place.map(|place| b.remove(place)).is_none()
    };
    [a.into_iter().rev().filter(take).collect(), b]
}

pub(crate) fn are_same_sums(a: &[Component], b: &[Component]) -> bool {
    differences([a, b]).iter().all(Vec::is_empty)
}

impl Position {
    /// Whether one move leads to `option`. It lists the options of just one component, and not even
    /// those if that is a heap, or of a vector game or a tartan game.
    pub(crate) fn has_option(&self, option: &Self, monitor: &Monitor) -> Work<bool> {
        let [gone, new] = differences([&self.components, &option.components]);
        let [moved] = gone[..] else { return Ok(false) };
        let size = |part: &&Component| match (moved, part) {
            (Component::Nim(_), Component::Nim(size)) => Some(*size),
            (Component::Heap(game, _), Component::Heap(other, size)) if other == game => {
                Some(*size)
            }
            _ => None,
        };
        let mut heaps =
            new.iter().map(|part| Some(size(part)? as usize)).collect::<Option<Vec<_>>>();
        heaps.iter_mut().for_each(|heaps| heaps.sort_unstable());
        let new: Vec<_> = new.into_iter().cloned().collect();
        if let Component::Keyed(rules, key) = moved
            && (rules.vector().is_some() || rules.tartan().is_some())
        {
            let (left, mut sum) = (Self { components: new }, Sum::default());
            left.keys(rules).for_each(|part| sum.push(part));
            return Ok(sum.parts().count() == left.components.len()
                && (rules.vector().is_some_and(|game| game.has_option(key, &sum))
                    || rules.tartan().is_some_and(|game| game.has_option(key, &sum))));
        }
        Ok(match moved {
            Component::Nim(size) => heaps.is_some_and(|left| {
                left.len() <= 1 && left.iter().all(|&heap| (heap as u64) < *size)
            }),
            Component::Heap(game, size) => {
                heaps.is_some_and(|left| game.has_option(*size as usize, &left))
            }
            Component::Keyed(..) => {
                let mut moves = 0_u64;
                let walk = moved.options(&mut Scratch::default(), |parts| {
                    moves += 1;
                    if moves.is_multiple_of(1024) {
                        monitor.check_time()?;
                    }
                    Work::Ok(if are_same_sums(&parts, &new) { Break(()) } else { Continue(()) })
                });
                walk?.is_break()
            }
        })
    }
}
