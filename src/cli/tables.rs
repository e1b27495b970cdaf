//! `tables`: the main job.

use std::path::PathBuf;

use clap::Args;

use super::failure::Failure;
use super::output::{Output, destination};
use super::session::Session;
use crate::engines::columns::Column;
use crate::formats::Format;
use crate::rules::heap::HeapGame;
use crate::rules::notation::Games;
use crate::tables::{Book, Query};

/// The main job: write the standard tables, and those of Winning Ways as one document
#[derive(Args)]
#[command(after_help = "\
Examples:
  nimtab tables
  nimtab tables --out results --threads 4")]
pub(super) struct Tables {
    /// The folder for the tables; it is made if need be
    #[arg(long, value_name = "DIR", default_value = "tables")]
    out: PathBuf,
}

impl Tables {
    pub(super) fn run(&self, session: &Session) -> Result<(), Failure> {
        std::fs::create_dir_all(&self.out)
            .map_err(|error| Failure::writing(self.out.display(), &error))?;
        let (normal, all, outcomes) = (Column::NORMAL, Column::VALUES, &[Column::MisereOutcome]);
        let (optional, mandatory) = (HeapGame::kayles, HeapGame::dawsons_kayles);
        // A code that ends in 0 is a shorter code, so these patterns hold each code once.
        let codes = ["0.???", "4.??"].map(|code| code.parse::<Games>().expect("it is a pattern"));
        let codes = Games::from_iter(codes);
        let tables = [
            ("strips", Query::heaps(optional(), 0..=1000, normal)),
            ("strips-mandatory-burn", Query::heaps(mandatory(), 0..=1000, normal)),
            ("strips-misere", Query::heaps(optional(), 0..=100, all)),
            ("strips-mandatory-burn-misere", Query::heaps(mandatory(), 0..=100, all)),
            ("strips-misere-outcomes", Query::heaps(optional(), 0..=1000, outcomes)),
            ("sprouts", Query::sprouts("S,A,L,P", 1..=7, all)?),
            ("sprouts-normal", Query::sprouts("S", 1..=20, normal)?),
            ("aces-boards", Query::shapes("aces", 8, all)?),
            ("cram", Query::boards("cram", (5, 8), normal)?),
            ("periods", Query::periods(codes.clone(), 16_384, false)),
            ("quotients", Query::quotients(codes, None, 1, false)?),
            ("sprouts-census", Query::census_summaries(6)?),
        ];
        // Each file is tried before any work.
        let files =
            tables.iter().map(|(name, _)| destination(&self.out.join(format!("{name}.csv"))));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let book_file = destination(&self.out.join("winning-ways.md"))?;
        for (to, (_, query)) in files.into_iter().zip(tables) {
            session.write(
                &Output { to, format: Format::Csv, picture: None },
                query.compute(&session.solver)?,
            )?;
            session.solver.forget();
        }
        let names: Vec<_> = Book::tables().map(|(name, _)| name).collect();
        session.write_book(&book_file, Format::Markdown, &session.solver.book(&names)?)
    }
}
