//! Joins the tables of shards into the rows of the whole job.

use std::collections::BTreeMap;

use super::column::{Blank, Role, Spec};
use super::held::Table;
use super::layout::Styling;
use super::list::KINDS;
use super::report::Flaw;
use super::request::Request;
use super::rows::Rows;
use super::shape::Shape;
use super::shard::{JobMark, Labels, MARKS, Shard};
use crate::formats::input::{self, Fault, Field, Key, Sheet};
use crate::formats::{Cell, Format};
use crate::runtime::error::Error;
use crate::solver::Solver;

pub(crate) enum Refusal {
    Unreadable(Fault),
    /// Two files state different values for one cell.
    Conflict(Fault),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Unreadable(fault)
    }
}

/// The job that the first row names.
struct ShardedJob {
    mark: JobMark,
    shards: u64,
    shape: Shape,
    header: Vec<Spec>,
    file: String,
}

#[derive(Default)]
pub(crate) struct Merger {
    job: Option<ShardedJob>,
    /// The names of the columns, should no file have a row.
    bare_header: Vec<String>,
    /// That of the first file.
    pub(crate) format: Option<Format>,
    files: Vec<String>,
    /// By its number, each row with the place in `files` of the first file that had it.
    rows: BTreeMap<u64, (Vec<Cell<'static>>, usize)>,
}

impl Solver {
    /// Joins the texts of [shards](crate::Query::shard), as `nimtab merge` does. If one is missing,
    /// [`Table::shortfall`] says so.
    ///
    /// # Errors
    /// If a text is no shard of the job, or two of them differ in a cell.
    pub fn merge(&self, shards: impl IntoIterator<Item: AsRef<str>>) -> Result<Table, Error> {
        let mut merger = Merger::default();
        for (text, number) in shards.into_iter().zip(1..) {
            let added = merger.add(&format!("text {number}"), &input::cleaned(text.as_ref())?);
            added.map_err(|(Refusal::Unreadable(fault) | Refusal::Conflict(fault))| fault)?;
        }
        if merger.job.is_none() && merger.bare_header.is_empty() {
            return Err(Error::Invalid("no shard has a header or a row".into()));
        }
        self.hold(merger.finish(&Request::default())?)
    }
}

impl Merger {
    pub(crate) fn add(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        let is_shard =
            |names: &[String]| MARKS.iter().all(|&mark| names.iter().any(|name| name == mark));
        let sheet = Sheet::headed(text, is_shard)?;
        let Some(sheet) = sheet.filter(|sheet| sheet.names.is_empty() || is_shard(&sheet.names))
        else {
            let cause = "this is not a table of --shard, which has the columns shard, row and job";
            return Err(Fault { cause: cause.into(), line: 1, column: 1 }.into());
        };
        self.format.get_or_insert(sheet.format());
        self.bare_header =
            sheet.names.iter().filter(|name| !MARKS.contains(&&name[..])).cloned().collect();
        self.files.push(name.into());
        let place = sheet.place("row").unwrap_or(0);
        let key = Key { place, reads: |key| one_of(key).is_ok(), suffices: false };
        sheet.rows(key).try_for_each(|row| self.add_row(&sheet, &row?))
    }

    fn add_row(&mut self, sheet: &Sheet, row: &[Field]) -> Result<(), Refusal> {
        let field = |name: &str| {
            let missing = || sheet.fault(format!("the column {name} is missing"));
            sheet.cell(row, sheet.place(name).ok_or_else(missing)?)
        };
        let [shard, number, mark] = MARKS.map(field);
        let (shard, (number, total), mark_field) = (shard?, one_of(number?)?, mark?);
        let (one, shards) = one_of(shard)?;
        Shard::new(one, shards).map_err(|_| shard.fault("there are too many shards"))?;
        let no_mark = || mark_field.fault("expected the mark of a job, as --shard writes it");
        let mark = JobMark::parse(&mark_field.text, total).ok_or_else(no_mark)?;
        let file = self.files.len() - 1;
        if self.job.is_none() {
            self.job = ShardedJob::of(mark.clone(), shards, &self.files[file]);
        }
        let job = self.job.as_ref().ok_or_else(no_mark)?;
        if job.mark != mark {
            let cause = format!(
                "this row is of another job than {}: the rows, the columns, the ruleset file or the limit differ",
                job.file
            );
            return Err(mark_field.fault(cause).into());
        }
        let fields: Vec<_> =
            job.header.iter().map(|spec| field(spec.name)).collect::<Result<_, _>>()?;
        let may_be_blank = |spec: Spec| match spec.blank {
            Blank::Never => matches!(spec.role, Role::Remark | Role::Qualifier),
            Blank::Anywhere => true,
            Blank::Beside(other, words) => {
                field(other).is_ok_and(|other| words.contains(&&other.name()[..]))
            }
        };
        let cell = |(&spec, field): (&Spec, &&Field)| match &field.text[..] {
            "" if !may_be_blank(spec) => Err(field.fault(format!("this row has no {}", spec.name))),
            _ => spec.read(field),
        };
        let cells: Vec<_> = job.header.iter().zip(&fields).map(cell).collect::<Result<_, _>>()?;
        let Some((known, first_file)) = self.rows.get_mut(&(number - 1)) else {
            self.rows.insert(number - 1, (cells, file));
            return Ok(());
        };
        let Some(place) = job.join(known, &cells) else { return Ok(()) };
        let (name, label) = (job.header[place].name, job.label(known));
        Err(Refusal::Conflict(fields[place].fault(format!(
            "conflict: the {name} of {label} is `{}` here, and `{}` in {}",
            cells[place], known[place], self.files[*first_file]
        ))))
    }

