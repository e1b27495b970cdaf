//! A store's file as it was found: locked, checked from end to end, and indexed by topic.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::StoreError;
use super::frame::{Frame, HEAD};
use crate::stop::Stop;

pub(crate) const FILE_NAME: &str = "results.nimtab";
const MAGIC: &str = "nimtab store ";
/// The version, and all that the keys depend on.
pub(super) const HEADER: &str = "nimtab store 1
rulesets: nim 1, heaps 1, sprouts 1
canonical form: sprouts lands 1, misere reduced forms 1
";

/// Records of one topic.
pub(super) struct Section {
    /// Where its frame starts.
    pub(super) frame: u64,
    pub(super) bytes: Range<u64>,
}

pub(super) struct Log {
    pub(super) path: PathBuf,
    file: Mutex<File>,
    frames: Vec<Frame>,
    sections: FxHashMap<Box<str>, Vec<Section>>,
    /// The bytes that are sound, and those of a torn end after them.
    sound: u64,
    pub(super) torn: u64,
}

impl Log {
    pub(super) fn for_reading(folder: &Path, stop: &Stop) -> Result<Self, StoreError> {
        let path = folder.join(FILE_NAME);
        Self::new(File::open(&path), path, File::try_lock_shared, stop)
    }

    /// Cuts off a torn end, and starts a new file with the header.
    pub(super) fn for_writing(folder: &Path, stop: &Stop) -> Result<Self, StoreError> {
        let path = folder.join(FILE_NAME);
        let file = match fs::create_dir_all(folder) {
            Err(_) if folder.is_file() => Err(io::ErrorKind::NotADirectory.into()),
            made => {
                made.and_then(|()| File::options().read(true).append(true).create(true).open(&path))
            }
        };
        let log = Self::new(file, path, File::try_lock, stop)?;
        log.with_file(|mut file| {
            if log.torn > 0 {
                file.set_len(log.sound)?;
            }
            if log.sound == 0 {
                file.write_all(HEADER.as_bytes())?;
                // Makes the new name durable, where a folder can be synced.
                _ = File::open(folder).and_then(|folder| folder.sync_all());
            }
            Ok(())
        })?;
        Ok(log)
    }

    fn new(
        file: io::Result<File>,
        path: PathBuf,
        lock: fn(&File) -> Result<(), TryLockError>,
        stop: &Stop,
    ) -> Result<Self, StoreError> {
        let file = match file
            .map_err(TryLockError::Error)
            .and_then(|file| patiently(|| lock(&file), stop).map(|()| file))
        {
            Ok(file) => Mutex::new(file),
            Err(TryLockError::WouldBlock) => return Err(StoreError::Busy(path)),
            Err(TryLockError::Error(error)) => return Err(StoreError::Io(path, error)),
        };
        let (frames, sections) = Default::default();
        let mut log = Self { path, file, frames, sections, sound: 0, torn: 0 };
        let len = log.with_file(File::metadata)?.len();
        if log.has_whole_header(len)? {
            log.scan(len, stop)?;
        }
        log.torn = len - log.sound;
        Ok(log)
    }

    fn has_whole_header(&self, len: u64) -> Result<bool, StoreError> {
        let mut found = Vec::new();
        self.read(0..len.min(HEADER.len() as u64), &mut found)?;
        if HEADER.as_bytes().starts_with(&found) {
            return Ok(found.len() == HEADER.len());
        }
        let version = |text: &str| text.lines().next()?.strip_prefix(MAGIC)?.parse::<u64>().ok();
        let cause = match version(&String::from_utf8_lossy(&found)).zip(version(HEADER)) {
            None => "this is not a nimtab store, or its header is damaged".into(),
            Some((theirs, ours)) if theirs == ours => {
                "this store is for other rules or another canonical form, or its header is damaged"
                    .into()
            }
            Some((theirs, ours)) => format!(
                "this store has the format version {theirs}, and this nimtab reads {ours}; \
                 use a newer nimtab"
            ),
        };
        Err(StoreError::Foreign(self.path.clone(), cause))
    }

    /// A crash can tear only the end. So a bad frame is damage if another frame follows it.
    fn scan(&mut self, len: u64, stop: &Stop) -> Result<(), StoreError> {
        let mut bytes = Vec::new();
        self.sound = HEADER.len() as u64;
        while self.sound < len {
            if stop.has_come() {
                return Err(StoreError::Stopped);
            }
            let damaged = || StoreError::Damaged(self.path.clone(), self.sound);
            self.read(self.sound..len.min(self.sound + HEAD as u64), &mut bytes)?;
            let frame = Frame::at(self.sound, &bytes).filter(|frame| frame.body().end <= len);
            frame.map(|frame| self.read(frame.body(), &mut bytes)).transpose()?;
            let Some(frame) = frame.filter(|frame| frame.has_body(&bytes)) else {
                return if self.has_head(self.sound + 1..len)? { Err(damaged()) } else { Ok(()) };
            };
            for (topic, bytes) in frame.sections(&bytes).map_err(|_| damaged())? {
                let section = Section { frame: frame.start, bytes };
                self.sections.entry(topic.into()).or_default().push(section);
            }
            self.frames.push(frame);
            self.sound = frame.body().end;
        }
        Ok(())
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

    pub(super) fn with_file<T>(
        &self,
        work: impl FnOnce(&File) -> io::Result<T>,
    ) -> Result<T, StoreError> {
        let file = self.file.lock().expect("no thread panics");
        work(&file).map_err(|error| StoreError::Io(self.path.clone(), error))
    }

    /// Replaces the contents of `bytes`.
    pub(super) fn read(&self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<(), StoreError> {
        bytes.resize((range.end - range.start) as usize, 0);
        self.with_file(|mut file| {
            file.seek(SeekFrom::Start(range.start))?;
            file.read_exact(bytes)
        })
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = Frame> {
        self.frames.iter().copied()
    }

    pub(super) fn topics(&self) -> impl Iterator<Item = &str> {
        self.sections.keys().map(|topic| &**topic)
    }

    pub(super) fn sections(&self, topic: &str) -> &[Section] {
        self.sections.get(topic).map_or(&[], |sections| sections)
    }
}

/// The system releases a lock however its process ends, but only once it has taken back the memory.
/// A run that is started at once after a kill must wait for that.
fn patiently(lock: impl Fn() -> Result<(), TryLockError>, stop: &Stop) -> Result<(), TryLockError> {
    let enough = Stop::after(Some(Duration::from_secs(2)));
    loop {
        match lock() {
            Err(TryLockError::WouldBlock) if !enough.has_come() && !stop.has_come() => {
                std::thread::sleep(Duration::from_millis(20));
            }
            result => return result,
        }
    }
}
