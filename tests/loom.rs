//! The table's own source under loom, which tries the interleavings and the weak memory orders.
//!
//! Each test bounds how often a thread is preempted, since one more preemption can cost ten times
//! as much. The deeper runs are ignored unless they are asked for with `-- --ignored`.
#![allow(dead_code, missing_docs)]

#[path = "../src/runtime/memo/arena.rs"]
mod arena;
#[path = "../src/runtime/memo/block.rs"]
mod block;
#[path = "../src/runtime/memo/table.rs"]
mod table;

/// Sizes so small that the first key starts a migration and the second opens an arena block.
mod platform {
    pub use loom::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64};

    pub const BLOCK_BITS: u32 = 2;
    pub const FIRST_BLOCK_WORDS: usize = 3;
    pub const BLOCKS: usize = 8;
    pub const FIRST_INDEX_BITS: u32 = 1;
    pub const GENERATIONS: usize = 4;

    pub type Words = Box<[AtomicU64]>;

    pub fn zeroed(words: usize) -> Words {
        (0..words).map(|_| AtomicU64::new(0)).collect()
    }

    pub fn release(words: &Words) {
        words.iter().for_each(|word| word.store(0, std::sync::atomic::Ordering::Release));
    }

    pub fn prefetch<T>(_: &T) {}

    #[derive(Default)]
    pub struct Forecast(std::sync::atomic::AtomicU64);

    impl Forecast {
        pub fn set(&self, bytes: u64) {
            self.0.store(bytes, std::sync::atomic::Ordering::Relaxed);
        }
    }
}

use std::sync::Arc;

use arena::Entry;
use loom::thread::JoinHandle;
use table::{MemoTable, hash};

/// Runs `test` on a new table for each schedule with at most so many preemptions.
fn check(preemptions: usize, test: impl Fn(&Arc<MemoTable>) + Send + Sync + 'static) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(preemptions);
    model.check(move || test(&Arc::default()));
}

fn spawn<T: 'static>(
    table: &Arc<MemoTable>,
    work: impl FnOnce(&MemoTable) -> T + 'static,
) -> JoinHandle<T> {
    let table = Arc::clone(table);
    loom::thread::spawn(move || work(&table))
}

