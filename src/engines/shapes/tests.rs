use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::descent::{Buffers, Descent};
use super::facts::{Facts, SMALL};
use super::shared::{Part, ShapeSearch};
use super::table::Table;
use crate::rules::boards::BoardGame;
use crate::rules::boards::shape::{Shape, ShapeGame};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Stopped;
use crate::value::Nimber;

/// The definition, on the whole board.
fn grundy(game: BoardGame, shape: Shape, known: &mut FxHashMap<u64, u64>) -> u64 {
    let Shape { cells, width } = shape;
    if let Some(&value) = known.get(&cells) {
        return value;
    }
    let mut met = 0_u64;
    for at in (0..64).filter(|at| cells >> at & 1 == 1) {
        let others = [
            (game == BoardGame::Aces).then_some(at),
            ((at + 1) % width != 0).then_some(at + 1),
            Some(at + width),
        ];
        for other in
            others.into_iter().flatten().filter(|&other| other < 64 && cells >> other & 1 == 1)
        {
            met |=
                1 << grundy(game, Shape { cells: cells & !(1 << at | 1 << other), width }, known);
        }
    }
    *known.entry(cells).or_insert(met.trailing_ones().into())
}

/// Boards with a few holes, each with its value. Their options have parts that are not small.
fn boards(game: BoardGame) -> Vec<(Shape, u64)> {
    let (mut random, mut boards) = (fastrand::Rng::with_seed(1), Vec::new());
    let frames: &[_] = match game {
        BoardGame::Aces => &[(3, 18), (4, 19), (6, 18)],
        BoardGame::Cram => &[(1, 26), (2, 26), (3, 26), (4, 26), (5, 25), (7, 27), (8, 26)],
    };
    for &(width, places) in frames {
        let (mut known, lowest_row) = (FxHashMap::default(), random.u32(..=(64 - places) / width));
        for holes in [0, 1, 1, 2, 2, 3] {
            let cells = (0..holes)
                .fold((1_u64 << places) - 1, |cells, _| cells & !(1 << random.u32(..places)));
            let shape = Shape { cells: cells << (lowest_row * width), width };
            boards.push((shape, grundy(game, shape, &mut known)));
        }
    }
    boards
}

#[test]
fn any_order_any_threads_and_a_full_table_give_the_values_of_the_definition() {
    for game in BoardGame::ALL {
        let (boards, trained) = (boards(game), ShapeGame(game).weights());
        assert!(boards.iter().any(|board| board.1 >= SMALL.into()));
        let mut random = fastrand::Rng::with_seed(2);
        let noise: Vec<_> = trained.iter().map(|_| random.u8(..)).collect();
        let mut counts = Vec::new();
        for (weights, threads, is_full) in
            [(trained, 1, false), (&noise, 1, false), (trained, 3, false), (trained, 2, true)]
        {
            let mut search = ShapeSearch::new(ShapeGame(game), weights);
            if is_full {
                search.most_buckets = 1 << 10;
            }
            let monitor = Monitor::default();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.broadcast(|_| {
                let buffers = &mut Buffers::default();
                for &(shape, value) in &boards {
                    for nimber in (0..value + 3).rev() {
                        // A search that is given up goes on from what it has.
                        let has = loop {
                            match Descent::new(&search, buffers, &monitor)
                                .has_nimber(shape, Nimber(nimber))
                            {
                                Err(Stopped::Memory) if is_full => search.losses.store(0, Relaxed),
                                has => break has.unwrap(),
                            }
                        };
                        assert_eq!(has, nimber == value, "{game:?} {shape:?} {nimber}");
                    }
                    assert!(search.known_nimber(shape).is_none_or(|known| known.0 == value));
                }
            });
            counts.push(search.count());
        }
        // The order has changed the work, and the full table has lost entries.
        assert!(counts[0] != counts[1] && counts[3] < counts[0] * 3 / 4, "{counts:?}");
    }
}

#[test]
fn a_table_that_is_far_too_small_is_given_up_until_it_may_grow() {
    let game = ShapeGame(BoardGame::Cram);
    let mut search = ShapeSearch::new(game, game.weights());
    search.tables.get_mut().table = Table::new(16);
    search.most_buckets = 16;
    let (mut buffers, monitor) = (Buffers::default(), Monitor::default());
    let answer = Descent::new(&search, &mut buffers, &monitor)
        .has_nimber(Shape { cells: (1 << 49) - 1, width: 7 }, Nimber::ZERO);
    assert!(matches!(answer, Err(Stopped::Memory)) && search.count() <= 80);
    // With memory to spare it grows again.
    let small = Shape { cells: (1 << 28) - 1, width: 4 };
    search.most_buckets = usize::MAX;
    assert!(Descent::new(&search, &mut buffers, &monitor).has_nimber(small, Nimber(3)).unwrap());
    assert!(search.count() > 80);
}

/// All shapes get one hash, so that threads replace each other's entries in one bucket.
#[test]
fn no_thread_reads_the_facts_of_one_shape_with_the_cells_of_another() {
    let mut table = Table::new(1);
    table.is_full = true;
    let race = |seed| {
        let (mut random, mut found) = (fastrand::Rng::with_seed(seed), 0);
        for _ in 0..200_000 {
            let length = random.u8(1..=8);
            let (shape, facts) = (Part::new((1 << length) - 1, 1).shape, Facts::is(length));
            let seen = table.find(shape, 1).facts;
            assert!(seen == facts || seen == Facts::default());
            found += u32::from(seen == facts);
            table.add(shape, 1, facts);
        }
        assert!((10_000..190_000).contains(&found), "{found}");
    };
    std::thread::scope(|scope| (0..4).for_each(|seed| _ = scope.spawn(move || race(seed))));
}
