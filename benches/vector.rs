//! nimtab beside the plain recurrence, on the Grundy values of vector games of two heaps.
//!
//! `cargo bench --bench vector -- GAME:MAX …` takes other games `take/…` in which no move adds, and other
//! sizes. Both sides make the values of all positions to MAX×MAX from nothing, and must agree.

use std::time::Instant;

use nimtab::{Column, Position, Solver};

const CASES: [&str; 4] = [
    "take/nx0/0xn/nxn/1x2/2x1:2000",
    "take/nx0/0xn/nx2n/2nxn:2000",
    "take/nx0/0xn/nxn/nx2n/2nxn:2000",
    "take/nx0/0x2n/1x1/3x1:2000",
];

/// What a move takes from each heap, and whether it has an `n`.
fn read_move(text: &str) -> (usize, usize, bool) {
    let take =
        |text: &str| if text == "n" { 1 } else { text.trim_end_matches('n').parse().unwrap() };
    let (a, b) = text.split_once('x').expect("a move is of two heaps");
    (take(a), take(b), text.contains('n'))
}

/// Each position writes its own number at the value of each option, so that `met` is never cleared.
fn plain(game: &str, side: usize) -> Vec<u32> {
    let moves: Vec<_> = game.split('/').skip(1).map(read_move).collect();
    let (mut values, mut met) = (vec![0; side * side], vec![u32::MAX; moves.len() * side + 1]);
    for cell in 0..side * side {
        for &(a, b, has_n) in &moves {
            let fits = |heap: usize, take| heap.checked_div(take).unwrap_or(side);
            let most = fits(cell / side, a).min(fits(cell % side, b));
            for fewer in 0..if has_n { most } else { most.min(1) } {
                met[values[cell - (fewer + 1) * (a * side + b)] as usize] = cell as u32;
            }
        }
        values[cell] = met.iter().take_while(|&&last| last == cell as u32).count() as u32;
    }
    values
}

fn main() {
    let mut cases: Vec<_> = std::env::args().skip(1).filter(|text| text.contains(':')).collect();
    if cases.is_empty() {
        cases.extend(CASES.map(String::from));
    }
    println!("game,max,plain_seconds,nimtab_seconds,ratio");
    for (game, max) in cases.iter().filter_map(|case| case.split_once(':')) {
        let side = max.parse::<usize>().expect("MAX is a number") + 1;
        let position = |cell| format!("{game}:{}x{}", cell / side, cell % side).parse().unwrap();
        let start = Instant::now();
        let (expected, slow) = (plain(game, side), start.elapsed().as_secs_f64());
        // The last position needs all others, and the solver keeps them.
        let start = Instant::now();
        let solver = Solver::with_threads(2).unwrap();
        solver.solve(&[position(side * side - 1)], &[Column::Grundy]).unwrap();
        let fast = start.elapsed().as_secs_f64();
        let all: Vec<Position> = (0..side * side).map(position).collect();
        let found = solver.solve(&all, &[Column::Grundy]).unwrap();
        let differs = (0..all.len()).find(|&at| found[at].grundy() != Some(expected[at].into()));
        assert_eq!(differs, None, "the values of {game} differ at this cell");
        println!("{game},{max},{slow:.3},{fast:.4},{:.1}", slow / fast);
    }
}
