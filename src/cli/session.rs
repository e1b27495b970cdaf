//! What every command works with: a solver and its store, a progress bar, and a way to write tables.

use std::cell::Cell as Slot;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish};

use super::Failure;
use super::options::RunOptions;
use super::output::Output;
use super::watchdog::{WRITING_GRACE, Watchdog, working_memory};
use crate::report::{Cell, Destination, Marks, TableWriter};
use crate::shard::MARKS;
use crate::stop::Stop;
use crate::store::{Store, StoreError};
use crate::{Column, Error, Solver, Values};

pub(super) struct Session {
    pub(super) solver: Solver,
    pub(super) stop: Stop,
    store: Option<Arc<Store>>,
    bar: Option<ProgressBar>,
    quiet: bool,
    /// Why a table that has been written is incomplete.
    shortfall: Slot<Option<Failure>>,
}

impl Session {
    pub(super) fn start(options: &RunOptions) -> Result<Self, Failure> {
        let no_thread = |error: io::Error| Error::Threads(error.to_string());
        let stop = Stop::after(options.time_limit);
        let watchdog = Watchdog::start(stop.clone(), options.memory_limit).map_err(no_thread)?;
        let threads = options.threads.first().copied();
        let mut solver = threads.map_or_else(Solver::new, Solver::with_threads)?;
        solver.obey(stop.clone());
        options.memory_limit.inspect(|&limit| solver.set_memory_limit(working_memory(limit)));
        let store = match options.store.as_deref().map(|folder| Store::open(folder, stop.clone())) {
            // There will be nothing to keep, but there are rows to write.
            None | Some(Err(StoreError::Stopped)) => None,
            Some(store) => Some(Arc::new(store?)),
        };
        if let Some(store) = &store {
            tell_of_torn_ends(store);
            solver.keep_in(Arc::clone(store));
            watchdog.save(Arc::clone(store)).map_err(no_thread)?;
        }
        let shown = !options.quiet && io::stderr().is_terminal();
        let bar = shown.then(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear));
        if let Some(bar) = &bar {
            solver.report_to(Arc::new(bar.clone()));
        }
        Ok(Self { solver, stop, store, bar, quiet: options.quiet, shortfall: Slot::new(None) })
    }

    /// A fault of the store comes first, since it may be what stopped the command.
    pub(super) fn finish(&self, result: Result<(), Failure>) -> Result<(), Failure> {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        self.store.iter().try_for_each(|store| store.sync())?;
        result.and(self.shortfall.take().map_or(Ok(()), Err))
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
        // Nothing that may rest on a faulty store is written.
        self.store.iter().try_for_each(|store| store.flush())?;
        to.write(fill).map_err(|error| Failure::writing(to, &error))
    }

    pub(super) fn write(
        &self,
        output: &Output,
        header: &[&str],
        rows: impl FnOnce(&mut TableWriter) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.write_bytes(&output.to, |out| {
            let marks =
                output.part.as_ref().map(|(job, shard)| Box::new(job.marks(*shard)) as Marks);
            let header = [header, if marks.is_some() { &MARKS } else { &[] }].concat();
            let mut table = TableWriter::new(
                out,
                output.format,
                &header,
                marks,
                self.stop.with_grace(WRITING_GRACE),
            )?;
            let written = rows(&mut table);
            if let Some(count) = table.cut_at() {
                let cause = format!("the stop left time to write only the first {count} rows");
                self.shortfall.set(Some(Failure::Missing(cause)));
            } else if written.map(|()| table.has_unknown())? {
                self.shortfall.set(Some(Failure::Incomplete));
            }
            table.finish()
        })
    }

    pub(super) fn write_rows<'c>(
        &self,
        output: &Output,
        header: &[&str],
        rows: impl IntoIterator<Item: AsRef<[Cell<'c>]>>,
    ) -> Result<(), Failure> {
        self.write(output, header, |table| {
            rows.into_iter().try_for_each(|row| table.row(row.as_ref()))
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

pub(super) fn tell_of_torn_ends(store: &Store) {
    for (path, bytes) in store.torn_ends() {
        let path = path.display();
        super::tell(format_args!(
            "{path}: dropped a torn end of {bytes} bytes, which was cut off or damaged"
        ));
    }
}
