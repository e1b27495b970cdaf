//! The one way from a kind of table to its bytes: its keys, a shard's share of them, their rows,
//! those that meet the conditions, the cells of those, and their layout.

use std::io::{self, Write};

use super::chooser::{Chooser, Gaps, Marker, Take, Tally};
use super::column::{POSITION, Spec, named, term_among};
use super::condition::{Test, in_words};
use super::filter::tests;
use super::kind::{CellOf, Choice, Stream, TableJob, TableKind, cell_of, written_specs};
use super::layout::{GridMaker, Layout, Styling, key_count};
use super::report::{Flaw, Report};
use super::request::{Request, View};
use super::shard::{JobMark, MARKS};
use crate::formats::{Cell, Format, TableWriter, latex_document};
use crate::runtime::error::Error;
use crate::runtime::stop::Stop;
use crate::solver::Solver;

pub(crate) const NO_SEQUENCE: &str = "a b-file holds one numbered sequence, and so do terms: only \
    strips, heaps of one game, review, census --summary, sprouts of the family S or A and a --grid of \
    two sizes write one, and no shard does";
const NO_TERM: &str = "a b-file holds one column of numbers, and so do terms: give --columns with \
    one of grundy, misere_grundy, outcome and misere_outcome, or list rows with --where";

/// A table whose rows are made as they are taken. Its work is done, or in a long table has begun.
pub(crate) struct Rows {
    pub(super) header: Vec<String>,
    /// How many there are at least.
    pub(super) least: usize,
    /// It does not say which rows are marked.
    pub(crate) styling: Styling,
    view: View,
    /// Whether rows may have been left out.
    chooses: bool,
    pour: Box<Pour>,
    pub(crate) report: Report,
}

type Cells = Vec<Cell<'static>>;
type Pour = dyn FnOnce(&Stop, &mut Take) -> io::Result<Tally>;

/// A request, as it applies to a table with certain columns.
struct Plan<'r> {
    request: &'r Request,
    tests: Vec<Test>,
    marks: Vec<Test>,
    /// The column that names the game of a row.
    game: Option<Spec>,
}

impl<'r> Plan<'r> {
    fn new(request: &'r Request, specs: &[Spec]) -> Result<Self, Error> {
        if let Some(clash) = request.clash() {
            return Err(Error::Invalid(clash.into()));
        }
        let (tests, marks) = (
            tests(&request.conditions, specs, "--where")?,
            tests(&request.marks, specs, "--mark")?,
        );
        Ok(Self { request, tests, marks, game: named(specs, "game") })
    }

    fn chooser<R: 'static>(
        &self,
        shown: &[Spec],
        label: Spec,
        cell_of: impl Fn(Spec) -> CellOf<R>,
    ) -> Chooser<R> {
        let marked = Choice::new(self.marks.clone(), &cell_of);
        let marker: Marker<R> = if self.marks.is_empty() {
            Box::new(|_| Some(false))
        } else {
            Box::new(move |row| marked.holds(row))
        };
        let game = || match self.game {
            Some(spec) => cell_of(spec),
            None => Box::new(|_: &R| Cell::Empty),
        };
        Chooser {
            shown: shown.iter().map(|&spec| cell_of(spec)).collect(),
            kept: Choice::new(self.tests.clone(), &cell_of),
            game: self.request.is_first.then(game),
            marker,
            gaps: if self.request.layout.is_some() { Gaps::Blanks } else { Gaps::Nothing },
            label: cell_of(label),
            complete_before: |_| None,
            shard: None,
        }
    }

    fn rows<R: 'static>(&self, header: &[&str], chooser: Chooser<R>, rows: Stream<R>) -> Rows {
        let chooses = self.request.chooses() && self.request.layout.is_none();
        let (layout, mark) = (self.request.layout, in_words(&self.marks));
        Rows {
            header: header.iter().map(ToString::to_string).collect(),
            least: if chooses { 0 } else { rows.size_hint().0 },
            styling: Styling { layout, mark, ..Styling::default() },
            view: self.request.view,
            chooses,
            pour: Box::new(move |stop, take| chooser.pour(rows, stop, take)),
            report: Report::default(),
        }
    }
}

