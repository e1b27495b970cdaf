//! One thread's state, and the values of literal sums, from whichever engine suits each.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::by_quotient::Extent;
use super::catalog::GameIndex;
use super::genera::{Frame, Pass};
use super::guesses::Guesses;
use super::guide::Guide;
use super::knowledge::Misere;
use super::literal_sum::Piece;
use super::literal_trees::TreeBuilder;
use super::play::MisereDomain;
use super::reduced_sum::ReducedSum;
use super::reduction::Reducer;
use super::term::MAX_NIM_HEAP;
use crate::engines::columns::Column;
use crate::engines::normal::{self, Normal};
use crate::engines::search::Searcher;
use crate::heaps::quotient::Quotient;
use crate::rules::{Position, RulesIndex, Scratch};
use crate::runtime::monitor::{Monitor, check_key};
use crate::runtime::stop::Work;
use crate::value::{Class, Exponents, NimValues, Nimber, Play};

/// Answers one thread's questions about misère play.
pub(crate) struct Oracle<'a> {
    pub(super) known: &'a Misere,
    pub(super) monitor: &'a Monitor,
    /// Tameness rests on the Grundy values of normal play too.
    pub(super) normal: normal::Oracle<'a>,
    /// The row that the work is for, until a warning has named it.
    pub(crate) row: Option<&'a Position>,
    pub(super) searcher: Searcher<'a, MisereDomain<'a>>,
    guide: Option<Guide>,
    pub(super) builder: TreeBuilder<'a>,
    pub(super) buffers: Buffers,
    pub(super) guesses: Guesses,
    /// Where the guesses go back at the end, so that the thread's next oracle has them.
    lender: Option<&'a Mutex<Guesses>>,
}

#[derive(Default)]
pub(super) struct Buffers {
    pub(super) reducing: (Reducer, Scratch),
    pub(super) key: Vec<u64>,
    frame: Frame,
    /// For a heap and each nimber, how many of its moves change its Grundy value by that nimber.
    pub(super) changes: FxHashMap<(GameIndex, u32), Vec<f32>>,
}

