//! The work that `bench` times, and the checksum of its results.

use std::borrow::Cow;

use xxhash_rust::xxh3::Xxh3;

use super::kind::TableKind;
use super::kinds::census::Census;
use super::kinds::periods::Periods;
use super::kinds::quotients::Quotients;
use super::value_columns::value_cell;
use crate::engines::columns::{Column, Columns};
use crate::formats::Cell;
use crate::rules::Position;
use crate::rules::heap::HeapGame;
use crate::rules::sprouts::Name;
use crate::runtime::error::Error;
use crate::solver::{Extra, Questions, Solver};

#[derive(Clone)]
pub(crate) struct Workload {
    pub(crate) name: Cow<'static, str>,
    work: Work,
}

#[derive(Clone)]
enum Work {
    /// A column of the heaps of the octal game with these digits, up to this size.
    Heaps(&'static [u8], u64, Column),
    /// A column of the Sprouts starts, up to this number of spots.
    Starts(u8, Column),
    Periods,
    Census,
    Boards,
    Quotients,
    /// Some columns of a user's position.
    Position(Position, Columns),
}

const fn fixed(name: &'static str, work: Work) -> Workload {
    Workload { name: Cow::Borrowed(name), work }
}

pub(crate) static WORKLOADS: [Workload; 9] = [
    fixed("sequence", Work::Heaps(&[0, 6], 1_000_000, Column::Grundy)),
    fixed("periods", Work::Periods),
    fixed("census", Work::Census),
    fixed("sprouts-normal", Work::Starts(18, Column::Outcome)),
    fixed("sprouts-misere", Work::Starts(12, Column::MisereOutcome)),
    fixed("genus", Work::Heaps(&[0, 7, 7], 90, Column::Genus)),
    fixed("class", Work::Heaps(&[0, 7, 7], 75, Column::Class)),
    fixed("boards", Work::Boards),
    fixed("quotients", Work::Quotients),
];

impl Workload {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        WORKLOADS.iter().find(|workload| workload.name == name)
    }

    pub(super) fn of_position(name: String, position: Position, columns: Columns) -> Self {
        Self { name: name.into(), work: Work::Position(position, columns) }
    }

    /// The columns that the checksum of a position is of. They are its first four digits, a bit each.
    pub(super) fn columns_in(checksum: &str) -> Option<Columns> {
        let bits = u16::from_str_radix(checksum.strip_prefix('x')?.get(..4)?, 16).ok()?;
        Some(Column::ALL.iter().copied().filter(|&column| bits >> column as u8 & 1 == 1).collect())
    }

    /// The stage whose units count as its positions.
    pub(super) fn counted(&self) -> Option<&'static str> {
        match self.work {
            Work::Heaps(..) | Work::Starts(..) | Work::Boards | Work::Position(..) => {
                Some("solving")
            }
            Work::Periods | Work::Quotients => None,
            Work::Census => Some("listing"),
        }
    }

    pub(super) fn results(&self, solver: &Solver) -> Result<Results, Error> {
        let mut results = Results::default();
        let mut solve = |positions: &[Position], columns: &[Column]| {
            let rows = solver.solve(positions, columns)?;
            results
                .add(rows.iter().flat_map(|values| columns.iter().map(|&c| value_cell(values, c))));
            Ok::<_, Error>(())
        };
        match self.work {
            Work::Heaps(digits, max, column) => {
                let rows = solver.heaps(&HeapGame::octal(digits), 0..=max, &[column])?;
                results.add(rows.map(|values| value_cell(&values, column)));
            }
            Work::Starts(max, column) => {
                let starts: Vec<_> = (1..=max).map(|spots| Name::S(spots).position()).collect();
                solve(&starts, &[column])?;
            }
            Work::Boards => {
                let boards = ["cram:5x7", "cram:4x9", "cram:3x13", "aces:4x5"];
                solve(
                    &boards.map(|board| board.parse().expect("it is a board")),
                    &[Column::Grundy],
                )?;
            }
            Work::Position(ref position, columns) => {
                solve(std::slice::from_ref(position), &columns.iter().collect::<Vec<_>>())?;
                results.columns =
                    Some(columns.iter().fold(0, |bits, column| bits | 1 << column as u8));
            }
            Work::Periods => {
                let games = HeapGame::matching("0.???").expect("it is a pattern");
                let limits: Vec<_> = games.iter().map(|game| (game, 4096)).collect();
                let rows = solver.periods(&limits, Extra::Nothing)?;
                for row in games.into_iter().zip(rows) {
                    results.heaps += row.1.computed_to + 1;
                    results.add_row::<Periods>(&row, "status", "max_value_at");
                }
            }
            Work::Quotients => {
                for quotient in
                    solver.quotients(&HeapGame::matching("0.??").expect("it is a pattern"), None)?
                {
                    results.heaps += quotient.computed_to();
                    results.add_row::<Quotients>(&quotient, "status", "computed_to");
                }
            }
            Work::Census => {
                // The count of lands belongs to the program and not to the game.
                let mut found =
                    solver.answer(&Questions { censuses: &[6], ..Questions::default() })?;
                results.add_row::<Census>(&(6, found.censuses.remove(0)), "game_trees", "wild");
            }
        }
        Ok(results)
    }
}

/// A hash of the cells as text, each followed by a comma.
#[derive(Default)]
pub(super) struct Results {
    hash: Xxh3,
    has_unknown: bool,
    /// Of a user's position, a bit for each.
    columns: Option<u64>,
    /// Positions that no stage counts.
    pub(super) heaps: u64,
}

impl Results {
    fn add<'c>(&mut self, cells: impl IntoIterator<Item = Cell<'c>>) {
        for cell in cells {
            self.has_unknown |= cell == Cell::Unknown;
            self.hash.update(format!("{cell},").as_bytes());
        }
    }

    /// Adds the cells of a row from one column to another.
    fn add_row<K: TableKind>(&mut self, row: &K::Row, first: &str, last: &str) {
        let [first, last] = [first, last].map(|name| {
            K::COLUMNS.iter().position(|entry| entry.spec.name == name).expect("it is a column")
        });
        self.add(K::COLUMNS[first..=last].iter().map(|entry| (entry.cell)(row)));
    }

    /// The prefix keeps a spreadsheet from taking it for a number.
    pub(super) fn checksum(&self) -> Option<String> {
        let hash = self.hash.digest();
        let digits = self.columns.map_or(hash, |columns| columns << 48 | hash >> 16);
        (!self.has_unknown).then(|| format!("x{digits:016x}"))
    }
}
