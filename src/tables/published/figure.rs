//! One published figure beside what was computed, and its mark.

use super::data::{Erratum, Kind, Published};
use crate::formats::Cell;

/// How a published figure stands to the computed one.
// The order is from the best to the worst, and a row of several figures shows the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mark {
    /// They are the same, once a shorthand is written out.
    Agrees,
    /// The source asks, and gives no answer.
    Answered,
    /// The figure is a known misprint, and the computed value is its listed correction.
    Erratum,
    /// The figure is out of reach, or a limit stopped the work.
    NotComputed,
    /// Any other difference.
    Differs,
    /// No published figure was seen, so there is only the computed one.
    NotCompared,
}

impl Mark {
    pub(super) const ALL: [Self; 6] = [
        Self::Agrees,
        Self::Differs,
        Self::Erratum,
        Self::Answered,
        Self::NotCompared,
        Self::NotComputed,
    ];

    pub(super) fn name(self, kind: Kind) -> &'static str {
        let (of_fact, of_conjecture) = match self {
            Self::Agrees => ("agrees", "confirmed"),
            Self::Answered => ("answered", "answered"),
            Self::Erratum => ("erratum", "erratum"),
            Self::NotComputed => ("not computed", "out of reach"),
            Self::NotCompared => ("not compared", "not compared"),
            Self::Differs => ("differs", "refuted"),
        };
        if kind == Kind::Conjectures { of_conjecture } else { of_fact }
    }
}

/// One value that a source has published, beside the computed one.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) table: &'static Published,
    pub(super) subject: String,
    pub(super) column: &'static str,
    pub(super) published: String,
    pub(super) computed: String,
    pub(super) mark: Mark,
    /// There are several only in a row that joins figures.
    pub(super) sources: Vec<String>,
    pub(super) erratum: Option<String>,
}

impl Figure {
    /// The name of its table.
    #[must_use]
    pub fn table(&self) -> &str {
        self.table.name
    }

    /// What it is about, such as `0.77:5` or `S4`.
    #[must_use]
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// What it measures, such as `grundy` or `period`.
    #[must_use]
    pub fn column(&self) -> &str {
        self.column
    }

    /// The value in the source's own shorthand; `?` if the source only asks for it, and `not seen`
    /// if there is no source.
    #[must_use]
    pub fn published(&self) -> &str {
        &self.published
    }

    /// The value as nimtab writes it, with `?` for what is not known.
    #[must_use]
    pub fn computed(&self) -> &str {
        &self.computed
    }

    /// How the two stand to each other.
    #[must_use]
    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// The word for its mark, which is another for a conjecture.
    pub(crate) fn mark_name(&self) -> &'static str {
        self.mark.name(self.table.kind)
    }

    /// Whether its source only conjectures it.
    #[must_use]
    pub fn is_conjecture(&self) -> bool {
        self.table.kind == Kind::Conjectures
    }

    /// The key of its source in the package's `data/published/sources.csv`.
    #[must_use]
    pub fn source(&self) -> &str {
        &self.sources[0]
    }

    /// The evidence against it, if it is a known misprint.
    #[must_use]
    pub fn erratum(&self) -> Option<&str> {
        self.erratum.as_deref()
    }

    /// The figure, which states one cell, beside the cell that was computed.
    pub(super) fn beside(mut self, stated: &Cell, computed: &Cell, errata: &[Erratum]) -> Self {
        (self.computed, self.mark) = (computed.to_string(), mark(stated, computed));
        self.excuse(errata);
        self
    }

    /// A difference is an erratum only if the value computed is the listed correction.
    fn excuse(&mut self, errata: &[Erratum]) {
        let fits = |erratum: &&Erratum| {
            erratum.figure == [&self.sources[0], &self.subject, self.column]
                && erratum.corrected == self.computed
        };
        if let Some(erratum) = errata.iter().find(fits).filter(|_| self.mark == Mark::Differs) {
            (self.mark, self.erratum) = (Mark::Erratum, Some(erratum.evidence.clone()));
        }
    }

    /// The figures as the rows of a table show them.
    pub(super) fn rows(figures: &[Self], kind: Kind) -> Vec<Self> {
        match kind {
            Kind::ByPeriod(period) => figures.chunks(period).map(Self::joined).collect(),
            Kind::Sequences(width) => {
                // What comes before the last number names a game, or a row of Wythoff's.
                let start =
                    |figure: &Self| figure.subject.trim_end_matches(char::is_numeric).to_owned();
                let sequences = figures.chunk_by(|a, b| start(a) == start(b));
                sequences.flat_map(|sequence| sequence.chunks(width)).map(Self::joined).collect()
            }
            Kind::Facts | Kind::Conjectures | Kind::Unseen(_) => figures.into(),
        }
    }

    /// The figures of consecutive heaps as one row, with the worst of their marks.
    fn joined(figures: &[Self]) -> Self {
        let join = |part: fn(&Self) -> &str| figures.iter().map(part).collect::<Vec<_>>().join(" ");
        let mut sources: Vec<_> =
            figures.iter().flat_map(|figure| figure.sources.clone()).collect();
        sources.dedup();
        let last = figures[figures.len() - 1].subject.rsplit(':').next().unwrap_or("");
        Self {
            subject: format!("{} to {last}", figures[0].subject),
            published: join(|figure| &figure.published),
            computed: join(|figure| &figure.computed),
            mark: figures.iter().map(|figure| figure.mark).max().unwrap_or(Mark::NotComputed),
            sources,
            ..figures[0].clone()
        }
    }
}

/// Nim-values of which only the first is known, as in `2^?`, can differ but cannot agree.
fn mark(stated: &Cell, computed: &Cell) -> Mark {
    match (stated, computed) {
        (_, Cell::Unknown) => Mark::NotComputed,
        (Cell::Unknown, _) => Mark::Answered,
        _ if stated == computed => Mark::Agrees,
        (Cell::Power(stated), Cell::Power(computed))
            if computed.strip_suffix('?').is_some_and(|base| stated.starts_with(base)) =>
        {
            Mark::NotComputed
        }
        _ => Mark::Differs,
    }
}

#[cfg(test)]
mod tests {
    use super::{Cell, Erratum, Figure, Mark, mark};
    use crate::tables::published::data::TABLES;

    #[test]
    fn what_is_not_computed_never_agrees() {
        let marked = |stated, computed| mark(&Cell::shown_as(stated), &Cell::shown_as(computed));
        assert_eq!([marked("2^1", "2^1"), marked("?", "4")], [Mark::Agrees, Mark::Answered]);
        assert_eq!(
            [marked("?", "?"), marked("3", "?"), marked("2^1", "2^?")],
            [Mark::NotComputed; 3]
        );
        assert_eq!([marked("3", "4"), marked("12^1", "1^?"), marked("7", "")], [Mark::Differs; 3]);
    }

    #[test]
    fn an_erratum_excuses_only_its_own_correction() {
        let figure = ["book", "0.77", "period"].map(String::from);
        let errata = [Erratum { figure, corrected: "12".into(), evidence: String::new() }];
        let marked = |source: &str, computed: &str| {
            let mut figure = Figure {
                table: &TABLES[0],
                subject: "0.77".into(),
                column: "period",
                published: "21".into(),
                computed: computed.into(),
                mark: Mark::Differs,
                sources: vec![source.into()],
                erratum: None,
            };
            figure.excuse(&errata);
            figure.mark
        };
        let marks = [marked("book", "12"), marked("book", "13"), marked("paper", "12")];
        assert_eq!(marks, [Mark::Erratum, Mark::Differs, Mark::Differs]);
    }
}
