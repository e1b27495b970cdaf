//! A grid as labelled squares while those can be read, and otherwise as a heat map.
#![allow(clippy::cast_precision_loss, clippy::cast_sign_loss)]

use std::ops::RangeInclusive;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, Drawn, grouped, measure};
use super::chart::{Chart, Ink, Paint, Squares};
use super::heat_map::{self, Raster, heat};
use crate::formats::cell::Cell;
use crate::formats::grid::Labels;

/// The room above the squares, and the size of the type of the rows' and the columns' labels.
const TOP: i32 = 132;
const LABEL_SIZE: i32 = 15;
/// The room for a colour bar, without its numbers.
const BAR: i32 = 84;

/// Where the parts of a grid go.
pub(super) struct Plan<'s> {
    squares: &'s Squares,
    /// Of the whole picture.
    pub(super) size: (i32, i32),
    left: i32,
    /// Of all squares together.
    area: (i32, i32),
    /// The size of the type in the squares, if they have any.
    type_size: Option<i32>,
    /// The ends of the colour bar, if there is one.
    heights: Option<RangeInclusive<u64>>,
}

/// With a real superscript.
fn text_of(cell: &Cell) -> String {
    let raise = |c| "0123456789()".find(c).and_then(|at| "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾".chars().nth(at));
    let raised = cell.raised().and_then(|(base, exponent)| {
        Some(base.to_owned() + &exponent.chars().map(raise).collect::<Option<String>>()?)
    });
    raised.unwrap_or_else(|| cell.to_string())
}

fn label(labels: &Labels, place: u64) -> String {
    match labels.at(place) {
        Cell::Number(number) => grouped(number),
        name => name.to_string(),
    }
}

fn widest(labels: &Labels) -> i32 {
    let places = if let Labels::Names(_) = labels { 0 } else { labels.count().saturating_sub(1) }
        ..labels.count();
    places.map(|place| measure(&label(labels, place), LABEL_SIZE)).max().unwrap_or(0)
}

/// The least of 1, 2, 5, 10, 20, … that is at least this.
fn round_step(least: f64) -> u64 {
    let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.find(|&step| step as f64 >= least).unwrap_or(u64::MAX)
}

/// The places whose labels are shown along this length, if each takes so much of it; and where each stands.
fn shown(labels: &Labels, length: i32, taken: i32) -> impl Iterator<Item = (u64, i32)> {
    let (count, length) = (labels.count(), f64::from(length));
    let least = f64::from(taken) * count as f64 / length;
    let (stride, first) = match *labels {
        Labels::Numbers { first, step, .. } => (round_step(least), first / step),
        Labels::Names(_) => (least.ceil() as u64, 0),
    };
    let start = (stride - first % stride) % stride;
    let places = std::iter::successors(Some(start), move |place| place.checked_add(stride));
    places
        .take_while(move |&place| place < count)
        .map(move |place| (place, ((place as f64 + 0.5) * length / count as f64) as i32))
}

impl<'s> Plan<'s> {
    pub(super) fn new(squares: &'s Squares) -> Self {
        const SIDE: f64 = 720.0;
        let grid = &squares.grid;
        let (across, down) = (grid.columns.count() as f64, grid.rows.count() as f64);
        let longest = grid
            .cells
            .iter()
            .map(text_of)
            .max_by_key(|text| measure(text, 100))
            .unwrap_or_default();
        let area = |size: i32| {
            (
                f64::from((measure(&longest, size) + size / 2).max(3 * size / 2)) * across,
                f64::from(3 * size / 2) * down,
            )
        };
        // Small type is used only where the picture must grow to hold it.
        let fits = |&size: &i32| {
            if size > 12 {
                area(size).0 <= 880.0 && area(size).1 <= SIDE
            } else {
                area(size).0 <= 1100.0 && area(size).1 <= 920.0
            }
        };
        let type_size = (12..=22).rfind(fits);
        let least_height = if let Labels::Names(_) = grid.rows { 22.0 * down } else { 160.0 };
        let area = type_size.map_or_else(
            || {
                (
                    (SIDE * across / down).clamp(320.0, SIDE),
                    (SIDE * down / across).max(least_height).min(SIDE),
                )
            },
            area,
        );
        let all = squares.paints.iter().filter_map(|paint| {
            if let Paint::Height(height) = *paint { Some(height) } else { None }
        });
        let heights = all
            .clone()
            .min()
            .zip(all.max())
            .filter(|_| type_size.is_none())
            .map(|(low, high)| low..=high);
        let (left, area) = (widest(&grid.rows) + 56, (area.0 as i32, area.1 as i32));
        let right = heights
            .as_ref()
            .map_or(24, |heights| BAR + measure(&grouped(*heights.end()), LABEL_SIZE));
        let width = left + area.0 + right.max(widest(&grid.columns) / 2);
        let height = TOP + area.1.max(if heights.is_some() { 200 } else { 80 }) + 24;
        Self { squares, size: (width.max(640), height), left, area, type_size, heights }
    }

