//! An insert-only map from keys of whole words to one atomic value each.
//!
//! The index is open-addressed. A slot is 32 bits of hash above a 32-bit [`Entry`]; the hash only
//! saves comparisons, and a match always compares the whole key. A slot changes once: from empty
//! to an entry, or from empty to sealed.
//!
//! When the index is crowded, one thread seals the empty slots and copies the others into the next
//! *generation*, twice as large. Nobody waits for it. A probe that meets a seal has passed every
//! slot where its key could ever be in this generation, so it goes on in the next, and no key is
//! stored twice. If the copying thread stalls, the others fill the index and go on likewise.
//!
//! The pages of a generation that has been copied go back to the system, and then read as empty. So
//! what a probe finds in a generation counts only if that is still not *drained* afterwards.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::arena::{Arena, Entry, Padded, VALUE_BITS, fold_places};
use super::block::Block;
use super::platform::{
    AtomicU32, AtomicU64, FIRST_INDEX_BITS, Forecast, GENERATIONS, prefetch, release,
};

const EMPTY: u64 = 0;
const SEALED: u64 = 1 << 32;

/// The transposition table. Every operation is lock-free.
pub struct MemoTable {
    arena: Arena,
    generations: Box<[Block]>,
    /// Bit g is set once all of generation g is in later generations.
    drained: AtomicU32,
    len: Padded<AtomicU64>,
    /// The index grows when it has this many keys for each empty slot: 1 or 3.
    crowding: u64,
    /// The next generation, once it is nearly due.
    forecast: Forecast,
}

impl Default for MemoTable {
    fn default() -> Self {
        let table = Self {
            arena: Arena::new(),
            generations: Block::many(GENERATIONS),
            drained: AtomicU32::new(0),
            len: Padded(AtomicU64::new(0)),
            crowding: 1,
            forecast: Forecast::default(),
        };
        table.slots(0);
        table
    }
}

impl MemoTable {
    /// A table whose index is a third smaller, and whose probes are longer.
    pub(crate) fn dense() -> Self {
        Self { crowding: 3, ..Self::default() }
    }

    /// The number of keys.
    pub fn count(&self) -> u64 {
        self.len.0.load(Relaxed)
    }

    /// The entry of `key`, if it has one.
    #[inline]
    pub fn find(&self, key: &[u64]) -> Option<Entry> {
        self.find_hashed(key, hash(key))
    }

    /// The entry of `key`, and whether this call made it. A new entry has the value 0.
    #[inline]
    pub fn insert(&self, key: &[u64]) -> (Entry, bool) {
        self.insert_hashed(key, hash(key))
    }

    /// As [`insert`](Self::insert) for each key in turn, but their cache misses overlap.
    #[inline]
    pub fn insert_all<'k>(
        &self,
        mut keys: impl Iterator<Item = &'k [u64]>,
        mut inserted: impl FnMut(&'k [u64], Entry, bool),
    ) {
        const WINDOW: usize = 32;
        let mut window = [(&[][..], 0, EMPTY); WINDOW];
        loop {
            let generation = self.current();
            let slots = self.generations[generation].get();
            let mut len = 0;
            for key in keys.by_ref().take(WINDOW) {
                window[len] = (key, hash(key), EMPTY);
                prefetch(&slots[home(window[len].1, slots)]);
                len += 1;
            }
            // Most keys are in one of their first two slots.
            for (_, hash, likely) in &mut window[..len] {
                let home = home(*hash, slots);
                let [first, second] =
                    [home, (home + 1) & (slots.len() - 1)].map(|at| slots[at].load(Acquire));
                *likely = select_unpredictable((first >> 32) as u32 == *hash, first, second);
                self.arena.prefetch(Entry::in_slot(*likely));
            }
            let is_sound = !self.is_drained(generation);
            for &(key, hash, likely) in &window[..len] {
                let found = is_sound
                    && Entry::in_slot(likely) != Entry::NONE
                    && self.matches(likely, key, hash);
                let (entry, new) = if found {
                    (Entry::in_slot(likely), false)
                } else {
                    self.insert_hashed(key, hash)
                };
                inserted(key, entry, new);
            }
            if len < WINDOW {
                return;
            }
        }
    }

    /// Replaces the contents of `key` by the entry's key.
    pub fn read_key(&self, entry: Entry, key: &mut Vec<u64>) {
        self.arena.read_key(entry, key);
    }

