//! One thread's depth-first search over the couples of shapes.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};
use parking_lot::RwLockReadGuard;
use smallvec::SmallVec;

use super::batch::{Batch, LargePart, Move, Target, Workbench};
use super::cache::{Cache, FEW_CELLS};
use super::facts::{Facts, SMALL};
use super::letters::trade;
use super::shared::{Additions, News, Part, ShapeSearch, Tables};
use super::table::Found;
use crate::engines::exchange::{Exchange, Noise, Report, class};
use crate::engines::order::exp;
use crate::rules::Sum;
use crate::rules::boards::shape::{Lattice, Shape, ShapeGame};
use crate::runtime::machine::{deeper, pool_threads, vector_level};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::{Stopped, Work};
use crate::value::Nimber;

/// The options that are made between two looks at the monitor.
const STRIDE: u64 = 4096;
/// A couple with fewer cells is settled before another thread could be of help.
const SHARED_CELLS: u32 = 19;
/// Ranks hear of each other's paths too late to part by them alone. So each multiplies the costs of the
/// moves after the first by a noise, whose logarithm is at most this.
const NOISE: f32 = 0.4;

/// A couple that has been settled, with the facts that were known before, and the options that it took.
#[cfg_attr(not(feature = "internals"), allow(dead_code))]
pub(super) struct Settled {
    pub(super) shape: Shape,
    pub(super) facts: Facts,
    pub(super) nimber: u8,
    pub(super) is_lost: bool,
    pub(super) work: u64,
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct Buffers {
    #[allow(clippy::vec_box)]
    batches: Vec<Box<Batch>>,
    bench: Option<Box<Workbench>>,
    sum: Sum,
    /// The couples on the way down that other threads are told of.
    path: Vec<(Part, u8)>,
    /// What other ranks are to hear.
    report: Report<News>,
    /// Options made so far.
    pub(super) work: u64,
    /// Where the couples are listed, to be learned from.
    pub(super) settled: Option<Vec<Settled>>,
}

/// Why the search of a couple has ended without its result.
enum Left {
    Stopped(Stopped),
    /// Another thread has settled the couple at this place of the path.
    Overtaken(usize),
}

pub(crate) struct Descent<'a> {
    search: &'a ShapeSearch,
    tables: RwLockReadGuard<'a, Tables>,
    monitor: &'a Monitor,
    buffers: &'a mut Buffers,
    additions: Additions,
    level: Level,
    has_company: bool,
    /// By this the rank steers apart from the others.
    noise: Option<Noise>,
    /// The work at the last look at the monitor, and the last news that was followed up.
    looked: u64,
    news: u64,
}

impl<'a> Descent<'a> {
    pub(crate) fn new(
        search: &'a ShapeSearch,
        buffers: &'a mut Buffers,
        monitor: &'a Monitor,
    ) -> Self {
        let (tables, additions, looked) =
            (search.tables.read(), Additions::default(), buffers.work);
        let (level, news) = (vector_level(), search.news.load(Relaxed));
        let noise = search.exchange.as_ref().and_then(Exchange::noise);
        let has_company = pool_threads() > 1 || noise.is_some();
        Self {
            search,
            tables,
            monitor,
            buffers,
            additions,
            level,
            has_company,
            noise,
            looked,
            news,
        }
    }

    pub(crate) fn has_nimber(self, shape: Shape, nimber: Nimber) -> Work<bool> {
        // A nimber is at most the number of moves.
        let Ok(nimber) = u8::try_from(nimber.0) else { return Ok(false) };
        let parts = self.search.parts(shape).collect();
        self.answer(|descent| descent.sum_has(parts, nimber))
    }

    #[cfg(feature = "internals")]
    pub(super) fn nimber(self, shape: Shape) -> Work<Nimber> {
        let mut parts = self.search.parts(shape);
        self.answer(|descent| parts.try_fold(0, |all, part| Ok(all ^ descent.of_part(part)?)))
            .map(|nimber| Nimber(nimber.into()))
    }

