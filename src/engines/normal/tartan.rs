//! The values and the moves of tartan games.
//!
//! By the Tartan theorem a head has the nim-product a ⊗ b of the values of its row and its column. The
//! moves to a′ and b′ in those two games leave the value a ⊗ b ⊕ (a ⊕ a′) ⊗ (b ⊕ b′).

use super::oracle::Oracle;
use crate::rules::Sum;
use crate::rules::notation::MAX_PARTS;
use crate::rules::tartan::Tartan;
use crate::runtime::error::Error;
use crate::runtime::stop::Work;
use crate::value::Nimber;

impl Oracle<'_> {
    /// An option with the value `wanted`, which is below the head's. The smaller factor is lowered
    /// to each value in turn, until the other must be lowered too, and not raised.
    pub(super) fn tartan_option(
        &mut self,
        game: &Tartan,
        key: &[u64],
        wanted: Nimber,
    ) -> Work<Sum> {
        let mut values = [self.of_heap(&game.0[0], key[0])?, self.of_heap(&game.0[1], key[1])?];
        let (change, small) = (values[0] * values[1] + wanted, usize::from(values[1] < values[0]));
        let large = 1 - small;
        for lower in values[small].lower() {
            self.monitor.check_limits(0)?;
            let other = values[large] + change * (values[small] + lower).inverse();
            if other < values[large] {
                (values[small], values[large]) = (lower, other);
                break;
            }
        }
        let mut left = |axis: usize| -> Work<_> {
            let found = self.heap_option(&game.0[axis], key[axis], values[axis].0)?;
            let mut heads = found.expect("a game has an option with each value below its own");
            heads.retain(|&head| head > 0);
            Ok(heads)
        };
        let (rows, columns, mut sum) = (left(0)?, left(1)?, Sum::default());
        let count = (rows.len() + 1) * (columns.len() + 1) - 1;
        if count > MAX_PARTS {
            return Err(Error::Limit(format!(
                "the winning move in {game}:{}x{} leaves {count} heads, and a sum may have at most \
                 {MAX_PARTS} parts",
                key[0], key[1]
            ))
            .into());
        }
        Tartan::leave(key, [&rows, &columns], &mut sum);
        Ok(sum)
    }
}
