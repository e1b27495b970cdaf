//! What each learned order is trained on. All of it runs on one thread, and so is repeatable.
#![allow(clippy::cast_precision_loss)]

use super::domain::{NormalDomain, SearchTables};
use crate::engines::order::{Lessons, Order, Random};
use crate::engines::search::{Searcher, add_lessons};
use crate::engines::shapes::learn;
use crate::rules::boards::BoardGame;
use crate::rules::boards::shape::ShapeGame;
use crate::rules::{Learned, Position, Rules, Scratch};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::value::Play;

/// The positions of each round for Sprouts. Those that are joined by commas share a table.
const SPROUTS: [&str; 2] = [
    "S5,S8,S11,S14,S17,S20 A8 A10 A11 2L9 5L7 0L10 3L8 4L7 1L11 3P12 1P13 5P8",
    "S21 S23 A12 A15 1L7 3L6 5L5 2L11 0L13 4L10 3L12 7L7 1L13 6L9 8L8 4L11 2L14 0L15 \
     1P15 5P11 2P14 5P9 0P18 5P14 3P16 9P10 1P17 S25",
];

/// Trains the weights of the game with this name, if it has a learned order.
///
/// # Errors
/// If the memory is too small.
pub fn train(name: &str, seed: u64) -> Result<Option<Vec<u8>>, Error> {
    Ok(Some(match name {
        "aces" => learn(ShapeGame(BoardGame::Aces), &[18, 20, 22, 24, 26, 26], 40_000_000, seed)?,
        "cram" => {
            learn(ShapeGame(BoardGame::Cram), &[24, 28, 32, 34, 36, 38, 38], 70_000_000, seed)?
        }
        "sprouts" => by_proofs(Rules::sprouts(), &SPROUTS, seed)?,
        _ => return Ok(None),
    }))
}

/// The first round searches by the formula alone, and each other with the last round's weights.
pub(super) fn by_proofs(rules: &Rules, rounds: &[&str], seed: u64) -> Result<Vec<u8>, Error> {
    let (monitor, mut random) = (Monitor::default(), Random(seed));
    let (mut lessons, mut weights, mut scratch) = (Lessons::default(), None, Scratch::default());
    let features = rules.learned().map_or(1, Learned::feature_count);
    for round in rounds {
        for group in round.split(' ') {
            let parse =
                |text: &str| text.parse().expect("the positions to train on are well written");
            let positions: Vec<Position> = group.split(',').map(parse).collect();
            let mut tables = SearchTables::new(rules, None, &Monitor::default());
            tables.order = weights.as_deref().map(Order::new);
            let questions = |searcher: &mut Searcher<_>| {
                let mut keys = positions.iter().flat_map(|position| position.keys(rules));
                keys.try_for_each(|key| {
                    searcher.nimber(rules.simplest(key, Play::Normal, &mut scratch).0).map(drop)
                })
            };
            // Most couples are small, and only some of those are kept.
            let is_wanted = |moves| random.share() < (0.15 * (moves as f32 - 20.0)).exp();
            let searcher = Searcher::new(&tables.search, NormalDomain(&tables), &monitor);
            add_lessons(searcher, questions, is_wanted, (&mut lessons, &monitor))?;
        }
        weights = Some(lessons.fit(features, (12 * lessons.count(), 0.1), seed));
    }
    Ok(weights.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::{
        Monitor, NormalDomain, Order, Play, Position, Rules, Scratch, SearchTables, Searcher,
        by_proofs,
    };
    use crate::value::Nimber;

    /// The nimbers of some lands, and how many lands were visited for them.
    fn search(weights: Option<&[u8]>) -> (Vec<Nimber>, u64) {
        let (rules, monitor, mut scratch) =
            (Rules::sprouts(), Monitor::default(), Scratch::default());
        let mut tables = SearchTables::new(rules, None, &Monitor::default());
        tables.order = weights.map(Order::new);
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
        let (plain, visited) = search(None);
        let trained = Rules::sprouts().learned().unwrap().weights();
        assert_eq!(search(Some(trained)).0, plain);
        for seed in 0..3 {
            let mut random = fastrand::Rng::with_seed(seed);
            let bound = [50, 1000, i16::MAX][seed as usize];
            let weights =
                (0..trained.len() / 2).flat_map(|_| random.i16(-bound..=bound).to_le_bytes());
            let (nimbers, its_visited) = search(Some(&weights.collect::<Vec<_>>()));
            assert_eq!(nimbers, plain);
            assert_ne!(its_visited, visited);
        }
    }

    #[test]
    fn a_search_that_has_dropped_results_proves_them_again() {
        let (rules, monitor) = (Rules::sprouts(), Monitor::default());
        let (mut tables, start) = (
            SearchTables::new(rules, None, &Monitor::default()),
            "S12".parse::<Position>().unwrap(),
        );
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
        assert_eq!(lands.keys(rules).map(again).collect::<Vec<_>>(), search(None).0);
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
        assert!(weights(1) == weights(1) && weights(1) != weights(2));
        assert_eq!(search(Some(&weights(1))).0, search(None).0);
    }
}
