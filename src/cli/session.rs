//! What every command works with: a solver, a progress bar, and a way to write its table.

use std::io::{self, IsTerminal};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish};

use super::Failure;
use super::options::{OutputOptions, RunOptions};
use crate::report::{Cell, Destination, TableWriter};
use crate::{Column, Position, Solver};

pub(super) struct Session {
    pub(super) solver: Solver,
    bar: Option<ProgressBar>,
}

impl Session {
    pub(super) fn start(options: &RunOptions) -> Result<Self, Failure> {
        let mut solver = options.threads.map_or_else(Solver::new, Solver::with_threads)?;
        let shown = !options.quiet && io::stderr().is_terminal();
        let bar = shown.then(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear));
        if let Some(bar) = &bar {
            solver.report_to(Box::new(bar.clone()));
        }
        Ok(Self { solver, bar })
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
            table.finish()
        });
        written.map_err(|error| Failure::writing(to, &error))
    }

    /// Solves positions and writes a row for each, under its name.
    pub(super) fn write_positions(
        &self,
        to: &Destination,
        (names, positions): &(Vec<String>, Vec<Position>),
        columns: &[Column],
    ) -> Result<(), Failure> {
        let values = self.solver.solve(positions, columns)?;
        self.write(to, &["position"], columns, |table| {
            names
                .iter()
                .zip(&values)
                .try_for_each(|(name, values)| table.row(&[Cell::Text(name)], values))
        })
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
