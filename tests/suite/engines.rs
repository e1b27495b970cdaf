//! Every engine against the slow twin, on random games that reach it through each kind of ruleset.

use fastrand::Rng;
use nimtab::internals::{set_small_rank, visited};
use nimtab::{
    Adapter, Column, Comparison, Flow, Notation, Outcome, Parser, Play, Position, Rules, RulesId,
    Ruleset, RulesetFile, Solver, Sum, WinningMove,
};

use crate::properties::check_with;
use crate::size::{Size, in_both_sizes};
use crate::twin::heaps::Code;
use crate::twin::random_game::RandomGame;
use crate::twin::trees::{Tree, Trees};

/// The rank of a position is its number plus this much. A key ends in a word of zeros.
struct Ranked(RandomGame, u64, RulesId);

impl Ruleset for Ranked {
    type Scratch = Sum;

    fn id(&self) -> RulesId {
        self.2.clone()
    }

    fn rank(&self, key: &[u64]) -> Option<u64> {
        Some(key[0] + self.1)
    }

    fn options(&self, key: &[u64], sum: &mut Sum, mut visit: impl FnMut(&Sum) -> Flow) -> Flow {
        self.0.0[key[0] as usize].iter().try_for_each(|parts| {
            sum.clear();
            parts.iter().for_each(|&part| sum.push(&[part as u64, 0]));
            visit(sum)
        })
    }
}

impl Notation for Ranked {}

/// The positions of the game, by one of five routes into the solver.
fn positions(game: &RandomGame, route: usize, name: &str) -> (Rules, Vec<Position>) {
    let (id, numbers) = (RulesId::new(name, 1), 0..game.0.len());
    // With the rank 12 more, even a position without a move is left to the misère search. With 995
    // more, the larger positions are listed and the smaller searched.
    if let Some(&more) = [0, 12, 995].get(route) {
        let rules = Rules::new(Ranked(game.clone(), more, id));
        (rules.clone(), numbers.map(|number| rules.position(&[number as u64, 0])).collect())
    } else if route == 3 {
        let game = game.clone();
        let adapter = Adapter::named(id, move |&number: &usize| game.0[number].clone());
        (adapter.rules().clone(), numbers.map(|number| adapter.position(number)).collect())
    } else {
        let file = RulesetFile::read(&game.text()).unwrap();
        let mut positions: Vec<_> = file.positions().map(|(_, position)| position).collect();
        positions.reverse();
        (file.rules().clone(), positions)
    }
}

/// Each position of a random game, and some sums of them with heaps and with another game's.
pub fn cases(random: &mut Rng, route: usize, trees: &mut Trees) -> (Parser, Vec<(Position, Tree)>) {
    let (mut parser, mut cases) = (Parser::new(), Vec::new());
    let own = (random.usize(8..15), random.usize(1..7), route);
    for (size, most_parts, route) in [own, (7, 2, random.usize(..4))] {
        let game = RandomGame::new(random, size, most_parts);
        let (rules, positions) = positions(&game, route, &format!("random-{}", random.u64(..)));
        cases.extend(positions.into_iter().zip(game.trees(trees)));
        parser = parser.with(&rules);
    }
    let kayles = Code::parse("0.77").trees(6, trees);
    let second = own.0;
    for _ in 0..6 {
        let ((own, tree), size) =
            (cases[random.usize(..second.min(11))].clone(), random.usize(..7));
        let (other, theirs) = match random.u8(..3) {
            0 => (format!("*{size}").parse().unwrap(), trees.nim(size as u64)),
            1 => (format!("T{size}").parse().unwrap(), kayles[size]),
            _ => cases[second + size].clone(),
        };
        cases.push((own + other, trees.sum(tree, theirs)));
    }
    (parser, cases)
}

pub fn solver(small_rank: u64) -> Solver {
    let mut solver = Solver::with_threads(3).unwrap();
    set_small_rank(&mut solver, small_rank);
    solver
}

