//! Proof numbers, and the first guesses at them. They order the search, and never decide a value.

use crate::engines::order::{Impression, exp, ln};
use crate::rules::Prior;
use crate::value::Nimber;

/// Estimates of the work to prove that the player to move in a couple wins, and that he loses. The
/// one that is proved is 0, and the other infinite.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ProofNumbers {
    pub(super) win: f32,
    pub(super) loss: f32,
}

const LARGEST: f32 = 1e30;

// The constants were chosen by trial, for the fewest options made in the starts and families of
// Sprouts. The optimum is broad, but the gap between the two powers should stay below 0.7: past
// that the search turns depth-first, and now and then takes ten times as long.
const WIN_FACTOR: f32 = 0.8;
const WIN_POWER: f32 = 0.74;
const LOSS_POWER: f32 = 1.28;
const GROWTH_PER_MOVE: f32 = 0.046;
const LOSS_PER_NIMBER: f32 = 0.37;
/// How much dearer a loss looks if a relative's couple is won.
const HINTED_WON: f32 = 4.2;
/// The factors for both numbers if a relative's couple is lost.
const HINTED_LOST: ProofNumbers = ProofNumbers { win: 1.2, loss: 0.5 };
/// A loss looks dearer by this power of an option's place in the order, since a proof more often
/// has other uses for an early option. At the middle place the factor is 1.
const LATENESS: f32 = 0.22;
const MIDDLE_PLACE: f32 = 7.4;
/// The factors by which the numbers of a couple's moves become its own, if nothing else is known of it.
const PER_LEVEL: ProofNumbers = ProofNumbers { win: 1.1, loss: 0.85 };

// How a learned order is blended with that formula, chosen by trial too.
/// The learned share in the logarithm of the number for a loss, in a component of up to `TRAINED_MOVES`.
/// It fades with each further move, since few lessons are so large.
const LEARNED_SHARE: f32 = 0.7;
const TRAINED_MOVES: f32 = 28.0;
const FADING: f32 = 0.011;
const LEAST_SHARE: f32 = 0.05;
/// Beside a learned order, this stands for `WIN_POWER`.
const BLENDED_WIN_POWER: f32 = 0.8;
/// The part of the learned share that holds for a win.
const FOR_A_WIN: f32 = 0.75;
/// The factors that bring the size of a proof to the scale of the formula.
const LEARNED_SCALE: ProofNumbers = ProofNumbers { win: 3.5, loss: 1.6 };

/// The logarithm of the longest odds against a loss that are believed. Longer ones say only that the
/// search has never tried such a couple, and that is likelier in a component of many moves.
#[inline]
fn longest_odds(moves: f32) -> f32 {
    (-7.0 + 0.3 * (moves - 22.0).max(0.0)).min(-4.0)
}

impl ProofNumbers {
    pub(super) const WON: Self = Self { win: 0.0, loss: f32::INFINITY };
    pub(super) const LOST: Self = Self { win: f32::INFINITY, loss: 0.0 };

    /// The numbers of a couple that is not settled. They stay clear of 0, which would count as a proof,
    /// and within what can be packed.
    #[inline]
    pub(super) fn open(win: f32, loss: f32) -> Self {
        Self { win: win.clamp(1.0 / LARGEST, LARGEST), loss: loss.clamp(1.0 / LARGEST, LARGEST) }
    }

    /// The work to settle the couple either way.
    pub(super) fn either(self) -> f32 {
        self.win.min(self.loss)
    }

    /// Two floats of 16 bits. They are rounded up, so that a number which has reached its threshold
    /// is read back as having done so.
    #[inline]
    pub(super) fn packed(self) -> u32 {
        let [win, loss] =
            [self.win, self.loss].map(|number| number.min(LARGEST).to_bits().div_ceil(1 << 15));
        win << 16 | loss
    }

    #[inline]
    pub(super) fn unpacked(packed: u32) -> Self {
        Self {
            win: f32::from_bits(packed >> 16 << 15),
            loss: f32::from_bits((packed & 0xffff) << 15),
        }
    }

    /// What the formula expects beside a nim heap, if these are its numbers beside \*0.
    #[inline]
    fn beside(self, nimber: Nimber) -> Self {
        Self { loss: self.loss * (1.0 + LOSS_PER_NIMBER * f32::from(nimber.0 as u16)), ..self }
    }
}

/// The nimbers that have a guess of their own.
const GUESSED: usize = 4;
/// A step of a factor is an eighth of a doubling, and so this bit of a float.
const STEP: u32 = 20;

/// What is expected of a component before it is searched.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Guess {
    /// The packed proof numbers beside \*0, by the component's size alone. The last bit says whether
    /// it is small enough for a plain depth-first search, without a node.
    by_size: u32,
    /// For the first nimbers, the factors for both numbers, in steps.
    factors: [[i8; 2]; GUESSED],
}

