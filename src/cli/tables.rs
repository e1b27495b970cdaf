//! `tables`: the main job.

use std::path::PathBuf;

use clap::Args;

use super::output::Output;
use super::{Failure, Session, census, heaps, period, positions, sprouts};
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
        let file = |name: &str| Output::csv(&self.out.join(format!("{name}.csv")));
        let (normal, all) = (Column::NORMAL, Column::ALL);
        for (suffix, max, columns) in [("", 1000, normal), ("-misere", 100, all)] {
            for (burn, game) in
                [("", HeapGame::kayles()), ("-mandatory-burn", HeapGame::dawsons_kayles())]
            {
                heaps::write(
                    session,
                    &file(&format!("strips{burn}{suffix}"))?,
                    &game,
                    0..=max,
                    columns,
                )?;
            }
        }
        for (name, families, max, columns) in
            [("sprouts", &Family::ALL[..], 7, all), ("sprouts-normal", &[Family::S], 20, normal)]
        {
            let (output, (names, members)) = (file(name)?, sprouts::members(families, 1..=max));
            positions::write(
                session,
                &output,
                &names,
                columns,
                session.solver.solve(&members, columns)?,
            )?;
        }
        // A code that ends in 0 is a shorter code, so these patterns hold each code once.
        period::write(session, &file("periods")?, &period::games(&["0.???", "4.??"])?, 16_384)?;
        census::write_summary(session, &file("sprouts-census")?, 6)
    }
}
