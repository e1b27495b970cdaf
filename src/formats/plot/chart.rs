//! What a chart shows. Nothing here knows of games, or of how it is drawn.

use crate::formats::grid::{Grid, Square};

pub(crate) struct Chart {
    pub(crate) title: String,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) series: Vec<Series>,
    pub(crate) kind: Kind,
}

pub(crate) struct Axis {
    pub(crate) title: String,
    /// Shown for 0, 1, 2, … in place of the numbers, if there are any.
    pub(crate) names: Vec<String>,
}

impl Axis {
    pub(crate) fn of_numbers(title: impl Into<String>) -> Self {
        Self { title: title.into(), names: Vec::new() }
    }
}

pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) ink: Ink,
    pub(crate) points: Vec<(u64, u64)>,
}

pub(crate) enum Kind {
    Points {
        band: Option<Mark<[u64; 2]>>,
        line: Option<Mark<u64>>,
        /// Whether a line joins the points of each series.
        are_joined: bool,
    },
    /// Side by side, on a logarithmic scale.
    Bars,
    /// With the first row at the top. The series have no points, and are only the legend.
    Grid(Box<Squares>),
}

pub(crate) struct Squares {
    pub(crate) grid: Grid,
    /// For each of the grid's cells.
    pub(crate) paints: Vec<Paint>,
    /// For each group of squares.
    pub(crate) inks: &'static [Ink],
    /// What the heights are.
    pub(crate) scale: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Paint {
    Blank,
    Ink(Ink),
    /// A place on the colour bar.
    Height(u64),
}

impl Squares {
    /// A square's mark is not part of this. Its group is, unless the picture shows heights.
    pub(super) fn paint(&self, square: &Square, has_heights: bool) -> Paint {
        match (self.paints[square.cell as usize], square.group) {
            (Paint::Height(_), Some(group)) if !has_heights => {
                Paint::Ink(self.inks[usize::from(group)])
            }
            (paint, _) => paint,
        }
    }
}

/// A place or a stretch on the x axis, with its entry in the legend.
pub(crate) struct Mark<T> {
    pub(crate) at: T,
    pub(crate) name: String,
}

/// Colours of Okabe and Ito, which colour-blind readers can tell apart. As points, each has its own shape too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ink {
    Blue,
    Orange,
    Black,
    Purple,
    /// For what is marked.
    Vermilion,
    /// For the ground against which other squares stand out.
    Pale,
    /// For what is not known.
    Grey,
}
