//! `verify`: checks a certificate, or recomputes a nimber database.

use std::path::PathBuf;

use clap::Args;

use super::options::OutputOptions;
use super::session::Source;
use super::{Failure, Session};
use crate::report::input::{Fault, decode};
use crate::report::{Cell, Destination};
use crate::verify::certificate::{self, Statement, Unreadable};
use crate::verify::spr;
use crate::{Column, Values};

/// Check a certificate, or recompute a nimber database of SPOTS or GLOP
#[derive(Args)]
#[command(after_help = "\
It writes a row for each line that is at fault, and exits 1 if there is one.

Examples:
  nimtab verify proof.txt
  nimtab verify nimbers.spr")]
pub(super) struct Verify {
    /// A certificate written by --proof, or a .spr file; - is standard input
    file: PathBuf,
    #[command(flatten)]
    output: OutputOptions,
}

impl Verify {
    pub(super) fn run(&self, session: &Session) -> Result<(), Failure> {
        let source = Source::read(&self.file)?;
        let (text, to) = (decode(&source.bytes), self.output.destination()?);
        let start = text.trim_start();
        if start.starts_with(certificate::MAGIC) {
            return check_certificate(session, &source, &text, &to);
        }
        if start.starts_with('[')
            || self.file.extension().is_some_and(|e| e.eq_ignore_ascii_case("spr"))
        {
            return recompute_database(session, &source, &text, &to);
        }
        let cause =
            format!("this starts neither with `{}` nor with `{}`", certificate::MAGIC, spr::HEADER);
        Err(source.failure(&Fault { cause, line: 1, column: 1 }))
    }
}

fn check_certificate(
    session: &Session,
    source: &Source,
    text: &str,
    to: &Destination,
) -> Result<(), Failure> {
    let (faults, summary) = match session.solver.install(|| certificate::read(text)) {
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
    session.write(to, &["line", "entry", "fault"], &[], |table| {
        faults.iter().try_for_each(|(line, entry, fault)| {
            table.row(
                &[Cell::Number(*line as u64), Cell::Text(entry), Cell::Text(fault)],
                &Values::default(),
            )
        })
    })?;
    if let Some((line, entry, fault)) = faults.first() {
        return Err(Failure::Differs(format!("{}, line {line}, `{entry}`: {fault}", source.name)));
    }
    session.say(format_args!("{}: {summary}", source.name));
    Ok(())
}

fn recompute_database(
    session: &Session,
    source: &Source,
    text: &str,
    to: &Destination,
) -> Result<(), Failure> {
    let (records, positions) = spr::read(text).map_err(|fault| source.failure(&fault))?;
    if records.is_empty() {
        return Err(Failure::Input(format!("{}: there is no position to verify", source.name)));
    }
    let found = session.solver.solve(&positions, &[Column::Grundy])?;
    let open = || {
        records.iter().zip(&found).filter(|(record, found)| found.grundy() != Some(record.nimber))
    };
    session.write(to, &["line", "position", "column", "stated", "computed"], &[], |table| {
        open().try_for_each(|(record, found)| {
            let place = [
                Cell::Number(record.line as u64),
                Cell::Text(record.text),
                Cell::Text(Column::Grundy.name()),
            ];
            let values = [Cell::Number(record.nimber), Cell::of(found, Column::Grundy)];
            table.row(&[&place[..], &values].concat(), found)
        })
    })?;
    let differing = open().filter(|(_, found)| found.grundy().is_some()).count();
    if differing > 0 {
        return Err(Failure::Differs(format!(
            "{}: {differing} of {} rows differ",
            source.name,
            records.len()
        )));
    }
    session.say(format_args!(
        "{}: {} of {} rows agree",
        source.name,
        records.len() - open().count(),
        records.len()
    ));
    Ok(())
}
