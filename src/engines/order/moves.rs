//! Fits the order in which a component's moves are made to couples that a search has found won.
#![allow(clippy::cast_precision_loss)]

use std::ops::Range;

use super::training::Random;
use crate::rules::{MOVE_WEIGHTS, MoveFeatures};

/// A weight is kept as a whole number of parts of this size.
const UNIT: f32 = 1.0 / 16.0;
/// No move counts as dearer than this many options, so that a few large components do not decide.
const DEAREST: u64 = 16;

/// A move from a won couple.
pub(crate) struct Move {
    pub(crate) features: MoveFeatures,
    pub(crate) options: u64,
    /// Whether one of its options is known to win.
    pub(crate) wins: bool,
}

#[derive(Default)]
pub(crate) struct MoveLessons {
    couples: Vec<Range<usize>>,
    moves: Vec<Move>,
}

impl MoveLessons {
    /// Adds the moves of a couple, if one of them wins.
    pub(crate) fn add(&mut self, moves: Vec<Move>) {
        if moves.iter().any(|one| one.wins) {
            self.couples.push(self.moves.len()..self.moves.len() + moves.len());
            self.moves.extend(moves);
        }
    }

    /// The weights, each an `i8`, that make the fewest options before one that wins. To make that
    /// number smooth, the moves are taken to be drawn by lot, with the exponentials of their scores
    /// as the odds. Then a move with the odds x comes before all that win, whose odds sum to w, with
    /// the chance x / (x + w).
    pub(crate) fn fit(&self, passes: usize, seed: u64) -> Vec<u8> {
        const FIRST_RATE: f32 = 0.2;
        let (mut weights, mut squares) = (vec![0.0_f32; MOVE_WEIGHTS], vec![0.1_f32; MOVE_WEIGHTS]);
        let (steps, mut random, mut odds) = (passes * self.couples.len(), Random(seed), Vec::new());
        for step in 0..steps {
            let moves = &self.moves[self.couples[random.below(self.couples.len())].clone()];
            let score =
                |one: &Move| one.features.iter().map(|&at| weights[usize::from(at)]).sum::<f32>();
            odds.clear();
            odds.extend(moves.iter().map(|one| score(one).clamp(-30.0, 30.0).exp()));
            let each = || moves.iter().zip(odds.iter().copied());
            let winning: f32 = each().filter(|(one, _)| one.wins).map(|(_, odds)| odds).sum();
            let slope = |(one, odds): (&Move, f32)| {
                let chance = odds / (odds + winning);
                one.options.min(DEAREST) as f32 * chance * (1.0 - chance)
            };
            let all: f32 = each().filter(|(one, _)| !one.wins).map(slope).sum();
            let rate = FIRST_RATE * (1.0 - step as f32 / steps as f32);
            for (one, odds) in each() {
                let slope = if one.wins { -all * odds / winning } else { slope((one, odds)) };
                for at in one.features.map(usize::from) {
                    squares[at] += slope * slope;
                    weights[at] -= rate * slope / squares[at].sqrt();
                }
            }
        }
        weights.iter().map(|weight| ((weight / UNIT).round() as i8).cast_unsigned()).collect()
    }
}
