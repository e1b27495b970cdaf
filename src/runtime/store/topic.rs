//! How an engine writes and reads its records.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::error::{RecordError, StoreError};
use super::format1::Layout;
use super::label::Label;
use super::log::{Log, Section};
use super::open::Store;
use super::record::{Reader, Writer};
use super::threads::together;
use crate::runtime::machine;

impl Store {
    pub(crate) fn topic(self: &Arc<Self>, name: impl Into<Arc<str>>) -> Topic {
        Topic { store: Arc::clone(self), name: name.into(), label: Label::Unknown }
    }

    /// What follows `prefix` in the names of the topics, each once.
    pub(crate) fn topics_after(&self, prefix: &str) -> Vec<&str> {
        let names = self.logs.iter().flat_map(|log| log.sections.keys());
        let mut names: Vec<_> = names.filter_map(|name| name.strip_prefix(prefix)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The scopes under `family`, in each of which one job has numbered things in its own way.
    pub(crate) fn scopes(self: &Arc<Self>, family: &str) -> Vec<Scope> {
        let names = self.topics_after(&format!("{family}/"));
        let mut ids: Vec<_> = names.iter().filter_map(|name| name.split('/').next()).collect();
        ids.dedup();
        ids.iter().map(|id| Scope(self.topic(format!("{family}/{id}")))).collect()
    }

    /// A new scope's id is random, so that stores can be joined.
    pub(crate) fn new_scope(self: &Arc<Self>, family: &str) -> Scope {
        Scope(self.topic(format!("{family}/{:016x}", RandomState::new().hash_one(()))))
    }
}

/// Topics whose records refer to each other by number.
pub(crate) struct Scope(Topic);

impl Scope {
    /// The names of the topics that have records.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.0.store.topics_after(&format!("{}/", self.0.name))
    }

    pub(crate) fn topic(&self, name: &str) -> Topic {
        self.0.store.topic(format!("{}/{name}", self.0.name))
    }
}

/// The records of one kind.
#[derive(Clone)]
pub(crate) struct Topic {
    store: Arc<Store>,
    name: Arc<str>,
    /// That of the records that are kept through this handle.
    label: Label,
}

/// One reading of a topic on several threads. If it is cut short, it can go on where it stopped.
pub(crate) struct Pass {
    threads: usize,
    /// The frames that have been read.
    done: usize,
}

impl Pass {
    /// On all threads of the pool, or on as many as have room for their buffers in `bytes`.
    pub(crate) fn within(bytes: u64) -> Self {
        const ROOM_OF_A_THREAD: u64 = 16 << 20;
        let threads = (bytes / ROOM_OF_A_THREAD).clamp(1, machine::pool_threads() as u64);
        Self { threads: threads as usize, done: 0 }
    }

    /// On this thread only.
    pub(crate) fn alone() -> Self {
        Self { threads: 1, done: 0 }
    }
}

impl Topic {
    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// The same topic, for keeping records of which the label is true.
    pub(crate) fn labelled(&self, label: Label) -> Self {
        Self { label, ..self.clone() }
    }

    /// Whether the store had no record of the topic at the start.
    pub(crate) fn is_empty(&self) -> bool {
        !self.store.logs.iter().any(|log| log.sections.contains_key(&*self.name))
    }

    /// The bytes of the records that the store had at the start.
    pub(crate) fn bytes(&self) -> u64 {
        let sections = self.store.logs.iter().filter_map(|log| log.sections.get(&*self.name));
        sections.flatten().map(|place| place.bytes.end - place.bytes.start).sum()
    }

    /// Adds a record. Whatever was kept before this call, by any thread, reaches the disk no later.
    pub(crate) fn keep(&self, fill: impl FnOnce(&mut Writer)) {
        // The thread's buffer is taken out, since `fill` may itself make records.
        thread_local!(static SPARE: Cell<Writer> = Cell::default());
        let mut record = SPARE.take();
        record.0.clear();
        fill(&mut record);
        if self.store.journal.add(&self.name, self.label, &record.0) {
            _ = self.store.flush();
        }
        SPARE.set(record);
    }

    /// Visits the records that the store had at the start, and returns whether it came to their
    /// end. `go_on` is asked only between frames, so no record is read without those before it.
    pub(crate) fn read(
        &self,
        go_on: impl Fn() -> bool,
        mut visit: impl FnMut(&mut Reader) -> Result<(), RecordError>,
    ) -> bool {
        self.read_frames(go_on, |records| records.iter_mut().try_for_each(&mut visit))
    }

