//! The moves of one couple, as the search weighs them.

use super::node::Choice;
use super::numbers::{Guess, ProofNumbers};
use crate::engines::exchange::Noise;
use crate::engines::order::exp;
use crate::runtime::memo::Entry;
use crate::value::Nimber;

/// How much dearer a couple looks while another thread is on it.
const CROWDING: f32 = 1.6;
/// Staying a little past the second-best move saves much switching (Pawlewicz and Lew).
const WIDENING: f32 = 1.2;

// These serve a job with ranks, and were chosen by trial on 2 to 16 of them. Every move of a lost
// couple must be refuted, so there the ranks spread widely. A won couple needs only one.
const MORE_WIDENING: f32 = 0.4;
/// A couple is likely to be lost if a win looks this much dearer.
const LIKELY_LOST: f32 = 1.5;
/// The crowding for each rank that is on a move, and the largest logarithm of the noise.
const IF_LOST: (f32, f32) = (4.0, 1.0);
/// The crowding for any number of them, and that logarithm.
const IF_WON: (f32, f32) = (1.3, 0.2);

/// A move from a couple, and the couple to search in order to learn more of it.
#[derive(Clone, Copy)]
pub(super) struct Lead<'a> {
    /// The proof numbers of the position after the move.
    pub(super) numbers: ProofNumbers,
    /// How many threads and other ranks are searching the couple.
    pub(super) busy: u32,
    /// The couple to search. Its entry is `NONE` for the largest part of `choice` while that part
    /// is not in the table.
    pub(super) couple: (Entry, Nimber),
    pub(super) guess: &'a Guess,
    pub(super) choice: Option<&'a Choice>,
    /// If the position has several open parts, the couple only tests one of them for one nimber.
    pub(super) test: Option<Test>,
}

/// The work of testing one part for one nimber. It counts `weight` times in the proof numbers of
/// the position.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub(super) work: f32,
    pub(super) weight: f32,
}

/// The moves of a couple that are not yet ruled out.
pub(super) struct Tally<'a> {
    /// The move that looks nearest to a win, with its cost, which is raised while other threads are
    /// on it.
    pub(super) best: Option<(f32, Lead<'a>)>,
    second: f32,
    /// The least work to prove one move winning.
    pub(super) win: f32,
    /// The work to rule out every move.
    pub(super) sum: f32,
    /// In a job with ranks, this one's noise, and whether the couple is likely to be lost.
    steering: Option<(Noise, bool)>,
}

impl<'a> Tally<'a> {
    /// `numbers` gives the couple's proof numbers so far.
    #[inline]
    pub(super) fn new(noise: Option<Noise>, numbers: impl FnOnce() -> ProofNumbers) -> Self {
        let is_likely_lost = |ProofNumbers { win, loss }| win > LIKELY_LOST * loss;
        let steering = noise.map(|noise| (noise, is_likely_lost(numbers())));
        Self { best: None, second: f32::INFINITY, win: f32::INFINITY, sum: 0.0, steering }
    }

    /// The `name` is a hash of the move.
    #[inline]
    pub(super) fn add(&mut self, lead: Lead<'a>, name: u32) {
        if lead.numbers.win == 0.0 {
            return;
        }
        self.win = self.win.min(lead.numbers.loss);
        self.sum += lead.numbers.win;
        let cost = lead.numbers.loss * self.dislike(lead.busy, name);
        match self.best {
            Some((least, _)) if least <= cost => self.second = self.second.min(cost),
            _ => {
                self.second =
                    self.best.replace((cost, lead)).map_or(f32::INFINITY, |(least, _)| least);
            }
        }
    }

    /// The factor on a move's cost, which counts only in the choice among the moves.
    #[inline]
    fn dislike(&self, busy: u32, name: u32) -> f32 {
        let crowded = |factor| if busy > 0 { factor } else { 1.0 };
        match self.steering {
            None => crowded(CROWDING),
            Some((noise, true)) => {
                crowded(IF_LOST.0 * f32::from(busy as u16))
                    * exp(IF_LOST.1 * noise.need * noise.of(name))
            }
            Some((noise, false)) => crowded(IF_WON.0) * exp(IF_WON.1 * noise.need * noise.of(name)),
        }
    }

    /// How dear the best move may come to look before it is left, if that is `limit` for the couple.
    pub(super) fn patience(&self, limit: f32) -> f32 {
        match (self.steering, self.best) {
            // A rank that has steered away from the cheapest move would else be back at once.
            (Some((noise, _)), Some((cost, best))) => {
                let widening = WIDENING + MORE_WIDENING * noise.need;
                best.numbers.loss * (limit / self.win).min(widening * self.second / cost)
            }
            _ => limit.min(WIDENING * self.second),
        }
    }
}
