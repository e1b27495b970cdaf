//! Many ranks in one process, on a network that delays their letters and changes their order. The
//! module `mpi` tests real ones.

use nimtab::internals::{RankWork, Simulation, set_small_rank};
use nimtab::{Column, Parser, Position, Solver, Values};

use crate::program::{Desk, output};
use crate::size::{Size, in_both_sizes};

const VALUES: [Column; 2] = [Column::Grundy, Column::MisereGrundy];

fn positions(texts: &str) -> Vec<Position> {
    texts.split(' ').map(|text| text.parse().unwrap()).collect()
}

/// The delays span many rounds, so that most letters overtake some other.
fn network(ranks: usize, seed: u64) -> Simulation {
    Simulation { ranks, threads: 1, seed, longest_delay: 8000, room: 1 << 30 }
}

/// Rank 0 has every cell. The others are stopped when it is done, and may lack some.
#[track_caller]
fn assert_agree(all: &[RankWork<Vec<Values>>], expected: &[Values], columns: &[Column]) {
    for (rank, work) in all.iter().enumerate() {
        for (row, (found, expected)) in work.result.iter().zip(expected).enumerate() {
            for &column in columns {
                let cell = found.cell(column);
                let is_right = cell == expected.cell(column) || rank > 0 && cell == "?";
                assert!(is_right, "rank {rank}, row {row}, {column:?}: {cell}");
            }
        }
    }
}

/// Each kind of search, with the small rank that leaves its sums to the misère search.
const SEARCHES: [(&str, Column, u64); 7] = [
    ("S15", Column::Grundy, 11),
    ("cram:5x7", Column::Grundy, 11),
    ("aces:AAAAK/AAAAA/AAAAA/KAAAA/AAAQA", Column::Grundy, 11),
    ("S10", Column::MisereGrundy, 7),
    ("cram:4x8", Column::MisereGrundy, 7),
    ("S7+0.07:9+*3", Column::MisereGrundy, 5),
    ("S5+cram:3x4+{T5+T4,0.07:11+*2}", Column::MisereGrundy, 3),
];

/// Ranks that made no use of each other's letters would each do all of the work.
fn ranks_share_each_kind_of_search_and_find_the_values_of_one_process(size: Size) {
    for (turn, (text, column, small_rank)) in SEARCHES.into_iter().enumerate() {
        let solve = |_, solver: &mut Solver| {
            set_small_rank(solver, small_rank);
            solver.solve(&positions(text), &[column]).unwrap()
        };
        let expected = Solver::new().unwrap().solve(&positions(text), &[column]).unwrap();
        let alone = network(1, 0).run(solve).remove(0).options;
        let shared = Simulation { longest_delay: 100, ..network(6, 0) }.run(solve);
        assert_agree(&shared, &expected, &[column]);
        assert!(shared[0].options < alone * 2 / 3, "{text}: {} of {alone}", shared[0].options);
        for &(ranks, threads) in size.in_turn(&[(3, 1), (2, 3), (7, 1)], turn) {
            let simulation = Simulation { threads, ..network(ranks, turn as u64) };
            assert_agree(&simulation.run(solve), &expected, &[column]);
        }
    }
}
in_both_sizes!(ranks_share_each_kind_of_search_and_find_the_values_of_one_process);

/// The census plays the literal trees, with no search. Each rank takes the lands in an order of its
/// own, and so numbers its atoms in its own way. Midway it forgets them, and numbers them anew.
fn ranks_agree_with_the_census_though_they_forget_and_drop_letters(size: Size) {
    let census = output("census 5 --columns grundy,misere_grundy");
    let rows: Vec<_> = census.lines().skip(1).map(|row| row.split_once(',').unwrap()).collect();
    for seed in 0..size.pick(2, 8) {
        let mut random = fastrand::Rng::with_seed(seed);
        let sample = random.choose_multiple(rows.iter().copied(), size.pick(150, 600));
        let room = [1 << 30, 0][seed as usize % 2];
        let all = Simulation { room, ..network(4, seed) }.run(|rank, solver| {
            set_small_rank(solver, 3 + seed);
            let (mut random, mut sample) = (fastrand::Rng::with_seed(rank as u64), sample.clone());
            random.shuffle(&mut sample);
            for (land, cells) in sample {
                let values = solver.solve(&positions(land), &VALUES).unwrap().remove(0);
                let found = VALUES.map(|column| values.cell(column)).join(",");
                assert!(found == cells || rank > 0 && found.contains('?'), "{land}: {found}");
                if random.u8(..60) == 0 {
                    solver.forget();
                }
            }
        });
        assert!(all.iter().all(|rank| rank.bytes > 10_000), "{all:?}");
    }
}
in_both_sizes!(ranks_agree_with_the_census_though_they_forget_and_drop_letters);

/// Both games have the same shapes, with other values. Each short question leaves facts unsent.
#[test]
fn the_facts_of_one_ruleset_never_reach_the_search_of_another() {
    let sizes = ["3x5", "3x6", "4x4", "3x7", "4x5", "3x8", "4x6", "3x9"];
    let rows: Vec<_> =
        sizes.iter().flat_map(|size| positions(&format!("cram:{size} aces:{size} S8"))).collect();
    let solve = |_, solver: &mut Solver| solver.solve(&rows, &[Column::Grundy]).unwrap();
    let expected = solve(0, &mut Solver::new().unwrap());
    for seed in 0..3 {
        assert_agree(&network(3, seed).run(solve), &expected, &[Column::Grundy]);
    }
}

#[test]
fn the_stores_of_the_ranks_are_merged_and_give_one_certificate() {
    let (desk, rows) = (Desk::new(), positions("S9 cram:4x7"));
    network(3, 1).run(|rank, solver| {
        solver.open_store(desk.path(&format!("s/rank-{rank}"))).unwrap();
        solver.solve(&rows, &VALUES).unwrap()
    });
    let line = "nimtab solve S9 cram:4x7 --columns grundy,misere_grundy";
    let table = desk.output(line);
    desk.output(
        "nimtab merge s --out a && nimtab merge s/* --out b && nimtab merge s --out c --compact",
    );
    assert_eq!(desk.output("wc -c <a/results.nimtab"), desk.output("wc -c <b/results.nimtab"));
    for store in ["a", "c", "s"] {
        // One rank alone counts its options, and makes none for what the store has.
        let again = network(1, 0).run(|_, solver| {
            solver.open_store(desk.path(store)).unwrap();
            solver.solve(&rows, &VALUES).unwrap()
        });
        assert_eq!(again[0].options, 0, "{store}");
        assert_eq!(desk.output(&format!("{line} --store {store} --proof proof")), table);
        desk.expect("nimtab verify proof", 0, "");
    }
}

/// Rank 0 has only some facts of the others, and proves the rest again.
#[test]
fn a_rank_writes_a_certificate_of_what_others_have_proved() {
    let rows = positions("S11 cram:4x7");
    let all = network(8, 2).run(|rank, solver| {
        let mut text = Vec::new();
        if rank == 0 {
            solver.prove(&rows, &VALUES).unwrap().write(&mut text).unwrap();
        } else {
            solver.solve(&rows, &VALUES).unwrap();
        }
        String::from_utf8(text).unwrap()
    });
    let check = Solver::new().unwrap().check(&all[0].result, &Parser::new()).unwrap();
    assert_eq!((check.rows, check.misere_rows, check.faults), (2, 2, Vec::new()));
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_how_to_get_it() {
    let desk = Desk::new();
    assert_eq!(desk.expect("nimtab solve S5 --mpi --store s", 2, "--features mpi"), "");
    assert!(!desk.path("s").exists());
}