impl Rows {
    /// Does the work, or its first part. A request that the table cannot meet is refused before that.
    pub(super) fn compute<K: TableKind>(
        mut kind: K,
        solver: &Solver,
        request: &Request,
    ) -> Result<Self, Error> {
        let (specs, refusal) = (written_specs::<K>(), |cause: &str| Error::Invalid(cause.into()));
        let (plan, game) = (Plan::new(request, &specs)?, kind.game());
        let spec = |name| named(&specs, name).expect("a kind shows its own columns");
        let mut shown: Vec<_> = kind.header().into_iter().map(spec).collect();
        let layout = request.layout.map(|layout| kind.lay_out(layout, solver)).transpose()?;
        layout.map(|layout| GridMaker::new(&kind.header(), layout, game.as_deref())).transpose()?;
        let mut numbering = None;
        if request.view == View::Sequence {
            numbering = kind.numbering().filter(|_| layout.is_none());
            let has_antidiagonals = layout.is_some() && K::LABEL == POSITION.name;
            if request.shard.is_some() || numbering.is_none() && !has_antidiagonals {
                return Err(refusal(NO_SEQUENCE));
            }
            let term = term_among(&shown).ok_or_else(|| refusal(NO_TERM));
            if numbering.is_some() {
                shown = if plan.tests.is_empty() { vec![term?] } else { Vec::new() };
            } else {
                term?;
            }
        }
        let mut chooser = plan.chooser(&shown, spec(K::LABEL), cell_of::<K>);
        chooser.complete_before = K::complete_before;
        if let Some(n) = numbering {
            chooser.shown.insert(0, Box::new(move |row| Cell::Number(n(row))));
            chooser.label = Box::new(move |row| Cell::Number(n(row)));
            chooser.gaps = if plan.tests.is_empty() { Gaps::Nothing } else { Gaps::Counted };
        }
        if let View::Prose { is_latex } = request.view {
            let prose = move |row: &K::Row| K::prose(row, is_latex).map_or(Cell::Empty, Cell::text);
            chooser.shown = vec![Box::new(prose)];
        }
        let mut mark = in_words(&plan.marks);
        if request.layout == Some(Layout::WrapPeriod) && plan.marks.is_empty() {
            chooser.marker = Box::new(|row| Some(K::is_exception(row)));
            mark = "exception".into();
        }
        let mut header: Vec<_> = shown.iter().map(|spec| spec.name).collect();
        let tested = plan.tests.iter().chain(&plan.marks).map(|test| test.spec);
        let (needed, tests) = (shown.iter().copied().chain(tested).collect(), &plan.tests[..]);
        let mut job = TableJob { solver, needed, request, tests, report: Report::default() };
        let mut keys = kind.keys(&mut job)?;
        if let Some(shard) = request.shard {
            let mut mark = JobMark::new(K::NAME, &specs, &shown, &kind.settings());
            if K::RELISTS {
                mark.enter(keys.map(|key| K::label(&key)), &solver.monitor)?;
                keys = kind.keys(&mut job)?;
            } else {
                let all: Vec<_> = keys.collect();
                mark.enter(all.iter().map(K::label), &solver.monitor)?;
                keys = Box::new(all.into_iter());
            }
            if job.report.is_list_cut {
                return Err(Error::Stopped);
            }
            keys = Box::new(shard.share(keys));
            chooser.shard = Some(Box::new(mark.of_rows(shard)));
            header.extend(MARKS);
        }
        let rows = plan.rows(&header, chooser, kind.rows(keys, &mut job)?);
        solver.flush_store()?;
        let expected =
            if rows.chooses { 0 } else { job.report.rows.try_into().unwrap_or(usize::MAX) };
        let styling = Styling { layout, game, mark, marked: Vec::new() };
        Ok(Self { least: rows.least.max(expected), styling, report: job.report, ..rows })
    }

    /// What the request makes of rows that have a cell for each of these columns.
    pub(crate) fn chosen(
        specs: &[Spec],
        rows: Stream<Cells>,
        request: &Request,
    ) -> Result<Self, Error> {
        let (plan, header) = (Plan::new(request, specs)?, specs.iter().map(|spec| spec.name));
        let header: Vec<_> = header.collect();
        request.layout.map(|layout| GridMaker::new(&header, layout, None)).transpose()?;
        if request.view == View::Sequence || request.shard.is_some() {
            return Err(Error::Invalid("this list is written only whole, as a table".into()));
        }
        let cell_of = |spec: Spec| -> CellOf<Cells> {
            let place = header.iter().position(|&name| name == spec.name).expect("it is a column");
            Box::new(move |row| row[place].clone())
        };
        Ok(plan.rows(&header, plan.chooser(specs, specs[0], cell_of), rows))
    }

