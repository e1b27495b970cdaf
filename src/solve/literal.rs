//! Both kinds of play and the class, from literal game trees.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::Monitor;
use super::forest::{Forest, Stacks, Tree};
use super::graph::Graph;
use crate::error::Error;
use crate::rules::nim::Nim;
use crate::rules::sprouts::Sprouts;
use crate::rules::{Component, Position, Ruleset, Sum};
use crate::value::{Class, NimValues, Values};

/// The largest heap whose tree is built. The tree of a heap has at least n²/2 edges unless no
/// move splits it or takes many counters.
pub(crate) const MAX_HEAP: u64 = 1_000_000;
const MAX_NIM_HEAP: u64 = 2_000;

pub(crate) fn solve(positions: &[Position], monitor: &Monitor) -> Result<Vec<Values>, Error> {
    let forest = Forest::new();
    let mut trees = HashMap::new();
    let mut lands = Vec::new();
    let mut heaps = BTreeMap::<_, Vec<_>>::new();
    for component in positions.iter().flat_map(|position| &position.components) {
        match component {
            Component::Nim(_) => {}
            Component::Heap(_, size) if *size > MAX_HEAP => {
                return Err(too_large("heap", *size, MAX_HEAP));
            }
            Component::Heap(game, _) => heaps.entry(game).or_default().push(component),
            Component::Land(_) => lands.push(component),
        }
    }
    trees.extend(plant(&Sprouts, &lands, &forest, monitor));
    for (game, heaps) in heaps {
        trees.extend(plant(game, &heaps, &forest, monitor));
    }

    // A sum of tame parts needs no tree, and a nim heap is tame.
    let if_tame = |part: &Component| match part {
        Component::Nim(size) => Some(NimValues::of_nim_heap(*size)),
        _ => Some(forest.values(*trees.get(part)?))
            .filter(|&(_, class)| class != Class::Wild)
            .map(|v| v.0),
    };
    let tame_sum = |position: &Position| {
        let mut parts = position.components.iter().map(if_tame);
        parts.try_fold(NimValues::of_nim_heap(0), |sum, part| Some(sum.tame_sum(part?)))
    };
    let tame_sums: Vec<_> = positions.iter().map(tame_sum).collect();
    let mut nim_heaps = Vec::new();
    for (position, _) in positions.iter().zip(&tame_sums).filter(|(_, sum)| sum.is_none()) {
        for component in &position.components {
            match *component {
                Component::Nim(size) if size > MAX_NIM_HEAP => {
                    return Err(too_large("nim heap beside a wild game", size, MAX_NIM_HEAP));
                }
                Component::Nim(_) => nim_heaps.push(component),
                _ => {}
            }
        }
    }
    trees.extend(plant(&Nim, &nim_heaps, &forest, monitor));

    monitor.begin("adding", "positions", Some(positions.len() as u64));
    let rows = positions.par_iter().zip(tame_sums);
    let values = rows.map_init(Stacks::default, |stacks, (position, tame_sum)| {
        monitor.advance(1);
        let literal = || {
            let parts: Option<Vec<_>> =
                position.components.iter().map(|part| trees.get(part).copied()).collect();
            Some(forest.values(forest.sum(parts?.into_iter(), stacks, monitor)?))
        };
        let found = tame_sum.map(|values| (values, values.class_if_tame())).or_else(literal);
        found.map(|(values, class)| Values::of_both_plays(values, class)).unwrap_or_default()
    });
    Ok(values.collect())
}

pub(crate) fn too_large(what: &str, size: u64, limit: u64) -> Error {
    Error::Limit(format!("in misère play a {what} may have at most {limit} counters, not {size}"))
}

/// The trees of components of one ruleset, or none if a limit stops the work.
fn plant<'a>(
    rules: &impl Ruleset,
    components: &[&'a Component],
    forest: &Forest,
    monitor: &Monitor,
) -> Vec<(&'a Component, Tree)> {
    let mut roots = Sum::default();
    components.iter().for_each(|component| roots.push(component.key()));
    let grown = Graph::explore(rules, &roots, monitor)
        .filter(|graph| forest.grow(graph, monitor).is_some());
    let Some(graph) = grown else { return Vec::new() };
    components
        .iter()
        .map(|&component| (component, graph.value_of(component.key()) as Tree))
        .collect()
}
