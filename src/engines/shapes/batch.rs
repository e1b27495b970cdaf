//! All options of a shape, taken through each step together. The steps then have few branches, run
//! several options to an instruction, and overlap their cache misses.
#![allow(clippy::inline_always)]

use std::hint::select_unpredictable;

use fearless_simd::{Simd, SimdBase, SimdFrom, u64x4, u64x8};

use super::cache::{Cache, FEW_CELLS};
use super::facts::Facts;
use super::shared::Part;
use super::table::Table;
use crate::engines::order::{Impression, Order, exp};
use crate::rules::boards::shape::{Lattice, MOST_MOVES, Shape, ShapeGame, hash};

/// Room for a list with an item for each move. Its index is a byte, which spares the bounds check.
const ROOM: usize = 256;
const _: () = assert!(MOST_MOVES + LANES < ROOM);
const LANES: usize = 8;
/// Room for the parts of all options: 112 with up to 31 parts in Cram, and 176 with up to 6 in a
/// game where no cell is redundant. At most four parts of an option are large.
const MOST_SMALL: usize = 4096;
const MOST_LARGE: usize = 1024;
const _: () = assert!(MOST_MOVES * (63 / (FEW_CELLS as usize + 1)) < MOST_LARGE);
const NONE: u16 = u16::MAX;

/// A part that is not small.
#[derive(Clone, Copy)]
pub(super) struct LargePart {
    pub(super) part: Part,
    pub(super) hint: Facts,
    /// The place of the option's next large part.
    next: u16,
}

/// A move from a couple. The moves are tried from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move(u32);

pub(super) enum Target {
    Option(u8),
    /// The same shape beside a lower nim heap.
    Heap(u8),
}

impl Move {
    const HEAP: u32 = 1 << 8;

    /// The bits of a float that is not negative rise with it.
    #[inline(always)]
    fn new(cost: f32, target: u32) -> Self {
        Self(cost.to_bits() & !511 | target)
    }

    /// The same move, at its cost times a factor that may depend on a number for the move.
    pub(super) fn times(self, factor: impl Fn(u32) -> f32) -> Self {
        let (cost, target) = (f32::from_bits(self.0 & !511), self.0 & 511);
        Self::new((cost * factor(target)).min(f32::MAX), target)
    }

    pub(super) fn target(self) -> Target {
        if self.0 & Self::HEAP == 0 {
            Target::Option(self.0 as u8)
        } else {
            Target::Heap(self.0 as u8)
        }
    }
}

pub(super) struct Batch {
    pub(super) options: usize,
    /// For each option, the sum of the nimbers of its small parts, and the place of a large one.
    pub(super) nimbers: [u8; ROOM],
    first_large: [u16; ROOM],
    /// The cells of the large parts, and the place of the next of the same option.
    large_cells: [u64; MOST_LARGE],
    next_large: [u16; MOST_LARGE],
    larges: usize,
    large: Vec<LargePart>,
    /// The small parts that the cache lacks, each with its option.
    pub(super) missing: Vec<(u64, u8)>,
    pub(super) moves: Vec<Move>,
}

/// Lists that are needed only while a batch is made.
pub(super) struct Workbench {
    /// What is left to split of some options: the cells, their seeds, and the option.
    cells: [u64; ROOM],
    seeds: [u64; ROOM],
    owners: [u8; ROOM],
    parts: [u64; ROOM],
    small: Box<[(u64, u8); MOST_SMALL]>,
}

impl Default for Batch {
    fn default() -> Self {
        let (options, larges, large, missing, moves) = Default::default();
        let (nimbers, first_large) = ([0; ROOM], [NONE; ROOM]);
        let (large_cells, next_large) = ([0; MOST_LARGE], [NONE; MOST_LARGE]);
        Self {
            options,
            nimbers,
            first_large,
            large_cells,
            next_large,
            larges,
            large,
            missing,
            moves,
        }
    }
}

impl Default for Workbench {
    fn default() -> Self {
        let small = vec![(0, 0); MOST_SMALL].try_into().expect("it has this length");
        Self { cells: [0; ROOM], seeds: [0; ROOM], owners: [0; ROOM], parts: [0; ROOM], small }
    }
}

