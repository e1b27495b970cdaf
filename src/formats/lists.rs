//! Files that list games or positions.

use super::input::{self, Fault};
use crate::rules::Position;
use crate::rules::notation::{Games, Parser};
use crate::runtime::error::Error;

impl Games {
    /// Reads a file of `--file`: a game or a pattern a line, or a table with a `game` or `code` column.
    ///
    /// # Errors
    /// If a line cannot be read, or there is no game.
    pub fn read(text: &str) -> Result<Self, Error> {
        let fields = input::games(&input::cleaned(text)?)?;
        if fields.is_empty() {
            return Err(
                Fault { cause: "this file names no game".into(), line: 1, column: 1 }.into()
            );
        }
        let games = fields
            .iter()
            .map(|field| field.code().parse::<Self>().map_err(|error| field.within(&error)));
        Ok(games.collect::<Result<Self, _>>()?.listed())
    }
}

impl Parser {
    /// Reads a file of `solve --file`: a position a line, or a table with a `position` column.
    ///
    /// # Errors
    /// If a line cannot be read.
    pub fn read_list(&self, text: &str) -> Result<Vec<Position>, Error> {
        let (fields, author) = input::positions(&input::cleaned(text)?, false, |_| true)?;
        let parser = self.by(author).for_list(fields.iter().map(|field| &field.text));
        Ok(fields.iter().map(|field| field.position(&parser)).collect::<Result<_, _>>()?)
    }
}
