//! Tartan games: coins in a plane. A move turns all coins in the rows of a move of one coin game and
//! the columns of a move of another.

use std::fmt;
use std::ops::ControlFlow::Continue;

use super::heap::HeapGame;
use super::ruleset::{Flow, Notation, Prior, RulesId, Ruleset};
use super::sum::Sum;
use super::vector::spell_sizes;

/// The ruleset, by the games of the rows and of the columns. A key is the row and the column of one
/// head, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Tartan(pub(crate) [HeapGame; 2]);

impl Tartan {
    /// Makes `sum` the heads that are left, where the two games' moves leave these rows and columns.
    pub(crate) fn leave(key: &[u64], [rows, columns]: [&[usize]; 2], sum: &mut Sum) {
        sum.clear();
        for row in rows.iter().map(|&row| row as u64).chain([key[0]]) {
            let columns = columns.iter().map(|&column| column as u64);
            columns.chain((row != key[0]).then_some(key[1])).for_each(|at| sum.push(&[row, at]));
        }
    }

    /// Whether one move leaves just these heads.
    pub(crate) fn has_option(&self, key: &[u64], option: &Sum) -> bool {
        let left = [0, 1].map(|axis| {
            let lines = option.parts().map(|head| head[axis]).filter(|&line| line != key[axis]);
            let mut lines: Vec<_> = lines.map(|line| line as usize).collect();
            lines.sort_unstable();
            lines.dedup();
            lines
        });
        let mut heads: Vec<_> = option.parts().chain([key]).collect();
        heads.sort_unstable();
        heads.is_sorted_by(|a, b| a < b)
            && heads.len() == (left[0].len() + 1) * (left[1].len() + 1)
            && (0..2).all(|axis| self.0[axis].has_option(key[axis] as usize, &left[axis]))
    }
}

impl fmt::Display for Tartan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tartan/{}/{}", self.0[0], self.0[1])
    }
}

impl Ruleset for Tartan {
    type Scratch = Sum;

    fn id(&self) -> RulesId {
        RulesId::of_game(&self.to_string())
    }

    fn options(&self, key: &[u64], sum: &mut Sum, mut visit: impl FnMut(&Sum) -> Flow) -> Flow {
        // Without this look, every move of the rows would be made in vain.
        if self.0[1].options(key[1] as usize, |_| Flow::Break(())).is_continue() {
            return Continue(());
        }
        self.0[0].options(key[0] as usize, |rows| {
            self.0[1].options(key[1] as usize, |columns| {
                Self::leave(key, [rows, columns], sum);
                visit(sum)
            })
        })
    }

    #[allow(clippy::cast_precision_loss)]
    fn prior(&self, key: &[u64]) -> Prior {
        let coins = key[0].saturating_mul(key[1]);
        Prior::new(coins, coins as f32)
    }
}

impl Notation for Tartan {
    fn spell(&self, key: &[u64]) -> String {
        spell_sizes("", key)
    }
}
