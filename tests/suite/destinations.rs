//! `--out` and `--proof` add to a file that the shell has opened, and destroy nothing that is read.
#![cfg(target_os = "linux")]

use crate::program::Desk;

const TABLE: &str = "position,outcome,grundy\nT5,N,4\n";

#[test]
fn a_log_is_added_to_under_every_name() {
    let desk = Desk::new();
    desk.output("ln -s /dev/stderr link && ln -s link second && ln -s /dev/fd folder");
    for (name, opening) in [
        ("/dev/stdout", ">>"),
        ("/dev/fd/1", ">>"),
        ("/dev/stderr", "2>>"),
        ("/dev/../dev/./stderr", "2>>"),
        ("/dev/fd/7", "7>>"),
        ("/dev/fd/7", "7<>"),
        ("/proc/self/fd/7", "7>>"),
        ("/proc/thread-self/fd/7", "7>>"),
        ("/proc/$$/fd/7", "7>>"),
        ("second", "2>>"),
        ("folder/7", "7>>"),
    ] {
        desk.write("log", "before\n");
        desk.output(&format!("exec {opening} log; nimtab solve T5 --out {name}; exit $?"));
        assert_eq!(desk.read("log"), format!("before\n{TABLE}"), "{name}");
    }
}

#[test]
fn a_certificate_is_added_to_a_log() {
    let desk = Desk::new();
    desk.write("log", "before\n");
    desk.output("nimtab solve S2 --proof proof && nimtab solve S2 --proof /dev/stderr 2>> log");
    assert_eq!(desk.read("log"), format!("before\n{}", desk.read("proof")));
}

#[test]
fn what_the_shell_writes_next_follows_the_table() {
    let desk = Desk::new();
    desk.output("{ echo before; nimtab solve T5 --out /dev/stdout; echo after; } > log");
    assert_eq!(desk.read("log"), format!("before\n{TABLE}after\n"));
}

#[test]
fn neither_the_input_nor_the_store_is_written_to() {
    let desk = Desk::new();
    desk.write("list", "T5\n");
    desk.expect("nimtab solve --out /dev/stdin < list", 4, "not opened for writing");
    assert_eq!(desk.read("list"), "T5\n");
    desk.expect("nimtab solve T5 --store s --out /dev/fd/3 3>&-", 2, "cannot write /dev/fd/3");
    assert_eq!(desk.output("nimtab solve T5 --store s"), TABLE);
}

#[test]
fn no_run_writes_over_a_file_that_it_reads() {
    let desk = Desk::new();
    desk.output("nimtab solve T5 --shard 1/1 --out shard.csv && nimtab solve T5 --proof proof.txt");
    for (text, job) in [
        (TABLE, "verify in.svg"),
        (TABLE, "verify - < in.svg"),
        (TABLE, "solve --file in.svg"),
        (TABLE, "solve < in.svg"),
        (TABLE, "plot in.svg"),
        (&desk.read("proof.txt"), "verify in.svg"),
        (&desk.read("shard.csv"), "merge in.svg"),
        ("shard.csv\n", "merge --files-from in.svg"),
        ("a:\n", "ruleset in.svg"),
        ("a:\n", "solve @a --ruleset in.svg"),
        ("2\n5\n", "heaps subtract-@in.svg --max 3"),
        ("2+ 1(3)2\n", "review --file in.svg"),
    ] {
        desk.write("in.svg", text);
        desk.output("mkdir -p d; ln -sf in.svg soft.svg; ln -f in.svg hard.svg");
        let format = if job.starts_with("plot") { "" } else { "--format csv" };
        for out in ["in.svg", "d/../in.svg", "\"$PWD/in.svg\"", "soft.svg", "hard.svg"] {
            desk.expect(&format!("nimtab {job} {format} --out {out}"), 2, "would be lost");
        }
        assert_eq!(desk.read("in.svg"), text, "{job}");
    }
    desk.write("list", "T5\n");
    for output in ["--proof list", ">> list", "--out /dev/fd/7 7>> list"] {
        desk.expect(&format!("nimtab solve --file list {output}"), 2, "would be lost");
        assert_eq!(desk.read("list"), "T5\n");
    }
    desk.expect("nimtab solve T5 --proof both > both", 2, "would both go to");
}

#[test]
fn no_run_writes_over_a_store() {
    let desk = Desk::new();
    desk.expect("nimtab solve S3 --store s --out s/results.nimtab", 2, "file of a store");
    desk.output("nimtab solve S3 --store s --out s/table.csv && ln -s s/results.nimtab link");
    let before = std::fs::read(desk.path("link")).unwrap();
    for output in ["--store s --proof link", "--out link", "--store s >> link"] {
        desk.expect(&format!("nimtab solve S3 {output}"), 2, "would be lost");
    }
    assert_eq!(std::fs::read(desk.path("link")).unwrap(), before);
}

#[test]
fn a_name_that_promises_another_kind_of_file_gets_no_csv() {
    let desk = Desk::new();
    for (name, message) in
        [("t.pdf", "plot"), ("t.JPG", "plot"), ("t.xlsx", ".csv"), ("t.csv.gz", ".csv")]
    {
        desk.expect(&format!("nimtab heaps kayles --max 3 --out {name}"), 2, message);
        assert!(!desk.path(name).exists());
    }
    desk.output("nimtab solve T5 --out t.xls --format csv && nimtab solve T5 --out t.0.77");
    assert_eq!([desk.read("t.xls"), desk.read("t.0.77")], [TABLE; 2]);
}
