//! Heaps that are too large for a search in misère play, and so need a quotient.

use std::ops::RangeInclusive;

use super::handle::Solver;
use crate::engines::columns::{Column, Columns, Values};
use crate::engines::misere::{Extent, Misere, check_heap};
use crate::heaps::quotient::{Element, Quotient};
use crate::rules::heap::HeapGame;
use crate::rules::{Component, Position};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Stopped;
use crate::value::Play;

/// Refuses a position that has no values in misère play.
pub(super) fn refuse_coins(position: &Position) -> Result<(), Error> {
    position.components.iter().try_for_each(Component::require_misere_play)
}

/// Refuses a row that no engine can take. In misère play a heap above the limit needs a quotient or
/// a theorem that gives all its columns.
pub(super) fn admit(
    position: &Position,
    columns: Columns,
    known: &Misere,
    monitor: &Monitor,
) -> Result<(), Error> {
    position.check_keys()?;
    if !columns.need_misere_play() {
        return Ok(());
    }
    refuse_coins(position)?;
    let size = |part: &Component| match part {
        Component::Heap(_, size) if !part.is_tame_by_theorem() => *size,
        _ => 0,
    };
    let Err(refusal) = check_heap(position.components.iter().map(size).max().unwrap_or(0)) else {
        return Ok(());
    };
    for column in columns.iter().filter(|&column| Columns::of(&[column]).need_misere_play()) {
        if Columns::of(&[column]).need_class()
            || matches!(known.deciding(&position.components, column, 0, monitor), Ok(None))
        {
            let name = column.name();
            return Err(Error::Limit(format!(
                "{refusal}, unless a quotient decides the cell; none gives the {name} of {position:.60}"
            )));
        }
    }
    Ok(())
}

/// The values that a quotient gives to the sums of a class. The genus is found only for its column.
pub(super) fn class_values(quotient: &Quotient, class: Element, column: Column) -> Values {
    let mut values = Values::default();
    values.set_outcome(Play::Misere, quotient.outcome(class));
    if let Some(grundy) = quotient.value(class) {
        values.set_grundy(Play::Misere, grundy);
    }
    if column == Column::Genus
        && let Some(exponents) = quotient.exponents(class)
    {
        values.set_exponents(exponents);
    }
    values
}

impl Solver {
    /// The misère values of single heaps without a row for each, if a quotient decides them all.
    /// It then decides their winning moves too, but each of those needs its row.
    pub(super) fn heaps_by_quotient(
        &self,
        game: &HeapGame,
        sizes: &RangeInclusive<u64>,
        columns: Columns,
    ) -> Result<Option<impl Fn(u64) -> Values + use<>>, Error> {
        let finest =
            [Column::Genus, Column::NimValues, Column::MisereGrundy, Column::MisereOutcome];
        let mut finest = finest.into_iter().chain([Column::MisereWinningMove]);
        let column = finest.find(|&column| columns.has(column));
        let Some(column) = column.filter(|_| !columns.need_class()) else { return Ok(None) };
        let suffices = |quotient: &Quotient| {
            let decides = |heap| {
                quotient.class_of_heap(heap).is_some_and(|class| quotient.decides(class, column))
            };
            quotient.period().is_some()
                && sizes.clone().take(quotient.computed_to() as usize + 1).all(decides)
        };
        let extent = Extent::of(game).with(*sizes.end());
        let quotient = self.with_knowledge(|known| {
            match known.misere.quotient(extent, column, suffices, &self.monitor) {
                Err(Stopped::Refused(error)) => Err(*error),
                found => Ok(found.ok().flatten().filter(|quotient| suffices(quotient))),
            }
        })?;
        Ok(quotient.map(|quotient| {
            let of_class = |class| class_values(&quotient, class, column);
            let by_class: Vec<_> = (0..quotient.order() as Element).map(of_class).collect();
            move |heap| {
                let class = quotient.class_of_heap(heap);
                class.map(|class| by_class[usize::from(class)].clone()).unwrap_or_default()
            }
        }))
    }
}
