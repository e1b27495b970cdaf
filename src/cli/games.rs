//! Heap games as arguments, and from files.

use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::Failure;
use super::set_file::written_out;
use super::source::Source;
use crate::rules::heap::Coins;
use crate::rules::notation::{COIN_NAMES, GAME_NAMES, Games};
use crate::rules::text::ParseError;

#[derive(Args)]
pub(super) struct GameOptions {
    #[arg(value_name = "GAME", required_unless_present = "file", help = help())]
    pub(super) games: Vec<String>,
    /// Also read FILE: a game or a pattern a line, or a table with a `game` or `code` column; - is standard input
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
}

fn help() -> String {
    let names = GAME_NAMES.map(|(name, code)| format!("{name} ({code})")).join(", ");
    let coins = COIN_NAMES.map(|(name, game)| format!("{name} ({game})")).join(", ");
    let others = Coins::NAMED.map(|(name, _)| name).join(", ");
    format!(
        "An octal code such as 0.77, a hexadecimal one such as 0.3F, or one that repeats such as 0.1[07]; a subtraction game such as subtract-1-3-4, all-but-1-2-5, subtract-@FILE, subtract-squares or subtract-primes; one of {names}, grundy (Grundy's game); or a coin game: turn-K, {coins}, {others}. A Treblecross board of n squares is the heap n + 2. Or a pattern: ? in a code stands for every digit, and subtract-within-N for every set within 1 to N"
    )
}

/// What an argument that names a game is read as.
pub(super) fn argument<T>(
    text: &str,
    read: impl FnOnce(&str) -> Result<T, ParseError>,
) -> Result<T, Failure> {
    let text = &written_out(text)?;
    read(text).map_err(|error| {
        Failure::parse(format_args!("the game, column {}", error.column()), text, &error)
    })
}

impl GameOptions {
    pub(super) fn get(&self) -> Result<Games, Failure> {
        let given = self.games.iter().map(|text| argument(text, str::parse));
        given.chain(self.file.iter().map(|path| read(path))).collect()
    }
}

fn read(path: &Path) -> Result<Games, Failure> {
    let source = Source::read(path)?;
    Games::read(&source.text).map_err(|error| source.refusal(error))
}
