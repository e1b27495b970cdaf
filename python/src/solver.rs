//! The calls of `nimtab.Solver`. Its Python class gives them their defaults and their results' types.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use nimtab::{Budget, Column, Comparison, Filter, Parser, Play, Query, Values, VerifyOptions};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::call::Call;
use crate::cells::{self, Lists, lists_of_table};
use crate::errors::{Error, LimitError, MemoryLimitError, refusal, unreadable};
use crate::game::Games;
use crate::position::Position;
use crate::query::{game, query};
use crate::results::{Proof, Quotients};
use crate::rows::{Rows, Wanted, keys};
use crate::shown::{self, Styling};

type Given<'py> = Bound<'py, PyAny>;
/// The rows, those of misère play, the components, the faults, and the rows that were recomputed.
type Checked = (usize, usize, usize, Vec<(usize, String, String)>, usize);

/// The cells, the notes, why rows are missing, how many stand before the first that may be, and the styling.
type Held<'py> = (Lists<'py>, Vec<String>, Option<String>, Option<usize>, Styling);
/// The conditions of the rows, whether only a game's first is wanted, the conditions of the marks, and the layout.
type Request = (Vec<String>, bool, Vec<String>, Option<String>);

#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Solver {
    /// With the memory limit of the last call; `None` once it is closed.
    inner: Mutex<Option<Arc<nimtab::Solver>>>,
    memory_limit: u64,
    progress: Option<Py<PyAny>>,
    /// A call ends when this count changes.
    cancels: AtomicU64,
    /// A process that is forked has the solver without its threads.
    process: u32,
}

impl Solver {
    fn slot(&self) -> MutexGuard<'_, Option<Arc<nimtab::Solver>>> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn current(&self) -> PyResult<Arc<nimtab::Solver>> {
        self.slot().clone().ok_or_else(|| PyValueError::new_err("the solver is closed"))
    }

    /// The solver, with a memory limit that leaves out what Python holds now.
    fn limited(&self, bytes: u64) -> PyResult<nimtab::Solver> {
        if self.process != std::process::id() {
            return Err(Error::new_err("a Solver cannot be used after a fork: make a new one"));
        }
        let mut solver = self.current()?.within(&Budget::new());
        solver.set_own_memory_limit(bytes);
        Ok(solver)
    }

    fn call<'py>(&self, py: Python<'py>, time_limit: Option<f64>) -> PyResult<Call<'_, 'py>> {
        Call::new(py, time_limit, self.progress.as_ref(), &self.cancels)
    }

    fn run<T: Send>(
        &self,
        call: &mut Call,
        work: impl FnOnce(&nimtab::Solver) -> Result<T, nimtab::Error> + Send,
    ) -> PyResult<T> {
        let solver = Arc::new(self.limited(self.memory_limit)?);
        self.slot().iter_mut().for_each(|own| *own = Arc::clone(&solver));
        call.run(&solver, work)
    }

    /// Tells the bytes that a listing may still take.
    fn room(&self) -> PyResult<impl Fn() -> u64> {
        self.current()?;
        // Most calls list too little for the memory to matter, and it is dear to measure.
        let limited = OnceCell::new();
        Ok(move || {
            let solver = limited.get_or_init(|| self.limited(self.memory_limit).ok());
            solver.as_ref().map_or(u64::MAX, nimtab::Solver::room)
        })
    }

    fn prepare<'py>(
        &self,
        call: &mut Call<'_, 'py>,
        given: &[Given<'py>],
        wanted: Wanted,
    ) -> PyResult<Rows> {
        let mut rows = Rows::new(given.len());
        rows.prepare(call, &self.room()?, given, wanted).map(|()| rows)
    }

    /// For a call that has no partial result.
    fn whole_rows<'py>(&self, call: &mut Call<'_, 'py>, given: &[Given<'py>]) -> PyResult<Rows> {
        let rows = self.prepare(call, given, Wanted::AllPositions)?;
        if rows.unlisted.is_empty() { Ok(rows) } else { Err(refusal(nimtab::Error::Stopped)) }
    }

    /// The time that the solver leaves goes back to the rows that are not yet listed.
    fn solve_rows<'py>(
        &self,
        call: &mut Call<'_, 'py>,
        given: &[Given<'py>],
        columns: &[Column],
    ) -> PyResult<Rows> {
        let (mut rows, room) = (Rows::new(given.len()), self.room()?);
        loop {
            rows.prepare(call, &room, given, Wanted::Values(columns))?;
            let at_once = match &rows.positions[..] {
                [] => return Ok(rows),
                [only] => self.current()?.solve_at_once(only, columns).map(|values| vec![values]),
                _ => None,
            };
            let in_full = || self.run(call, |solver| solver.solve(&rows.positions, columns));
            let found = at_once.map_or_else(in_full, Ok)?;
            rows.fill(found);
            if rows.unlisted.is_empty() || call.deadline.is_none_or(|end| Instant::now() >= end) {
                return Ok(rows);
            }
        }
    }
}

