//! The positions that `boards` lists for a vector game or a tartan game.

use crate::rules::Rules;
use crate::rules::notation::Plane;
use crate::rules::vector::{Sizes, spell_sizes};

/// All positions up to a corner.
#[derive(Clone)]
pub(crate) struct Rectangle {
    pub(crate) rules: Rules,
    pub(crate) corner: Sizes,
}

impl Rectangle {
    /// Whether the list leaves out this position, since it has the same heaps swapped.
    pub(super) fn leaves_out(&self) -> impl Fn(&Sizes) -> bool + use<> {
        let (is_mirrored, last) = (Plane::Game(self.rules.clone()).is_halved(), self.corner[1]);
        move |heaps| is_mirrored && heaps[1] < heaps[0] && heaps[0] <= last
    }

    /// Each position, with the last heap changing fastest.
    pub(crate) fn each(&self) -> impl Iterator<Item = Sizes> + use<> {
        let (corner, count, leaves_out) = (self.corner, self.rules.dimensions(), self.leaves_out());
        std::iter::successors(Some(Sizes::default()), move |&(mut heaps)| {
            let place = (0..count).rfind(|&place| heaps[place] < corner[place])?;
            heaps[place] += 1;
            heaps[place + 1..].fill(0);
            if leaves_out(&heaps) {
                heaps[1] = heaps[0];
            }
            Some(heaps)
        })
    }

    pub(crate) fn count(&self) -> u128 {
        let sides = self.corner.map(|last| u128::from(last) + 1);
        let short = if self.leaves_out()(&[1, 0, 0, 0]) { sides[0].min(sides[1]) } else { 0 };
        sides.into_iter().fold(1, u128::saturating_mul) - short * short.saturating_sub(1) / 2
    }

    pub(crate) fn name(&self, heaps: &Sizes) -> String {
        spell_sizes(self.rules.prefix(), &heaps[..self.rules.dimensions()])
    }

    /// The rows and the columns of its grid, if it has two sizes.
    pub(crate) fn extent(&self) -> Option<(u128, u128)> {
        let [rows, columns, ..] = self.corner.map(|last| u128::from(last) + 1);
        (self.rules.dimensions() == 2).then_some((rows, columns))
    }
}
