//! Values as points. Past some thousands they are merged on a grid, so that the file stays small.
#![allow(clippy::cast_precision_loss, clippy::cast_sign_loss)]

use std::collections::BTreeSet;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{BAND, Canvas, Drawn, LINE, Labels, grouped, measure};
use super::chart::{Axis, Chart, Ink, Kind, Mark, Series};

const MAX_MARKERS: usize = 1_500;
const MAX_STROKES: usize = 4_000;
/// About the length of the x axis.
const LENGTH: usize = 800;
const NAME_SIZE: i32 = 13;

/// The range of an axis, and the number that its 0 stands for: a float cannot tell apart
/// neighbours past 2^53.
fn extent(numbers: impl Iterator<Item = u64> + Clone) -> (std::ops::Range<f64>, u64) {
    let (least, most) = (numbers.clone().min().unwrap_or(0), numbers.max().unwrap_or(0));
    let origin = if least >> 48 == 0 { 0 } else { least };
    let margin = ((most - least) as f64 * 0.015).max(0.6);
    ((least - origin) as f64 - margin..(most - origin) as f64 + margin, origin)
}

fn label(axis: &Axis, origin: u64, at: f64) -> String {
    match axis.names.get(at as usize) {
        _ if at.fract() != 0.0 || at < 0.0 => String::new(),
        _ if axis.names.is_empty() => grouped(origin.saturating_add(at as u64)),
        name => name.cloned().unwrap_or_default(),
    }
}

pub(super) fn draw<B: DrawingBackend>(canvas: &Canvas<B>, chart: &Chart) -> Drawn<B> {
    let points = chart.series.iter().flat_map(|series| &series.points);
    let named =
        (0..chart.x.names.len() as u64).take(1).chain((chart.x.names.len() as u64).checked_sub(1));
    let (xs, origin) = extent(points.clone().map(|point| point.0).chain(named));
    let (ys, _) = extent(points.clone().map(|point| point.1).chain([0]));
    let last = label(&chart.x, origin, xs.end.floor() - 1.0);
    let highest = chart.y.names.iter().max_by_key(|name| name.len()).cloned();
    let highest = highest.unwrap_or_else(|| label(&chart.y, 0, ys.end.floor()));
    // Names that do not fit side by side stand upright, and of very many only some are shown.
    let longest = chart.x.names.iter().map(|name| measure(name, NAME_SIZE)).max().unwrap_or(0);
    let are_upright = (longest as usize + 8) * chart.x.names.len() > LENGTH;
    let below = if are_upright { longest } else { 16 };
    let mut frame =
        canvas.frame([&highest, &last], below).build_cartesian_2d(xs.clone(), ys.clone())?;
    let across = |x: u64| (i128::from(x) - i128::from(origin)) as f64;
    let stretch = |from: f64, to: f64| [(from.max(xs.start), ys.start), (to.min(xs.end), ys.end)];
    let is_shown = |from: u64, to: u64| across(from) < xs.end && across(to) > xs.start;
    if let Kind::Points { band: Some(Mark { at: [from, to], .. }), .. } = chart.kind
        && is_shown(from, to)
    {
        let corners = stretch(across(from) - 0.5, across(to) + 0.5);
        frame.draw_series([Rectangle::new(corners, BAND.filled())])?;
    }
    let ticks = |range: &std::ops::Range<f64>, most: usize| {
        ((range.end - range.start) as usize).saturating_add(1).min(most)
    };
    let count = if chart.x.names.is_empty() { ticks(&xs, 90 / (last.len() + 4)) } else { 0 };
    let x: Labels = (&chart.x.title, count, &|&x| label(&chart.x, origin, x));
    canvas.axes(&mut frame, x, (&chart.y.title, ticks(&ys, 12), &|&y| label(&chart.y, 0, y)))?;
    let font = canvas.font(NAME_SIZE).pos(Pos::new(HPos::Center, VPos::Top));
    let upright = font.pos(Pos::new(HPos::Right, VPos::Center)).transform(FontTransform::Rotate270);
    let stride = (chart.x.names.len() * (NAME_SIZE as usize - 1)).div_ceil(LENGTH).max(1);
    for (place, name) in chart.x.names.iter().enumerate().step_by(stride) {
        let (x, y) = frame.backend_coord(&(place as f64, ys.start));
        canvas.area.draw_text(
            name,
            if are_upright { &upright } else { &font },
            (x, y + 6 * canvas.scale),
        )?;
    }
    if let Kind::Points { line: Some(Mark { at, .. }), .. } = chart.kind
        && is_shown(at, at)
    {
        let style = LINE.stroke_width(2 * canvas.scale as u32);
        frame.draw_series([PathElement::new(stretch(across(at), across(at)), style)])?;
    }
    let pixel = |&(x, y): &(u64, u64)| frame.backend_coord(&(across(x), y as f64));
    let radius = match points.count() {
        0..=130 => 4,
        131..=400 => 3,
        401..=MAX_MARKERS => 2,
        _ => return merged(canvas, &chart.series, pixel),
    };
    chart.series.iter().try_for_each(|series| {
        if matches!(chart.kind, Kind::Points { are_joined: true, .. })
            && series.ink != Ink::Vermilion
        {
            let (path, style) = (series.points.iter().map(&pixel), series.ink.colour().mix(0.6));
            canvas.area.draw(&PathElement::new(
                path.collect::<Vec<_>>(),
                style.stroke_width(canvas.scale as u32),
            ))?;
        }
        series.points.iter().try_for_each(|point| canvas.marker(pixel(point), radius, series.ink))
    })
}

/// Fills each cell of a grid that has a point, with one stroke for a run of cells. The cells are
/// widened until the strokes are few, so no value is lost or moved up or down.
fn merged<B: DrawingBackend>(
    canvas: &Canvas<B>,
    series: &[Series],
    pixel: impl Fn(&(u64, u64)) -> (i32, i32),
) -> Drawn<B> {
    let (height, mut width) = (2 * canvas.scale, 2 * canvas.scale);
    let cell = |(x, y): (i32, i32)| (y / height, x / height);
    let cells = |series: &Series| series.points.iter().map(|point| cell(pixel(point))).collect();
    let mut grids: Vec<BTreeSet<_>> = series.iter().map(cells).collect();
    let starts_a_run =
        |grid: &BTreeSet<(i32, i32)>, &(y, x): &(i32, i32)| !grid.contains(&(y, x - 1));
    let strokes = |grid: &BTreeSet<_>| grid.iter().filter(|cell| starts_a_run(grid, cell)).count();
    while grids.iter().map(strokes).sum::<usize>() > MAX_STROKES {
        for grid in &mut grids {
            *grid = grid.iter().map(|&(y, x)| (y, x / 2)).collect();
        }
        width *= 2;
    }
    for (grid, series) in grids.iter().zip(series) {
        for &(y, x) in grid.iter().filter(|cell| starts_a_run(grid, cell)) {
            let end = (x..i32::MAX).find(|&x| !grid.contains(&(y, x))).unwrap_or(x);
            let corners = [(x * width, y * height), (end * width, (y + 1) * height)];
            canvas.area.draw(&Rectangle::new(corners, series.ink.colour().filled()))?;
        }
    }
    Ok(())
}
