//! The values of games' heaps: the table of `heaps` and `strips`. Any numbered sequence is read as one.

use std::collections::BTreeMap;
use std::ops::{Bound, RangeBounds, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

use super::prelude::*;
use super::values;
use crate::engines::columns::Columns;
use crate::formats::Grid;
use crate::heaps::sequence::{Period, Sequence, SparseSpace};
use crate::rules::heap::HeapGame;
use crate::rules::notation::Games;
use crate::solver::{Budget, Extra, Solver};
use crate::tables::condition::Test;
use crate::tables::heap_rows::{HeapRow, HeapWork};
use crate::tables::kind::Choice;
use crate::tables::layout::{GridMaker, Layout};

/// A column that a table of heaps can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HeapColumn {
    /// A value of the heap as a position.
    Value(Column),
    /// Whether its Grundy value is above that of every smaller heap.
    Record,
    /// Whether it is rare in the sparse space of the heaps up to the table's last.
    Rare,
}

impl HeapColumn {
    /// Every column.
    pub fn all() -> impl Iterator<Item = Self> {
        Column::ALL.iter().copied().map(Self::Value).chain([Self::Record, Self::Rare])
    }

    /// The column's name in a header and in `--columns`.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Value(column) => column.name(),
            Self::Record => "record",
            Self::Rare => "rare",
        }
    }
}

impl From<Column> for HeapColumn {
    fn from(column: Column) -> Self {
        Self::Value(column)
    }
}

pub(crate) struct Heaps {
    games: Games,
    min: u64,
    /// A table that is wrapped by its period may leave its end to that.
    max: Option<u64>,
    columns: Vec<HeapColumn>,
    /// The period by which it is wrapped, with the sequence that has proved it.
    wrapped: Option<(Period, Sequence)>,
}

impl Query {
    /// The table of `nimtab heaps`: the size `n` of each heap and its values, after its `game` unless
    /// there is just one. Only [`Layout::WrapPeriod`] takes sizes without an end.
    pub fn heaps(
        games: impl Into<Games>,
        sizes: impl RangeBounds<u64>,
        columns: &[impl Into<HeapColumn> + Copy],
    ) -> Self {
        let min = match sizes.start_bound() {
            Bound::Included(&min) => min,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let (min, max) = match sizes.end_bound() {
            Bound::Included(&max) => (min, Some(max)),
            Bound::Excluded(&end) => (min.max(u64::from(end == 0)), Some(end.saturating_sub(1))),
            Bound::Unbounded => (min, None),
        };
        let columns = columns.iter().map(|&column| column.into()).collect();
        Self::of(Heaps { games: games.into(), min, max, columns, wrapped: None })
    }
}

impl Solver {
    /// The whole table of [`Query::heaps`].
    ///
    /// # Errors
    /// As [`table`](Self::table), and [`Error::Stopped`] if a stop leaves out rows.
    pub fn heap_table(
        &self,
        game: &HeapGame,
        sizes: RangeInclusive<u64>,
        columns: &[Column],
    ) -> Result<Table, Error> {
        self.whole_table(Query::heaps(game.clone(), sizes, columns))
    }
}

const GAME: ColumnSpec =
    ColumnSpec { name: "game", ..CODE.aliases(&["code"]).role(Role::Qualifier) };
const RECORD: ColumnSpec = result(HeapColumn::Record.name(), Words(&ANSWERS)).axis("Record");
const RARE: ColumnSpec = result(HeapColumn::Rare.name(), Words(&ANSWERS)).axis("Rare heap");
const ANSWERS: [&str; 2] = ["no", "yes"];

fn answer(answer: Option<bool>) -> Cell<'static> {
    answer.map_or(Cell::Unknown, |answer| Cell::text(ANSWERS[usize::from(answer)]))
}

