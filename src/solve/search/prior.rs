//! First guesses at proof numbers. They order the search, and never decide a value.

use super::node::Numbers;

// These minimise the options made over the starts to 20 spots, the families to 10 and a set of
// mid-game positions. The optimum is broad, but the gap between the powers should stay below 0.7:
// past that the search turns depth-first, and now and then takes ten times as long.
const WIN_POWER: f32 = 0.75;
const LOSS_POWER: f32 = 1.3;
const GROWTH_PER_LIFE: f32 = 0.04;
const LOSS_PER_NIMBER: f32 = 0.5;

#[derive(Clone, Copy, Default)]
pub(super) struct Prior {
    win: f32,
    loss: f32,
}

impl Prior {
    #[allow(clippy::cast_precision_loss)]
    pub(super) fn of_size((moves, options): (u64, f32)) -> Self {
        let options = (options + 1.0).ln();
        let depth = GROWTH_PER_LIFE * moves.min(1000) as f32;
        let [win, loss] = [WIN_POWER, LOSS_POWER].map(|power| (power * options + depth).exp());
        Self { win, loss }
    }

    #[inline]
    pub(super) fn numbers(self, nimber: u8) -> Numbers {
        Numbers { win: self.win, loss: self.loss * (1.0 + LOSS_PER_NIMBER * f32::from(nimber)) }
    }
}
