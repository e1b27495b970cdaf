//! Hexadecimal and repeating codes, infinite subtraction sets, coin games and Wythoff's game.

use nimtab::{Column, HeapGame, Parser, Position, Solver, Values, WinningMove};

use crate::program::{Desk, column, output};
use crate::size::{Size, in_both_sizes};
use crate::twin::named_games::{Named, options};
use crate::twin::trees::mex;

const COLUMNS: [Column; 5] = [
    Column::NimValues,
    Column::Class,
    Column::Genus,
    Column::WinningMove,
    Column::MisereWinningMove,
];

fn random_code(random: &mut fastrand::Rng) -> String {
    let whole = ["0", "0", "0", "4", "8", "C"][random.usize(..6)];
    let mut digits = |count| (0..random.usize(count)).map(|_| random.digit(16)).collect::<String>();
    let (once, cycle) = (digits(1..=3), digits(0..=2));
    if cycle.is_empty() { format!("{whole}.{once}") } else { format!("{whole}.{once}[{cycle}]") }
}

fn random_term(random: &mut fastrand::Rng, most: usize) -> String {
    let (size, [a, b]) = (random.usize(..=most), [(); 2].map(|()| random.usize(1..6)));
    match random.u8(..12) {
        0 => format!("subtract-squares:{}", 4 * size),
        1 => format!("subtract-primes:{}", 3 * size),
        2 => format!("all-but-{a}-{b}:{}", 3 * size),
        3 => format!("0.{}[03]:{size}", 3 * (a % 2)),
        4 | 5 => format!("wythoff:{}x{size}", a - 1),
        6 => format!("T{}", size.min(6)),
        7 => format!("0.[3]:{a}"),
        _ => format!("{}:{size}", random_code(random)),
    }
}

fn solved(solver: &Solver, texts: &[String], columns: &[Column]) -> Vec<Values> {
    solver
        .solve(&texts.iter().map(|text| text.parse().unwrap()).collect::<Vec<Position>>(), columns)
        .unwrap()
}

in_both_sizes!(every_column_of_random_sums_is_that_of_the_literal_tree);
fn every_column_of_random_sums_is_that_of_the_literal_tree(size: Size) {
    let (mut random, mut named) = (fastrand::Rng::with_seed(1), Named::default());
    let mut texts: Vec<_> =
        (0..size.pick(250, 1000)).map(|_| random_term(&mut random, size.pick(9, 13))).collect();
    texts.extend(
        (0..size.pick(150, 1000)).map(|_| {
            size.pick([6, 4], [8, 6]).map(|most| random_term(&mut random, most)).join("+")
        }),
    );
    // These are long enough for the class of the other part to be sought first.
    texts.extend(
        ["wythoff:1x24+T4", "subtract-squares:44+T5", "all-but-1:25+T2+*1"].map(String::from),
    );
    let mut classes = std::collections::BTreeSet::new();
    for (text, values) in texts.iter().zip(solved(&Solver::new().unwrap(), &texts, &COLUMNS)) {
        let (tree, class) = (named.tree(text), values.class().unwrap());
        assert_eq!(
            format!("{} {class}", values.nim_values().unwrap()),
            named.trees.describe(tree),
            "{text}"
        );
        let genus = values.genus().unwrap();
        assert_eq!(
            [0, 1].map(|twos| genus.exponent(twos))[..],
            named.trees.exponents(tree, 2),
            "{text}"
        );
        for (play, found) in
            [values.winning_move(), values.misere_winning_move()].into_iter().enumerate()
        {
            let found = match found.unwrap() {
                WinningMove::To(option) => Some(named.tree(&option.to_string())),
                WinningMove::None => None,
            };
            let nodes = &named.trees.nodes;
            let is_lost = |&&own: &&usize| [nodes[own].grundy, nodes[own].misere][play] == 0;
            let wins: Vec<_> = nodes[tree].options.iter().filter(is_lost).collect();
            assert!(found.map_or(wins.is_empty(), |own| wins.contains(&&own)), "{text}");
        }
        classes.insert(class.to_string());
    }
    assert_eq!(classes.len(), 3);
}

/// The values were computed by literal recursion, with a program that shares nothing with nimtab.
#[test]
fn a_sample_of_values_from_another_program() {
    let line = "solve 0.3F:12 0.9C:12 laskers-nim:10 subtract-primes:12 wythoff:8x4 wythoff:4x6+T5 --columns genus,class";
    assert_eq!(column(line, 1), "6^19(10)8 6^64 10^(10)8 1^031 1^13 13^0(13)(15)");
    assert_eq!(column(line, 2), "wild firm firm fickle firm wild");
}

