//! The coin games in a row, against a twin that plays on whole rows of coins.

use std::fmt::Write;

use nimtab::HeapGame;

use crate::program::{Desk, column, output};

const GAMES: [(&str, &str); 12] = [
    ("turn-2", "1-2"),
    ("turn-4", "1-4"),
    ("ruler", "1+C"),
    ("twins", "2"),
    ("triplets", "3"),
    ("motley", "1+"),
    ("mock-turtle-fives", "1-3C(5)"),
    ("triplet-fives", "3C(5)"),
    ("ruler-fives", "1-5C"),
    ("turnips", "3E"),
    ("grunt", "4SF"),
    ("sym", "1+S"),
];

/// Whether a move may turn these coins, which rise.
fn may_turn(game: &str, coins: &[u64]) -> bool {
    let (count, first, last) = (coins.len() as u64, coins[0], coins[coins.len() - 1]);
    let width = last - first + 1;
    let is_symmetric = coins.iter().all(|coin| coins.contains(&(last - (coin - first))));
    match game {
        "turn-2" => count <= 2,
        "turn-4" => count <= 4,
        "ruler" => count == width,
        "twins" => count == 2,
        "triplets" => count == 3,
        "motley" => true,
        "mock-turtle-fives" => count <= 3 && width <= 5,
        "triplet-fives" => count == 3 && width <= 5,
        "ruler-fives" => count == width && width <= 5,
        "turnips" => count == 3 && is_symmetric,
        "grunt" => count == 4 && first == 1 && is_symmetric,
        "sym" => is_symmetric,
        _ => unreachable!(),
    }
}

fn heads(row: usize) -> Vec<u64> {
    (1..=16).filter(|place| row >> (place - 1) & 1 == 1).collect()
}

fn mex(values: impl Iterator<Item = u64>) -> u64 {
    let met: std::collections::HashSet<_> = values.collect();
    (0..=u64::MAX).find(|value| !met.contains(value)).unwrap()
}

fn sum(game: &str, heads: &[u64]) -> String {
    let terms: Vec<_> = heads.iter().map(|head| format!("{game}:{head}")).collect();
    if terms.is_empty() { format!("{game}:0") } else { terms.join("+") }
}

/// The column at this place of a table, without its header.
fn cells(table: &str, place: usize) -> Vec<&str> {
    table.lines().skip(1).map(|line| line.split(',').nth(place).unwrap()).collect()
}

fn numbers(table: &str, place: usize) -> Vec<u64> {
    cells(table, place).iter().map(|cell| cell.parse().unwrap()).collect()
}

fn values(game: &str, max: u64) -> Vec<u64> {
    numbers(&output(&format!("heaps {game} --min 0 --max {max} --columns grundy")), 1)
}

fn solved(rows: &[String], columns: &str) -> String {
    let desk = Desk::new();
    desk.write("rows", rows.join("\n") + "\n");
    desk.output(&format!("nimtab solve --file rows --columns {columns}"))
}

#[test]
fn every_row_of_nine_coins_has_the_value_of_the_twin() {
    const ROWS: usize = 1 << 9;
    for (game, _) in GAMES {
        let moves: Vec<_> = (1..ROWS).filter(|&turned| may_turn(game, &heads(turned))).collect();
        let mut expected = Vec::new();
        for row in 0..ROWS {
            // The row falls as a number just if the last coin goes from head to tail.
            let options = moves.iter().map(|turned| row ^ turned).filter(|&left| left < row);
            expected.push(mex(options.map(|left| expected[left])));
        }
        let rows: Vec<_> = (0..ROWS).map(|row| sum(game, &heads(row))).collect();
        assert_eq!(numbers(&solved(&rows, "grundy"), 1), expected, "{game}");
    }
}

#[test]
fn further_heads_have_the_mex_of_their_options() {
    let check = |game, max, options: &dyn Fn(&[u64], usize) -> Vec<u64>| {
        let values = values(game, max);
        for head in 1..values.len() {
            assert_eq!(values[head], mex(options(&values, head).into_iter()), "{game}:{head}");
        }
    };
    check("turnips", 800, &|g, n| (1..=(n - 1) / 2).map(|d| g[n - d] ^ g[n - 2 * d]).collect());
    check("grunt", 1500, &|g, n| (1..n / 2).map(|d| g[1] ^ g[1 + d] ^ g[n - d]).collect());
    check("triplets", 70, &|g, n| (1..n).flat_map(|b| (1..b).map(move |a| g[a] ^ g[b])).collect());
    check("sym", 30, &|g, n| {
        let mut all = vec![0];
        for first in 1..n {
            let mut sums = vec![g[first]];
            for low in first + 1..=first.midpoint(n) {
                let pair = g[low] ^ if 2 * low == first + n { 0 } else { g[first + n - low] };
                sums = sums.iter().flat_map(|sum| [*sum, sum ^ pair]).collect();
            }
            all.extend(sums);
        }
        all
    });
}

#[test]
fn grunt_is_grundys_game_also_after_a_restart() {
    let desk = Desk::new();
    desk.output("nimtab heaps grunt --max 3000 --columns grundy --store s");
    let table = desk.output("nimtab heaps grunt --min 1 --max 9001 --columns grundy --store s");
    assert_eq!(numbers(&table, 1), values("grundy", 9000));
}