    /// As [`read`](Self::read), a frame at a time. Several threads' records stand in it in any order.
    ///
    /// The records of format 1 come first. A newer record may rest on them, but they never rest on a
    /// newer one, since the program that wrote them could not read it.
    pub(crate) fn read_frames(
        &self,
        go_on: impl Fn() -> bool,
        mut visit: impl FnMut(&mut [Reader]) -> Result<(), RecordError>,
    ) -> bool {
        let (mut bytes, mut section) = (Writer::default(), Vec::new());
        let mut read = |log: &Log, frame: &[Section]| {
            bytes.0.clear();
            for place in frame {
                log.read(place.bytes.clone(), &mut section)?;
                let layout = place.old.unwrap_or(Layout::Unchanged);
                layout.transcode(&section, &mut bytes).map_err(|error| self.blame(error))?;
            }
            let visited = Reader::records(&bytes.0).and_then(|mut records| visit(&mut records));
            visited.map_err(|error| self.blame(error))
        };
        let mut frames = self.frames(true).chain(self.frames(false));
        self.end_reading(frames.all(|(log, frame)| go_on() && self.is_sound(read(log, frame))))
    }

    /// As [`read`](Self::read), in any order and on several threads, each with a `state` of its own.
    /// Only the sections whose labels are `wanted` are read.
    pub(crate) fn read_together<S>(
        &self,
        pass: &mut Pass,
        go_on: impl Fn() -> bool + Sync,
        wanted: impl Fn(Label) -> bool + Sync,
        state: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, Label, &mut Reader) -> Result<(), RecordError> + Sync,
    ) -> bool {
        let is_wanted = |place: &&Section| wanted(place.label);
        let frames = self.frames(true).chain(self.frames(false));
        let frames: Vec<_> =
            frames.filter(|(_, frame)| frame.iter().any(|at| is_wanted(&at))).collect();
        let sections = frames[pass.done..].iter().flat_map(|(_, frame)| *frame).filter(is_wanted);
        let bytes = sections.map(|place| place.bytes.end - place.bytes.start).sum();
        let (next, has_failed) = (AtomicUsize::new(pass.done), AtomicBool::new(false));
        together(pass.threads, bytes, || {
            let (mut state, mut section, mut transcoded) = (state(), Vec::new(), Writer::default());
            let mut read = |log: &Log, place: &Section| {
                log.read(place.bytes.clone(), &mut section)?;
                let visited = in_format_2(place, &section, &mut transcoded).and_then(|mut rest| {
                    while !rest.is_empty() {
                        visit(&mut state, place.label, &mut rest.record()?)?;
                    }
                    Ok(())
                });
                visited.map_err(|error| self.blame(error))
            };
            // A frame that has been taken is read to its end, so those that are read form a prefix.
            while next.load(Relaxed) < frames.len() && !has_failed.load(Relaxed) && go_on() {
                let Some((log, frame)) = frames.get(next.fetch_add(1, Relaxed)) else { break };
                let read = frame.iter().filter(is_wanted).try_for_each(|place| read(log, place));
                has_failed.fetch_or(!self.is_sound(read), Relaxed);
            }
        });
        pass.done = next.into_inner().min(frames.len());
        self.end_reading(pass.done == frames.len() && !has_failed.into_inner())
    }

    /// A fault fails the store.
    pub(super) fn is_sound(&self, result: Result<(), StoreError>) -> bool {
        result.map_err(|error| self.store.journal.fail(error)).is_ok()
    }

    pub(super) fn end_reading(&self, is_whole: bool) -> bool {
        self.store.cut_short.fetch_or(!is_whole, Relaxed);
        is_whole
    }

    /// The topic's sections in each frame: either those of format 1, or the others.
    fn frames(&self, old: bool) -> impl Iterator<Item = (&Log, &[Section])> {
        let together =
            |a: &Section, b: &Section| a.frame == b.frame && a.old.is_some() == b.old.is_some();
        self.store.logs.iter().flat_map(move |log| {
            let sections = log.sections.get(&*self.name).map_or(&[][..], Vec::as_slice);
            let frames = sections.chunk_by(together);
            frames.filter(move |frame| frame[0].old.is_some() == old).map(move |frame| (log, frame))
        })
    }

    pub(super) fn blame(&self, error: RecordError) -> StoreError {
        match error {
            RecordError::Malformed => StoreError::Malformed(self.name.to_string()),
            RecordError::Conflict => StoreError::Conflict(self.name.to_string()),
        }
    }
}

/// The records of a section, whose bytes have been read.
fn in_format_2<'a>(
    section: &Section,
    bytes: &'a [u8],
    buffer: &'a mut Writer,
) -> Result<Reader<'a>, RecordError> {
    match section.old {
        None | Some(Layout::Unchanged) => Ok(Reader(bytes)),
        Some(layout) => {
            buffer.0.clear();
            layout.transcode(bytes, buffer).map(|()| Reader(&buffer.0))
        }
    }
}