#[test]
fn a_coin_game_has_a_move_to_every_lower_value() {
    let solver = Solver::new().unwrap();
    for game in ["turn-1", "turn-2", "turn-3", "turn-4", "turn-5", "turn-7", "turn-10", "ruler"] {
        let mut values = vec![0];
        let value =
            |heads: &[usize], values: &[u64]| heads.iter().fold(0, |all, &head| all ^ values[head]);
        for head in 1..=12 {
            let listed = options(game, head);
            values.push(mex(listed.iter().map(|heads| value(heads, &values))));
            let texts: Vec<_> =
                (0..values[head]).map(|lower| format!("*{lower}+{game}:{head}")).collect();
            for (lower, found) in (0..).zip(solved(&solver, &texts, &[Column::WinningMove])) {
                let Some(WinningMove::To(option)) = found.winning_move() else {
                    panic!("{game}:{head}")
                };
                let heads = option.to_string();
                let heads =
                    heads.split('+').filter_map(|term| term.split_once(':')?.1.parse().ok());
                let heads: Vec<_> = heads.collect();
                assert!(listed.contains(&heads) && value(&heads, &values) == lower, "{option}");
            }
        }
    }
}

#[test]
fn the_table_of_wythoff_is_the_mex_and_has_its_zeros_where_the_formula_says() {
    let (rows, columns) = (70, 300);
    let mut table = vec![vec![0; columns + 1]; rows + 1];
    let (mut texts, mut expected) = (Vec::new(), Vec::new());
    for (a, b) in (0..=rows).flat_map(|a| (0..=columns).map(move |b| (a, b))) {
        let mut occurs = vec![false; a + b + 2];
        let lines = (0..a)
            .map(|x| (x, b))
            .chain((0..b).map(|y| (a, y)))
            .chain((1..=a.min(b)).map(|k| (a - k, b - k)));
        lines.for_each(|(x, y)| occurs[table[x][y]] = true);
        table[a][b] = occurs.iter().position(|&own| !own).unwrap();
        texts.push(if (a + b) % 2 == 0 {
            format!("wythoff:{a}x{b}")
        } else {
            format!("wythoff:{b}x{a}")
        });
        expected.push(table[a][b] as u64);
    }
    let found = solved(&Solver::new().unwrap(), &texts, &[Column::Grundy, Column::WinningMove]);
    for ((text, values), expected) in texts.iter().zip(found).zip(expected) {
        assert_eq!(values.grundy(), Some(expected), "{text}");
        assert_eq!(values.winning_move() == Some(&WinningMove::None), expected == 0, "{text}");
    }
}

/// The Fibonacci numbers F(92) and F(93) differ by F(91), and F(91)·φ is just above F(92).
#[test]
fn the_largest_positions_of_wythoff_have_an_outcome_and_a_move() {
    let (lost, most) = ("wythoff:7540113804746346429x12200160415121876738", u64::MAX);
    let line = format!(
        "solve {lost} wythoff:7540113804746346429x{most} wythoff:{most}x{most} --columns outcome,winning_move,misere_winning_move"
    );
    assert_eq!(column(&line, 1), "P N N");
    assert!(column(&line, 2).starts_with(&format!(" {lost} ")));
    let desk = Desk::new();
    desk.expect(&format!("nimtab {line} | nimtab verify -"), 0, "3 of 3 rows agree");
    desk.expect(&format!("nimtab solve wythoff:{most}x{most}"), 2, "unlike its outcome");
}

#[test]
fn a_move_of_wythoff_in_a_sum_needs_no_list_of_its_options() {
    let sums =
        "wythoff:1000000000000x0+*5 wythoff:0x1000000000000+*99999999999 wythoff:1x3000000+*1";
    assert_eq!(
        column(&format!("solve {sums} --columns winning_move --memory-limit 100M"), 1),
        "wythoff:5x0+*5 wythoff:0x99999999999+*99999999999 wythoff:1x0+*1"
    );
}

#[test]
fn boards_of_wythoff_start_at_0_and_leave_out_mirror_images() {
    let line = "boards wythoff --max 3x1 --columns grundy";
    assert_eq!(column(line, 0).replace("wythoff:", ""), "0x0 0x1 1x1 2x0 2x1 3x0 3x1");
    assert_eq!(column(line, 1), "0 1 2 2 0 3 4");
    Desk::new().expect("nimtab boards wythoff --max 99999999999x99999999999", 2, "of memory");
    Desk::new().expect("nimtab boards wythoff --cells 3", 2, "give --max");
}

/// `verify` checks each move against the rules, and that it leaves the value 0.
#[test]
fn large_heaps_have_winning_moves() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut rows = Vec::new();
    for game in ["4.[3]", "all-but-1-2-5", "0.[03]", "0.[7]", "0.3F", "0.8", "turn-2", "turn-3"] {
        for _ in 0..10 {
            let size = random.u64(1 << 39..1 << 40);
            rows.push(format!("{game}:{size}+*{}\n{game}:{size}\n", random.u64(..size / 3)));
        }
    }
    let desk = Desk::new();
    desk.write("rows", rows.concat() + "ruler:1099511627776+*999\nmogul:60+*99999\n");
    desk.expect(
        "nimtab solve --file rows --columns winning_move | nimtab verify -",
        0,
        "162 of 162",
    );
    let line = "solve nim:1000000000000+*5 all-but-1-2-5:1000000000000+T3 --columns class,misere_winning_move";
    assert_eq!(column(line, 1), "firm firm");
    desk.expect(&format!("nimtab {line} | nimtab verify -"), 0, "2 of 2");
}

