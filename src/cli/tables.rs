//! `tables`: the main job.

use std::path::PathBuf;

use clap::Args;

use super::session::destination;
use super::{Failure, Session, census, heaps, period, sprouts};
use crate::Column;
use crate::rules::heap::HeapGame;
use crate::rules::sprouts::Family;

/// The main job: write the standard tables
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
        let file = |name: &str| destination(&self.out.join(name));
        let (normal, misere) = (Column::NORMAL, Column::ALL);
        heaps::write(session, &file("strips.csv")?, &HeapGame::kayles(), 0..=1000, normal)?;
        heaps::write(
            session,
            &file("strips-mandatory-burn.csv")?,
            &HeapGame::dawsons_kayles(),
            0..=1000,
            normal,
        )?;
        heaps::write(session, &file("strips-misere.csv")?, &HeapGame::kayles(), 0..=100, misere)?;
        let name = "strips-mandatory-burn-misere.csv";
        heaps::write(session, &file(name)?, &HeapGame::dawsons_kayles(), 0..=100, misere)?;
        session.write_positions(
            &file("sprouts.csv")?,
            &sprouts::members(&Family::ALL, 1..=7),
            misere,
            None,
        )?;
        let starts = sprouts::members(&[Family::S], 1..=20);
        session.write_positions(&file("sprouts-normal.csv")?, &starts, normal, None)?;
        // A code that ends in 0 is a shorter code, so these patterns hold each code once.
        period::write(session, &file("periods.csv")?, &period::games(&["0.???", "4.??"])?, 16_384)?;
        census::write_summary(session, &file("sprouts-census.csv")?, 6)
    }
}
