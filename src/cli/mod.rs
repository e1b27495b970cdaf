//! The command line: one file a command.

mod census;
mod failure;
mod heaps;
mod options;
mod period;
mod progress;
mod session;
mod solve;
mod sprouts;
mod tables;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;
use options::RunOptions;
use session::Session;

/// Exact tables of nim-values and firm/fickle classes for impartial games.
#[derive(Parser)]
#[command(
    name = "nimtab",
    version,
    after_help = "\
Examples:
  nimtab tables
  nimtab strips --max 12 --misere
  nimtab solve '*2+S2+T5' --columns nim_values,class"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(Subcommand)]
enum Command {
    Tables(tables::Tables),
    Strips(heaps::Strips),
    Heaps(heaps::Heaps),
    Period(period::Period),
    Sprouts(sprouts::Sprouts),
    Census(census::Census),
    Solve(solve::Solve),
    Verify(verify::Verify),
}

impl Command {
    fn run(&self, session: &Session) -> Result<(), Failure> {
        match self {
            Self::Tables(command) => command.run(session),
            Self::Strips(command) => command.run(session),
            Self::Heaps(command) => command.run(session),
            Self::Period(command) => command.run(session),
            Self::Sprouts(command) => command.run(session),
            Self::Census(command) => command.run(session),
            Self::Solve(command) => command.run(session),
            Self::Verify(command) => command.run(session),
        }
    }
}

/// The `nimtab` program.
#[must_use]
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = Session::start(&cli.run)
        .and_then(|session| cli.command.run(&session).and(session.finish()));
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