impl Guess {
    /// Bit k of `unlikely` says that the nimber is most likely not k; with one bit clear, it is most
    /// likely that. A learned order's `impression` is blended with the formula, and has less say in
    /// a component that is larger than those it was trained on.
    #[allow(clippy::cast_precision_loss, clippy::cast_sign_loss, clippy::inline_always)]
    #[inline(always)]
    pub(super) fn new(
        prior: Prior,
        unlikely: u16,
        is_small: bool,
        impression: Option<&Impression>,
    ) -> Self {
        let (options, moves) = (ln(prior.breadth + 1.0), prior.moves.min(1000) as f32);
        let guess = |power: f32| exp(power * options + GROWTH_PER_MOVE * moves);
        let win_power = if impression.is_some() { BLENDED_WIN_POWER } else { WIN_POWER };
        let plain = ProofNumbers { win: WIN_FACTOR * guess(win_power), loss: guess(LOSS_POWER) };
        let share = (LEARNED_SHARE - FADING * (moves - TRAINED_MOVES).max(0.0)).max(LEAST_SHARE);
        let mut factors = [[0; 2]; GUESSED];
        for (nimber, factors) in factors.iter_mut().enumerate() {
            let hinted = if unlikely >> nimber & 1 == 1 {
                ProofNumbers { win: 1.0, loss: HINTED_WON }
            } else if unlikely.count_zeros() == 1 {
                HINTED_LOST
            } else {
                ProofNumbers { win: 1.0, loss: 1.0 }
            };
            let (mut win, mut loss) = (steps(hinted.win, 1.0), steps(hinted.loss, 1.0));
            if let Some(impression) = impression {
                let (plain, mut forecast) =
                    (plain.beside(Nimber(nimber as u64)), impression.beside(nimber));
                forecast.odds = forecast.odds.max(longest_odds(moves));
                win += share
                    * FOR_A_WIN
                    * (steps(LEARNED_SCALE.win * forecast.to_win(), plain.win) - win);
                loss += share * (steps(LEARNED_SCALE.loss * forecast.to_lose(), plain.loss) - loss);
            }
            let rounded = |steps: f32| ((steps + 128.5) as u8 ^ 128).cast_signed();
            *factors = [rounded(win), rounded(loss)];
        }
        Self { by_size: plain.packed() & !1 | u32::from(is_small), factors }
    }

    /// The same for the option at this place, in a ruleset that puts its likeliest options first.
    #[inline]
    #[allow(clippy::cast_precision_loss)]
    pub(super) fn at_place(mut self, place: u32) -> Self {
        let later = (LATENESS * steps(place as f32 + 2.0, MIDDLE_PLACE)) as i8;
        self.factors.iter_mut().for_each(|[_, loss]| *loss = loss.saturating_add(later));
        self
    }

    /// The factors by which the numbers of a couple's moves become its own. The guesses at the moves
    /// know less of whether it is lost than its own guess did. So a loss keeps the cube root of the
    /// ratio of that guess's two factors.
    #[inline]
    pub(super) fn kept(self, nimber: Nimber) -> ProofNumbers {
        let [to_win, to_lose] = self.factors(nimber);
        ProofNumbers { loss: times(PER_LEVEL.loss, (to_lose - to_win) / 3), ..PER_LEVEL }
    }

    #[inline]
    fn factors(self, nimber: Nimber) -> [i32; 2] {
        self.factors.get(nimber.0 as usize).copied().unwrap_or_default().map(i32::from)
    }

    pub(super) fn is_small(self) -> bool {
        self.by_size & 1 == 1
    }

    #[inline]
    pub(super) fn by_size(self) -> ProofNumbers {
        ProofNumbers::unpacked(self.by_size)
    }

    /// The first numbers of the couple with this nim heap.
    #[inline]
    pub(super) fn beside(self, nimber: Nimber) -> ProofNumbers {
        let ProofNumbers { win, loss } = self.by_size().beside(nimber);
        let [to_win, to_lose] = self.factors(nimber);
        ProofNumbers { win: times(win, to_win), loss: times(loss, to_lose) }
    }
}

/// The number that is so many steps larger.
#[inline]
fn times(number: f32, steps: i32) -> f32 {
    f32::from_bits(number.to_bits().wrapping_add_signed(steps << STEP))
}

/// The steps from one number to another. The bits of a float are close to its logarithm.
#[inline]
#[allow(clippy::cast_precision_loss)]
fn steps(to: f32, from: f32) -> f32 {
    (to.to_bits().cast_signed() - from.to_bits().cast_signed()) as f32 / (1 << STEP) as f32
}