fn random_games_have_the_values_of_their_trees(size: Size) {
    let (mut random, mut wild, mut searched) = (Rng::with_seed(1), 0, [0; 2]);
    for turn in 0..size.pick(60, 600) {
        let mut trees = Trees::default();
        let (_, cases) = cases(&mut random, turn % 5, &mut trees);
        wild += cases.iter().filter(|case| trees.class(case.1) == "wild").count();
        let solver = solver([11, 0, 4][turn % 3]);
        check_with(&solver, &cases, &mut trees);
        searched = std::array::from_fn(|play| searched[play] + visited(&solver)[play]);
    }
    assert!(wild > 50 && searched.iter().all(|&count| count > 200), "{wild} {searched:?}");
}
in_both_sizes!(random_games_have_the_values_of_their_trees);

#[test]
fn a_winning_move_is_an_option_that_is_p_and_is_the_same_from_any_start() {
    let mut random = Rng::with_seed(2);
    let columns = [Column::WinningMove, Column::MisereWinningMove];
    for turn in 0..30 {
        let mut trees = Trees::default();
        let (_, cases) = cases(&mut random, turn % 5, &mut trees);
        let positions: Vec<_> = cases.iter().map(|case| case.0.clone()).collect();
        let solver = solver([11, 0][turn % 2]);
        let found = solver.solve(&positions, &columns).unwrap();
        let options = solver.explain(&positions, &[Column::NimValues]).unwrap();
        for ((values, why), (position, tree)) in found.iter().zip(options).zip(&cases) {
            let node = &trees.nodes[*tree];
            for (play, found) in
                [values.winning_move(), values.misere_winning_move()].into_iter().enumerate()
            {
                let is_p = |&option: &Tree| {
                    [trees.nodes[option].grundy, trees.nodes[option].misere][play] == 0
                };
                let WinningMove::To(option) = found.unwrap() else {
                    assert!(!node.options.iter().any(is_p), "{position}");
                    continue;
                };
                let is_it = |own: &Position| {
                    solver.compare(own, option, Play::Misere).unwrap() == Comparison::Equal
                };
                let listed = why.options.iter().find(|own| is_it(&own.position)).unwrap();
                assert_eq!(
                    [listed.values.outcome(), listed.values.misere_outcome()][play],
                    Some(Outcome::P)
                );
            }
        }
        let again = solver.solve(&positions, &columns).unwrap();
        let cells = |rows: &[nimtab::Values]| {
            rows.iter().map(|row| columns.map(|own| row.cell(own))).collect::<Vec<_>>()
        };
        assert_eq!(cells(&found), cells(&again));
    }
}