fn require_sparse_space(game: &HeapGame) -> Result<(), Error> {
    let cause = || {
        format!(
            "only octal games, finite subtraction sets and Grundy's game have a sparse space and rare \
         heaps, and {:.60} is none of them",
            game.to_string()
        )
    };
    if game.is_basic() { Ok(()) } else { Err(Error::Invalid(cause())) }
}

impl Heaps {
    fn sizes(&self) -> Result<RangeInclusive<u64>, Error> {
        let no_end = || Error::Invalid("give --max: only --wrap period ends by itself".into());
        Ok(self.min..=self.max.ok_or_else(no_end)?)
    }

    /// The heaps of each game.
    fn length(&self) -> Result<u128, Error> {
        Ok((u128::from(*self.sizes()?.end()) + 1).saturating_sub(self.min.into()))
    }

    /// The period gets the heaps that are asked for, and then a search of fixed length.
    fn prove_period(&mut self, solver: &Solver) -> Result<u64, Error> {
        let game = self.games.single().ok_or_else(|| GridMaker::refusal(Layout::WrapPeriod))?;
        if !self
            .columns
            .iter()
            .all(|&column| Column::NORMAL.iter().any(|&normal| column == normal.into()))
        {
            let cause = "the period is proved only for grundy and outcome; give --wrap its length";
            return Err(Error::Invalid(format!("--wrap period: {cause}")));
        }
        Grid::require_size(self.max.map_or(0, |max| max.saturating_sub(self.min)).into(), 1)?;
        for limit in self.max.into_iter().chain([u64::MAX]) {
            let sequence = match solver.sequence(game, limit) {
                Err(Error::Memory(_) | Error::Limit(_)) => continue,
                found => found?,
            };
            if let Some(mut period) = sequence.period() {
                // With a saltus the outcomes repeat one period later, when no value is 0 any more.
                if period.saltus > 0 && !self.columns.contains(&Column::Grundy.into()) {
                    period = Period::plain(period.length, period.preperiod + period.length);
                }
                let Period { length, preperiod, .. } = period;
                let end = || {
                    preperiod
                        .max(self.min)
                        .checked_next_multiple_of(length)?
                        .checked_add(length - 1)
                };
                (self.max, self.wrapped) =
                    (self.max.or(end()).or(Some(u64::MAX)), Some((period, sequence)));
                return Ok(length);
            }
        }
        Err(if solver.has_stopped() {
            Error::Stopped
        } else {
            Error::Invalid(format!(
                "--wrap period: no period of {:.60} is proved by a short search; give --wrap the length \
                 of a row, or a --max that reaches the computed_to of `nimtab period`",
                game.to_string()
            ))
        })
    }

    /// Whether a heap's cell is not the one that the period would give it.
    fn exceptions(&mut self) -> Option<impl Fn(u64) -> bool + use<>> {
        let (Period { length, preperiod, saltus }, sequence) = self.wrapped.take()?;
        let shows_values = self.columns.contains(&Column::Grundy.into());
        let cell = move |value: i128| if shows_values { value } else { i128::from(value == 0) };
        Some(move |heap: u64| {
            let periods = preperiod.saturating_sub(heap).div_ceil(length);
            let [own, later] = [heap, heap + periods * length]
                .map(|heap| sequence.grundy(heap).map_or(0, i128::from));
            cell(own) != cell(later - i128::from(periods * saltus))
        })
    }
}

/// What the check of a file needs for its rare heaps: each game's largest heap, and then its space.
#[derive(Default)]
pub(crate) struct Spaces(BTreeMap<HeapGame, (u64, Option<SparseSpace>)>);

impl TableKind for Heaps {
    const NAME: &str = "heaps";
    const EXAMPLE: &str = "strips --max 30 --columns outcome,grundy,nim_values,record";
    const COLUMNS: &[Entry<HeapRow>] = &[
        entry(index("n").aliases(&["heap", "size", "heap_size"]), |row| row.size.into()),
        entry(GAME, |row| {
            row.game.as_deref().map_or(Cell::Empty, |name| Cell::text(name.to_owned()))
        }),
        entry(RECORD, |row| answer(row.is_record)),
        entry(RARE, |row| answer(row.is_rare)),
    ];
    const VALUES: Option<fn(&HeapRow) -> &Values> = Some(|row| &row.values);
    const RELISTS: bool = true;

