//! Fits the weights to couples that a search has settled. The same lessons give the same weights.
#![allow(clippy::cast_precision_loss)]

use std::ops::Range;

use super::net::{NIMBERS, OUTPUTS, UNIT, WIDTH, dot};

/// A couple that has been searched.
pub(crate) struct Lesson {
    pub(crate) nimber: usize,
    pub(crate) is_lost: bool,
    /// The work that it took, or the size of its proof, if it was settled.
    pub(crate) cost: Option<f32>,
}

#[derive(Default)]
pub(crate) struct Lessons {
    list: Vec<(Range<u32>, Lesson)>,
    features: Vec<u16>,
}

/// How fast the weights are fitted.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub(crate) first_rate: f32,
    /// The pull of a feature's weights towards 0, which keeps the net from learning lessons by heart.
    pub(crate) decay: f32,
}

/// A seeded generator: Steele, Lea and Flood's `SplitMix64`.
pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    /// From 0 up to 1.
    pub(crate) fn share(&mut self) -> f32 {
        (self.word() >> 40) as f32 / (1 << 24) as f32
    }
}

/// A row of weights, with the sum of the squares of its gradients, which scales its steps.
#[derive(Clone)]
struct Row {
    weights: [f32; WIDTH],
    square: f32,
}

impl Row {
    fn random(random: &mut Random, spread: f32) -> Self {
        Self { weights: std::array::from_fn(|_| spread * (random.share() - 0.5)), square: 0.01 }
    }

    fn descend(&mut self, gradient: &[f32; WIDTH], square: f32, rate: f32, decay: f32) {
        self.square += square;
        let step = rate / (self.square + 1e-6).sqrt();
        for (weight, slope) in self.weights.iter_mut().zip(gradient) {
            *weight -= step * (slope + decay * *weight);
        }
    }
}

impl Lessons {
    pub(crate) fn count(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn add(&mut self, features: &[u16], lesson: Lesson) {
        let start = self.features.len() as u32;
        self.features.extend_from_slice(features);
        self.list.push((start..self.features.len() as u32, lesson));
    }

    /// The weights for this many features, after `steps` steps of gradient descent from random ones.
    /// The odds are fitted by logistic loss, and the logarithm of the cost by least squares.
    pub(crate) fn fit(
        &self,
        features: usize,
        steps: usize,
        Pace { first_rate, decay }: Pace,
        seed: u64,
    ) -> Vec<u8> {
        const COST_WEIGHT: f32 = 0.25;
        let random = &mut Random(seed);
        let mut outputs: Vec<_> =
            (0..NIMBERS * OUTPUTS).map(|_| Row::random(random, 0.3)).collect();
        let mut rows: Vec<_> = (0..features).map(|_| Row::random(random, 0.1)).collect();
        let mut constants = Row::random(random, 0.0);
        for step in 0..steps {
            let rate = first_rate * (1.0 - step as f32 / steps as f32);
            let (places, lesson) = &self.list[random.below(self.list.len())];
            let places = &self.features[places.start as usize..places.end as usize];
            let mut hidden = [0.0; WIDTH];
            for &place in places {
                let row = &rows[usize::from(place) % features].weights;
                hidden.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
            }
            hidden = hidden.map(|sum| sum.max(0.0));
            let odds = OUTPUTS * lesson.nimber.min(NIMBERS - 1);
            let cost = odds + 2 - usize::from(lesson.is_lost);
            let value = |at: usize| dot(&outputs[at].weights, &hidden) + constants.weights[at];
            let errors = [
                (odds, 1.0 / (1.0 + (-value(odds)).exp()) - f32::from(lesson.is_lost)),
                (
                    cost,
                    lesson
                        .cost
                        .map_or(0.0, |it| COST_WEIGHT * (value(cost) - it.ln()).clamp(-4.0, 4.0)),
                ),
            ];
            let mut gradient = [0.0; WIDTH];
            for (at, error) in errors {
                for ((slope, weight), hidden) in
                    gradient.iter_mut().zip(outputs[at].weights).zip(hidden)
                {
                    *slope += if hidden > 0.0 { error * weight } else { 0.0 };
                }
                let slopes = hidden.map(|hidden| error * hidden);
                outputs[at].descend(&slopes, dot(&slopes, &slopes) / WIDTH as f32, rate, 0.0);
                constants.weights[at] -= 0.02 * rate * error;
            }
            let square = dot(&gradient, &gradient) / WIDTH as f32;
            for &place in places {
                rows[usize::from(place) % features].descend(&gradient, square, rate, decay);
            }
        }
        let weights = outputs.iter().chain([&constants]).chain(&rows).flat_map(|row| row.weights);
        weights.flat_map(|weight| ((weight / UNIT).round() as i16).to_le_bytes()).collect()
    }
}
