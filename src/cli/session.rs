//! What every command works with: a solver, a progress bar, and ways to read and write files.

use std::cell::Cell as Flag;
use std::fmt::Display;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish};

use super::Failure;
use super::options::{OutputOptions, RunOptions};
use crate::report::input::Fault;
use crate::report::{Cell, Destination, TableWriter};
use crate::verify::certificate;
use crate::{Column, Position, Solver};

pub(super) struct Session {
    pub(super) solver: Solver,
    bar: Option<ProgressBar>,
    quiet: bool,
    /// Whether a `?` has been written.
    incomplete: Flag<bool>,
}

/// Positions, and the names of their rows.
pub(super) type Named = (Vec<String>, Vec<Position>);

impl Session {
    pub(super) fn start(options: &RunOptions) -> Result<Self, Failure> {
        let mut solver = options.threads.map_or_else(Solver::new, Solver::with_threads)?;
        options.time_limit.inspect(|&limit| solver.set_time_limit(limit));
        options.memory_limit.inspect(|&limit| solver.set_memory_limit(limit));
        let shown = !options.quiet && io::stderr().is_terminal();
        let bar = shown.then(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear));
        if let Some(bar) = &bar {
            solver.report_to(Arc::new(bar.clone()));
        }
        Ok(Self { solver, bar, quiet: options.quiet, incomplete: Flag::new(false) })
    }

    pub(super) fn finish(self) -> Result<(), Failure> {
        if self.incomplete.get() { Err(Failure::Incomplete) } else { Ok(()) }
    }

    pub(super) fn say(&self, message: impl Display) {
        if !self.quiet {
            _ = writeln!(io::stderr(), "{message}");
        }
    }

    /// Writes a table with these `leading` columns and then the value `columns`.
    pub(super) fn write(
        &self,
        to: &Destination,
        leading: &[&str],
        columns: &[Column],
        rows: impl FnOnce(&mut TableWriter) -> io::Result<()>,
    ) -> Result<(), Failure> {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
        let written = to.write(|out| {
            let mut table = TableWriter::new(out, leading, columns)?;
            rows(&mut table)?;
            self.incomplete.set(self.incomplete.get() || table.has_unknown());
            table.finish()
        });
        written.map_err(|error| Failure::writing(to, &error))
    }

    /// Solves positions and writes a row for each, and perhaps a certificate.
    pub(super) fn write_positions(
        &self,
        to: &Destination,
        (names, positions): &Named,
        columns: &[Column],
        proof: Option<&Destination>,
    ) -> Result<(), Failure> {
        let write_table = |values: &[crate::Values]| {
            self.write(to, &["position"], columns, |table| {
                names
                    .iter()
                    .zip(values)
                    .try_for_each(|(name, values)| table.row(&[Cell::Text(name)], values))
            })
        };
        let Some(proof) = proof else {
            return write_table(&self.solver.solve(positions, columns)?);
        };
        let proved = self.solver.prove(positions, columns)?;
        // Neither file is lost for the failure of the other.
        let certified = proof
            .write(|out| certificate::write(out, names.iter().zip(&proved.rows), &proved.claims));
        let written = write_table(&proved.values);
        certified.map_err(|error| Failure::writing(proof, &error)).and(written)
    }
}

/// A file that has been read.
pub(super) struct Source {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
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
        Ok(Self { bytes: bytes.map_err(|error| Failure::reading(&name, &error))?, name })
    }

    pub(super) fn place(&self, line: usize, column: usize) -> String {
        format!("{}, line {line}, column {column}", self.name)
    }

    pub(super) fn failure(&self, fault: &Fault) -> Failure {
        Failure::Input(format!("{}: {}", self.place(fault.line, fault.column), fault.cause))
    }
}

pub(super) fn destination(path: &Path) -> Result<Destination, Failure> {
    Destination::at(path).map_err(|error| Failure::writing(path.display(), &error))
}

impl OutputOptions {
    pub(super) fn destination(&self) -> Result<Destination, Failure> {
        let Some(path) = &self.out else { return Ok(Destination::Stdout) };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if self.format.is_none()
            && ["tsv", "md", "tex", "json"].iter().any(|&other| extension == other)
        {
            let cause =
                "its extension names a format other than CSV; add --format csv to write CSV";
            return Err(Failure::Input(format!("--out {}: {cause}", path.display())));
        }
        destination(path)
    }
}
