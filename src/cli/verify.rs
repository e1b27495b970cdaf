//! `verify`: recomputes a table, or checks a certificate.

use std::path::PathBuf;

use clap::Args;

use super::output::{Output, OutputOptions};
use super::source::Source;
use super::{Failure, Session, bench, heaps};
use crate::certificate::{self, Statement, Unreadable};
use crate::report::Cell;
use crate::verify::{Answers, Question, Subject, Table};
use crate::{Column, HeapGame};

/// Recompute a table, a b-file or a nimber database, or check a certificate
#[derive(Args)]
#[command(after_help = "\
It writes a row for each cell or line that is at fault, and exits 1 if there is one.

Examples:
  nimtab verify tables/strips.csv
  nimtab verify b002187.txt --game 0.137
  nimtab verify proof.txt")]
pub(super) struct Verify {
    /// A table in any format, a b-file, a .spr file or a certificate; - is standard input
    file: PathBuf,
    /// The game whose heaps the rows are [default: the strips that fit them best]
    #[arg(long)]
    game: Option<String>,
    /// What the values of a b-file are, or of another table without a header
    #[arg(long, default_value = "grundy")]
    column: Column,
    #[command(flatten)]
    output: OutputOptions,
}

impl Verify {
    pub(super) fn run(&self, session: &Session) -> Result<(), Failure> {
        let game = self.game.as_deref().map(heaps::game).transpose()?;
        let (source, output) = (Source::read(&self.file)?, self.output.table()?);
        if source.text.trim_start().starts_with(certificate::MAGIC) {
            return check_certificate(session, &source, &output);
        }
        if let Some(checked) = bench::recheck(session, &source) {
            return checked?.report(session, &source, &output);
        }
        let table = if self.file.extension().is_some_and(|e| e.eq_ignore_ascii_case("spr")) {
            Table::of_database(&source.text)
        } else {
            Table::read(&source.text, self.column)
        };
        let mut table = table.map_err(|fault| source.failure(&fault))?;
        match game {
            Some(_) if !table.needs_game() => {
                return Err(Failure::Input(format!(
                    "--game: the rows of {} name their own games",
                    source.name
                )));
            }
            None if table.needs_game() => choose_strips(session, &source, &mut table)?,
            game => table.game = game,
        }
        let unchecked = table.unchecked();
        if !unchecked.is_empty() {
            session.say(format_args!("{}: not checked: {}", source.name, unchecked.join(", ")));
        }
        recompute(session, &source, &table, usize::MAX)?.report(session, &source, &output)
    }
}

#[derive(Default)]
pub(super) struct Checked {
    /// The name of the key column.
    pub(super) key: &'static str,
    /// The rows that state a value.
    pub(super) rows: usize,
    /// A line, a key, a column, what it states, and what was computed if that is not the same.
    pub(super) open: Vec<[Cell<'static>; 5]>,
    /// The cells that are `?` in the file.
    pub(super) skipped: usize,
}

impl Checked {
    fn count_rows(&self, wanted: impl Fn(&Cell) -> bool) -> usize {
        let cells: Vec<_> = self.open.iter().filter(|cell| wanted(&cell[4])).collect();
        cells.chunk_by(|a, b| a[..2] == b[..2]).count()
    }

    fn agreeing(&self) -> usize {
        self.rows - self.count_rows(|_| true)
    }

