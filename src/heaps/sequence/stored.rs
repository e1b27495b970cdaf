//! A sequence in the store: runs of values, each with its first heap.

use std::cell::Cell;

use super::values::{Stored, with_any_values};
use crate::rules::heap::HeapGame;
use crate::runtime::monitor::Monitor;
use crate::runtime::store::{RecordError, Topic};

const PREFIX: &str = "sequence/";

pub(super) fn topic(game: &HeapGame, monitor: &Monitor) -> Option<Topic> {
    monitor.topic(format_args!("{PREFIX}{game}"))
}

/// Keeps the values from the heap `first` on.
pub(super) fn keep(topic: &Topic, values: &Stored, first: usize) {
    let width = values.width();
    with_any_values!(values, values => {
        let mut run = bytemuck::cast_slice::<_, u8>(&values[first..]).to_vec();
        if cfg!(target_endian = "big") {
            run.chunks_mut(width).for_each(<[u8]>::reverse);
        }
        topic.keep(|record| _ = record.number(first as u64).number(width as u64).bytes(&run));
    });
}

/// Visits each run as its first heap, the bytes of a value and the values. Returns whether it came to
/// their end.
fn read_runs(
    topic: &Topic,
    go_on: impl Fn() -> bool,
    mut visit: impl FnMut(usize, usize, &[u8]) -> Result<(), RecordError>,
) -> bool {
    topic.read_frames(go_on, |records| {
        records.sort_by_cached_key(|record| record.clone().number::<u64>().ok());
        records.iter_mut().try_for_each(|record| {
            let (first, width, bytes) = (record.number()?, record.number()?, record.bytes()?);
            if ![1, 2, 4, 8].contains(&width) || bytes.len() % width != 0 {
                return Err(RecordError::Malformed);
            }
            visit(first, width, bytes)
        })
    })
}

/// Extends `values` to at most `heaps`, up to the first heap that the store lacks.
pub(super) fn restore(topic: &Topic, values: &mut Stored, heaps: usize, monitor: &Monitor) {
    let full = Cell::new(false);
    let go_on = || !full.get() && monitor.may_restore();
    read_runs(topic, go_on, |first, width, bytes| {
        for (heap, bytes) in (first..heaps).zip(bytes.chunks(width)) {
            let value = bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
            if heap == values.len() {
                values.push_long(value);
            } else if heap < values.len() && values.get_long(heap) != value {
                return Err(RecordError::Conflict);
            }
        }
        full.set(values.len() == heaps);
        Ok(())
    });
}

/// Keeps the value of each heap once more, after an [`audit`]. Returns the topics of the sequences,
/// unless a limit or a fault stops it.
pub(crate) fn compact(monitor: &Monitor) -> Option<Vec<Topic>> {
    let compact = |topic: Topic| {
        let (go_on, mut heaps) = (|| monitor.may_restore(), 0_usize);
        let is_whole = read_runs(&topic, go_on, |first, width, bytes| {
            let known = heaps.saturating_sub(first);
            let new = bytes.get(known.saturating_mul(width)..).unwrap_or_default();
            if !new.is_empty() {
                let first = (first + known) as u64;
                topic.keep(|record| _ = record.number(first).number(width as u64).bytes(new));
            }
            if first <= heaps {
                heaps += new.len() / width;
            }
            Ok(())
        });
        is_whole.then_some(topic)
    };
    monitor.topics(PREFIX).into_iter().map(compact).collect()
}

/// Reads every sequence and window in the store, which brings out any fault in them.
pub(crate) fn audit(monitor: &Monitor) {
    for topic in monitor.topics(PREFIX) {
        restore(&topic, &mut Stored::Narrow(Vec::new()), usize::MAX, monitor);
    }
    super::window::audit(monitor);
}
