//! Reads what is to be drawn from the text of a table, and chooses its chart.

use std::collections::BTreeMap;

use super::grid;
use super::heights::{INKS, height_of, heights, printable};
use super::period::{self, Found};
use crate::engines::columns::Column;
use crate::formats::Cell;
use crate::formats::plot::{Axis, Chart, Ink, Kind, Series};
use crate::rules::heap::HeapGame;
use crate::runtime::error::Error;
use crate::solver::Solver;
use crate::tables::column::{POSITION, Spec, named, read_game};
use crate::tables::condition::Condition;
use crate::tables::kind::Across;
use crate::tables::layout::{GridMaker, Layout};
use crate::tables::list;
use crate::tables::marking::Marking;
use crate::tables::stated::{Hints, StatedRow, StatedTable};
use crate::tables::value_columns::{CLASSES, GRUNDY_AXIS, LIVES, spec_of, value_specs};
use crate::tables::verify::fitting_game;

type Point = (u64, u64);

/// Where the text of a table is from.
pub(super) enum Origin<'o> {
    /// A user's file, with the conditions of the rows to mark.
    File(&'o [Condition]),
    /// A table that was just written, with the name of its mark and whether each row has it.
    Own(&'o str, &'o [bool]),
}

pub(super) struct Data<'a> {
    table: StatedTable<'a>,
    across: Across,
    height: Spec,
    names: Vec<String>,
    /// Has the rows, if they are of two sizes or of several games.
    squares: Option<GridMaker>,
    /// In the order of [`INKS`].
    points: [Vec<Point>; 4],
    marked: Series,
    /// The one game that the rows name.
    game: Option<HeapGame>,
    /// Rows that are left out.
    pub(super) unknown: usize,
}

/// The cell of any column, if the row has it and it is known.
fn stated(table: &StatedTable, row: &StatedRow, spec: Spec) -> Option<Cell<'static>> {
    let other = || spec.read(row.fields.get(spec.place(&table.sheet.names)?)?).ok();
    let cell = if spec.is_result() { row.stated(spec.name).cloned() } else { other() };
    cell.filter(|cell| *cell != Cell::Unknown)
}

impl<'a> Data<'a> {
    pub(super) fn read(
        text: &'a str,
        hints: Hints,
        column: Option<&str>,
        origin: &Origin,
    ) -> Result<Self, Error> {
        let term = column.and_then(|name| value_specs().find(|spec| spec.name == name));
        let (table, kind) = list::read(text, Hints { column: term, ..hints })?;
        let (across, all) = ((kind.across)(&table, column.is_some()), heights(&table.specs));
        let drawable: Vec<_> = all.iter().copied().filter(|spec| table.has(spec.name)).collect();
        // A square has room for both values.
        let both = (across == Across::Sizes && table.has("nim_values")).then_some("nim_values");
        // A table with one result a row has no column of any name.
        let choices = if drawable.is_empty() { &all } else { &drawable };
        let height = column.or(both).map_or(choices.first().copied(), |name| named(choices, name));
        let Some(height) = height else {
            let names = choices.iter().map(|spec| spec.name).collect::<Vec<_>>().join(", ");
            let column = column.unwrap_or_default();
            let cause = format!("--column: this table has no {column}, but only {names}");
            return Err(table.sheet.fault(cause).into());
        };
        let mut games = table.rows().flatten().map_while(|row| table.field(&row, "game").cloned());
        let first = games.next();
        let has_games = first.as_ref().is_some_and(|first| {
            table.sheet.is_grid() || games.any(|game| game.text != first.text)
        });
        drop(games);
        let squares = match across {
            Across::Sizes => {
                Some(GridMaker::new(&[POSITION.name, height.name], Layout::Grid, None)?)
            }
            Across::Heaps if has_games => {
                Some(GridMaker::new(&["game", "n", height.name], Layout::Grid, None)?)
            }
            _ => None,
        };
        let (game, (names, points)) =
            (first.and_then(|game| read_game(&game).ok()), Default::default());
        let marked = Series { name: String::new(), ink: Ink::Vermilion, points: Vec::new() };
        let mut data =
            Self { table, across, height, names, squares, points, marked, game, unknown: 0 };
        if data.add_rows(column.is_some(), origin)? == 0 {
            return Err(data.table.sheet.fault("this table has no value to draw").into());
        }
        Ok(data)
    }

