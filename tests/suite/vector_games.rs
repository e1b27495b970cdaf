//! Vector games, beside their slow twin.

use std::collections::HashMap;
use std::fmt::Write;

use nimtab::{Column, Position, Query, Solver, WinningMove};

use crate::program::{Desk, column, output};
use crate::twin::trees::Trees;
use crate::twin::vectors::Vectors;

fn heaps_of(position: &str) -> Vec<i64> {
    position.split_once(':').unwrap().1.split('x').map(|heap| heap.parse().unwrap()).collect()
}

fn rows(solver: &Solver, query: Query) -> Vec<Vec<String>> {
    let table = solver.table(query).unwrap();
    table.rows().map(|row| row.iter().map(ToString::to_string).collect()).collect()
}

#[test]
fn random_games_have_the_values_of_their_trees() {
    let (mut random, solver, mut wild) = (fastrand::Rng::with_seed(25), Solver::new().unwrap(), 0);
    for round in 0..45 {
        let (heaps, adds) = (2 + round % 3, round % 2 == 0);
        let mut game = Vectors::random(&mut random, heaps, 2, adds);
        // Few small positions are wild, unless the moves are many.
        game.0.extend(Vectors::random(&mut random, heaps, 2, adds).0);
        let corner: Vec<_> = (0..heaps).map(|_| [12, 4, 2][heaps - 2] + random.u64(..2)).collect();
        let columns = [Column::NimValues, Column::Class, Column::Genus];
        let table = rows(&solver, Query::boards_to(&game.name(), &corner, &columns).unwrap());
        assert_eq!(table.len() as u64, corner.iter().map(|last| last + 1).product::<u64>());
        let (mut trees, mut known) = (Trees::default(), HashMap::new());
        let mut positions: Vec<_> =
            table.iter().map(|row| (row, row[0].parse::<Position>().unwrap())).collect();
        random.shuffle(&mut positions);
        for (row, position) in positions {
            let tree = game.tree(&heaps_of(&row[0]), &mut trees, &mut known);
            assert_eq!(format!("{} {}", row[1], row[2]), trees.describe(tree), "{}", row[0]);
            let alone = solver.solve(&[position], &columns).unwrap().remove(0);
            assert_eq!(columns.map(|column| alone.cell(column)), row[1..], "{}", row[0]);
            let exponents = [0, 1, 2, 3].map(|twos| alone.genus().unwrap().exponent(twos));
            assert_eq!(exponents[..], trees.exponents(tree, 4), "{}", row[0]);
            wild += usize::from(row[2] == "wild");
        }
    }
    assert!(wild > 100, "{wild}");
}

/// A game in braces is left to the engines that know nothing of vectors.
#[test]
fn the_sweep_agrees_with_the_general_engines_on_the_short_genus() {
    let (mut random, solver) = (fastrand::Rng::with_seed(26), Solver::new().unwrap());
    let columns = [Column::Phylum, Column::ShortGenus];
    for round in 0..40 {
        let game = Vectors::random(&mut random, 2 + round % 2, 2, round % 3 == 0);
        let corner = [&[7, 7][..], &[3, 3, 3]][round % 2];
        let table = rows(&solver, Query::boards_to(&game.name(), corner, &columns).unwrap());
        let copy = Vectors(game.0.clone());
        let listed = nimtab::Adapter::new(move |heaps: &Vec<i64>| {
            copy.options(heaps).into_iter().map(|left| [left]).collect::<Vec<_>>()
        });
        let both =
            |row: &Vec<String>| [listed.position(heaps_of(&row[0])), row[0].parse().unwrap()];
        let positions: Vec<_> = table.iter().flat_map(both).collect();
        let values = solver.solve(&positions, &columns).unwrap();
        for (row, values) in table.iter().zip(values.chunks(2)) {
            for values in values {
                assert_eq!(columns.map(|column| values.cell(column)), row[1..], "{}", row[0]);
            }
        }
    }
}

