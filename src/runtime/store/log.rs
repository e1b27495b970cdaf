//! A store's file as it was found: locked, checked from end to end, and indexed by topic.

use std::mem::take;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::error::StoreError;
use super::format1::{self, Layout};
use super::frame::{Frame, HEAD};
use super::handle::Handle;
use super::header::{self, HeaderError};
use super::label::{self, Label};
use super::threads::together;
use crate::runtime::machine;
use crate::runtime::stop::Stop;

pub(crate) const FILE_NAME: &str = "results.nimtab";

/// The file of a store that has one frame with this body, whatever that holds.
#[cfg(feature = "internals")]
pub(crate) fn with_frame(body: &[u8]) -> Vec<u8> {
    [header::CURRENT.as_bytes(), &Frame::seal([&[0; HEAD], body].concat())].concat()
}

/// Records of one topic.
pub(super) struct Section {
    /// Where the section's frame starts.
    pub(super) frame: u64,
    pub(super) bytes: Range<u64>,
    /// How the records are laid out, if they were written in format 1.
    pub(super) old: Option<Layout>,
    pub(super) label: Label,
}

/// The sections of a frame by their topics, or `None` if the body is not that of the head.
type Checked = Result<Option<Vec<(Box<str>, Section)>>, StoreError>;

#[derive(Default)]
pub(super) struct Log {
    pub(super) path: PathBuf,
    /// Without a handle the file is opened and locked for each read. What was found sound stays as
    /// it is meanwhile, since a writer only appends to it.
    pub(super) handle: Option<Arc<Handle>>,
    pub(super) stop: Stop,
    pub(super) frames: Vec<Frame>,
    /// By the name that the topic has in the present format.
    pub(super) sections: FxHashMap<Box<str>, Vec<Section>>,
    /// The bytes that are sound, and those of a torn end after them.
    pub(super) sound: u64,
    pub(super) torn: u64,
}

impl Log {
    pub(super) fn new(handle: Arc<Handle>, stop: &Stop) -> Result<Self, StoreError> {
        let (len, path, mut start) = (handle.len()?, handle.path.clone(), Vec::new());
        handle.read(0..len.min(header::MAX_BYTES), &mut start)?;
        let foreign = |why: HeaderError| StoreError::Foreign(path.clone(), why.to_string());
        let header = header::parse(&start).map_err(foreign)?;
        let mut log = Self { path, handle: Some(handle), stop: stop.clone(), ..Self::default() };
        if let Some(end) = header {
            log.sound = end as u64;
            log.scan(len)?;
        }
        log.torn = len - log.sound;
        Ok(log)
    }

    /// A crash can tear only the end. So a bad frame is damage if another frame follows it.
    fn scan(&mut self, len: u64) -> Result<(), StoreError> {
        'sound: while self.sound < len {
            let frames = self.next_frames(len)?;
            if frames.is_empty() {
                break;
            }
            for (place, checked) in self.check_all(&frames) {
                let Some(sections) = checked? else { break 'sound };
                for (name, section) in sections {
                    self.sections.entry(name).or_default().push(section);
                }
                self.frames.push(frames[place]);
                self.sound = frames[place].body().end;
            }
        }
        let is_damaged = self.has_head(self.sound + 1..len)?;
        if is_damaged { Err(StoreError::Damaged(self.path.clone(), self.sound)) } else { Ok(()) }
    }

    /// Some frames after the sound part, up to the first whose head is bad or whose body is cut off.
    fn next_frames(&self, len: u64) -> Result<Vec<Frame>, StoreError> {
        const BATCH: usize = 1024;
        let (mut frames, mut start, mut head) = (Vec::new(), self.sound, Vec::new());
        while frames.len() < BATCH && start < len {
            if self.stop.has_come() {
                return Err(StoreError::Stopped);
            }
            self.read(start..len.min(start + HEAD as u64), &mut head)?;
            let frame = Frame::at(start, &head).filter(|frame| frame.body().end <= len);
            let Some(frame) = frame else { break };
            frames.push(frame);
            start = frame.body().end;
        }
        Ok(frames)
    }

    /// Each frame's place with its verdict, in order.
    fn check_all(&self, frames: &[Frame]) -> Vec<(usize, Checked)> {
        /// Each thread holds a frame, and more of them would only wait for the memory or the disk.
        const MOST_THREADS: usize = 8;
        let bytes = frames.last().map_or(0, |last| last.body().end - self.sound);
        let (threads, next) = (machine::pool_threads().min(MOST_THREADS), AtomicUsize::new(0));
        let shares = together(threads, bytes, || {
            let mut body = Vec::new();
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let check = |place| Some((place, self.check(*frames.get(place)?, &mut body)));
            places.map_while(check).collect::<Vec<(usize, _)>>()
        });
        let mut all: Vec<_> = shares.into_iter().flatten().collect();
        all.sort_unstable_by_key(|&(place, _)| place);
        all
    }

    fn check(&self, frame: Frame, body: &mut Vec<u8>) -> Checked {
        if self.stop.has_come() {
            return Err(StoreError::Stopped);
        }
        self.read(frame.body(), body)?;
        if !frame.has_body(body) {
            return Ok(None);
        }
        let damaged = |_| StoreError::Damaged(self.path.clone(), frame.start);
        let (mut sections, mut next_label) = (Vec::new(), Label::Unknown);
        for (topic, records, bytes) in frame.sections(body).map_err(damaged)? {
            if topic == label::TOPIC {
                next_label = Label::read(records);
                continue;
            }
            let ((name, old), label) = (format1::renamed(topic).unzip(), take(&mut next_label));
            let name = name.map_or_else(|| topic.into(), Into::into);
            sections.push((name, Section { frame: frame.start, bytes, old, label }));
        }
        Ok(Some(sections))
    }

    fn has_head(&self, within: Range<u64>) -> Result<bool, StoreError> {
        const STEP: usize = 1 << 20;
        let mut bytes = Vec::new();
        for start in within.clone().step_by(STEP) {
            self.read(start..within.end.min(start + (STEP + HEAD) as u64), &mut bytes)?;
            if bytes.windows(HEAD).any(|head| Frame::at(0, head).is_some()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Replaces the contents of `bytes`.
    pub(super) fn read(&self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<(), StoreError> {
        match &self.handle {
            Some(handle) => handle.read(range, bytes),
            None => Handle::shared(&self.path, &self.stop)?.read(range, bytes),
        }
    }

    /// Reads a whole frame, to be copied. A closed file may have been replaced since it was checked.
    pub(super) fn read_frame(&self, frame: Frame, bytes: &mut Vec<u8>) -> Result<(), StoreError> {
        self.read(frame.range(), bytes)?;
        if self.handle.is_none() && !frame.has_body(&bytes[HEAD..]) {
            return Err(StoreError::Replaced(self.path.clone()));
        }
        Ok(())
    }
}