    /// Whether squares of this ink can occur. The groups give way to a colour bar.
    pub(super) fn shows(&self, ink: Ink) -> bool {
        self.heights.is_none() || !self.squares.inks.contains(&ink)
    }

    /// The pixels of a heat map, which are to be laid over the drawing.
    pub(super) fn raster(&self, scale: i32) -> Option<Raster> {
        let [left, top, width, height, dot] =
            [self.left, TOP, self.area.0, self.area.1, 3].map(|length| (length * scale) as usize);
        let pixels = || heat_map::pixels(self.squares, self.heights.as_ref(), (width, height), dot);
        self.type_size.is_none().then(|| Raster { corner: (left, top), width, pixels: pixels() })
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>, chart: &Chart) -> Drawn<B> {
        let (grid, (width, height)) = (&self.squares.grid, self.area);
        let at = |x: i32, y: i32| ((self.left + x) * canvas.scale, (TOP + y) * canvas.scale);
        let font = |size, side| canvas.font(size).pos(Pos::new(side, VPos::Center));
        let write =
            |text: &str, font: TextStyle, x, y| canvas.area.draw_text(text, &font, at(x, y));
        let upright = font(17, HPos::Center).transform(FontTransform::Rotate270);
        let middle = |title: &str, length: i32| length.max(measure(title, 17)) / 2;

        write(&chart.x.title, font(17, HPos::Center), middle(&chart.x.title, width), -40)?;
        write(&chart.y.title, upright.clone(), 22 - self.left, middle(&chart.y.title, height))?;
        for (place, x) in shown(&grid.columns, width, widest(&grid.columns) + 8) {
            write(&label(&grid.columns, place), font(LABEL_SIZE, HPos::Center), x, -14)?;
        }
        let taken = if self.type_size.is_some() || matches!(grid.rows, Labels::Names(_)) {
            LABEL_SIZE + 1
        } else {
            3 * LABEL_SIZE
        };
        for (place, y) in shown(&grid.rows, height, taken) {
            write(&label(&grid.rows, place), font(LABEL_SIZE, HPos::Right), -10, y)?;
        }
        let Some(size) = self.type_size else {
            canvas.area.draw(&Rectangle::new(
                [at(-1, -1), at(width + 1, height + 1)],
                Ink::Grey.colour().filled(),
            ))?;
            let Some((low, high)) = self.heights.clone().map(RangeInclusive::into_inner) else {
                return Ok(());
            };
            let (length, range) = (height.clamp(200, 400), (high - low).max(1) as f64);
            for y in (0..length).step_by(4) {
                let colour = heat(1.0 - f64::from(y) / f64::from(length - 4));
                canvas.area.draw(&Rectangle::new(
                    [at(width + 20, y), at(width + 38, y + 4)],
                    colour.filled(),
                ))?;
            }
            let step = round_step(range * 32.0 / f64::from(length));
            let ticks = std::iter::successors(low.checked_next_multiple_of(step), |tick| {
                tick.checked_add(step)
            });
            for tick in ticks.take_while(|&tick| tick <= high) {
                let y = f64::from(length) * (1.0 - (tick - low) as f64 / range);
                write(&grouped(tick), font(LABEL_SIZE, HPos::Left), width + 44, y as i32)?;
            }
            return write(
                &self.squares.scale,
                upright,
                width + BAR - 22 + measure(&grouped(high), LABEL_SIZE),
                length / 2,
            );
        };
        let [across, down] = [(width, &grid.columns), (height, &grid.rows)]
            .map(|(length, labels)| length / labels.count() as i32);
        for square in &grid.squares {
            let ink = match self.squares.paint(square, false) {
                Paint::Blank => continue,
                _ if square.is_marked => Ink::Vermilion,
                Paint::Ink(ink) => ink,
                Paint::Height(_) => Ink::Pale,
            };
            let (x, y) = (square.place.1 as i32 * across, square.place.0 as i32 * down);
            canvas.area.draw(&Rectangle::new(
                [at(x, y), at(x + across - 1, y + down - 1)],
                ink.colour().filled(),
            ))?;
            let colour =
                if matches!(ink, Ink::Blue | Ink::Black | Ink::Vermilion) { WHITE } else { BLACK };
            write(
                &text_of(grid.cell(square)),
                font(size, HPos::Center).color(&colour),
                x + across / 2,
                y + down / 2,
            )?;
        }
        Ok(())
    }
}
