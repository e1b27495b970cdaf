//! The phylum and the short genus, against the slow twin and published figures.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use fastrand::Rng;
use nimtab::{Column, GameGraph, Position, RulesId, Solver};

use crate::engines::cases;
use crate::program::{Desk, column, output};
use crate::twin::heaps::Code;
use crate::twin::random_game::RandomGame;
use crate::twin::trees::{Tree, Trees};

fn phylum(trees: &Trees, tree: Tree) -> &'static str {
    let node = &trees.nodes[tree];
    if node.tame || node.options.iter().any(|&option| !trees.nodes[option].tame) {
        return trees.class(tree);
    }
    if node.grundy < 2 { "restive" } else { "restless" }
}

/// The tree with all reversible moves pruned, as in chapter 12 of *On Numbers and Games*.
fn reduced(trees: &mut Trees, tree: Tree, known: &mut HashMap<Tree, Tree>) -> Tree {
    if let Some(&form) = known.get(&tree) {
        return form;
    }
    let options = trees.nodes[tree].options.clone();
    let options = options.iter().map(|&option| reduced(trees, option, known)).collect();
    let whole = trees.with_options(options);
    let of = |tree: Tree| &trees.nodes[tree].options;
    let simpler = of(whole).iter().flat_map(|&option| of(option)).copied().find(|&simpler| {
        of(simpler).is_subset(of(whole))
            && of(whole).difference(of(simpler)).all(|&extra| of(extra).contains(&simpler))
            && (!of(simpler).is_empty() || trees.nodes[whole].misere != 0)
    });
    *known.entry(tree).or_insert(simpler.unwrap_or(whole))
}

/// The genus of a game that is neither tame nor restive is checked elsewhere, and is given.
fn short_genus(trees: &mut Trees, tree: Tree, form: Tree, genus: String) -> String {
    let (grundy, misere) = (trees.nodes[tree].grundy, trees.nodes[tree].misere);
    let mut text = grundy.to_string();
    match phylum(trees, tree) {
        _ if form == trees.nim(grundy) => {}
        "restless" | "wild" => return genus,
        _ if misere > 9 => write!(text, "^({misere})").unwrap(),
        _ => write!(text, "^{misere}").unwrap(),
    }
    text
}

/// Gives each phylum that was met, with whether the game equals a nim heap.
fn check(cases: &[(Position, Tree)], trees: &mut Trees) -> Vec<(&'static str, bool)> {
    let positions: Vec<_> = cases.iter().map(|case| case.0.clone()).collect();
    let solver = Solver::with_threads(2).unwrap();
    let [short, phyla, genera] =
        [Column::ShortGenus, Column::Phylum, Column::Genus].map(|column| {
            let rows = solver.solve(&positions, &[column]).unwrap();
            rows.iter().map(|row| row.cell(column)).collect::<Vec<_>>()
        });
    let mut forms = HashMap::new();
    let compare = |(row, &(ref position, tree)): (usize, &(Position, Tree))| {
        let form = reduced(trees, tree, &mut forms);
        assert_eq!(phyla[row], phylum(trees, tree), "{position}");
        assert_eq!(short[row], short_genus(trees, tree, form, genera[row].clone()), "{position}");
        (phylum(trees, tree), !short[row].contains('^'))
    };
    cases.iter().enumerate().map(compare).collect()
}

#[test]
fn random_graphs_and_their_sums_agree_with_the_twin() {
    let (mut random, mut met) = (Rng::with_seed(25), HashSet::new());
    for turn in 0..120 {
        let (mut trees, most_parts) = (Trees::default(), 1 + turn % 3);
        let game = RandomGame::new(&mut random, if most_parts == 1 { 40 } else { 17 }, most_parts);
        let mut graph = GameGraph::new(RulesId::new("random", 1), |number| number.to_string());
        for options in &game.0 {
            graph.add(options.iter().map(|parts| parts.iter().map(|&part| part as u64))).unwrap();
        }
        let positions = (0..).map(|node| graph.rules().position(&[node]));
        let mut cases: Vec<_> = positions.zip(game.trees(&mut trees)).collect();
        for (node, (_, tree)) in (0..).zip(&cases) {
            let swept = graph.sweep(node, &[Column::Phylum], || true).unwrap();
            assert!(swept.is_some() || most_parts > 1);
            assert!(swept.is_none_or(|own| own.cell(Column::Phylum) == phylum(&trees, *tree)));
        }
        for _ in 0..8 {
            let [a, b] = [14, 7].map(|end| cases[random.usize(..end)].clone());
            cases.push((a.0 + b.0, trees.sum(a.1, b.1)));
        }
        met.extend(check(&cases, &mut trees));
    }
    for phylum in ["firm", "fickle", "restive", "restless", "wild"] {
        assert!(met.contains(&(phylum, false)), "{phylum}");
    }
    assert!(met.contains(&("firm", true)) && met.contains(&("fickle", true)));
}

