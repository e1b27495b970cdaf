//! Computes one table of the book in its layout, and says what each cell is about.

use super::contents::Content;
use crate::engines::columns::Column;
use crate::formats::{Cell, Grid, Labels};
use crate::rules::notation::Games;
use crate::runtime::error::Error;
use crate::solver::Solver;
use crate::tables::held::Table;
use crate::tables::layout::Layout;
use crate::tables::query::Query;

pub(super) struct Spread {
    pub(super) corner: String,
    /// Of the rows, and of the columns.
    pub(super) labels: [Labels; 2],
    /// The cells that are not blank.
    pub(super) cells: Vec<PlacedCell>,
}

pub(super) struct PlacedCell {
    pub(super) place: (u64, u64),
    pub(super) cell: Cell<'static>,
    pub(super) is_bold: bool,
    /// The position or the game, as a published figure names it.
    pub(super) subject: String,
    pub(super) column: &'static str,
}

impl Spread {
    /// If a stop leaves not even the rows of the table, it is one unknown cell.
    pub(super) fn compute(solver: &Solver, content: Content) -> Result<Self, Error> {
        let spread = match content {
            Content::Wrapped { game, to, width, column } => {
                let query = Query::heaps(games(game), 0..=to, &[column]);
                Self::wrapped(solver, game, query.layout(Layout::Wrap(width)), column)
            }
            Content::ByPeriod { game } => {
                let query = Query::heaps(games(game), 0.., &[Column::Grundy]);
                Self::wrapped(solver, game, query.layout(Layout::WrapPeriod), Column::Grundy)
            }
            Content::Heaps { games, from, to, column } => {
                Self::heaps(solver, games, (from, to), column)
            }
            Content::Sequences { games, to, limit } => {
                Self::heaps(solver, games, (0, to), Column::Grundy)
                    .and_then(|spread| spread.with_periods(solver, games, limit))
            }
            Content::Boards { game, size, column } => Self::boards(solver, game, size, column),
            Content::Sprouts { spots, columns } => Self::sprouts(solver, spots, columns),
        };
        match spread {
            Err(Error::Stopped) => Ok(Self::unknown()),
            spread => spread,
        }
    }

    fn unknown() -> Self {
        let (cell, subject) = (Cell::Unknown, String::new());
        Self {
            corner: Cell::Unknown.to_string(),
            labels: [(); 2].map(|()| Labels::Names(vec![Cell::Unknown.to_string()])),
            cells: vec![PlacedCell { place: (0, 0), cell, is_bold: false, subject, column: "" }],
        }
    }

    /// `subject` gets the place of a cell in the grid.
    fn of_grid(grid: &Grid, column: Column, subject: impl Fn(u64, u64) -> String) -> Self {
        let placed = |(place, cell, is_bold): ((u64, u64), &Cell<'static>, bool)| PlacedCell {
            place,
            cell: cell.clone(),
            is_bold,
            subject: subject(place.0, place.1),
            column: column.name(),
        };
        Self {
            corner: grid.corner.clone(),
            labels: [grid.rows.clone(), grid.columns.clone()],
            cells: grid.filled().map(placed).collect(),
        }
    }

    fn wrapped(solver: &Solver, game: &str, query: Query, column: Column) -> Result<Self, Error> {
        let (grid, game) = (laid_out(solver, query)?, games(game));
        let width = grid.columns.count();
        Ok(Self::of_grid(&grid, column, |row, place| format!("{game}:{}", row * width + place)))
    }

    fn heaps(
        solver: &Solver,
        list: &str,
        (from, to): (u64, u64),
        column: Column,
    ) -> Result<Self, Error> {
        let query = Query::heaps(games(list), from..=to, &[column]).layout(Layout::Grid);
        let grid = laid_out(solver, query)?;
        let subject = |row, place| format!("{}:{}", grid.rows.at(row), from + place);
        let mut spread = Self::of_grid(&grid, column, subject);
        // A game that has a name is shown by it, and not by its code.
        let labels = list.split_whitespace().flat_map(|word| match games(word) {
            named if named.single().is_some() => vec![word.to_owned()],
            pattern => pattern.each().map(|game| game.to_string()).collect(),
        });
        spread.labels[0] = Labels::Names(labels.collect());
        Ok(spread)
    }

    /// Adds columns for each game's period. They are blank where the heaps to `limit` prove none.
    fn with_periods(mut self, solver: &Solver, list: &str, limit: u64) -> Result<Self, Error> {
        let table = solver.whole_table(Query::periods(games(list), limit, false))?;
        let [status, saltus] = ["status", "saltus"].map(|name| place_in(&table, name));
        let has_saltus = table.rows().any(|row| matches!(row[saltus], Cell::Number(1..)));
        let heaps = &self.labels[1];
        let mut labels: Vec<_> = (0..heaps.count()).map(|at| heaps.at(at).to_string()).collect();
        for column in ["period", "preperiod"].into_iter().chain(has_saltus.then_some("saltus")) {
            let is_shown =
                |row: &[Cell]| [Cell::text("proved"), Cell::Unknown].contains(&row[status]);
            let rows = table.rows().zip(0..).filter(|(row, _)| is_shown(row));
            self.cells.extend(rows.map(|(row, at)| PlacedCell {
                place: (at, labels.len() as u64),
                cell: row[place_in(&table, column)].clone(),
                is_bold: false,
                subject: row[0].to_string(),
                column,
            }));
            labels.push(column.into());
        }
        self.labels[1] = Labels::Names(labels);
        Ok(self)
    }

    fn boards(
        solver: &Solver,
        game: &str,
        size: (u64, u64),
        column: Column,
    ) -> Result<Self, Error> {
        let grid = laid_out(solver, Query::boards(game, size, &[column])?.layout(Layout::Grid))?;
        let subject =
            |row, place| format!("{game}:{}x{}", grid.rows.at(row), grid.columns.at(place));
        Ok(Self::of_grid(&grid, column, subject))
    }

    fn sprouts(solver: &Solver, spots: u64, columns: &[Column]) -> Result<Self, Error> {
        let table = solver.whole_table(Query::sprouts("S", 1..=spots, columns)?)?;
        let cells = table.rows().zip(0..).flat_map(|(row, at)| {
            row[1..].iter().zip(columns).zip(0..).map(move |((cell, column), line)| PlacedCell {
                place: (line, at),
                cell: cell.clone(),
                is_bold: false,
                subject: row[0].to_string(),
                column: column.name(),
            })
        });
        let labels = [
            Labels::Names(table.header()[1..].into()),
            Labels::Numbers { first: 1, step: 1, count: spots },
        ];
        Ok(Self { corner: "spots".into(), labels, cells: cells.collect() })
    }
}

/// Games and patterns, with spaces between them.
fn games(list: &str) -> Games {
    let read = |word: &str| word.parse::<Games>().expect("the tests write every table of the book");
    list.split_whitespace().map(read).collect()
}

fn laid_out(solver: &Solver, query: Query) -> Result<Grid, Error> {
    let table = solver.whole_table(query)?;
    table.grid(table.styling.layout.expect("the query has a layout"))
}

fn place_in(table: &Table, column: &str) -> usize {
    table.header().iter().position(|name| name == column).expect("a table of periods has it")
}