    /// The entry's value.
    #[inline]
    pub fn value(&self, entry: Entry) -> u64 {
        self.arena.value(entry)
    }

    /// Sets `bits` in the entry's value. Racing writers lose nothing.
    ///
    /// # Panics
    /// If `bits` is wider than 56 bits.
    pub fn record(&self, entry: Entry, bits: u64) {
        self.arena.record(entry, bits);
    }

    /// Replaces the entry's value by what `change` makes of it, and returns the new value.
    ///
    /// # Panics
    /// If that is wider than 56 bits.
    pub fn update(&self, entry: Entry, change: impl Fn(u64) -> u64) -> u64 {
        let value = |header: u64| header & ((1 << VALUE_BITS) - 1);
        let changed = |header: u64| {
            let new = change(value(header));
            assert!(value(new) == new, "a value fits beside its key's length");
            Some(header - value(header) + new)
        };
        let (Ok(old) | Err(old)) = self.arena.header(entry).fetch_update(AcqRel, Acquire, changed);
        change(value(old))
    }

    /// Gives the entry this value if it has none. False if it has another.
    pub fn settle(&self, entry: Entry, value: u64) -> bool {
        self.update(entry, |old| if old == 0 { value } else { old }) == value
    }

    /// Whether some key has this [`hash`]. No key is read, so `true` is only a hint.
    #[inline]
    pub fn may_hold(&self, hash: u32) -> bool {
        self.search(hash, |word| (word >> 32) as u32 == hash).is_some()
    }

    /// The memory that the table holds, roughly.
    pub fn bytes(&self) -> u64 {
        let slots = self.generations[self.current()..]
            .iter()
            .map(|generation| generation.get().len() as u64);
        self.arena.bytes() + 8 * slots.sum::<u64>()
    }

    /// Frees the addresses of the generations that have been copied, which only a thread in mid-probe
    /// could need.
    pub fn trim(&mut self) {
        let current = self.current();
        self.generations[..current].fill_with(Block::new);
    }

    /// Keeps only some keys, with the values that `keep` makes of theirs. All entries change. The
    /// table takes no more memory meanwhile. A large table takes many seconds, so it asks now and
    /// then whether to `go_on`, and otherwise drops all the keys that are left.
    pub(crate) fn retain(
        &mut self,
        go_on: impl Fn() -> bool,
        mut keep: impl FnMut(&[u64], u64) -> Option<u64>,
    ) {
        let (fresh, mut seen) = (Self { crowding: self.crowding, ..Self::default() }, 0_u64);
        std::mem::replace(self, fresh).into_arena().take_while(|key, value| {
            if let Some(value) = keep(key, value) {
                self.record(self.insert(key).0, value);
            }
            seen += 1;
            !seen.is_multiple_of(4096) || go_on()
        });
    }

    /// Up to `count` entries, in the order of their hashes and so at random.
    pub(crate) fn sample(&self, count: usize) -> impl Iterator<Item = Entry> {
        let slots = self.generations[self.current()].get().iter();
        let entries = slots.map(|slot| Entry::in_slot(slot.load(Acquire)));
        entries.filter(|&entry| entry != Entry::NONE).take(count)
    }

    /// Frees the whole index, for an owner that has the entry of every key that it will need.
    pub(crate) fn into_arena(self) -> Arena {
        self.arena
    }

    #[inline]
    fn current(&self) -> usize {
        self.drained.load(Acquire).trailing_ones() as usize
    }

    #[inline]
    fn is_drained(&self, generation: usize) -> bool {
        self.drained.load(Acquire) >> generation & 1 == 1
    }

    fn slots(&self, generation: usize) -> &[AtomicU64] {
        self.generations[generation].get_or_allocate(1 << (FIRST_INDEX_BITS as usize + generation))
    }

    #[inline]
    fn find_hashed(&self, key: &[u64], hash: u32) -> Option<Entry> {
        self.search(hash, |word| self.matches(word, key, hash))
    }

    #[inline]
    fn search(&self, hash: u32, wanted: impl Fn(u64) -> bool) -> Option<Entry> {
        for generation in self.current()..GENERATIONS {
            let mut words =
                probe(hash, self.generations[generation].get()).map(|slot| slot.load(Acquire));
            let end = words.find(|&word| word == EMPTY || word == SEALED || wanted(word));
            if let Some(word) = end.filter(|&word| word != SEALED && !self.is_drained(generation)) {
                return (word != EMPTY).then_some(Entry::in_slot(word));
            }
        }
        None
    }

