//! `merge --compact`, and how little of a store a job reads.

use std::collections::BTreeSet;
use std::fs;

use nimtab::internals::visited;
use nimtab::{Adapter, Column, Position, RulesId, Solver};

use crate::program::{Desk, output};
use crate::store::{JOBS, frame, frame_starts, sealed, string, strings};

fn file(desk: &Desk, store: &str) -> Vec<u8> {
    fs::read(desk.path(store).join("results.nimtab")).unwrap()
}

/// Each record with its topic, but no label.
fn records(file: &[u8]) -> Vec<(&str, &[u8])> {
    let starts = [frame_starts(file), vec![file.len()]].concat();
    let mut records = Vec::new();
    for ends in starts.windows(2) {
        for section in strings(&file[ends[0] + 32..ends[1]]).chunks(2) {
            let topic = str::from_utf8(section[0]).unwrap();
            records.extend(strings(section[1]).into_iter().map(|record| (topic, record)));
        }
    }
    records.retain(|&(topic, _)| topic != "label");
    records
}

fn count(file: &[u8], suffix: &str) -> usize {
    records(file).iter().filter(|(topic, _)| topic.ends_with(suffix)).count()
}

/// Whatever an engine proves it stores, so a store that does not grow had all the work.
fn assert_has_the_work(desk: &Desk, store: &str, jobs: &[&str]) {
    let before = file(desk, store);
    for job in jobs {
        let job = format!("set -f; nimtab {job} --threads 1");
        assert_eq!(desk.output(&format!("{job} --store {store}")), desk.output(&job));
        assert!(file(desk, store) == before, "{job}");
    }
}

fn desk_with_fixtures() -> Desk {
    let desk = Desk::new();
    desk.output("cp -r \"$ROOT\"/tests/fixtures/* .");
    desk
}

/// A store with these frames after its header.
fn make_store(desk: &Desk, store: &str, frames: &[Vec<u8>]) {
    desk.output(&format!("nimtab solve '*1' --store {store}"));
    desk.write(&format!("{store}/results.nimtab"), [file(desk, store), frames.concat()].concat());
}

#[test]
fn a_compacted_store_has_the_work_of_every_engine_once() {
    let desk = desk_with_fixtures();
    let more = [
        "quotient 0.75 0.07 --limit 12",
        "solve cram:3x5 aces:3x3 --columns nim_values",
        "solve @c+T5 --ruleset game.txt --columns nim_values,class,genus",
    ];
    let jobs = [&JOBS[..], &more].concat();
    // The second store does the same work in another order, and so in other numbers.
    for (store, jobs) in [("a", jobs.clone()), ("b", jobs.iter().rev().copied().collect())] {
        for job in jobs {
            desk.output(&format!("set -f; nimtab {job} --store {store} --threads 1"));
        }
    }
    let before = [file(&desk, "a"), file(&desk, "b")];
    desk.expect("nimtab merge a b --out both --compact", 0, "bytes written");
    assert!([file(&desk, "a"), file(&desk, "b")] == before);
    assert_eq!(desk.output("ls -A both"), "results.nimtab\n");
    assert_has_the_work(&desk, "both", &jobs);

    desk.output("nimtab merge a --out one --compact; nimtab merge both a --out again --compact");
    let [one, both, again] = ["one", "both", "again"].map(|store| file(&desk, store));
    for suffix in ["sequence/0.6", "/lands", "/trees", " counts"] {
        assert!(count(&one, suffix) > 0, "{suffix}");
        assert_eq!(count(&one, suffix), count(&both, suffix), "{suffix}");
    }
    let (all, is_misere) = (records(&both), |topic: &&str| topic.starts_with("misere"));
    assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), all.len());
    let topics = all.iter().map(|&(topic, _)| topic).filter(is_misere);
    assert_eq!(topics.map(|topic| topic.split('/').nth(1)).collect::<BTreeSet<_>>().len(), 1);
    assert_eq!(records(&again).len(), all.len());
    assert!(count(&before[0], "/options") > 0 && count(&both, "/options") == 0);
}

