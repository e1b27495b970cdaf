//! Published figures beside the computed ones: the table of `reproduce`.

use std::collections::HashMap;

use super::prelude::*;
use crate::tables::published::{CitedFigure, Figure, Mark, Reproduction};
use crate::tables::rows::Rows;

pub(crate) struct Reproduce {
    names: Vec<&'static str>,
    further: u8,
}

impl Query {
    /// The table of `nimtab reproduce`, with the arguments of [`Solver::reproduce`](crate::Solver::reproduce).
    ///
    /// # Errors
    /// If a name is that of no table.
    pub fn reproduce(names: &[&str], further: u8) -> Result<Self, Error> {
        Ok(Self::of(Reproduce { names: Reproduction::chosen(names)?, further }))
    }

    /// The table of `nimtab reproduce --list`.
    pub fn published_tables() -> Self {
        const COLUMNS: [ColumnSpec; 2] = [subkey("name", Text), subkey("title", Text)];
        Self::by(|_, request| {
            if request.shard.is_some() {
                return Err(Error::Invalid("--list has no shards".into()));
            }
            let rows = Reproduction::tables()
                .map(|(name, title)| vec![Cell::text(name), Cell::text(title)]);
            Rows::chosen(&COLUMNS.each_ref(), Box::new(rows), request)
        })
    }
}

const TABLE: ColumnSpec =
    key("table", |field| Reproduction::tables().any(|(name, _)| name == field.text));
// A `?` in these two is out of reach by design, and does not make the run incomplete.
const PUBLISHED: ColumnSpec = subkey("published", Quoted).blank(Blank::Anywhere);
const COMPUTED: ColumnSpec = result("computed", Quoted).blank(Blank::Anywhere);
const MARKS: [&str; 9] = [
    "agrees",
    "confirmed",
    "answered",
    "erratum",
    "not compared",
    "not computed",
    "out of reach",
    "refuted",
    "differs",
];
/// The columns that name a figure.
const NAMING: [&str; 4] = ["table", "subject", "column", "published"];

impl TableKind for Reproduce {
    const NAME: &str = "reproduce";
    const EXAMPLE: &str = "reproduce kayles aces-nim";
    const COLUMNS: &[Entry<CitedFigure>] = &[
        entry(TABLE, |row| Cell::of(row.figure.table())),
        entry(subkey("subject", Text).axis("Figure"), |row| Cell::of(row.figure.subject())),
        entry(subkey("column", Text), |row| Cell::of(row.figure.column())),
        entry(PUBLISHED, |row| quoted(row.figure.published())),
        entry(COMPUTED, |row| quoted(row.figure.computed())),
        entry(result("mark", Words(&MARKS)).axis("Mark"), |row| Cell::text(row.figure.mark_name())),
        entry(remark("source", Text), |row| Cell::of(&row.cited_as)),
        entry(remark("standing", Text), |row| Cell::of(&row.standing)),
    ];
    const LABEL: &str = "subject";
    const KNOWN_BY: &[&[&str]] = &[&["computed"], &["mark"]];

    type Key = CitedFigure;
    type Row = CitedFigure;
    type Memo = Recomputed;

    fn settings(&self) -> String {
        format!("{:?} {}", self.names, self.further)
    }

    fn keys(&mut self, job: &mut TableJob) -> Result<Stream<CitedFigure>, Error> {
        let found = Reproduction::of(job.solver, &self.names, self.further)?;
        job.report.notes = found.notes().into();
        job.report.flaw = match found.differing() {
            0 => (!found.is_complete()).then_some(Flaw::Unknown),
            count => {
                let basis = if found.rests_on_store() { "; this rests on the store" } else { "" };
                Some(Flaw::Differs(format!("{count} published figures differ{basis}")))
            }
        };
        Ok(Box::new(found.rows().into_iter()))
    }

    fn label(row: &CitedFigure) -> String {
        row.figure.subject().into()
    }

    fn rows(self, rows: Stream<Self::Key>, _: &mut TableJob) -> Result<Stream<Self::Row>, Error> {
        Ok(rows)
    }

    fn ask(row: &StatedRow, check: &mut Check<Recomputed>) -> Result<Ticket, Error> {
        let name = &check.table.key(row, TABLE.name)?.text;
        let known = Reproduction::tables().map(|(name, _)| name).find(|table| table == name);
        check.memo.tables.extend(known);
        Ok(0)
    }

    fn prepare(Check { inquiry, memo, .. }: &mut Check<Recomputed>) -> Result<(), Error> {
        let recomputed = Reproduction::of(inquiry.solver, &memo.tables, 0)?;
        for CitedFigure { figure, .. } in recomputed.rows() {
            let name = [figure.table(), figure.subject(), figure.column(), figure.published()];
            memo.figures.entry(name.map(String::from)).or_default().push(figure);
        }
        Ok(())
    }

    fn judge(row: &StatedRow, _: Ticket, check: &Check<Recomputed>) -> Result<Verdict, Error> {
        let Check { table, memo, .. } = check;
        let unknown = table.key(row, TABLE.name)?.fault("no published table has this figure");
        let text =
            |name| table.field(row, name).map(|field| field.text.clone()).unwrap_or_default();
        let figures = memo.figures.get(&NAMING.map(text)).ok_or(unknown)?;
        let [stated, mark] = ["computed", "mark"]
            .map(|name| row.stated(name).map(Cell::to_string).unwrap_or_default());
        let figure =
            figures.iter().find(|figure| figure.mark_name() == mark).unwrap_or(&figures[0]);
        // A figure that is known only in part is not judged, and nor is its mark.
        let cell = |value: &str, text: &str| {
            if value.contains('?') { Cell::Unknown } else { Cell::of(text) }
        };
        let reached = if figure.mark() == Mark::NotComputed { "?" } else { figure.computed() };
        let cells = vec![
            ("computed", cell(&stated, &stated), cell(reached, figure.computed())),
            ("mark", cell(&stated, &mark), cell(reached, figure.mark_name())),
        ];
        Ok(Verdict::new(table.label_cell(row)?, cells))
    }
}

/// The tables that a file names, and their figures by the columns that name one. Two sources may
/// print one misprint, and only one of them have it listed.
#[derive(Default)]
pub(crate) struct Recomputed {
    tables: Vec<&'static str>,
    figures: HashMap<[String; 4], Vec<Figure>>,
}
