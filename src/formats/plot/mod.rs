//! Charts, and their drawing as SVG or PNG.

mod bars;
mod canvas;
mod chart;
mod grid;
mod heat_map;
mod picture;
mod points;

pub(crate) use chart::{Axis, Chart, Ink, Kind, Mark, Paint, Series, Squares};
pub use picture::Picture;
pub(crate) use picture::PictureFormat;
