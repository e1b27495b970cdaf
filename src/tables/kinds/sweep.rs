//! The values of all positions of a vector game up to some heaps, read from one sweep.
//!
//! The table is that of [`Positions`], but no position is ever made, so a row costs only its text.

use std::iter::empty;
use std::rc::Rc;

use super::prelude::*;
use super::values::Positions;
use crate::engines::columns::Columns;
use crate::engines::vector::Table as Sheets;
use crate::formats::Grid;
use crate::rules::vector::Sizes;
use crate::runtime::stop::Stopped;
use crate::solver::Solver;
use crate::tables::kind::Choice;
use crate::tables::layout::{GridMaker, Layout};
use crate::tables::rectangle::Rectangle;
use crate::tables::value_columns::with_values;
use crate::value::{Nimber, Outcome, Play};

pub(crate) struct Sweep {
    rectangle: Rectangle,
    columns: Vec<Column>,
    /// If the keys are only the `P`-positions: in which kind of play, and the first that is not sure.
    losses: Option<(Play, Option<Sizes>)>,
}

impl Sweep {
    pub(crate) fn new(rectangle: Rectangle, columns: Vec<Column>) -> Self {
        Self { rectangle, columns, losses: None }
    }

    fn empty_sheets(&self, columns: Columns, solver: &Solver) -> Result<Sheets, Error> {
        let (Rectangle { rules, corner }, memory) = (&self.rectangle, solver.monitor.memory_limit);
        let name = || format!("all positions to {:.60}", self.rectangle.name(corner));
        Sheets::new(rules.vector().expect("it is swept"), corner, (columns, memory), name)
    }

    /// The sheets of these columns, as far as they come before a stop.
    fn sheets(&self, columns: Columns, solver: &Solver) -> Result<Sheets, Error> {
        let (corner, monitor) = (&self.rectangle.corner, &solver.monitor);
        let mut sheets = self.empty_sheets(columns, solver)?;
        let cells = sheets.lacking(corner, columns).map(|cells| cells as u64);
        monitor.begin("sweeping", "positions", cells);
        match sheets.fill(corner, columns, monitor) {
            Err(Stopped::Refused(error)) => return Err(*error),
            Err(stopped) => monitor.note(&stopped),
            Ok(()) => {}
        }
        Ok(sheets)
    }

    /// The kind of play, if only its `P`-positions are kept, and nothing is asked but their value 0.
    fn play_of_losses(job: &TableJob) -> Option<Play> {
        Play::BOTH.into_iter().filter(|_| job.request.layout.is_none()).find(|&play| {
            let own = [Column::outcome_in(play), Column::grundy_in(play)];
            let lost = own.into_iter().zip([Cell::text(Outcome::P.name()), Cell::Number(0)]);
            let is_asked = |(column, cell): (Column, Cell)| {
                let mut tests = job.tests.iter().filter(|test| test.spec.value == Some(column));
                tests.any(|test| test.only_cell() == Some(&cell))
            };
            job.columns().iter().all(|column| own.contains(column))
                && lost.into_iter().any(is_asked)
        })
    }

    /// The `P`-positions in order. After a stop they end at the first heap whose positions are not all
    /// known, with one of those.
    fn find_losses(&mut self, play: Play, job: &mut TableJob) -> Result<Vec<Sizes>, Error> {
        let (columns, corner) = (Columns::of(&[Column::outcome_in(play)]), self.rectangle.corner);
        let (sheets, leaves_out) = (self.sheets(columns, job.solver)?, self.rectangle.leaves_out());
        let is_known =
            |first| sheets.lacking(&[first, corner[1], corner[2], corner[3]], columns) == Some(0);
        let (mut end, mut beyond) = (0, corner[0] + 1);
        while end < beyond {
            let middle = end.midpoint(beyond);
            if is_known(middle) { end = middle + 1 } else { beyond = middle }
        }
        let is_listed = |heaps: &Sizes| {
            heaps[0] < end
                && heaps.iter().zip(&corner).all(|(n, last)| n <= last)
                && !leaves_out(heaps)
        };
        let count = sheets.losses(play).filter(is_listed).count();
        job.solver.require_room(count / 4)?;
        let mut losses: Vec<_> = sheets.losses(play).filter(is_listed).collect();
        losses.sort_unstable();
        let unsure =
            [[end, 0, 0, 0], [end, end, 0, 0]].into_iter().find(|heaps| !leaves_out(heaps));
        let unsure = unsure.filter(|_| end <= corner[0]);
        (self.losses, job.report.is_list_cut) = (Some((play, unsure)), unsure.is_some());
        losses.extend(unsure);
        Ok(losses)
    }