#[test]
fn a_store_of_each_format_loses_nothing() {
    let desk = desk_with_fixtures();
    let jobs = [
        "heaps 0.6 --max 300",
        "sprouts --max 5",
        "solve S4 T12+*4 --columns nim_values,class,genus",
        "census 3 --summary",
        "census 3",
    ];
    // This fixture is `store-1` and `store-2` compacted, and then the work of these jobs.
    let later = ["solve S6 cram:3x3 --columns grundy", "solve S5 --columns misere_outcome"];
    assert_has_the_work(&desk, "store-2-labels", &[&jobs[..], &later].concat());
    for store in ["store-1", "store-2", "store-2-labels"] {
        desk.output(&format!("nimtab merge {store} --out {store}.new --compact"));
        assert_has_the_work(&desk, &format!("{store}.new"), &jobs);
    }
    for store in ["store-2-quotients", "store-2-windows"] {
        desk.output(&format!("nimtab merge {store} {store} --out {store}.new --compact"));
        let [old, new] = [store, &format!("{store}.new")].map(|store| file(&desk, store));
        let new = records(&new);
        let mut old = records(&old);
        old.retain(|(topic, _)| !topic.starts_with("sequence/"));
        assert!(!old.is_empty() && old.iter().all(|record| new.contains(record)), "{store}");
    }
}

#[test]
fn certificates_are_written_from_a_compacted_store() {
    let desk = desk_with_fixtures();
    let job = "nimtab sprouts --max 8 --columns nim_values --threads 2";
    desk.output(&format!("{job} --store store-1; nimtab merge store-1 --out s --compact"));
    assert_eq!(desk.output(&format!("{job} --store s --proof p")), desk.output(job));
    desk.expect("nimtab verify p", 0, "8 rows are proved");
}

#[test]
fn an_unfinished_census_goes_on_and_so_does_any_prefix() {
    let (desk, job) = (Desk::new(), "census 4 --columns class");
    desk.output(&format!("nimtab {job} --store s"));
    let whole = file(&desk, "s");
    let mut listed = records(&whole);
    listed.retain(|(topic, _)| topic.ends_with("/keys") || topic.ends_with("/options"));
    let frames: Vec<_> = listed.iter().map(|(topic, record)| frame(topic, record)).collect();
    make_store(&desk, "listed", &frames);
    desk.output("nimtab merge listed --out t --compact; nimtab merge s --out u --compact");
    assert!(records(&file(&desk, "t")) == listed);
    assert_eq!(desk.output(&format!("nimtab {job} --store t")), output(job));

    let compacted = file(&desk, "u");
    let mut first = records(&compacted);
    first.retain(|(topic, _)| !topic.ends_with(" counts"));
    first.truncate(first.len() - count(&compacted, "/lands") / 2);
    let frames: Vec<_> = first.iter().map(|(topic, record)| frame(topic, record)).collect();
    make_store(&desk, "half", &frames);
    assert_eq!(desk.output(&format!("nimtab {job} --store half")), output(job));
}

#[test]
fn the_results_of_unknown_rulesets_and_topics_are_kept() {
    let (desk, text) = (Desk::new(), string(&[b'x'; 3000]));
    let part = [string(b"my%20game 7"), string(&[9])].concat();
    let kept = [
        ("nimbers/my%20game 7", [string(&[9]), vec![2 * 3 + 1]].concat()),
        ("nimbers/by-text 1", [&text[..], &[2 * 5 + 1]].concat()),
        ("misere 2/a/facts", [&[0, 0, 1][..], &part, &[2 * 4 + 1]].concat()),
        ("misere 2/a/tails", [&[0, 0, 1][..], &part, &[2, 4, 6]].concat()),
        ("misere 2/a/classes", [&[1, 2][..], &part].concat()),
        ("misere 2/b/forms", vec![0, 0]),
        ("misere 2/b/of a later nimtab", vec![0]),
        ("of a later nimtab", vec![1, 2, 3]),
    ];
    let mut frames: Vec<_> = kept.iter().map(|(topic, record)| frame(topic, record)).collect();
    frames.push(frame("nimbers/my%20game 7", &[1, 9, 2 * 0b101]));
    make_store(&desk, "s", &frames);
    desk.output("cp -r s t; nimtab merge s t --out new --compact");
    let new = file(&desk, "new");
    let new = records(&new);
    assert_eq!(new.len(), kept.len());
    for (topic, record) in &kept {
        let end = topic.trim_start_matches("misere 2/a");
        assert!(new.iter().any(|new| new.0.ends_with(end) && new.1 == record), "{topic}");
    }
}

