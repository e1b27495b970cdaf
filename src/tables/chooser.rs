//! Chooses among the rows of a table, and turns them into cells.

use std::io;

use super::kind::{CellOf, Choice, Stream};
use crate::formats::Cell;
use crate::runtime::stop::Stop;

/// Takes the cells of a row, and whether it is marked.
pub(super) type Take<'a> = dyn FnMut(&[Cell<'static>], bool) -> io::Result<()> + 'a;
/// Whether a row is marked, if that is known.
pub(super) type Marker<R> = Box<dyn Fn(&R) -> Option<bool>>;

/// What became of the rows.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) taken: u64,
    /// Those that may or may not meet the conditions.
    pub(super) undecided: u64,
    pub(super) has_unknown: bool,
    pub(super) is_cut: bool,
    /// At the first row that is undecided or cut off: how many had been taken, and where it stands.
    pub(super) first_gap: Option<(u64, String)>,
}

/// What stands for a row that is left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gaps {
    Nothing,
    /// Nothing, and each row that is kept is numbered.
    Counted,
    /// The row with its last cell blank, as a layout needs it.
    Blanks,
}

/// For rows of type `R`.
pub(super) struct Chooser<R> {
    pub(super) shown: Vec<CellOf<R>>,
    pub(super) kept: Choice<R>,
    /// The game of a row, if only the first of each is kept.
    pub(super) game: Option<CellOf<R>>,
    pub(super) marker: Marker<R>,
    pub(super) gaps: Gaps,
    pub(super) label: CellOf<R>,
    pub(super) complete_before: fn(&R) -> Option<String>,
    /// What a shard adds to each row in turn.
    pub(super) shard: Option<Stream<[Cell<'static>; 3]>>,
}

impl<R> Chooser<R> {
    pub(super) fn pour(
        mut self,
        rows: Stream<R>,
        stop: &Stop,
        take: &mut Take,
    ) -> io::Result<Tally> {
        let (mut tally, mut cells, mut closed_game) = (Tally::default(), Vec::new(), None);
        for (row, count) in rows.zip(1_u64..) {
            tally.is_cut = count.is_multiple_of(1024) && stop.has_come();
            let mut holds = self.kept.holds(&row);
            // After a row that may be the first, no later one is known to be.
            if let Some(game) =
                self.game.as_ref().filter(|_| holds != Some(false)).map(|game| game(&row))
                && closed_game.replace(game.clone()) == Some(game)
            {
                holds = Some(false);
            }
            if tally.is_cut || holds.is_none() {
                tally.undecided += 1;
                let taken = tally.taken;
                tally.first_gap.get_or_insert_with(|| (taken, self.gap_at(&row, count)));
            }
            if tally.is_cut {
                break;
            }
            // After a row that may have counted, the number of the next term is not known.
            let is_kept =
                holds == Some(true) && (self.gaps != Gaps::Counted || tally.undecided == 0);
            if !is_kept && self.gaps != Gaps::Blanks {
                continue;
            }
            tally.taken += 1;
            cells.clear();
            cells.extend((self.gaps == Gaps::Counted).then_some(Cell::Number(tally.taken)));
            cells.extend(self.shown.iter().map(|cell| cell(&row)));
            if let Some(last) = cells.last_mut().filter(|_| !is_kept) {
                *last = if holds.is_none() { Cell::Unknown } else { Cell::Empty };
            }
            if let Some(shard) = &mut self.shard {
                cells.extend(shard.next().into_iter().flatten());
            }
            let is_marked = if is_kept { (self.marker)(&row) } else { Some(false) };
            tally.has_unknown |=
                is_marked.is_none() || cells.iter().any(|cell| matches!(cell, Cell::Unknown));
            take(&cells, is_marked == Some(true))?;
        }
        Ok(tally)
    }

    /// What a list is, whose `count`-th row may be missing.
    fn gap_at(&self, row: &R, count: u64) -> String {
        (self.complete_before)(row).unwrap_or_else(|| match (count, (self.label)(row)) {
            (1, label) => format!("not known from its first row on, that of {label}"),
            (_, label) => format!("complete before the row of {label}"),
        })
    }
}
