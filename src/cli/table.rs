//! What every command that writes a kind of table does with its arguments.

use std::path::Path;

use clap::Args;

use super::failure::{Causes, Failure};
use super::layout::LayoutOptions;
use super::message::tell;
use super::output::OutputOptions;
use super::ranks::Member;
use super::session::Session;
use crate::engines::columns::Column;
use crate::formats::{Destination, Format};
use crate::rules::notation::Parser;
use crate::runtime::error::Error;
use crate::tables::{Certificate, Query, Request, Shard, View};

/// The arguments that say which table is wanted.
pub(super) trait TableArguments: Args {
    fn query(&self, context: &Context) -> Result<Query, Failure>;

    /// Writes the document that they ask for in place of a table, if they do.
    fn write_document(&self, _: &Session, _: &OutputOptions) -> Option<Result<(), Failure>> {
        None
    }

    /// Where the certificate goes.
    fn proof(&self) -> Option<&Path> {
        None
    }

    /// Whether sentences take the place of the table, in the format that the user named.
    fn is_prose(&self, _format: Option<Format>) -> bool {
        false
    }
}

/// What the arguments of a table are read with.
pub(super) struct Context<'a> {
    /// It knows the file that `--ruleset` names.
    pub(super) parser: &'a Parser,
    pub(super) causes: &'a Causes,
    pub(super) threads: &'a [usize],
    /// Whether `--where` may leave out rows.
    pub(super) has_conditions: bool,
    /// The columns of a position, if the user chooses none.
    pub(super) columns: &'static [Column],
}

#[derive(Args)]
pub(super) struct TableCommand<A: TableArguments> {
    #[command(flatten)]
    arguments: A,
    #[command(flatten)]
    output: OutputOptions,
    /// Do only part I of N of the rows, counted from 1, for `nimtab merge` to join
    #[arg(long, value_name = "I/N", allow_hyphen_values = true, conflicts_with = "where")]
    shard: Option<Shard>,
    #[command(flatten)]
    layout: LayoutOptions,
}

/// A [`TableCommand`], whatever its arguments.
pub(super) trait AnyTableCommand {
    fn query(&self, parser: &Parser, causes: &Causes, threads: &[usize]) -> Result<Query, Failure>;

    fn run(&self, session: &Session, threads: &[usize]) -> Result<(), Failure>;
}

impl<A: TableArguments> AnyTableCommand for TableCommand<A> {
    fn query(&self, parser: &Parser, causes: &Causes, threads: &[usize]) -> Result<Query, Failure> {
        let request = Request { shard: self.shard, ..self.layout.request(&self.output.conditions) };
        let (has_conditions, columns) = (
            request.chooses(),
            if request.layout.is_some() { &[Column::Grundy] } else { Column::NORMAL },
        );
        let mut query =
            self.arguments.query(&Context { parser, causes, threads, has_conditions, columns })?;
        query.request = request;
        Ok(query)
    }

    fn run(&self, session: &Session, threads: &[usize]) -> Result<(), Failure> {
        if let Some(written) = self.arguments.write_document(session, &self.output) {
            return written;
        }
        // The other ranks only lend their search.
        if let Some(member) = session.member.filter(|member| !member.is_first()) {
            let query = self.query(&session.parser, &session.causes, threads)?;
            member.agree_on_files()?;
            return Ok(query.compute(&session.solver).map(drop)?);
        }
        let (output, named) = (self.output.any()?, self.output.named_format());
        if output.picture.is_some() && self.shard.is_some() {
            return Err(Failure::Input(
                "a shard is a table, and no picture: give this --out to `merge`".into(),
            ));
        }
        let proof = self.arguments.proof().map(|path| output.beside(path)).transpose()?;
        let mut query = self.query(&session.parser, &session.causes, threads)?;
        session.member.map_or(Ok(()), Member::agree_on_files)?;
        query.request.proves = proof.is_some();
        query.request.view = match named {
            _ if output.picture.is_none() && self.arguments.is_prose(named) => {
                View::Prose { is_latex: named.is_some() }
            }
            _ if output.format.is_sequence() => View::Sequence,
            _ => View::Table,
        };
        let mut rows = query.compute(&session.solver).map_err(|error| match error {
            Error::Stopped if self.shard.is_some() => Failure::Missing(
                "the job's rows were not all listed, so no shard of them is written".into(),
            ),
            error => error.into(),
        })?;
        let certificate = rows.report.certificate.take();
        // Neither file is lost for the failure of the other.
        let written = session.write(&output, rows);
        let certified = proof
            .zip(certificate)
            .map_or(Ok(()), |(to, certificate)| certify(session, &to, &certificate));
        match written {
            Err(Failure::ClosedPipe) => certified.and(written),
            _ => written.and(certified),
        }
    }
}

fn certify(session: &Session, to: &Destination, certificate: &Certificate) -> Result<(), Failure> {
    let Certificate { proof, names } = certificate;
    let written =
        session.write_bytes(to, |out| proof.write_named(out, |row, _| names[row].clone()));
    // The exit status speaks of the table and of the proof in normal play.
    if let count @ 1.. = proof.misere_left_out() {
        let why = session.causes.explained().unwrap_or_else(|| "their sums are too large".into());
        tell(format_args!("{to} lacks {count} of the rows that are known in misère play: {why}"));
    }
    written.and(match proof.left_out() {
        0 => Ok(()),
        count => Err(Failure::Missing(format!("{to} lacks {count} of the rows that are known"))),
    })
}