    fn members(&mut self, job: &mut TableJob) -> Result<Stream<Member>, Error> {
        let rectangle = Rc::new(self.rectangle.clone());
        let member = move |heaps| (Rc::clone(&rectangle), heaps);
        if let Some(play) = Self::play_of_losses(job) {
            return Ok(Box::new(self.find_losses(play, job)?.into_iter().map(member)));
        }
        // A shard lists all keys, so what is too large is refused before that.
        self.empty_sheets(Columns::of(&job.columns()), job.solver)?;
        let rows = self.rectangle.count().try_into().ok();
        job.report.rows = rows.filter(|_| job.request.shard.is_none()).unwrap_or(0);
        Ok(Box::new(self.rectangle.each().map(member)))
    }

    fn rows_of(&self, keys: Stream<Member>, job: &mut TableJob) -> Result<Stream<Row>, Error> {
        if let Some((play, unsure)) = self.losses {
            let mut lost = Values::default();
            lost.set_grundy(play, Nimber::ZERO);
            let values =
                move |heaps| if Some(heaps) == unsure { Values::default() } else { lost.clone() };
            return Ok(Box::new(keys.map(move |(all, heaps)| ((all, heaps), values(heaps)))));
        }
        let columns = Columns::of(&job.columns());
        let sheets = self.sheets(columns, job.solver)?;
        let last = self.rectangle.rules.dimensions() - 1;
        Ok(Box::new(keys.map(move |(all, heaps)| {
            sheets.prefetch(&std::array::from_fn(|at| heaps[at] + if at == last { 4 } else { 0 }));
            ((all, heaps), sheets.values(&heaps, columns))
        })))
    }

    /// The first row that meets the conditions or may do so, after the one before it. The rectangle
    /// grows as its list does, by doubling, so little is swept past that row.
    fn first_row(&self, job: &mut TableJob) -> Result<Stream<Row>, Error> {
        let (choice, whole) =
            (Choice::new(job.tests.into(), cell_of::<Self>), self.rectangle.corner);
        let mut part = Self::new(self.rectangle.clone(), Vec::new());
        part.rectangle.corner = Sizes::default();
        loop {
            let (keys, mut before) = (part.members(job)?, None);
            for row in part.rows_of(keys, job)? {
                match choice.holds(&row) {
                    Some(false) => before = Some(row),
                    holds => {
                        job.report.is_list_cut &= holds.is_none();
                        return Ok(Box::new(before.into_iter().chain([row])));
                    }
                }
            }
            let corner = &mut part.rectangle.corner;
            let Some(place) = (0..whole.len()).rfind(|&at| corner[at] < whole[at]) else {
                return Ok(Box::new(empty()));
            };
            corner[place] = whole[place].min(corner[place].saturating_mul(2) | 1);
        }
    }
}

type Member = (Rc<Rectangle>, Sizes);
type Row = (Member, Values);

impl TableKind for Sweep {
    const NAME: &str = Positions::NAME;
    const EXAMPLE: &str = Positions::EXAMPLE;
    const COLUMNS: &[Entry<Self::Row>] =
        &[entry(POSITION, |(member, _)| Cell::text(Self::label(member)))];
    const VALUES: Option<fn(&Self::Row) -> &Values> = Some(|(_, values)| values);
    const RELISTS: bool = true;

    type Key = Member;
    type Row = Row;
    type Memo = ();

    fn header(&self) -> Vec<&'static str> {
        with_values(&[POSITION.name], &self.columns)
    }

    fn lay_out(&mut self, layout: Layout, _: &Solver) -> Result<Layout, Error> {
        let extent = self.rectangle.extent().filter(|_| layout == Layout::Grid);
        let (rows, columns) = extent.ok_or_else(|| GridMaker::refusal(layout))?;
        Grid::require_size(rows, columns).map(|()| layout)
    }

    fn keys(&mut self, job: &mut TableJob) -> Result<Stream<Member>, Error> {
        if job.request.is_first { Ok(Box::new(empty())) } else { self.members(job) }
    }

    fn label((rectangle, heaps): &Member) -> String {
        rectangle.name(heaps)
    }

    fn rows(self, keys: Stream<Member>, job: &mut TableJob) -> Result<Stream<Row>, Error> {
        if job.request.is_first { self.first_row(job) } else { self.rows_of(keys, job) }
    }

    fn ask(row: &StatedRow, check: &mut Check<()>) -> Result<Ticket, Error> {
        Positions::ask(row, check)
    }

    fn judge(row: &StatedRow, ticket: Ticket, check: &Check<()>) -> Result<Verdict, Error> {
        Positions::judge(row, ticket, check)
    }
}
