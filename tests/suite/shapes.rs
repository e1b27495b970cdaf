//! The search over shapes, as users meet it: its certificates, its store and its memory.

use std::collections::HashMap;

use fastrand::Rng;

use crate::program::{Desk, column};
use crate::twin::boards::Grid;

/// The status of `verify` if a true line on `proved` is to prove the value of `claimed` too.
fn borrowed_proof(proved: &str, claimed: &str) -> i32 {
    let desk = Desk::new();
    desk.output(&format!("nimtab solve {proved} --columns grundy --proof p"));
    let text = desk.read("p");
    assert!(text.starts_with("nimtab certificate 5\n") && text.contains(&format!(" {proved}\n")));
    desk.write("p", text.replacen(&format!(" {proved}\n"), &format!(" {claimed}\n"), 1));
    desk.run("nimtab verify p").status
}

#[test]
fn the_checker_takes_one_board_for_another_only_if_their_graphs_are_the_same() {
    for (proved, claimed, status) in [
        // A tail is bent.
        ("cram:xxxxx/xx...", "cram:xxxx/xx.x", 0),
        ("aces:AAAAA/AA...", "aces:AAAA/AA.A", 0),
        // The bent tail touches the block.
        ("cram:xxxxx/xx...", "cram:xxxx/xxx.", 1),
        // A second leaf on one cell is redundant in Cram alone.
        ("cram:xxxx/xx..", "cram:..x./xxxx/xx..", 0),
        ("aces:AAAA/AA..", "aces:..A./AAAA/AA..", 1),
        // A first leaf is not.
        ("cram:xxxxx/xx...", "cram:..x../xxxxx/xx...", 1),
        // Both neighbours of a corner of the block have a leaf.
        ("cram:x../x../xxx", "cram:x../xx./xxx", 0),
    ] {
        assert_eq!(borrowed_proof(proved, claimed), status, "{proved} for {claimed}");
    }
}

/// Some of these fit in no word, and the general search hands their parts over.
#[test]
fn certificates_of_random_boards_pass_and_come_again_from_a_store() {
    let (desk, mut random, mut rows) = (Desk::new(), Rng::with_seed(3), String::new());
    for (turn, frame) in
        [(3, 9), (5, 6), (4, 8), (10, 10), (2, 40), (7, 7)].into_iter().cycle().take(12).enumerate()
    {
        let is_cram = turn < 9;
        let grid = Grid::random(&mut random, frame, if is_cram { 21 } else { 11 }, is_cram);
        let grundy = grid.values(&mut HashMap::new())[0];
        rows.extend([grid.text(), format!(",{grundy}\n")]);
    }
    desk.write("t", format!("position,grundy\n{rows}"));
    desk.expect("nimtab verify t", 0, "12 of 12 rows agree");
    for _ in 0..2 {
        desk.output("nimtab solve --file t --columns grundy --store s --proof p");
        desk.expect("nimtab verify p", 0, "12 rows are proved");
    }
}

#[test]
fn a_board_that_is_in_the_store_is_not_searched_again() {
    let desk = Desk::new();
    let job =
        "nimtab solve cram:4x7 cram:xxxxxx/xxxxxx/xxxxx./xxxxxx/x.x.x. --columns grundy --store s";
    let (table, size) = (desk.output(job), desk.output("wc -c < s/results.nimtab"));
    assert_eq!((desk.output(job), desk.output("wc -c < s/results.nimtab")), (table, size));
}

/// The fixture is never written again.
#[test]
fn a_certificate_of_format_5_stays_valid() {
    Desk::new().expect(
        "nimtab verify \"$ROOT\"/tests/fixtures/certificate-5.txt",
        0,
        "2 rows are proved",
    );
}

/// The value is the published one. Without a limit the search takes over 30 MB.
#[test]
#[ignore = "long"]
fn a_search_that_outgrows_the_memory_slows_down_and_ends() {
    assert_eq!(column("solve cram:5x9 --columns grundy --memory-limit 32M --threads 2", 1), "1");
}
