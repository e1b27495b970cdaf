//! Many games in one table: patterns, lists and sweeps.

use crate::program::{Desk, column, output};
use crate::size::{Size, in_both_sizes};

#[test]
fn each_game_has_the_rows_that_it_has_alone() {
    for (games, options) in [
        ("0.77 0.6 subtract-squares ruler", "--min 2 --max 300 --columns grundy,record"),
        ("0.77 0.07 4.7", "--max 12 --columns genus,class,winning_move,rare"),
        ("0.77 0.75", "--max 5000 --columns misere_outcome"),
        ("0.77 0.07", "--min 99999999999 --max 100000000002"),
    ] {
        let rows = games.split(' ').flat_map(|game| {
            let alone = output(&format!("heaps {game} {options}"));
            alone.lines().skip(1).map(|row| format!("{game},{row}")).collect::<Vec<_>>()
        });
        let table = output(&format!("heaps {games} {options}"));
        assert!(table.starts_with("game,n,") && table.lines().skip(1).eq(rows), "{games}");
    }
}

#[test]
fn a_pattern_names_its_games_in_order() {
    let sets =
        "subtract-1 subtract-2 subtract-1-2 subtract-3 subtract-1-3 subtract-2-3 subtract-1-2-3";
    for command in ["heaps --max 0", "period", "quotient"] {
        assert_eq!(column(&format!("{command} subtract-within-3"), 0), sets);
    }
    assert_eq!(
        output("heaps subtract-within-1 --max 0"),
        "game,n,outcome,grundy\nsubtract-1,0,P,0\n"
    );
    let desk = Desk::new();
    for (line, message) in [
        ("period subtract-within-33", "N must be from 1 to 32, not `33`"),
        ("period subtract-within-0", "N must be from 1 to 32"),
        ("heaps subtract-within- --max 1", "the largest number to subtract"),
        ("quotient subtract-within-21", "at most 1048576 games"),
        ("solve subtract-within-3:5", "stands for many games"),
        ("heaps 0.7 mogul --max 3 --misere", "coin game"),
        ("heaps 0.7 0.77 --max 3 --format bfile", "a b-file holds one"),
        ("heaps subtract-within-32 --max 9 --shard 1/2", "the most is"),
    ] {
        assert_eq!(desk.expect(&format!("nimtab {line}"), 2, message), "");
    }
}

#[test]
fn games_are_read_from_a_list_or_a_table() {
    let (desk, expected) =
        (Desk::new(), output("period 0.77 0.0 0.1? subtract-within-2 --limit 99"));
    for text in [
        "Kayles\n0.0\n0.1?\nsubtract-within-2",
        "\u{feff}# games\r\n\r\n 0.77 # Kayles\r\n0\r\n\"0.1?\"\r\nSubtract within 2\r\n",
        "My games\nnote;Game\na;0,77\nb;0\n;0.1?\nd;subtract-within-2\n",
        &expected,
    ] {
        desk.write("list", text);
        assert_eq!(desk.output("nimtab period --file - --limit 99 < list"), expected, "{text}");
    }
    assert_eq!(
        desk.output("echo 0.7 | nimtab heaps --file - --max 0"),
        "game,n,outcome,grundy\n0.7,0,P,0\n"
    );
    assert_eq!(
        desk.output("echo 0.7 | nimtab quotient 0.75 --file - | cut -d, -f1"),
        "code\n0.75\n0.7\n"
    );
    for (text, message) in [
        ("0.77\nkayels\n", "list, line 2, column 1: unknown game"),
        ("0.77, 0.07\n", "list, line 1"),
        ("0.77\ncode\n0.07\n", "stands above the header"),
        ("game,code\nkayles,0.07\n", "two columns"),
        ("subtract-@set.txt\n", "only an argument"),
        ("# none\n", "names no game"),
    ] {
        desk.write("list", text);
        desk.expect("nimtab period --file list", 2, message);
    }
}

#[test]
fn a_table_of_many_games_is_verified_and_sharded() {
    let (desk, job) =
        (Desk::new(), "nimtab heaps '0.?7' grundy --max 20 --columns grundy,record,rare");
    desk.expect(&format!("{job} | tee all.csv | nimtab verify -"), 0, "189 of 189 rows agree");
    desk.output(&format!("for i in 1 2 3; do {job} --shard $i/3 --out $i.csv; done"));
    assert_eq!(desk.output("nimtab merge 3.csv 1.csv 2.csv"), desk.read("all.csv"));
    desk.expect(
        "sed -i s/^0.17,/0.18,/ 1.csv; nimtab merge ?.csv",
        2,
        "is not the one that their job had",
    );
}

/// The longest period of a set whose largest number is n, from n = 1 on: OEIS A389690, as V3R1T4S quotes it.
const LONGEST: [u64; 22] = [
    2, 4, 6, 8, 10, 12, 22, 25, 28, 58, 54, 87, 114, 144, 189, 336, 306, 456, 728, 1178, 1180, 4464,
];

/// Even the quick one takes more than one batch.
fn a_sweep_has_the_published_longest_periods(size: Size) {
    let (desk, most) = (Desk::new(), size.pick(15, 19));
    let table = desk.output(&format!("nimtab period subtract-within-{most} --memory-limit 100M"));
    let mut longest = vec![0; most];
    for (row, bits) in table.lines().skip(1).zip(1_u32..) {
        let period = &mut longest[bits.ilog2() as usize];
        *period = row.split(',').nth(2).unwrap().parse::<u64>().unwrap().max(*period);
    }
    assert_eq!((&longest[..], table.lines().count()), (&LONGEST[..most], 1 << most));
}
in_both_sizes!(a_sweep_has_the_published_longest_periods);

#[test]
fn a_sweep_is_sharded() {
    let (desk, job) = (Desk::new(), "nimtab period subtract-within-10");
    desk.output(&format!("for i in 1 2 3; do {job} --shard $i/3 --out $i.csv; done"));
    assert_eq!(
        desk.output("nimtab merge ?.csv --where 'period>40'"),
        desk.output(&format!("{job} --where 'period>40'"))
    );
}

#[test]
fn a_stopped_sweep_says_how_far_it_is_complete() {
    let line = "nimtab period subtract-within-32 --where 'period=22' --time-limit $LIMIT";
    Desk::new().stopped(line, "complete before the row of subtract-", |out| {
        out.contains("subtract-2-5-7,proved,22")
    });
}

#[test]
fn a_game_that_is_refused_late_leaves_the_rows_before_it() {
    let line = "nimtab heaps 0.77 turn-2 ruler turn-3 --min 18446744073709551615 --max 18446744073709551615";
    let rows =
        Desk::new().expect(line, 3, "the table ends after 3 rows: the Grundy value of turn-3");
    assert_eq!(rows.lines().count(), 4);
}
