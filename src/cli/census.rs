//! `census`: everything that arises in Sprouts.

use clap::Args;

use super::options::{ColumnOptions, OutputOptions};
use super::{Failure, Session};
use crate::driver::census_spots;
use crate::report::{Cell, Destination};
use crate::{Column, Error, Values};

/// Every Sprouts land that arises from N spots
#[derive(Args)]
#[command(after_help = "\
Without --columns, the columns are lives, grundy, misere_grundy, nim_values and class.

Examples:
  nimtab census 2
  nimtab census 5 --summary")]
pub(super) struct Census {
    /// The number of spots at the start
    #[arg(value_name = "N", allow_negative_numbers = true)]
    spots: u64,
    /// Only count lands, game trees and classes, for each of 1 … N spots
    #[arg(long, conflicts_with_all = ["columns", "misere"])]
    summary: bool,
    #[command(flatten)]
    columns: ColumnOptions,
    #[command(flatten)]
    output: OutputOptions,
}

impl Census {
    pub(super) fn run(&self, session: &Session) -> Result<(), Failure> {
        const COLUMNS: &[Column] =
            &[Column::Grundy, Column::MisereGrundy, Column::NimValues, Column::Class];
        census_spots(self.spots)?;
        let to = self.output.destination()?;
        if self.summary {
            return write_summary(session, &to, self.spots);
        }
        let (leading, columns) = self.columns.chosen().map_or((2, COLUMNS), |chosen| (1, chosen));
        let lands = session.solver.census_lands(self.spots, columns)?;
        session.write(&to, &["position", "lives"][..leading], columns, |table| {
            lands.iter().try_for_each(|land| {
                table.row(
                    &[Cell::Text(&land.string), Cell::Number(land.lives)][..leading],
                    &land.values,
                )
            })
        })
    }
}

pub(super) fn write_summary(session: &Session, to: &Destination, max: u64) -> Result<(), Failure> {
    let mut rows = Vec::new();
    for spots in 1..=max {
        let mut row = [Cell::Unknown; 6];
        row[0] = Cell::Number(spots);
        if let Some(counts) = unless_stopped(session.solver.census_summary(spots))? {
            let counts =
                [counts.components, counts.game_trees, counts.firm, counts.fickle, counts.wild];
            row[1..].copy_from_slice(&counts.map(Cell::Number));
        }
        rows.push(row);
    }
    let header = ["spots", "components", "game_trees", "firm", "fickle", "wild"];
    session.write(to, &header, &[], |table| {
        rows.iter().try_for_each(|row| table.row(row, &Values::default()))
    })
}

fn unless_stopped<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    if matches!(result, Err(Error::Stopped)) { Ok(None) } else { result.map(Some) }
}