fn table<'py>(
    py: Python<'py>,
    given: &[Given<'py>],
    rows: &Rows,
    columns: &[Column],
) -> PyResult<Lists<'py>> {
    let mut lists = rows.values.lists(py, columns, &rows.games)?;
    lists.insert(0, ("position".into(), keys(py, given)?));
    Ok(lists)
}

/// The cells of all columns, in the order of the fields of `nimtab.Values`.
fn row<'py>(py: Python<'py>, values: &Values, games: &Games) -> PyResult<Bound<'py, PyTuple>> {
    let cells = Column::ALL.iter().map(|&column| cells::cell(py, values, column, games));
    PyTuple::new(py, cells.collect::<PyResult<Vec<_>>>()?)
}

#[pymethods]
impl Solver {
    #[new]
    fn new(
        py: Python,
        threads: Option<usize>,
        store: Option<PathBuf>,
        memory_limit: Option<u64>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let memory_limit = memory_limit.unwrap_or(u64::MAX);
        let solver = py.detach(|| {
            let mut solver =
                threads.map_or_else(nimtab::Solver::new, nimtab::Solver::with_threads)?;
            store.iter().try_for_each(|folder| solver.open_store(folder))?;
            solver.set_own_memory_limit(memory_limit);
            Ok(solver)
        });
        let inner = Mutex::new(Some(solver.map_err(refusal)?.into()));
        Ok(Self { inner, memory_limit, progress, cancels: 0.into(), process: std::process::id() })
    }

    fn close(&self, py: Python) {
        let solver = self.slot().take();
        if self.process == std::process::id() {
            py.detach(|| drop(solver));
        } else {
            std::mem::forget(solver);
        }
    }

    fn cancel(&self) {
        self.cancels.fetch_add(1, Relaxed);
    }

    fn cancels(&self) -> u64 {
        self.cancels.load(Relaxed)
    }

    fn forget(&self, py: Python) -> PyResult<()> {
        let solver = self.current()?;
        py.detach(|| solver.forget());
        Ok(())
    }