    /// A table of no kind.
    pub(super) fn plain(header: Vec<String>, rows: Vec<Cells>, mut styling: Styling) -> Self {
        let (least, marked) = (rows.len(), std::mem::take(&mut styling.marked));
        let pour = move |stop: &Stop, take: &mut Take| {
            let mut tally = Tally::default();
            for (place, row) in rows.iter().enumerate() {
                tally.is_cut = place % 1024 == 1023 && stop.has_come();
                if tally.is_cut {
                    break;
                }
                (tally.taken, tally.has_unknown) =
                    (tally.taken + 1, tally.has_unknown || row.contains(&Cell::Unknown));
                take(row, marked.get(place) == Some(&true))?;
            }
            Ok(tally)
        };
        let (view, report) = Default::default();
        Self { header, least, styling, view, chooses: false, pour: Box::new(pour), report }
    }

    /// At the stop the table is cut short, and still finished.
    pub(crate) fn write(
        self,
        out: &mut dyn Write,
        format: Format,
        stop: &Stop,
    ) -> io::Result<Report> {
        if let View::Prose { is_latex } = self.view {
            let mut texts = Vec::new();
            let (report, _) = self.each(stop, &mut |cells, _| {
                let sentences = cells.iter().filter(|&cell| *cell != Cell::Empty);
                texts.extend(sentences.map(Cell::to_string));
                Ok(())
            })?;
            let text = if is_latex { latex_document(&texts.join("\n")) } else { texts.join("\n") };
            return out.write_all(text.as_bytes()).map(|()| report);
        }
        if let Some(layout) = self.styling.layout {
            let (maker, report) = self.laid_out(layout, stop)?;
            let grid = maker.finish_within_limits()?;
            return grid.write(out, format, &report.notes).map(|()| report);
        }
        let (names, keys) = (self.header.clone(), key_count(&self.header));
        let header: Vec<_> = names.iter().map(String::as_str).collect();
        let mut writer = TableWriter::new(out, format, &header)?;
        let (report, _) = self.each(stop, &mut |cells, is_marked| {
            writer.marked_row(cells, &|place| is_marked && place >= keys)
        })?;
        writer.finish(&report.notes).map(|()| report)
    }

    pub(super) fn laid_out(self, layout: Layout, stop: &Stop) -> io::Result<(GridMaker, Report)> {
        let mut maker = GridMaker::new(&self.header, layout, self.styling.game.as_deref())?;
        let (report, _) =
            self.each(stop, &mut |cells, is_marked| Ok(maker.add(cells, is_marked, None)?))?;
        Ok((maker, report))
    }

    /// Hands on the cells of each row. If there are conditions, it also returns how many rows came
    /// before the first that may be missing.
    pub(super) fn each(self, stop: &Stop, take: &mut Take) -> io::Result<(Report, Option<u64>)> {
        let (tally, mut report) = ((self.pour)(stop, take)?, self.report);
        let is_short = tally.is_cut || report.is_list_cut;
        let sure = tally.first_gap.as_ref().map_or(tally.taken, |&(taken, _)| taken);
        if let Some((_, gap)) = tally.first_gap.filter(|_| self.chooses) {
            // The rows that were cut off have not been counted.
            let count = if is_short { "later".into() } else { tally.undecided.to_string() };
            report.gap = Some(format!(
                "--where: the list is {gap}; {count} rows are left out because their cell is not known"
            ));
        }
        let flaw = match report.late.error.take() {
            Some(fault @ Error::Store(_)) => return Err(fault.into()),
            Some(error) => {
                Some(Flaw::Missing(format!("the table ends after {} rows: {error}", tally.taken)))
            }
            None if is_short && report.gap.is_none() => {
                let cause =
                    format!("the stop left time to write only the first {} rows", tally.taken);
                Some(Flaw::Missing(cause))
            }
            None => (tally.has_unknown || report.gap.is_some()).then_some(Flaw::Unknown),
        };
        report.flaw = report.flaw.or(flaw);
        Ok((report, self.chooses.then_some(sure)))
    }
}
