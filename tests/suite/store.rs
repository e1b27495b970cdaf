//! `--store`: what it keeps, and what it does with a file that is torn, damaged or not its own.

use std::fs;

use crate::program::{Desk, output};

/// One job of each engine. With no time, none of them is finished without a store.
pub const JOBS: [&str; 8] = [
    "heaps 0.6 --min 19990 --max 20000",
    "period 0.156 0.04 --limit 20000",
    "sprouts --max 9",
    "sprouts --max 7 --columns misere_outcome",
    "strips --max 40 --columns nim_values,class,genus",
    "solve S5 0L4+T5 0.07:20+*5 --columns nim_values,class,genus",
    "census 4 --summary",
    "census 4 --columns class,genus",
];
const FILE: &str = "s/results.nimtab";

fn bytes(desk: &Desk) -> Vec<u8> {
    fs::read(desk.path(FILE)).unwrap()
}

fn frame_starts(file: &[u8]) -> Vec<usize> {
    (0..file.len()).filter(|&at| file[at..].starts_with(b"\nframe:\n")).collect()
}

/// A store of three frames, and the job that needs the first.
fn small_store() -> (Desk, &'static str, String) {
    let (desk, job) = (Desk::new(), "nimtab solve S4 T40 --misere --store s");
    let table = desk.output(job);
    desk.output("nimtab census 2 --store s && nimtab heaps 0.6 --max 9 --store s");
    (desk, job, table)
}

/// Whatever an engine proves it stores, so a run that adds nothing has proved nothing anew.
#[test]
fn a_second_run_finds_all_its_work_done() {
    for job in JOBS {
        let (desk, line) = (Desk::new(), format!("nimtab {job} --store s --threads 1"));
        assert_eq!(desk.output(&line), output(job));
        let first = bytes(&desk);
        assert!(!frame_starts(&first).is_empty(), "{job}");
        assert_eq!(desk.output(&line), output(job));
        assert!(bytes(&desk) == first, "{job}");
    }
}

/// The jobs number their games and forms differently, and replace different heaps by equals.
#[test]
fn random_jobs_on_one_store_write_what_they_write_alone() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(7));
    for _ in 0..40 {
        let mut part = || match random.u8(..6) {
            0 => format!("*{}", random.u8(..6)),
            1 => ["S4", "0L3", "1P2", "A4", "S2"][random.usize(..5)].into(),
            _ => format!(
                "{}:{}",
                ["0.77", "0.07", "0.137", "4.7", "0.6"][random.usize(..5)],
                random.u8(..13)
            ),
        };
        let job =
            format!("solve {}+{} {} --columns nim_values,class,genus", part(), part(), part());
        assert_eq!(desk.output(&format!("set -f; nimtab {job} --store s")), output(&job), "{job}");
    }
    desk.output("nimtab merge s --out joined");
}

#[test]
fn a_larger_job_goes_on_from_a_smaller_one() {
    let desk = Desk::new();
    for job in ["heaps 0.161 --max", "heaps 0.007 --max", "period 0.156 --limit"] {
        for max in [3, 300, 20_000, 5_000, 30_000, 100] {
            let job = format!("{job} {max}");
            assert_eq!(desk.output(&format!("nimtab {job} --store s")), output(&job));
        }
    }
    desk.output("nimtab sprouts --max 9 --columns outcome --store s");
    desk.output("nimtab sprouts --max 10 --store s --proof p && nimtab verify p");
}

#[test]
fn a_torn_end_is_dropped_with_a_message() {
    let (desk, job, table) = small_store();
    let whole = bytes(&desk);
    let starts = frame_starts(&whole);
    let cuts = starts
        .iter()
        .flat_map(|start| [start + 1, start + 31, start + 40])
        .chain([5, whole.len() - 1]);
    let tails = [vec![0; 5000], b"junk".to_vec()].map(|tail| [&whole[..], &tail].concat());
    for torn in cuts.map(|cut| whole[..cut].to_vec()).chain(tails) {
        desk.write(FILE, torn);
        assert_eq!(desk.expect(job, 0, "dropped a torn end"), table);
        assert_eq!(desk.run(job).err, "");
    }
}

#[test]
fn damage_anywhere_is_reported_and_gives_no_wrong_value() {
    let (desk, job, table) = small_store();
    let (whole, mut random) = (bytes(&desk), fastrand::Rng::with_seed(1));
    let starts = frame_starts(&whole);
    let heads = (0..starts[0] + 32).step_by(5);
    for at in heads.chain((0..40).map(|_| random.usize(..whole.len()))).chain([whole.len() - 1]) {
        let mut damaged = whole.clone();
        damaged[at] ^= 1 << (at % 8);
        desk.write(FILE, &damaged);
        match starts.iter().rposition(|&start| start <= at) {
            None => assert_eq!(desk.expect(job, 2, FILE), ""),
            Some(last) if last + 1 == starts.len() => {
                assert_eq!(desk.expect(job, 0, "torn end"), table);
                continue;
            }
            Some(frame) => {
                assert_eq!(desk.expect(job, 4, &format!("damaged at byte {}", starts[frame])), "");
            }
        }
        assert!(bytes(&desk) == damaged);
    }
}

#[test]
fn the_remedy_for_damage_works() {
    let (desk, job, table) = small_store();
    let mut file = bytes(&desk);
    let second = frame_starts(&file)[1];
    file[second + 40] ^= 1;
    desk.write(FILE, file);
    desk.output(desk.run(job).err.split_once("run: ").unwrap().1);
    assert_eq!(desk.output(job), table);
}

