//! `--store`: what it keeps, and what it does with a file that is torn, damaged or not its own.

use std::fs;

use crate::program::{Desk, output};
use crate::size::{Size, in_both_sizes};

/// Each engine has a job here.
pub const JOBS: [&str; 8] = [
    "heaps 0.6 --min 19990 --max 20000",
    "period 0.156 0.04 --limit 8000",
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

pub fn frame_starts(file: &[u8]) -> Vec<usize> {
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
        let table = output(job);
        assert_eq!(desk.output(&line), table);
        let first = bytes(&desk);
        assert!(!frame_starts(&first).is_empty(), "{job}");
        assert_eq!(desk.output(&line), table);
        assert!(bytes(&desk) == first, "{job}");
    }
}

/// The jobs number their games and forms differently, and replace different heaps by equals.
fn random_jobs_on_one_store_write_what_they_write_alone(size: Size) {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(7));
    for _ in 0..size.pick(12, 40) {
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
in_both_sizes!(random_jobs_on_one_store_write_what_they_write_alone);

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
fn a_stop_while_it_is_opened_still_writes_every_row() {
    let (desk, job, _) = small_store();
    let before = bytes(&desk);
    let table = desk.expect(&format!("{job} --time-limit 0"), 3, "incomplete");
    assert!(table.contains("\nS4,?,") && table.contains("\nT40,") && bytes(&desk) == before);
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
        ("store 2", "store 3", "format version 3"),
        ("store 2", "store 10", "format version 10"),
        ("forms 1", "forms 2", "another canonical form"),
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
fn a_second_process_is_told_until_the_first_is_killed() {
    let desk = Desk::new();
    let mut first = desk.shell("exec nimtab solve --store s").spawn().unwrap();
    while fs::metadata(desk.path(FILE)).map_or(true, |file| file.len() == 0) {
        std::thread::yield_now();
    }
    desk.expect("nimtab solve T1 --store s", 4, "in use by another process");
    desk.expect("nimtab merge s --out t", 4, "in use by another process");
    first.kill().unwrap();
    assert!(first.wait().unwrap().code().is_none());
    desk.output("nimtab solve T1 --store s");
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

/// A string, by `docs/store.md`.
pub fn string(bytes: &[u8]) -> Vec<u8> {
    let digits = bytes.len().max(1).ilog(128);
    let digit = |place| (bytes.len() >> (7 * place) & 127) as u8 | u8::from(place < digits) << 7;
    (0..=digits).map(digit).chain(bytes.iter().copied()).collect()
}

pub fn strings(mut rest: &[u8]) -> Vec<&[u8]> {
    let next = || {
        let digits = rest.split_off(..=rest.iter().position(|&byte| byte < 128)?)?;
        rest.split_off(..digits.iter().rfold(0, |len, &digit| len << 7 | usize::from(digit & 127)))
    };
    std::iter::from_fn(next).collect()
}

pub fn sealed(body: &[u8]) -> Vec<u8> {
    use xxhash_rust::xxh3::xxh3_64;
    let head =
        [*b"\nframe:\n", (body.len() as u64).to_le_bytes(), xxh3_64(body).to_le_bytes()].concat();
    [&head[..], &xxh3_64(&head).to_le_bytes(), body].concat()
}

pub fn frame(topic: &str, record: &[u8]) -> Vec<u8> {
    sealed(&[string(topic.as_bytes()), string(&string(record))].concat())
}

/// A job may be unable to name the sums that a stored result rests on.
#[test]
fn the_genus_is_proved_from_any_part_of_the_stored_facts() {
    let (desk, job) = (Desk::new(), "nimtab solve S5 0L4+T5 --columns genus --store s --threads 1");
    let (table, whole) = (desk.output(job), bytes(&desk));
    let (mut starts, mut random) = (frame_starts(&whole), fastrand::Rng::with_seed(1));
    let mut file = whole[..starts[0]].to_vec();
    starts.push(whole.len());
    for ends in starts.windows(2) {
        let mut body = Vec::new();
        for section in strings(&whole[ends[0] + 32..ends[1]]).chunks(2) {
            let mut records = strings(section[1]);
            records.retain(|_| !section[0].ends_with(b"/facts") || random.bool());
            body.extend(string(section[0]));
            body.extend(string(&records.into_iter().flat_map(string).collect::<Vec<_>>()));
        }
        file.extend(sealed(&body));
    }
    assert!(file.len() < whole.len());
    desk.write(FILE, file);
    assert_eq!(desk.output(job), table);
}

#[test]
fn stores_that_contradict_each_other_are_not_joined() {
    let s3 = [3, 3, 3, 1];
    for (job, topic, record) in [
        ("heaps 0.6 --max 9", "sequence/0.6", &[2, 1, 1, 7][..]),
        ("solve S3", "nimbers/sprouts 1", &[&s3[..], &[2 * 5 + 1]].concat()),
        ("census 1 --summary", "census 1 of sprouts 1 counts", &[5, 1, 1, 1, 1, 1]),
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
