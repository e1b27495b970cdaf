//! Tartan games, beside play on the whole plane of coins.

use std::collections::HashMap;

use crate::program::{Desk, column, output};
use crate::twin::trees::mex;

/// Whether a move may turn the coins of this set, whose bit 0 is the coin 1.
type Turns = fn(u32) -> bool;

const GAMES: [(&str, Turns); 4] = [
    ("twins", |set| set.count_ones() == 2),
    ("mock-turtles", |set| set.count_ones() <= 3),
    ("ruler", |set| ((set >> set.trailing_zeros()) + 1).is_power_of_two()),
    ("motley", |_| true),
];

/// The Grundy value of 4 by 3 coins with these heads, without the theorem on sums of heads.
fn value(heads: u32, moves: &[u32], known: &mut HashMap<u32, u64>) -> u64 {
    if let Some(&value) = known.get(&heads) {
        return value;
    }
    let allowed = moves.iter().filter(|turned| heads >> turned.ilog2() & 1 == 1);
    let options: Vec<_> = allowed.map(|turned| value(heads ^ turned, moves, known)).collect();
    *known.entry(heads).or_insert(mex(options.into_iter()))
}

#[test]
fn a_head_has_the_value_that_play_gives_it() {
    for ((a, rows), (b, columns)) in GAMES.into_iter().zip(GAMES.into_iter().cycle().skip(1)) {
        let spread = |rows: u32, columns: u32| {
            (0..4).map(|row| (rows >> row & 1) * (columns << (3 * row))).sum()
        };
        let (mut moves, mut known) = (Vec::new(), HashMap::new());
        for rows in (1..16).filter(|&set| rows(set)) {
            moves.extend(
                (1..8).filter(|&set| columns(set)).map(|columns| -> u32 { spread(rows, columns) }),
            );
        }
        let values: Vec<_> =
            (0..12).map(|coin| value(1 << coin, &moves, &mut known).to_string()).collect();
        let heads: Vec<_> =
            (0..12).map(|n| format!("tartan/{a}/{b}:{}x{}", n / 3 + 1, n % 3 + 1)).collect();
        assert_eq!(column(&format!("solve {}", heads.join(" ")), 2), values.join(" "), "{a} {b}");
    }
}

#[test]
fn the_nim_product_is_the_least_that_a_field_allows() {
    let mut table = [[0; 20]; 20];
    for (a, b) in (0..20).flat_map(|a| (0..20).map(move |b| (a, b))) {
        let pairs = (0..a).flat_map(|x| (0..b).map(move |y| (x, y)));
        table[a][b] = mex(pairs.map(|(x, y)| table[x][b] ^ table[a][y] ^ table[x][y]));
    }
    let expected: Vec<_> = table.as_flattened().iter().map(u64::to_string).collect();
    assert_eq!(column("boards nim-product --max 19x19", 2), expected.join(" "));
    // The square of the Fermat power 2³² is 3/2 of it.
    assert_eq!(column("solve nim-product:4294967296x4294967296", 2), "6442450944");
}

#[test]
fn a_winning_move_leaves_heads_that_verify_accepts() {
    let desk = Desk::new();
    for game in ["rugs", "turning-corners", "tartan/turnips/grunt", "tartan/sym/mock-turtles"] {
        desk.output(&format!(
            "nimtab boards {game} --max 9x14 --columns grundy,winning_move | nimtab verify -"
        ));
        let sums = (1..40).map(|n| format!("{game}:{}x{}+*{}\n", 3 + n % 11, 20 - n % 7, n % 6));
        desk.write("sums.txt", sums.collect::<String>());
        desk.output("nimtab solve --file sums.txt --columns winning_move | nimtab verify -");
    }
    let vast = "nim-product:18446744073709551615x12345678901234567890+*77";
    desk.output(&format!("nimtab solve {vast} --columns winning_move | nimtab verify -"));
    let corners = "turning-corners:1x1+turning-corners:1x3+turning-corners:2x1";
    assert_eq!(column("solve turning-corners:2x3 --columns winning_move", 1), corners);
    desk.write("m.csv", "position,winning_move\nturning-corners:2x3,turning-corners:1x1\n");
    assert!(desk.expect("nimtab verify m.csv", 1, "").contains("this is no option"));
}

#[test]
fn a_grid_is_read_back_and_a_table_is_proved() {
    let desk = Desk::new();
    desk.output("nimtab boards rugs --max 9x9 --grid | nimtab verify -");
    desk.output(
        "nimtab boards tartan/ruler/twins --max 5x6 --proof p.txt --store s && nimtab verify p.txt",
    );
    assert!(output("solve rugs:2x2 --explain").contains("rugs:1x2"));
}

#[test]
fn misere_play_and_other_games_are_refused() {
    let desk = Desk::new();
    for (arguments, message) in [
        ("solve rugs:2x2 --misere", "rugs is a coin game"),
        ("solve '{rugs:2x2}' --columns misere_outcome", "is a coin game"),
        ("solve '{{rugs:2x2+T5}}+S2' --columns class", "is a coin game"),
        ("solve '{rugs:2x2}' --columns short_genus", "is a coin game"),
        ("compare rugs:2x2 '*3'", "is a coin game"),
        ("solve tartan/ruler/kayles:2x2", "`kayles` is none"),
        ("solve tartan/ruler:2x2", "two coin games"),
        ("solve rugs:2", "give the row and the column"),
        ("boards rugs --max 9999x9999", "the most is"),
    ] {
        desk.expect(&format!("nimtab {arguments}"), 2, message);
    }
}

#[test]
fn a_head_with_vast_options_keeps_its_row() {
    let desk = Desk::new();
    let story = desk.output("nimtab solve rugs:300x300 --explain --memory-limit 200M");
    assert!(story.replace(',', "").contains("89999"), "{story}");
    let table = desk.expect("nimtab solve rugs:128x128 --proof p.txt --memory-limit 200M", 3, "");
    assert!(table.contains("rugs:128x128,N,"), "{table}");
}
