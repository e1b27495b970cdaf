//! One game's sequence in the making. The sequence grows by a quarter at a time, and is then
//! searched for a period, which costs a few operations a heap.

use std::sync::Arc;

use super::engine::Engine;
use super::prefix::Sequence;
use super::scan::Scan;
use super::statistics::{SparseSpace, Statistics};
use super::values::{Stored, with_any_values, with_values};
use super::window::{self, Verdict, Window};
use super::{period, saltus, stored};
use crate::heaps::recurrence::{Law, Period};
use crate::rules::heap::{HeapGame, Kind};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::{Stopped, Work};
use crate::runtime::store::Topic;

/// How far a sequence is wanted.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    /// The value of this heap.
    Value(u64),
    /// All values up to this heap, and whether they prove a period.
    Period(u64),
    /// As `Period`, but the values need not be kept.
    Verdict(u64),
}

impl Reach {
    fn max(self) -> u64 {
        let (Self::Value(max) | Self::Period(max) | Self::Verdict(max)) = self;
        max
    }

    fn heaps(self) -> usize {
        usize::try_from(self.max()).unwrap_or(usize::MAX).saturating_add(1)
    }
}

pub(super) struct Run {
    game: HeapGame,
    values: Arc<Stored>,
    /// What gives every value, with the number of heaps that its proof needs.
    law: Option<(Law, usize)>,
    /// The number of heaps that are known to prove no period.
    tested: usize,
    /// The number of heaps at which to look for a period next.
    goal: usize,
    /// The number of heaps that the last caller asked for.
    wanted: usize,
    topic: Option<Topic>,
    /// The number of heaps that have been asked of the store.
    restored: usize,
    engine: Engine,
    /// The last period with a saltus that was seen and could not be proved.
    unproved: Option<Period>,
    /// Goes on beyond the values, where only a verdict is wanted.
    window: Option<Box<Window>>,
    /// The least number of heaps with which a window is tried.
    window_from: usize,
    /// Whether only a period can help, since the values that are wanted cannot fit in memory.
    is_probe: bool,
}

impl Run {
    pub(super) fn new(game: &HeapGame, monitor: &Monitor) -> Self {
        let engine = Engine::new(game);
        let (law, values, topic) = match Law::of(game) {
            Some((law, first)) => (Some((law, first.len())), Stored::Wide(first), None),
            None => (None, engine.no_values(), stored::topic(game, monitor)),
        };
        Self {
            game: game.clone(),
            values: values.into(),
            law,
            tested: 0,
            goal: 0,
            wanted: 0,
            topic,
            restored: 0,
            engine,
            unproved: None,
            window: None,
            window_from: window::START,
            is_probe: false,
        }
    }

    pub(super) fn heaps(&self) -> usize {
        self.window.as_ref().map_or(0, |window| window.heaps() as usize).max(self.values.len())
    }

    pub(super) fn bytes(&self) -> u64 {
        let window = self.window.as_ref().map_or(0, |window| window.bytes());
        (self.values.len() * self.values.width() + self.engine.bytes()) as u64 + window
    }

    /// Frees the engine's tables. A probe keeps them, so that its count of work is always the same.
    /// So does an unfinished game that is not basic, whose tables may take more than a turn to make.
    pub(super) fn rest(&mut self) {
        if !self.is_probe && (self.game.is_basic() || self.values.len() >= self.wanted) {
            self.engine.rest();
        }
    }

    pub(super) fn has(&self, reach: Reach) -> bool {
        let known = if matches!(reach, Reach::Value(_)) { self.values.len() } else { self.tested };
        self.law.is_some()
            || known >= reach.heaps()
            || self.window_for(reach).is_some_and(|window| window.has(reach.max()))
    }

    fn window_for(&self, reach: Reach) -> Option<&Window> {
        let is_of_use = matches!(reach, Reach::Verdict(_)) && self.law.is_none();
        self.window
            .as_deref()
            .filter(|window| is_of_use && Window::suits(window.start, reach.max()))
    }

    /// What a window knows of the heaps up to `max`, if that is more than the values show.
    pub(super) fn verdict(&self, max: u64) -> Option<Verdict> {
        let window = self.window_for(Reach::Verdict(max)).filter(|_| self.tested as u64 <= max);
        window.map(|window| window.verdict(max))
    }