#[test]
fn a_store_of_another_kind_is_refused_untouched() {
    let (desk, job, _) = small_store();
    let whole = bytes(&desk);
    for (ours, theirs, cause) in [
        ("store 1", "store 2", "format version 2"),
        ("store 1", "store 10", "format version 10"),
        ("lands 1", "lands 2", "another canonical form"),
        ("nimtab", "SQLite", "not a nimtab store"),
    ] {
        let at = whole.windows(ours.len()).position(|text| text == ours.as_bytes()).unwrap();
        let other = [&whole[..at], theirs.as_bytes(), &whole[at + ours.len()..]].concat();
        desk.write(FILE, &other);
        for line in [job, "nimtab merge s --out t"] {
            desk.expect(line, 2, cause);
        }
        assert!(bytes(&desk) == other && !desk.path("t").exists());
    }
    desk.expect("touch f; nimtab solve T1 --store f", 4, "not a directory");
}

#[test]
fn a_second_process_is_told_unless_the_first_is_ending() {
    let desk = Desk::new();
    let mut first = desk.shell("exec nimtab solve --store s").spawn().unwrap();
    while fs::metadata(desk.path(FILE)).map_or(true, |file| file.len() == 0) {
        std::thread::yield_now();
    }
    desk.expect("nimtab solve T1 --store s", 4, "in use by another process");
    desk.expect("nimtab merge s --out t", 4, "in use by another process");
    desk.output(&format!("(sleep 0.2; kill -9 {}) & nimtab solve T1 --store s", first.id()));
    assert!(first.wait().unwrap().code().is_none());
}

#[test]
fn a_store_that_cannot_grow_stops_the_run_and_stays_sound() {
    let desk = Desk::new();
    desk.write("old.csv", "old");
    desk.expect("ulimit -f 64; nimtab census 7 --summary --store s --out old.csv", 4, FILE);
    assert_eq!(desk.read("old.csv"), "old");
    let resumed = desk.expect("nimtab census 5 --summary --store s", 0, "torn end");
    assert_eq!(resumed, output("census 5 --summary"));
}

#[test]
fn joined_stores_have_the_work_of_each() {
    let desk = Desk::new();
    for (number, job) in JOBS.iter().enumerate() {
        desk.output(&format!("nimtab {job} --store part{} --threads 1", number % 3));
    }
    desk.output("nimtab merge part0 part1 --out s && nimtab merge s part2 --out s");
    let joined = bytes(&desk);
    desk.expect("nimtab merge part2 part1 part0 --out s", 0, " 0 bytes added");
    for job in JOBS {
        assert_eq!(desk.output(&format!("nimtab {job} --store s --threads 1")), output(job));
    }
    assert!(bytes(&desk) == joined);
}

/// A sound frame with one record, by `docs/store.md`. Each length fits one byte.
fn frame(topic: &str, record: &[u8]) -> Vec<u8> {
    use xxhash_rust::xxh3::xxh3_64;
    let len = record.len() as u8;
    let body = [&[topic.len() as u8], topic.as_bytes(), &[len + 1, len], record].concat();
    let head =
        [*b"\nframe:\n", (body.len() as u64).to_le_bytes(), xxh3_64(&body).to_le_bytes()].concat();
    [&head[..], &xxh3_64(&head).to_le_bytes(), &body].concat()
}

#[test]
fn stores_that_contradict_each_other_are_not_joined() {
    let s3 = [3, 3, 3, 1];
    for (job, topic, record) in [
        ("heaps 0.6 --max 9", "sequence/0.6", &[2, 1, 1, 7][..]),
        ("solve S3", "sprouts", &[&s3[..], &[2 * 5 + 1]].concat()),
        ("census 1 --summary", "census 1 counts", &[5, 1, 1, 1, 1, 1]),
    ] {
        let desk = Desk::new();
        desk.output(&format!("nimtab {job} --store s && nimtab solve '*1' --store bad"));
        let (before, header) = (bytes(&desk), fs::read(desk.path("bad/results.nimtab")).unwrap());
        desk.write("bad/results.nimtab", [header, frame(topic, record)].concat());
        desk.expect(
            "nimtab merge bad --out s",
            1,
            &format!("conflict: two stored records of `{topic}`"),
        );
        assert!(bytes(&desk) == before);
        desk.write(FILE, [&before[..], &frame(topic, record)].concat());
        let job = job.replace("--max 9", "--max 20");
        assert_eq!(desk.expect(&format!("nimtab {job} --store s"), 4, "contradict"), "");
        desk.write(FILE, [before, frame(topic, &[0xff])].concat());
        assert_eq!(desk.expect(&format!("nimtab {job} --store s"), 4, "cannot be read"), "");
    }
}

/// The fixture was written by these jobs, and is never written again.
#[test]
fn a_store_of_format_1_opens_whole() {
    let desk = Desk::new();
    desk.output("cp -r \"$ROOT/tests/fixtures/store-1\" s && nimtab merge s --out joined");
    let before = bytes(&desk);
    for job in [
        "heaps 0.6 --max 300",
        "sprouts --max 5",
        "solve S4 T12+*4 --columns nim_values,class,genus",
        "census 3 --summary",
        "census 3",
    ] {
        assert_eq!(
            desk.output(&format!("set -f; nimtab {job} --store s --threads 1")),
            output(job)
        );
    }
    assert!(bytes(&desk) == before);
}
