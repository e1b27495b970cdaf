//! What every command works with: a solver, a progress bar, and a way to write tables.

use std::cell::Cell as Flag;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish};

use super::Failure;
use super::options::RunOptions;
use super::output::Output;
use crate::report::{Cell, Destination, TableWriter};
use crate::{Column, Solver, Values};

pub(super) struct Session {
    pub(super) solver: Solver,
    bar: Option<ProgressBar>,
    quiet: bool,
    /// Whether a `?` has been written.
    incomplete: Flag<bool>,
}

impl Session {
    pub(super) fn start(options: &RunOptions) -> Result<Self, Failure> {
        let threads = options.threads.first().copied();
        let mut solver = threads.map_or_else(Solver::new, Solver::with_threads)?;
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
            super::tell(message);
        }
    }

    /// Names the present step, where progress is shown.
    pub(super) fn show(&self, step: impl Display) {
        self.bar.iter().for_each(|bar| super::progress::name_step(bar, step.to_string()));
    }

    pub(super) fn write_bytes(
        &self,
        to: &Destination,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
        to.write(fill).map_err(|error| Failure::writing(to, &error))
    }

    pub(super) fn write(
        &self,
        output: &Output,
        header: &[&str],
        rows: impl FnOnce(&mut TableWriter) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.write_bytes(&output.to, |out| {
            let mut table = TableWriter::new(out, output.format, header)?;
            rows(&mut table)?;
            self.incomplete.set(self.incomplete.get() || table.has_unknown());
            table.finish()
        })
    }

    /// Writes a table with these `leading` columns and then the value `columns`.
    pub(super) fn write_values<'c>(
        &self,
        output: &Output,
        leading: &[&str],
        columns: &[Column],
        mut rows: impl Iterator<Item = (impl IntoIterator<Item = Cell<'c>>, Values)>,
    ) -> Result<(), Failure> {
        let names = columns.iter().map(|column| column.name());
        let mut cells = Vec::new();
        self.write(output, &leading.iter().copied().chain(names).collect::<Vec<_>>(), |table| {
            rows.try_for_each(|(leading, values)| {
                cells.clear();
                cells.extend(leading);
                cells.extend(columns.iter().map(|&column| Cell::of(&values, column)));
                table.row(&cells)
            })
        })
    }
}
