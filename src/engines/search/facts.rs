//! What has been proved of a component, as the table and the store hold it.

use crate::runtime::store::{Reader, RecordError, Writer};
use crate::value::Nimber;

/// The nimbers below this are ruled out in the entry of the component. Few searches meet a larger
/// one.
pub(super) const SMALL: u64 = 16;
/// Larger nimbers are ruled out in a second table, and in the store, in words of this many bits.
pub(crate) const WORD: u64 = 32;

const KNOWN: u64 = 1 << 55;
const SMALL_BITS: u64 = (1 << SMALL) - 1;

/// The 56 bits of an entry. With `KNOWN` the rest is the nimber. Without it, bit k < 16 says that
/// the nimber is not k, and the 39 bits above are the number of the search node, plus 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts(pub(super) u64);

impl Facts {
    #[inline]
    pub(super) fn nimber(self) -> Option<Nimber> {
        (self.0 & KNOWN != 0).then_some(Nimber(self.0 ^ KNOWN))
    }

    /// The bits of the small nimbers that are ruled out, while the nimber is not known.
    #[inline]
    pub(super) fn small(self) -> u64 {
        self.0 & SMALL_BITS
    }

    #[inline]
    pub(super) fn node(self) -> Option<usize> {
        ((self.0 >> SMALL) as usize).checked_sub(1).filter(|_| self.0 & KNOWN == 0)
    }

    pub(super) fn with_node(self, node: Option<usize>) -> Self {
        let node = node.map_or(0, |node| node as u64 + 1);
        if self.nimber().is_some() { self } else { Self(self.small() | node << SMALL) }
    }

    /// The facts with one more. A nimber that is known is never changed.
    pub(super) fn with(self, proved: Proved) -> Self {
        match proved {
            _ if self.nimber().is_some() => self,
            Proved::Is(nimber) => Self(KNOWN | nimber.0),
            Proved::IsNot { word: 0, bits } => Self(self.0 | bits & SMALL_BITS),
            Proved::IsNot { .. } => self,
        }
    }
}

/// One result about a component's nimber.
#[derive(Clone, Copy)]
pub(crate) enum Proved {
    Is(Nimber),
    /// Bit k rules out the nimber 32·word + k.
    IsNot {
        word: u64,
        bits: u64,
    },
}

impl Proved {
    pub(super) fn is_not(Nimber(nimber): Nimber) -> Self {
        Self::IsNot { word: nimber / WORD, bits: 1 << (nimber % WORD) }
    }

    /// The same result for the component plus a nim heap below \*32.
    pub(crate) fn plus(self, heap: Nimber) -> Self {
        match self {
            Self::Is(nimber) => Self::Is(nimber + heap),
            Self::IsNot { .. } if heap == Nimber::ZERO => self,
            Self::IsNot { word, bits } => Self::IsNot {
                word,
                bits: (0..WORD).fold(0, |moved, k| moved | (bits >> k & 1) << (k ^ heap.0)),
            },
        }
    }

    pub(crate) fn write(self, record: &mut Writer) {
        match self {
            Self::Is(nimber) => record.number(nimber.0 << 1 | 1),
            Self::IsNot { word: 0, bits } => record.number(bits << 1),
            Self::IsNot { word, bits } => record.number(bits << 1).number(word),
        };
    }

    /// Reads the end of a record. A mex is at most the number of options, and so below 2³².
    pub(crate) fn read(record: &mut Reader) -> Result<Self, RecordError> {
        let stored: u64 = record.number()?;
        let word = if record.is_empty() { 0 } else { record.number::<u32>()?.into() };
        match (stored >> 1, stored & 1) {
            (0x1_0000_0000.., _) => Err(RecordError::Malformed),
            (bits, 0) => Ok(Self::IsNot { word, bits }),
            (nimber, _) => Ok(Self::Is(Nimber(nimber))),
        }
    }
}
