//! A file that has been read.

use std::io::{self, Read};
use std::path::Path;

use super::Failure;
use crate::report::input::{Fault, decode};

pub(super) struct Source {
    pub(super) name: String,
    pub(super) text: String,
}

impl Source {
    /// `-` is standard input.
    pub(super) fn read(path: &Path) -> Result<Self, Failure> {
        let (name, bytes) = if path == Path::new("-") {
            let mut bytes = Vec::new();
            ("standard input".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (path.display().to_string(), std::fs::read(path))
        };
        Ok(Self { text: decode(&bytes.map_err(|error| Failure::reading(&name, &error))?), name })
    }

    pub(super) fn place(&self, line: usize, column: usize) -> String {
        format!("{}, line {line}, column {column}", self.name)
    }

    pub(super) fn failure(&self, fault: &Fault) -> Failure {
        Failure::Input(format!("{}: {}", self.place(fault.line, fault.column), fault.cause))
    }
}
