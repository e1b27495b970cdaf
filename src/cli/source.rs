//! A file that has been read.

use std::fs::File;
use std::io;
use std::path::Path;

use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_128;

use super::failure::Failure;
use super::message::tell;
use super::overwrite::note_input;
use crate::formats::input::{self, Fault};
use crate::formats::ruleset_file::RulesetFile;
use crate::runtime::error::Error;

/// The name and the digest of each file that has been read, if other ranks must have read the same.
static DIGESTS: Mutex<Option<Vec<String>>> = Mutex::new(None);

pub(super) fn note_digests() {
    DIGESTS.lock().get_or_insert_default();
}

pub(super) fn digests() -> Vec<String> {
    DIGESTS.lock().clone().unwrap_or_default()
}

pub(super) struct Source {
    pub(super) name: String,
    pub(super) text: String,
    /// Whether its name is that of a database of SPOTS or GLOP.
    pub(super) is_spr: bool,
}

impl Source {
    /// `-` is standard input.
    pub(super) fn read(path: &Path) -> Result<Self, Failure> {
        let is_stream = || {
            path == Path::new("-") || path.metadata().is_ok_and(|at| !at.is_file() && !at.is_dir())
        };
        if DIGESTS.lock().is_some() && is_stream() {
            return Err(Failure::Input(
                "--mpi: every rank reads the input itself, which it cannot do with standard input or a \
                 pipe: name a file that all machines have"
                    .into(),
            ));
        }
        let (name, read) = if path == Path::new("-") {
            ("standard input".to_owned(), input::read(io::stdin()))
        } else {
            (path.display().to_string(), File::open(path).and_then(input::read))
        };
        note_input(path, &name)?;
        let is_spr = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("spr"));
        match read.map_err(|error| Failure::reading(&name, &error))? {
            Ok(text) => {
                if let Some(digests) = &mut *DIGESTS.lock() {
                    digests.push(format!("{name} ({:032x})", xxh3_128(text.as_bytes())));
                }
                Ok(Self { name, text, is_spr })
            }
            Err(fault) => Err(Self { name, text: String::new(), is_spr }.failure(&fault)),
        }
    }

    pub(super) fn ruleset(&self) -> Result<RulesetFile, Failure> {
        let file = RulesetFile::parse(&self.text).map_err(|fault| self.failure(&fault))?;
        file.notes().iter().for_each(|note| tell(format_args!("{}: {note}", self.name)));
        Ok(file)
    }

    pub(super) fn place(&self, line: usize, column: usize) -> String {
        format!("{}, line {line}, column {column}", self.name)
    }

    pub(super) fn describe(&self, fault: &Fault) -> String {
        format!("{}: {}", self.place(fault.line, fault.column), fault.cause)
    }

    /// The library's error about this file.
    pub(super) fn refusal(&self, error: Error) -> Failure {
        match error {
            Error::Unreadable { .. } => Failure::Input(format!("{}, {error}", self.name)),
            error => error.into(),
        }
    }

    pub(super) fn failure(&self, fault: &Fault) -> Failure {
        Failure::Input(self.describe(fault))
    }
}
