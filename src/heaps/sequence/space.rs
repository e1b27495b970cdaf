//! The sparse space of a game: which values are common and which are rare.
//!
//! A linear function of a value, and perhaps of its heap's parity, divides the values into two
//! *sets*. An option whose value is in the common set has one rare and one common part, so the few
//! rare heaps give all such options. A *slot* numbers a value within its set, in rising order; 32
//! slots make a *plane*. XOR of values is XOR of slots.

use super::values::Value;
use crate::rules::heap::HeapGame;

pub(super) const RARE: usize = 0;
pub(super) const COMMON: usize = 1;

/// How often each value has occurred, at even and at odd heaps.
#[derive(Default)]
pub(crate) struct Histogram {
    counts: Vec<i64>,
    heaps: usize,
}

impl Histogram {
    fn update<V: Value>(&mut self, values: &[V]) {
        let new = &values[self.heaps..];
        let largest: u32 = new.iter().copied().max().map_or(0, Into::into);
        let size = 2 * (largest as usize + 1).next_power_of_two().max(64);
        self.counts.resize(size.max(self.counts.len()), 0);
        for (heap, &value) in (self.heaps..).zip(new) {
            self.counts[2 * value.into() as usize + heap % 2] += 1;
        }
        self.heaps = values.len();
    }
}

/// The parity of what the splitting moves take, if they all take alike. Only then does a heap's
/// parity tell that of what is split.
pub(super) fn parity_taken(game: &HeapGame) -> Option<usize> {
    let parity = game.takes(2).first()? % 2;
    game.takes(2).iter().all(|taken| taken % 2 == parity).then_some(parity)
}

/// The [function](Space::function) with the fewest rare heaps, and their number. Of several, it is
/// one without parity if there is one, and then the least. `counts` has the number of heaps for
/// each value, at even and at odd heaps, and its length is a power of two.
pub(super) fn sparsest(
    game: &HeapGame,
    counts: Vec<i128>,
    is_allowed: impl Fn(usize) -> bool,
) -> Option<(usize, u128)> {
    // The Walsh–Hadamard transform gives, for every function at once, its zeros less its ones.
    let mut balance = counts;
    for half in (0..balance.len().ilog2()).map(|bit| 1 << bit) {
        for pair in balance.chunks_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
    let shift = parity_taken(game).unwrap_or(0);
    let rare_heaps = |function: usize| {
        let sign = if function & shift == 1 { -1 } else { 1 };
        (function, (balance[0] + sign * balance[function]).unsigned_abs() / 2)
    };
    let functions = (0..balance.len()).filter(|&function| is_allowed(function));
    functions.map(rare_heaps).min_by_key(|&(function, rare)| (rare, function % 2))
}

pub(crate) struct Space {
    /// Every value is below this power of two.
    pub(super) limit: u32,
    /// Planes in each set.
    pub(super) planes: usize,
    /// Bit 0 takes in the parity of the heap; the others are a mask. The function is 0 if there is
    /// no sparse space, and then there is only the rare set.
    pub(super) function: usize,
    /// The set and the slot of each value, at even heaps and then at odd ones.
    places: [Vec<(u8, u32)>; 2],
    /// By parity of the heap and by set: the value in each slot, and then `limit`.
    values: [[Vec<u32>; 2]; 2],
    /// By parity: how many rare values lie below the common value in each slot, or below `limit`.
    rare_below: [Vec<u32>; 2],
}

impl Space {
    /// The space with the fewest rare heaps, if it saves work. `seen` is brought up to date.
    pub(super) fn choose<V: Value>(game: &HeapGame, values: &[V], seen: &mut Histogram) -> Self {
        seen.update(values);
        let (limit, counts) =
            (seen.counts.len() / 2, seen.counts.iter().map(|&count| count.into()));
        let is_allowed = |function| Self::allows(game, function, limit);
        let best = sparsest(game, counts.collect(), is_allowed);
        // Sweeps and the sieve each read a total once, so the number of splitting moves does not count.
        let pays = |&(_, rare): &(usize, u128)| {
            4 * (rare as usize) < seen.heaps && rare as usize * (limit / 64) < 2 * seen.heaps
        };
        Self::new(limit as u32, best.filter(pays).map_or(0, |(function, _)| function), game)
    }

    /// Whether the function divides the values below `limit` into two sets.
    pub(super) fn allows(game: &HeapGame, function: usize, limit: usize) -> bool {
        (2..2 * limit).contains(&function)
            && (function.is_multiple_of(2) || parity_taken(game).is_some())
    }

    /// The function with every bit above the `largest` value, up to `limit`. The result divides the
    /// known values as before, and makes the next power of two common if parity does not count.
    pub(super) fn widened(&self, largest: u32, limit: usize) -> usize {
        let used = (largest as usize + 1).next_power_of_two().min(limit);
        self.function | (2 * (limit - used))
    }

    pub(super) fn new(limit: u32, function: usize, game: &HeapGame) -> Self {
        // The parity that counts is that of what is split.
        let shift = game.takes(2)[0] % 2;
        let mut places = [Vec::new(), Vec::new()];
        let mut values: [[Vec<u32>; 2]; 2] = Default::default();
        let mut rare_below = [Vec::new(), Vec::new()];
        for parity in 0..2 {
            let sets = &mut values[parity];
            // Counting within a set deletes the mask's lowest bit from the value, which is linear.
            for value in 0..limit {
                let set =
                    (function & (2 * value as usize + (parity ^ shift))).count_ones() as usize % 2;
                places[parity].push((set as u8, sets[set].len() as u32));
                if set == COMMON {
                    rare_below[parity].push(sets[RARE].len() as u32);
                }
                sets[set].push(value);
            }
            rare_below[parity].push(sets[RARE].len() as u32);
            sets.iter_mut().for_each(|set| set.push(limit));
        }
        let planes = values[0][RARE].len() / 32;
        Self { limit, planes, function, places, values, rare_below }
    }

    /// The set and the slot of a value of this heap or of its options.
    #[inline]
    pub(super) fn place(&self, heap: usize, value: u32) -> (usize, u32) {
        let (set, slot) = self.places[heap % 2][value as usize];
        (set.into(), slot)
    }

    /// The set that a heap's value gives when it is split off beside a common heap, and its slot.
    /// Without a sparse space, every heap counts as common.
    #[inline]
    pub(super) fn as_part(&self, heap: usize, value: u32) -> (usize, u32) {
        let (set, slot) = self.place(heap, value);
        (if self.function != 0 && set == RARE { COMMON } else { RARE }, slot)
    }

    pub(super) fn common_planes(&self) -> usize {
        if self.function != 0 { self.planes } else { 0 }
    }

    #[inline]
    pub(super) fn value(&self, heap: usize, set: usize, slot: u32) -> u32 {
        self.values[heap % 2][set][slot as usize]
    }

    #[inline]
    pub(super) fn rare_below(&self, heap: usize, common_slot: u32) -> u32 {
        self.rare_below[heap % 2][common_slot as usize]
    }
}