    fn answer<T>(mut self, ask: impl FnOnce(&mut Self) -> Result<T, Left>) -> Work<T> {
        let (began, answer) = (self.buffers.work, deeper(|| ask(&mut self)));
        self.count_in();
        self.look_at_post(self.buffers.work - began)?;
        match answer {
            Ok(answer) => {
                if self.tables.table.is_full {
                    self.search.losses.store(0, Relaxed);
                }
                Ok(answer)
            }
            Err(Left::Stopped(stopped)) => Err(stopped),
            Err(Left::Overtaken(_)) => {
                unreachable!("the couple that was overtaken returns its result")
            }
        }
    }

    /// Reports the work so far, and lets the table grow if it is due to.
    fn count_in(&mut self) {
        let Self { search, monitor, tables, .. } = self;
        let work = self.buffers.work - std::mem::replace(&mut self.looked, self.buffers.work);
        monitor.advance(work);
        self.buffers.report.work += work;
        if search.count_in(tables, &mut self.additions, monitor) {
            RwLockReadGuard::unlocked(tables, || search.grow(monitor));
        }
        RwLockReadGuard::bump(tables);
    }

    /// Trades letters with the other ranks, if it is time. They hear at once that a question has ended,
    /// if it `lasted` for many options.
    fn look_at_post(&mut self, lasted: u64) -> Work<()> {
        let Self { search, monitor, tables, buffers, .. } = self;
        let Buffers { path, report, .. } = buffers;
        let is_due = |exchange: &&Exchange<_>| report.work.max(lasted) >= exchange.stride;
        let Some(exchange) = search.exchange.as_ref().filter(is_due) else { return Ok(()) };
        report.path.extend(path.iter().map(|&(part, nimber)| News::OnPath(place(part, nimber))));
        let is_urgent = lasted >= exchange.stride;
        RwLockReadGuard::unlocked(tables, || trade((search, exchange), report, is_urgent, monitor))
    }

    /// A turn ends only after something has been proved, so that the next one gets further.
    #[inline]
    fn record(&mut self, part: Part, facts: Facts) -> Result<(), Left> {
        self.search.record(&self.tables, (part, facts), &mut self.additions, &mut self.buffers.sum);
        if self.buffers.work - self.looked >= STRIDE {
            self.count_in();
            self.look_at_post(0)
                .and(self.monitor.check())
                .and(self.search.check_turnover(&self.tables))
                .map_err(Left::Stopped)?;
        }
        Ok(())
    }

    /// The nimbers of all parts but the largest are found, and that one is asked for the rest.
    fn sum_has(&mut self, mut parts: SmallVec<[Part; 4]>, mut nimber: u8) -> Result<bool, Left> {
        parts.sort_by_key(|part| part.shape.cells.count_ones());
        let Some(main) = parts.pop() else { return Ok(nimber == 0) };
        for side in parts {
            nimber ^= self.of_part(side)?;
        }
        self.has(main, nimber)
    }

    fn has(&mut self, part: Part, nimber: u8) -> Result<bool, Left> {
        let found = self.tables.find(part);
        match found.facts.has(nimber) {
            Some(has) => Ok(has),
            None if nimber >= SMALL || is_small(part) => Ok(self.of_part(part)? == nimber),
            None => self.settle(part, found, nimber, nimber),
        }
    }

    fn of_part(&mut self, part: Part) -> Result<u8, Left> {
        let mut least = 0;
        loop {
            let found = self.tables.find(part);
            if let Some(known) = found.facts.nimber() {
                return Ok(known);
            } else if is_small(part) {
                return self.mex(part);
            }
            least = found.facts.least().max(least);
            if self.settle(part, found, least, 0)? {
                return Ok(least);
            }
            least += 1;
        }
    }

    /// The nimber of a small part, from those of all its options.
    fn mex(&mut self, part: Part) -> Result<u8, Left> {
        let nimber =
            self.with_options(part, |_, batch| Ok(batch.settled().trailing_ones() as u8))?;
        self.record(part, Facts::is(nimber)).map(|()| nimber)
    }

