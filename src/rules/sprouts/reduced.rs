//! A position under construction, reduced as its regions are added.
//!
//! Every reduction here keeps the literal game tree; `docs/methods.md` gives the reasons.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut, Range};

use super::key::{DEAD, FIRST_LETTER, ONE, Symbol, TWO};
use super::land::Land;

/// The number of a corner, a boundary or a region.
pub(super) type At = u32;

const CAPACITY: usize = 512;
const _: () = assert!(4 * super::key::MAX_SPOTS as usize + 8 <= CAPACITY);

/// An array with room for any land. Its index wraps, which spares the bounds check.
pub(super) struct Slots<T>(pub(super) [T; CAPACITY]);

impl<T: Copy + Default> Default for Slots<T> {
    fn default() -> Self {
        Self([T::default(); CAPACITY])
    }
}

impl<T> Index<At> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: At) -> &T {
        debug_assert!((at as usize) < CAPACITY);
        &self.0[at as usize % CAPACITY]
    }
}

impl<T> IndexMut<At> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, at: At) -> &mut T {
        debug_assert!((at as usize) < CAPACITY);
        &mut self.0[at as usize % CAPACITY]
    }
}

/// What each symbol has become through a move: itself, `DEAD`, or `TWO` for a letter whose other
/// region has died.
pub(super) struct Fates(pub(super) [Symbol; 256]);

impl Default for Fates {
    fn default() -> Self {
        Self(std::array::from_fn(|symbol| symbol as Symbol))
    }
}

impl Fates {
    #[inline]
    pub(super) fn of(&self, symbol: Symbol) -> Symbol {
        self.0[usize::from(symbol)]
    }

    #[inline]
    pub(super) fn set(&mut self, symbol: Symbol, fate: Symbol) {
        self.0[usize::from(symbol)] = fate;
    }
}

/// How many corners, boundaries and regions there are. Restoring a count takes back what came
/// after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub(super) corners: At,
    pub(super) boundaries: At,
    pub(super) regions: At,
}

#[derive(Default)]
pub(super) struct Reduced {
    pub(super) counts: Counts,
    pub(super) symbols: Slots<Symbol>,
    /// Boundary b has the corners from `first_corner[b]` up to `first_corner[b + 1]`.
    pub(super) first_corner: Slots<At>,
    /// Region r has the boundaries from `first_boundary[r]` up to `first_boundary[r + 1]`.
    pub(super) first_boundary: Slots<At>,
    pub(super) zeros: Slots<u8>,
}

impl Reduced {
    #[inline]
    pub(super) fn boundaries_of(&self, region: At) -> Range<At> {
        self.first_boundary[region]..self.first_boundary[region + 1]
    }

    #[inline]
    pub(super) fn walk(&self, boundary: At) -> Range<At> {
        self.first_corner[boundary]..self.first_corner[boundary + 1]
    }

    #[inline]
    pub(super) fn corners_of(&self, region: At) -> Range<At> {
        let boundaries = self.boundaries_of(region);
        self.first_corner[boundaries.start]..self.first_corner[boundaries.end]
    }

    /// These regions as they stand, as a key that is not canonical.
    pub(super) fn spelled(&self, regions: impl Iterator<Item = At>) -> Box<[u64]> {
        let (mut land, mut names, mut unused) = (Land::default(), [None; 256], FIRST_LETTER..);
        let mut name = |symbol: Symbol| {
            let new = || if symbol < FIRST_LETTER { symbol } else { unused.next().unwrap_or(DEAD) };
            *names[usize::from(symbol)].get_or_insert_with(new)
        };
        for region in regions {
            for boundary in self.boundaries_of(region) {
                land.add_boundary(self.walk(boundary).map(|corner| name(self.symbols[corner])));
            }
            land.end_region(self.zeros[region]);
        }
        land.pack().expect("a reduced position has no dead region")
    }

    /// Adds a corner to the open boundary, which must need no reduction.
    #[inline]
    pub(super) fn push(&mut self, symbol: Symbol) {
        self.symbols[self.counts.corners] = symbol;
        self.counts.corners += 1;
    }

