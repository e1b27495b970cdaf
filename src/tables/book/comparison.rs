//! Sets the cells of one table beside the published figures, and says what came of it.

use std::collections::BTreeMap;

use super::spread::{PlacedCell, Spread};
use crate::formats::{Cell, Grid};
use crate::tables::published::{Figure, FigureIndex, Mark, Source};

const ERRATUM: char = '†';
const DIFFERS: char = '‡';

/// The counts are of cells. A cell with several figures counts once, by the worst of their marks.
#[derive(Clone, Debug, Default)]
pub(super) struct Comparison {
    pub(super) cells: usize,
    pub(super) unknown: usize,
    pub(super) compared: usize,
    pub(super) errata: usize,
    pub(super) differing: usize,
    /// The cells that were compared with each source, by its key.
    pub(super) by_source: BTreeMap<String, usize>,
    /// The figures that do not agree, each with the value in its cell.
    disputed: Vec<(Figure, String)>,
}

impl Comparison {
    /// Also returns the table, with a sign after each cell that a figure disputes.
    pub(super) fn of(spread: Spread, index: &FigureIndex) -> (Self, Grid) {
        let mut comparison = Self::default();
        let signed = |placed: PlacedCell| {
            let cell = match comparison.count(&placed, index) {
                Some(sign) => Cell::text(format!("{}{sign}", placed.cell)),
                None => placed.cell,
            };
            (placed.place, cell, placed.is_bold)
        };
        let grid =
            Grid::of_cells(spread.corner, spread.labels, spread.cells.into_iter().map(signed));
        (comparison, grid)
    }

    /// Returns the cell's sign.
    fn count(&mut self, placed: &PlacedCell, index: &FigureIndex) -> Option<char> {
        self.cells += 1;
        if placed.cell == Cell::Unknown {
            self.unknown += 1;
            return None;
        }
        let figures = index.compare(&placed.subject, placed.column, &placed.cell);
        let worst = figures.iter().map(Figure::mark).max()?;
        self.compared += 1;
        self.errata += usize::from(worst == Mark::Erratum);
        self.differing += usize::from(worst > Mark::Erratum);
        let mut sources: Vec<_> = figures.iter().map(Figure::source).collect();
        sources.sort_unstable();
        sources.dedup();
        for source in sources {
            *self.by_source.entry(source.into()).or_default() += 1;
        }
        let disputed = figures.into_iter().filter(|figure| figure.mark() != Mark::Agrees);
        self.disputed.extend(disputed.map(|figure| (figure, placed.cell.to_string())));
        (worst != Mark::Agrees).then_some(if worst == Mark::Erratum { ERRATUM } else { DIFFERS })
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.cells += other.cells;
        self.unknown += other.unknown;
        self.compared += other.compared;
        self.errata += other.errata;
        self.differing += other.differing;
        for (source, count) in &other.by_source {
            *self.by_source.entry(source.clone()).or_default() += count;
        }
    }

    /// The counts, in sentences.
    pub(super) fn verdict(&self) -> String {
        let Self { cells, unknown, compared, errata, differing, .. } = *self;
        let verdict = if compared == 0 && unknown == 0 {
            format!("0 of {cells} cells compared: nimtab has no published figure for any of them.")
        } else if compared == 0 {
            format!("0 of {cells} cells compared.")
        } else if errata + differing == 0 {
            format!("{compared} of {cells} cells compared with published figures; all agree.")
        } else {
            let agreeing = compared - errata - differing;
            format!(
                "{compared} of {cells} cells compared with published figures; agree: {agreeing}, \
                 known misprints ({ERRATUM}): {errata}, differ ({DIFFERS}): {differing}."
            )
        };
        if unknown == 0 {
            return verdict;
        }
        format!("{verdict} A limit stopped the work, and left {unknown} unknown (?).")
    }

    /// What stands under the table: the counts with the sources, and then each figure that does not agree.
    pub(super) fn notes(&self, sources: &[Source]) -> Vec<String> {
        let cite = |source: &Source| {
            let count = self.by_source.get(&source.key)?;
            let cells = if *count == 1 { "cell" } else { "cells" };
            Some(format!("{} ({}), {count} {cells}", source.cited_as, source.standing))
        };
        let cited = sources.iter().filter_map(cite).collect::<Vec<_>>().join("; ");
        let cited = if cited.is_empty() { cited } else { format!(" Sources: {cited}.") };
        let dispute = |(figure, computed): &(Figure, String)| {
            let source = sources.iter().find(|source| source.key == figure.source());
            let stated = format!(
                "{} gives {} for the {} of {}, and nimtab {computed}.",
                source.map_or(figure.source(), |source| &source.cited_as),
                figure.published(),
                figure.column(),
                figure.subject(),
            );
            match figure.erratum() {
                Some(evidence) => {
                    format!("{ERRATUM} Erratum: {stated} {}", evidence.replace('`', ""))
                }
                None => format!("{DIFFERS} Differs: {stated}"),
            }
        };
        [self.verdict() + &cited].into_iter().chain(self.disputed.iter().map(dispute)).collect()
    }
}
