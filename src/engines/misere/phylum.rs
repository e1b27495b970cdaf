//! The phylum of the literal game tree.
//!
//! The options are those of the components as they were given. A [literal sum](super::literal_sum)
//! would not do, since it drops each \*1: T5 is restless, but T5 + \*1 has the wild option T5.

use super::evaluator::Oracle;
use crate::engines::columns::Column;
use crate::rules::Component;
use crate::runtime::stop::Work;
use crate::value::{Class, NimValues, Phylum};

impl Oracle<'_> {
    pub(crate) fn nim_values(&mut self, sum: &[Component]) -> Work<NimValues> {
        Ok(NimValues::new(self.normal.of_sum(sum)?, self.misere_grundy(sum)?))
    }

    pub(crate) fn phylum(&mut self, sum: &[Component]) -> Work<Phylum> {
        if let Some(phylum) = self.swept(sum, &[Column::Phylum])?.and_then(|found| found.phylum()) {
            return Ok(phylum);
        }
        if let Some(values) = self.tame_values(sum)? {
            return Ok(Phylum::of(values, values.class_if_tame(), false));
        }
        let values = self.nim_values(sum)?;
        // A tame game's two values differ only as 0 and 1 do. So if all options are tame, the two
        // mexes are equal, or one is below 2; and if both are, the game is tame.
        let are_options_tame = (values.grundy < 2) != (values.misere_grundy < 2)
            && !self.any_option_of_sum(sum, Self::is_wild_by_values)?
            && !self.any_option_of_sum(sum, |oracle, option| {
                Ok(oracle.tame_values(option)?.is_none())
            })?;
        Ok(Phylum::of(values, Class::Wild, are_options_tame))
    }

    fn is_wild_by_values(&mut self, sum: &[Component]) -> Work<bool> {
        Ok(self.nim_values(sum)?.class_if_tame() == Class::Wild)
    }

    fn any_option_of_sum(
        &mut self,
        sum: &[Component],
        test: impl Fn(&mut Self, &[Component]) -> Work<bool>,
    ) -> Work<bool> {
        for (place, part) in sum.iter().enumerate() {
            let after_move = |oracle: &mut Self, left: &[Component]| {
                test(oracle, &[&sum[..place], left, &sum[place + 1..]].concat())
            };
            if self.any_option(part, after_move)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
