//! What each learned order is trained on. All of it runs on one thread, and so is repeatable.
#![allow(clippy::cast_precision_loss)]

use std::ops::ControlFlow::Continue;

use super::domain::{NormalDomain, SearchTables};
use crate::engines::order::{Lessons, Move, MoveLessons, Order, Pace, Random};
use crate::engines::search::{Domain, Searcher, add_lessons};
use crate::engines::shapes::learn;
use crate::rules::boards::BoardGame;
use crate::rules::boards::shape::ShapeGame;
use crate::rules::{Learned, MOVE_WEIGHTS, Position, Rules, Scratch};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::value::{Nimber, Play};

/// The positions of each round for Sprouts. Those that are joined by commas share a table.
const SPROUTS: [&str; 3] = [
    "S5,S8,S11,S14 A8 2L7 0L8 3L6 3P9",
    "S5,S8,S11,S14,S17,S20 A8 A10 A11 2L9 5L7 0L10 3L8 4L7 1L11 3P12 1P13 5P8",
    "S21 S23 A12 A15 1L7 3L6 5L5 2L11 0L13 4L10 3L12 7L7 1L13 6L9 8L8 4L11 2L14 0L15 \
     1P15 5P11 2P14 5P9 0P18 5P14 3P16 9P10 1P17 S25 4L13",
];

const PACE: Pace = Pace { first_rate: 0.1, decay: 0.008 };

/// Trains the game with this name, and returns the name and the contents of each of its files of
/// weights. It has none if it has no learned order.
///
/// # Errors
/// If the memory is too small.
pub fn train(name: &str, seed: u64) -> Result<Vec<(&'static str, Vec<u8>)>, Error> {
    let (aces, cram) = (ShapeGame(BoardGame::Aces), ShapeGame(BoardGame::Cram));
    Ok(match name {
        "aces" => vec![("aces", learn(aces, &[18, 20, 22, 24, 26, 26], 40_000_000, seed)?)],
        "cram" => vec![("cram", learn(cram, &[24, 28, 32, 34, 36, 38, 38], 70_000_000, seed)?)],
        "sprouts" => {
            let [couples, moves] = by_proofs(Rules::sprouts(), &SPROUTS, seed)?;
            vec![("sprouts", couples), ("sprouts-lines", moves)]
        }
        _ => Vec::new(),
    })
}

/// The weights for couples and for moves. The first round searches by the formula alone, with the
/// moves in no order, and each other with the last round's weights.
fn by_proofs(rules: &Rules, rounds: &[&str], seed: u64) -> Result<[Vec<u8>; 2], Error> {
    let (monitor, mut random) = (Monitor::default(), Random(seed));
    let (mut lessons, mut weights, mut scratch) = (Lessons::default(), None, Scratch::default());
    let mut move_weights = vec![0; MOVE_WEIGHTS];
    let features = rules.learned().map_or(1, Learned::feature_count);
    for round in rounds {
        let mut move_lessons = MoveLessons::default();
        for group in round.split(' ') {
            let parse =
                |text: &str| text.parse().expect("the positions to train on are well written");
            let positions: Vec<Position> = group.split(',').map(parse).collect();
            let mut tables = SearchTables::new(rules, None, &monitor);
            tables.order = weights.as_deref().map(Order::new);
            tables.move_weights = Some(move_weights.clone());
            let questions = |searcher: &mut Searcher<_>| {
                let mut keys = positions.iter().flat_map(|position| position.keys(rules));
                keys.try_for_each(|key| {
                    searcher.nimber(rules.simplest(key, Play::Normal, &mut scratch).0).map(drop)
                })
            };
            // Most couples are small, and only some of those are kept.
            let is_wanted = |moves| random.share() < (0.15 * (moves as f32 - 20.0)).exp();
            let searcher = Searcher::new(&tables.search, NormalDomain(&tables), &monitor);
            let won = add_lessons(searcher, questions, is_wanted, (&mut lessons, &monitor))?;
            let mut buffers = NormalDomain(&tables).scratch();
            for (key, nimber) in won.into_iter().step_by(2) {
                move_lessons.add(moves(&tables, (&key, nimber), &mut buffers.rules)?);
            }
        }
        weights = Some(lessons.fit(features, 12 * lessons.count(), PACE, seed));
        move_weights = move_lessons.fit(3, seed);
    }
    Ok([weights.unwrap_or_default(), move_weights])
}