/// The rows are longer than a word, the values pass a block of a line's set, and the work takes several batches.
#[test]
fn large_rectangles_have_the_values_and_the_losses_of_the_recurrence() {
    let (mut random, solver, mut largest) =
        (fastrand::Rng::with_seed(27), Solver::new().unwrap(), 0);
    let mut games = vec![
        (Vectors(vec![(vec![1, 0], true), (vec![0, 1], true), (vec![1, 1], true)]), [4, 560]),
        (Vectors(vec![(vec![0, 2], true), (vec![1, 0], true), (vec![1, 67], false)]), [130, 70]),
        (
            Vectors(vec![(vec![70, -66], true), (vec![-65, 66], false), (vec![1, 1], false)]),
            [75, 70],
        ),
    ];
    for round in 0..9 {
        let corner = if round % 3 == 0 { [36, 40] } else { [[66, 70], [70, 66]][round % 2] };
        games.push((Vectors::random(&mut random, 2, 3, round % 3 == 0), corner));
    }
    for (game, corner) in games {
        let query = |columns| Query::boards_to(&game.name(), &corner, columns).unwrap();
        let (table, mut known) = (rows(&solver, query(&[Column::NimValues])), HashMap::new());
        let outcomes = rows(&solver, query(&[Column::Outcome, Column::MisereOutcome]));
        let mut losses = [Vec::new(), Vec::new()];
        for (row, outcomes) in table.iter().zip(outcomes) {
            let values = game.values(&heaps_of(&row[0]), &mut known);
            assert_eq!(row[1], format!("{}^{}", values[0], values[1]), "{}", row[0]);
            assert_eq!(outcomes[1..], values.map(|value| if value == 0 { "P" } else { "N" }));
            for play in (0..2).filter(|&play| values[play] == 0) {
                losses[play].push(vec![row[0].clone(), "0".into()]);
            }
            largest = largest.max(values[0]);
        }
        assert_eq!(rows(&solver, query(&[Column::Grundy]).only("outcome=P").unwrap()), losses[0]);
        let misere = query(&[Column::MisereGrundy]).only("misere_grundy=0").unwrap();
        assert_eq!(rows(&solver, misere), losses[1]);
    }
    assert!(largest > 512);
}

#[test]
fn sums_and_their_winning_moves_are_those_of_the_trees() {
    let (mut random, solver) = (fastrand::Rng::with_seed(28), Solver::new().unwrap());
    for round in 0..150 {
        let game = Vectors::random(&mut random, 2, 2, round % 2 == 0);
        let (mut trees, mut known, mut text) = (Trees::default(), HashMap::new(), String::new());
        for _ in 0..random.usize(1..=2) {
            _ = write!(text, "+{}:{}x{}", game.name(), random.u8(..6), random.u8(..6));
        }
        text += ["", "+*2", "+*1"][round % 3];
        let mut tree_of = |sum: &str, trees: &mut Trees| {
            sum.split('+').fold(trees.nim(0), |all, term| {
                let own = match term.strip_prefix('*') {
                    Some(size) => trees.nim(size.parse().unwrap()),
                    None => game.tree(&heaps_of(term), trees, &mut known),
                };
                trees.sum(all, own)
            })
        };
        let values = solver.solve(&[text[1..].parse().unwrap()], Column::ALL).unwrap().remove(0);
        let tree = tree_of(&text[1..], &mut trees);
        let found = format!("{} {}", values.cell(Column::NimValues), values.cell(Column::Class));
        assert_eq!(found, trees.describe(tree), "{text}");
        for (play, found) in
            [values.winning_move(), values.misere_winning_move()].iter().enumerate()
        {
            let to = match found.unwrap() {
                WinningMove::To(option) => Some(tree_of(&option.to_string(), &mut trees)),
                WinningMove::None => None,
            };
            let is_lost =
                |&&tree: &&usize| [trees.nodes[tree].grundy, trees.nodes[tree].misere][play] == 0;
            let wins: Vec<_> = trees.nodes[tree].options.iter().filter(is_lost).collect();
            assert!(to.map_or(wins.is_empty(), |to| wins.contains(&&to)), "{text}");
        }
    }
}

#[test]
fn a_game_is_the_same_however_it_is_spelled() {
    let line =
        "solve wythoff:5x9+take/NxN/0xn/1nx0/nxn:5x9 take/0xn/nxn/nx0:1000000000000x2000000000000";
    assert_eq!(column(&format!("{line} --columns outcome"), 1), "P N");
    let maharaja = column("boards maharaja --max 6x9", 2);
    assert_eq!(column("boards take/2x1/1x2/nxn/0xn/nx0 --max 6x9", 2), maharaja);
    assert!(output("boards take/2x1/1nx-0 --max 0x1").contains("\ntake/2x1/nx0:0x1,"));
    // Only the name `wythoff` leaves out the mirrored rows.
    let count = |game: &str| output(&format!("boards {game} --max 5x3")).lines().count() - 1;
    assert_eq!(["wythoff", "take/nx0/0xn/nxn", "maharaja"].map(count), [18, 24, 24]);
}

#[test]
fn the_formulas_of_wythoffs_game_agree_with_the_sweep() {
    let desk = Desk::new();
    for columns in ["outcome,misere_outcome", "nim_values,class,genus"] {
        desk.output(&format!("nimtab boards wythoff --max 70x40 --columns {columns} --out t.csv"));
        desk.output("nimtab verify t.csv");
    }
    desk.output("nimtab boards wythoff --max 3000x3000 --where outcome=P --out p.csv && nimtab verify p.csv");
    assert_eq!(desk.read("p.csv").lines().last(), Some("wythoff:1854x3000,P,0"));
}

