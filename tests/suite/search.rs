//! The search for Sprouts in normal play, its limits, and its certificates.

use std::fs;

use nimtab::internals::{set_small_rank, visited};
use nimtab::{Column, Solver};

use crate::program::{Desk, Run, column, command, finish, output, run};
use crate::size::{Size, in_both_sizes};

fn verify(text: &str) -> Run {
    finish(&mut command(&["verify", "-"]), text.as_bytes())
}

fn certificate(line: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof.txt");
    run(&[&line.split(' ').collect::<Vec<_>>()[..], &["--proof", file.to_str().unwrap()]].concat());
    fs::read_to_string(file).unwrap()
}

#[test]
fn the_search_agrees_with_the_census_on_a_sample_of_its_lands() {
    let census = output("census 5 --columns outcome,grundy");
    let mut random = fastrand::Rng::with_seed(1);
    let rows: Vec<_> = census.lines().skip(1).filter(|_| random.u8(..20) == 0).collect();
    let sample = format!("position,outcome,grundy\n{}\n", rows.join("\n"));
    for threads in ["1", "16"] {
        assert!(
            finish(&mut command(&["solve", "--threads", threads]), sample.as_bytes()).out == sample
        );
    }
    let outcomes = finish(&mut command(&["solve", "--columns", "outcome"]), sample.as_bytes()).out;
    assert!(outcomes.lines().zip(sample.lines()).all(|(short, long)| long.starts_with(short)));
    assert_eq!(outcomes.lines().count(), rows.len() + 1);
}

/// The census plays the literal trees, with no search and no equal parts. A low small rank leaves
/// even small lands to the misère search.
fn the_search_agrees_with_the_census_on_all_of_its_lands_in_both_kinds_of_play(size: Size) {
    let columns = [Column::Grundy, Column::MisereGrundy];
    for (spots, small_rank) in [size.pick((4, 0), (5, 3)), size.pick((4, 5), (6, 11))] {
        let census = output(&format!("census {spots} --columns grundy,misere_grundy"));
        let rows: Vec<_> = census.lines().skip(1).map(|row| row.split_once(',').unwrap()).collect();
        let positions: Vec<_> = rows.iter().map(|row| row.0.parse().unwrap()).collect();
        let mut solver = Solver::with_threads(3).unwrap();
        set_small_rank(&mut solver, small_rank);
        for (values, (land, cells)) in solver.solve(&positions, &columns).unwrap().iter().zip(rows)
        {
            assert_eq!(columns.map(|column| values.cell(column)).join(","), cells, "{land}");
        }
        assert!(visited(&solver).iter().all(|&count| count > 100));
    }
}
in_both_sizes!(the_search_agrees_with_the_census_on_all_of_its_lands_in_both_kinds_of_play);

/// As in Table 2 of Čížek, Balko and Schmid, arXiv:2511.10339.
#[test]
fn published_outcomes() {
    assert_eq!(
        column("sprouts --max 13 --columns outcome --threads 8", 1),
        "P P N N N P P P N N N P P"
    );
}

#[test]
fn a_time_limit_writes_every_row_and_a_hard_row_starves_none() {
    let line = "nimtab solve S90 '0*70.AB|AB+*1' S7 'S100+S100+*3' 0.04:100000000";
    let rows = "position,outcome,grundy\nS90,?,?\n0*70.AB|AB+*1,?,?\nS7,P,0\nS100+S100+*3,N,3\n\
                0.04:100000000,?,?\n";
    let has_easy_rows = |table: &str| table.matches('?').count() <= 6;
    let line = format!("{line} --time-limit $LIMIT");
    assert_eq!(Desk::new().stopped(&line, "incomplete", has_easy_rows), rows);
}

#[test]
fn every_engine_stops_at_a_limit() {
    for line in [
        "census 8 --summary",
        "strips --max 495 --misere",
        "period 0.04 --limit 10000000",
        "heaps 0.04 --max 1000000",
    ] {
        let run =
            run(&[&line.split(' ').collect::<Vec<_>>()[..], &["--time-limit", "300ms"]].concat());
        assert_eq!(run.status, 3, "{line}");
        assert!(run.out.lines().last().unwrap().contains(",?,?"), "{line}");
    }
    assert_eq!(run(&["census", "8", "--memory-limit", "16M"]).status, 3);
}