    /// What the request makes of the rows of the job. Its flaw names the shards that lack a row.
    pub(crate) fn finish(self, request: &Request) -> Result<Rows, Error> {
        const NAMED: usize = 100;
        let Some(job) = &self.job else {
            return Ok(Rows::plain(self.bare_header, Vec::new(), Styling::default()));
        };
        let mut labels = Labels::default();
        self.rows.values().for_each(|(cells, _)| labels.add(&job.label(cells)));
        if self.rows.len() as u64 == job.mark.rows && labels.hash() != job.mark.labels {
            let cause = "a position or a code in these shards is not the one that their job had";
            return Err(Error::Invalid(format!("{cause}; a spreadsheet may have changed it")));
        }
        let count = job.shards;
        let mut gaps = (1..=count).filter_map(|number| {
            let mut rows = Shard { number, count }.rows(job.mark.rows).enumerate();
            Some(match rows.find(|(_, row)| !self.rows.contains_key(row))? {
                (0, _) => format!("shard {number}/{count} is missing"),
                (_, row) => format!("shard {number}/{count} lacks row {}", row + 1),
            })
        });
        let flaw = match (gaps.by_ref().take(NAMED).collect::<Vec<_>>().join("; "), gaps.count()) {
            (none, _) if none.is_empty() => None,
            (named, 0) => Some(Flaw::Missing(named)),
            (named, more) => Some(Flaw::Missing(format!("{named}; and {more} more"))),
        };
        let cells = self.rows.into_values().map(|(cells, _)| cells);
        let mut rows = Rows::chosen(&job.header, Box::new(cells), request)?;
        rows.report.flaw = flaw;
        Ok(rows)
    }
}

impl ShardedJob {
    fn of(mark: JobMark, shards: u64, file: &str) -> Option<Self> {
        let shape = KINDS.iter().find(|kind| kind.shape.name == mark.kind)?.shape;
        let header = mark.header(&(shape.specs)())?;
        let has_label = header.iter().any(|spec| spec.name == shape.label);
        has_label.then(|| Self { mark, shards, shape, header, file: file.into() })
    }

    fn cell<'r>(&self, row: &'r [Cell<'static>], name: &str) -> Option<&'r Cell<'static>> {
        row.get(self.header.iter().position(|spec| spec.name == name)?)
    }

    /// That of a heap has its game, if the row names that.
    fn label(&self, row: &[Cell<'static>]) -> String {
        let label = self.cell(row, self.shape.label).map(Cell::to_string).unwrap_or_default();
        self.cell(row, "game").map_or(label.clone(), |game| format!("{game}:{label}"))
    }

    /// Fills in what `known` lacks, and returns the place of a conflict. The figures of a row that
    /// was stopped say only how far it came, so there the row that came further stands.
    fn join(&self, known: &mut [Cell<'static>], new: &[Cell<'static>]) -> Option<usize> {
        let progress =
            |row: &[Cell<'static>]| match self.shape.reach.and_then(|name| self.cell(row, name)) {
                Some(&Cell::Number(reach)) if row.contains(&Cell::Unknown) => reach,
                _ => u64::MAX,
            };
        if self.label(known) == self.label(new) && progress(known) != progress(new) {
            if progress(known) < progress(new) {
                known.clone_from_slice(new);
            }
            return None;
        }
        known.iter_mut().zip(new).zip(&self.header).position(|((known, new), spec)| {
            if *known == Cell::Unknown {
                known.clone_from(new);
            }
            known != new && *new != Cell::Unknown && !spec.is_remark()
        })
    }
}

/// The two numbers of `2 of 8`.
fn one_of(field: &Field) -> Result<(u64, u64), Fault> {
    let numbers = match field.text.split_whitespace().collect::<Vec<_>>()[..] {
        [one, "of", all] => one.parse().ok().zip(all.parse().ok()),
        _ => None,
    };
    let numbers = numbers.filter(|&(one, all)| (1..=all).contains(&one));
    numbers.ok_or_else(|| field.fault("expected a place such as `2 of 8`"))
}
