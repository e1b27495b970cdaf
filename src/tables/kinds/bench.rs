//! The solvers' speed on fixed workloads and on a user's positions: the table of `bench`.

use std::collections::HashMap;

use super::prelude::*;
use crate::engines::columns::Columns;
use crate::formats::input::{Fault, Field};
use crate::rules::Position;
use crate::tables::timing::{Timing, time};
use crate::tables::workloads::{WORKLOADS, Workload};

pub(crate) struct Bench {
    workloads: Vec<Workload>,
    threads: Vec<usize>,
}

/// A workload with its number of threads.
type Run = (Workload, usize);
/// With its timing, unless a limit stopped it.
type Timed = (Run, Option<Timing>);

impl Query {
    /// The table of `nimtab bench`: the workloads with these names, and then these columns of each
    /// position by itself; or with neither, all workloads. Each runs on each of these numbers of
    /// threads, or with none on the solver's.
    ///
    /// # Errors
    /// If a name is that of no workload.
    pub fn bench(
        names: &[&str],
        (positions, columns): (Vec<Position>, &[Column]),
        threads: &[usize],
    ) -> Result<Self, Error> {
        let positions = positions.into_iter().map(|position| (position.to_string(), position));
        Self::bench_named(names, (positions.collect(), columns), threads)
    }

    /// The same with the text of each position.
    pub(crate) fn bench_named(
        names: &[&str],
        (positions, columns): (Vec<(String, Position)>, &[Column]),
        threads: &[usize],
    ) -> Result<Self, Error> {
        if let Some(name) = names.iter().find(|name| Workload::named(name).is_none()) {
            let known = WORKLOADS.each_ref().map(|workload| &workload.name[..]).join(", ");
            return Err(Error::Invalid(format!("there is no workload `{name}`, but only {known}")));
        }
        let has_all = names.is_empty() && positions.is_empty();
        let fixed =
            WORKLOADS.iter().filter(|workload| has_all || names.contains(&&workload.name[..]));
        let given = positions
            .into_iter()
            .map(|(name, position)| Workload::of_position(name, position, Columns::of(columns)));
        Ok(Self::of(Bench {
            workloads: fixed.cloned().chain(given).collect(),
            threads: threads.into(),
        }))
    }
}

const WORKLOAD: ColumnSpec =
    key("workload", |field| Workload::named(&field.text).is_some() || field.is_position());

const fn measure(name: &'static str, axis: &'static str) -> ColumnSpec {
    remark(name, Content::Number).axis(axis)
}

fn cell((_, timing): &Timed, figure: fn(&Timing) -> Cell<'static>) -> Cell<'static> {
    timing.as_ref().map_or(Cell::Unknown, figure)
}

fn read_seconds(field: &Field) -> Result<Cell<'static>, Fault> {
    let (whole, decimals) = field.text.split_once(['.', ',']).unwrap_or((&field.text, ""));
    let thousandths = format!("{whole}{decimals:0<3}").parse().ok().filter(|_| decimals.len() <= 3);
    thousandths.map(Cell::Thousandths).ok_or_else(|| field.expected("seconds such as 1.250"))
}

/// The name of a row's workload; and if that is a position, the columns that its checksum is of.
fn stated_run(row: &StatedRow, table: &StatedTable) -> Result<(String, Option<Columns>), Fault> {
    let name = table.label(row)?.text.clone();
    let checksum = row.stated("checksum").filter(|_| Workload::named(&name).is_none());
    Ok((name, checksum.and_then(|checksum| Workload::columns_in(&checksum.to_string()))))
}

impl TableKind for Bench {
    const NAME: &str = "bench";
    const EXAMPLE: &str = "bench periods --threads 1,2";
    const COLUMNS: &[Entry<Timed>] = &[
        entry(WORKLOAD.axis("Workload"), |((workload, _), _)| Cell::text(workload.name.clone())),
        entry(measure("threads", ""), |&((_, threads), _)| Cell::Number(threads as u64)),
        entry(measure("positions", "Positions"), |row| cell(row, |timing| timing.positions.into())),
        entry(remark("seconds", Other(read_seconds)), |row| {
            cell(row, |timing| Cell::Thousandths(timing.micros / 1000))
        }),
        entry(measure("positions_per_second", "Positions per second").axis_rank(0), |row| {
            cell(row, |run| Cell::Number(run.positions.saturating_mul(1_000_000) / run.micros))
        }),
        entry(measure("peak_memory_bytes", "Peak memory in bytes"), |row| {
            cell(row, |timing| timing.peak_bytes.into())
        }),
        entry(result("checksum", Text), |row| cell(row, |timing| Cell::of(&timing.checksum))),
    ];
    const KNOWN_BY: &[&[&str]] = &[&["checksum"]];

    type Key = Run;
    type Row = Timed;
    /// The checksum of each workload that has been run.
    type Memo = HashMap<(String, Option<Columns>), Option<String>>;

    fn keys(&mut self, job: &mut TableJob) -> Result<Stream<Run>, Error> {
        let threads =
            if self.threads.is_empty() { vec![job.solver.threads()] } else { self.threads.clone() };
        // A number of threads that cannot be had is refused before any work.
        threads.iter().try_for_each(|&threads| job.solver.afresh(threads).map(drop))?;
        let runs = |workload: &Workload| {
            threads.iter().map(|&count| (workload.clone(), count)).collect::<Vec<_>>()
        };
        Ok(Box::new(self.workloads.iter().flat_map(runs).collect::<Vec<_>>().into_iter()))
    }

    fn label((workload, _): &Run) -> String {
        workload.name.to_string()
    }

    fn rows(self, keys: Stream<Run>, job: &mut TableJob) -> Result<Stream<Timed>, Error> {
        let (monitor, runs, mut rows) = (&job.solver.monitor, keys.collect::<Vec<_>>(), Vec::new());
        monitor.begin("timing", "workloads", Some(runs.len() as u64));
        for (workload, threads) in runs {
            monitor.work_on(&|| workload.name.to_string());
            let is_late = !rows.is_empty() && job.solver.has_stopped();
            let timing = if is_late { None } else { time(&workload, job.solver.afresh(threads)?)? };
            rows.push(((workload, threads), timing));
            monitor.advance(1);
        }
        Ok(Box::new(rows.into_iter()))
    }

    fn ask(row: &StatedRow, check: &mut Check<Self::Memo>) -> Result<Ticket, Error> {
        let (name, run) = (check.table.label(row)?, stated_run(row, check.table)?);
        let workload = match Workload::named(&name.text) {
            Some(workload) => workload.clone(),
            None if name.position(&check.table.hints.parser).is_err() && !name.is_position() => {
                return Err(name
                    .fault("there is no such workload, and this is no position")
                    .into());
            }
            None => Workload::of_position(
                run.0.clone(),
                name.position(&check.table.hints.parser)?,
                run.1.unwrap_or_default(),
            ),
        };
        if row.known().next().is_some() && !check.memo.contains_key(&run) {
            check.memo.insert(run, workload.results(check.inquiry.solver)?.checksum());
        }
        Ok(0)
    }

    fn judge(row: &StatedRow, _: Ticket, check: &Check<Self::Memo>) -> Result<Verdict, Error> {
        let found = check.memo.get(&stated_run(row, check.table)?);
        let checksum = found.cloned().flatten().map_or(Cell::Unknown, Cell::text);
        let cells = row.claims.iter().map(|claim| claim.beside(checksum.clone()));
        Ok(Verdict::new(check.table.label_cell(row)?, cells.collect()))
    }
}
