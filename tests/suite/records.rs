//! The tables of long runs, which no test recomputes, against every other table that has their cells.

use std::collections::HashMap;
use std::fs;

use crate::program::Desk;

/// The known cells of a table without quotes, by the row's key and the column.
fn cells(path: &str) -> Vec<((String, String), String)> {
    let text = fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let (header, mut cells) = (rows.next().unwrap(), Vec::new());
    for row in rows {
        assert_eq!(row.len(), header.len(), "{path}: {row:?}");
        if header.starts_with(&["position", "column", "value"]) {
            cells.push(((row[0].into(), row[1].into()), row[2].into()));
            continue;
        }
        let known = header.iter().zip(&row).skip(1).filter(|(_, cell)| **cell != "?");
        cells.extend(known.map(|(&column, &cell)| ((row[0].into(), column.into()), cell.into())));
    }
    cells
}

#[test]
fn the_records_agree_with_the_standard_and_the_published_tables() {
    let errata = include_str!("../../data/published/errata.csv").lines();
    let corrected: HashMap<_, String> = errata
        .map(|line| line.split(',').collect::<Vec<_>>())
        .map(|row| ((row[1].into(), row[2].into()), row[3].into()))
        .collect();
    for (record, other) in [
        ("sprouts-normal", "tables/sprouts-normal"),
        ("sprouts-normal", "data/published/sprouts-normal"),
        ("sprouts-normal-47", "data/published/sprouts-normal"),
        ("sprouts-normal-to-62", "data/published/sprouts-normal"),
        ("sprouts-misere", "data/published/sprouts-misere"),
        ("sprouts-census", "tables/sprouts-census"),
        ("sprouts-families", "tables/sprouts"),
        ("sprouts-families", "tables/sprouts-normal"),
        ("sprouts-census", "data/published/sprouts-trees"),
        ("octal-periods", "data/published/octal-periods"),
        ("quotients", "tables/quotients"),
        ("cram-normal", "data/published/cram"),
        ("cram-misere", "data/published/cram"),
        ("aces-rectangles", "tables/aces-boards"),
    ] {
        let own: HashMap<_, _> =
            cells(&format!("tables/records/{record}.csv")).into_iter().collect();
        let mut shared = cells(&format!("{other}.csv"));
        shared.retain(|(place, _)| own.contains_key(place));
        assert!(!shared.is_empty(), "{record} and {other} share no cell");
        for (place, cell) in shared {
            let cell = corrected.get(&place).filter(|_| other.starts_with("data")).unwrap_or(&cell);
            assert_eq!(&own[&place], cell, "{record} and {other} at {place:?}");
        }
    }
}

/// Most commands take hours, so each gets only a moment: to read its table, and to find no difference.
#[test]
fn each_record_has_a_command_that_checks_it() {
    let page = include_str!("../../docs/records.md");
    let commands = page.lines().filter(|line| line.starts_with('|')).filter_map(|row| {
        row.split('`')
            .find(|code| code.contains("nimtab verify "))
            .map(|code| code.replace('\\', ""))
    });
    let commands: Vec<_> = commands.collect();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tables/records")).unwrap() {
        let name = format!(" {}", entry.unwrap().file_name().display());
        assert!(commands.iter().any(|command| command.contains(&name)), "{name}");
    }
    for command in commands {
        let line = format!("cd \"$ROOT/tables/records\" && {command} --time-limit 0.1");
        let run = Desk::new().run(&line);
        let ending = if run.status == 0 { "rows agree" } else { "the time limit stopped the work" };
        assert!([0, 3].contains(&run.status) && run.err.contains(ending), "{line}: {}", run.err);
    }
}
