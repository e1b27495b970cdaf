//! Whether two games are equal, and if not, a game that tells them apart.

use super::Solver;
use crate::error::Error;
use crate::genus::Genus;
use crate::rules::Position;
use crate::solve::equality::{self, Comparison};
use crate::value::{Column, Values};

impl Solver {
    /// Games are equal in normal play when their Grundy values are. `None` at a limit.
    pub(crate) fn compare_normal(
        &self,
        games: &[Position; 2],
    ) -> Result<Option<Comparison>, Error> {
        if equality::have_the_same_parts(games) {
            return Ok(Some(Comparison::Equal));
        }
        let found = self.solve(games, &[Column::Grundy])?;
        let values = found[0].grundy().zip(found[1].grundy());
        Ok(values.map(|(a, b)| if a == b { Comparison::Equal } else { Comparison::by_nim(a, 0) }))
    }

    /// The reduced forms are built only if the two behave alike beside a few small games. `None` at a limit.
    pub(crate) fn compare_misere(
        &self,
        games: &[Position; 2],
    ) -> Result<Option<Comparison>, Error> {
        if equality::have_the_same_parts(games) {
            return Ok(Some(Comparison::Equal));
        }
        let found = self.solve(games, &[Column::MisereGrundy])?;
        let Some((a, b)) = found[0].misere_grundy().zip(found[1].misere_grundy()) else {
            return Ok(None);
        };
        if a != b {
            return Ok(Some(Comparison::by_nim(a, 0)));
        }
        let genera: Option<Vec<Genus>> =
            self.solve(games, &[Column::Genus])?.iter().map(Values::genus).collect();
        let Some([a, b]) = genera.as_deref() else { return Ok(None) };
        let settled = a.exponents.len().max(b.exponents.len());
        if let Some(twos) = (0..settled).find(|&twos| a.exponent(twos) != b.exponent(twos)) {
            return Ok(Some(Comparison::by_nim(a.exponent(twos), twos)));
        }
        for x in ["T5", "T9", "*4", "0.07:10", "0.07:12", "0L3", "S4"] {
            let x = x.parse::<Position>().expect("it is a position").components;
            let sums = games
                .clone()
                .map(|game| Position { components: [&game.components[..], &x].concat() });
            // Beside a wild game a large nim heap is past a limit, and the forms may still decide.
            let Ok(found) = self.solve(&sums, &[Column::MisereGrundy]) else { continue };
            match found[0].misere_grundy().zip(found[1].misere_grundy()) {
                Some((a, b)) if a != b => return Ok(Some(Comparison::by_sum(x, a, 0))),
                _ => {}
            }
        }
        self.pool.install(|| equality::by_reduced_forms(games, &self.monitor))
    }
}
