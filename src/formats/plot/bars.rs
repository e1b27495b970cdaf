//! Counts as bars, on a logarithmic scale.
#![allow(clippy::cast_precision_loss, clippy::cast_sign_loss)]

use plotters::prelude::*;

use super::canvas::{Canvas, Drawn, Labels, grouped};
use super::chart::Chart;

pub(super) fn draw<B: DrawingBackend>(canvas: &Canvas<B>, chart: &Chart) -> Drawn<B> {
    /// Below 10^0, so that a count of 1 has a bar.
    const FLOOR: f64 = -0.3;
    let points = || chart.series.iter().flat_map(|series| &series.points);
    let xs = || points().map(|point| point.0 as f64);
    let (first, last) = (xs().fold(f64::MAX, f64::min), xs().fold(0.0, f64::max));
    let top = (points().map(|point| point.1).max().unwrap_or(0).max(10) as f64).log10() + 0.2;
    let mut frame = canvas
        .frame([&grouped(10_u64.saturating_pow(top as u32)), ""], 16)
        .build_cartesian_2d(first - 0.6..last + 0.6, FLOOR..top)?;
    let whole =
        |at: f64, shown: u64| if at.fract() == 0.0 { grouped(shown) } else { String::new() };
    let count = ((last - first) as usize + 2).min(24);
    let title = format!("{} (logarithmic)", chart.y.title);
    let x: Labels = (&chart.x.title, count, &|&x| whole(x, x as u64));
    let y_label = |&y: &f64| whole(y, 10_u64.saturating_pow(y as u32));
    canvas.axes(&mut frame, x, (&title, top as usize + 2, &y_label))?;
    let width = 0.8 / chart.series.len() as f64;
    for (place, series) in chart.series.iter().enumerate() {
        let bar = |&(x, count): &(u64, u64)| {
            let left = x as f64 - 0.4 + width * place as f64;
            let corners = [(left, FLOOR), (left + 0.9 * width, (count as f64).log10())];
            Rectangle::new(corners, series.ink.colour().filled())
        };
        frame.draw_series(series.points.iter().filter(|point| point.1 > 0).map(bar))?;
    }
    Ok(())
}
