//! The periods and the misère quotients of many games.

use super::handle::Solver;
use super::questions::{Extra, PeriodRow, Questions};
use crate::heaps::quotient::{Goal, Quotient};
use crate::rules::heap::HeapGame;
use crate::runtime::error::Error;

impl Solver {
    /// Each game comes with the largest heap to compute.
    pub(crate) fn periods(
        &self,
        games: &[(&HeapGame, u64)],
        extra: Extra,
    ) -> Result<Vec<PeriodRow>, Error> {
        let rows = self.answer(&Questions { games, extra, ..Questions::default() })?.periods;
        for (&(game, max), _) in games.iter().zip(&rows).filter(|asked| asked.1.max_value.is_none())
        {
            self.sequence(game, max)?.admit(game, max..=max)?;
        }
        Ok(rows)
    }

    /// The misère quotient of each game. One that has not closed by the heap `limit` is partial.
    /// Without a limit each gets a fixed amount of work, so the result is the same on every machine.
    /// It is partial too where the next heap needs a monoid of over 16,384 elements.
    ///
    /// # Errors
    /// If a game is not an octal game, a finite subtraction set or Grundy's game; if the rows alone
    /// do not fit in memory, or the store is at fault.
    pub fn quotients(
        &self,
        games: &[HeapGame],
        limit: Option<u64>,
    ) -> Result<Vec<Quotient>, Error> {
        let goal = limit.map_or(Goal::of_effort(1), Goal::to);
        self.quotients_to(&games.iter().map(|game| (game, goal)).collect::<Vec<_>>())
    }

    pub(crate) fn quotients_to(&self, goals: &[(&HeapGame, Goal)]) -> Result<Vec<Quotient>, Error> {
        Ok(self.answer(&Questions { quotients: goals, ..Questions::default() })?.quotients)
    }
}