    #[inline]
    fn with_options<T>(
        &mut self,
        part: Part,
        work: impl FnOnce(&mut Self, &mut Batch) -> Result<T, Left>,
    ) -> Result<T, Left> {
        let mut batch = self.buffers.batches.pop().unwrap_or_default();
        let result = self.make_options(part, &mut batch).and_then(|()| work(self, &mut batch));
        self.buffers.batches.push(batch);
        result
    }

    #[inline(never)]
    fn make_options(&mut self, part: Part, batch: &mut Batch) -> Result<(), Left> {
        let (game, bench) = (self.search.game, self.buffers.bench.get_or_insert_default());
        dispatch!(self.level, simd => batch.make(simd, game, part.shape, &self.tables.cache, bench));
        self.buffers.work += batch.options as u64;
        let lattice = Lattice::new(part.shape.width);
        while let Some((cells, option)) = batch.missing.pop() {
            let nimber = self.of_part(Part::new(cells, part.shape.width))?;
            self.tables.cache.set(Cache::key(lattice, cells), nimber);
            batch.nimbers[usize::from(option)] ^= nimber;
        }
        Ok(())
    }

    fn busy(&self, part: Part, nimber: u8) -> &'a AtomicU8 {
        &self.search.busy[usize::from(place(part, nimber))]
    }

    fn is_shared(&self, part: Part) -> bool {
        self.has_company && part.shape.cells.count_ones() >= SHARED_CELLS
    }

    /// Searches an open couple. Of the nimbers below its own, those from `lower` on are ruled out.
    fn settle(&mut self, part: Part, found: Found, nimber: u8, lower: u8) -> Result<bool, Left> {
        if !self.is_shared(part) {
            return self.search(part, found, nimber, lower);
        }
        self.follow_news()?;
        let (busy, depth) = (self.busy(part, nimber), self.buffers.path.len());
        busy.fetch_add(1, Relaxed);
        self.buffers.path.push((part, nimber));
        let result = self.search(part, found, nimber, lower);
        self.buffers.path.truncate(depth);
        if busy.fetch_sub(1, Relaxed) > 1 && result.is_ok() {
            self.search.news.fetch_add(1, Relaxed);
        }
        match result {
            // The entry may have been replaced since, and then the couple is searched again.
            Err(Left::Overtaken(place)) if place == depth => {
                let found = self.tables.find(part);
                found.facts.has(nimber).map_or_else(|| self.search(part, found, nimber, lower), Ok)
            }
            result => result,
        }
    }

    /// Turns back to the first couple on the path that another thread has settled, if any.
    fn follow_news(&mut self) -> Result<(), Left> {
        let news = self.search.news.load(Relaxed);
        if std::mem::replace(&mut self.news, news) == news {
            return Ok(());
        }
        let is_settled = |&(part, nimber): &(Part, u8)| {
            self.tables.table.hint(part.hash).has(nimber).is_some()
                && self.tables.find(part).facts.has(nimber).is_some()
        };
        self.buffers
            .path
            .iter()
            .position(is_settled)
            .map_or(Ok(()), |place| Err(Left::Overtaken(place)))
    }

    fn search(&mut self, part: Part, found: Found, nimber: u8, lower: u8) -> Result<bool, Left> {
        let (Found { facts, equal }, start) = (found, self.buffers.work);
        let entry = Part { shape: equal, ..part };
        if ShapeGame::is_mirrored(Lattice::new(part.shape.width), part.shape.cells) {
            return self.record(entry, Facts::is(0)).map(|()| nimber == 0);
        }
        let (is_lost, settled) = self.with_options(part, |descent, batch| {
            let settled = batch.settled();
            let is_won = nimber < 64 && settled >> nimber & 1 == 1
                || descent.has_winning_move(
                    batch,
                    (part, facts.and(Facts::none_of(settled))),
                    nimber,
                    lower,
                )?;
            Ok((!is_won, settled))
        })?;
        if let Some(list) = &mut self.buffers.settled {
            list.push(Settled {
                shape: part.shape,
                facts,
                nimber,
                is_lost,
                work: self.buffers.work - start,
            });
        }
        let ruled_out = Facts::none_of(settled | 1 << nimber.min(SMALL));
        let (facts, work) =
            (if is_lost { Facts::is(nimber) } else { ruled_out }, self.buffers.work - start);
        if self.search.exchange.as_ref().is_some_and(|exchange| exchange.sends(work)) {
            self.buffers.report.news.push(News::Settled {
                class: class(work),
                shape: equal,
                facts,
            });
        }
        self.record(entry, facts).map(|()| is_lost)
    }

    fn has_winning_move(
        &mut self,
        batch: &mut Batch,
        (part, facts): (Part, Facts),
        nimber: u8,
        lower: u8,
    ) -> Result<bool, Left> {
        let likely = dispatch!(self.level, simd => {
            batch.look_up(simd, part.shape.width, &self.tables.table);
            batch.likely_with(nimber)
        });
        if let Some(option) = likely
            && self.option_has(batch, option, nimber)?
        {
            return Ok(true);
        }
        let order = &self.search.order;
        dispatch!(self.level, _ => batch.rank(order, (part.shape, facts), nimber, lower));
        let (mut put_off, mut is_first) = (SmallVec::<[Move; 8]>::new(), true);
        // The first moves often win, so the list is not sorted.
        while let Some(place) = (0..batch.moves.len()).min_by_key(|&place| batch.moves[place]) {
            let next = batch.moves.swap_remove(place);
            if !is_first && self.is_taken(batch, next, part, nimber) {
                put_off.push(next);
            } else if self.wins(batch, next, part, nimber)? {
                return Ok(true);
            }
            if std::mem::take(&mut is_first)
                && let Some(noise) = self.noise.filter(|_| self.is_shared(part))
            {
                let factor = |name| exp(NOISE * noise.of(part.hash as u32 ^ name));
                batch.moves.iter_mut().for_each(|next| *next = next.times(factor));
            }
        }
        for next in put_off {
            if self.wins(batch, next, part, nimber)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether another thread is likely to be on the couple that a move leads to.
    fn is_taken(&self, batch: &Batch, next: Move, part: Part, nimber: u8) -> bool {
        let is_busy =
            |part, nimber| self.is_shared(part) && self.busy(part, nimber).load(Relaxed) > 0;
        self.is_shared(part)
            && match next.target() {
                Target::Heap(heap) => is_busy(part, heap),
                Target::Option(option) => {
                    let rest = nimber ^ batch.nimbers[usize::from(option)];
                    batch.large_parts(option).any(|large| is_busy(large.part, rest))
                }
            }
    }

    fn wins(&mut self, batch: &Batch, next: Move, part: Part, nimber: u8) -> Result<bool, Left> {
        match next.target() {
            Target::Heap(heap) => self.has(part, heap),
            Target::Option(option) => self.option_has(batch, option, nimber),
        }
    }

    #[inline]
    fn option_has(&mut self, batch: &Batch, option: u8, nimber: u8) -> Result<bool, Left> {
        let (mut parts, mut rest) =
            (batch.large_parts(option), nimber ^ batch.nimbers[usize::from(option)]);
        if let (Some(only), None) = (parts.next(), parts.next()) {
            return self.has(only.part, rest);
        }
        let mut open = SmallVec::new();
        for &LargePart { part, hint, .. } in batch.large_parts(option) {
            if hint.nimber().is_some() { rest ^= self.of_part(part)? } else { open.push(part) }
        }
        self.sum_has(open, rest)
    }
}

/// The place of a couple among the busy counts, which is the same on all ranks.
fn place(part: Part, nimber: u8) -> u16 {
    ((part.hash >> 16) as u16).wrapping_add(4099_u16.wrapping_mul(nimber.into()))
}

fn is_small(part: Part) -> bool {
    part.shape.cells.count_ones() <= FEW_CELLS
}
