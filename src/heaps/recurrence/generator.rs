//! The generator for each kind of game.

use super::all_but::AllBut;
use super::code::Breaking;
use super::primes::Primes;
use super::squares::Squares;
use super::turning::Turning;
use crate::rules::heap::{Coins, HeapGame, Kind};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

/// A generator keeps only tables that follow from the values. So a new one can take up any
/// sequence: it first reads the values that are there.
pub(crate) enum Generator {
    Code(Box<Breaking>),
    Squares(Squares),
    Primes(Primes),
    AllBut(AllBut),
    Turning(Turning),
}

impl Generator {
    /// The game must not be basic, and a coin game must be a `turn-K` without a law.
    pub(crate) fn new(game: &HeapGame) -> Self {
        if let Some(most_turned) = game.coins().and_then(Coins::turn_k) {
            return Self::Turning(Turning::new(most_turned));
        }
        match (game.kind(), game.code()) {
            (_, Some(code)) => Self::Code(Breaking::new(code).into()),
            (Kind::Squares, _) => Self::Squares(Squares::default()),
            (Kind::Primes, _) => Self::Primes(Primes::default()),
            (Kind::AllBut, _) => Self::AllBut(AllBut::new(game.excluded())),
            _ => unreachable!("{game} has its values from elsewhere"),
        }
    }

    /// Does a small fraction of a second's work towards `end` heaps, which may append no value yet.
    /// Returns the work, in rough operations. After a failure the generator may be used again.
    pub(crate) fn extend(
        &mut self,
        values: &mut Vec<u32>,
        end: usize,
        monitor: &Monitor,
    ) -> Work<usize> {
        const STEP_WORK: usize = 1 << 22;
        let mut work = 0;
        while values.len() < end && work < STEP_WORK {
            work += match self {
                Self::Code(generator) => generator.step(values),
                Self::Squares(generator) => generator.step(values, end, monitor)?,
                Self::Primes(generator) => generator.step(values),
                Self::AllBut(generator) => generator.step(values),
                Self::Turning(generator) => generator.step(values, monitor)?,
            };
        }
        Ok(work)
    }

    /// The memory of the generator's tables.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Code(generator) => generator.bytes(),
            Self::Squares(generator) => generator.bytes(),
            Self::Primes(generator) => generator.bytes(),
            Self::AllBut(generator) => generator.bytes(),
            Self::Turning(generator) => generator.bytes(),
        }
    }
}
