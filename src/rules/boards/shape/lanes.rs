//! One word or a vector of them, so that each step on shapes is written once.
#![allow(clippy::inline_always)]

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

use fearless_simd::{Select, Simd, SimdBase, SimdInt, SimdMask, u64x4, u64x8};

pub(crate) trait Word:
    Copy
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The number of bits that are set.
    fn count(self) -> Self;
    /// The lowest of them.
    fn first(self) -> Self;
    /// `then` where this is 0, and elsewhere `otherwise`.
    fn if_zero(self, then: Self, otherwise: Self) -> Self;
    fn is_zero(self) -> bool;
}

impl Word for u64 {
    #[inline(always)]
    fn count(self) -> Self {
        self.count_ones().into()
    }

    #[inline(always)]
    fn first(self) -> Self {
        self & self.wrapping_neg()
    }

    #[inline(always)]
    fn if_zero(self, then: Self, otherwise: Self) -> Self {
        if self == 0 { then } else { otherwise }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0
    }
}

macro_rules! word_of_lanes {
    ($($vector:ident),*) => {$(
        impl<S: Simd> Word for $vector<S> {
            #[inline(always)]
            fn count(self) -> Self {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> Self {
                self & !(self - 1)
            }

            #[inline(always)]
            fn if_zero(self, then: Self, otherwise: Self) -> Self {
                self.simd_eq(0).select(then, otherwise)
            }

            #[inline(always)]
            fn is_zero(self) -> bool {
                self.simd_eq(0).all_true()
            }
        }
    )*};
}
word_of_lanes!(u64x4, u64x8);
