//! What the threads of a search over shapes share, and how its table grows and shrinks.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use fearless_simd::dispatch;
use parking_lot::RwLock;

use super::cache::Cache;
use super::facts::{Facts, SMALL};
use super::table::{Added, BUCKET_BYTES, ENTRIES, Found, PIECE, Table};
use crate::engines::exchange::{Exchange, Grain};
use crate::engines::order::Order;
use crate::engines::search::Proved;
use crate::rules::Sum;
use crate::rules::boards::shape::{Lattice, Shape, ShapeGame, hash};
use crate::runtime::machine::vector_level;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::{Stopped, Work};
use crate::runtime::store::{RecordError, Topic};
use crate::value::Nimber;

const FEWEST_BUCKETS: usize = 1 << 10;
/// The table grows when it has this many entries for each bucket.
const CROWDED: u64 = 3;
/// A search is given up when it has replaced all entries this many times over without an answer.
const MOST_TURNOVERS: u64 = 24;

pub(super) struct Tables {
    pub(super) table: Table,
    pub(super) cache: Cache,
}

pub(crate) struct ShapeSearch {
    pub(super) game: ShapeGame,
    pub(super) order: Order,
    /// A thread holds this for reading while it searches, and lets go only for the table to grow.
    pub(super) tables: RwLock<Tables>,
    /// A bound on the table besides the memory, by which a test fills it.
    pub(super) most_buckets: usize,
    topic: Option<Topic>,
    entries: AtomicU64,
    /// The entries that have been replaced since a question was last answered.
    pub(super) losses: AtomicU64,
    /// By a hash of a couple, about how many threads and other ranks are on it.
    pub(super) busy: Box<[AtomicU8]>,
    /// Counts the couples that were settled while another thread was on them.
    pub(super) news: AtomicU64,
    pub(super) exchange: Option<Exchange<News>>,
}

/// What the search says of a couple to the other ranks.
#[derive(Clone, Copy)]
pub(super) enum News {
    /// A thread is on the couple that has this place among the busy counts.
    OnPath(u16),
    /// The class is that of the cost.
    Settled { class: u32, shape: Shape, facts: Facts },
}

/// A joined shape that has been raised into the first row, with its hash.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) shape: Shape,
    pub(super) hash: u64,
}

/// What a thread has added to the table, and has yet to count.
#[derive(Default)]
pub(super) struct Additions {
    entries: u64,
    losses: u64,
}

impl Part {
    pub(super) fn new(cells: u64, width: u32) -> Self {
        let lattice = Lattice::new(width);
        let hash = dispatch!(vector_level(), _ => hash(lattice.profile(cells)));
        Self { shape: Shape { cells: lattice.raised(cells), width }, hash }
    }
}

impl Tables {
    #[inline]
    pub(super) fn find(&self, part: Part) -> Found {
        self.table.find(part.shape, part.hash)
    }

    #[inline(never)]
    fn add(&self, part: Part, facts: Facts, additions: &mut Additions) {
        let added = self.table.add(part.shape, part.hash, facts);
        additions.entries += u64::from(added == Added::InFreeEntry);
        additions.losses += u64::from(added == Added::AtALoss);
    }

    /// Returns the number of entries.
    fn resize(&mut self, buckets: usize, is_full: bool) -> u64 {
        let old = std::mem::replace(&mut self.table, Table::new(buckets));
        self.table.is_full = is_full;
        dispatch!(vector_level(), _ => old.move_into(&self.table))
    }
}

impl ShapeSearch {
    /// A search that keeps what it proves to itself.
    pub(crate) fn new(game: ShapeGame, weights: &[u8]) -> Self {
        let (table, cache) = (Table::new(FEWEST_BUCKETS), Cache::new(true));
        let (tables, order) = (Tables { table, cache }.into(), Order::new(weights));
        let busy = std::iter::repeat_with(AtomicU8::default).take(1 << u16::BITS).collect();
        let (most_buckets, (topic, entries, losses, news, exchange)) =
            (usize::MAX, Default::default());
        Self { game, order, tables, most_buckets, topic, entries, losses, busy, news, exchange }
    }

    /// The search adds what it proves to the `topic` of a store, and tells any other ranks of it on the
    /// `channel`.
    pub(crate) fn telling(self, topic: Option<Topic>, channel: String, monitor: &Monitor) -> Self {
        let grain = Grain { stride: 1 << 14, fact: 6 };
        Self { topic, exchange: Exchange::on(channel, grain, monitor), ..self }
    }

    pub(crate) fn count(&self) -> u64 {
        self.entries.load(Relaxed)
    }

    pub(crate) fn bytes(&self) -> u64 {
        let tables = self.tables.read();
        (tables.table.buckets * BUCKET_BYTES + tables.cache.bytes()) as u64
    }

    /// The parts of a shape once its redundant cells are gone.
    pub(super) fn parts(&self, shape: Shape) -> impl Iterator<Item = Part> + use<> {
        let lattice = Lattice::new(shape.width);
        let (cells, _) = self.game.reduce(lattice, shape.cells, 0);
        lattice.parts(cells).map(move |part| Part::new(part, shape.width))
    }

