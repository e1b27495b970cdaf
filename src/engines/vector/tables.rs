//! The tables that a solver keeps for single positions of vector games.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::table::Table;
use crate::engines::cache::Cache;
use crate::engines::columns::{Columns, Values};
use crate::rules::Rules;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

/// A game has several, so that a long thin position needs no large square.
#[derive(Default)]
pub(crate) struct Tables(Mutex<FxHashMap<Rules, Vec<Table>>>);

impl Tables {
    /// The values of a component of a vector game, in these columns, which have no winning move.
    pub(crate) fn values(
        &self,
        (rules, key): (&Rules, &[u64]),
        columns: Columns,
        monitor: &Monitor,
    ) -> Work<Values> {
        let game = rules.vector().expect("it is a vector game");
        let (heaps, mut all) = (game.sorted(key), self.0.lock());
        let tables = match all.get_mut(rules) {
            Some(tables) => tables,
            None => all.entry(rules.clone()).or_default(),
        };
        if let Some(table) = tables.iter().find(|table| table.lacking(&heaps, columns) == Some(0)) {
            return Ok(table.values(&heaps, columns));
        }
        let memory = monitor.memory_limit;
        let cost = |table: &Table| {
            table
                .lacking(&heaps, columns)
                .filter(|_| table.refusal(&heaps, columns, memory).is_none())
        };
        // After the first position more are likely to come, so the next table leaves room for them.
        let step = [1024, 32, 8][game.heaps - 2];
        let widen = |side: u64| side.next_power_of_two().min(side.next_multiple_of(step));
        let wide = Table::widened(game, &heaps, widen).filter(|_| !tables.is_empty());
        let cheapest = (0..tables.len()).filter_map(|at| Some((cost(&tables[at])?, at))).min();
        let place = match (cheapest, wide.and_then(|table| Some((cost(&table)?, table)))) {
            (Some((old, place)), new) if new.as_ref().is_none_or(|new| old <= new.0) => place,
            (_, new) => {
                let aside = rules.theorems().map(|_| ", unlike its outcome and its winning move,");
                let name = || format!("{:.100}{}", rules.position(key), aside.unwrap_or_default());
                let exact = || Table::new(game, &heaps, (columns, memory), name);
                tables.push(new.map_or_else(exact, |new| Ok(new.1))?);
                tables.len() - 1
            }
        };
        tables[place].fill(&heaps, columns, monitor)?;
        Ok(tables[place].values(&heaps, columns))
    }
}

impl Cache for Tables {
    fn bytes(&self) -> u64 {
        self.0.lock().values().flatten().map(Table::bytes).sum()
    }

    fn progress(&self) -> u64 {
        self.bytes()
    }

    fn forget(&mut self, _: &Monitor) {
        *self = Self::default();
    }
}