#[test]
fn random_games_that_differ_are_told_apart_by_a_game_that_can_be_read_again() {
    let (mut random, mut verdicts) = (Rng::with_seed(3), [0; 2]);
    for turn in 0..15 {
        let (mut trees, solver) = (Trees::default(), solver(11));
        let (parser, cases) = cases(&mut random, turn % 5, &mut trees);
        let small = [3, 5, 6].map(|size| Code::parse("0.77").trees(size, &mut trees)[size]);
        for pair in cases[..8].windows(2) {
            let [(a, own), (b, theirs)] = pair else { unreachable!() };
            match solver.compare(a, b, Play::Misere).unwrap() {
                Comparison::Equal => {
                    verdicts[0] += 1;
                    for x in small {
                        let [a, b] = [own, theirs].map(|&game| trees.sum(game, x));
                        assert_eq!(trees.nodes[a].misere, trees.nodes[b].misere);
                    }
                }
                Comparison::Apart(x) => {
                    verdicts[1] += 1;
                    let sums = [a, b].map(|game| parser.parse(&format!("{game}+{x}")).unwrap());
                    let found = solver.solve(&sums, &[Column::MisereOutcome]).unwrap();
                    assert_eq!([0, 1].map(|at| found[at].cell(Column::MisereOutcome)), ["P", "N"]);
                }
                other => panic!("{other:?}"),
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 5), "{verdicts:?}");
}

#[test]
fn random_games_have_certificates_in_which_no_value_can_change() {
    let mut random = Rng::with_seed(4);
    for turn in 0..20 {
        let (parser, cases) = cases(&mut random, turn % 5, &mut Trees::default());
        let positions: Vec<_> = cases.into_iter().map(|case| case.0).collect();
        let (solver, mut text) = (solver(11), Vec::new());
        let proof =
            solver.prove(&positions, &[[Column::Grundy, Column::Outcome][turn % 2]]).unwrap();
        proof.write(&mut text).unwrap();
        let text = String::from_utf8(text).unwrap();
        let check = solver.check(&text, &parser).unwrap();
        assert!(
            check.faults.is_empty() && check.rows == positions.len(),
            "{:?}\n{text}",
            check.faults
        );
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        for at in 0..lines.len() {
            let mut words: Vec<_> = lines[at].split(' ').map(str::to_owned).collect();
            let Some(Ok(value)) = words
                .get(2)
                .filter(|_| at > 0 && words[0] != "ruleset")
                .map(|own| own.parse::<u64>())
            else {
                continue;
            };
            words[2] = (value ^ 1).to_string();
            let sound = std::mem::replace(&mut lines[at], words.join(" "));
            assert!(
                !solver.check(&lines.join("\n"), &parser).unwrap().faults.is_empty(),
                "{sound}"
            );
            lines[at] = sound;
        }
    }
}

/// Each game is made anew for each run, as it would be in another process.
#[test]
fn random_games_have_the_same_values_from_a_store_and_add_nothing_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let size = || std::fs::metadata(folder.path().join("results.nimtab")).unwrap().len();
    for turn in 0..10 {
        let run = || {
            let (mut trees, mut solver) = (Trees::default(), solver([11, 4][turn % 2]));
            solver.open_store(folder.path()).unwrap();
            let (_, cases) = cases(&mut Rng::with_seed(turn as u64), turn % 5, &mut trees);
            check_with(&solver, &cases, &mut trees);
            drop(solver);
            size()
        };
        let (before, first) = (if turn == 0 { 0 } else { size() }, run());
        assert!(run() - first < first - before);
    }
    let into = tempfile::tempdir().unwrap();
    assert!(solver(11).merge_stores(into.path(), &[folder.path().into()]).unwrap() > 0);
    let compacted = into.path().join("compacted");
    solver(11).compact_stores(&compacted, &[folder.path().into()]).unwrap();
    for turn in 0..10 {
        let (mut trees, mut solver) = (Trees::default(), solver([11, 4][turn % 2]));
        solver.open_store(&compacted).unwrap();
        let (_, cases) = cases(&mut Rng::with_seed(turn as u64), turn % 5, &mut trees);
        check_with(&solver, &cases, &mut trees);
    }
}

/// Nim with a rank, so that the search takes it; and a move that leaves three hundred heaps.
struct Wide;

impl Ruleset for Wide {
    type Scratch = Sum;

    fn id(&self) -> RulesId {
        RulesId::new("wide", 1)
    }

    fn rank(&self, key: &[u64]) -> Option<u64> {
        Some(key[0])
    }

    fn options(&self, key: &[u64], sum: &mut Sum, mut visit: impl FnMut(&Sum) -> Flow) -> Flow {
        sum.clear();
        if key[0] == 500 {
            (0..301).for_each(|part| sum.push(&[part % 7]));
            return visit(sum);
        }
        (0..key[0]).rev().try_for_each(|left| {
            sum.clear();
            sum.push(&[left]);
            visit(sum)
        })
    }
}

impl Notation for Wide {}

#[test]
fn the_search_takes_large_values_and_options_of_many_parts() {
    let (rules, folder) = (Rules::new(Wide), tempfile::tempdir().unwrap());
    let beside = |size, heap: &str| rules.position(&[size]) + heap.parse().unwrap();
    let positions = [beside(70, "*70"), beside(100, "*33"), beside(500, "*0")];
    for _ in 0..2 {
        let (mut solver, mut text) = (solver(11), Vec::new());
        solver.open_store(folder.path()).unwrap();
        let proof = solver.prove(&positions, &[Column::Grundy]).unwrap();
        // 43 copies each of *0 to *6 add up to *7.
        assert_eq!(
            proof.values().iter().map(|row| row.grundy().unwrap()).collect::<Vec<_>>(),
            [0, 69, 0]
        );
        proof.write(&mut text).unwrap();
        assert!(
            solver
                .check(str::from_utf8(&text).unwrap(), &Parser::new().with(&rules))
                .unwrap()
                .faults
                .is_empty()
        );
        let misere =
            solver.solve(&[beside(40, "*0")], &[Column::NimValues, Column::Class]).unwrap();
        assert_eq!(misere[0].cell(Column::NimValues) + &misere[0].cell(Column::Class), "40^40firm");
        assert!(visited(&solver).iter().all(|&count| count > 25));
    }
}
