//! New records on their way to the disk. Each thread fills a buffer of its own.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;

use super::error::StoreError;
use super::frame::Frame;
use super::handle::Handle;
use super::label::{self, Label};
use super::record::Writer;
use crate::runtime::stop::Stop;

/// About the most that all buffers hold together, and so the size of a frame.
const BUFFERED: usize = 1 << 20;

#[derive(Default)]
struct Buffer {
    sections: Vec<(Arc<str>, Label, Writer)>,
    bytes: usize,
}

/// One thread's buffer, on a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Lane(Mutex<Buffer>);

pub(super) struct Journal {
    pub(super) handle: Arc<Handle>,
    /// Held while a frame is written, so that frames reach the file in the order they were taken.
    writing: Mutex<()>,
    unsynced: AtomicBool,
    lanes: Box<[Lane]>,
    /// The first fault of the store, in reading or in writing.
    fault: OnceLock<StoreError>,
    stop: Stop,
}

impl Journal {
    pub(super) fn new(handle: Arc<Handle>, stop: Stop) -> Self {
        let lanes = (0..crate::runtime::machine::cores()).map(|_| Lane::default()).collect();
        let (writing, unsynced, fault) = Default::default();
        Self { handle, writing, unsynced, lanes, fault, stop }
    }

    /// Returns whether it is time to flush.
    pub(super) fn add(&self, topic: &Arc<str>, label: Label, record: &[u8]) -> bool {
        /// The most topics to which an engine writes by turns.
        const RECENT: usize = 8;
        let lane = rayon::current_thread_index().unwrap_or(0) % self.lanes.len();
        let Buffer { sections, bytes } = &mut *self.lanes[lane].0.lock();
        let mut recent = sections.iter().rev().take(RECENT);
        let back = recent.position(|other| Arc::ptr_eq(&other.0, topic) && other.1 == label);
        if back.is_none() {
            sections.push((Arc::clone(topic), label, Writer::default()));
        }
        let place = sections.len() - 1 - back.unwrap_or(0);
        sections[place].2.bytes(record);
        *bytes += record.len();
        *bytes > (BUFFERED / self.lanes.len()).max(1 << 16)
    }

    /// Writes the buffers as one frame. The buffers are all taken at one instant, so a frame never
    /// has a result without the results that it rests on. After a fault they are dropped instead:
    /// what was found since may rest on the fault, and nothing may follow a torn end.
    pub(super) fn flush(&self) -> Result<(), &StoreError> {
        let _writing = self.writing.lock();
        let locked: Vec<_> = self.lanes.iter().map(|lane| lane.0.lock()).collect();
        let taken = locked.into_iter().flat_map(|mut buffer| std::mem::take(&mut *buffer).sections);
        let labelled = taken.flat_map(|(topic, label, records)| {
            let label = label.section().map(|label| (label::TOPIC.into(), label));
            label.into_iter().chain([(topic, records)])
        });
        let sections: Vec<_> = labelled.collect();
        if !sections.is_empty() && self.status().is_ok() {
            let sections = sections.iter().map(|(topic, records)| (&**topic, &records.0[..]));
            _ = self.append(&Frame::pack(sections)).map_err(|error| self.fail(error));
        }
        self.status()
    }

    /// Writes the buffers, and waits until they are on the disk.
    pub(super) fn sync(&self) -> Result<(), &StoreError> {
        self.flush()?;
        _ = self.sync_file().map_err(|error| self.fail(error));
        self.status()
    }

    /// Keeps the first fault, and stops the run.
    pub(super) fn fail(&self, error: StoreError) {
        _ = self.fault.set(error);
        self.stop.ask();
    }

    #[inline]
    pub(super) fn status(&self) -> Result<(), &StoreError> {
        self.fault.get().map_or(Ok(()), Err)
    }

    pub(super) fn append(&self, frame: &[u8]) -> Result<(), StoreError> {
        let written = self.handle.append(frame);
        self.unsynced.store(true, Relaxed);
        written
    }

    pub(super) fn sync_file(&self) -> Result<(), StoreError> {
        if self.unsynced.swap(false, Relaxed) { self.handle.sync() } else { Ok(()) }
    }
}

const INTERVAL: Duration = Duration::from_millis(500);
/// The thread makes no deep calls, and `ulimit -v` counts all of a stack.
const STACK: usize = 256 << 10;

/// The thread that syncs a store each half second, which bounds what a crash can lose.
/// Dropping a saver wakes the thread and waits for its end, after which the thread holds no file.
pub(super) struct Saver {
    end: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Saver {
    pub(super) fn start(journal: Weak<Journal>) -> io::Result<Self> {
        let (end, ended) = mpsc::channel();
        let save = move || {
            while journal.upgrade().is_some_and(|journal| journal.sync().is_ok())
                && ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout)
            {}
        };
        Ok(Self { end, thread: Some(Builder::new().stack_size(STACK).spawn(save)?) })
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        _ = self.end.send(());
        _ = self.thread.take().map(JoinHandle::join);
    }
}
