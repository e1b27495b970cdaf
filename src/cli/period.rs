//! `period`: proved periods of heap games.

use clap::Args;

use super::heaps::{game_failure, game_help};
use super::options::OutputOptions;
use super::{Failure, Session};
use crate::notation::parse_games;
use crate::report::{Cell, Destination};
use crate::{HeapGame, Values};

/// The period of each game's Grundy sequence, where the values prove one
#[derive(Args)]
#[command(after_help = "\
Examples:
  nimtab period kayles 0.156 subtract-1-3-4
  nimtab period '0.??' '4.?' --limit 10000")]
pub(super) struct Period {
    #[arg(value_name = "GAME", required = true, help = game_help() + "; ? in a code stands for every digit")]
    games: Vec<String>,
    /// The largest heap to compute
    #[arg(long, value_name = "N", default_value_t = 65_536, allow_negative_numbers = true)]
    limit: u64,
    #[command(flatten)]
    output: OutputOptions,
}

impl Period {
    pub(super) fn run(&self, session: &Session) -> Result<(), Failure> {
        let games = games(&self.games)?;
        write(session, &self.output.destination()?, &games, self.limit)
    }
}

pub(super) fn games(patterns: &[impl AsRef<str>]) -> Result<Vec<HeapGame>, Failure> {
    let mut games = Vec::new();
    for pattern in patterns.iter().map(AsRef::as_ref) {
        games.extend(parse_games(pattern).map_err(|error| game_failure(pattern, &error))?);
    }
    Ok(games)
}

pub(super) fn write(
    session: &Session,
    to: &Destination,
    games: &[HeapGame],
    limit: u64,
) -> Result<(), Failure> {
    const HEADER: [&str; 8] = [
        "code",
        "status",
        "period",
        "preperiod",
        "last_exception",
        "computed_to",
        "max_value",
        "max_value_at",
    ];
    let rows = session.solver.periods(games, limit)?;
    session.write(to, &HEADER, &[], |table| {
        games.iter().zip(rows).try_for_each(|(game, row)| {
            let optional = |number: Option<u64>| number.map_or(Cell::Empty, Cell::Number);
            let code = game.to_string();
            let mut cells = [
                Cell::Text(&code),
                Cell::Text(if row.period.is_some() { "proved" } else { "open" }),
                optional(row.period.map(|period| period.length)),
                optional(row.period.map(|period| period.preperiod)),
                optional(row.period.and_then(|period| period.preperiod.checked_sub(1))),
                Cell::Number(row.computed_to),
                Cell::Number(row.max_value),
                Cell::Number(row.max_value_at),
            ];
            if row.period.is_none() && row.computed_to < limit {
                cells[1..5].fill(Cell::Unknown);
            }
            table.row(&cells, &Values::default())
        })
    })
}
