//! The published figures by their subject, to be set beside cells that are already computed.

use std::collections::HashMap;

use super::data::{self, Erratum, Kind, TABLES, WELL_FORMED};
use super::figure::Figure;
use super::reading;
use crate::engines::columns::Column;
use crate::formats::Cell;
use crate::formats::input::Field;
use crate::tables::inquiry::Subject;
use crate::tables::value_columns::spec_of;

/// It holds facts alone: no conjecture, and no question that a source leaves to its reader.
pub(crate) struct FigureIndex {
    /// Each figure with the cell that it states.
    by_subject: HashMap<String, Vec<(Figure, Cell<'static>)>>,
    errata: Vec<Erratum>,
}

impl FigureIndex {
    /// `edit` is applied to the text of each table, so that a test can damage a figure.
    pub(crate) fn read(edit: &dyn Fn(&str) -> String) -> Self {
        let mut by_subject = HashMap::<_, Vec<_>>::new();
        for published in &TABLES {
            if matches!(published.kind, Kind::Conjectures | Kind::Unseen(_)) {
                continue;
            }
            let text = edit(published.text);
            let table = reading::table(&text);
            for row in table.rows().map(|row| row.expect(WELL_FORMED)) {
                let subject = reading::subject(&row, &table);
                // The period of a quotient is not that of the game's Grundy values.
                if matches!(subject, Subject::Quotient(..)) {
                    continue;
                }
                for (claim, figure) in reading::figures(published, &table, &row, &subject) {
                    if !matches!(claim.stated, Cell::Unknown | Cell::Empty) {
                        let figures = by_subject.entry(figure.subject.clone()).or_default();
                        figures.push((figure, claim.stated.clone()));
                    }
                }
            }
        }
        Self { by_subject, errata: data::errata() }
    }

    /// The figures for one cell, each marked by its comparison with that cell. A short genus is
    /// written out where the figure is a genus.
    pub(crate) fn compare(&self, subject: &str, column: &str, cell: &Cell<'static>) -> Vec<Figure> {
        let compare = |(figure, stated): &(Figure, Cell)| {
            let computed = if figure.column == column {
                cell.clone()
            } else if [column, figure.column]
                == [Column::ShortGenus, Column::Genus].map(Column::name)
            {
                let genus = spec_of(Column::Genus).read_term(&Field::of(cell.to_string()));
                genus.unwrap_or_else(|_| cell.clone())
            } else {
                return None;
            };
            Some(figure.clone().beside(stated, &computed, &self.errata))
        };
        self.by_subject.get(subject).into_iter().flatten().filter_map(compare).collect()
    }
}
