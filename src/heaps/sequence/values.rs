//! Grundy values in the narrowest type that holds them.

use fearless_simd::{Simd, SimdInt, SimdIntElement};

/// The type of a stored value.
pub(crate) trait Value:
    SimdIntElement + Send + Sync + Ord + Into<u32> + TryFrom<u32>
{
    /// The widest vector of this type.
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = S::u8s>;

    /// The low bits of `value`.
    fn narrow(value: u32) -> Self;
}

impl Value for u8 {
    type Vector<S: Simd> = S::u8s;

    fn narrow(value: u32) -> Self {
        value as u8
    }
}

impl Value for u16 {
    type Vector<S: Simd> = S::u16s;

    fn narrow(value: u32) -> Self {
        value as u16
    }
}

impl Value for u32 {
    type Vector<S: Simd> = S::u32s;

    fn narrow(value: u32) -> Self {
        value
    }
}

#[derive(Clone)]
pub(super) enum Stored {
    Narrow(Vec<u8>),
    Middle(Vec<u16>),
    Wide(Vec<u32>),
    /// Only for a coin game whose values are known to outgrow 32 bits.
    Long(Vec<u64>),
}

/// Evaluates an expression on the vector within a [`Stored`], whichever its type.
macro_rules! with_any_values {
    ($stored:expr, $values:ident => $body:expr) => {
        match $stored {
            Stored::Narrow($values) => $body,
            Stored::Middle($values) => $body,
            Stored::Wide($values) => $body,
            Stored::Long($values) => $body,
        }
    };
}

/// As [`with_any_values`], where the type is a [`Value`].
macro_rules! with_values {
    ($stored:expr, $values:ident => $body:expr) => {
        match $stored {
            Stored::Narrow($values) => $body,
            Stored::Middle($values) => $body,
            Stored::Wide($values) => $body,
            Stored::Long(_) => unreachable!("the values of this game have 32 bits"),
        }
    };
}
pub(super) use {with_any_values, with_values};

impl Stored {
    pub(super) fn len(&self) -> usize {
        with_any_values!(self, values => values.len())
    }

    pub(super) fn get(&self, heap: usize) -> u32 {
        with_values!(self, values => value_at(values, heap))
    }

    #[inline]
    pub(super) fn get_long(&self, heap: usize) -> u64 {
        with_any_values!(self, values => long(&values[heap]))
    }

    pub(super) fn is_long(&self) -> bool {
        matches!(self, Self::Long(_))
    }

    /// As [`push`](Self::push), up to 64 bits.
    pub(super) fn push_long(&mut self, value: u64) {
        match (&mut *self, u32::try_from(value)) {
            (Self::Long(values), _) => values.push(value),
            (_, Ok(value)) => self.push(value),
            _ => {
                let earlier = (0..self.len()).map(|heap| self.get_long(heap));
                *self = Self::Long(earlier.chain([value]).collect());
            }
        }
    }

    pub(super) fn wide(&self) -> Option<&[u32]> {
        if let Self::Wide(values) = self { Some(values) } else { None }
    }

    /// The bytes that a heap takes.
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Narrow(_) => 1,
            Self::Middle(_) => 2,
            Self::Wide(_) => 4,
            Self::Long(_) => 8,
        }
    }

    /// Appends a value, and first widens the type if it does not fit.
    pub(super) fn push(&mut self, value: u32) {
        while with_values!(self, values => try_push(values, value)).is_none() {
            *self = match self {
                Self::Narrow(values) => Self::Middle(widened(values, values.capacity())),
                Self::Middle(values) => Self::Wide(widened(values, values.capacity())),
                Self::Wide(_) | Self::Long(_) => unreachable!("every value fits these types"),
            };
        }
    }
}

/// The room that was reserved is kept, or else the next value would double the vector.
fn widened<V: Copy, W: From<V>>(values: &[V], capacity: usize) -> Vec<W> {
    let mut wide = Vec::with_capacity(capacity);
    wide.extend(values.iter().map(|&value| W::from(value)));
    wide
}

#[inline]
pub(super) fn value_at<V: Value>(values: &[V], heap: usize) -> u32 {
    values[heap].into()
}

#[inline]
pub(super) fn long<V: Copy + Into<u64>>(value: &V) -> u64 {
    (*value).into()
}

/// The first heap that has the largest value.
pub(super) fn first_largest<V: Copy + Ord>(values: &[V]) -> usize {
    let largest = values.iter().copied().max();
    values.iter().position(|&value| Some(value) == largest).unwrap_or(0)
}

#[inline]
pub(super) fn try_push<V: Value>(values: &mut Vec<V>, value: u32) -> Option<()> {
    V::try_from(value).ok().map(|value| values.push(value))
}

#[cfg(test)]
mod tests {
    use super::Stored;

    #[test]
    fn a_value_that_outgrows_its_type_widens_it() {
        let pushed = [0, 255, 256, 65_535, 65_536, 7];
        let mut stored = Stored::Narrow(Vec::new());
        let widths = pushed.map(|value| {
            stored.push(value);
            stored.width()
        });
        assert_eq!(widths, [1, 1, 2, 2, 4, 4]);
        assert!((0..6).all(|heap| stored.get(heap) == pushed[heap]));
    }
}
