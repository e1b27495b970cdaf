//! `bench` and `--progress`. Their times are not tested.

use crate::program::Desk;

#[test]
fn the_checksum_is_as_released() {
    let desk = Desk::new();
    let row = desk.output("nimtab bench periods --threads 2 | tail -n 1");
    assert!(row.starts_with("periods,2,") && row.ends_with(",x86775e7588524af5\n"), "{row}");
    desk.expect("nimtab strips --max 1 --threads 1,2", 2, "only bench");
}

#[test]
#[ignore = "long"]
fn the_checksum_is_that_of_the_results_at_any_number_of_threads() {
    let desk = Desk::new();
    let table = desk.output("nimtab bench class --threads 1,3 | tee table");
    let classes =
        crate::program::column("strips --max 75 --columns class", 1).replace(' ', ",") + ",";
    let checksum = format!("x{:016x}", xxhash_rust::xxh3::xxh3_64(classes.as_bytes()));
    for (row, threads) in table.lines().skip(1).zip(["1", "3"]) {
        let cells: Vec<_> = row.split(',').collect();
        assert_eq!([cells[0], cells[1], cells[6]], ["class", threads, &checksum]);
        assert!(cells[2..6].iter().all(|cell| cell.parse::<f64>().unwrap() > 0.0));
    }
    desk.write("table", table.replacen(&checksum, "x0", 1));
    desk.expect("nimtab verify table", 1, "1 of 2 rows differ");
}

#[test]
fn positions_from_a_file_are_timed_and_verified() {
    let desk = Desk::new();
    desk.write("list", "cram:3x4\nS5 # a start\n21!\n");
    let table =
        desk.output("nimtab bench --file list --columns genus,outcome --threads 1,2 | tee table");
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert_eq!(
        rows.iter().map(|row| row[0]).collect::<Vec<_>>(),
        ["cram:3x4", "cram:3x4", "S5", "S5", "21!", "21!"]
    );
    assert!(rows[0][6] == rows[1][6] && rows[0][6] != rows[2][6]);
    desk.expect("nimtab verify table", 0, "6 of 6 rows agree");
    desk.expect("sed s/^S5/S4/ table | nimtab verify -", 1, "2 of 6 rows differ");
    for line in ["bench --columns grundy", "bench --file /dev/null"] {
        desk.expect(&format!("nimtab {line}"), 2, "no position to time");
    }
}

#[test]
fn progress_is_written_where_there_is_no_terminal() {
    let desk = Desk::new();
    for (job, row) in [
        ("solve T5 S80", "S80"),
        ("period 0.7 0.04 --limit 9999999", "0.04"),
        ("heaps 0.106 --max 99999999999 --where grundy=99", "0.106"),
    ] {
        let line = format!("nimtab {job} --progress 20ms --time-limit $LIMIT");
        let run = desk.run_until(&line, |run| run.err.contains(&format!("MB; at work on {row}\n")));
        assert!(
            run.err.starts_with("progress: ")
                && run.err.contains("/s; ")
                && !run.out.contains("progress")
        );
    }
    desk.expect("nimtab solve T1 --progress 0", 2, "an interval such as 60s");
}
