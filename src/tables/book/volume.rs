//! Binds the tables of the book into one document.

use std::io::{self, Write};

use super::comparison::Comparison;
use super::contents::{BookTable, CHAPTERS};
use super::spread::Spread;
use crate::formats::{Block, Cell, Format, Grid, Labels, write_document};
use crate::rules::text::suggestion;
use crate::runtime::error::Error;
use crate::solver::Solver;
use crate::tables::column::{ColumnSpec, Content, subkey};
use crate::tables::published::{self, FigureIndex};
use crate::tables::query::Query;
use crate::tables::report::Flaw;
use crate::tables::rows::Rows;

const TITLE: &str = "The impartial tables of Winning Ways";
const PREFACE: &str = "nimtab has computed every cell from the rules of its game. Winning Ways, by \
    Berlekamp, Conway and Guy, was not itself at hand. Its subjects and chapters are known here from \
    a table of contents and from sources that cite it, so a table may differ from the book's in its \
    layout, its length and its choice of games. Under each table stand the published figures with \
    which it was compared; a source that is second-hand for Winning Ways cites the book for them.";
const LEGEND: &str = "The top left cell of a table names its value: grundy is the nim-value in \
    normal play. A cell has the sign † if a source has a known misprint there, and ‡ if a source \
    differs otherwise. The command nimtab reproduce NAME --layout book writes one table alone.";

/// The impartial tables of *Winning Ways* as one document, from [`Solver::book`].
#[derive(Clone, Debug)]
pub struct Book {
    blocks: Vec<Block>,
    total: Comparison,
}

impl Solver {
    /// Computes the tables with these names, which [`Book::tables`] lists, and compares their cells
    /// with the published figures. The reach is fixed, so that every machine gives the same bytes.
    ///
    /// ```
    /// use nimtab::{Format, Solver};
    ///
    /// let (book, mut text) = (Solver::new()?.book(&["kayles"])?, Vec::new());
    /// book.write(&mut text, Format::Markdown)?;
    /// assert!(book.is_complete() && book.differing() == 0);
    /// assert!(String::from_utf8(text)?.contains("84 of 84 cells compared"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a name is that of no table of the book, or the work is past a limit.
    pub fn book(&self, names: &[&str]) -> Result<Book, Error> {
        Book::compute(self, names, &FigureIndex::read(&str::to_owned))
    }
}

impl Query {
    /// The table of `nimtab reproduce --list --layout book`.
    pub fn book_tables() -> Self {
        const COLUMNS: [ColumnSpec; 2] =
            [subkey("name", Content::Text), subkey("title", Content::Text)];
        Self::by(|_, request| {
            let rows =
                Book::tables().map(|(name, title)| vec![Cell::text(name), Cell::text(title)]);
            Rows::chosen(&COLUMNS.each_ref(), Box::new(rows), request)
        })
    }
}

impl Book {
    /// The name and the title of each table, in the order of the document.
    pub fn tables() -> impl Iterator<Item = (&'static str, &'static str)> {
        CHAPTERS.iter().flat_map(|chapter| chapter.tables).map(|table| (table.name, table.title))
    }

    /// As [`Solver::book`], with `edit` applied to the text of each published table.
    ///
    /// # Errors
    /// As `Solver::book`.
    #[cfg(feature = "internals")]
    #[doc(hidden)]
    pub fn with_edited_figures(
        solver: &Solver,
        names: &[&str],
        edit: &dyn Fn(&str) -> String,
    ) -> Result<Self, Error> {
        Self::compute(solver, names, &FigureIndex::read(edit))
    }

    fn compute(solver: &Solver, names: &[&str], index: &FigureIndex) -> Result<Self, Error> {
        Self::require_known(names)?;
        let is_named =
            |table: &&BookTable| names.iter().any(|name| name.eq_ignore_ascii_case(table.name));
        let (sources, mut total) = (published::sources(), Comparison::default());
        let (mut body, mut listed) = (Vec::new(), Vec::new());
        for chapter in CHAPTERS {
            for (place, table) in chapter.tables.iter().filter(is_named).enumerate() {
                if place == 0 {
                    body.push(Block::Chapter(chapter.title.into()));
                    body.push(Block::Caption(chapter.about.into()));
                }
                let (comparison, grid) =
                    Comparison::of(Spread::compute(solver, table.content)?, index);
                body.extend([
                    Block::Heading(table.title.into()),
                    Block::Caption(table.about.into()),
                ]);
                body.push(Block::Grid(grid));
                body.extend(comparison.notes(&sources).into_iter().map(Block::Note));
                total.add(&comparison);
                listed.push((table, comparison));
            }
        }
        let mut blocks = vec![Block::Title(TITLE.into()), Block::Paragraph(PREFACE.into())];
        if listed.len() == Self::tables().count() {
            blocks.extend([Block::Caption(LEGEND.into()), Block::Grid(summary(&listed))]);
            blocks.push(Block::Note(format!("In all, {}", total.verdict())));
        }
        blocks.extend(body);
        blocks.extend((total.compared > 0).then(|| Block::Chapter("Sources".into())));
        let cited = sources.iter().filter(|source| total.by_source.contains_key(&source.key));
        blocks.extend(cited.map(|source| Block::Item(source.in_full())));
        Ok(Self { blocks, total })
    }

    fn require_known(names: &[&str]) -> Result<(), Error> {
        let all = || Self::tables().map(|(name, _)| name);
        let Some(name) =
            names.iter().find(|name| !all().any(|table| name.eq_ignore_ascii_case(table)))
        else {
            return Ok(());
        };
        let hint = suggestion(name, all());
        Err(Error::Invalid(format!(
            "no table of the book is named `{name}`{hint}; `reproduce --list --layout book` lists them"
        )))
    }

    /// How many cells differ from a published figure that is no listed erratum.
    #[must_use]
    pub fn differing(&self) -> usize {
        self.total.differing
    }

    /// False if the time or the memory ran out before every cell was known.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.total.unknown == 0
    }

    /// In sentences, how many cells it has, and what came of their comparison.
    #[must_use]
    pub fn verdict(&self) -> String {
        self.total.verdict()
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        match self.differing() {
            0 => (!self.is_complete()).then_some(Flaw::Unknown),
            count => Some(Flaw::Differs(format!(
                "{count} cells of the book differ from a published figure"
            ))),
        }
    }

    /// Writes it as Markdown, or as a whole document of LaTeX.
    ///
    /// # Errors
    /// If `out` fails, or with [`io::ErrorKind::InvalidInput`] for any other format.
    pub fn write(&self, mut out: impl Write, format: Format) -> io::Result<()> {
        let mut text = Vec::new();
        write_document(&self.blocks, &mut text, format)?;
        out.write_all(&text).and_then(|()| out.flush())
    }
}

/// A row for each table, with its name and its counts.
fn summary(listed: &[(&BookTable, Comparison)]) -> Grid {
    let cells = listed.iter().zip(0..).flat_map(|((table, counts), row)| {
        let counts = [counts.cells, counts.compared, counts.errata, counts.differing];
        let cells = [Cell::text(table.name)]
            .into_iter()
            .chain(counts.map(|count| Cell::Number(count as u64)));
        cells.zip(0..).map(move |(cell, column)| ((row, column), cell, false))
    });
    let labels = [
        listed.iter().map(|(table, _)| table.title.into()).collect(),
        ["name", "cells", "compared", "errata", "differ"].map(String::from).into(),
    ];
    Grid::of_cells("table".into(), labels.map(Labels::Names), cells)
}
