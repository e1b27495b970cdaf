//! The arguments of each kind of table, from Python to a query of the library.

use std::ops;

use nimtab::{Games, HeapColumn, HeapGame, Parser, Play, Position, Query, RulesetFile};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::cells;
use crate::errors::{refusal, unreadable};

pub(crate) fn game(text: &str) -> PyResult<HeapGame> {
    text.parse().map_err(|error| unreadable(text, None, &error))
}

/// The patterns, the text of a file of more, and whether they were given as a list.
type GivenGames = (Vec<String>, Option<String>, bool);

fn games((patterns, file, is_list): GivenGames) -> PyResult<Games> {
    let matching = |(index, text): (usize, &String)| {
        let index = (patterns.len() > 1).then_some(index);
        text.parse().map_err(|error| unreadable(text, index, &error))
    };
    let of_file = file.iter().map(|text| Games::read(text).map_err(refusal));
    let games: Games =
        patterns.iter().enumerate().map(matching).chain(of_file).collect::<PyResult<_>>()?;
    Ok(if is_list { games.listed() } else { games })
}

fn as_strs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

/// The query that the function of `Query` with this name makes. `arguments` is a tuple of those that
/// are neither its positions nor its columns.
pub(crate) fn query(
    name: &str,
    arguments: &Bound<PyAny>,
    positions: Vec<Position>,
    columns: Vec<String>,
) -> PyResult<Query> {
    if name == "heaps" {
        let (given, min, max): (GivenGames, u64, Option<u64>) = arguments.extract()?;
        let columns = cells::columns_among(
            columns,
            &HeapColumn::all().collect::<Vec<_>>(),
            HeapColumn::name,
        )?;
        let sizes =
            (ops::Bound::Included(min), max.map_or(ops::Bound::Unbounded, ops::Bound::Included));
        return Ok(Query::heaps(games(given)?, sizes, &columns));
    }
    let columns = &cells::columns(columns)?;
    match name {
        "sprouts" => {
            let (families, min, max): (String, u64, u64) = arguments.extract()?;
            Query::sprouts(&families, min..=max, columns)
        }
        "boards" => {
            let (name, sizes): (String, Vec<u64>) = arguments.extract()?;
            Query::boards_to(&name, &sizes, columns)
        }
        "shapes" => {
            let (name, cells): (String, u64) = arguments.extract()?;
            Query::shapes(&name, cells, columns)
        }
        "ruleset" => RulesetFile::read(&arguments.extract::<(String,)>()?.0)
            .map(|file| Query::ruleset(&file, columns)),
        "periods" => {
            let (given, limit, statistics) = arguments.extract()?;
            Ok(Query::periods(games(given)?, limit, statistics))
        }
        "quotients" => {
            let (given, limit, effort, explains) = arguments.extract()?;
            Query::quotients(games(given)?, limit, effort, explains)
        }
        "census" => Query::census(arguments.extract::<(u64,)>()?.0, columns),
        "census_summaries" => Query::census_summaries(arguments.extract::<(u64,)>()?.0),
        "compare" => {
            let are_misere = arguments.extract::<Vec<bool>>()?.into_iter();
            let plays: Vec<_> = are_misere
                .map(|is_misere| if is_misere { Play::Misere } else { Play::Normal })
                .collect();
            Ok(Query::compare(&positions[0], &positions[1], &plays))
        }
        "explain" => Ok(Query::explain(positions, columns)),
        "review" => Query::review(&arguments.extract::<(String,)>()?.0, columns),
        "bench" => {
            let (names, threads, file): (Vec<String>, Vec<usize>, Option<String>) =
                arguments.extract()?;
            let listed = file
                .map_or(Ok(Vec::new()), |text| Parser::new().read_list(&text))
                .map_err(refusal)?;
            Query::bench(&as_strs(&names), ([positions, listed].concat(), columns), &threads)
        }
        "reproduce" => {
            let (names, further): (Vec<String>, u8) = arguments.extract()?;
            Query::reproduce(&as_strs(&names), further)
        }
        "published_tables" => Ok(Query::published_tables()),
        _ => return Err(PyValueError::new_err(format!("there is no table '{name}'"))),
    }
    .map_err(refusal)
}

/// The names of the library's kinds of table.
#[pyfunction]
pub(crate) fn kinds() -> Vec<&'static str> {
    Query::kinds().collect()
}
