//! The stated limits: just within each, and just past it.

use crate::program::Desk;

fn solve(text: &str, options: &str, status: i32, message: &str) -> String {
    let desk = Desk::new();
    desk.write("list", text);
    let table = desk.expect(&format!("nimtab solve --file list {options}"), status, message);
    table.lines().last().unwrap_or("").split_once(',').map_or(String::new(), |row| row.1.into())
}

#[test]
fn parts_of_a_sum() {
    let sum = |part: &str, count: usize| vec![part; count].join("+");
    assert_eq!(solve(&(sum("T5", 99_999) + "+S3"), "", 0, ""), "N,5");
    solve(&sum("T5", 100_001), "", 2, "line 1, column 300000: a sum may have at most 100000 parts");
    solve(&"0.}]".repeat(100_002), "", 2, "at most 100000 parts");
    let columns = "--columns nim_values,class,genus";
    assert_eq!(solve(&sum("*2+*3+S2+T4", 2_501), columns, 0, ""), "0^0,firm,0^02");
    assert_eq!(solve(&(sum("*1+*2", 5_000) + "+T5"), "--columns genus", 0, ""), "4^64");
}

#[test]
fn length_of_a_position_and_of_a_line() {
    let padded = |len: usize| format!("T5{}+*1", " ".repeat(len - 5));
    assert_eq!(solve(&padded(2_000_000), "", 0, ""), "N,5");
    solve(
        &padded(2_000_001),
        "",
        2,
        "column 2000001: a position may have at most 2000000 characters",
    );
    let comment = |len: usize| format!("T1\r\n{}\nT5", "#".repeat(len));
    assert_eq!(solve(&comment(16 << 20), "", 0, ""), "N,4");
    solve(&comment((16 << 20) + 1), "", 2, "line 2, column 1: this line is too long");
    for command in ["solve --file", "verify", "merge", "plot --out p.svg"] {
        Desk::new().expect(&format!("nimtab {command} /dev/zero"), 2, "line is too long");
    }
}

#[test]
fn cells_of_a_row() {
    let row = |cells: usize| format!("position,note\nT5{}", ",".repeat(cells - 1));
    assert_eq!(solve(&row(100_000), "", 0, ""), "N,4");
    solve(&row(100_001), "", 2, "line 2, column 100002: a row may have at most 100000 cells");
}

#[test]
fn large_nim_heaps() {
    let columns = "--columns nim_values,class";
    assert_eq!(solve("*1000000", columns, 0, ""), "1000000^1000000,firm");
    assert_eq!(solve("*18446744073709551615+S2+*1", "", 0, ""), "N,18446744073709551614");
}

/// Each game is far deeper than a thread's stack would allow.
#[test]
fn long_games_do_not_overflow_the_stack() {
    assert_eq!(
        solve("subtract-1-2:300000", "--columns nim_values,class,genus", 0, ""),
        "0^1,fickle,0^120"
    );
}