#[test]
fn what_a_game_has_not_is_refused() {
    let desk = Desk::new();
    for line in [
        "solve ruler:3+T5 --misere",
        "solve '{mogul:3}' --columns class",
        "solve '{mogul:30}' --columns genus",
        "heaps turn-2 --max 0 --columns misere_winning_move",
        "heaps ruler --max 9 --where class=wild",
        "compare ruler:3 ruler:3",
        "quotient ruler",
    ] {
        desk.expect(&format!("nimtab {line}"), 2, "is a coin game");
    }
    desk.expect("nimtab quotient 0.3F", 2, "not for 0.3F");
    desk.expect("printf 'code,order\\nnim,2\\n' | nimtab verify -", 2, "line 2");
    desk.expect(
        "printf 'nimtab certificate 4\\nquotient 1 nim 1 0 2 partial\\nend\\n' | nimtab verify -",
        2,
        "line 2",
    );
}

#[test]
fn certificates_and_stores_take_the_new_games() {
    let texts = [
        "0.3F:9+T2",
        "subtract-squares:11+T5",
        "wythoff:3x2+wythoff:2x3",
        "wythoff:4x6+0.[7]:3",
        "nim:4",
    ];
    let (solver, mut text) = (Solver::new().unwrap(), Vec::new());
    let proof = solver.prove(&texts.map(|own| own.parse().unwrap()), &[Column::NimValues]).unwrap();
    proof.write(&mut text).unwrap();
    let check = solver.check(str::from_utf8(&text).unwrap(), &Parser::new()).unwrap();
    assert_eq!((check.rows, check.misere_rows, check.faults), (5, 5, Vec::new()));
    let (desk, line) = (Desk::new(), format!("solve {} --misere", texts.join(" ")));
    for _ in 0..2 {
        assert_eq!(desk.output(&format!("nimtab {line} --store s")), output(&line));
    }
}

#[test]
fn other_spellings_are_read_or_answered() {
    for (text, ours) in [
        ("0.3f0", "0.3F"),
        ("0.3[33]", "0.[3]"),
        ("0.10[70]", "0.1[07]"),
        ("0.77[0]", "0.77"),
        ("4!.0", "grundy"),
        ("0.{2,3}", "0.C"),
        ("game.heap.DawsonsKayles", "0.07"),
        ("game.heap.TakeAndBreak(\"0.[37]\")", "0.[37]"),
        ("Subtraction([2, 3, 7], allbut => true)", "all-but-2-3-7"),
        ("Spawning(\"1-3\")", "turn-3"),
        ("Lasker's Nim", "4.[3]"),
    ] {
        assert_eq!(text.parse::<HeapGame>().unwrap().to_string(), ours);
    }
    for (text, advice) in [
        ("0.333...", "0.[3]"),
        ("0.[3]7", "come last"),
        ("0.[3", "not closed"),
        ("8!.0", "4!.0"),
        ("0.{2+}", "0 to 3 heaps"),
        ("0.G", "three heaps"),
        ("turn-0", "from 1 to 32"),
        ("wythoff", "boards wythoff"),
        ("subtract-@set.txt", "write the set out"),
    ] {
        let error = text.parse::<HeapGame>().unwrap_err();
        assert!(error.cause().contains(advice), "{text}: {error}");
    }
}

#[test]
fn a_subtraction_set_comes_from_a_file() {
    let (desk, line) =
        (Desk::new(), "nimtab solve subtract-@set:4+all-but-@set:1 --columns outcome");
    for text in [
        "2 3 7",
        "{7, 3, 2}\n",
        "\u{feff}take\r\n2\r\n\r\n3.0 # c\r\n\"7\"\r\n",
        "2,3,2,\n7",
        "1 2\n2 3\n3 7\n",
    ] {
        desk.write("set", text);
        assert!(desk.output(line).ends_with("\nsubtract-2-3-7:4+all-but-2-3-7:1,N\n"), "{text}");
    }
    for text in ["2,100,200", "  2   100 200", "{2, 100, 200}", "2;100; 200"] {
        desk.write("set", text);
        assert!(desk.output(line).contains("\nsubtract-2-100-200:4+"), "{text}");
    }
    for (text, cause) in [
        ("2\nx\n", "line 2, column 1"),
        ("2\n0\n", "from 1 to"),
        ("2\n-3\n", "line 2"),
        ("2\n1,500\n", "several numbers"),
        ("1,000", "thousands"),
        ("2,5,7,\"1,200\"", "line 1, column 10"),
        ("2;5;7;1\u{a0}200", "thousands"),
        ("2, 5, 1,200", "thousands"),
        ("take\nNaN\n3\n", "line 2"),
        ("2\n#N/A\n", "line 2"),
        ("# nothing\n", "no number"),
    ] {
        desk.write("set", text);
        desk.expect(line, 2, cause);
    }
}
