use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;

use super::colours::hash;
use super::game::{Shape, ShapeGame};
use super::lattice::Lattice;
use crate::rules::boards::board::BoardGame;
use crate::rules::boards::canonical::has_mirror_strategy;
use crate::rules::sum::Sum;

/// The rows and columns of the cells.
fn cells(shape: Shape) -> Vec<(u32, u32)> {
    let places = (0..64).filter(|at| shape.cells >> at & 1 == 1);
    places.map(|at| (at / shape.width, at % shape.width)).collect()
}

fn touch(a: (u32, u32), b: (u32, u32)) -> bool {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1
}

/// A joined shape of up to `count` cells, anywhere in its word.
fn random_shape(count: u32, random: &mut Rng) -> Shape {
    let mut shape = Shape { cells: 1 << random.u32(..64), width: random.u32(1..=8) };
    for _ in 1..count {
        let all = cells(shape);
        let is_new = |&at: &u32| {
            shape.cells >> at & 1 == 0
                && all.iter().any(|&cell| touch(cell, (at / shape.width, at % shape.width)))
        };
        shape.cells |=
            random.choice((0..64).filter(is_new).collect::<Vec<_>>()).map_or(0, |at| 1 << at);
    }
    shape
}

/// Numbers the literal game trees of Cram.
#[derive(Default)]
struct Trees {
    of_cells: HashMap<Vec<(u32, u32)>, usize>,
    of_options: HashMap<BTreeSet<usize>, usize>,
}

impl Trees {
    fn of(&mut self, cells: Vec<(u32, u32)>) -> usize {
        if let Some(&tree) = self.of_cells.get(&cells) {
            return tree;
        }
        let pairs = cells.iter().flat_map(|a| cells.iter().map(move |b| (a, b)));
        let left = |(a, b)| cells.iter().filter(|&cell| cell != a && cell != b).copied().collect();
        let options = pairs
            .filter(|&(&a, &b)| a < b && touch(a, b))
            .map(|pair| self.of(left(pair)))
            .collect();
        let next = self.of_options.len();
        let tree = *self.of_options.entry(options).or_insert(next);
        self.of_cells.insert(cells, tree);
        tree
    }
}

#[test]
fn redundant_cells_leave_the_game_tree_as_it_is() {
    let (random, mut trees, mut inner) = (&mut Rng::with_seed(1), Trees::default(), 0);
    for _ in 0..1500 {
        let whole = random_shape(random.u32(3..=15), random);
        let gone = whole.cells & random.u64(..) & random.u64(..) & random.u64(..);
        let (shape, lattice) =
            (Shape { cells: whole.cells ^ gone, ..whole }, Lattice::new(whole.width));
        let (kept, seeds) = ShapeGame(BoardGame::Cram).reduce(lattice, shape.cells, gone);
        assert_eq!(
            trees.of(cells(Shape { cells: kept, ..shape })),
            trees.of(cells(shape)),
            "{shape:?}"
        );
        assert!(
            kept == whole.cells || lattice.parts(kept).all(|part| part & seeds != 0),
            "{shape:?}"
        );
        inner += u32::from(lattice.tally(shape.cells).twos & (shape.cells ^ kept) != 0);
        assert_eq!(ShapeGame(BoardGame::Aces).reduce(lattice, shape.cells, gone).0, shape.cells);
    }
    assert!(inner > 30, "{inner} shapes lost a cell that is no leaf");
}

/// Tries every way to extend the `images` of the first cells.
fn has_isomorphism(a: &[(u32, u32)], b: &[(u32, u32)], images: &mut Vec<(u32, u32)>) -> bool {
    let Some(&next) = a.get(images.len()) else { return a.len() == b.len() };
    b.iter().any(|&image| {
        let fits = |(&cell, &other): (&(u32, u32), &(u32, u32))| {
            other != image && touch(cell, next) == touch(other, image)
        };
        a.iter().zip(images.iter()).all(fits) && {
            images.push(image);
            let has = has_isomorphism(a, b, images);
            images.pop();
            has
        }
    })
}

#[test]
fn isomorphic_shapes_are_found_and_have_one_hash() {
    let (random, mut counts) = (&mut Rng::with_seed(2), [0; 3]);
    for size in [1, 2, 4, 6, 7, 8, 9] {
        let shapes: Vec<_> = (0..60).map(|_| random_shape(size, random)).collect();
        for (a, b) in shapes.iter().flat_map(|&a| shapes.iter().map(move |&b| (a, b))) {
            let are_equal = has_isomorphism(&cells(a), &cells(b), &mut Vec::new());
            assert_eq!(a.is_isomorphic(b), are_equal, "{a:?} {b:?}");
            let [first, second] =
                [a, b].map(|shape| hash(Lattice::new(shape.width).profile(shape.cells)));
            assert!(!are_equal || first == second, "{a:?} {b:?}");
            counts[if are_equal { 1 + usize::from(key(a) != key(b)) } else { 0 }] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

fn key(shape: Shape) -> Vec<u64> {
    let mut sum = Sum::default();
    shape.add_key(&mut sum);
    sum.only_part().unwrap().into()
}

#[test]
fn a_shape_and_its_key_have_one_graph() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..2000 {
        let shape = random_shape(random.u32(1..=64), random);
        // The frame of a shape that has a cell in a last, short row may not fit in a word.
        let Some(again) = Shape::of_key(&key(shape)) else {
            assert!(shape.cells.ilog2() >= 64 / shape.width * shape.width, "{shape:?}");
            continue;
        };
        assert_eq!(key(again), key(shape));
        assert!(again.is_isomorphic(shape), "{shape:?}");
    }
    for garbage in [&[0][..], &[0, 0], &[1, 0, 0, 0], &[u64::MAX; 2], &[2, 1, 1], &[1; 30]] {
        assert_eq!(Shape::of_key(garbage), None);
    }
}

#[test]
fn a_mirror_strategy_is_that_of_the_key() {
    let (random, mut counts) = (&mut Rng::with_seed(4), [0; 2]);
    for _ in 0..20_000 {
        // Reversed bits are a half turn only if they end in the right column, so some of these are not.
        let half = random_shape(random.u32(1..=12), random);
        let (lattice, cells) =
            (Lattice::new(half.width), half.cells | half.cells.reverse_bits() >> random.u32(..8));
        for part in lattice.parts(cells) {
            let shape = Shape { cells: part, ..half };
            let is_mirrored = ShapeGame::is_mirrored(lattice, part);
            // A key straightens a path, which a half turn may not keep.
            let is_path = Shape::of_key(&key(shape)).is_some_and(|shape| shape.width == 1);
            assert!(
                is_mirrored == has_mirror_strategy(&key(shape)) || is_path && !is_mirrored,
                "{shape:?}"
            );
            counts[usize::from(is_mirrored)] += 1;
        }
    }
    assert!(counts[1] > 20, "{counts:?}");
}
