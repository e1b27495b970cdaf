//! `solve`: positions from arguments, files or standard input.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::Failure;
use super::message::tell;
use super::options::PositionOptions;
use super::set_file::written_out;
use super::source::Source;
use super::table::{Context, TableArguments};
use crate::formats::{Format, input};
use crate::rules::Position;
use crate::rules::notation::{Contents, Parser};
use crate::rules::text::ParseError;
use crate::tables::Query;

/// The values of the given positions, in their order
#[derive(Args)]
#[command(after_help = "\
A position is a sum, joined by +, of nim heaps (*3), strips (T5), heaps of a game (0.07:12,
kayles:5, 0.3F:9, subtract-squares:40, ruler:12), vector and tartan games (wythoff:3x5, take/nx0/0xn/1x2:3x5, rugs:3x4),
Sprouts names (S4, A4, 0L3, 0P3), Sprouts strings (0*2.AB|AB or 0.0.AB.}AB.}]!),
boards (aces:3x4, aces:AAK/Q.A/JJA, cram:5x7, cram:xx./xxx), games in braces
({*0, *2, {*1}+T3}) and positions of the file that --ruleset names (@name).
A Sprouts string that looks like a number or a code ends in !, as 21! and 0.12! do.
A Treblecross board of n squares is the heap n + 2 of 0.007: 6 squares are 0.007:8.
With no position and no file, the positions are read from standard input.

Examples:
  nimtab solve T1+T4 S3
  nimtab solve 0P3 --misere --explain
  nimtab solve '*2+S2+T5' '0*2.AB|AB' --misere")]
pub(super) struct Solve {
    /// The positions; quote them against the shell
    #[arg(value_name = "POSITION")]
    positions: Vec<String>,
    /// Also read FILE: a position a line, a table with a `position` column, or a .spr file; - is standard input
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
    /// Show why: the options, the mex, the winning moves, and what makes a game wild
    #[arg(long, conflicts_with = "proof")]
    explain: bool,
    #[command(flatten)]
    table: PositionOptions,
}

type Named = (String, Position);

impl TableArguments for Solve {
    fn query(&self, context: &Context) -> Result<Query, Failure> {
        let arguments =
            (1..).zip(&self.positions).map(|(number, text)| argument(context.parser, number, text));
        let (mut rows, mut is_cut) = (arguments.collect::<Result<Vec<_>, _>>()?, false);
        if self.positions.is_empty() && self.file.is_empty() {
            if io::stdin().is_terminal() {
                return Err(Failure::Input("no position: give one, such as T5, or --file".into()));
            }
            is_cut = read(context, Path::new("-"), &mut rows)?;
        }
        for path in &self.file {
            is_cut = is_cut || read(context, path, &mut rows)?;
        }
        if rows.is_empty() {
            tell("the input has no position");
        }
        mark_numerals(context, &mut rows);
        let (columns, causes) = (&self.table.columns.or(context.columns), context.causes.clone());
        if !self.explain {
            Ok(Query::named(rows, is_cut, context.parser.rulesets().first(), columns))
        } else if is_cut {
            Err(Failure::Missing("the positions were not all read, and none is explained".into()))
        } else {
            Ok(Query::explain_named(rows, columns, move || causes.names()))
        }
    }

    fn proof(&self) -> Option<&Path> {
        self.table.proof.as_deref()
    }

    fn is_prose(&self, format: Option<Format>) -> bool {
        self.explain && format.is_none()
    }
}

/// The position that is given as the argument with this number.
pub(super) fn argument(parser: &Parser, number: usize, text: &str) -> Result<Named, Failure> {
    let text = &written_out(text)?;
    let position = parser.parse(text).map_err(|error: ParseError| {
        Failure::parse(format_args!("position {number}, column {}", error.column()), text, &error)
    })?;
    Ok((text.trim().to_owned(), position))
}

/// A row is headed by its text as it was given, unless the new table would no longer show that its
/// numerals are Sprouts strings.
pub(super) fn mark_numerals(context: &Context, rows: &mut [Named]) {
    let mut contents = Contents::default();
    rows.iter().for_each(|(name, _)| contents.add(name));
    if context.has_conditions || !contents.is_of_strings() {
        for (name, _) in rows {
            if let Cow::Owned(marked) = context.parser.marked(name) {
                *name = marked;
            }
        }
    }
}

/// Adds the positions of a file, and returns whether a stop came before its end.
pub(super) fn read(context: &Context, path: &Path, rows: &mut Vec<Named>) -> Result<bool, Failure> {
    let (source, is_cut) = (Source::read(path)?, Cell::new(false));
    let may_list = |listed| {
        let ends = context.causes.stop.ends_list(listed);
        is_cut.set(ends || is_cut.get());
        !ends
    };
    // How the names of a ruleset file are read depends on the whole list.
    let has_names = !context.parser.rulesets().is_empty();
    let listed = input::positions(&source.text, source.is_spr, |n| has_names || may_list(n));
    let (fields, author) = listed.map_err(|fault| source.failure(&fault))?;
    let parser = context.parser.by(author).for_list(fields.iter().map(|field| &field.text));
    for (_, field) in fields.into_iter().enumerate().take_while(|&(n, _)| may_list(n)) {
        let position = parser.parse(field.unguarded()).map_err(|error: ParseError| {
            let fault = field.within(&error);
            Failure::parse(source.place(fault.line, fault.column), &field.text, &error)
        })?;
        rows.push((field.unguarded().to_owned(), position));
    }
    Ok(is_cut.get())
}