    #[inline]
    fn insert_hashed(&self, key: &[u64], hash: u32) -> (Entry, bool) {
        self.find_hashed(key, hash).map_or_else(|| self.add(key, hash), |entry| (entry, false))
    }

    #[inline]
    fn matches(&self, word: u64, key: &[u64], hash: u32) -> bool {
        (word >> 32) as u32 == hash && self.arena.holds(Entry::in_slot(word), key)
    }

    #[inline(never)]
    fn add(&self, key: &[u64], hash: u32) -> (Entry, bool) {
        let word = u64::from(hash) << 32 | u64::from(self.arena.push(key).0);
        let winner = self.place(self.current(), word, |other| self.matches(other, key, hash));
        if winner == word {
            let len = self.len.0.fetch_add(1, Relaxed) + 1;
            let (odd, power) = (len >> len.trailing_zeros(), 1 << len.trailing_zeros());
            let slots = power * (self.crowding + 1);
            if odd == self.crowding && slots >> FIRST_INDEX_BITS != 0 {
                self.drain((slots.ilog2() - FIRST_INDEX_BITS) as usize);
            } else if odd == 15 * self.crowding {
                self.forecast.set(2 * 16 * slots * size_of::<u64>() as u64);
            }
        }
        (Entry::in_slot(winner), winner == word)
    }

    /// Puts `word` in the first empty slot of its probe, unless a `rival` comes first. Returns
    /// the one that stands.
    fn place(&self, mut generation: usize, word: u64, rival: impl Fn(u64) -> bool) -> u64 {
        loop {
            let mut held =
                probe((word >> 32) as u32, self.slots(generation)).map(|slot| fill(slot, word));
            let end =
                held.find(|&held| held == EMPTY || held == SEALED || held == word || rival(held));
            if let Some(held) = end.filter(|&held| held != SEALED && !self.is_drained(generation)) {
                return if held == EMPTY { word } else { held };
            }
            generation += 1;
        }
    }

    #[cold]
    fn drain(&self, generation: usize) {
        self.slots(generation + 1);
        for slot in self.slots(generation) {
            let word = fill(slot, SEALED);
            if word != EMPTY {
                self.place(generation + 1, word, |_| false);
            }
        }
        self.drained.fetch_or(1 << generation, AcqRel);
        self.generations[generation].words().inspect(|words| release(words));
        self.forecast.set(0);
    }
}

/// Writes `word` if the slot is empty. Returns what the slot held.
#[inline]
fn fill(slot: &AtomicU64, word: u64) -> u64 {
    match slot.load(Acquire) {
        EMPTY => slot.compare_exchange(EMPTY, word, AcqRel, Acquire).unwrap_or_else(|held| held),
        held => held,
    }
}

/// The high bits choose the slot, so that a generation is copied in order, without its keys.
#[inline]
fn home(hash: u32, slots: &[AtomicU64]) -> usize {
    ((u64::from(hash) * slots.len() as u64) >> 32) as usize
}

#[inline]
fn probe(hash: u32, slots: &[AtomicU64]) -> impl Iterator<Item = &AtomicU64> {
    let home = home(hash, slots);
    (home..home + slots.len()).map(move |at| &slots[at & (slots.len() - 1)])
}

/// The hash of a key. Keys with one hash are still compared in full.
#[inline]
pub fn hash(key: &[u64]) -> u32 {
    // The fractional parts of the square roots of the first primes.
    const SEEDS: [u64; 4] = [
        0x6a09_e667_f3bc_c908,
        0xbb67_ae85_84ca_a73b,
        0x3c6e_f372_fe94_f82b,
        0xa54f_f53a_5f1d_36f1,
    ];
    let mix = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    let folded = match *key {
        [word] => mix(word ^ SEEDS[0], SEEDS[2]),
        _ => fold_places(key, 0, |state, places| {
            let [a, b, c, d] = std::array::from_fn(|at| key[places[at]] ^ SEEDS[at]);
            mix(a ^ state, b) ^ mix(c, d)
        }),
    };
    (folded.wrapping_mul(SEEDS[1]) >> 32) as u32
}
