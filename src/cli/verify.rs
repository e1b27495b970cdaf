//! `verify`: recomputes a table, or checks a certificate.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::failure::Failure;
use super::games::argument;
use super::message::tell;
use super::output::{Output, OutputOptions};
use super::session::Session;
use super::source::Source;
use crate::certificate;
use crate::engines::columns::Column;
use crate::formats::Cell;
use crate::runtime::error::Error;
use crate::solver::CertificateCheck;
use crate::tables::{SproutsFamily, Table, Verification, VerifyOptions};
use crate::value::Play;

/// Recompute a table, a sequence or a database of positions, or check a certificate
#[derive(Args)]
#[command(after_help = "\
It writes a row for each cell or line that is at fault, and exits 1 if there is one. It exits 3 if
nothing differs but some value was not reached. A b-file and terms do not say what they list: give
the options with which they were written. Here --where describes the file, and chooses no rows.
It takes nothing from a store, unless --trust-store is given.

Examples:
  nimtab verify tables/strips.csv
  nimtab verify b002187.txt --game 0.137
  nimtab verify b036685.txt --game grundy --where outcome=P
  nimtab verify b164950.txt --family S --column misere_outcome
  nimtab verify proof.txt")]
pub(super) struct Verify {
    /// A table in any format, a b-file, terms, a .spr file or a certificate; - is standard input
    file: PathBuf,
    /// The game whose heaps the rows are; for a grid or its antidiagonals, a game that `boards` takes [default: what fits them]
    #[arg(long, group = "series")]
    game: Option<String>,
    /// The rows are this Sprouts family: S or A by spots, L or P as a grid or its antidiagonals
    #[arg(long, group = "series", ignore_case = true)]
    family: Option<SproutsFamily>,
    /// The rows are the counts of game trees in the Sprouts census, by spots
    #[arg(long, group = "series", conflicts_with = "column")]
    census: bool,
    /// What the values of a b-file or of terms are [default: grundy, or what else fits them]
    #[arg(long, alias = "columns")]
    column: Option<Column>,
    /// The n of the first of the terms, or the first n that --where tried [default: the least]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    min: Option<u64>,
    /// The largest heap to compute for a period, or the --max of a table with `rare` [default: as far as each row needs]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// The kind of play of a table of `review` [default: that of its one column of outcomes]
    #[arg(long, ignore_case = true)]
    play: Option<Play>,
    /// Use the --store, so that a long run can resume; a value that is there is not recomputed
    #[arg(long)]
    trust_store: bool,
    #[command(flatten)]
    output: OutputOptions,
}

impl ValueEnum for SproutsFamily {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::S, Self::A, Self::L, Self::P]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(["S", "A", "L", "P"][*self as usize]))
    }
}

impl Verify {
    pub(super) fn run(&self, session: &Session) -> Result<(), Failure> {
        let options = self.options()?.parser(session.parser.clone());
        let (source, output) = (Source::read(&self.file)?, self.output.table()?);
        if source.text.trim_start().starts_with(certificate::MAGIC) {
            if self.play.is_some() || self.trust_store {
                let cause = "--play and --trust-store are for tables, and this is a certificate";
                return Err(Failure::Input(format!("{}: {cause}", source.name)));
            }
            return check_certificate(session, &source, &output);
        }
        let options = if source.is_spr { options.database() } else { options };
        let say = |note: &str| tell(format_args!("{}: {note}", source.name));
        if session.solver.monitor.store.is_some() && !self.trust_store {
            say("the store is not used, and every value is recomputed; --trust-store uses it");
        }
        let found = session.solver.verify_telling(&source.text, &options, say);
        let found = found.map_err(|error| source.refusal(error))?;
        if !found.unchecked().is_empty() {
            say(&format!("not checked: {}", found.unchecked().join(", ")));
        }
        if found.rows() == 0 && found.unread_from().is_none() {
            return Err(Failure::Input(format!("{}: there is no value to verify", source.name)));
        }
        session.write(&output, (&found.table()).into())?;
        report(session, &source.name, &found)
    }

