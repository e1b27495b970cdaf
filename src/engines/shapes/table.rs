//! The facts of shapes, at 12.8 bytes each: five to a cache line.
//!
//! A hash of the graph gives a *bucket* and a *tag*. An entry keeps one whole shape, and counts only
//! once an isomorphism to it is found. A full bucket spills into the next. When the table may not
//! grow, the smallest shape of a full bucket makes way instead, and is found again if need be.
//!
//! A bucket's version is odd while a thread writes to it. A reader takes an entry only if the version
//! was even and has stayed the same. No thread waits long for another: a reader then misses the entry,
//! and a writer drops its result.
#![allow(clippy::inline_always)]

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::facts::Facts;
use crate::rules::boards::shape::{Lattice, Shape, hash};
use crate::runtime::machine::prefetch;
use crate::runtime::memo::{Words, zeroed};
use crate::value::bits::members;

pub(super) const ENTRIES: usize = 5;
pub(super) const BUCKET_BYTES: usize = 64;
/// The buckets of one piece of memory, of 8 MB. A table that is copied frees each piece in turn.
pub(super) const PIECE: usize = 1 << 17;
/// The most buckets in which a shape is sought.
const LONGEST_PROBE: usize = 64;
const TRIES: usize = 256;

/// In the last word of a bucket, above its fifth note: the mark that it has spilled, and the version.
const SPILLED: u64 = 1 << 32;
const WRITING: u64 = 1 << 33;

/// Five sets of cells, and then their notes, two to a word.
#[derive(Clone, Copy)]
struct Bucket<'t>(&'t [AtomicU64; 8]);

/// The tag in 13 bits, the width in 3, and the facts in 16. It is 0 for a free entry.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Note(u32);

/// Where the facts of a shape were last seen, and the entry that stands for it there.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) facts: Facts,
    pub(super) equal: Shape,
}

/// What became of a new fact.
#[derive(PartialEq, Eq)]
pub(super) enum Added {
    ToItsEntry,
    InFreeEntry,
    /// It has taken the place of another, or has been dropped.
    AtALoss,
}

pub(super) struct Table {
    pieces: Vec<Words>,
    pub(super) buckets: usize,
    /// Whether entries are replaced.
    pub(super) is_full: bool,
}

#[inline(always)]
fn tag(hash: u64) -> u32 {
    (hash as u32 % (1 << 13)).max(1)
}

impl Note {
    fn new(hash: u64, width: u32, facts: Facts) -> Self {
        Self(tag(hash) << 19 | (width - 1) << 16 | u32::from(facts.0))
    }

    #[inline(always)]
    fn tag(self) -> u32 {
        self.0 >> 19
    }

    #[inline(always)]
    fn facts(self) -> Facts {
        Facts(self.0 as u16)
    }

    #[inline(always)]
    fn shape(self, cells: u64) -> Shape {
        Shape { cells, width: (self.0 >> 16) % 8 + 1 }
    }
}

impl Bucket<'_> {
    /// The notes, and the last word.
    #[inline(always)]
    fn notes(self) -> ([Note; ENTRIES], u64) {
        let last = self.0[7].load(Acquire);
        let (a, b) = (self.0[5].load(Relaxed), self.0[6].load(Relaxed));
        let note = |word: u64| Note(word as u32);
        ([note(a), note(a >> 32), note(b), note(b >> 32), note(last)], last)
    }

    /// The entry's cells, unless the bucket has changed since its last word was `last`.
    #[inline(always)]
    fn cells(self, entry: usize, last: u64) -> Option<u64> {
        let cells = self.0[entry].load(Relaxed);
        fence(Acquire);
        (last & WRITING == 0 && self.0[7].load(Relaxed) == last).then_some(cells)
    }

    /// Sets an entry, unless the bucket has changed since its last word was `last`.
    #[inline(always)]
    fn write(self, entry: usize, (cells, note): (u64, Note), last: u64) -> bool {
        if last & WRITING != 0
            || self.0[7].compare_exchange(last, last + WRITING, Acquire, Relaxed).is_err()
        {
            return false;
        }
        fence(Release);
        self.0[entry].store(cells, Relaxed);
        let (word, shift) = (&self.0[ENTRIES + entry / 2], entry % 2 * 32);
        word.store(
            word.load(Relaxed) & !(0xffff_ffff << shift) | u64::from(note.0) << shift,
            Relaxed,
        );
        self.0[7].store(self.0[7].load(Relaxed).wrapping_add(WRITING), Release);
        true
    }
}

/// A bit for each note that has this tag.
#[inline(always)]
fn with_tag(notes: [Note; ENTRIES], tag: u32) -> u32 {
    (0..ENTRIES).fold(0, |bits, entry| bits | u32::from(notes[entry].tag() == tag) << entry)
}

