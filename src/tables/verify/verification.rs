//! Verifies a table of any kind.

use super::guess::{guess, listed_kind, refuse_later_start, relist};
use super::options::VerifyOptions;
use super::plane::fitting_plane;
use super::selection::{check_selection, tests_of};
use crate::formats::input;
use crate::rules::heap::HeapGame;
use crate::runtime::error::Error;
use crate::solver::Solver;
use crate::tables::condition::in_words;
use crate::tables::findings::{Discrepancy, Findings};
use crate::tables::held::Table;
use crate::tables::inquiry::Inquiry;
use crate::tables::kind::TableKind;
use crate::tables::kinds::Review;
use crate::tables::list;
use crate::tables::series::Series;
use crate::tables::stated::{Hints, StatedTable};

/// What [`Solver::verify`] found. Each row that states a value agrees, differs or was not reached.
#[derive(Clone, Debug)]
pub struct Verification {
    findings: Findings,
    rests_on_store: bool,
}

impl Solver {
    /// Recomputes every value that a table states. The table may be in any format that
    /// `nimtab verify` reads, and messages name the options by that command's flags. A certificate
    /// goes to [`check`](Self::check). Nothing is taken from a store, or from what the solver
    /// remembers of one, unless the options [trust it](VerifyOptions::trust_store).
    ///
    /// ```
    /// use nimtab::{Solver, VerifyOptions};
    ///
    /// let options = VerifyOptions::new().game("0.137".parse()?);
    /// let found = Solver::new()?.verify("heap,nimber\n3,2\n4,1\n", &options)?;
    /// assert_eq!((found.rows(), found.differing()), (2, 1));
    /// let cell = &found.discrepancies()[0];
    /// assert_eq!((cell.line(), cell.computed().as_deref()), (3, Some("0")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a line cannot be read, if nothing says what the rows are about, or if a row is past a
    /// limit. A false value is no error.
    pub fn verify(&self, text: &str, options: &VerifyOptions) -> Result<Verification, Error> {
        self.verify_telling(&input::cleaned(text)?, options, |_| ())
    }

    /// As [`verify`](Self::verify), for a text that has been through [`input::read`]. It tells each
    /// note at once, since the work that follows may be long or may fail.
    pub(crate) fn verify_telling(
        &self,
        text: &str,
        options: &VerifyOptions,
        tell: impl Fn(&str),
    ) -> Result<Verification, Error> {
        let hints = Hints { stop: self.monitor.stop_in_time(), ..options.hints.clone() };
        let (mut table, kind) = list::read(text, hints.clone())?;
        if options.play.is_some() && kind.shape.name != Review::NAME {
            let cause = "--play is only for a table of `review`: in any other, the name of each \
                         column says its kind of play";
            return Err(table.sheet.fault(cause).into());
        }
        table.refuse_unchecked_columns()?;
        let has_store = self.monitor.store.is_some();
        let fresh =
            (has_store && !options.trusts_store).then(|| self.without_store()).transpose()?;
        let solver = fresh.as_ref().unwrap_or(self);
        let mut notes = Vec::new();
        if table.needs_plane {
            let plane = fitting_plane(solver, text, &table)?;
            table =
                list::read(text, Hints { series: Some(Series::Sizes(plane.clone())), ..hints })?.0;
            notes.push(format!("read as {plane}; --game or --family names another game"));
        }
        notes.extend(settle_series(solver, &mut table)?);
        notes.iter().for_each(|note| tell(note));
        let mut findings = if table.lists_keys() {
            check_selection(solver, &table, table.terms())?
        } else {
            let check = if table.needs_series() { listed_kind(&table).check } else { kind.check };
            let mut inquiry = Inquiry::new(solver);
            (inquiry.limit, inquiry.play) = (options.limit, options.play);
            check(&table, &|| Box::new(table.rows()), inquiry)?
        };
        if findings.differing > 1 && table.has_open_start() {
            refuse_later_start(solver, &mut table)?;
        }
        findings.notes.iter().for_each(|note| tell(note));
        findings.notes.splice(..0, notes);
        findings.blank.dedup();
        let blank = input::lines_in_words(&findings.blank).map(|lines| {
            if table.sheet.is_grid() {
                format!("the blank cells in {lines}")
            } else {
                lines + ", with no value to check"
            }
        });
        findings.unchecked.splice(..0, table.unread().into_iter().chain(blank));
        Ok(Verification { findings, rests_on_store: has_store && options.trusts_store })
    }

    /// A solver with the same limits and the same progress, which knows nothing.
    fn without_store(&self) -> Result<Self, Error> {
        let mut solver = self.afresh(self.threads())?;
        solver.monitor.progress.clone_from(&self.monitor.progress);
        Ok(solver)
    }
}