    /// The nimber, if it has been found.
    pub(crate) fn known_nimber(&self, shape: Shape) -> Option<Nimber> {
        let tables = self.tables.read();
        let add = |all, part| Some(all ^ tables.find(part).facts.nimber()?);
        self.parts(shape).try_fold(0, add).map(|nimber| Nimber(nimber.into()))
    }

    /// Records facts. They go to the store before another thread can build on them.
    #[inline]
    pub(super) fn record(
        &self,
        tables: &Tables,
        (part, facts): (Part, Facts),
        additions: &mut Additions,
        sum: &mut Sum,
    ) {
        if let Some(topic) = &self.topic {
            sum.clear();
            part.shape.add_key(sum);
            sum.parts().for_each(|key| topic.keep(|record| facts.proved().write(record.key(key))));
        }
        tables.add(part, facts, additions);
    }

    /// Takes in a stored fact. Returns false if the table has no way to hold it: if it rules out a
    /// large nimber, or the shape falls into parts once its redundant cells are gone.
    pub(crate) fn restore(
        &self,
        shape: Shape,
        proved: Proved,
        monitor: &Monitor,
    ) -> Result<bool, RecordError> {
        let facts = match proved {
            Proved::Is(Nimber(nimber)) => {
                Facts::is(nimber.try_into().map_err(|_| RecordError::Malformed)?)
            }
            Proved::IsNot { word: 0, bits } if bits >> SMALL == 0 => Facts::none_of(bits),
            Proved::IsNot { .. } => return Ok(false),
        };
        let (mut parts, mut additions) = (self.parts(shape), Additions::default());
        let (Some(part), None) = (parts.next(), parts.next()) else { return Ok(false) };
        let tables = self.tables.read();
        let Found { facts: known, equal } = tables.find(part);
        RecordError::conflict_unless(known.agrees_with(facts))?;
        tables.add(Part { shape: equal, ..part }, facts, &mut additions);
        additions.losses = 0;
        if self.count_in(&tables, &mut additions, monitor) {
            drop(tables);
            self.grow(monitor);
        }
        Ok(true)
    }

    /// Counts a thread's additions, and returns whether the table is due to grow. One that is full
    /// does so once the rest of the job has given back enough memory.
    pub(super) fn count_in(
        &self,
        tables: &Tables,
        additions: &mut Additions,
        monitor: &Monitor,
    ) -> bool {
        let Additions { entries, losses } = std::mem::take(additions);
        if entries + losses == 0 {
            return false;
        }
        self.entries.fetch_add(entries, Relaxed);
        if losses > 0 {
            self.losses.fetch_add(losses, Relaxed);
        }
        self.is_crowded(&tables.table)
            && (!tables.table.is_full || self.next_size(&tables.table, monitor).is_some())
    }

    /// The buckets that the table may grow to, if that is worth a copy.
    fn next_size(&self, table: &Table, monitor: &Monitor) -> Option<usize> {
        /// A copy takes as long as a twentieth of the search so far, so a small table grows faster.
        const SMALL_TABLE: usize = 1 << 18;
        let (buckets, freed) = (table.buckets, table.buckets.saturating_sub(PIECE));
        let most =
            spare_buckets(monitor).saturating_add(freed).min(in_buckets(monitor.room_to_map()));
        let wanted =
            most.min(self.most_buckets).min(if buckets < SMALL_TABLE { 4 } else { 2 } * buckets);
        (wanted >= buckets + buckets / 4).then_some(wanted)
    }

    fn is_crowded(&self, table: &Table) -> bool {
        self.count() > CROWDED * table.buckets as u64
    }

    /// Fails if the table is so small for the search that it would hardly end.
    pub(super) fn check_turnover(&self, tables: &Tables) -> Work<()> {
        let most = MOST_TURNOVERS * (tables.table.buckets * ENTRIES) as u64;
        if self.losses.load(Relaxed) > most { Err(Stopped::Memory) } else { Ok(()) }
    }

    /// Takes more memory, or failing that begins to replace entries.
    #[cold]
    pub(super) fn grow(&self, monitor: &Monitor) {
        let mut tables = self.tables.write();
        if !self.is_crowded(&tables.table) {
            return;
        }
        let Some(buckets) = self.next_size(&tables.table, monitor) else {
            tables.table.is_full = true;
            return;
        };
        if tables.table.buckets == FEWEST_BUCKETS && spare_buckets(monitor) > 2 * PIECE {
            tables.cache = Cache::new(false);
        }
        self.entries.store(tables.resize(buckets, false), Relaxed);
        self.losses.store(0, Relaxed);
    }

    /// Gives half of its memory to the rest of the job, if that is short of it.
    pub(crate) fn make_room(&mut self, monitor: &Monitor) {
        let tables = self.tables.get_mut();
        let half = tables.table.buckets / 2;
        if half >= PIECE
            && !monitor.is_below(90)
            && monitor.room_to_map() > (half * BUCKET_BYTES) as u64
        {
            *self.entries.get_mut() = tables.resize(half, true);
        }
    }
}

fn in_buckets(bytes: u64) -> usize {
    usize::try_from(bytes).unwrap_or(usize::MAX) / BUCKET_BYTES
}

/// The free memory, less a fifth of the limit, which is left to the rest of the job.
fn spare_buckets(monitor: &Monitor) -> usize {
    in_buckets(monitor.room().saturating_sub(monitor.limit() / 5))
}
