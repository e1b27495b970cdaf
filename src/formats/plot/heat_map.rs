//! A grid as pixels, for one that is too large for its labels.
#![allow(clippy::cast_precision_loss, clippy::cast_sign_loss)]

use std::ops::{Range, RangeInclusive};

use plotters::style::RGBColor;

use super::chart::{Ink, Paint, Squares};
use crate::formats::grid::Square;

/// Pixels at a place of a picture.
pub(super) struct Raster {
    pub(super) corner: (usize, usize),
    pub(super) width: usize,
    /// Row by row.
    pub(super) pixels: Vec<[u8; 3]>,
}

/// The colour at a share of the way from low to high. It darkens steadily, so it can be printed in
/// grey, and has no red, which is for marks.
pub(super) fn heat(share: f64) -> RGBColor {
    const STOPS: [[f64; 3]; 5] = [
        [250.0, 246.0, 190.0],
        [160.0, 216.0, 160.0],
        [60.0, 170.0, 180.0],
        [36.0, 100.0, 168.0],
        [24.0, 28.0, 96.0],
    ];
    let at = share.clamp(0.0, 1.0) * (STOPS.len() - 1) as f64;
    let low = (at as usize).min(STOPS.len() - 2);
    let [r, g, b] =
        [0, 1, 2].map(|c| STOPS[low][c] + (STOPS[low + 1][c] - STOPS[low][c]) * (at - low as f64));
    RGBColor(r as u8, g as u8, b as u8)
}

/// A pixel that covers several squares has the mean of their heights, or of their inks. Marks go on
/// top. So do the squares of an ink that has few, each at least `dot` pixels wide, so that none is lost.
pub(super) fn pixels(
    squares: &Squares,
    heights: Option<&RangeInclusive<u64>>,
    (width, height): (usize, usize),
    dot: usize,
) -> Vec<[u8; 3]> {
    let (grid, rgb) = (&squares.grid, |RGBColor(r, g, b)| [r, g, b]);
    let span = |place: u64, count: u64, length: usize, least: usize| -> Range<usize> {
        let [start, end] =
            [0.0, 1.0].map(|side| ((place as f64 + side) * length as f64 / count as f64) as usize);
        let start = start.saturating_sub(least.saturating_sub(end - start) / 2).min(length - least);
        start..end.clamp(start + least, length)
    };
    let covered = |square: &Square, least: usize| {
        let across = span(square.place.1, grid.columns.count(), width, least);
        let down = span(square.place.0, grid.rows.count(), height, least);
        down.flat_map(move |y| across.clone().map(move |x| y * width + x))
    };
    let paint = |square: &Square| squares.paint(square, heights.is_some());
    let area = grid.rows.count() as f64 * grid.columns.count() as f64;
    let least = |count: usize| {
        if count as f64 * 20.0 < area && count * dot * dot * 4 < width * height { dot } else { 1 }
    };

    let (mut pixels, mut sums) =
        (vec![[u8::MAX; 3]; width * height], vec![(0.0, 0_u32); width * height]);
    if let Some(heights) = heights {
        let least =
            least(grid.squares.iter().filter(|square| paint(square) != Paint::Blank).count());
        for square in &grid.squares {
            if let Paint::Height(value) = paint(square) {
                let share = (value - heights.start()) as f64
                    / (heights.end() - heights.start()).max(1) as f64;
                covered(square, least)
                    .for_each(|at| sums[at] = (sums[at].0 + share, sums[at].1 + 1));
            }
        }
        for (pixel, &(sum, count)) in pixels.iter_mut().zip(&sums).filter(|(_, sum)| sum.1 > 0) {
            *pixel = rgb(heat(sum / f64::from(count)));
        }
    }
    let inks =
        [Ink::Pale, Ink::Grey, Ink::Purple, Ink::Black, Ink::Blue, Ink::Orange, Ink::Vermilion];
    let of_ink = |ink: Ink| {
        let has_ink = move |square: &&Square| {
            if ink == Ink::Vermilion { square.is_marked } else { paint(square) == Paint::Ink(ink) }
        };
        grid.squares.iter().filter(has_ink)
    };
    let mut inks = inks.map(|ink| (least(of_ink(ink).count()), ink));
    inks.sort_by_key(|&(least, ink)| (ink == Ink::Vermilion, least));
    let mut mixes = vec![([0_u64; 3], 0); width * height];
    for (least, ink) in inks {
        let colour = rgb(ink.colour());
        for at in of_ink(ink).flat_map(|square| covered(square, least)) {
            let (sum, count) = &mut mixes[at];
            (*sum, *count) = ([0, 1, 2].map(|c| sum[c] + u64::from(colour[c])), *count + 1);
            pixels[at] = if least > 1 || ink == Ink::Vermilion {
                colour
            } else {
                sum.map(|c| (c / *count) as u8)
            };
        }
    }
    pixels
}