    /// Adds the points or the square of each row, and returns how many have a value. `is_chosen` says
    /// that the user chose the height.
    fn add_rows(&mut self, is_chosen: bool, origin: &Origin) -> Result<usize, Error> {
        let (table, class, mut count) = (&self.table, spec_of(Column::Class), 0);
        let present: Vec<_> =
            table.specs.iter().copied().filter(|spec| table.has(spec.name)).collect();
        let (marking, own_marks) = match *origin {
            Origin::File(conditions) => (Marking::new(conditions, &present)?, &[][..]),
            Origin::Own(_, marks) => (Marking::new(&[], &present)?, marks),
        };
        self.marked.name = printable(
            &if let Origin::Own(name, _) = *origin { name.into() } else { marking.name() },
            60,
        );
        for (place, row) in table.rows().enumerate() {
            let row = &row?;
            let cell = stated(table, row, self.height);
            let height = cell.as_ref().and_then(|cell| height_of(cell, self.height));
            let ink = stated(table, row, class).and_then(|cell| height_of(&cell, class));
            let is_marked = own_marks.get(place) == Some(&true)
                || marking.marks(|spec| stated(table, row, spec).unwrap_or(Cell::Unknown));
            if let Some(squares) = &mut self.squares {
                let cell = row.stated(self.height.name).cloned().unwrap_or(Cell::Empty);
                (count, self.unknown) = (
                    count + usize::from(height.is_some()),
                    self.unknown + usize::from(cell == Cell::Unknown),
                );
                let (label, group) = (table.label_cell(row)?, ink.map(|ink| ink as u8));
                match table.field(row, "game") {
                    Some(game) => squares.add(
                        &[Cell::of(game.unguarded()), table.index(row)?.into(), cell],
                        is_marked,
                        group,
                    ),
                    None => squares.add(&[label, cell], is_marked, group),
                }?;
                continue;
            }
            let point = match self.across {
                Across::Spots => {
                    let (spots, counts) = (table.index(row)?, CLASSES.map(|name| row.number(name)));
                    if !is_chosen && !counts.contains(&None) {
                        let bars = self.points.iter_mut().zip(counts.into_iter().flatten());
                        bars.for_each(|(points, count)| points.push((spots, count)));
                        count += 1;
                        continue;
                    }
                    height.map(|height| (spots, height))
                }
                Across::Lives => row.number(LIVES.name).map(|lives| (lives, 1)),
                Across::Heaps => Some(table.index(row)?).zip(height),
                Across::Labels | Across::Sizes => {
                    // A position with two readings would be drawn under a name that misleads.
                    if table.shape.label == POSITION.name && matches!(origin, Origin::File(_)) {
                        table.label(row)?.position(&table.hints.parser)?;
                    }
                    self.names.push(printable(table.label(row)?.unguarded(), 20));
                    height.map(|height| (self.names.len() as u64 - 1, height))
                }
            };
            *(if point.is_some() { &mut count } else { &mut self.unknown }) += 1;
            self.points[ink.map_or(CLASSES.len(), |ink| ink as usize)].extend(point);
            self.marked.points.extend(point.filter(|_| is_marked));
        }
        Ok(count)
    }

    pub(super) fn chart(mut self, solver: &Solver, game: Option<HeapGame>) -> Result<Chart, Error> {
        if let Some(squares) = self.squares {
            return Ok(grid::chart(
                squares,
                self.height,
                (None, &self.marked.name),
                !self.table.sheet.is_grid(),
            ));
        }
        let (height, words) = (self.height.axis, self.height.words());
        let has_classes = self.points[..3].iter().any(|points| !points.is_empty());
        let by_class = if has_classes && height != "Class" { ", by class" } else { "" };
        let mut y =
            Axis { title: height.into(), names: words.iter().map(ToString::to_string).collect() };
        let (title, x, kind) = match self.across {
            Across::Heaps => {
                let Found { game, band, line } = self.period(solver, game)?;
                let kind = Kind::Points { band, line, are_joined: false };
                if self.table.is_sequence() && self.table.hints.column.is_none() && game.is_none() {
                    y = Axis::of_numbers("a(n)");
                    ("The terms of a sequence".into(), Axis::of_numbers("n"), kind)
                } else {
                    let subject = game.as_ref().map_or_else(|| "each heap".into(), period::title);
                    (format!("{height} of {subject}"), Axis::of_numbers("Heap size n"), kind)
                }
            }
            Across::Labels | Across::Sizes => {
                let title =
                    named(&self.table.specs, self.table.shape.label).map_or("", |spec| spec.axis);
                let key = title.to_lowercase();
                let x = Axis { title: title.into(), names: self.names };
                (
                    format!("{height} of each {key}"),
                    x,
                    Kind::Points { band: None, line: None, are_joined: false },
                )
            }
            Across::Lives => {
                y = Axis::of_numbers("Lands");
                ("The lands of a Sprouts census".into(), Axis::of_numbers("Lives"), Kind::Bars)
            }
            Across::Spots => {
                let counted = if has_classes { "Game trees" } else { height };
                y = Axis::of_numbers(counted);
                let title = format!("The {} that arise in Sprouts", counted.to_lowercase());
                (title, Axis::of_numbers("Spots at the start"), Kind::Bars)
            }
        };
        let (legend, has_bars) =
            (CLASSES.into_iter().chain(["class unknown"]).zip(INKS), matches!(kind, Kind::Bars));
        let series = legend.zip(self.points).map(|((name, ink), points)| {
            let (name, ink) = if has_classes { (name, ink) } else { (&y.title[..], Ink::Blue) };
            Series { name: name.into(), ink, points }
        });
        let series = series.chain([self.marked]).filter(|series| !series.points.is_empty());
        let series = series.map(|series| Series {
            points: if has_bars { totals(series.points) } else { series.points },
            ..series
        });
        Ok(Chart { title: title + by_class, series: series.collect(), x, y, kind })
    }

    /// The game of the heaps, and its period.
    fn period(&mut self, solver: &Solver, game: Option<HeapGame>) -> Result<Found, Error> {
        /// The fewest heaps that tell of which game a table is.
        const ENOUGH: usize = 20;
        let (mut values, game) = (self.points.concat(), game.or(self.game.take()));
        values.sort_unstable();
        values.retain(|_| self.height.axis == GRUNDY_AXIS);
        let may_guess = game.is_none() && values.len() >= ENOUGH && self.table.needs_series();
        let guessed = may_guess.then(|| fitting_game(solver, &mut self.table)).flatten();
        match period::find(solver, &values, game.or(guessed)) {
            // The guess has seen only the first rows.
            Err(Error::Invalid(_)) if may_guess => period::find(solver, &values, None),
            found => found,
        }
    }
}

fn totals(counts: Vec<Point>) -> Vec<Point> {
    let mut totals = BTreeMap::<u64, u64>::new();
    for (x, count) in counts {
        let total = totals.entry(x).or_default();
        *total = total.saturating_add(count);
    }
    totals.into_iter().collect()
}