    /// The game is there if the table names it.
    type Key = (Option<Rc<str>>, u64);
    type Row = HeapRow;
    type Memo = Spaces;

    fn header(&self) -> Vec<&'static str> {
        let keys =
            self.games.single().is_none().then_some(GAME.name).into_iter().chain([Self::LABEL]);
        keys.chain(self.columns.iter().map(|column| column.name())).collect()
    }

    fn settings(&self) -> String {
        self.games.to_string()
    }

    fn lay_out(&mut self, layout: Layout, solver: &Solver) -> Result<Layout, Error> {
        let layout = if layout == Layout::WrapPeriod {
            Layout::Wrap(self.prove_period(solver)?)
        } else {
            layout
        };
        let (rows, columns) = match layout {
            Layout::Wrap(length @ 1..) => (self.length()?.div_ceil(length.into()), length.into()),
            _ => (self.games.count().into(), self.length()?),
        };
        Grid::require_size(rows, columns).map(|()| layout)
    }

    fn game(&self) -> Option<String> {
        self.games.single().map(HeapGame::to_string)
    }

    fn is_exception(row: &HeapRow) -> bool {
        row.is_exception
    }

    fn keys(&mut self, job: &mut TableJob) -> Result<Stream<Self::Key>, Error> {
        const MOST_SHARED: u128 = 1 << 32;
        let rows = self.length()?.saturating_mul(self.games.count().into());
        if job.request.shard.is_some() && rows > MOST_SHARED {
            let cause =
                format!("--shard: this table has {rows} rows, and the most is {MOST_SHARED}");
            return Err(Error::Limit(cause));
        }
        job.report.rows =
            if job.request.shard.is_none() { rows.try_into().unwrap_or(u64::MAX) } else { 0 };
        let (sizes, is_named) = (self.sizes()?, self.games.single().is_none());
        Ok(Box::new(self.games.each().flat_map(move |game| {
            let name = is_named.then(|| game.to_string().into());
            sizes.clone().map(move |size| (Option::clone(&name), size))
        })))
    }

    fn label((game, size): &Self::Key) -> String {
        game.as_ref().map_or_else(|| size.to_string(), |game| format!("{game}:{size}"))
    }

    /// A heap rests on the smaller ones, so even a shard computes them all.
    fn rows(mut self, _: Stream<Self::Key>, job: &mut TableJob) -> Result<Stream<HeapRow>, Error> {
        let (columns, (mut min, mut max)) = (job.columns(), self.sizes()?.into_inner());
        let space_to = job.needs(RARE.name).then_some(max);
        for game in self.games.named() {
            space_to.map_or(Ok(()), |_| require_sparse_space(game))?;
            if Columns::of(&columns).need_misere_play() {
                game.require_misere_play()?;
            }
        }
        // A layout has a place for each row, also for one that is not chosen.
        let tests = job.tests.iter().filter(|_| job.request.layout.is_none()).cloned();
        let (of_size, others): (Vec<_>, Vec<_>) =
            tests.partition(|test| test.spec.name == Self::LABEL);
        for range in of_size.iter().map(Test::range) {
            (min, max) = (min.max(*range.start()), max.min(*range.end()));
        }
        let choice = |tests| Choice::new(tests, cell_of::<Self>);
        let work = HeapWork {
            solver: job.solver.within(&Budget::new()),
            sizes: min..=max,
            columns,
            names_games: job.needs(GAME.name) || self.games.single().is_none(),
            needs_records: job.needs(RECORD.name),
            space_to,
            sieve: (!others.is_empty()).then(|| Arc::new(choice(others))),
            first: job.request.is_first.then(|| choice(job.tests.into())),
            late: Rc::clone(&job.report.late),
        };
        let rows = job.streamed(work.rows(&self.games))?;
        Ok(match (job.request.shard, self.exceptions()) {
            (Some(shard), _) => Box::new(shard.share(rows)),
            (_, Some(differs)) => {
                Box::new(rows.map(move |row| HeapRow { is_exception: differs(row.size), ..row }))
            }
            _ => rows,
        })
    }

    fn numbering(&self) -> Option<fn(&HeapRow) -> u64> {
        self.games.single().and(Some(|row| row.size))
    }

    fn complete_before(row: &HeapRow) -> Option<String> {
        match &row.game {
            Some(game) if row.is_first => Some(format!("complete before the game {game:.60}")),
            Some(game) => Some(format!("complete to heap {} of {game:.60}", row.size - 1)),
            None => (!row.is_first).then(|| format!("complete to heap {}", row.size - 1)),
        }
    }

    fn ask(row: &StatedRow, check: &mut Check<Spaces>) -> Result<Ticket, Error> {
        let (table, n) = (check.table, check.table.index(row)?);
        let subject = match &table.hints.series {
            _ if !table.needs_series() => Subject::Heap(read_game(table.key(row, GAME.name)?)?, n),
            Some(series) => table.member(series, row)?,
            None => return Err(table.sheet.fault("the table names no game").into()),
        };
        let own =
            || row.known().filter(|claim| [RECORD.name, RARE.name].contains(&claim.spec.name));
        for claim in own() {
            let field = &row.fields[claim.place];
            let Subject::Heap(game, _) = &subject else {
                return Err(field
                    .fault(format!("only a heap has the column {}", claim.spec.name))
                    .into());
            };
            if claim.spec.name == RARE.name {
                require_sparse_space(game).map_err(|refusal| field.fault(refusal.to_string()))?;
                let largest = &mut check.memo.0.entry(game.clone()).or_default().0;
                *largest = check.inquiry.limit.unwrap_or(n.max(*largest));
            }
        }
        let ticket = values::ask(subject, row, check)?;
        if own().next().is_some() {
            check.inquiry.scan(ticket);
        }
        Ok(ticket)
    }

    fn prepare(
        Check { inquiry, memo: Spaces(spaces), .. }: &mut Check<Spaces>,
    ) -> Result<(), Error> {
        if spaces.is_empty() {
            return Ok(());
        }
        let games: Vec<_> = spaces.iter().map(|(game, &(largest, _))| (game, largest)).collect();
        let found = inquiry.solver.periods(&games, Extra::SparseSpace)?;
        spaces.values_mut().zip(found).for_each(|((_, space), row)| *space = row.space);
        if inquiry.limit.is_none() {
            inquiry.notes.push(
                "`rare` is judged by the sparse space of the heaps up to a game's last row; --limit N \
                 gives the --max of a table that ends before it".into(),
            );
        }
        Ok(())
    }

    fn judge(row: &StatedRow, ticket: Ticket, check: &Check<Spaces>) -> Result<Verdict, Error> {
        let (mut cells, heap) =
            (values::judge(row, ticket, &check.inquiry)?, check.inquiry.scanned(ticket));
        let is_rare = || {
            let Subject::Heap(game, _) = check.inquiry.subject(ticket) else { return None };
            Some(check.memo.0.get(game)?.1?.is_rare(heap?.size, heap?.grundy))
        };
        cells.extend(row.claims.iter().filter_map(|claim| match claim.spec.name {
            name if name == RECORD.name => {
                Some(claim.beside(answer(heap.map(|heap| heap.is_record))))
            }
            name if name == RARE.name => Some(claim.beside(answer(is_rare()))),
            _ => None,
        }));
        Ok(Verdict::new(Cell::Number(check.table.index(row)?), cells))
    }

    fn across(_: &StatedTable, _: bool) -> Across {
        Across::Heaps
    }
}
