//! Each feature has a row of weights. The rows of a component are summed and cut off at 0, and each
//! output is a weighted sum of the result.
#![allow(clippy::inline_always)]

pub(super) const WIDTH: usize = 32;
/// The nimbers that have outputs of their own. Larger ones share those of the last.
pub(crate) const NIMBERS: usize = 8;
pub(super) const OUTPUTS: usize = 3;
/// A weight is kept as a whole number of parts of this size.
pub(super) const UNIT: f32 = 1.0 / 512.0;

/// The share of the work on a move that fails which is counted against it. The rest is of use later.
const WASTE: f32 = 0.5;

/// The weights. As bytes they are rows of little-endian `i16`: one for each output, one of the
/// outputs' constants, and then a power of two for the features.
pub(crate) struct Order {
    outputs: [[[f32; WIDTH]; OUTPUTS]; NIMBERS],
    constants: [[f32; OUTPUTS]; NIMBERS],
    rows: Box<[Row]>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; WIDTH]);

/// What is expected of a couple, as natural logarithms.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    /// The odds that the player to move loses.
    pub(crate) odds: f32,
    /// The work to prove it lost if it is, and to prove it won if it is.
    pub(crate) lost: f32,
    pub(crate) won: f32,
}

/// The sum of the rows of the features so far.
pub(crate) struct Features<'o> {
    order: &'o Order,
    sum: [i16; WIDTH],
}

/// A component, as the outputs see it.
pub(crate) struct Impression<'o> {
    order: &'o Order,
    hidden: [f32; WIDTH],
}

impl Order {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let weights: Vec<_> =
            bytes.as_chunks().0.iter().map(|&two| i16::from_le_bytes(two)).collect();
        let (outputs, rest) = weights.as_chunks::<WIDTH>().0.split_at(NIMBERS * OUTPUTS);
        let (constants, rows) = rest.split_first().expect("the weights are whole");
        assert!(rows.len().is_power_of_two(), "the weights are whole");
        let output = |at: usize| outputs[at].map(|weight| f32::from(weight) * UNIT * UNIT);
        let constant = |at: usize| f32::from(constants[at]) * UNIT;
        Self {
            outputs: std::array::from_fn(|k| std::array::from_fn(|at| output(OUTPUTS * k + at))),
            constants: std::array::from_fn(|k| {
                std::array::from_fn(|at| constant(OUTPUTS * k + at))
            }),
            rows: rows.iter().copied().map(Row).collect(),
        }
    }

    #[inline(always)]
    pub(crate) fn features(&self) -> Features<'_> {
        Features { order: self, sum: [0; WIDTH] }
    }
}

impl<'o> Features<'o> {
    /// A feature is any number, of which the low bits count.
    #[inline(always)]
    pub(crate) fn add(&mut self, feature: usize) {
        let Row(row) = &self.order.rows[feature & (self.order.rows.len() - 1)];
        for (sum, &weight) in self.sum.iter_mut().zip(row) {
            *sum = sum.saturating_add(weight);
        }
    }

    #[inline(always)]
    pub(crate) fn finish(self) -> Impression<'o> {
        let mut hidden = [0.0; WIDTH];
        for (hidden, sum) in hidden.iter_mut().zip(self.sum) {
            *hidden = sum.max(0).into();
        }
        Impression { order: self.order, hidden }
    }
}

impl Impression<'_> {
    #[inline(always)]
    pub(crate) fn beside(&self, nimber: usize) -> Forecast {
        let nimber = nimber.min(NIMBERS - 1);
        let ([odds, lost, won], constants) =
            (&self.order.outputs[nimber], self.order.constants[nimber]);
        Forecast {
            odds: dot(odds, &self.hidden) + constants[0],
            lost: dot(lost, &self.hidden) + constants[1],
            won: dot(won, &self.hidden) + constants[2],
        }
    }
}

impl Forecast {
    /// The work that goes into finding a loss among couples like this: the proof of the one that is
    /// lost, and the waste on those that are tried before it and turn out won.
    #[inline(always)]
    pub(crate) fn to_lose(self) -> f32 {
        exp(self.lost) + WASTE * exp(self.won - self.odds)
    }

    /// The same for a win.
    #[inline(always)]
    pub(crate) fn to_win(self) -> f32 {
        exp(self.won) + WASTE * exp(self.lost + self.odds)
    }
}

/// Eight sums at a time, in an order that is the same on every processor.
#[inline(always)]
pub(super) fn dot(a: &[f32; WIDTH], b: &[f32; WIDTH]) -> f32 {
    let mut sums = [0.0; 8];
    for (at, sum) in sums.iter_mut().enumerate() {
        *sum = (a[at] * b[at] + a[at + 8] * b[at + 8])
            + (a[at + 16] * b[at + 16] + a[at + 24] * b[at + 24]);
    }
    let [a, b, c, d, e, f, g, h] = sums;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// The bits of a float are close to a linear function of its logarithm (Schraudolph).
const BITS_PER_UNIT: f32 = 12_102_203.0;
const BITS_OF_ONE: f32 = 1_064_866_805.0;

/// The logarithm to within 0.05.
#[inline(always)]
#[allow(clippy::cast_precision_loss)]
pub(crate) fn ln(number: f32) -> f32 {
    (number.to_bits().cast_signed() as f32 - BITS_OF_ONE) * (1.0 / BITS_PER_UNIT)
}

/// The exponential to within 4%.
#[inline(always)]
#[allow(clippy::cast_sign_loss)]
pub(crate) fn exp(power: f32) -> f32 {
    f32::from_bits((power.clamp(-60.0, 60.0) * BITS_PER_UNIT + BITS_OF_ONE) as i32 as u32)
}