#[test]
fn search_state_is_dropped_to_stay_within_the_memory_limit() {
    assert_eq!(column("solve S15 --columns outcome --memory-limit 32M --threads 2", 1), "N");
}

#[test]
fn certificates_of_all_kinds_of_row_pass() {
    for (line, rows) in [
        ("sprouts --max 8 --family S,A,L,P", 55),
        ("sprouts --max 11 --columns outcome", 11),
        ("solve S3+S4+T5 S5+*1 S6+*2 S4+*100 S60+S60 ! 0.07:99 --columns outcome", 7),
        ("solve S4 0P3+*2 --misere", 2),
    ] {
        let run = verify(&certificate(line));
        assert_eq!(
            (run.status, run.out.as_str()),
            (0, "line,entry,fault\n"),
            "{line}: {}",
            run.err
        );
        assert!(run.err.contains(&format!(": {rows} rows are proved")), "{line}: {}", run.err);
    }
    let desk = Desk::new();
    let is_proved = |_: &str| desk.run("nimtab verify p").err.contains(": 1 rows are proved");
    desk.stopped("nimtab solve S90 S7 --time-limit $LIMIT --proof p", "incomplete", is_proved);
    assert_eq!(desk.output("nimtab verify p"), "line,entry,fault\n");
}

fn any_value_changed_or_entry_missing_is_rejected_by_name(size: Size) {
    let text = certificate(size.pick("solve S4 0L2+T1 --threads 1", "solve S5 0L3+T1 --threads 1"));
    let lines: Vec<_> = text.lines().collect();
    let with = |at: usize, line: &str| {
        verify(&[&lines[..at], &[line], &lines[at + 1..]].concat().join("\n"))
    };
    for (at, line) in lines.iter().enumerate().take(lines.len() - 1).skip(2) {
        let mut words: Vec<_> = line.split(' ').map(str::to_owned).collect();
        if words[0] == "replace" {
            continue;
        }
        let place = if words[2] == "?" { 3 } else { 2 };
        let digit = words[place].remove(0);
        words[place].insert(0, char::from(digit as u8 ^ 1));
        let changed = with(at, &words.join(" "));
        assert!(
            changed.status == 1 && changed.out.contains(&format!("\n{},", at + 1)),
            "{line}: {}",
            changed.out
        );
        if words[0] == "part" {
            let missing = with(at, "");
            assert!(
                missing.status == 1 && missing.out.contains(&words[1]),
                "{line}: {}",
                missing.out
            );
        }
    }
}
in_both_sizes!(any_value_changed_or_entry_missing_is_rejected_by_name);

#[test]
fn a_certificate_that_is_cut_off_anywhere_is_rejected() {
    let text = certificate("solve S2");
    for end in "nimtab certificate 1".len()..text.trim_end().len() {
        let run = verify(&text[..end]);
        assert!(run.status == 1 && run.err.contains("cut off"), "{}: {}", &text[..end], run.err);
    }
}

#[test]
fn a_certificate_of_format_1_stays_valid_and_a_newer_one_is_refused() {
    let text = include_str!("../fixtures/certificate-1.txt");
    assert_eq!(verify(text).status, 0);
    assert_eq!(verify(&text.replace('\n', "\r\n")).status, 0);
    let newer = verify(&text.replacen("certificate 1", "certificate 6", 1));
    assert!(newer.status == 2 && newer.err.contains("format `6`"));
}

#[test]
fn a_nimber_database_is_recomputed() {
    let database = "[Positions+Nimber]\n0*5 1\n0.0.0.AB.}AB.}]! 0\n\n0*2.1a1a 3\n";
    assert_eq!(verify(database).status, 0);
    let wrong = verify(&database.replace("! 0", "! 2"));
    assert_eq!(
        (wrong.status, wrong.out.lines().nth(1)),
        (1, Some("3,0.0.0.AB.}AB.}]!,grundy,2,0"))
    );
    let broken = verify(&database.replace("1a1a", "1a1b"));
    assert!(broken.status == 2 && broken.err.contains("line 5, column 6"), "{}", broken.err);
}
