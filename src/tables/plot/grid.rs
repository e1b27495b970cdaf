//! The chart of a value in two dimensions: squares, or for a few games a line each.

use super::heights::{INKS, height_of, printable};
use super::period;
use crate::engines::columns::Column;
use crate::formats::plot::{Axis, Chart, Ink, Kind, Paint, Series, Squares};
use crate::formats::{Cell, Grid, Labels};
use crate::rules::heap::HeapGame;
use crate::tables::column::Spec;
use crate::tables::layout::{Axes, GridMaker};
use crate::tables::value_columns::CLASSES;

const NAME_LENGTH: usize = 28;

/// `mark` is what the marked squares have in common. `may_be_lines` says that no grid was asked for.
pub(super) fn chart(
    maker: GridMaker,
    spec: Spec,
    (game, mark): (Option<&HeapGame>, &str),
    may_be_lines: bool,
) -> Chart {
    let (axes, mut grid) = (maker.axes.clone(), maker.finish());
    if let Labels::Names(names) = &mut grid.rows {
        names.iter_mut().for_each(|name| *name = printable(name, NAME_LENGTH));
    }
    let has_classes = !matches!(spec.value, Some(Column::Class | Column::Phylum))
        && grid.squares.iter().any(|square| square.group.is_some());
    if may_be_lines
        && axes == Axes::Games
        && grid.rows.count() <= INKS.len() as u64
        && spec.words().is_empty()
        && !has_classes
    {
        return lines(&grid, spec, mark);
    }
    let value = match spec.value {
        Some(Column::NimValues) => "Nim-values",
        Some(Column::Genus) => "Genus",
        Some(Column::ShortGenus) => "Short genus",
        _ => spec.axis,
    };
    let (subject, [rows, columns]) = match axes {
        Axes::Games => ("each game's heaps".into(), ["Game", "Heap size n"]),
        Axes::Wrapped(_) => {
            (game.map_or("each heap".into(), period::title), ["Heap size n", "Added to n"])
        }
        Axes::Sizes(Some(plane)) => (plane.to_string(), plane.axes()),
        Axes::Sizes(None) => ("each pair".into(), ["First number", "Second number"]),
    };
    let (paints, mut legend) = paints(&grid, spec, has_classes);
    let has_group =
        |group: usize| grid.squares.iter().any(|square| square.group == Some(group as u8));
    let classes = CLASSES
        .into_iter()
        .zip(INKS)
        .enumerate()
        .filter(|&(group, _)| has_classes && has_group(group));
    legend.splice(..0, classes.map(|(_, (name, ink))| (name.into(), ink)));
    legend.extend(
        grid.squares.iter().any(|square| square.is_marked).then(|| (mark.into(), Ink::Vermilion)),
    );
    Chart {
        title: format!("{value} of {subject}{}", if has_classes { ", by class" } else { "" }),
        x: Axis::of_numbers(columns),
        y: Axis::of_numbers(rows),
        series: legend
            .into_iter()
            .map(|(name, ink)| Series { name, ink, points: Vec::new() })
            .collect(),
        kind: Kind::Grid(Box::new(Squares { grid, paints, inks: &INKS, scale: spec.axis.into() })),
    }
}

/// The paint of each cell, and the legend of the inks among them. Where all squares have one value,
/// it is their places that are to be seen.
fn paints(grid: &Grid, spec: Spec, has_classes: bool) -> (Vec<Paint>, Vec<(String, Ink)>) {
    /// Firm, fickle and wild have the inks of their classes.
    const PHYLUM_INKS: [Ink; 5] = [INKS[0], INKS[1], Ink::Purple, Ink::Pale, INKS[2]];
    let is_constant =
        grid.cells.iter().filter_map(|cell| height_of(cell, spec)).count() == 1 && !has_classes;
    let paint = |cell: &Cell| match (cell, height_of(cell, spec)) {
        (Cell::Unknown, _) => Paint::Ink(Ink::Grey),
        (_, None) => Paint::Blank,
        _ if is_constant => Paint::Ink(Ink::Blue),
        (Cell::Text(word), _) if word == "N" || word == "no" => Paint::Ink(Ink::Pale),
        (Cell::Text(_), Some(place)) if spec.value == Some(Column::Phylum) => {
            Paint::Ink(PHYLUM_INKS[place as usize])
        }
        (Cell::Text(_), Some(place)) => {
            Paint::Ink(if spec.words() == CLASSES { INKS[place as usize] } else { Ink::Blue })
        }
        (_, Some(height)) => Paint::Height(height),
    };
    let paints: Vec<_> = grid.cells.iter().map(paint).collect();
    let entry = |(cell, paint): (&Cell, &Paint)| match *paint {
        Paint::Ink(Ink::Grey) => Some(("not known".into(), Ink::Grey)),
        Paint::Ink(ink) => Some((format!("{} = {cell}", spec.name), ink)),
        _ => None,
    };
    let mut legend: Vec<_> = grid.cells.iter().zip(&paints).filter_map(entry).collect();
    legend.sort_by_key(|&(_, ink)| ink as u8);
    (paints, legend)
}

fn lines(grid: &Grid, spec: Spec, mark: &str) -> Chart {
    let series = |name: String, ink| Series { name, ink, points: Vec::new() };
    let mut all: Vec<_> =
        grid.labels().zip(INKS).map(|(game, ink)| series(game.to_string(), ink)).collect();
    let mut marked = series(mark.into(), Ink::Vermilion);
    for square in &grid.squares {
        let point = height_of(&grid.columns.at(square.place.1), spec)
            .zip(height_of(grid.cell(square), spec));
        all[square.place.0 as usize].points.extend(point);
        marked.points.extend(point.filter(|_| square.is_marked));
    }
    // A line across the rows that were left out would show values that are not there.
    let are_joined =
        all.iter().all(|series| series.points.windows(2).all(|two| two[0].0 + 1 == two[1].0));
    all.extend(Some(marked).filter(|marked| !marked.points.is_empty()));
    Chart {
        title: format!("{} of each game's heaps", spec.axis),
        x: Axis::of_numbers("Heap size n"),
        y: Axis::of_numbers(spec.axis),
        series: all,
        kind: Kind::Points { band: None, line: None, are_joined },
    }
}