/// The keys that one thread inserts, and the method by which it does so.
#[derive(Clone, Copy)]
enum Inserts {
    Each(&'static [u64]),
    All(&'static [u64]),
}

use Inserts::{All, Each};

impl Inserts {
    /// Sets `bit` in the value of each key. Returns for each the key, its entry, whether it was new,
    /// and the bit.
    fn run(self, table: &MemoTable, bit: u64) -> Vec<(u64, Entry, bool, u64)> {
        let mut calls = Vec::new();
        let mut inserted = |key: &[u64], entry, fresh| {
            table.record(entry, bit);
            calls.push((key[0], entry, fresh, bit));
        };
        match self {
            Each(keys) => keys.chunks(1).for_each(|key| {
                let (entry, fresh) = table.insert(key);
                inserted(key, entry, fresh);
            }),
            All(keys) => table.insert_all(keys.chunks(1), inserted),
        }
        calls
    }
}

/// Runs one thread for each list of keys, and checks that each key got exactly one entry. The main
/// thread takes the first list, since a thread that only waits would multiply the schedules.
fn race(lists: &'static [Inserts], preemptions: usize) {
    check(preemptions, move |table| {
        let start =
            |thread: usize| spawn(table, move |table| lists[thread].run(table, 1 << thread));
        let threads: Vec<_> = (1..lists.len()).map(start).collect();
        let mut calls = lists[0].run(table, 1);
        calls.extend(threads.into_iter().flat_map(|thread| thread.join().unwrap()));
        for &(key, entry, ..) in &calls {
            let same = || calls.iter().filter(move |call| call.0 == key);
            assert_eq!(table.find(&[key]), Some(entry));
            assert_eq!(same().filter(|call| call.2).count(), 1);
            assert_eq!(table.value(entry), same().map(|call| call.3).sum::<u64>());
        }
        assert_eq!(table.count(), calls.iter().filter(|call| call.2).count() as u64);
    });
}

/// Two threads each add 1 to a value and a third sets a bit, and none of the three is lost.
fn race_updates(preemptions: usize) {
    check(preemptions, |table| {
        let (entry, _) = table.insert(&[1]);
        let threads = [(); 2].map(|()| spawn(table, move |table| table.update(entry, |n| n + 1)));
        table.record(entry, 4);
        let mut counts = threads.map(|thread| thread.join().unwrap() % 4);
        counts.sort_unstable();
        assert_eq!((counts, table.value(entry)), ([1, 2], 6));
        assert_eq!(table.find(&[1]), Some(entry));
    });
}

const OLD: &[u64] = &[1];
const NEW: &[u64] = &[2, 3];

/// Runs `read` while another thread inserts `NEW`, which opens an arena block and starts a
/// migration. `read` gets the entry of `OLD`, which was there before with the value 1. The writer
/// at last sets the bit 2 in the values of `NEW` and of `OLD`, in that order.
fn read_during_a_migration(preemptions: usize, read: fn(&MemoTable, Entry)) {
    check(preemptions, move |table| {
        let (old, _) = table.insert(OLD);
        table.record(old, 1);
        let writer = spawn(table, move |table| {
            table.record(table.insert(NEW).0, 2);
            table.record(old, 2);
        });
        let reader = spawn(table, move |table| read(table, old));
        for thread in [writer, reader] {
            thread.join().unwrap();
        }
    });
}

fn key_of(table: &MemoTable, entry: Entry) -> Vec<u64> {
    let mut key = Vec::new();
    table.read_key(entry, &mut key);
    key
}

fn read_the_old_key(table: &MemoTable, old: Entry) {
    assert!(table.may_hold(hash(OLD)));
    assert_eq!(table.find(OLD), Some(old));
    assert_eq!(key_of(table, old), OLD);
    assert!([1, 3].contains(&table.value(old)));
}

/// A reader that has seen the key's hash, or a value that was written after it, must find the key.
fn read_the_new_key(table: &MemoTable, old: Entry) {
    let (written, hinted) = (table.value(old) == 3, table.may_hold(hash(NEW)));
    assert!(hinted || !written);
    let Some(new) = table.find(NEW) else { return assert!(!hinted) };
    assert_eq!(key_of(table, new), NEW);
    let value = table.value(new);
    assert!(value == 2 || value == 0 && !written);
}

#[test]
fn two_threads_insert_one_key() {
    race(&[Each(&[1]), Each(&[1])], 3);
}

#[test]
fn keys_cross_while_two_migrations_overlap() {
    race(&[Each(&[1, 2]), Each(&[2, 1])], 1);
}

#[test]
fn a_stalled_migration_leaves_a_full_index() {
    race(&[Each(&[1]), Each(&[2, 3, 1])], 1);
}

#[test]
fn three_threads_share_two_keys() {
    race(&[Each(&[1]), Each(&[2]), Each(&[1])], 1);
}

/// Loom prunes schedules by which thread starts, so each of the two takes a turn at that.
#[test]
fn a_batch_and_an_insertion_share_one_key() {
    race(&[All(&[1]), Each(&[1])], 3);
    race(&[Each(&[1]), All(&[1])], 3);
}

#[test]
fn a_batch_goes_on_across_a_migration() {
    race(&[All(&[1, 2]), Each(&[2])], 1);
}

#[test]
fn racing_updates_lose_nothing() {
    race_updates(5);
}

#[test]
fn an_old_key_is_always_found() {
    read_during_a_migration(5, read_the_old_key);
}

#[test]
fn a_new_key_is_whole_once_it_is_found() {
    read_during_a_migration(5, read_the_new_key);
}

#[test]
#[ignore = "long"]
fn keys_cross_with_two_preemptions() {
    race(&[Each(&[1, 2]), Each(&[2, 1])], 2);
}

#[test]
#[ignore = "long"]
fn a_migration_stalls_with_two_preemptions() {
    race(&[Each(&[1]), Each(&[2, 3, 1])], 2);
    race(&[Each(&[2, 3, 1]), Each(&[1])], 2);
}

#[test]
#[ignore = "long"]
fn two_batches_cross() {
    race(&[All(&[1, 2]), All(&[2, 1])], 1);
}
