//! What every command works with: a solver and its store, a progress bar, and a way to write files.

use std::cell::Cell as Slot;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish};
use parking_lot::Mutex;

use super::failure::{Causes, Failure};
use super::message::tell;
use super::options::RunOptions;
use super::output::Output;
use super::overwrite::note_input;
use super::progress::Bar;
use super::progress_lines::Lines;
use super::ranks::{Member, Neighbours};
use super::source::Source;
use super::watchdog::{WRITING_GRACE, Watchdog, working_memory};
use crate::formats::{Destination, Format};
use crate::rules::notation::Parser;
use crate::runtime::error::Error;
use crate::runtime::machine;
use crate::runtime::stop::Stop;
use crate::runtime::store::{RankStores, Store, StoreError};
use crate::solver::Solver;
use crate::tables::{Book, Flaw, PlotOptions, Rows};

pub(super) struct Session<'a> {
    pub(super) solver: Solver,
    /// It knows the file that `--ruleset` names.
    pub(super) parser: Parser,
    pub(super) stop: Stop,
    pub(super) causes: Causes,
    /// This process as one rank of a job.
    pub(super) member: Option<&'a Member>,
    store: Option<Arc<Store>>,
    bar: Option<ProgressBar>,
    /// Why a table that has been written is incomplete.
    shortfall: Slot<Option<Failure>>,
}

