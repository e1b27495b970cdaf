//! `reproduce`: published tables, recomputed, beside the published figures.

use std::path::Path;

use clap::builder::PossibleValuesParser;
use clap::{ArgGroup, Args, ValueEnum};

use super::failure::Failure;
use super::message::tell;
use super::output::{OutputOptions, destination};
use super::session::Session;
use super::table::{Context, TableArguments};
use crate::formats::{Destination, Format, NO_DOCUMENT};
use crate::tables::{Book, ON_STORE, Query, Reproduction};

/// Recompute a published table, and show it beside the published figures
#[derive(Args)]
#[command(group(ArgGroup::new("which").required(true)), after_help = "\
It exits 1 if a figure differs that is neither a listed erratum nor a conjecture, and 3 if a limit
stopped the work. With --store it takes the values that are there, and its last note says so.

Examples:
  nimtab reproduce --list
  nimtab reproduce kayles dawsons-kayles --format markdown
  nimtab reproduce --all --out report.tex
  nimtab reproduce --all --layout book --out winning-ways.tex")]
pub(super) struct Reproduce {
    /// The tables
    #[arg(group = "which", value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(all_names()))]
    names: Vec<String>,
    /// Every table
    #[arg(long, group = "which")]
    all: bool,
    /// Only name the tables
    #[arg(long, group = "which")]
    list: bool,
    /// Reach N spots further in Sprouts, and 4^N times as far in heaps
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    further: u8,
    /// Write a document, and not the list of figures
    #[arg(long, ignore_case = true)]
    #[arg(conflicts_with_all = ["further", "where", "shard", "first", "grid", "wrap", "mark"])]
    layout: Option<Document>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Document {
    /// The tables of Winning Ways by chapter, in Markdown or LaTeX, with a reach of their own
    Book,
}

fn has_figures(name: &str) -> bool {
    Reproduction::tables().any(|(table, _)| table.eq_ignore_ascii_case(name))
}

fn all_names() -> impl Iterator<Item = &'static str> {
    let only_in_book = Book::tables().filter(|(name, _)| !has_figures(name));
    Reproduction::tables().chain(only_in_book).map(|(name, _)| name)
}

impl Reproduce {
    /// `every` is what `--all` stands for.
    fn names(&self, every: impl Iterator<Item = (&'static str, &'static str)>) -> Vec<&str> {
        let mut names: Vec<_> = self.names.iter().map(String::as_str).collect();
        names.extend(every.filter(|_| self.all).map(|(name, _)| name));
        names
    }

    fn write_book(&self, session: &Session, output: &OutputOptions) -> Result<(), Failure> {
        let path = output.out.as_deref().unwrap_or(Path::new("-"));
        let format = match output.named_format() {
            Some(format @ (Format::Markdown | Format::Latex)) => format,
            None if path.extension().is_none() => Format::Markdown,
            _ => return Err(Failure::Input(format!("--layout book: {NO_DOCUMENT}"))),
        };
        let to = destination(path)?;
        let book = session.solver.book(&self.names(Book::tables()))?;
        session.write_book(&to, format, &book)?;
        if !matches!(to, Destination::Stdout) {
            tell(book.verdict());
        }
        if session.solver.monitor.store.is_some() {
            tell(ON_STORE);
        }
        Ok(())
    }
}

impl TableArguments for Reproduce {
    fn query(&self, _: &Context) -> Result<Query, Failure> {
        if self.list {
            return Ok(self.layout.map_or_else(Query::published_tables, |_| Query::book_tables()));
        }
        if let Some(name) = self.names.iter().find(|name| !has_figures(name)) {
            let cause = format!("`{name}` is a table of the book alone: add --layout book");
            return Err(Failure::Input(cause));
        }
        Ok(Query::reproduce(&self.names(Reproduction::tables()), self.further)?)
    }

    fn write_document(
        &self,
        session: &Session,
        output: &OutputOptions,
    ) -> Option<Result<(), Failure>> {
        self.layout.filter(|_| !self.list).map(|Document::Book| self.write_book(session, output))
    }
}