#[test]
fn a_winning_move_is_legal_and_wins() {
    let mut random = fastrand::Rng::with_seed(25);
    for (game, _) in GAMES {
        let most = match game {
            "turn-4" | "motley" => 64,
            "sym" => 80,
            "ruler" | "grunt" => 2000,
            _ => 1 << 62,
        };
        let mut head = || random.u64(1..=most).div_ceil(1 << (random.u32(..most.ilog2()) / 2 * 2));
        let heads: Vec<_> = (0..150).map(|_| head()).chain([most]).collect();
        let rows: Vec<_> = heads.iter().map(|&head| sum(game, &[head])).collect();
        let (mut cases, mut rows_to_win) = (Vec::new(), Vec::new());
        for (&head, value) in heads.iter().zip(numbers(&solved(&rows, "grundy"), 1)) {
            if value > 0 {
                let wanted = random.u64(..value);
                cases.push((head, wanted));
                rows_to_win.push(format!("{game}:{head}+*{wanted}"));
            }
        }
        let table = solved(&rows_to_win, "winning_move");
        let moves: Vec<_> = cells(&table, 1).into_iter().map(String::from).collect();
        assert!(moves.len() > 30 && numbers(&solved(&moves, "grundy"), 1).iter().all(|&v| v == 0));
        for (left, (head, wanted)) in moves.iter().zip(cases) {
            let places = left.split('+').filter_map(|term| term.split_once(':')?.1.parse().ok());
            let mut turned: Vec<u64> = places.filter(|&place| place > 0).collect();
            turned.sort_unstable();
            turned.push(head);
            let is_legal = turned.is_sorted_by(|a, b| a < b) && may_turn(game, &turned);
            assert!(is_legal, "{game}:{head}+*{wanted} to {left}");
        }
    }
}

#[test]
fn verify_takes_just_the_legal_moves() {
    let desk = Desk::new();
    for (game, _) in GAMES {
        let values = values(game, 7);
        let mut table = String::from("position,winning_move\n");
        let mut illegal = 0;
        for left in (0..64).map(heads) {
            let value = left.iter().fold(0, |all, &head| all ^ values[head as usize]);
            writeln!(table, "{game}:7+*{value},{}+*{value}", sum(game, &left)).unwrap();
            illegal += usize::from(!may_turn(game, &[&left[..], &[7]].concat()));
        }
        desk.write("t.csv", table);
        let run = desk.run("nimtab verify t.csv");
        let found = run.out.lines().filter(|line| line.contains(&format!("{game}:7"))).count();
        assert_eq!((found, run.status), (illegal, (illegal > 0).into()), "{game}: {}", run.err);
    }
}

#[test]
fn periods_and_statistics_are_those_of_the_values() {
    for (game, start) in [
        ("twins", "proved,1,1"),
        ("mock-turtle-fives", "proved,5,1"),
        ("triplet-fives", "proved,5,1"),
        ("ruler-fives", "proved,4,1"),
    ] {
        assert!(
            output(&format!("period {game}")).contains(&format!("\n{game},{start},")),
            "{game}"
        );
    }
    for game in ["triplets", "motley", "turnips", "grunt", "sym"] {
        for max in [1, 2, 3, 6, 7, 18, 19, 41, 55, if game == "motley" { 64 } else { 70 }] {
            let values = values(game, max);
            let table = output(&format!("period {game} --limit {max} --statistics"));
            let header: Vec<_> = table.lines().next().unwrap().split(',').collect();
            let cell = |name| numbers(&table, header.iter().position(|&h| h == name).unwrap())[0];
            let having =
                |value| (0..=max).zip(&values).filter(move |at| *at.1 == value).map(|at| at.0);
            let largest = *values.iter().max().unwrap();
            let expected = [having(largest).min(), Some(having(0).count() as u64), having(0).max()];
            let found = ["max_value_at", "zeros", "last_zero"].map(|name| Some(cell(name)));
            assert_eq!(found, expected, "{game} to {max}");
        }
    }
}

#[test]
fn values_go_to_64_bits_and_no_further() {
    let desk = Desk::new();
    assert_eq!(column("solve motley:64 --columns grundy", 1), (1_u64 << 63).to_string());
    desk.expect("nimtab solve motley:65", 2, "is above");
    desk.expect("nimtab solve sym:1000", 2, "only up to the head 128");
    desk.expect("nimtab solve sym:5 --misere", 2, "coin game");
    let line = "nimtab heaps sym --max 71 --columns grundy,record --store s";
    let table = desk.output(line);
    assert!(table.contains(&format!("\n71,{},", 1_u64 << 35)));
    assert_eq!(desk.output(line), table);
}

#[test]
fn certificates_are_written_and_checked() {
    let desk = Desk::new();
    for (game, _) in GAMES {
        desk.output(&format!("nimtab solve {game}:13+T3 --columns grundy --proof c-{game}"));
        desk.output(&format!("nimtab verify c-{game}"));
    }
}

#[test]
fn the_codes_of_cgsuite_are_read() {
    for (game, code) in GAMES.into_iter().chain([("ruler-fives", "1+cc(5)"), ("grunt", "4FS")]) {
        let parsed: HeapGame = format!("Spawning(\"{code}\")").parse().unwrap();
        assert_eq!((parsed.to_string(), game.parse()), (game.into(), Ok(parsed)));
        let position = format!("Spawning(\"{code}\")(7)+T1").parse::<nimtab::Position>();
        assert_eq!(position.unwrap().to_string(), format!("{game}:7+T1"));
    }
    for code in ["", "0", "4", "1,3", "1-33", "3-1", "3F", "3C(", "3C(0)", "1+SE", "1-+3", "é"] {
        let error = format!("Spawning(\"{code}\")").parse::<HeapGame>().unwrap_err();
        assert!(error.cause().contains("4SF (grunt)"), "{code}: {error}");
    }
}
