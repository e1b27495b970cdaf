//! Checks a sequence whose k-th term is the n of the k-th row that meets some conditions.

use crate::formats::Cell;
use crate::formats::input::{Fault, Field};
use crate::runtime::error::Error;
use crate::solver::Solver;
use crate::tables::condition::{Test, all_hold};
use crate::tables::filter::tests;
use crate::tables::findings::{Findings, Verdict};
use crate::tables::inquiry::Inquiry;
use crate::tables::kind::written_specs;
use crate::tables::kinds::{Census, census, values};
use crate::tables::series::Series;
use crate::tables::stated::{Hints, StatedTable};
use crate::tables::value_columns::value_specs;

/// The conditions of the hints, on the values of a series.
pub(super) fn tests_of(series: &Series, hints: &Hints) -> Result<Vec<Test>, Error> {
    let specs = if *series == Series::Censuses {
        written_specs::<Census>()
    } else {
        value_specs().collect()
    };
    let results: Vec<_> = specs.into_iter().filter(|spec| spec.is_result()).collect();
    tests(&hints.conditions, &results, "--where")
}

/// Each of the `terms` is k and the cell a(k). They are counted from 1, unless one has k = 0.
pub(super) fn check_selection(
    solver: &Solver,
    table: &StatedTable,
    terms: impl Iterator<Item = Result<(u64, Field), Fault>>,
) -> Result<Findings, Error> {
    let hints = &table.hints;
    let series =
        hints.series.as_ref().ok_or_else(|| table.sheet.fault("the table names no game"))?;
    let read = |term: Result<(u64, Field), Fault>| {
        let (k, field) = term?;
        let n = field.number()?;
        series.member(n).map_err(|cause| field.fault(cause))?;
        Ok((field.line, k, n))
    };
    let terms: Vec<_> = terms.map(read).collect::<Result<_, Fault>>()?;
    let first = u64::from(terms.iter().all(|term| term.1 > 0));
    let count = terms.iter().map(|term| (term.1 - first).saturating_add(1)).max().unwrap_or(0);
    let last = terms.iter().map(|term| term.2).max().unwrap_or(0);
    let (chosen, is_whole) = chosen(solver, series, hints, count, last)?;
    let mut findings = Findings { key: "k", ..Findings::default() };
    for (line, k, n) in terms {
        let computed = match usize::try_from(k - first).ok().and_then(|place| chosen.get(place)) {
            Some(&n) => Cell::Number(n),
            None if is_whole => Cell::text(format!("none up to {last}")),
            None => Cell::Unknown,
        };
        findings
            .add_row(line, Verdict::new(Cell::Number(k), vec![("n", Cell::Number(n), computed)]));
    }
    Ok(findings)
}

/// The first `count` of the n up to `last` whose rows meet the conditions; and false if a value
/// that is not known ended the list early.
fn chosen(
    solver: &Solver,
    series: &Series,
    hints: &Hints,
    count: u64,
    last: u64,
) -> Result<(Vec<u64>, bool), Error> {
    /// The rows are taken in batches that grow, so that one wild term does not set the work.
    const LARGEST_BATCH: u64 = 1 << 20;
    let tests = tests_of(series, hints)?;
    let (mut chosen, mut next, mut batch) = (Vec::new(), Some(hints.first()), 4);
    while let Some(first) = next.filter(|&first| first <= last && (chosen.len() as u64) < count) {
        let numbers = first..=last.min(first.saturating_add(batch));
        let mut inquiry = Inquiry::new(solver);
        for subject in numbers.clone().filter_map(|n| series.member(n).ok()) {
            inquiry.ask(subject, tests.iter().map(|test| test.spec));
        }
        inquiry.answer()?;
        for (ticket, n) in numbers.clone().enumerate() {
            let cell = |test: &Test| match series {
                Series::Censuses => census::found(test.spec, ticket, &inquiry),
                _ => values::found(test.spec, ticket, &inquiry).unwrap_or(Cell::Unknown),
            };
            match all_hold(&tests, tests.iter().map(cell)) {
                Some(holds) => chosen.extend(holds.then_some(n)),
                None => return Ok((chosen, false)),
            }
        }
        if solver.has_stopped() {
            return Ok((chosen, *numbers.end() == last));
        }
        (next, batch) = (numbers.end().checked_add(1), LARGEST_BATCH.min(2 * batch));
    }
    Ok((chosen, true))
}
