//! Signals and limits. `scripts/measure_stops.py` measures how soon and in how much memory.
#![cfg(unix)]

use std::io::Read;
use std::process::Child;

use crate::program::Desk;

/// The store is made after the handlers are in place.
fn started(desk: &Desk, job: &str) -> Child {
    let mut child = desk.shell(&format!("exec nimtab {job} --store s")).spawn().unwrap();
    while !desk.path("s/results.nimtab").exists() {
        assert!(child.try_wait().unwrap().is_none(), "{job}");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child
}

#[test]
fn a_signal_stops_any_command_and_what_is_known_is_written() {
    let jobs = [
        ("solve T5 S80", "T5,N,4\nS80,?,?\n"),
        ("solve T5 S80 --proof p", "T5,N,4\nS80,?,?\n"),
        ("strips --min 2000 --max 2000 --columns class", "2000,?\n"),
        ("period 0.6 --limit 900000000", "0.6,?,?,?,?,"),
        ("census 8 --summary", "8,?,?,?,?,?\n"),
        ("census 8", "position,lives,"),
        ("compare S70 S80", "S70,S80,misere,?"),
        ("reproduce --all", "not computed"),
        ("bench", "class,"),
        ("verify big.csv", "2,S80,grundy,0,?"),
    ];
    for ((job, row), signal) in jobs.into_iter().zip(["INT", "TERM"].into_iter().cycle()) {
        let desk = Desk::new();
        desk.write("big.csv", "position,grundy\nS80,0\n");
        let child = started(&desk, &format!("{job} --out t.csv"));
        std::thread::sleep(std::time::Duration::from_millis(50));
        desk.output(&format!("kill -{signal} {0}; kill -{signal} {0} 2>&-; true", child.id()));
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(3), "{job}");
        assert!(desk.read("t.csv").contains(row), "{job}: {}", desk.read("t.csv"));
    }
}

#[test]
fn a_run_that_waits_for_a_pipe_is_stopped_too() {
    for job in ["solve --out old.csv", "strips --max 1000000"] {
        let desk = Desk::new();
        desk.write("old.csv", "old");
        let (mut child, mut message) = (started(&desk, job), String::new());
        desk.output(&format!("kill {}", child.id()));
        child.stderr.take().unwrap().read_to_string(&mut message).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(3));
        assert!(message.contains("stopped while waiting") && desk.read("old.csv") == "old");
    }
}

#[test]
fn a_table_too_long_to_write_is_cut_at_a_row() {
    let line =
        "(nimtab strips --max 1000000000000 --format json --time-limit 0.1; echo $?) | tail -n 3";
    let end = Desk::new().expect(line, 0, "time to write only the first");
    assert!(end.starts_with("{\"n\":") && end.ends_with("}\n]\n3\n"), "{end}");
}

#[test]
fn each_engine_stops_itself_at_the_memory_limit() {
    for job in ["census 7 --summary", "solve T400 --columns genus"] {
        let table =
            Desk::new().expect(&format!("nimtab {job} --memory-limit 64M"), 3, "a limit or");
        assert!(table.ends_with(",?\n"), "{job}");
    }
    let rows = "yes T1+T2+T3 | nimtab solve --memory-limit 64M";
    Desk::new().expect(rows, 3, "the memory limit is too small");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_exits_4() {
    let desk = Desk::new();
    for job in ["strips --max 9 >", "solve S3 --proof", "man --out"] {
        desk.expect(&format!("nimtab {job} /dev/full"), 4, "No space left");
    }
}

#[test]
fn an_unwritable_path_is_found_before_the_work() {
    let desk = Desk::new();
    desk.output("touch file; mkdir -p t/sprouts-census.csv");
    for job in [
        "solve S99 --out",
        "solve S99 --proof",
        "solve S99 --store",
        "period 0.6 --limit 900000000 --out",
        "tables --out",
        "merge missing.csv --out",
    ] {
        desk.expect(&format!("nimtab {job} file/new"), 4, "file/new");
    }
    desk.expect("nimtab tables --out t", 4, "sprouts-census.csv");
    assert!(!desk.path("t/strips.csv").exists());
}

#[test]
fn a_certificate_that_a_limit_cuts_short_still_holds() {
    let desk = Desk::new();
    for limit in ["--time-limit 0", "--time-limit 0.3", "--memory-limit 1M"] {
        desk.expect(&format!("nimtab solve T5 S3 S9 S14 S70 --proof p {limit}"), 3, "incomplete");
        desk.expect("nimtab verify p", 0, "rows are proved");
        assert!(desk.read("p").contains("row N 4 T5"));
    }
}