impl Batch {
    /// Makes the options of a joined shape, and looks up their small parts.
    #[inline(always)]
    pub(super) fn make(
        &mut self,
        simd: impl Simd,
        game: ShapeGame,
        shape: Shape,
        cache: &Cache,
        bench: &mut Workbench,
    ) {
        let (lattice, smalls) = (Lattice::new(shape.width), self.split(simd, game, shape, bench));
        let small = &mut bench.small[..smalls];
        self.missing.clear();
        for &(cells, _) in &*small {
            cache.prefetch(Cache::key(lattice, cells));
        }
        for &(cells, owner) in &*small {
            match cache.get(Cache::key(lattice, cells)) {
                Some(nimber) => self.nimbers[usize::from(owner)] ^= nimber,
                None => self.missing.push((cells, owner)),
            }
        }
    }

    /// Splits all options into their parts. The small ones go on the bench, and their number is
    /// returned. Each round takes one part off every option that has one left.
    #[inline(always)]
    fn split(
        &mut self,
        simd: impl Simd,
        game: ShapeGame,
        shape: Shape,
        bench: &mut Workbench,
    ) -> usize {
        let Workbench { cells, seeds, owners, parts, small } = bench;
        let (lattice, mut open) = (Lattice::new(shape.width), 0_u8);
        game.moves(lattice, shape.cells, |gone| {
            seeds[usize::from(open)] = gone;
            open += 1;
        });
        self.options = open.into();
        let in_lanes = lattice.in_lanes(|word| u64x8::splat(simd, word));
        for (first, (cells, seeds)) in
            (0..).step_by(LANES).zip(lanes(cells, open).zip(lanes(seeds, open)))
        {
            let gone = u64x8::simd_from(simd, *seeds);
            let (kept, near) = game.reduce(in_lanes, !gone & shape.cells, gone);
            (*cells, *seeds) = (*kept, *near);
            owners[first..][..LANES].copy_from_slice(
                &(0x0706_0504_0302_0100 + u64::MAX / 255 * first as u64).to_le_bytes(),
            );
            self.nimbers[first..][..LANES].fill(0);
            self.first_large[first..][..LANES].fill(NONE);
        }
        let (mut smalls, mut larges) = (0, 0);
        while open > 0 {
            seeds[open.into()..][..LANES].fill(0);
            for ((part, cells), seeds) in
                lanes(parts, open).zip(lanes(cells, open)).zip(lanes(seeds, open))
            {
                *part = *in_lanes
                    .first_part(u64x8::simd_from(simd, *cells), u64x8::simd_from(simd, *seeds));
            }
            for at in 0..usize::from(std::mem::take(&mut open)) {
                let (part, owner, rest) = (parts[at], owners[at], cells[at] ^ parts[at]);
                let (is_large, first) =
                    (part.count_ones() > FEW_CELLS, &mut self.first_large[usize::from(owner)]);
                small[smalls % MOST_SMALL] = (part, owner);
                smalls += usize::from((part != 0) & !is_large);
                (self.large_cells[larges % MOST_LARGE], self.next_large[larges % MOST_LARGE]) =
                    (part, *first);
                *first = select_unpredictable(is_large, larges as u16, *first);
                larges += usize::from(is_large);
                let next = usize::from(open);
                (cells[next], seeds[next], owners[next]) = (rest, seeds[at] & rest, owner);
                open += u8::from(rest != 0);
            }
        }
        self.larges = larges;
        smalls
    }

    /// Finds the hash and the hint of each large part.
    #[inline(always)]
    pub(super) fn look_up(&mut self, simd: impl Simd, width: u32, table: &Table) {
        let lattice = Lattice::new(width);
        let in_lanes = lattice.in_lanes(|word| u64x4::splat(simd, word));
        self.large.clear();
        for (cells, next) in self
            .large_cells
            .as_chunks::<4>()
            .0
            .iter()
            .zip(self.next_large.as_chunks::<4>().0)
            .take(self.larges.div_ceil(4))
        {
            let [first, second] = in_lanes.profile(u64x4::simd_from(simd, *cells));
            let large = |lane: usize| {
                let (hash, cells) =
                    (hash([first[lane], second[lane]]), lattice.raised(cells[lane]));
                table.prefetch(hash);
                LargePart {
                    part: Part { shape: Shape { cells, width }, hash },
                    hint: Facts::default(),
                    next: next[lane],
                }
            };
            self.large.extend([large(0), large(1), large(2), large(3)]);
        }
        self.large.truncate(self.larges);
        for large in &mut self.large {
            large.hint = table.hint(large.part.hash);
        }
    }

