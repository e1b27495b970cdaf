//! Append-only storage for the table's keys and values. An entry never moves.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::block::Block;
use super::platform::{AtomicU64, BLOCK_BITS, BLOCKS, FIRST_BLOCK_WORDS, prefetch};

/// The address of a key and its value in one table. Addresses follow the order of
/// arrival, so no output may depend on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry(pub(crate) u32);

impl Entry {
    /// Stands where there is no entry.
    pub(crate) const NONE: Self = Self(0);

    /// The entry in the low half of a slot of the index.
    #[inline]
    pub(super) fn in_slot(word: u64) -> Self {
        Self(word as u32)
    }
}

/// An entry is a header word and then its key. The header has the key's length above the value.
pub(super) const VALUE_BITS: u32 = 56;
pub const MAX_KEY_WORDS: usize = (1 << (64 - VALUE_BITS)) - 1;
const BLOCK_WORDS: usize = 1 << BLOCK_BITS;

/// Keys and their values, which are reached only by their entries.
pub(crate) struct Arena {
    blocks: Box<[Block]>,
    used: Padded<AtomicU64>,
}

/// Keeps a counter that every insertion writes off the cache lines that every probe reads.
#[repr(align(128))]
pub(super) struct Padded<T>(pub(super) T);

impl Arena {
    pub(super) fn new() -> Self {
        Self { blocks: Block::many(BLOCKS), used: Padded(AtomicU64::new(1)) }
    }

    /// Stores `key` with the value 0. The caller publishes the entry with release order.
    pub(super) fn push(&self, key: &[u64]) -> Entry {
        assert!(key.len() <= MAX_KEY_WORDS, "a key's length fits its header");
        loop {
            let start = self.used.0.fetch_add(key.len() as u64 + 1, Relaxed) as usize;
            let block = self.blocks.get(start >> BLOCK_BITS).expect("a table holds 32 GB of keys");
            let offset = start % BLOCK_WORDS;
            let is_first = start < BLOCK_WORDS;
            let words =
                block.get_or_allocate(if is_first { FIRST_BLOCK_WORDS } else { BLOCK_WORDS });
            // An entry that would straddle two blocks is given up.
            if let Some([header, words @ ..]) = words.get(offset..=offset + key.len()) {
                header.store((key.len() as u64) << VALUE_BITS, Relaxed);
                words.iter().zip(key).for_each(|(word, &key)| word.store(key, Relaxed));
                return Entry(start as u32);
            }
            if is_first {
                self.used.0.fetch_max(BLOCK_WORDS as u64, Relaxed);
            }
        }
    }

    /// The entry's header and its key.
    #[inline]
    pub(super) fn get(&self, entry: Entry) -> (&AtomicU64, &[AtomicU64]) {
        let (header, rest) = self.words_from(entry);
        (header, &rest[..(header.load(Relaxed) >> VALUE_BITS) as usize])
    }

    /// Replaces the contents of `key` by the entry's key.
    pub(crate) fn read_key(&self, entry: Entry, key: &mut Vec<u64>) {
        key.clear();
        key.extend(self.get(entry).1.iter().map(|word| word.load(Relaxed)));
    }

    #[inline]
    pub(crate) fn value(&self, entry: Entry) -> u64 {
        self.header(entry).load(Acquire) & ((1 << VALUE_BITS) - 1)
    }

    /// Sets `bits` in the entry's value.
    #[inline]
    pub(crate) fn record(&self, entry: Entry, bits: u64) {
        assert!(bits >> VALUE_BITS == 0, "a value fits beside its key's length");
        self.header(entry).fetch_or(bits, Release);
    }

    /// Visits each key with its value until `visit` is false, and frees each block in turn. A key
    /// whose insertion lost a race comes too, with the value 0.
    pub(super) fn take_while(self, mut visit: impl FnMut(&[u64], u64) -> bool) {
        let mut key = Vec::new();
        for block in self.blocks {
            let mut words = block.get();
            while let Some((header, rest)) = words.split_first() {
                let header = header.load(Relaxed);
                let stored;
                (stored, words) = rest.split_at((header >> VALUE_BITS) as usize);
                // A word of 0 between the entries was never used.
                if header != 0 {
                    key.clear();
                    key.extend(stored.iter().map(|word| word.load(Relaxed)));
                    if !visit(&key, header % (1 << VALUE_BITS)) {
                        return;
                    }
                }
            }
        }
    }

    /// About the memory that is in use.
    pub(super) fn bytes(&self) -> u64 {
        let words = self.used.0.load(Relaxed);
        let unused = if words < BLOCK_WORDS as u64 { 0 } else { BLOCK_WORDS - FIRST_BLOCK_WORDS };
        8 * (words - unused as u64)
    }

    #[inline]
    pub(super) fn header(&self, entry: Entry) -> &AtomicU64 {
        self.words_from(entry).0
    }

    /// Starts to load an entry, if it is one.
    #[inline]
    pub(super) fn prefetch(&self, entry: Entry) {
        let block = self.blocks[entry.0 as usize >> BLOCK_BITS].get();
        block.get(entry.0 as usize % BLOCK_WORDS).inspect(|header| prefetch(*header));
    }

    #[inline]
    fn words_from(&self, entry: Entry) -> (&AtomicU64, &[AtomicU64]) {
        let block = self.blocks[entry.0 as usize >> BLOCK_BITS].get();
        block[entry.0 as usize % BLOCK_WORDS..].split_first().expect("an entry has a header")
    }

    #[inline]
    pub(super) fn holds(&self, entry: Entry, key: &[u64]) -> bool {
        let words = self.get(entry).1;
        if let ([stored], [word]) = (words, key) {
            return stored.load(Relaxed) == *word;
        }
        words.len() == key.len()
            && fold_places(key, 0, |odd, places| {
                places.iter().fold(odd, |odd, &at| odd | words[at].load(Relaxed) ^ key[at])
            }) == 0
    }
}

/// Folds over the places of a key, four at a time, with the last place repeated to fill up. Most
/// keys have two to four words, and a loop over just those would end unpredictably.
#[inline]
pub(super) fn fold_places(
    key: &[u64],
    mut state: u64,
    step: impl Fn(u64, [usize; 4]) -> u64,
) -> u64 {
    let mut start = 0;
    while start < key.len() {
        state = step(state, std::array::from_fn(|at| (start + at).min(key.len() - 1)));
        start += 4;
    }
    state
}