#[test]
fn a_ruleset_that_is_kept_by_text_is_not_played_again() {
    let desk = Desk::new();
    let grundy = |store: &str, take: u32| {
        let options = move |&heap: &u32| heap.checked_sub(take).map(|less| [less]);
        let game = Adapter::named(RulesId::new("count down", 1), options);
        let mut solver = Solver::with_threads(1).unwrap();
        solver.open_store(desk.path(store)).unwrap();
        solver.solve(&[game.position(101)], &[Column::Grundy]).unwrap()[0].grundy()
    };
    assert_eq!(grundy("s", 1), Some(1));
    Solver::with_threads(2).unwrap().compact_stores(desk.path("new"), &[desk.path("s")]).unwrap();
    // Other moves under the same id show where the value comes from.
    assert_eq!((grundy("new", 2), grundy("empty", 2)), (Some(1), Some(0)));
}

#[test]
fn a_contradiction_or_a_fault_leaves_no_new_store() {
    let part = [string(b"game 1"), string(&[9])].concat();
    let sum = |facts: u8| [&[0, 0, 1][..], &part, &[facts]].concat();
    for (topics, records) in [
        (["sequence/0.6"; 2], [vec![0, 1, 1, 0], vec![0, 1, 1, 7]]),
        (["nimbers/sprouts 1"; 2], [vec![3, 3, 3, 1, 3], vec![3, 3, 3, 1, 5]]),
        (["nimbers/game 1"; 2], [vec![1, 9, 3], vec![1, 9, 2 * 0b10]]),
        (["misere 2/a/facts", "misere 2/b/facts"], [sum(3), sum(5)]),
        (["census 1 of sprouts 1 counts"; 2], [vec![5, 1, 1, 1, 1, 1], vec![5, 2, 1, 1, 1, 1]]),
    ] {
        let desk = Desk::new();
        make_store(&desk, "a", &[frame(topics[0], &records[0])]);
        make_store(&desk, "b", &[frame(topics[1], &records[1])]);
        make_store(&desk, "c", &[frame(topics[1], &[0xff])]);
        desk.expect("nimtab merge a b --out joined", 1, "contradict");
        desk.expect("nimtab merge a b --out new --compact", 1, "contradict");
        desk.expect("nimtab merge a c --out new --compact", 4, "cannot be read");
        assert!(!desk.path("new").exists(), "{topics:?}");
    }
}

#[test]
fn what_cannot_be_compacted_is_refused_and_nothing_is_lost() {
    let desk = Desk::new();
    desk.output("nimtab census 5 --summary --store s && nimtab census 5 --store s --out s.csv");
    desk.output("nimtab solve T5 --shard 1/1 --store t --out t.csv; mkdir empty; touch f");
    let before = [file(&desk, "s"), file(&desk, "t")];
    for (arguments, status, message) in [
        ("s --out s", 2, "s has a store already"),
        ("s --out t", 2, "t has a store already"),
        ("s", 2, "give --out DIR"),
        ("t.csv --out new", 2, "t.csv is not a folder"),
        ("s t.csv --out new", 2, "only stores can be compacted"),
        ("s empty --out new", 4, "empty/results.nimtab"),
        ("s --out f", 4, "not a directory"),
        ("s --out new --time-limit 0", 3, "none was joined"),
        ("s --out empty --memory-limit 1M", 3, "memory"),
    ] {
        desk.expect(&format!("nimtab merge --compact {arguments}"), status, message);
    }
    desk.expect("ulimit -f 8; nimtab merge --compact s --out new", 4, "new/");
    assert!([file(&desk, "s"), file(&desk, "t")] == before && !desk.path("new").exists());
    assert_eq!(desk.output("ls -A empty"), "");
    desk.output("nimtab merge --compact s --out empty");
}