    #[inline(always)]
    pub(super) fn large_parts(&self, option: u8) -> impl Iterator<Item = &LargePart> {
        let part = |place: u16| self.large.get(usize::from(place));
        std::iter::successors(part(self.first_large[usize::from(option)]), move |large| {
            part(large.next)
        })
    }

    /// The nimbers below 64 of the options that have only small parts.
    #[inline(always)]
    pub(super) fn settled(&self) -> u64 {
        let options = self.nimbers[..self.options].iter().zip(&self.first_large);
        options.fold(0, |all, (&nimber, &large)| all | u64::from(large == NONE) << (nimber % 64))
    }

    /// An option that has the nimber, by the hints.
    #[inline(always)]
    pub(super) fn likely_with(&self, nimber: u8) -> Option<u8> {
        (0..self.options as u8).find(|&option| {
            let add = |all, large: &LargePart| Some(all ^ large.hint.nimber()?);
            self.large_parts(option).try_fold(self.nimbers[usize::from(option)], add)
                == Some(nimber)
        })
    }

    /// Lists the moves from the couple of `shape` and `nimber`, with the cost of each. The options
    /// must have none with only small parts that wins.
    #[inline(always)]
    pub(super) fn rank(
        &mut self,
        order: &Order,
        (shape, facts): (Shape, Facts),
        nimber: u8,
        lower: u8,
    ) {
        let mut moves = std::mem::take(&mut self.moves);
        moves.clear();
        for option in
            (0..self.options as u8).filter(|&option| self.first_large[usize::from(option)] != NONE)
        {
            let (mut wanted, mut cost) = (nimber ^ self.nimbers[usize::from(option)], 0.0);
            let mut main: Option<&LargePart> = None;
            for large in self.large_parts(option) {
                if let Some(known) = large.hint.nimber() {
                    wanted ^= known;
                } else if let Some(other) = main.replace(large) {
                    let mut both = [other, large];
                    both.sort_by_key(|large| large.part.shape.cells.count_ones());
                    cost += side_cost(order, both[0]);
                    main = Some(both[1]);
                }
            }
            cost += match main {
                Some(main) if cost > 0.0 || main.hint.has(wanted).is_none() => {
                    impression(order, main.part.shape, main.hint).beside(wanted.into()).to_lose()
                }
                None if wanted == 0 => 0.0,
                _ => f32::MAX,
            };
            moves.push(Move::new(cost, option.into()));
        }
        if lower > facts.least() {
            let impression = impression(order, shape, facts);
            for heap in (0..lower).filter(|&heap| facts.has(heap).is_none()) {
                let cost = impression.beside(heap.into()).to_lose();
                moves.push(Move::new(cost, Move::HEAP | u32::from(heap)));
            }
        }
        self.moves = moves;
    }
}

#[inline(always)]
fn lanes(words: &mut [u64; ROOM], count: u8) -> impl Iterator<Item = &mut [u64; LANES]> {
    words.as_chunks_mut().0.iter_mut().take(usize::from(count).div_ceil(LANES))
}

/// The features of a shape, and the nimbers that are ruled out.
#[inline(always)]
pub(super) fn features(shape: Shape, facts: Facts, mut add: impl FnMut(usize)) {
    Lattice::new(shape.width).features(shape.cells, &mut add);
    add(480 + usize::from(facts.0 % 32));
}

#[inline(always)]
fn impression(order: &Order, shape: Shape, facts: Facts) -> Impression<'_> {
    let mut sum = order.features();
    features(
        shape,
        facts,
        #[inline(always)]
        |feature| sum.add(feature),
    );
    sum.finish()
}

/// About the work to find the nimber of a part.
#[cold]
fn side_cost(order: &Order, side: &LargePart) -> f32 {
    exp(impression(order, side.part.shape, side.hint).beside(2).lost)
}
