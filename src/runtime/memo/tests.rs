use std::collections::HashMap;
use std::sync::Barrier;
use std::thread;

use super::table::hash;
use super::{Entry, MemoTable};

#[test]
fn keys_with_one_hash_stay_apart() {
    let mut seen = HashMap::new();
    let mut random = fastrand::Rng::with_seed(1);
    let (a, b) = std::iter::repeat_with(|| [7, random.u64(..)])
        .find_map(|key| Some((seen.insert(hash(&key), key)?, key)))
        .unwrap();
    let table = MemoTable::default();
    let (first, _) = table.insert(&a);
    assert_eq!(table.find(&b), None);
    let (mut second, mut fresh) = (first, false);
    table.insert_all([&b[..]].into_iter(), |_, entry, new| (second, fresh) = (entry, new));
    assert!(fresh && first != second);
    assert_eq!((table.find(&a), table.find(&b)), (Some(first), Some(second)));
}

/// Crosses eight generations and an arena block, with every thread racing for every key.
#[test]
fn many_threads_agree_on_every_entry_while_the_table_grows() {
    const THREADS: usize = 32;
    const KEYS: u64 = 250_000;
    let key = |n: u64| vec![n / 8; 1 + (n % 8) as usize];
    let (table, start) = (MemoTable::default(), Barrier::new(THREADS));
    let work = |thread: usize| {
        let mut order: Vec<u64> = (0..KEYS).collect();
        let mut random = fastrand::Rng::with_seed(thread as u64);
        order.chunks_mut(1 << (thread % 16)).for_each(|chunk| random.shuffle(chunk));
        let mut entries = vec![(Entry::NONE, false); KEYS as usize];
        start.wait();
        for n in order {
            let (mut entry, mut fresh) = (Entry::NONE, false);
            if thread.is_multiple_of(2) {
                (entry, fresh) = table.insert(&key(n));
            } else {
                table.insert_all([&key(n)[..]].into_iter(), |_, e, f| (entry, fresh) = (e, f));
            }
            assert_eq!(table.find(&key(n)), Some(entry));
            table.record(entry, 1 << thread);
            entries[n as usize] = (entry, fresh);
        }
        entries
    };
    let views: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|t| scope.spawn(move || work(t))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(table.count(), KEYS);
    let mut stored = Vec::new();
    for n in 0..KEYS {
        let entry = table.find(&key(n)).unwrap();
        assert!(views.iter().all(|view| view[n as usize].0 == entry));
        assert_eq!(views.iter().filter(|view| view[n as usize].1).count(), 1);
        assert_eq!(table.value(entry), (1 << THREADS) - 1);
        table.read_key(entry, &mut stored);
        assert_eq!(stored, key(n));
    }
    assert_eq!(table.find(&key(KEYS)), None);
}

#[test]
fn a_stop_ends_the_choice_of_keys_and_leaves_a_sound_table() {
    let mut table = MemoTable::dense();
    (1..=100_000).for_each(|n| table.record(table.insert(&[n]).0, n));
    table.retain(|| false, |_, value| Some(value));
    let kept: Vec<_> = (1..=100_000).filter_map(|n| Some((n, table.find(&[n])?))).collect();
    assert!((1..10_000).contains(&kept.len()) && kept.len() as u64 == table.count());
    assert!(kept.into_iter().all(|(n, entry)| table.value(entry) == n));
}

#[test]
fn a_dense_table_keeps_the_keys_that_it_is_told_to_across_blocks() {
    let key = |n: u64| vec![n; 1 + n as usize % 7];
    let mut table = MemoTable::dense();
    (0..300_000).for_each(|n| table.record(table.insert(&key(n)).0, n));
    assert!(table.bytes() < 8 * (300_000 * 5 + (1 << 19) + 100));
    table.retain(|| true, |key, value| (key[0] % 3 == 0).then_some(value + 1));
    assert_eq!(table.count(), 100_000);
    for n in 0..300_000 {
        assert_eq!(
            table.find(&key(n)).map(|entry| table.value(entry)),
            (n % 3 == 0).then_some(n + 1)
        );
    }
}
