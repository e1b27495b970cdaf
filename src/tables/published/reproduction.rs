//! The result of reproducing some tables: their figures, and the notes that go under them.

use super::data::{self, Kind, Published, Source, TABLES};
use super::figure::{Figure, Mark};
use super::recompute;
use crate::rules::text::suggestion;
use crate::runtime::error::Error;
use crate::solver::Solver;

pub(crate) const ON_STORE: &str = "These marks rest on the store: a value that it held was taken \
                                   from it, and was not recomputed.";

/// A row of the table of `reproduce`: one figure or several joined, with its sources in words.
pub(crate) struct CitedFigure {
    pub(crate) figure: Figure,
    pub(crate) cited_as: String,
    pub(crate) standing: String,
}

/// Published figures beside the computed ones, from [`Solver::reproduce`].
#[derive(Clone, Debug)]
pub struct Reproduction {
    reports: Vec<(&'static Published, Vec<Figure>)>,
    notes: Vec<String>,
    is_complete: bool,
    rests_on_store: bool,
}

impl Solver {
    /// Recomputes the published tables with these names, which [`Reproduction::tables`] lists.
    ///
    /// The reach is fixed, so that every machine gives the same result. `further` adds that number of spots
    /// to it in Sprouts, and goes 4 to that power times as far in heaps. If the solver has a store, the
    /// result [rests on it](Reproduction::rests_on_store), and its last note says so.
    ///
    /// ```
    /// use nimtab::{Mark, Solver};
    ///
    /// let kayles = Solver::new()?.reproduce(&["kayles"], 0)?;
    /// assert!(kayles.figures().all(|figure| figure.mark() == Mark::Agrees));
    /// let fifth = kayles.figures().nth(5).unwrap();
    /// assert_eq!([fifth.subject(), fifth.published(), fifth.computed()], ["0.77:5", "4", "4"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a name is that of no table, or the work is past a limit.
    pub fn reproduce(&self, names: &[&str], further: u8) -> Result<Reproduction, Error> {
        Reproduction::of(self, &Reproduction::chosen(names)?, further)
    }
}

impl Reproduction {
    /// The names as [`tables`](Self::tables) has them, and in its order.
    pub(crate) fn chosen(names: &[&str]) -> Result<Vec<&'static str>, Error> {
        let all = || Self::tables().map(|(name, _)| name);
        let is_unknown = |name: &&str| !all().any(|table| name.eq_ignore_ascii_case(table));
        if let Some(name) = names.iter().copied().find(is_unknown) {
            let hint = suggestion(name, all());
            return Err(Error::Invalid(format!("no published table is named `{name}`{hint}")));
        }
        let is_named = |table: &&str| names.iter().any(|name| name.eq_ignore_ascii_case(table));
        Ok(all().filter(is_named).collect())
    }

    pub(crate) fn of(solver: &Solver, names: &[&str], further: u8) -> Result<Self, Error> {
        let tables: Vec<_> = TABLES.iter().filter(|table| names.contains(&table.name)).collect();
        let (figures, is_complete) = recompute::figures(solver, &tables, further)?;
        let reports: Vec<_> = tables.into_iter().zip(figures).collect();
        let rests_on_store = solver.monitor.store.is_some();
        let mut notes = notes(&reports, &data::sources());
        notes.extend(rests_on_store.then(|| ON_STORE.into()));
        Ok(Self { reports, notes, is_complete, rests_on_store })
    }

    /// The name and the title of each table that can be reproduced.
    pub fn tables() -> impl Iterator<Item = (&'static str, &'static str)> {
        TABLES.iter().map(|table| (table.name, table.title))
    }

    /// Every figure, in the order of [`tables`](Self::tables) and then as published.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.reports.iter().flat_map(|(_, figures)| figures)
    }

    /// How many figures differ that are neither a listed erratum nor a conjecture.
    #[must_use]
    pub fn differing(&self) -> usize {
        let facts = self.figures().filter(|figure| !figure.is_conjecture());
        facts.filter(|figure| figure.mark == Mark::Differs).count()
    }

    /// False if the time or the memory ran out before a figure that is within reach.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Whether values may have come from a store. The marks are then only as sure as that store.
    #[must_use]
    pub fn rests_on_store(&self) -> bool {
        self.rests_on_store
    }

    /// In sentences: the citations, the errata with their evidence, and each table's counts.
    #[must_use]
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn rows(&self) -> Vec<CitedFigure> {
        let sources = data::sources();
        let row = |figure: Figure| {
            let cited = |part: fn(&Source) -> &str| {
                let cited = sources.iter().filter(|source| figure.sources.contains(&source.key));
                cited.map(part).collect::<Vec<_>>().join("; ")
            };
            let (cited_as, standing) = (cited(|by| &by.cited_as), cited(|by| &by.standing));
            CitedFigure { figure, cited_as, standing }
        };
        let shown = self.reports.iter().map(|(table, figures)| Figure::rows(figures, table.kind));
        shown.flatten().map(row).collect()
    }
}

/// The citations, the errata, and last the counts.
fn notes(reports: &[(&Published, Vec<Figure>)], sources: &[Source]) -> Vec<String> {
    let figures = || reports.iter().flat_map(|(_, figures)| figures);
    let cited = sources.iter().filter(|source| figures().any(|f| f.sources.contains(&source.key)));
    let mut notes: Vec<_> = cited.map(Source::in_full).collect();
    if notes.iter().any(|note| note.contains("Winning Ways")) {
        notes.push("Winning Ways itself was not at hand: its figures come through the sources that cite it.".into());
    }
    notes.extend(figures().filter_map(|figure| {
        let Figure { subject, column, published, .. } = figure;
        Some(format!("Erratum: {published} for the {column} of {subject}. {}", figure.erratum()?))
    }));
    notes.extend(reports.iter().map(|(table, figures)| {
        let counts =
            Mark::ALL.map(|mark| (mark, figures.iter().filter(|f| f.mark == mark).count()));
        let shown = counts.into_iter().filter(|&(mark, count)| {
            count > 0 || mark == Mark::Agrees && !matches!(table.kind, Kind::Unseen(_))
        });
        let counts: Vec<_> =
            shown.map(|(mark, count)| format!("{}: {count}", mark.name(table.kind))).collect();
        format!("{}. {} figures; {}.", table.title, figures.len(), counts.join(", "))
    }));
    notes
}