/// Finds what the n of numbered rows count, and returns how the table is read if it does not say.
fn settle_series(solver: &Solver, table: &mut StatedTable) -> Result<Vec<String>, Error> {
    let (mut notes, Hints { column, min, .. }) = (Vec::new(), &table.hints);
    if !table.is_sequence() && column.is_some_and(|column| !table.has(column.name)) {
        let cause = "this table names its columns, and has not that of --column";
        return Err(table.sheet.fault(cause).into());
    } else if min.is_some() && !table.is_terms() && !table.lists_keys() {
        notes.push("each row has its key, so --min is not needed: every row is checked".into());
    }
    relist(table, table.hints.clone());
    match (table.needs_series(), &table.hints.series) {
        (false, Some(_)) => {
            let cause = "these rows name their own games: leave out --game, --family and --census";
            return Err(table.sheet.fault(cause).into());
        }
        (true, Some(Series::Censuses)) if !table.is_sequence() => {
            let cause = "--census: these columns are not counts of game trees";
            return Err(table.sheet.fault(cause).into());
        }
        (true, None) => {
            guess(solver, table)?;
            notes.push(format!("{}; --game names another game", reading(table)?));
        }
        (true, Some(_)) if table.is_terms() => notes.push(reading(table)?),
        _ => {}
    }
    if !table.hints.conditions.is_empty() && !table.lists_keys() {
        notes
            .push("this table has a header, so --where is not needed: every row is checked".into());
    }
    Ok(notes)
}

/// What a table of numbered rows is taken for.
fn reading(table: &StatedTable) -> Result<String, Error> {
    let Some(series) = &table.hints.series else { return Ok(String::new()) };
    let values = if table.lists_keys() {
        format!(", the n with {}", in_words(&tests_of(series, &table.hints)?))
    } else if table.is_terms() {
        format!(", {} from n = {} on (see --min)", table.term.name, table.first_term())
    } else if table.is_sequence() {
        format!(", {}", table.term.name)
    } else {
        String::new()
    };
    let strips = [HeapGame::kayles(), HeapGame::dawsons_kayles()];
    Ok(match series {
        Series::Heaps(game) if strips.contains(game) => format!("read as strips, {game}{values}"),
        Series::Heaps(game) => format!("read as the heaps of {game}{values}"),
        Series::Sprouts(family) => format!("read as the Sprouts family {family:?}{values}"),
        Series::Sizes(plane) => format!("read as {plane}, by antidiagonals{values}"),
        Series::Censuses => format!("read as the Sprouts census{values}"),
    })
}

impl Verification {
    /// The table of `nimtab verify`, with a row for each of the [discrepancies](Self::discrepancies).
    #[must_use]
    pub fn table(&self) -> Table {
        let mut table = Table::new(["line", self.key_column(), "column", "stated", "computed"]);
        self.discrepancies().iter().for_each(|discrepancy| table.push(discrepancy.cells()));
        table
    }

    /// Whether some row states a value, and every such row agrees.
    #[must_use]
    pub fn is_confirmed(&self) -> bool {
        self.rows() > 0 && self.agreeing() == self.rows() && self.unread_from().is_none()
    }

    /// The line from which a limit has left the rows unread. No count includes them.
    #[must_use]
    pub fn unread_from(&self) -> Option<usize> {
        self.findings.unread_from
    }

    /// Whether values may have come from a store. The table is then only as sure as that store.
    #[must_use]
    pub fn rests_on_store(&self) -> bool {
        self.rests_on_store
    }

    /// The number of rows that state a value.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.findings.rows
    }

    /// The number of rows whose values were all computed, and are all true.
    #[must_use]
    pub fn agreeing(&self) -> usize {
        self.rows() - self.differing() - self.unreached()
    }

    /// The number of rows that have a false value.
    #[must_use]
    pub fn differing(&self) -> usize {
        self.findings.differing
    }

    /// The number of rows in which nothing differs, but some value could not be computed.
    #[must_use]
    pub fn unreached(&self) -> usize {
        self.findings.unreached
    }

    /// How many of the [unreached](Self::unreached) rows no work could confirm, since they state
    /// neither a proved period nor their `computed_to`.
    #[must_use]
    pub fn unbounded(&self) -> usize {
        self.findings.unbounded
    }

    /// The number of cells that are `?` in the table, and so state nothing.
    #[must_use]
    pub fn unknown_cells(&self) -> usize {
        self.findings.unknown
    }

    /// The name of the column that says what a row is about, such as `position` or `n`.
    #[must_use]
    pub fn key_column(&self) -> &str {
        self.findings.key
    }

    /// The cells that differ or were not reached, in the order of the table.
    #[must_use]
    pub fn discrepancies(&self) -> &[Discrepancy] {
        &self.findings.discrepancies
    }

    /// In words, how the table was read where it did not say so itself.
    #[must_use]
    pub fn notes(&self) -> &[String] {
        &self.findings.notes
    }

    /// In words, each column and each line of text that was not checked.
    #[must_use]
    pub fn unchecked(&self) -> &[String] {
        &self.findings.unchecked
    }
}
