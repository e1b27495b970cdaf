//! Runs a sequence as a shift register once its rare heaps seem to have ended.
//!
//! If no more rare heaps come, a heap has the least common value that no option has, and that
//! depends only on a window of recent heaps. This *guess* is right exactly if every lower rare value
//! is that of some option. That is checked afterwards, for many heaps at once and on other threads,
//! and no heap is given out before its check.

mod check;
mod columns;
mod guess;
mod rule;
#[cfg(test)]
mod tests;

use std::ops::Range;

use rayon::prelude::*;

use check::{BLOCK, CHUNK, Checker};
pub(super) use guess::Guesser;
pub(super) use rule::Rule;

/// Heaps are guessed in multiples of this.
pub(super) const STEP: usize = BLOCK;

pub(super) struct Register {
    pub(super) rule: Rule,
    pub(super) guesser: Guesser,
    checker: Checker,
    /// The checker's bitmaps, for each task.
    bitmaps: Vec<Vec<u8>>,
    /// The slots of the heaps from `origin` on: those checked, those guessed, and room for more.
    slots: Vec<u8>,
    origin: u64,
    checked: usize,
    guessed: usize,
    /// The number of checked heaps that are kept when more are added.
    kept: usize,
    /// Whether the heap after the checked ones is not what was guessed, or has no near witness.
    is_stuck: bool,
}

impl Register {
    /// Goes on from the heap `next`, before which come these slots. There must be at least as many
    /// as the rule's depth, and as many are always kept.
    pub(super) fn new(rule: Rule, slots: Vec<u8>, next: u64) -> Self {
        let (len, recent) = (slots.len(), &slots[slots.len().saturating_sub(1 << 15)..]);
        assert!(len >= rule.depth());
        Self {
            guesser: Guesser::new(&rule, recent),
            checker: Checker::new(&rule, recent),
            bitmaps: Vec::new(),
            origin: next - len as u64,
            checked: len,
            guessed: len,
            kept: len,
            is_stuck: false,
            slots,
            rule,
        }
    }

    /// The first heap that is not checked.
    pub(super) fn end(&self) -> u64 {
        self.origin + self.checked as u64
    }

    /// Whether it still has the slot of this heap, which is checked.
    pub(super) fn holds(&self, heap: u64) -> bool {
        (self.origin..self.end()).contains(&heap)
    }

    /// The slots of some checked heaps: those of the last advance, and the kept ones before them.
    pub(super) fn slots(&self, heaps: Range<u64>) -> &[u8] {
        let at = |heap: u64| (heap - self.origin) as usize;
        &self.slots[..self.checked][at(heaps.start)..at(heaps.end)]
    }

    /// Checks the heaps that are guessed, and guesses some more, but not far beyond the heap `goal`.
    /// Returns `false`, and does nothing, once it has come to a heap that it cannot settle.
    pub(super) fn advance(&mut self, goal: u64, threads: usize) -> bool {
        if self.is_stuck {
            return false;
        }
        let batch = ((1 << 26) / self.guesser.cost())
            .clamp(2 * CHUNK, 16 * CHUNK)
            .max(self.rule.reach() / 4);
        let wanted = goal.saturating_sub(self.origin + self.guessed as u64);
        let least = usize::from(self.guessed == self.checked);
        let count = (wanted.min(batch as u64) as usize).max(least).next_multiple_of(STEP);
        let stale = self.checked - self.kept;
        if stale > 4 * self.kept {
            self.slots.copy_within(stale..self.guessed, 0);
            (self.checked, self.guessed) = (self.checked - stale, self.guessed - stale);
            self.origin += stale as u64;
        }
        self.slots.resize(self.slots.len().max(self.guessed + count), 0);

        let Self { rule, guesser, checker, bitmaps, checked, guessed, .. } = self;
        let (known, new) = self.slots[..*guessed + count].split_at_mut(*guessed);
        let (known, unchecked) = (&*known, *guessed - *checked);
        let tasks = if threads > 1 { 4 * threads } else { 1 };
        bitmaps.resize_with(tasks.max(bitmaps.len()), Vec::new);
        let share = unchecked.div_ceil(tasks).next_multiple_of(BLOCK);
        // The place of the first heap of a task's share that lacks a witness.
        let check = |(task, bitmaps): (usize, &mut Vec<u8>)| {
            let share = *checked + task * share..known.len().min(*checked + (task + 1) * share);
            share.clone().step_by(CHUNK).find_map(|at| {
                let (first, count) = (self.origin + at as u64, CHUNK.min(share.end - at));
                let good = checker.check(rule, &known[..at + count], (first, count), bitmaps);
                (good < count).then_some(at + good)
            })
        };
        let mut guess = || guesser.guess(known, new);
        let (filled, doubt) = if threads > 1 {
            rayon::join(guess, || bitmaps.par_iter_mut().enumerate().filter_map(check).min())
        } else {
            (guess(), check((0, &mut bitmaps[0])))
        };
        *checked = doubt.unwrap_or(*guessed);
        *guessed += count;
        self.is_stuck = doubt.is_some() || filled < count;
        true
    }
}