impl<'a> Session<'a> {
    pub(super) fn start(
        options: &RunOptions,
        watchdog: &Watchdog,
        member: Option<&'a Member>,
    ) -> Result<Self, Failure> {
        let no_thread = |error: io::Error| Error::Threads(error.to_string());
        let (causes, stop) = (watchdog.causes.clone(), watchdog.causes.stop.clone());
        let agreed = member.map(|member| member.agree_on_command(options.store.as_deref()));
        let (neighbours, rank_stores) = agreed.transpose()?.unzip();
        let threads = options.threads.first().copied().or(neighbours.map(Neighbours::threads));
        let memory_limit = options.memory_limit.or(neighbours.map(Neighbours::memory));
        // What the threads have freed and still hold counts against the limit, so it gets a 64th.
        let limit = memory_limit.unwrap_or_else(machine::memory);
        let thread_count = threads.unwrap_or_else(machine::cores).max(1) as u64;
        machine::bound_freed_memory(limit / 128 / thread_count);
        let file =
            options.ruleset.as_deref().map(|path| Source::read(path)?.ruleset()).transpose()?;
        let parser = file.map_or_else(Parser::new, |file| Parser::new().with(file.rules()));
        let mut solver = threads.map_or_else(Solver::new, Solver::with_threads)?;
        solver.obey(stop.clone());
        solver.monitor.post = member.map(|member| Arc::clone(member.post()));
        if let Some(limit) = memory_limit {
            solver.set_memory_limit(working_memory(limit));
        }
        let open = |folder| {
            solver.install(|| match &rank_stores {
                Some(Some(RankStores { own, earlier })) => {
                    Store::consulting(own, earlier, stop.clone())
                }
                _ => Store::open(folder, stop.clone()),
            })
        };
        let store = match options.store.as_deref().map(open) {
            // There will be nothing to keep, but there are rows to write.
            None | Some(Err(StoreError::Stopped)) => None,
            Some(store) => Some(Arc::new(store?)),
        };
        if let Some(store) = &store {
            store.files().try_for_each(|file| note_input(file, file.display()))?;
            tell_of_torn_ends(store);
            solver.keep_in(Arc::clone(store));
            watchdog.guard(store);
            store.start_saving().map_err(no_thread)?;
        }
        solver.monitor.warnings = Some(Arc::new(tell_first_few()));
        if let Some(interval) = options.progress {
            solver.report_to(Lines::every(interval).map_err(no_thread)?);
        }
        let shown = member.is_none_or(Member::is_first)
            && !options.quiet
            && options.progress.is_none()
            && io::stderr().is_terminal();
        let bar = shown.then(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear));
        if let Some(bar) = &bar {
            solver.report_to(Arc::new(Bar::new(bar.clone())));
        }
        Ok(Self { solver, parser, stop, causes, member, store, bar, shortfall: Slot::new(None) })
    }

    /// A fault of the store comes first, since it may be what stopped the command.
    pub(super) fn finish(&self, result: Result<(), Failure>) -> Result<(), Failure> {
        self.clear_bar();
        self.store.iter().try_for_each(|store| store.sync())?;
        let result = result.and(self.shortfall.take().map_or(Ok(()), Err));
        result.map_err(|failure| self.causes.blame(failure))
    }

    fn clear_bar(&self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }

    /// Writes a table. If it has a flaw, the run goes on and fails at its end.
    pub(super) fn write(&self, output: &Output, rows: Rows) -> Result<(), Failure> {
        let stop = self.stop.with_grace(WRITING_GRACE);
        let report = if let Some(format) = output.picture {
            let game = rows.styling.game.as_ref().and_then(|game| game.parse().ok());
            let options = PlotOptions { game, ..PlotOptions::default() };
            let (picture, report) =
                options.draw_rows(&self.solver, rows, &self.stop.with_grace(WRITING_GRACE / 8))?;
            self.write_bytes(&output.to, |out| picture.write(out, format)).map(|()| report)
        } else {
            self.write_bytes(&output.to, |out| rows.write(out, output.format, &stop))
        }?;
        let has_notes = matches!(output.format, Format::Markdown | Format::Latex);
        let are_shown = has_notes && matches!(output.to, Destination::Stdout);
        report.late.reach.take().iter().for_each(tell);
        report.gap.iter().chain(report.notes.iter().filter(|_| !are_shown)).for_each(tell);
        self.remember(report.flaw);
        Ok(())
    }

    /// Writes the book. As after a table, a flaw makes the run fail at its end.
    pub(super) fn write_book(
        &self,
        to: &Destination,
        format: Format,
        book: &Book,
    ) -> Result<(), Failure> {
        self.write_bytes(to, |out| book.write(out, format))?;
        self.remember(book.flaw());
        Ok(())
    }

    fn remember(&self, flaw: Option<Flaw>) {
        if let Some(flaw) = flaw {
            self.shortfall.set(Some(match flaw {
                Flaw::Unknown => Failure::Incomplete,
                Flaw::Missing(cause) => Failure::Missing(cause),
                Flaw::Differs(cause) => Failure::Differs(cause),
            }));
        }
    }

    pub(super) fn write_bytes<T>(
        &self,
        to: &Destination,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<T, Failure> {
        // Nothing that may rest on a faulty store is written.
        self.store.iter().try_for_each(|store| store.flush())?;
        self.member.map_or(Ok(()), Member::check)?;
        let (mut filled, bar) =
            (None, self.bar.as_ref().filter(|_| !matches!(to, Destination::File(_))));
        let written =
            to.write(|out| fill(&mut OverBar { out, bar }).map(|result| filled = Some(result)));
        self.clear_bar();
        written.map_err(|error| Failure::writing(to, &error))?;
        Ok(filled.expect("a destination that is written has been filled"))
    }
}

/// Output that may come to the terminal of a progress bar. A long table is computed as it is written,
/// so the bar stays until the first bytes.
struct OverBar<'a> {
    out: &'a mut dyn Write,
    bar: Option<&'a ProgressBar>,
}

impl Write for OverBar<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Tells each of the first few warnings once.
fn tell_first_few() -> impl Fn(String) {
    let told = Mutex::new(Vec::new());
    move |warning| {
        let mut told = told.lock();
        if told.len() < 3 && !told.contains(&warning) {
            tell(format_args!("note: {warning}"));
            told.push(warning);
        }
    }
}

pub(super) fn tell_of_torn_ends(store: &Store) {
    for (path, bytes) in store.torn_ends() {
        let path = path.display();
        tell(format!("{path}: dropped a torn end of {bytes} bytes, which was cut off or damaged"));
    }
}
