//! The command line: one file a command.

mod bench;
mod boards;
mod census;
mod compare;
mod failure;
mod games;
mod heaps;
mod help;
mod layout;
mod merge;
mod message;
mod options;
mod output;
mod overwrite;
mod period;
mod plot;
mod progress;
mod progress_lines;
mod quotient;
mod ranks;
mod reproduce;
mod review;
mod ruleset;
mod session;
mod set_file;
mod solve;
mod source;
mod sprouts;
mod table;
mod tables;
mod verify;
mod watchdog;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use failure::{Causes, Failure};
use options::RunOptions;
use ranks::Member;
use session::Session;
use table::{AnyTableCommand, TableCommand};
use watchdog::Watchdog;

use crate::runtime::error::Error;
use crate::runtime::machine::address_space;
use crate::runtime::stop::Stop;

/// Exact tables of nim-values and firm/fickle classes for impartial games.
#[derive(Parser)]
#[command(
    name = "nimtab",
    version,
    after_help = "\
Examples:
  nimtab tables
  nimtab strips --max 12 --misere
  nimtab strips --wrap period --format markdown
  nimtab reproduce kayles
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
    Strips(TableCommand<heaps::Strips>),
    Heaps(TableCommand<heaps::Heaps>),
    Period(TableCommand<period::Period>),
    Quotient(TableCommand<quotient::Quotient>),
    Sprouts(TableCommand<sprouts::Sprouts>),
    Census(TableCommand<census::Census>),
    Boards(TableCommand<boards::Boards>),
    Solve(TableCommand<solve::Solve>),
    Ruleset(TableCommand<ruleset::Ruleset>),
    Compare(TableCommand<compare::Compare>),
    Review(TableCommand<review::Review>),
    Verify(verify::Verify),
    Reproduce(TableCommand<reproduce::Reproduce>),
    Plot(plot::Plot),
    Merge(merge::Merge),
    Bench(TableCommand<bench::Bench>),
    Completions(help::Completions),
    Man(help::Man),
}

impl Command {
    /// The command, if it writes a kind of table.
    fn table(&self) -> Option<&dyn AnyTableCommand> {
        Some(match self {
            Self::Strips(command) => command,
            Self::Heaps(command) => command,
            Self::Period(command) => command,
            Self::Quotient(command) => command,
            Self::Sprouts(command) => command,
            Self::Census(command) => command,
            Self::Boards(command) => command,
            Self::Solve(command) => command,
            Self::Ruleset(command) => command,
            Self::Compare(command) => command,
            Self::Review(command) => command,
            Self::Reproduce(command) => command,
            Self::Bench(command) => command,
            _ => return None,
        })
    }

    fn run(&self, session: &Session, threads: &[usize]) -> Result<(), Failure> {
        if threads.len() > 1 && !matches!(self, Self::Bench(_)) {
            return Err(Failure::Input("--threads: only bench takes a list".into()));
        }
        if !matches!(self, Self::Solve(_) | Self::Sprouts(_) | Self::Boards(_) | Self::Ruleset(_)) {
            session.solver.require_search([])?;
        }
        match self {
            Self::Tables(command) => command.run(session),
            Self::Verify(command) => command.run(session),
            Self::Plot(command) => command.run(session),
            Self::Merge(command) => command.run(session),
            Self::Completions(command) => command.run(session, Cli::command()),
            Self::Man(command) => command.run(session, &Cli::command()),
            _ => self.table().map_or(Ok(()), |command| command.run(session, threads)),
        }
    }
}

/// The table that these arguments ask for, so that tests can hand the library what a command does.
#[must_use]
pub fn query(arguments: &[&str]) -> Option<crate::tables::Query> {
    let cli = Cli::try_parse_from([&["nimtab"], arguments].concat()).ok()?;
    let (parser, causes) = Default::default();
    cli.command.table()?.query(&parser, &causes, &cli.run.threads).ok()
}

/// clap's own message, with the way on for an option that is often given to the wrong command.
fn refuse(mut error: clap::Error) -> ! {
    if error.get(ContextKind::InvalidArg) == Some(&ContextValue::String("--burn".into()))
        && error.kind() == ErrorKind::UnknownArgument
    {
        let length = |word: OsString| word.to_str()?.strip_prefix(['T', 't'])?.parse::<u64>().ok();
        let n = std::env::args_os().find_map(length).unwrap_or(5);
        let tip = format!(
            "only `strips` takes --burn. Elsewhere T{n} has the optional burn, and with the \
             mandatory one it is 0.07:{n}, a heap of the game 0.07"
        );
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error.exit()
}

/// The `nimtab` program.
#[must_use]
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| refuse(error));
    run(&cli).map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}

fn run(Cli { command, run: options }: &Cli) -> Result<(), Failure> {
    address_space::share_arenas();
    let (stop, memory_limit) = (Stop::after(options.time_limit), options.memory_limit);
    let has_store = (!matches!(command, Command::Merge(_))).then_some(options.store.is_some());
    let watchdog = Watchdog::start(Causes { stop, memory_limit, has_store });
    let watchdog = watchdog.map_err(|error| Error::Threads(error.to_string()))?;
    let member = options.mpi.then(|| Member::join(options, &watchdog)).transpose()?;
    let result = Session::start(options, &watchdog, member.as_ref()).and_then(|session| {
        // Freeing all that the solver knows would take seconds, and the exit does it at once.
        let session = std::mem::ManuallyDrop::new(session);
        session.finish(command.run(&session, &options.threads))
    });
    match member {
        Some(member) => member.leave(&result),
        None => result,
    }
}
