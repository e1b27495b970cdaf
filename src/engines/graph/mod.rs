//! A game whose moves are handed over one position at a time, from the end of the game backwards.

mod sweep;

use crate::engines::columns::{Column, Columns, Values};
use crate::rules::listed::{GrowingGame, NodeStore};
use crate::rules::{Position, Rules, RulesId};
use crate::runtime::error::Error;
use sweep::Sweep;

/// A game that you list yourself, each position after its options. So it cannot have a cycle, and
/// the solver never calls you for a move. It may grow between calls, and beside them.
///
/// A position is known by its number, which is its key in the [`rules`](Self::rules). It is
/// displayed as `NAME:TEXT` with the text unchanged, so a [`Parser`](crate::Parser) may not read
/// that back. Certificates name positions by their text too. A store keeps only the game trees
/// that arise, and so is never out of date.
///
/// ```
/// use nimtab::{Column, GameGraph, RulesId, Solver};
///
/// let mut game = GameGraph::new(RulesId::new("mine", 1), |number| number.to_string());
/// let end = game.add::<[u64; 0]>([])?;
/// let one = game.add([[end]])?;
/// let strip = game.host(&"T5".parse()?)?;
/// let start = game.add([vec![end], vec![one, one, one], strip])?;
/// let rows = Solver::new()?.solve(&[game.rules().position(&[start])], &[Column::Grundy])?;
/// assert_eq!(rows[0].grundy(), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct GameGraph {
    game: GrowingGame,
    sweep: Sweep,
}

impl GameGraph {
    /// A game without a position. `text` spells the position that has a number, on any thread.
    pub fn new(id: RulesId, text: impl Fn(u64) -> String + Send + Sync + 'static) -> Self {
        Self { game: GrowingGame::new(id, Box::new(text)), sweep: Sweep::default() }
    }

    /// The rules, which make a [`Position`] of a number.
    #[must_use]
    pub fn rules(&self) -> &Rules {
        &self.game.rules
    }

    /// Adds the position that has these options, each a sum of numbers that this graph has given
    /// out. The positions are numbered from 0 on.
    ///
    /// # Errors
    /// If a number was not given out, or there are 2³¹ positions already.
    pub fn add<O: IntoIterator<Item = u64>>(
        &mut self,
        options: impl IntoIterator<Item = O>,
    ) -> Result<u64, Error> {
        self.game.add(options)
    }

    /// The numbers by which an option can hold the components of any position.
    ///
    /// # Errors
    /// If a component belongs to a game whose own options hold positions of this one.
    pub fn host(&mut self, position: &Position) -> Result<Vec<u64>, Error> {
        let parts = position.components.iter().filter(|part| !part.is_empty());
        parts.map(|part| self.game.number_of(part)).collect()
    }

    /// The values of a position by one pass over those before it, which is far faster than a
    /// [`Solver`](crate::Solver) and takes about linear time.
    ///
    /// The result is `None` where a solver is needed: for a winning move or the short genus, for a
    /// position that leads to a component of another game, and in misère play for one that leads to
    /// a sum with a wild part.
    ///
    /// # Errors
    /// [`Error::Stopped`] once `go_on`, which is asked now and then, is false. The next call goes
    /// on from there.
    pub fn sweep(
        &mut self,
        number: u64,
        columns: &[Column],
        go_on: impl FnMut() -> bool,
    ) -> Result<Option<Values>, Error> {
        let Some(node) = self.game.nodes.node_of(&[number]) else { return Ok(None) };
        self.sweep.values(&self.game.nodes, node, Columns::of(columns), go_on)
    }
}