#[test]
fn each_kind_of_game_agrees_with_the_twin() {
    let mut random = Rng::with_seed(26);
    for turn in 0..30 {
        let mut trees = Trees::default();
        let (_, cases) = cases(&mut random, turn % 5, &mut trees);
        check(&cases, &mut trees);
    }
}

#[test]
fn heaps_of_random_codes_agree_with_the_twin() {
    let mut random = Rng::with_seed(27);
    for _ in 0..60 {
        let (code, mut trees) = (Code::random(&mut random, 3), Trees::default());
        let heaps = (0..).map(|heap| format!("{}:{heap}", code.name()).parse().unwrap());
        let cases: Vec<_> = heaps.zip(code.trees(14, &mut trees)).collect();
        check(&cases, &mut trees);
    }
}

/// An option that is a long sum keeps a game from being reduced, so Conway's test must decide.
#[test]
fn games_without_a_reduced_form_agree_with_the_twin() {
    let (mut random, mut trees) = (Rng::with_seed(28), Trees::default());
    let mut parts: Vec<_> = (0..4).map(|size| (format!("*{size}"), trees.nim(size))).collect();
    // The heaps of 0.3 are chains of moves, and equal *0 or *1.
    let chains = Code::parse("0.3").trees(13, &mut trees);
    parts.extend([12, 13].map(|heap| (format!("0.3:{heap}"), chains[heap])));
    let mut cases = Vec::new();
    for _ in 0..400 {
        let mut option = |_| {
            let pool = if random.bool() { 6 } else { parts.len() };
            let [a, b] = [pool, 6].map(|end| parts[random.usize(..end)].clone());
            if random.bool() { a } else { (format!("{}+{}", a.0, b.0), trees.sum(a.1, b.1)) }
        };
        let (texts, options): (Vec<_>, _) = (0..=cases.len() % 4).map(&mut option).unzip();
        let (text, tree) = (format!("{{{}}}", texts.join(",")), trees.with_options(options));
        cases.push((text.parse().unwrap(), tree));
        parts.extend((text.len() < 30).then_some((text, tree)));
    }
    let met = check(&cases, &mut trees);
    assert!((40..360).contains(&met.iter().filter(|(_, is_heap)| *is_heap).count()));
}

#[test]
fn the_phylum_is_that_of_the_literal_tree() {
    let line = "solve T5 T5+*0 T5+*1 T5+*1+*1 T5+T1+T1 --columns phylum";
    assert_eq!(column(line, 1), "restless restless wild wild wild");
}

#[test]
fn a_sum_equals_a_nim_heap_only_if_one_part_at_most_is_above_1() {
    let line = "solve *2+*1 *2+*2 *1+*1 *1000000+*1 *12+*6 T3+T1 --columns short_genus";
    assert_eq!(column(line, 1), "3 0^0 0 1000001 10^(10) 2");
}

#[test]
fn the_figures_of_others_are_confirmed() {
    let desk = Desk::new();
    for name in ["phyla", "short-genera"] {
        desk.output(&format!("nimtab verify $ROOT/tests/fixtures/{name}.csv"));
    }
}

#[test]
fn verify_tells_the_three_spellings_apart() {
    let desk = Desk::new();
    let rows = [
        ("T1", "1", "1^0"),
        ("0.177:14", "1^0", "1"),
        ("T13", "1^1", "1^13"),
        ("T16", "1^13", "1^1"),
        ("*12+*6", "10^(10)", "10"),
    ];
    for (position, right, wrong) in rows {
        for (cell, status) in [(right, 0), (wrong, 1)] {
            desk.write("table.csv", format!("position,short_genus\n{position},{cell}\n"));
            desk.expect("nimtab verify table.csv", status, "");
        }
    }
    for format in ["csv", "json", "md", "tex"] {
        let table = format!("nimtab strips --max 16 --columns phylum,short_genus --out t.{format}");
        desk.output(&format!("{table} && nimtab verify t.{format}"));
    }
    assert!(desk.read("t.md").contains("| 13 | firm | 1<sup>1</sup> |"));
}

#[test]
fn conditions_and_the_census_take_both_columns() {
    let strips = |condition| column(&format!("strips --max 16 --where {condition}"), 0);
    assert_eq!(strips("phylum=restless"), "5");
    assert_eq!(strips("short_genus=1"), "1 4");
    assert_eq!(strips("short_genus=1^13"), "16");
    assert_eq!(strips("phylum=tame"), strips("class=tame"));
    let desk = Desk::new();
    desk.write("lands.csv", output("census 3 --columns phylum,short_genus"));
    assert!(!desk.read("lands.csv").contains('?'));
    desk.output("nimtab verify lands.csv");
}