impl Table {
    pub(super) fn new(buckets: usize) -> Self {
        let piece = |first: usize| zeroed(8 * PIECE.min(buckets - first));
        Self { pieces: (0..buckets).step_by(PIECE).map(piece).collect(), buckets, is_full: false }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.buckets as u128) >> 64) as usize
    }

    #[inline(always)]
    fn bucket(&self, number: usize) -> Bucket<'_> {
        Bucket(&self.pieces[number / PIECE].as_chunks().0[number % PIECE])
    }

    #[inline(always)]
    fn after(&self, number: usize) -> usize {
        if number + 1 == self.buckets { 0 } else { number + 1 }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(self.home(hash)).0);
    }

    /// The facts of some shape with this tag. They are most likely those of the shape with the hash,
    /// but serve only to order the work.
    #[inline(always)]
    pub(super) fn hint(&self, hash: u64) -> Facts {
        let (mut number, tag) = (self.home(hash), tag(hash));
        for _ in 0..LONGEST_PROBE {
            let (notes, last) = self.bucket(number).notes();
            let hint =
                notes.iter().fold(0, |hint, note| if note.tag() == tag { note.0 } else { hint });
            if (hint != 0) | (last & SPILLED == 0) {
                return Note(hint).facts();
            }
            number = self.after(number);
        }
        Facts::default()
    }

    /// The facts of a joined shape that has been raised into the first row.
    #[inline]
    pub(super) fn find(&self, shape: Shape, hash: u64) -> Found {
        let mut number = self.home(hash);
        for _ in 0..LONGEST_PROBE {
            let bucket = self.bucket(number);
            let (notes, last) = bucket.notes();
            for entry in members(with_tag(notes, tag(hash)).into()) {
                if let Some(cells) = bucket.cells(entry, last) {
                    let equal = notes[entry].shape(cells);
                    if equal == shape || shape.is_isomorphic(equal) {
                        return Found { facts: notes[entry].facts(), equal };
                    }
                }
            }
            if last & SPILLED == 0 {
                break;
            }
            number = self.after(number);
        }
        Found { facts: Facts::default(), equal: shape }
    }

    /// Adds facts of a shape, which is best the one that [`find`](Self::find) gave as equal.
    #[inline(never)]
    pub(super) fn add(&self, shape: Shape, hash: u64, facts: Facts) -> Added {
        for _ in 0..TRIES {
            if let Some(added) = self.try_add(shape, hash, facts) {
                return added;
            }
            std::hint::spin_loop();
        }
        Added::AtALoss
    }

    /// `None` if another thread has come between.
    #[inline(always)]
    fn try_add(&self, shape: Shape, hash: u64, facts: Facts) -> Option<Added> {
        let (mut number, mut probed) = (self.home(hash), 0);
        let entry_with = |facts| (shape.cells, Note::new(hash, shape.width, facts));
        loop {
            let bucket = self.bucket(number);
            let (notes, last) = bucket.notes();
            for entry in members(with_tag(notes, tag(hash)).into()) {
                let other = notes[entry].shape(bucket.cells(entry, last)?);
                if other == shape || shape.is_isomorphic(other) {
                    let both = entry_with(notes[entry].facts().and(facts));
                    return bucket.write(entry, both, last).then_some(Added::ToItsEntry);
                }
            }
            let free = with_tag(notes, 0);
            if free != 0 {
                let entry = free.trailing_zeros() as usize;
                return bucket.write(entry, entry_with(facts), last).then_some(Added::InFreeEntry);
            }
            probed += 1;
            if probed == LONGEST_PROBE || self.is_full && last & SPILLED == 0 {
                return self.replace(hash, entry_with(facts));
            }
            if last & SPILLED == 0 {
                (last & WRITING == 0).then_some(())?;
                bucket.0[7].compare_exchange(last, last | SPILLED, Relaxed, Relaxed).ok()?;
            }
            number = self.after(number);
        }
    }

    /// The new entry always gets a place, since the search is likely to ask for it next.
    #[inline(always)]
    fn replace(&self, hash: u64, new: (u64, Note)) -> Option<Added> {
        let bucket = self.bucket(self.home(hash));
        let last = bucket.0[7].load(Acquire);
        let smallest =
            (0..ENTRIES).min_by_key(|&entry| bucket.0[entry].load(Relaxed).count_ones())?;
        bucket.write(smallest, new, last).then_some(Added::AtALoss)
    }

    /// Moves the entries into another table, and returns how many that then has.
    #[inline(always)]
    pub(super) fn move_into(self, other: &Self) -> u64 {
        let mut count = 0;
        for piece in self.pieces {
            for bucket in piece.as_chunks().0.iter().map(Bucket) {
                for (note, cells) in bucket.notes().0.into_iter().zip(bucket.0) {
                    if note.0 != 0 {
                        let shape = note.shape(cells.load(Relaxed));
                        let hash = hash(Lattice::new(shape.width).profile(shape.cells));
                        count +=
                            u64::from(other.add(shape, hash, note.facts()) == Added::InFreeEntry);
                    }
                }
            }
        }
        count
    }
}