#[test]
fn tables_are_read_back_proved_stored_and_sharded() {
    let desk = Desk::new();
    for (game, max) in [("white-knight", "6x5"), ("take/nx0x0/0xnx-0/2x-1x1", "3x2x3")] {
        let boards = format!("nimtab boards {game} --max {max} --misere");
        let table = desk.output(&boards);
        assert_eq!(desk.output(&format!("{boards} --proof p.txt --store s")), table);
        assert_eq!(desk.output(&format!("{boards} --store s")), table);
        desk.expect("nimtab verify p.txt", 0, "");
        desk.output(&format!("for n in 1 2; do {boards} --shard $n/2 --out $n.csv; done"));
        assert_eq!(desk.output("nimtab merge 1.csv 2.csv"), table);
        desk.output(&format!(
            "nimtab boards {game} --max {max} --columns winning_move,misere_winning_move | nimtab verify -"
        ));
    }
    desk.output("nimtab boards white-knight --max 9x12 --grid | nimtab verify -");
    desk.output(
        "nimtab boards take/nx0/1x2 --max 9x5 --grid | nimtab verify - --game take/nx0/1x2",
    );
    desk.write("m.csv", "position,winning_move\nmaharaja:3x5,maharaja:1x2\n");
    assert!(desk.expect("nimtab verify m.csv", 1, "").contains("this is no option"));
    assert!(
        desk.output("nimtab solve white-knight:11x12 --misere --explain")
            .contains("white-knight:9x13")
    );
}

#[test]
fn a_stopped_list_of_losses_is_complete_as_far_as_it_goes() {
    let line = "nimtab boards maharaja --max 2000000x2000000 --where outcome=P --time-limit $LIMIT";
    let stopped =
        Desk::new().stopped(line, "complete before the row of", |out| out.lines().count() > 30);
    let whole = output("boards maharaja --max 20x2000000 --where outcome=P");
    assert!(stopped.starts_with(&whole), "{stopped:.900}");
}

#[test]
fn bad_games_are_refused() {
    let desk = Desk::new();
    for (arguments, message) in [
        ("solve take/1x-1:3x3", "`1x-1` does not lower the total"),
        ("solve take/nx0/0x0:3x3", "`0x0` does not lower the total"),
        ("solve take/nx-2n:3x3", "does not lower the total"),
        ("solve take/nx1:3x3", "every number but 0 has the n"),
        ("solve take/1:3", "2 to 4 heaps"),
        ("solve take/1x1x1x1x1:3x3x3x3x3", "2 to 4 heaps"),
        ("solve take/1x0/1x0x0:3x3", "is of 3 heaps, and the first move of 2"),
        ("solve take/1x0//0x1:3x3", "a move is missing"),
        ("solve take/1000001x0:3x3", "at most 1000000"),
        ("solve take/1x0x1:3x3", "give the three heaps"),
        ("solve maharaja", "give the two heaps"),
        ("solve white-knight:18446744073709551615x1", "in all"),
        ("solve maharaja:99999999x99999999 --columns outcome", "a sweep of more than"),
        ("solve maharaja:999999x999999", "of memory"),
        (
            "boards maharaja --max 18446744073709551615x18446744073709551615 --shard 1/2",
            "of memory",
        ),
        ("boards maharaja --max 3x3x3", "give the two heaps"),
        ("boards cram --max 3x3x3", "rows by columns"),
        ("boards take/1x1x1 --max 3x3x3 --grid", "two sizes"),
        ("boards maharajah --max 3x3", "did you mean `maharaja`"),
        ("heaps white-knight --max 3", "boards white-knight"),
    ] {
        desk.expect(&format!("nimtab {arguments}"), 2, message);
    }
}

#[test]
fn the_first_row_is_found_without_the_whole_sweep() {
    for (game, small, large) in
        [("maharaja", "30x30", "1000000x30"), ("take/1x-2x2/0x1x0/nx0x0", "9x9x9", "1000000x9x9")]
    {
        for condition in ["grundy>2", "grundy=4 --where misere_grundy>1", "misere_outcome=P"] {
            let line =
                |max| format!("boards {game} --max {max} --columns outcome --where {condition}");
            let (all, first) = (output(&line(small)), output(&(line(large) + " --first")));
            assert!(all.starts_with(&first) && first.lines().count() == 2, "{}", line(large));
        }
    }
    assert_eq!(
        column("boards wythoff --max 999999x999999 --where grundy>5 --first", 0),
        "wythoff:0x6"
    );
    assert_eq!(column("boards maharaja --max 5x5 --where grundy>50 --first", 0), "");
}