    /// The last heap that `period` reports on for this `max`, and the statistics up to there.
    pub(super) fn statistics(&mut self, max: u64, monitor: &Monitor) -> Work<(u64, Statistics)> {
        if let Some((verdict, window)) = self.verdict(max).zip(self.window.as_mut()) {
            let last = verdict.computed_to;
            let found =
                with_values!(&*self.values, values => window.statistics(last, values, monitor));
            return Ok((last, found?));
        }
        let sequence = self.sequence(max);
        Ok((sequence.computed_to(), sequence.statistics(&self.game, monitor)?))
    }

    /// Of a basic game's heaps up to `max`, once the run has that [verdict](Reach::Verdict).
    pub(super) fn sparse_space(&self, max: u64, monitor: &Monitor) -> Work<SparseSpace> {
        match self.verdict(max).and(self.window.as_ref()) {
            Some(window) => Ok(window.sparse_space(max)),
            None => self.sequence(max).sparse_space(&self.game, max, monitor),
        }
    }

    /// Whether the rest of the way to the reach takes no more memory.
    pub(super) fn is_bounded(&self, reach: Reach) -> bool {
        self.has(reach) || self.window_for(reach).is_some()
    }

    /// Shows the scan a stretch of heaps. Returns `false` if its next one is not known yet.
    pub(super) fn show(&mut self, scan: &mut Scan, monitor: &Monitor) -> Work<bool> {
        if scan.read(&self.sequence(u64::MAX)) {
            return Ok(true);
        }
        self.window.as_mut().map_or(Ok(false), |window| window.show(scan, monitor))
    }

    /// Whether a window may take over after the first `heaps`.
    fn may_hand_over(&self, reach: Reach, heaps: usize) -> bool {
        matches!(reach, Reach::Verdict(max) if Window::suits(heaps as u64, max))
            && self.game.kind() == Kind::Octal
            && !self.game.takes(2).is_empty()
    }

    /// What is known of the heaps up to `max`, just as if no larger one had been computed.
    pub(super) fn sequence(&self, max: u64) -> Sequence {
        let wanted = Reach::Period(max).heaps();
        let law = self.law.filter(|&(_, needed)| needed <= wanted);
        let heaps = law.map_or(wanted.min(self.values.len()), |(_, needed)| needed);
        Sequence::new(&self.values, heaps, law.map(|(law, _)| law), max)
    }

    /// Whether a limit may stop the run. The first heaps are computed at any limit, since most
    /// games prove a period there; but the first heads of a coin game can be dear.
    fn may_stop(&self) -> bool {
        self.tested >= self.engine.least_growth() || self.game.is_of_coins()
    }

    /// Does a small fraction of a second's work towards the reach.
    pub(super) fn advance(&mut self, reach: Reach, monitor: &Monitor) -> Work<()> {
        if self.may_stop() {
            monitor.check()?;
        }
        self.wanted = reach.heaps();
        let known = self.values.len();
        // If all values cannot fit, the store's are read only as they are due, so that a window can
        // take over where it would without them.
        let due = self.goal.max(window::START);
        let is_gradual = self.may_hand_over(reach, due)
            && self.engine.bytes_needed(&self.values, reach.max(), monitor)
                > monitor.memory_limit.into();
        let to_restore = if is_gradual { due } else { self.wanted };
        if self.window_for(reach).is_some() {
            self.advance_window(reach, monitor)
        } else if self.topic.is_some() && self.restored < to_restore {
            let spare = if is_gradual { 0 } else { self.restored.saturating_mul(4) };
            self.restore(to_restore.max(spare), monitor);
            Ok(())
        } else if known > self.tested && known >= self.goal.min(self.wanted) {
            self.seek_period(monitor)
        } else if known >= self.window_from.max(self.goal) && self.may_hand_over(reach, known) {
            self.open_window(reach, monitor)
        } else if known >= self.goal {
            self.set_goal(reach, monitor)
        } else {
            self.extend(monitor)
        }
    }

    /// Takes the store's values of the first `heaps`, if it has more than the run.
    fn restore(&mut self, heaps: usize, monitor: &Monitor) {
        let Some(topic) = &self.topic else { return };
        self.restored = heaps.max(self.engine.least_growth());
        let mut values = self.engine.no_values();
        stored::restore(topic, &mut values, self.restored, monitor);
        if values.len() > self.values.len() && values.is_long() == self.values.is_long() {
            monitor.advance((values.len() - self.values.len()) as u64);
            self.values = values.into();
            self.engine.rest();
        }
    }

    fn seek_period(&mut self, monitor: &Monitor) -> Work<()> {
        let (game, values) = (&self.game, &*self.values);
        let proof = match values.wide().filter(|_| !game.is_basic()) {
            Some(values) => saltus::prove(game, values, &mut self.unproved, monitor),
            None if values.is_long() => Ok(None),
            None => with_values!(values, values => period::prove_period(game, values, monitor)),
        };
        if let Some((period, needed)) = proof? {
            self.law = Some((Law::Period(period), needed));
            self.engine.rest();
        }
        self.tested = self.values.len();
        Ok(())
    }

