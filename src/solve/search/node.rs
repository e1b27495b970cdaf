//! The search state of a land. None of it is proved, and all of it may be dropped.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::facts::NIMBERS;
use super::prior::Prior;
use crate::memo::Entry;

/// Proof numbers of a couple, a land and a nimber: estimates of the work to prove that the player
/// to move wins, and that he loses. The one that is proved is 0, and the other infinite.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numbers {
    pub(super) win: f32,
    pub(super) loss: f32,
}

impl Numbers {
    pub(super) const WON: Self = Self { win: 0.0, loss: f32::INFINITY };
    pub(super) const LOST: Self = Self { win: f32::INFINITY, loss: 0.0 };

    /// The work to settle the couple either way.
    pub(super) fn either(self) -> f32 {
        self.win.min(self.loss)
    }
}

pub(super) struct Node {
    pub(super) land: Entry,
    pub(super) prior: Prior,
    /// How many threads are searching below it.
    pub(super) busy: AtomicU32,
    /// By nimber, two floats of 16 bits; 0 before the first visit.
    numbers: [AtomicU32; NIMBERS as usize],
    pub(super) choices: OnceLock<Box<[Choice]>>,
}

impl Node {
    pub(super) fn new(land: Entry, prior: Prior) -> Self {
        Self {
            land,
            prior,
            busy: AtomicU32::new(0),
            numbers: Default::default(),
            choices: OnceLock::new(),
        }
    }

    #[inline]
    pub(super) fn numbers(&self, nimber: u8) -> Numbers {
        match self.numbers[usize::from(nimber % NIMBERS)].load(Relaxed) {
            0 => self.prior.numbers(nimber),
            packed => Numbers {
                win: f32::from_bits(packed >> 16 << 15),
                loss: f32::from_bits((packed & 0xffff) << 15),
            },
        }
    }

    /// Rounds up, so that a number which has reached its threshold is read back as having done so.
    pub(super) fn set_numbers(&self, nimber: u8, numbers: Numbers) {
        let [win, loss] =
            [numbers.win, numbers.loss].map(|number| number.min(1e30).to_bits().div_ceil(1 << 15));
        self.numbers[usize::from(nimber)].store(win << 16 | loss, Relaxed);
    }
}

/// An option of a land: a nimber, and up to three lands whose nimbers were not known.
pub(super) struct Choice {
    /// The largest land, or 0 while it is not in the table. Most options are never visited, so
    /// they are kept only as a hash and a number, and made again if need be.
    pub(super) main: AtomicU32,
    pub(super) hash: u32,
    pub(super) number: u32,
    /// The place of the largest land among the option's parts.
    pub(super) place: u8,
    pub(super) nimber: u8,
    pub(super) prior: Prior,
    /// The other lands, smallest first, or 0.
    pub(super) sides: [Entry; 2],
}
