//! What the benchmarks and the fuzzers reach. Nothing here is stable.

use std::sync::Arc;

use super::handle::Solver;
use super::knowledge::Knowledge;
use super::large_heaps::class_values;
use crate::engines::cache::Cache;
use crate::engines::columns::{Column, Values};
pub use crate::engines::normal::training::train;
use crate::rules::notation::are_same_sums;
use crate::rules::record::Record;
use crate::rules::sprouts::Name;
pub use crate::rules::sprouts::{Land, Mover, Sprouts};
use crate::rules::{Position, Rules};
use crate::runtime::error::Error;
pub use crate::runtime::memo::MemoTable;
use crate::value::{Nimber, Play};

/// The key of the start of Sprouts with one spot or more.
#[must_use]
pub fn start(spots: u8) -> Vec<u64> {
    Name::S(spots).position().keys(Rules::sprouts()).flatten().copied().collect()
}

/// Lowers the rank up to which misère play takes its shortcuts, so that a game that is small enough
/// for a slow twin reaches the search. At 0 it takes none.
pub fn set_small_rank(solver: &mut Solver, rank: u64) {
    (solver.small_rank, solver.knowledge) = (rank, Arc::default());
}

/// How many components the solver's searches of normal and of misère play have visited.
#[must_use]
pub fn visited(solver: &Solver) -> [u64; 2] {
    let count = |known: &Knowledge| [known.normal.searches.progress(), known.misere.search.count()];
    solver.with_knowledge_here(count).unwrap_or_default()
}

/// How many sums the solver has listed for their genus.
#[must_use]
pub fn sums_listed(solver: &Solver) -> u64 {
    solver.with_knowledge_here(|known| known.misere.genera.progress()).unwrap_or_default()
}

/// What quotients give of a position's values, though it may be so small that a row would not ask them.
/// The Grundy value is set to 0.
#[must_use]
pub fn by_quotient(solver: &Solver, position: &Position) -> Values {
    let columns = [Column::Genus, Column::MisereGrundy, Column::MisereOutcome];
    let found = solver.with_knowledge(|known| {
        Ok(columns.into_iter().find_map(|column| {
            let found =
                known.misere.deciding(&position.components, column, 1 << 21, &solver.monitor);
            found.ok()?.map(|(quotient, class)| class_values(&quotient, class, column))
        }))
    });
    let mut values = found.ok().flatten().unwrap_or_default();
    values.set_grundy(Play::Normal, Nimber::ZERO);
    values
}

/// The position after each move of a Sprouts record.
///
/// # Errors
/// If `review` refuses the record.
pub fn record_positions(text: &str) -> Result<Vec<Position>, Error> {
    Ok(Record::parse(text)?.positions.split_off(1))
}

/// Whether two sums have the same parts, up to their order and to isomorphism.
#[must_use]
pub fn are_same(a: &Position, b: &Position) -> bool {
    are_same_sums(&a.components, &b.components)
}
