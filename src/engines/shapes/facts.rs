//! What has been proved of a shape, in 16 bits.

use crate::engines::search::Proved;
use crate::value::Nimber;

/// The nimbers below this can be ruled out one by one. The unit tests lower it, to pass it often.
pub(super) const SMALL: u8 = if cfg!(test) { 4 } else { 15 };
const KNOWN: u16 = 1 << 15;

/// With `KNOWN` the low byte is the nimber, which is at most the number of moves. Without it, bit k
/// says that the nimber is not k.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Facts(pub(super) u16);

impl Facts {
    #[inline]
    pub(super) fn is(nimber: u8) -> Self {
        Self(KNOWN | u16::from(nimber))
    }

    /// Bit k of `nimbers` rules out k.
    #[inline]
    pub(super) fn none_of(nimbers: u64) -> Self {
        Self(nimbers as u16 & ((1 << SMALL) - 1))
    }

    #[inline]
    pub(super) fn nimber(self) -> Option<u8> {
        (self.0 & KNOWN != 0).then_some(self.0 as u8)
    }

    /// Whether the shape has this nimber, if that is settled.
    #[inline]
    pub(super) fn has(self, nimber: u8) -> Option<bool> {
        match self.nimber() {
            Some(known) => Some(known == nimber),
            None => (self.0 >> nimber.min(SMALL) & 1 == 1).then_some(false),
        }
    }

    /// The least nimber that the shape may have.
    #[inline]
    pub(super) fn least(self) -> u8 {
        self.nimber().unwrap_or(self.0.trailing_ones() as u8)
    }

    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        match (self.nimber(), other.nimber()) {
            (Some(_), _) => self,
            (_, Some(_)) => other,
            _ => Self(self.0 | other.0),
        }
    }

    pub(super) fn proved(self) -> Proved {
        let ruled_out = Proved::IsNot { word: 0, bits: self.0.into() };
        self.nimber().map_or(ruled_out, |nimber| Proved::Is(Nimber(nimber.into())))
    }

    pub(super) fn agrees_with(self, other: Self) -> bool {
        let allows = |a: Self, b: Self| b.nimber().is_none_or(|k| a.has(k) != Some(false));
        allows(self, other) && allows(other, self)
    }
}
