//! Normal play: the Grundy value of a sum is the XOR of its parts' (Sprague and Grundy).

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Monitor;
use super::graph::Graph;
use super::sweep::sweep;
use crate::error::Error;
use crate::rules::sprouts::Sprouts;
use crate::rules::{Component, Position, Sum};
use crate::value::{Mex, Values};

pub(crate) fn solve(positions: &[Position], monitor: &Monitor) -> Result<Vec<Values>, Error> {
    let mut lands = Sum::default();
    let mut largest = BTreeMap::new();
    for component in positions.iter().flat_map(|position| &position.components) {
        match *component {
            Component::Nim(_) => {}
            Component::Heap(ref game, size) => {
                let largest = largest.entry(game).or_insert(size);
                *largest = size.max(*largest);
            }
            Component::Land(ref key) => lands.push(key),
        }
    }
    let games: Vec<_> = largest.into_iter().collect();
    let sequences = sweep(&games, monitor, |sequence| sequence)?;
    let sequences: BTreeMap<_, _> = games.iter().map(|game| game.0).zip(sequences).collect();

    let graph = Graph::explore(&Sprouts, &lands, monitor);
    graph.evaluate(monitor, |options, (): &mut ()| {
        let grundy = |land: &u32| graph.table.value(*land);
        let mut mex = Mex::default();
        options.singles.iter().for_each(|land| mex.insert(grundy(land)));
        options.sums().for_each(|sum| mex.insert(sum.iter().fold(0, |x, land| x ^ grundy(land))));
        mex.finish()
    });

    let grundy = |component: &Component| match component {
        Component::Nim(size) => *size,
        Component::Heap(game, size) => {
            sequences[game].grundy(*size).expect("the sequence reaches the heap")
        }
        Component::Land(key) => graph.value_of(key),
    };
    let sum = |position: &Position| position.components.iter().fold(0, |x, part| x ^ grundy(part));
    Ok(positions.par_iter().map(sum).map(Values::of_grundy).collect())
}