    #[inline]
    pub(super) fn end_boundary(&mut self) {
        self.close_boundary(self.first_corner[self.counts.boundaries], self.counts.corners);
    }

    #[inline]
    pub(super) fn copy_region(&mut self, other: &Self, region: At) {
        for boundary in other.boundaries_of(region) {
            other.walk(boundary).for_each(|corner| self.push(other.symbols[corner]));
            self.end_boundary();
        }
        self.close_region(other.zeros[region]);
    }

    /// Adds a boundary to the open region, less its dead spots.
    #[inline]
    pub(super) fn add_boundary(&mut self, walk: &[Symbol], fates: &Fates) {
        let start = self.counts.corners;
        let (mut end, mut last) = (start, DEAD);
        for &symbol in walk {
            let symbol = fates.of(symbol);
            let live = symbol != DEAD;
            // Two corners of a spot with nothing between them act as one.
            let again = (symbol == last) & (symbol >= FIRST_LETTER);
            self.symbols[end - At::from(again)] = select_unpredictable(again, TWO, symbol);
            end += At::from(live & !again);
            last = select_unpredictable(live, symbol, last);
        }
        if end - start >= 2 {
            let first = self.symbols[start];
            if first == self.symbols[end - 1] && first >= FIRST_LETTER {
                self.symbols[start] = TWO;
                end -= 1;
            }
            if end - start == 2 && self.symbols[start] == TWO && self.symbols[start + 1] == TWO {
                self.symbols[start] = ONE;
                end -= 1;
            }
        }
        self.close_boundary(start, end);
    }

    #[inline]
    fn close_boundary(&mut self, start: At, end: At) {
        self.counts.corners = end;
        self.first_corner[self.counts.boundaries + 1] = end;
        self.counts.boundaries += At::from(end > start);
    }

    /// Closes the open region, which must have two lives or more.
    #[inline]
    pub(super) fn end_region(&mut self, mut zeros: u8) {
        let region = self.counts.regions;
        let start = self.first_corner[self.first_boundary[region]];
        if zeros == 0 && self.counts.corners - start <= 4 {
            zeros = self.flatten_if_small(start);
        }
        self.close_region(zeros);
    }

    #[inline]
    pub(super) fn close_region(&mut self, zeros: u8) {
        let region = self.counts.regions;
        self.zeros[region] = zeros;
        self.first_boundary[region + 1] = self.counts.boundaries;
        self.counts.regions += 1;
    }

    /// With at most three lives, only the shared letters and the number of other lives matter.
    /// Rewrites such a region as one boundary, and returns its zeros.
    #[inline]
    fn flatten_if_small(&mut self, start: At) -> u8 {
        let (mut shared, mut letters, mut private) = ([DEAD; 4], 0, 0);
        for corner in start..self.counts.corners {
            let symbol = self.symbols[corner];
            shared[letters % 4] = symbol;
            letters += usize::from(symbol >= FIRST_LETTER);
            private += usize::from(symbol == TWO) + 2 * usize::from(symbol == ONE);
        }
        if self.counts.corners - start == 4 {
            // Four corners have three lives only in the form `aXaY`.
            let opposite = |at: &At| self.symbols[*at] == self.symbols[*at + 2];
            let inner = (start..start + 2).filter(opposite).map(|at| self.symbols[at]).max();
            let Some(inner @ FIRST_LETTER..) = inner else { return 0 };
            shared[..letters].sort_unstable_by_key(|&letter| letter == inner);
            (letters, private) = (letters - 2, private + 1);
        }
        if letters + private > 3 {
            return 0;
        }
        shared[letters] = if private == 2 { ONE } else { TWO };
        for (corner, symbol) in (start..).zip(shared) {
            self.symbols[corner] = symbol;
        }
        self.counts.boundaries = self.first_boundary[self.counts.regions];
        self.close_boundary(start, start + letters as At + At::from(private == 1 || private == 2));
        u8::from(private == 3)
    }
}