    fn solve<'py>(
        &self,
        position: Given<'py>,
        columns: Vec<String>,
        time_limit: Option<f64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (py, columns) = (position.py(), cells::columns(columns)?);
        let rows = self.solve_rows(&mut self.call(py, time_limit)?, &[position], &columns)?;
        row(py, rows.values.first(), &rows.games)
    }

    /// With conditions, it also tells of each row whether it meets them.
    fn table<'py>(
        &self,
        py: Python<'py>,
        given: Vec<Given<'py>>,
        columns: Vec<String>,
        conditions: Vec<String>,
        time_limit: Option<f64>,
    ) -> PyResult<(Lists<'py>, Vec<Option<bool>>)> {
        let (columns, call) = (cells::columns(columns)?, &mut self.call(py, time_limit)?);
        let filter = Filter::new(&conditions).map_err(refusal)?;
        let rows = self.solve_rows(call, &given, &[columns.clone(), filter.columns()].concat())?;
        let kept = if conditions.is_empty() { Vec::new() } else { rows.values.kept_by(&filter) };
        Ok((table(py, &given, &rows, &columns)?, kept))
    }

    /// Any other table, by the name and the arguments of its query.
    fn query<'py>(
        &self,
        name: &str,
        arguments: Given<'py>,
        given: Vec<Given<'py>>,
        columns: Vec<String>,
        request: Request,
        time_limit: Option<f64>,
    ) -> PyResult<Held<'py>> {
        let (py, (conditions, is_first, marks, layout)) = (arguments.py(), request);
        let call = &mut self.call(py, time_limit)?;
        let Rows { positions, games: _held, .. } = self.whole_rows(call, &given)?;
        let mut query = query(name, &arguments, positions, columns)?;
        query =
            conditions.iter().map(String::as_str).try_fold(query, Query::only).map_err(refusal)?;
        query = marks.iter().map(String::as_str).try_fold(query, Query::mark).map_err(refusal)?;
        if is_first {
            query = query.first();
        }
        if let Some(layout) = layout {
            query = query.layout(shown::layout(&layout)?);
        }
        let table = self.run(call, |solver| solver.table(query))?;
        Ok((
            lists_of_table(py, &table)?,
            table.notes().into(),
            table.shortfall().map(Into::into),
            table.sure_rows(),
            shown::styling_of(&table),
        ))
    }

    /// The cells at fault, whether the table is confirmed, and how it was read.
    fn verify<'py>(
        &self,
        py: Python<'py>,
        text: &str,
        game_name: Option<&str>,
        time_limit: Option<f64>,
    ) -> PyResult<(Lists<'py>, bool, Vec<String>)> {
        let named =
            |name| VerifyOptions::new().named(name).map_err(|error| unreadable(name, None, &error));
        let options = game_name.map(named).transpose()?.unwrap_or_default();
        let found =
            self.run(&mut self.call(py, time_limit)?, |solver| solver.verify(text, &options))?;
        let unchecked = found.unchecked().iter().map(|what| format!("not checked: {what}"));
        Ok((
            lists_of_table(py, &found.table())?,
            found.is_confirmed(),
            found.notes().iter().cloned().chain(unchecked).collect(),
        ))
    }

    fn prove<'py>(
        &self,
        py: Python<'py>,
        given: Vec<Given<'py>>,
        columns: Vec<String>,
        time_limit: Option<f64>,
    ) -> PyResult<(Lists<'py>, Proof)> {
        let (columns, call) = (cells::columns(columns)?, &mut self.call(py, time_limit)?);
        let mut rows = self.prepare(call, &given, Wanted::Positions)?;
        rows.games.require_distinct_names()?;
        let proof = self.run(call, |solver| solver.prove(&rows.positions, &columns))?;
        rows.fill(proof.values().into());
        Ok((table(py, &given, &rows, &columns)?, Proof(proof.into())))
    }

    fn check<'py>(
        &self,
        py: Python<'py>,
        certificate: &str,
        given: Vec<Given<'py>>,
        time_limit: Option<f64>,
    ) -> PyResult<Checked> {
        let call = &mut self.call(py, time_limit)?;
        let Rows { games, .. } = self.whole_rows(call, &given)?;
        games.require_distinct_names()?;
        let parser = games.iter().fold(Parser::new(), |parser, own| parser.with(&own.get().rules));
        let found = self.run(call, |solver| solver.check(certificate, &parser))?;
        Ok((found.rows, found.misere_rows, found.components, found.faults, found.recomputed_rows))
    }

    fn explain<'py>(
        &self,
        position: Given<'py>,
        columns: Vec<String>,
        time_limit: Option<f64>,
    ) -> PyResult<(Bound<'py, PyTuple>, Lists<'py>, String)> {
        let (py, columns) = (position.py(), cells::columns(columns)?);
        let call = &mut self.call(py, time_limit)?;
        let Rows { positions, games, .. } = self.whole_rows(call, &[position])?;
        let why = self.run(call, |solver| solver.explain(&positions, &columns))?.remove(0);
        Ok((row(py, &why.values, &games)?, lists_of_table(py, &why.table())?, why.to_string()))
    }

    /// Whether they are equal, and a game that tells them apart.
    fn compare<'py>(
        &self,
        a: Given<'py>,
        b: Given<'py>,
        is_misere: bool,
        time_limit: Option<f64>,
    ) -> PyResult<(Option<bool>, Option<Position>)> {
        let (py, play) = (a.py(), if is_misere { Play::Misere } else { Play::Normal });
        let call = &mut self.call(py, time_limit)?;
        let Rows { positions, games, .. } = self.prepare(call, &[a, b], Wanted::AllPositions)?;
        let [a, b] = &positions[..] else { return Ok((None, None)) };
        Ok(match self.run(call, |solver| solver.compare(a, b, play))? {
            Comparison::Equal => (Some(true), None),
            Comparison::Apart(x) => (Some(false), Some(Position::found(py, &x, &games)?)),
            Comparison::Unequal => (Some(false), None),
            _ => (None, None),
        })
    }

    /// The array, and how many of its values are known.
    fn sequence<'py>(
        &self,
        py: Python<'py>,
        game_name: &str,
        max: u64,
        time_limit: Option<f64>,
    ) -> PyResult<(Bound<'py, PyArray1<i64>>, usize)> {
        /// So many values are copied between two looks for Ctrl-C.
        const CHUNK: usize = 1 << 24;
        let (game, call) = (game(game_name)?, &mut self.call(py, time_limit)?);
        // The array is the caller's, so only the machine's memory limits it.
        let (bytes, room) = (8 * (u128::from(max) + 1), self.limited(u64::MAX)?.room());
        if bytes > room.into() {
            return Err(MemoryLimitError::new_err(format!(
                "an array of the heaps 0 to {max} needs {bytes} bytes, and {room} are available: \
                 ask for less, or for a single heap with solve"
            )));
        }
        let sequence = self.run(call, |solver| solver.sequence(&game, max))?;
        let array = py.import("numpy")?.call_method1("empty", (max + 1, "int64"))?;
        let (array, mut known) = (array.cast_into::<PyArray1<i64>>()?, 0);
        for chunk in array.readwrite().as_slice_mut()?.chunks_mut(CHUNK) {
            call.check_interrupts()?;
            let count = py.detach(|| sequence.copy_to(known as u64, chunk));
            known += count;
            if count < chunk.len() {
                break;
            }
        }
        let last_known = if sequence.period().is_some() { max } else { sequence.computed_to() };
        if known as u64 <= max.min(last_known) {
            let cause = format!("the Grundy value of {game}:{known} is above {}", i64::MAX);
            return Err(LimitError::new_err(cause));
        }
        Ok((array, known))
    }

    fn quotient(
        &self,
        py: Python,
        game_name: &str,
        limit: Option<u64>,
        time_limit: Option<f64>,
    ) -> PyResult<Quotients> {
        let (games, call) = ([game(game_name)?], &mut self.call(py, time_limit)?);
        self.run(call, |solver| solver.quotients(&games, limit)).map(Quotients)
    }

    fn census_summary(
        &self,
        py: Python,
        spots: u64,
        time_limit: Option<f64>,
    ) -> PyResult<[u64; 5]> {
        let own = self.run(&mut self.call(py, time_limit)?, |own| own.census_summary(spots))?;
        Ok([own.components, own.game_trees, own.firm, own.fickle, own.wild])
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(self.slot().take());
        }
    }
}
