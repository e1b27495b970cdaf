//! Copies from the consulted stores to a store's own file.

use std::collections::HashSet;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::error::StoreError;
use super::frame::{Frame, HEAD};
use super::open::Store;
use super::record::{Reader, Writer};
use super::topic::Topic;
use super::{format1, label};

impl Store {
    /// Appends what only the consulted stores hold. Returns its bytes.
    pub(crate) fn absorb(&self) -> Result<u64, StoreError> {
        let (journal, own_log, others) = (&self.journal, &self.logs[0], &self.logs[1..]);
        let mut held: HashSet<_> = own_log.frames.iter().map(|at| at.id()).collect();
        let (mut bytes, mut frame) = (0, Vec::new());
        for log in others {
            for &at in log.frames.iter().filter(|at| held.insert(at.id())) {
                if log.stop.has_come() {
                    return Err(StoreError::Stopped);
                }
                log.read_frame(at, &mut frame)?;
                journal.append(&frame)?;
                bytes += frame.len() as u64;
            }
        }
        journal.sync_file().map(|()| bytes)
    }

    /// Appends each record of the consulted stores once, except for the topics that have been
    /// `rewritten`. Frames keep their order and their bounds, on which a census relies. `has_room` is
    /// asked before each frame, with the bytes that the next step may take.
    pub(crate) fn absorb_rest(
        &self,
        rewritten: &[Topic],
        has_room: impl Fn(usize) -> bool,
    ) -> Result<(), StoreError> {
        let rewritten: FxHashSet<_> = rewritten.iter().map(Topic::name).collect();
        let (mut met, mut bytes) = (FxHashSet::<u128>::default(), Vec::new());
        for log in &self.logs[1..] {
            let topics = log.sections.iter().filter(|(name, _)| !rewritten.contains(&***name));
            let wanted: FxHashSet<_> =
                topics.flat_map(|topic| topic.1).map(|at| at.frame).collect();
            for &frame in log.frames.iter().filter(|frame| wanted.contains(&frame.start)) {
                if !has_room(2 * size_of::<u128>() * met.capacity()) {
                    return Err(StoreError::Stopped);
                }
                log.read_frame(frame, &mut bytes)?;
                let damaged = |_| StoreError::Damaged(log.path.clone(), frame.start);
                let mut sections = Vec::new();
                for (topic, records, _) in frame.sections(&bytes[HEAD..]).map_err(damaged)? {
                    let renamed = format1::renamed(topic);
                    let name = renamed.as_ref().map_or(topic, |(name, _)| name);
                    if topic == label::TOPIC || rewritten.contains(name) {
                        continue;
                    }
                    let (seed, mut new) = (xxh3_64(topic.as_bytes()), Writer::default());
                    let malformed = |_| StoreError::Malformed(name.into());
                    for Reader(record) in Reader::records(records).map_err(malformed)? {
                        if met.insert(xxh3_128_with_seed(record, seed)) {
                            new.bytes(record);
                        }
                    }
                    sections.extend((!new.0.is_empty()).then_some((topic, new)));
                }
                if !sections.is_empty() {
                    let sections = sections.iter().map(|(topic, records)| (*topic, &records.0[..]));
                    self.journal.append(&Frame::pack(sections))?;
                }
            }
        }
        Ok(())
    }
}
