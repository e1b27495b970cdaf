//! Trains the order of a board game on boards with holes, in rounds that each search with the last
//! round's weights. No whole rectangle is among them.
#![allow(clippy::cast_precision_loss)]

use super::batch::features;
use super::descent::{Buffers, Descent, Settled};
use super::shared::ShapeSearch;
use crate::engines::order::{Lesson, Lessons, Pace, Random};
use crate::rules::boards::shape::{Shape, ShapeGame};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

const FEATURES: usize = 512;
const PACE: Pace = Pace { first_rate: 0.02, decay: 0.0 };
/// The widths and heights of the boards that the holes are made in.
const FRAMES: [(u32, u32); 6] = [(3, 14), (3, 17), (4, 12), (5, 10), (6, 8), (7, 7)];
/// A table of this many entries is emptied, so that the lessons are those of a search from nothing.
const MOST_ENTRIES: u64 = 300_000;

/// A random board of this many cells. Its holes are dominoes, as after some moves, and it is cut
/// short by up to three rows.
fn board(cells: u32, random: &mut Random) -> Shape {
    loop {
        let (width, height) = FRAMES[random.below(FRAMES.len())];
        let places = width * (height - random.below(4) as u32);
        let mut shape = Shape { cells: (1 << places) - 1, width };
        for _ in 0..4 * places {
            let spare = shape.cells.count_ones().saturating_sub(cells);
            let other = if spare % 2 == 1 { 1 } else { [2, 1 << width][random.below(2)] };
            let hole = (1_u64 | other) << random.below(places as usize);
            shape.cells ^= if spare > 0 && shape.cells & hole == hole { hole } else { 0 };
        }
        if shape.cells.count_ones() == cells && cells < places {
            return shape;
        }
    }
}

/// The weights after a round for each of the `sizes` of board. A round ends once it has made `work`
/// options.
pub(crate) fn learn(game: ShapeGame, sizes: &[u32], work: u64, seed: u64) -> Work<Vec<u8>> {
    let (monitor, random) = (Monitor::default(), &mut Random(seed));
    let (mut lessons, mut list) = (Lessons::default(), Vec::new());
    let mut weights = lessons.fit(FEATURES, 0, PACE, seed);
    // Most couples are small, but each size matters alike. So the chance that a couple is kept grows
    // with its cells, up to this many.
    let large = sizes.last().map_or(0.0, |&cells| cells as f32 - 8.0);
    for (round, &cells) in sizes.iter().enumerate() {
        // The first rounds know little, and their lessons soon go.
        if round <= 2 {
            lessons = Lessons::default();
        }
        let (mut buffers, mut search) = (Buffers::default(), ShapeSearch::new(game, &weights));
        while buffers.work < if round < 2 { work / 8 } else { work } {
            if search.count() > MOST_ENTRIES {
                search = ShapeSearch::new(game, &weights);
            }
            buffers.settled = Some(Vec::new());
            Descent::new(&search, &mut buffers, &monitor).nimber(board(cells, random))?;
            for Settled { shape, facts, nimber, is_lost, work } in
                buffers.settled.take().into_iter().flatten()
            {
                if random.share() < ((shape.cells.count_ones() as f32 - large) / 2.0).exp() {
                    list.clear();
                    features(shape, facts, |feature| list.push(feature as u16));
                    lessons.add(
                        &list,
                        Lesson { nimber: nimber.into(), is_lost, cost: Some(work as f32) },
                    );
                }
            }
        }
        weights = lessons.fit(FEATURES, (6 * lessons.count()).max(1 << 20), PACE, seed);
    }
    Ok(weights)
}