    fn options(&self) -> Result<VerifyOptions, Failure> {
        let plain = VerifyOptions::new();
        let mut options = match (self.game.as_deref(), self.family) {
            (Some(name), _) => argument(name, |name| plain.named(name))?,
            (None, Some(family)) => plain.family(family),
            (None, None) if self.census => plain.census(),
            (None, None) => plain,
        };
        options.hints.conditions.clone_from(&self.output.conditions);
        options.hints.min = self.min;
        (options.limit, options.play, options.trusts_store) =
            (self.limit, self.play, self.trust_store);
        Ok(match self.column {
            Some(column) => options.column(column),
            None => options,
        })
    }
}

/// A clause that opens with a count, or nothing if that is 0.
fn clause(count: usize, words: &str) -> String {
    if count == 0 { String::new() } else { format!("; {count} {words}") }
}

fn report(session: &Session, name: &str, found: &Verification) -> Result<(), Failure> {
    let (rows, differing, unreached) = (found.rows(), found.differing(), found.unreached());
    let basis = if found.rests_on_store() {
        "; this rests on the store: a value that it held was taken from it, and was not recomputed"
    } else {
        ""
    };
    let unread =
        found.unread_from().map(|line| format!("; the rows from line {line} on were not read"));
    let is_short = unreached > 0 || unread.is_some();
    let rest = way_on(session, found) + &unread.unwrap_or_default();
    let not_reached = format!("{name}: {unreached} of {rows} rows were not reached{rest}");
    if differing > 0 {
        if is_short {
            tell(not_reached);
        }
        return Err(Failure::Differs(format!("{name}: {differing} of {rows} rows differ{basis}")));
    }
    let skipped = clause(found.unknown_cells(), "cells are `?` and state nothing");
    match found.agreeing() {
        0 => tell(format_args!("{name}: it reached none of the rows{skipped}")),
        agreeing => tell(format_args!("{name}: {agreeing} of {rows} rows agree{skipped}{basis}")),
    }
    if is_short { Err(Failure::Missing(not_reached)) } else { Ok(()) }
}

/// Why some rows were not reached, and how to reach them.
fn way_on(session: &Session, found: &Verification) -> String {
    const UNBOUNDED: &str = "of them state neither a proved period nor their computed_to, and so \
                             nothing that can be confirmed";
    let way = match (session.causes.explained(), found.key_column()) {
        (Some(why), _) if session.stop.has_come() && !found.rests_on_store() => {
            format!(": {why}; verify uses a store only with --trust-store")
        }
        (Some(why), _) => format!(": {why}"),
        (None, "code") if found.unbounded() < found.unreached() => {
            "; --limit N computes a game to heap N".into()
        }
        (None, "subject") => "; verify goes as far as reproduce does without --further".into(),
        (None, _) => String::new(),
    };
    way + &clause(found.unbounded(), UNBOUNDED)
}

fn check_certificate(session: &Session, source: &Source, output: &Output) -> Result<(), Failure> {
    let (name, checked) = (&source.name, session.solver.check(&source.text, &session.parser));
    let stopped = format!("{name}: the check did not come to its end, so no row is proved");
    let checked = checked.map_err(|error| match error {
        Error::Stopped => Failure::Missing(stopped),
        error => source.refusal(error),
    });
    let CertificateCheck { rows, recomputed_rows, misere_rows, components, faults } = checked?;
    let mut table = Table::new(["line", "entry", "fault"]);
    for (line, entry, fault) in faults.clone() {
        table.push([Cell::Number(line as u64), Cell::text(entry), Cell::text(fault)]);
    }
    session.write(output, (&table).into())?;
    if let Some((line, entry, fault)) = faults.first() {
        return Err(Failure::Differs(format!("{name}, line {line}, `{entry}`: {fault}")));
    }
    let past_reach =
        "more rest on a heap that is past the checker's reach, and are only recomputed";
    let (proved, recomputed) = (rows - recomputed_rows, clause(recomputed_rows, past_reach));
    let misere = match (misere_rows, recomputed_rows) {
        (0, _) | (_, 0) => clause(misere_rows, "of them in misère play"),
        _ => format!("; in misère play {misere_rows} are proved"),
    };
    tell(format!(
        "{name}: {proved} rows are proved, by {components} components{recomputed}{misere}"
    ));
    Ok(())
}