/// The moves from a couple, with what a finished search knows of them; none if they are very many.
fn moves(
    SearchTables { rules, search, .. }: &SearchTables,
    (key, nimber): (&[u64], Nimber),
    scratch: &mut Scratch,
) -> Result<Vec<Move>, Error> {
    const MOST_OPTIONS: u64 = 200;
    let moves = rules.learned().map(|learned| learned.moves(key, scratch)).unwrap_or_default();
    if moves.iter().map(|&(options, _)| options).fold(0, u64::saturating_add) > MOST_OPTIONS {
        return Ok(Vec::new());
    }
    let mut wins = Vec::new();
    _ = rules.equal_options(key, Play::Normal, 0, scratch, |_, option, heap| {
        let sum = option.parts().try_fold(heap, |sum, part| Some(sum + search.known_nimber(part)?));
        wins.push(sum == Some(nimber));
        Ok::<_, Error>(Continue(()))
    })?;
    let mut wins = wins.into_iter();
    let mut wins =
        |options: u64| wins.by_ref().take(options as usize).filter(|&wins| wins).count() > 0;
    Ok(moves
        .into_iter()
        .map(|(options, features)| Move { features, options, wins: wins(options) })
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The nimbers of some lands, and how many lands were visited for them.
    fn search(weights: Option<&[u8]>, move_weights: Option<&[u8]>) -> (Vec<Nimber>, u64) {
        let (rules, monitor, mut scratch) =
            (Rules::sprouts(), Monitor::default(), Scratch::default());
        let mut tables = SearchTables::new(rules, None, &monitor);
        (tables.order, tables.move_weights) =
            (weights.map(Order::new), move_weights.map(Vec::from));
        let mut searcher = Searcher::new(&tables.search, NormalDomain(&tables), &monitor);
        let positions: Position = "S5+S6+A5+A6+0L4+1L4+2L3+1P4+0L6".parse().unwrap();
        let nimber = |key| {
            let (simplest, heap) = rules.simplest(key, Play::Normal, &mut scratch);
            searcher.nimber(simplest).unwrap() + heap
        };
        (positions.keys(rules).map(nimber).collect(), tables.count())
    }

    #[test]
    fn random_weights_change_the_work_and_no_value() {
        let (plain, visited) = search(None, None);
        let trained = Rules::sprouts().learned().unwrap().weights();
        assert_eq!(search(Some(trained), None).0, plain);
        for seed in 0..3 {
            let mut random = fastrand::Rng::with_seed(seed);
            let bound = [50, 1000, i16::MAX][seed as usize];
            let weights: Vec<_> = (0..trained.len() / 2)
                .flat_map(|_| random.i16(-bound..=bound).to_le_bytes())
                .collect();
            let for_moves = &weights[..MOVE_WEIGHTS];
            for (nimbers, its_visited) in
                [search(Some(&weights), None), search(None, Some(for_moves))]
            {
                assert_eq!(nimbers, plain);
                assert_ne!(its_visited, visited);
            }
        }
    }

    #[test]
    fn a_search_that_has_dropped_results_proves_them_again() {
        let (rules, monitor) = (Rules::sprouts(), Monitor::default());
        let (mut tables, start) =
            (SearchTables::new(rules, None, &monitor), "S12".parse::<Position>().unwrap());
        let key = start.keys(rules).next().unwrap();
        Searcher::new(&tables.search, NormalDomain(&tables), &monitor).nimber(key).unwrap();
        let (bytes, mut tight) = (tables.bytes(), Monitor::default());
        tight.memory_limit = 1000;
        tables.make_room(&tight);
        let first = tables.bytes();
        tables.make_room(&tight);
        assert!(first < bytes && tables.bytes() < first * 3 / 4, "{bytes} {first}");
        let lands: Position = "S5+S6+A5+A6+0L4+1L4+2L3+1P4+0L6".parse().unwrap();
        let mut scratch = Scratch::default();
        let again = |key| {
            let (simplest, heap) = rules.simplest(key, Play::Normal, &mut scratch);
            Searcher::new(&tables.search, NormalDomain(&tables), &monitor).nimber(simplest).unwrap()
                + heap
        };
        assert_eq!(lands.keys(rules).map(again).collect::<Vec<_>>(), search(None, None).0);
    }

    #[test]
    fn a_table_that_can_address_no_more_drops_results_though_memory_is_free() {
        let (rules, monitor) = (Rules::sprouts(), Monitor::default());
        let start = "S15".parse::<Position>().unwrap();
        let ask = |tables: &SearchTables| {
            let key = start.keys(rules).next().unwrap();
            Searcher::new(&tables.search, NormalDomain(tables), &monitor).nimber(key).ok()
        };
        let [roomy, mut tight] = [(); 2].map(|()| SearchTables::new(rules, None, &monitor));
        let nimber = ask(&roomy);
        tight.search.most_bytes = roomy.bytes();
        while ask(&tight).is_some() {
            // The table counts for only a part of those bytes.
            let most_bytes = tight.search.most_bytes / 8 * 7;
            tight = SearchTables::new(rules, None, &monitor);
            tight.search.most_bytes = most_bytes;
        }
        assert!(tight.search.is_full());
        let again = (0..8).find_map(|_| {
            tight.make_room(&monitor);
            assert!(!tight.search.is_full());
            ask(&tight)
        });
        assert!(nimber.is_some() && again == nimber);
    }

    #[test]
    fn training_is_repeatable() {
        let weights = |seed| by_proofs(Rules::sprouts(), &["S6 A5", "1L4,2L3"], seed).unwrap();
        let ([couples, moves], others) = (weights(1), weights(2));
        assert!(weights(1) == [&couples[..], &moves] && couples != others[0] && moves != others[1]);
        assert_eq!(search(Some(&couples), Some(&moves)).0, search(None, None).0);
    }
}