    fn report(&self, session: &Session, source: &Source, output: &Output) -> Result<(), Failure> {
        let (name, rows) = (&source.name, self.rows);
        if rows == 0 {
            return Err(Failure::Input(format!("{name}: there is no value to verify")));
        }
        session.write_rows(
            output,
            &["line", self.key, "column", "stated", "computed"],
            &self.open,
        )?;
        let differing = self.count_rows(|computed| *computed != Cell::Unknown);
        if differing > 0 {
            return Err(Failure::Differs(format!("{name}: {differing} of {rows} rows differ")));
        }
        let skipped = match self.skipped {
            0 => String::new(),
            count => format!("; {count} cells are `?` and state nothing"),
        };
        session.say(format_args!("{name}: {} of {rows} rows agree{skipped}", self.agreeing()));
        Ok(())
    }
}

/// Checks so many rows. They are read twice, since a row as text is far larger than its question.
fn recompute(
    session: &Session,
    source: &Source,
    table: &Table,
    most: usize,
) -> Result<Checked, Failure> {
    let rows = || table.rows().take(most).map(|row| row.map_err(|fault| source.failure(&fault)));
    let questions = rows().map(|row| {
        row.map(|row| Question::new(row.subject.clone(), row.known().map(|claim| claim.measure)))
    });
    let answers = Answers::compute(&session.solver, questions.collect::<Result<_, _>>()?)?;
    let mut checked = Checked { key: table.key_name(), ..Checked::default() };
    for (number, row) in rows().enumerate() {
        let row = row?;
        checked.rows += usize::from(row.known().next().is_some());
        checked.skipped += row.claims.len() - row.known().count();
        for claim in row.known() {
            let computed = row.weigh(claim, answers.cell(number, claim.measure)?);
            if computed != claim.stated {
                let key = &row.fields[table.key_place];
                let shown = match row.subject {
                    Subject::Heap(_, size) | Subject::Census(size) => Cell::Number(size),
                    _ => Cell::text(key.text.clone()),
                };
                let (line, column) =
                    (Cell::Number(key.line as u64), Cell::text(claim.measure.name()));
                checked.open.push([line, shown, column, claim.stated.clone(), computed]);
            }
        }
    }
    Ok(checked)
}

/// A table of `strips` does not say whether the burn is mandatory, but its first rows show it.
fn choose_strips(session: &Session, source: &Source, table: &mut Table) -> Result<(), Failure> {
    const SAMPLE: usize = 24;
    let mut fits = Vec::new();
    for game in [HeapGame::kayles(), HeapGame::dawsons_kayles()] {
        table.game = Some(game.clone());
        let checked = recompute(session, source, table, SAMPLE)?;
        fits.push((checked.count_rows(|computed| *computed != Cell::Unknown), checked.rows, game));
        if fits[0].0 == 0 {
            break;
        }
    }
    let best = fits.into_iter().min_by_key(|fit| fit.0);
    let Some((_, _, game)) = best.filter(|&(differing, rows, _)| 2 * differing <= rows) else {
        let cause = "these are not the values of strips: name their game with --game";
        return Err(source.failure(&table.sheet.fault(cause)));
    };
    session.say(format_args!("{}: read as strips, {game}; --game names another game", source.name));
    table.game = Some(game);
    Ok(())
}

fn check_certificate(session: &Session, source: &Source, output: &Output) -> Result<(), Failure> {
    let (faults, summary) = match session.solver.install(|| certificate::read(&source.text)) {
        Err(Unreadable::Malformed(fault)) => return Err(source.failure(&fault)),
        Err(Unreadable::CutOff(line, text)) => (
            vec![(
                line,
                text,
                "the certificate is cut off here: its last line is not `end`".into(),
            )],
            String::new(),
        ),
        Ok(lines) => {
            let faults = session.solver.check(&lines)?;
            let rows =
                lines.iter().filter(|line| matches!(line.statement, Statement::Row(_))).count();
            let faults =
                faults.into_iter().map(|(line, why)| (line.number, line.text.to_owned(), why));
            (faults.collect(), format!("{rows} rows are proved, by {} lands", lines.len() - rows))
        }
    };
    session.write(output, &["line", "entry", "fault"], |table| {
        faults.iter().try_for_each(|(line, entry, fault)| {
            table.row(&[Cell::Number(*line as u64), Cell::text(entry), Cell::text(fault)])
        })
    })?;
    if let Some((line, entry, fault)) = faults.first() {
        return Err(Failure::Differs(format!("{}, line {line}, `{entry}`: {fault}", source.name)));
    }
    session.say(format_args!("{}: {summary}", source.name));
    Ok(())
}
