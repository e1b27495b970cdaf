//! The order in which a sweep takes the positions of a vector game.
//!
//! The positions come in *layers*, a layer in *rows*, and a row in *cells*. One heap may grow without
//! bound, from layer to layer. The other three, of which some may be stand-ins of size 0, are the
//! coordinates within a layer. If no move adds, the number of a layer is that first heap. Otherwise it
//! is the total of the heaps, which every move lowers, and the cells above that total stay unused.

use std::ops::Range;

use crate::rules::vector::{MAX_HEAPS, Move, Sizes, VectorGame};

pub(super) struct Frame {
    /// The places of the heaps, from that of the layers to that of the cells of a row.
    order: [usize; MAX_HEAPS],
    /// How many sizes each of the last three takes.
    sides: [u64; 3],
    is_by_total: bool,
    /// In a later layer, a move might add more than a side allows.
    last_layer: u64,
    /// The moves that fit.
    pub(super) steps: Vec<Step>,
}

pub(super) struct Step {
    /// With the heaps in the frame's order.
    pub(super) taken: Move,
    /// How many cells, and how many rows, it goes back.
    pub(super) back: usize,
    pub(super) rows_back: usize,
}

pub(super) struct Row {
    /// Those of its first cell, in the frame's order.
    heaps: Sizes,
    /// How many of its cells are used.
    pub(super) len: usize,
    is_by_total: bool,
}

impl Row {
    /// The cells in which the step can be made.
    #[inline]
    pub(super) fn reach(&self, step: &Step) -> Range<usize> {
        let takes = step.taken.takes.map(|take| take.max(0).unsigned_abs());
        if self.heaps.iter().zip(takes).take(3).any(|(&heap, take)| heap < take) {
            return 0..0;
        }
        let end = if self.is_by_total { (self.heaps[0] - takes[0]) as usize + 1 } else { self.len };
        takes[3] as usize..end.min(self.len)
    }
}

impl Frame {
    /// The most cells that a sweep goes through.
    pub(super) const MAX_CELLS: u64 = 10_000_000_000_000;

    /// A frame for these heaps and their followers, whose sides are the least ones after `widen`.
    /// `None` if it has too many cells.
    pub(super) fn new(
        game: &VectorGame,
        heaps: &Sizes,
        widen: impl Fn(u64) -> u64,
    ) -> Option<Self> {
        let gains = [0, 1, 2, 3].map(|place| game.adds_to(place));
        let total = heaps.iter().copied().fold(0, u64::saturating_add);
        let bound = |place: usize| if gains[place] { total } else { heaps[place] };
        let mut order = [3, 2, 1, 0];
        order.sort_by_key(|&place| (bound(place), gains[place]));
        order.rotate_right(1);
        let is_by_total = gains.contains(&true);
        let layers = if is_by_total { total } else { heaps[order[0]] }.saturating_add(1);
        if layers > Self::MAX_CELLS {
            return None;
        }
        let sides = [1, 2, 3].map(|at| widen(bound(order[at]) + 1));
        sides.into_iter().try_fold(layers, u64::checked_mul).filter(|&n| n <= Self::MAX_CELLS)?;
        let gaining = (0..3).filter(|&at| gains[order[at + 1]]);
        let most = Self::MAX_CELLS / sides.iter().product::<u64>();
        let last_layer = gaining.map(|at| sides[at]).fold(most, u64::min) - 1;
        let mut frame = Self { order, sides, is_by_total, last_layer, steps: Vec::new() };
        frame.steps = game.moves.iter().filter_map(|&step| frame.step(step)).collect();
        Some(frame)
    }

    fn step(&self, step: Move) -> Option<Step> {
        let takes = self.order.map(|place| step.takes[place]);
        let layers = if self.is_by_total { takes.iter().sum() } else { takes[0] };
        let [p, q, width] = self.sides.map(u64::cast_signed);
        let fits = layers.unsigned_abs() <= self.last_layer
            && takes[1..].iter().zip(self.sides).all(|(take, side)| take.unsigned_abs() < side);
        fits.then(|| {
            let rows = (layers * p + takes[1]) * q + takes[2];
            let [back, rows_back] =
                [rows * width + takes[3], rows].map(|n| n.unsigned_abs() as usize);
            Step { taken: Move { takes, ..step }, back, rows_back }
        })
    }

    /// The cells of a row, used or not.
    #[inline]
    pub(super) fn width(&self) -> usize {
        self.sides[2] as usize
    }

    /// How many rows are swept between two looks at the limits.
    pub(super) fn batch(&self) -> usize {
        ((1 << 13) / self.width()).max(1)
    }

    /// The number of the cell that has these heaps, if there is one.
    #[inline]
    pub(super) fn cell(&self, heaps: &Sizes) -> Option<usize> {
        let [first, others @ ..] = self.order.map(|place| heaps[place]);
        if others.iter().zip(self.sides).any(|(&heap, side)| heap >= side) {
            return None;
        }
        let layer = first.saturating_add(if self.is_by_total { others.iter().sum() } else { 0 });
        let within = |cell, (heap, side)| cell * side + heap;
        (layer <= self.last_layer)
            .then(|| others.iter().zip(self.sides).fold(layer, within) as usize)
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> Row {
        let ([p, q, width], row) = (self.sides, row as u64);
        let (layer, p, q) =
            if p * q == 1 { (row, 0, 0) } else { (row / (p * q), row / q % p, row % q) };
        let (first, len) = match layer.checked_sub(p + q) {
            _ if !self.is_by_total => (layer, width),
            Some(rest) => (rest, width.min(rest + 1)),
            None => (0, 0),
        };
        Row { heaps: [first, p, q, 0], len: len as usize, is_by_total: self.is_by_total }
    }

    /// The heaps of a used cell, in the frame's order.
    #[inline]
    fn ordered_heaps(&self, cell: usize) -> Sizes {
        let ([first, p, q, _], at) = (self.row(cell / self.width()).heaps, cell % self.width());
        [first - if self.is_by_total { at as u64 } else { 0 }, p, q, at as u64]
    }

    /// The heaps of a used cell.
    pub(super) fn heaps(&self, cell: usize) -> Sizes {
        let mut heaps = Sizes::default();
        self.order
            .into_iter()
            .zip(self.ordered_heaps(cell))
            .for_each(|(at, heap)| heaps[at] = heap);
        heaps
    }

    /// The cells of a used cell's options.
    #[inline]
    pub(super) fn options(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let heaps = self.ordered_heaps(cell);
        self.steps.iter().flat_map(move |step| {
            (0..step.taken.most(&heaps) as usize).map(move |fewer| cell - (fewer + 1) * step.back)
        })
    }
}