impl Drop for Oracle<'_> {
    fn drop(&mut self) {
        if let Some(lender) = self.lender {
            *lender.lock() = std::mem::take(&mut self.guesses);
        }
    }
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(
        (known, normal): (&'a Misere, &'a Normal),
        lender: Option<&'a Mutex<Guesses>>,
        monitor: &'a Monitor,
    ) -> Self {
        let normal = normal::Oracle::new(normal, monitor);
        let searcher = Searcher::new(&known.search, known.domain(), monitor);
        let builder = TreeBuilder::new(&known.trees, &known.catalog, monitor);
        let guesses = lender.map(|lender| std::mem::take(&mut *lender.lock())).unwrap_or_default();
        let (row, guide, buffers) = Default::default();
        Self { known, monitor, normal, row, searcher, guide, builder, buffers, guesses, lender }
    }

    /// The values and the class of a sum that needs no work: nothing, a nim heap, or a component
    /// whose tree has been built.
    pub(super) fn cached_values(&self, sum: &[Piece]) -> Option<(NimValues, Class)> {
        let values = match *sum {
            [] => NimValues::of_nim_heap(0),
            [Piece::Nim(size)] => NimValues::of_nim_heap(size),
            [Piece::Keyed { entry, .. }] => return self.known.trees.values(entry),
            _ => return None,
        };
        Some((values, values.class_if_tame()))
    }

    pub(super) fn normal_grundy(&mut self, sum: &[Piece]) -> Work<Nimber> {
        let (Misere { trees, catalog, .. }, monitor) = (self.known, self.monitor);
        sum.iter().try_fold(Nimber::ZERO, |nimber, piece| {
            let grundy = match *piece {
                Piece::Nim(size) => Nimber(size),
                Piece::Heap { game, size } => {
                    self.normal.of_heap(&catalog.heaps(game, 0, monitor)?.rules, size.into())?
                }
                Piece::Keyed { entry, .. } => {
                    trees.keyed.read_key(entry, &mut self.buffers.key);
                    let (index, key) = RulesIndex::untag(&self.buffers.key);
                    self.normal.of_key(catalog.rulesets.get(index), key)?
                }
            };
            Ok(nimber + grundy)
        })
    }

    /// Cheaper than [`Self::normal_grundy`] where the largest piece is searched.
    pub(super) fn has_grundy(&mut self, sum: &[Piece], grundy: Nimber) -> Work<bool> {
        let Some((place, &Piece::Keyed { entry, .. })) =
            sum.iter().enumerate().max_by_key(|&(_, piece)| piece)
        else {
            return Ok(self.normal_grundy(sum)? == grundy);
        };
        let wanted =
            grundy + self.normal_grundy(&sum[..place])? + self.normal_grundy(&sum[place + 1..])?;
        self.known.trees.keyed.read_key(entry, &mut self.buffers.key);
        let (index, key) = RulesIndex::untag(&self.buffers.key);
        self.normal.key_has(self.known.catalog.rulesets.get(index), key, wanted)
    }

    pub(super) fn reduced(&mut self, pieces: &[Piece]) -> Work<ReducedSum> {
        let (Misere { trees, catalog, .. }, monitor) = (self.known, self.monitor);
        let mut sum = ReducedSum::default();
        for piece in pieces {
            match *piece {
                Piece::Nim(size) => sum.add(catalog.term(catalog.nim_heap(size, monitor)?)),
                Piece::Heap { game, size } => {
                    let heaps = catalog.heaps(game, size.into(), monitor)?;
                    // A heap of a subtraction game equals the nim heap of its Grundy value.
                    if heaps.rules.subtracts_without_bound()
                        && let Nimber(equal @ ..=MAX_NIM_HEAP) =
                            self.normal.of_heap(&heaps.rules, size.into())?
                    {
                        sum.add(catalog.term(catalog.nim_heap(equal, monitor)?));
                    } else {
                        sum.add(heaps.terms[size as usize]);
                    }
                }
                Piece::Keyed { entry, .. } => {
                    let Buffers { key, reducing, .. } = &mut self.buffers;
                    trees.keyed.read_key(entry, key);
                    sum.add_literal_part(RulesIndex::untag(key), catalog, reducing, monitor)?;
                }
            }
        }
        Ok(sum)
    }

    /// The sum must have no large component.
    pub(super) fn listed_exponents(&mut self, sum: &ReducedSum) -> Work<Exponents> {
        self.choose_guide(sum)?;
        self.warn_if_hopeless(sum);
        let (catalog, guide, monitor) = (&self.known.catalog, self.guide.as_mut(), self.monitor);
        self.known.genera.of(sum, &mut self.buffers.frame, &mut Pass { catalog, guide, monitor })
    }

    /// The misère Grundy value of a sum without a large component.
    pub(super) fn listed_value(&mut self, sum: &ReducedSum) -> Work<Nimber> {
        match self.label(sum)? {
            Some((value, bound)) if value < bound => Ok(value),
            _ => Ok(self.listed_exponents(sum)?.at(0)),
        }
    }

    /// Whether a sum with a large component has this misère Grundy value.
    pub(super) fn search_has(&mut self, sum: &ReducedSum, value: Nimber) -> Work<bool> {
        sum.pack(&mut self.buffers.key);
        check_key(self.buffers.key.len())?;
        self.searcher.has_nimber(&self.buffers.key, value + sum.odd.into())
    }

    /// The misère Grundy value of a sum with a large component.
    pub(super) fn search_value(&mut self, sum: &ReducedSum) -> Work<Nimber> {
        sum.pack(&mut self.buffers.key);
        check_key(self.buffers.key.len())?;
        Ok(self.searcher.nimber(&self.buffers.key)? + sum.odd.into())
    }

    /// The nim-values, if they are those of some tame game.
    pub(super) fn tame_looking_values(&mut self, pieces: &[Piece]) -> Work<Option<NimValues>> {
        let (grundy, sum) = (self.normal_grundy(pieces)?, self.reduced(pieces)?);
        if let Some(values) = sum.tame_values(&self.known.catalog) {
            return Ok(Some(values));
        }
        if !sum.needs_search() {
            // A value that is known to be high cannot go with a low Grundy value.
            if self.label(&sum)?.is_some_and(|(label, bound)| label == bound && grundy < bound) {
                return Ok(None);
            }
            let values = NimValues::new(grundy, self.listed_value(&sum)?);
            return Ok((values.class_if_tame() != Class::Wild).then_some(values));
        }
        for values in NimValues::tame_with(grundy) {
            if self.search_has(&sum, values.of(Play::Misere))? {
                return Ok(Some(values));
            }
        }
        Ok(None)
    }

    /// The heaps of a sum that are of the game of its last one.
    fn extent(&self, sum: &ReducedSum) -> Option<(GameIndex, Extent<'a>)> {
        let heaps = || sum.atoms.iter().rev().filter_map(|&atom| self.known.catalog.heap(atom));
        let last = heaps().next()?.0;
        let sizes = heaps().filter(|heap| heap.0.game == last.game).map(|heap| heap.1.into());
        Some((last.game, sizes.fold(Extent::of(&last.rules), Extent::with)))
    }

    /// Keeps the guide of a sum that was at least as large, and else asks for one.
    fn choose_guide(&mut self, sum: &ReducedSum) -> Work<()> {
        let Some((game, extent)) = self.extent(sum) else { return Ok(()) };
        let guide = self.guide.as_ref().filter(|guide| guide.game == game);
        let (counters, largest) = guide.map_or((0, 0), |guide| guide.bounds);
        if extent.counters <= counters && extent.largest <= largest {
            return Ok(());
        }
        let is_exact = |quotient: &Quotient| {
            quotient.covers(extent.largest)
                && !quotient.monoid.labels.contains(&quotient.setting.cap)
        };
        let bounds = (counters.max(extent.counters), largest.max(extent.largest));
        if let Some(found) = self.known.quotient(extent, Column::Genus, is_exact, self.monitor)? {
            match &mut self.guide {
                Some(guide) if Arc::ptr_eq(&found, &guide.quotient) => guide.bounds = bounds,
                guide => *guide = Some(Guide::new(found, game, bounds)),
            }
        }
        Ok(())
    }

    /// The smaller of the misère Grundy value and a bound, with the bound, if the guide has the sum.
    pub(super) fn label(&mut self, sum: &ReducedSum) -> Work<Option<(Nimber, Nimber)>> {
        self.choose_guide(sum)?;
        Ok(self.guide.as_ref().filter(|_| !sum.needs_search()).and_then(|guide| {
            let Quotient { monoid, setting, .. } = &*guide.quotient;
            let mut class = guide.class(sum.atoms.iter(), &self.known.catalog)?;
            for size in std::iter::repeat_n(2, sum.twos as usize).chain(sum.odd.then_some(1)) {
                class = monoid.product(class, guide.quotient.class_of_nim_heap(size)?);
            }
            Some((Nimber(monoid.label(class).into()), Nimber(setting.cap.into())))
        }))
    }

    /// Says so once, if far more sums arise from the heaps of this one than the memory can hold.
    #[allow(clippy::cast_precision_loss)]
    pub(super) fn warn_if_hopeless(&mut self, sum: &ReducedSum) {
        const LEAST_BYTES: f64 = 16.0;
        const FEW_COUNTERS: u64 = 100;
        let (Some(warn), Some(row)) = (&self.monitor.warnings, self.row) else { return };
        let is_vast = |(_, extent): (_, Extent)| {
            extent.counters > FEW_COUNTERS
                && extent.sums() * LEAST_BYTES > self.monitor.memory_limit as f64
        };
        let is_decided = |guide: &Guide| {
            let class =
                guide.class(sum.atoms.iter(), &self.known.catalog).filter(|_| !sum.needs_search());
            class.is_some_and(|class| guide.quotient.decides(class, Column::Genus))
        };
        if self.extent(sum).is_some_and(is_vast) && !self.guide.as_ref().is_some_and(is_decided) {
            warn(format!(
                "{row:.60}: no quotient decides all its cells, and the search is hopeless at this size: it takes exponential time and memory. Give --time-limit, or ask for fewer columns"
            ));
            self.row = None;
        }
    }
}