    fn extend(&mut self, monitor: &Monitor) -> Work<()> {
        // One thread keeps a probe's count of work, and so its verdict, the same everywhere.
        let threads = if self.is_probe { 1 } else { monitor.threads() };
        let (known, values) = (self.values.len(), Arc::make_mut(&mut self.values));
        let result = self.engine.step(&self.game, values, self.goal, threads, monitor);
        if values.len() > known {
            if let Some(topic) = &self.topic {
                stored::keep(topic, values, known);
            }
            monitor.advance((values.len() - known) as u64);
        }
        result
    }

    fn open_window(&mut self, reach: Reach, monitor: &Monitor) -> Work<()> {
        let (game, known) = (&self.game, self.values.len());
        let histogram = &mut self.engine.histogram;
        let window =
            with_values!(&*self.values, values => Window::new(game, values, histogram, monitor));
        // A stop may have kept the window from reading the store.
        monitor.check_time()?;
        if let Some(window) = &window {
            monitor.advance(window.heaps().min(reach.max()).saturating_sub(known as u64));
            self.engine.rest();
        } else {
            self.window_from = known + 1;
        }
        self.window = window.map(Box::new);
        Ok(())
    }

    /// If the window fails, the run goes on with all values until it is well past that heap.
    fn advance_window(&mut self, reach: Reach, monitor: &Monitor) -> Work<()> {
        let Some(window) = &mut self.window else { return Ok(()) };
        if !with_values!(&*self.values, values => window.advance(reach.max(), values, monitor))? {
            let failed_at = usize::try_from(window.heaps()).unwrap_or(usize::MAX);
            self.window_from = failed_at.saturating_mul(2);
            self.window = None;
        }
        Ok(())
    }

    /// Chooses the number of heaps at which to look for a period next, and makes room for them.
    fn set_goal(&mut self, reach: Reach, monitor: &Monitor) -> Work<()> {
        let (known, least_growth) = (self.values.len(), self.engine.least_growth());
        // Rows may ask for one more heap each, so a single value is computed with some to spare. But
        // the next head of a coin game may cost as much as all before, or be past the limit.
        let has_spare = matches!(reach, Reach::Value(_)) && !self.game.is_of_coins();
        let spare = if has_spare { known + known / 8 } else { 0 };
        let goal = reach.heaps().max(spare).min(known + (known / 4).max(least_growth));
        let awaits_window = known < window::START && self.may_hand_over(reach, window::START);
        let goal = if awaits_window { goal.min(window::START) } else { goal };
        self.is_probe = false;
        if self.may_stop() && !(awaits_window && self.engine.is_settled()) {
            self.admit(reach.max(), goal, monitor)?;
        }
        let bytes = (goal - known) * self.engine.heap_bytes(&self.values);
        let values = Arc::make_mut(&mut self.values);
        if known >= least_growth && bytes as u64 > monitor.room_to_map()
            || with_any_values!(values, values => values.try_reserve_exact(goal - known)).is_err()
        {
            return Err(Stopped::Memory);
        }
        self.goal = goal;
        Ok(())
    }

    /// If the values up to `max` cannot be held, the run is a *probe*: it gets a fixed amount of
    /// work, and is refused if that proves no period.
    fn admit(&mut self, max: u64, goal: usize, monitor: &Monitor) -> Result<(), Error> {
        const PROBE_WORK: usize = 1 << 30;
        /// The generators of the games that are not basic keep heaps in 32 bits.
        const MOST_HEAPS: u64 = 4_000_000_000;
        let (game, engine, limit) = (&self.game, &self.engine, monitor.memory_limit);
        let needed = engine.bytes_needed(&self.values, max, monitor);
        self.is_probe = needed > limit.into();
        let may_prove = (game.is_basic() || saltus::has_theorem(game))
            && engine.work <= PROBE_WORK
            && (2 * goal * engine.heap_bytes(&self.values)) as u64 <= limit;
        let job = || format!("{game} up to heap {max}, with no period proved,");
        if !may_prove && self.is_probe {
            Err(Error::memory(&job(), needed, limit))
        } else if !may_prove && !game.is_basic() && max > MOST_HEAPS {
            Err(Error::Limit(format!("{} is past the limit of {MOST_HEAPS} heaps", job())))
        } else {
            Ok(())
        }
    }
}