#[test]
fn a_job_takes_in_only_what_it_can_use_and_a_later_one_takes_more() {
    let desk = Desk::new();
    let job = "nimtab sprouts --max 9 --columns nim_values --threads 1";
    desk.output(&format!("{job} --store s; nimtab merge s --out new --compact"));
    let nimbers = count(&file(&desk, "new"), "nimbers/sprouts 1");
    for store in ["s", "new"] {
        let before = file(&desk, store);
        let mut solver = Solver::with_threads(2).unwrap();
        solver.open_store(desk.path(store)).unwrap();
        let held = |text: &str, column| {
            let position: Position = text.parse().unwrap();
            solver.solve(&[position], &[column]).unwrap();
            visited(&solver)
        };
        assert_eq!(held("S9", Column::Grundy), [1, 0]);
        let [few, _] = held("S2", Column::WinningMove);
        let [_, few_sums] = held("S4", Column::MisereGrundy);
        let [many, _] = held("S9", Column::WinningMove);
        let [_, many_sums] = held("S9", Column::MisereGrundy);
        assert!(1 < few && 2 * few < many, "{few} of {many}");
        assert!(0 < few_sums && 2 * few_sums < many_sums, "{few_sums} of {many_sums}");
        drop(solver);
        let after = file(&desk, store);
        assert_eq!(count(&after, "/facts"), count(&before, "/facts"));
        assert!(many >= nimbers as u64, "{many} of {nimbers}");
    }
}

/// The false nimber 5 of S3 shows whether its record is read.
#[test]
fn a_label_of_another_version_is_not_believed() {
    let s3 = [string(b"nimbers/sprouts 1"), string(&string(&[3, 3, 3, 1, 2 * 5 + 1]))].concat();
    let desk = Desk::new();
    desk.output("nimtab solve S3 --store s");
    let stored = file(&desk, "s");
    let version = strings(strings(&stored[frame_starts(&stored)[0] + 32..])[1])[0][0];
    for (store, label, row) in [
        ("right-rank", &[version, 9][..], "S3,N,5"),
        ("other-rank", &[version, 99], "S3,N,1"),
        ("other-version", &[version + 1, 99], "S3,N,5"),
        ("unreadable", &[0xff], "S3,N,5"),
    ] {
        let body = [string(b"label"), string(&string(label)), s3.clone()].concat();
        make_store(&desk, store, &[sealed(&body)]);
        assert!(desk.output(&format!("nimtab solve S3 --store {store}")).contains(row), "{store}");
    }
}

/// Frames are checked on several threads only if they are large together.
#[test]
fn the_first_damage_of_a_large_store_is_named_on_any_threads() {
    let desk = Desk::new();
    let frames: Vec<_> = (0..1500).map(|at| frame(&format!("t{at}"), &[7; 1000])).collect();
    make_store(&desk, "s", &frames);
    let mut damaged = file(&desk, "s");
    let starts = frame_starts(&damaged);
    for frame in [1499, 1300, 1023, 700] {
        damaged[starts[frame] + 500] ^= 1;
        desk.write("s/results.nimtab", &damaged);
        let named = format!("damaged at byte {}", starts[frame]);
        let (status, message) = if frame == 1499 { (0, "torn end") } else { (4, &*named) };
        desk.expect("nimtab solve S3 --store s --threads 4", status, message);
    }
}
