//! The moves of one couple, as the search weighs them.

use super::node::Choice;
use super::numbers::{Guess, ProofNumbers};
use crate::runtime::memo::Entry;
use crate::value::Nimber;

/// How much dearer a couple looks while another thread is on it.
const CROWDING: f32 = 2.0;

/// A move from a couple, and the couple to search in order to learn more of it.
#[derive(Clone, Copy)]
pub(super) struct Lead<'a> {
    /// The proof numbers of the position after the move.
    pub(super) numbers: ProofNumbers,
    /// How many threads are searching the couple.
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
    pub(super) second: f32,
    /// The least work to prove one move winning.
    pub(super) win: f32,
    /// The work to rule out every move.
    pub(super) sum: f32,
}

impl Default for Tally<'_> {
    fn default() -> Self {
        Self { best: None, second: f32::INFINITY, win: f32::INFINITY, sum: 0.0 }
    }
}

impl<'a> Tally<'a> {
    #[inline]
    pub(super) fn add(&mut self, lead: Lead<'a>) {
        if lead.numbers.win == 0.0 {
            return;
        }
        self.win = self.win.min(lead.numbers.loss);
        self.sum += lead.numbers.win;
        let cost = lead.numbers.loss * if lead.busy > 0 { CROWDING } else { 1.0 };
        match self.best {
            Some((least, _)) if least <= cost => self.second = self.second.min(cost),
            _ => {
                self.second =
                    self.best.replace((cost, lead)).map_or(f32::INFINITY, |(least, _)| least);
            }
        }
    }
}
