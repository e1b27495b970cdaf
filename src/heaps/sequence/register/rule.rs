//! What is known of a sequence whose rare heaps seem to have ended.

use crate::heaps::sequence::space::{COMMON, Histogram, RARE, Space};
use crate::heaps::sequence::values::{Value, try_push, value_at};
use crate::rules::heap::HeapGame;

/// A slot is one byte.
pub(super) const SLOTS: usize = 256;

/// Heap n has an option whose slot is that of heap n − `back`, XOR `slot`.
#[derive(Clone, Copy)]
pub(super) struct Tap {
    pub(super) back: u32,
    pub(super) slot: u8,
}

/// The sparse space of a game, and its first heaps in that space.
pub(crate) struct Rule {
    pub(crate) space: Space,
    /// The numbers of counters that a move may take if it splits the rest.
    pub(super) takes: Vec<usize>,
    /// By the set of the option: what a move may take from a common heap if it leaves it whole.
    pub(super) whole: [Vec<usize>; 2],
    /// Every rare heap, rising, as its size and its slot.
    pub(crate) rare: Vec<(usize, u8)>,
    /// The slots of the heaps that may be the smaller part of a witness, from heap 0 on.
    pub(super) head: Vec<u8>,
    most_taken: usize,
}

impl Rule {
    /// The rule in the best sparse space, if the last rare heap lies in the first 1/`times` of the
    /// `values`.
    pub(crate) fn if_settled<V: Value>(
        game: &HeapGame,
        values: &[V],
        histogram: &mut Histogram,
        times: usize,
    ) -> Option<Self> {
        let space = Space::choose(game, values, histogram);
        let is_common = |heap| space.place(heap, value_at(values, heap)).0 == COMMON;
        if space.function == 0 || !(values.len() / times..values.len()).rev().all(is_common) {
            return None;
        }
        let largest = values.iter().copied().max()?.into();
        Self::deepest(game, values, space.widened(largest, 2 * SLOTS))
    }

    /// The rule whose witnesses may reach half way back, as long as that takes little memory.
    pub(crate) fn deepest(game: &HeapGame, values: &[impl Value], function: usize) -> Option<Self> {
        let depth = (values.len() / 2).checked_sub(game.most_taken() + 1)?;
        Self::new(game, values, function, depth.min(1 << 20))
    }

    /// The rule for the heaps after `values`, with witnesses of at most the size `depth`. The
    /// result is `None` if a slot would not fit in a byte, or if the last rare heap is too recent.
    pub(super) fn new<V: Value>(
        game: &HeapGame,
        values: &[V],
        function: usize,
        depth: usize,
    ) -> Option<Self> {
        let largest: u32 = values.iter().copied().max()?.into();
        if largest as usize >= 2 * SLOTS || !Space::allows(game, function, 2 * SLOTS) {
            return None;
        }
        let space = Space::new(2 * SLOTS as u32, function, game);
        let place = |heap| space.place(heap, value_at(values, heap));
        let rare = (1..values.len()).filter(|&heap| place(heap).0 == RARE);
        let rare: Vec<_> = rare.map(|heap| (heap, place(heap).1 as u8)).collect();
        let depth = depth.max(rare.last().map_or(0, |last| last.0));
        // So the larger part of a split is common whenever the smaller one is in the head.
        if values.len() <= 2 * depth + game.most_taken() {
            return None;
        }
        let gives = |taken: usize| space.place(taken, space.value(0, COMMON, 0)).0;
        let whole = |set| game.takes(1).iter().copied().filter(|&k| gives(k) == set).collect();
        Some(Self {
            takes: game.takes(2).to_vec(),
            whole: [RARE, COMMON].map(whole),
            head: (0..=depth).map(|heap| place(heap).1 as u8).collect(),
            most_taken: game.most_taken(),
            rare,
            space,
        })
    }

    /// The number of earlier heaps on which a guess depends.
    pub(crate) fn reach(&self) -> usize {
        self.rare.last().map_or(0, |last| last.0) + self.most_taken
    }

    /// The number of earlier heaps on which a check depends.
    pub(crate) fn depth(&self) -> usize {
        self.head.len() - 1 + self.most_taken
    }

    /// The value of a common heap.
    #[inline]
    pub(crate) fn value(&self, heap: u64, slot: u8) -> u32 {
        self.space.value(heap as usize, COMMON, slot.into())
    }

    /// The slots of the last `count` values.
    pub(crate) fn last_slots<V: Value>(&self, values: &[V], count: usize) -> Vec<u8> {
        let slot = |heap| self.space.place(heap, value_at(values, heap)).1 as u8;
        (values.len() - count..values.len()).map(slot).collect()
    }

    /// Appends the values of these slots. One that does not fit their type is returned instead.
    pub(crate) fn append<V: Value>(&self, slots: &[u8], values: &mut Vec<V>) -> Option<u32> {
        let first = values.len() as u64;
        let top = slots.iter().copied().max()?;
        if V::try_from(self.value(0, top).max(self.value(1, top))).is_err() {
            let mut all = (first..).zip(slots).map(|(heap, &slot)| self.value(heap, slot));
            return all.find(|&value| try_push(values, value).is_none());
        }
        let tables: [[V; SLOTS]; 2] = [first, first + 1]
            .map(|heap| std::array::from_fn(|slot| V::narrow(self.value(heap, slot as u8))));
        let value = |(at, &slot): (usize, &u8)| tables[at % 2][usize::from(slot)];
        values.extend(slots.iter().enumerate().map(value));
        None
    }

    pub(super) fn is_rare(&self, heap: usize) -> bool {
        self.rare.binary_search_by_key(&heap, |rare| rare.0).is_ok()
    }

    /// The options of a common value that leave the heap whole or split off one of these `rare` heaps,
    /// by rising `back`.
    pub(super) fn taps(&self, rare: &[(usize, u8)]) -> Vec<Tap> {
        let split = |&(size, slot): &(usize, u8)| {
            self.takes.iter().map(move |taken| Tap { back: (size + taken) as u32, slot })
        };
        let whole = self.whole[COMMON].iter().map(|&taken| Tap { back: taken as u32, slot: 0 });
        let mut taps: Vec<_> = rare.iter().flat_map(split).chain(whole).collect();
        taps.sort_by_key(|tap| tap.back);
        taps
    }
}
