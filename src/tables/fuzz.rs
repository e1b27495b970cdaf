//! Each function reads any bytes as one kind of input, and panics only on a fault in nimtab.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::list;
use super::merge::Merger;
use super::request::Request;
use super::series::Series;
use super::stated::Hints;
use crate::engines::columns::Column;
use crate::formats::input;
use crate::formats::ruleset_file::RulesetFile;
use crate::rules::Position;
use crate::rules::heap::HeapGame;
use crate::rules::notation::Parser;
use crate::rules::record::Record;
use crate::runtime::stop::Stop;
use crate::runtime::store::{self, Store};
use crate::solver::{Budget, Solver};

fn text(bytes: &[u8]) -> String {
    input::read(bytes).ok().and_then(Result::ok).unwrap_or_default()
}

/// Each run has a moment of time, since a few bytes can ask for years of work.
fn solver() -> Solver {
    static SOLVER: LazyLock<Solver> =
        LazyLock::new(|| Solver::with_threads(1).expect("a thread starts"));
    SOLVER.forget();
    SOLVER.within(&Budget::new().time(Duration::from_millis(20)).memory(1 << 30))
}

/// # Panics
/// If an error points outside the text, or a position cannot be read again once spelled.
pub fn position(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if text.matches('?').count() < 3 {
        _ = HeapGame::matching(&text);
    }
    match text.parse::<Position>() {
        Err(error) => assert!((1..=text.chars().count() + 1).contains(&error.column())),
        Ok(position) => {
            let again: Position = position.to_string().parse().expect("it is read again");
            assert_eq!(again.lives(), position.lives());
        }
    }
}

/// As a set of numbers, as a list of positions, as a table of values, and twice over as a shard.
pub fn table(bytes: &[u8]) {
    let text = text(bytes);
    _ = input::Numbers::read(&text);
    _ = input::positions(&text, true, |_| true);
    let series = Some(Series::Heaps(HeapGame::kayles()));
    if let Ok((table, _)) = list::read(&text, Hints { series, ..Hints::default() }) {
        table.rows().for_each(drop);
        table.unread();
    }
    let mut merger = Merger::default();
    _ = merger.add("a", &text).and_then(|()| merger.add("b", &text));
    _ = merger.finish(&Request::default());
}

/// It is checked too.
pub fn certificate(bytes: &[u8]) {
    _ = solver().check(&text(bytes), &Parser::new());
}

/// Its positions are solved too.
pub fn ruleset(bytes: &[u8]) {
    if let Ok(file) = RulesetFile::read(&text(bytes)) {
        let positions: Vec<_> = file.positions().map(|(_, position)| position).collect();
        _ = solver().solve(&positions, Column::ALL);
    }
}

/// A Sprouts game. It is reviewed too.
///
/// # Panics
/// If a position of the game cannot be read again once spelled.
pub fn record(bytes: &[u8]) {
    if let Ok(record) = Record::parse(&text(bytes)) {
        for position in &record.positions {
            position.to_string().parse::<Position>().expect("it is read again");
        }
        _ = solver().review(&record, &[]);
    }
}

/// As a whole file; and, to get past the hashes, as the body of a sound frame.
///
/// # Panics
/// If no temporary file can be written.
pub fn store(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("a folder is made");
    for file in [bytes, &store::with_frame(bytes)] {
        std::fs::write(folder.path().join(store::FILE_NAME), file).expect("a file is written");
        if let Ok(store) = Store::open(folder.path(), Stop::default()) {
            solver().audit(&Arc::new(store));
        }
    }
}
