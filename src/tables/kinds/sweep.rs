//! The values of all positions of a vector game up to some heaps, read from one sweep.
//!
//! The table is that of [`Positions`], but no position is ever made, so a row costs only its text.

use std::rc::Rc;

use super::prelude::*;
use super::values::Positions;
use crate::engines::columns::Columns;
use crate::engines::vector::Table as Sheets;
use crate::formats::Grid;
use crate::rules::Rules;
use crate::rules::notation::Plane;
use crate::rules::vector::{Sizes, spell_sizes};
use crate::runtime::stop::Stopped;
use crate::solver::Solver;
use crate::tables::layout::{GridMaker, Layout};
use crate::tables::value_columns::with_values;
use crate::value::{Nimber, Outcome, Play};

/// The positions of a vector game or a tartan game up to a corner.
#[derive(Clone)]
pub(crate) struct Rectangle {
    pub(crate) rules: Rules,
    pub(crate) corner: Sizes,
}

impl Rectangle {
    /// Whether the list leaves out this position, since it has the same heaps swapped.
    fn leaves_out(&self) -> impl Fn(&Sizes) -> bool + use<> {
        let (is_mirrored, last) = (Plane::Game(self.rules.clone()).is_halved(), self.corner[1]);
        move |heaps| is_mirrored && heaps[1] < heaps[0] && heaps[0] <= last
    }

    /// Each position, with the last heap changing fastest.
    pub(crate) fn each(&self) -> impl Iterator<Item = Sizes> + use<> {
        let (corner, count, leaves_out) = (self.corner, self.rules.dimensions(), self.leaves_out());
        std::iter::successors(Some(Sizes::default()), move |&(mut heaps)| {
            let place = (0..count).rfind(|&place| heaps[place] < corner[place])?;
            heaps[place] += 1;
            heaps[place + 1..].fill(0);
            if leaves_out(&heaps) {
                heaps[1] = heaps[0];
            }
            Some(heaps)
        })
    }

    pub(crate) fn count(&self) -> u128 {
        let sides = self.corner.map(|last| u128::from(last) + 1);
        let short = if self.leaves_out()(&[1, 0, 0, 0]) { sides[0].min(sides[1]) } else { 0 };
        sides.into_iter().fold(1, u128::saturating_mul) - short * short.saturating_sub(1) / 2
    }

    pub(crate) fn name(&self, heaps: &Sizes) -> String {
        spell_sizes(self.rules.prefix(), &heaps[..self.rules.dimensions()])
    }

    /// The rows and the columns of its grid, if it has two sizes.
    pub(crate) fn extent(&self) -> Option<(u128, u128)> {
        let [rows, columns, ..] = self.corner.map(|last| u128::from(last) + 1);
        (self.rules.dimensions() == 2).then_some((rows, columns))
    }
}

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
}

type Member = (Rc<Rectangle>, Sizes);

impl TableKind for Sweep {
    const NAME: &str = Positions::NAME;
    const EXAMPLE: &str = Positions::EXAMPLE;
    const COLUMNS: &[Entry<Self::Row>] =
        &[entry(POSITION, |(member, _)| Cell::text(Self::label(member)))];
    const VALUES: Option<fn(&Self::Row) -> &Values> = Some(|(_, values)| values);
    const RELISTS: bool = true;

    type Key = Member;
    type Row = (Member, Values);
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

    fn label((rectangle, heaps): &Member) -> String {
        rectangle.name(heaps)
    }

    fn rows(self, keys: Stream<Member>, job: &mut TableJob) -> Result<Stream<Self::Row>, Error> {
        if let Some((play, unsure)) = self.losses {
            let mut lost = Values::default();
            lost.set_grundy(play, Nimber::ZERO);
            let values =
                move |heaps| if Some(heaps) == unsure { Values::default() } else { lost.clone() };
            return Ok(Box::new(keys.map(move |(all, heaps)| ((all, heaps), values(heaps)))));
        }
        let columns = Columns::of(&job.columns());
        let sheets = self.sheets(columns, job.solver)?;
        Ok(Box::new(keys.map(move |(all, heaps)| ((all, heaps), sheets.values(&heaps, columns)))))
    }

    fn ask(row: &StatedRow, check: &mut Check<()>) -> Result<Ticket, Error> {
        Positions::ask(row, check)
    }

    fn judge(row: &StatedRow, ticket: Ticket, check: &Check<()>) -> Result<Verdict, Error> {
        Positions::judge(row, ticket, check)
    }
}
