//! Records in memory, so that all those about one key come together.
//!
//! A pile takes about the bytes that its records have on the disk. It is dealt out by the hash of the
//! key, so threads seldom wait for each other, and no sort is too long for a stop.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::error::RecordError;
use super::label::Label;
use super::record::{Reader, Writer};
use super::topic::Topic;

const BUCKETS: usize = 64;

/// Each bucket has, by label, the strings of a key and of its value in turn.
pub(crate) struct Pile([Mutex<FxHashMap<Label, Writer>>; BUCKETS]);

impl Default for Pile {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }
}

impl Pile {
    /// Adds the record that is `key` and then `value`, and empties both. A key has only one label.
    pub(crate) fn add(&self, label: Label, [key, value]: &mut [Writer; 2]) {
        let bucket = &self.0[xxh3_64(&key.0) as usize % BUCKETS];
        bucket.lock().entry(label).or_default().bytes(&key.0).bytes(&value.0);
        key.0.clear();
        value.0.clear();
    }

    /// Visits each key with its different values, from the lowest rank up, and with `topic` under
    /// the key's label. Returns whether it came to the end.
    pub(crate) fn drain(
        self,
        topic: &Topic,
        go_on: impl Fn() -> bool,
        mut visit: impl FnMut(&Topic, &Reader, &mut [Reader]) -> Result<(), RecordError>,
    ) -> bool {
        let mut runs = BTreeMap::new();
        for (place, bucket) in self.0.into_iter().enumerate() {
            runs.extend(bucket.into_inner().into_iter().map(|(label, run)| ((label, place), run)));
        }
        let mut drain = |topic: &Topic, run: &Writer| {
            let (mut rest, mut records, mut values) = (Reader(&run.0), Vec::new(), Vec::new());
            while !rest.is_empty() {
                records.push((rest.bytes()?, rest.bytes()?));
            }
            records.sort_unstable();
            records.dedup();
            records.chunk_by(|a, b| a.0 == b.0).try_for_each(|alike| {
                values.clear();
                values.extend(alike.iter().map(|&(_, value)| Reader(value)));
                visit(topic, &Reader(alike[0].0), &mut values)
            })
        };
        let whole = runs.into_iter().all(|((label, _), run)| {
            let topic = topic.labelled(label);
            go_on() && topic.is_sound(drain(&topic, &run).map_err(|error| topic.blame(error)))
        });
        topic.end_reading(whole)
    }

    /// Keeps each record once. Two values of one key contradict each other.
    pub(crate) fn keep_each(self, topic: &Topic, go_on: impl Fn() -> bool) -> bool {
        self.drain(topic, go_on, |topic, key, values| {
            let [value] = values else { return Err(RecordError::Conflict) };
            topic.keep(|record| _ = record.rest(key).rest(value));
            Ok(())
        })
    }
}
