//! Extends a sequence by whichever method suits its game and its values so far.
//!
//! The values of a game that is not basic are wide from the start, or long.

use super::generator::{Generator, HEAD};
use super::register::{Register, Rule};
use super::space::Histogram;
use super::subtraction;
use super::values::{Stored, Value, with_values};
use crate::heaps::recurrence::{self, symmetric};
use crate::rules::heap::{Coins, HeapGame, Spacing};
use crate::runtime::machine::pool_threads;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::{Nimber, NimberSet};

/// Below this heap, setting up a register costs more than it saves.
const REGISTER_FROM: usize = 1 << 16;
/// The vector operations in one step, roughly.
const STEP_WORK: usize = 1 << 24;
const WORK_OF_A_MEX: usize = 40;

#[derive(Default)]
pub(super) struct Engine {
    /// Whether the game is an octal game, a finite subtraction game or Grundy's game.
    is_basic: bool,
    /// Whether a move turns any coins that lie symmetrically.
    is_symmetric: bool,
    /// For a coin game that is a basic game in disguise, the engine and the values of that game.
    disguised: Option<Box<(Self, Stored)>>,
    /// The generator of any other game.
    general: Option<recurrence::Generator>,

    pub(super) histogram: Histogram,
    generator: Option<Box<Generator>>,
    register: Option<Box<Register>>,
    /// The heap at which a register last came to a halt.
    halted_at: usize,
    /// Whether a register is to be tried again without waiting for the generator to expire.
    may_retry: bool,
    /// The operations so far. The count is the same on every machine.
    pub(super) work: usize,
}

impl Engine {
    pub(super) fn new(game: &HeapGame) -> Self {
        let is_symmetric = game.coins() == Some(Coins::new(1, None, Spacing::Symmetric));
        Self { is_basic: game.is_basic(), is_symmetric, ..Self::default() }
    }

    /// An empty list of values, of the type that the engine starts with.
    pub(super) fn no_values(&self) -> Stored {
        if self.is_basic {
            Stored::Narrow(Vec::new())
        } else if self.is_symmetric {
            Stored::Long(Vec::new())
        } else {
            Stored::Wide(Vec::new())
        }
    }

    /// The least number of heaps by which the sequence grows between two searches for a period.
    pub(super) fn least_growth(&self) -> usize {
        if self.is_basic { HEAD } else { 64 }
    }

    /// A heap of a game that is not basic has a value, and a difference or a place in a list.
    pub(super) fn heap_bytes(&self, values: &Stored) -> usize {
        if self.is_basic { values.width() } else { 8 }
    }

    /// The memory that the heaps up to `max` would take, with the engine's tables.
    pub(super) fn bytes_needed(&self, values: &Stored, max: u64, monitor: &Monitor) -> u128 {
        let tables = if self.is_basic { row_bytes(monitor) } else { 0 };
        (u128::from(max) + 1) * self.heap_bytes(values).max(2) as u128 + tables as u128
    }

    /// The engine's memory, without tables of a bounded size.
    pub(super) fn bytes(&self) -> usize {
        let disguised = self.disguised.as_deref().map(|(_, values)| values.len() * values.width());
        self.general.as_ref().map_or(0, recurrence::Generator::bytes) + disguised.unwrap_or(0)
    }

    /// Frees the tables that only make the next values faster.
    pub(super) fn rest(&mut self) {
        (self.general, self.disguised, self.generator, self.register) = (None, None, None, None);
    }

    /// Whether the rare heaps seem to have ended.
    pub(super) fn is_settled(&self) -> bool {
        self.register.is_some() || self.may_retry
    }

    /// Does a small fraction of a second's work towards `end` heaps.
    pub(super) fn step(
        &mut self,
        game: &HeapGame,
        stored: &mut Stored,
        end: usize,
        threads: usize,
        monitor: &Monitor,
    ) -> Work<()> {
        if let Stored::Long(values) = stored {
            values.push(symmetric::next_value(game, values, monitor)?);
            return Ok(());
        }
        if let (false, Stored::Wide(values)) = (self.is_basic, &mut *stored) {
            if game.coins() == Some(Coins::new(4, Some(4), Spacing::SymmetricFromFirst)) {
                return self.step_disguised(values, end, threads, monitor);
            }
            let generator = self.general.get_or_insert_with(|| recurrence::Generator::new(game));
            self.work += generator.extend(values, end, monitor)?;
            return Ok(());
        }
        let start = stored.len();
        if let Some(set) = subtraction::set_of(game) {
            let end = end.min(start + STEP_WORK / 16);
            with_values!(stored, values => subtraction::extend(set, values, end));
            self.work += (end - start) * (WORK_OF_A_MEX + game.takes(1).len());
            return Ok(());
        }
        if start < HEAD || game.takes(2).is_empty() {
            // A subtraction set may have hundreds of thousands of members.
            let moves = game.takes(1).partition_point(|&taken| taken < start + HEAD);
            let end = end.min(start + (STEP_WORK / 16 / moves.max(1)).clamp(1, HEAD));
            for heap in start..end {
                push(plain_mex(game, stored, heap), stored, monitor)?;
            }
            self.work += (end - start) * (WORK_OF_A_MEX + game.takes(1).len());
            return Ok(());
        }
        let bytes = row_bytes(monitor);
        let outgrown =
            with_values!(&mut *stored, values => self.extend(game, values, end, threads, bytes));
        outgrown.map_or(Ok(()), |value| push(value, stored, monitor))
    }

    /// As [`step`](Self::step), where a move turns the coins 1, 1 + a, 1 + b and 1 + a + b with
    /// a < b. So the head n + 1 has the value of the heap n in Grundy's game.
    fn step_disguised(
        &mut self,
        values: &mut Vec<u32>,
        end: usize,
        threads: usize,
        monitor: &Monitor,
    ) -> Work<()> {
        let game = HeapGame::grundy();
        let (engine, heaps) = &mut **self.disguised.get_or_insert_with(|| {
            let mut heaps = Stored::Narrow(Vec::new());
            values.iter().skip(1).for_each(|&value| heaps.push(value));
            (Self::new(&game), heaps).into()
        });
        if heaps.len() + 1 < end {
            engine.step(&game, heaps, end - 1, threads, monitor)?;
        }
        let heads = values.len()..end.min(heaps.len() + 1);
        values.extend(heads.map(|head| head.checked_sub(1).map_or(0, |heap| heaps.get(heap))));
        Ok(())
    }

    /// As [`step`](Self::step), for a game that splits heaps. A value that outgrows `V` or the
    /// sparse space is returned instead.
    fn extend<V: Value>(
        &mut self,
        game: &HeapGame,
        values: &mut Vec<V>,
        mut end: usize,
        threads: usize,
        bytes: usize,
    ) -> Option<u32> {
        const STRIDE: usize = 16_384;
        let start = values.len();
        let has_expired = self.generator.as_ref().is_none_or(|old| start >= old.expires);
        if self.register.is_none() && (has_expired || self.may_retry) && start >= REGISTER_FROM {
            self.may_retry = false;
            self.register = Rule::if_settled(game, values, &mut self.histogram, 3).map(|rule| {
                let slots = rule.last_slots(values, rule.depth());
                Register::new(rule, slots, start as u64).into()
            });
        }
        if let Some(register) = &mut self.register {
            self.generator = None;
            if register.end() > start as u64 || register.advance(end as u64, threads) {
                let slots = register.slots(start as u64..register.end().min(end as u64));
                self.work += slots.len() * (WORK_OF_A_MEX + register.guesser.cost()) / 4;
                return register.rule.append(slots, values);
            }
            // The generator settles the heap in doubt. Often it lacks only a witness from further
            // back, and then a new register can go on.
            self.may_retry = self.halted_at < start - start / 4;
            (self.register, self.halted_at, end) = (None, start, start + 1);
        }
        let generator = match self.generator.take() {
            Some(current) if start < current.expires => current,
            old => {
                let histogram = &mut self.histogram;
                Generator::new(game, values, histogram, old.as_deref(), threads, bytes).into()
            }
        };
        let generator = self.generator.insert(generator);
        let (work, end, mut outgrown) = (generator.work, end.min(start + STRIDE), None);
        while values.len() < end.min(generator.expires) && generator.work < work + STEP_WORK {
            outgrown = generator.span(game, values, end);
        }
        self.work += generator.work - work + (values.len() - start) * WORK_OF_A_MEX;
        outgrown
    }
}

/// The memory for one generator's one-hot rows. A smaller budget costs only speed.
fn row_bytes(monitor: &Monitor) -> usize {
    let share = monitor.memory_limit.min(monitor.room_to_map()) / pool_threads() as u64;
    (share / 4).min(32 << 20) as usize
}

#[inline]
fn push(value: u32, stored: &mut Stored, monitor: &Monitor) -> Work<()> {
    let width = stored.width();
    if u64::from(value) >> (8 * width) != 0 {
        monitor.check_limits(2 * width * with_values!(&*stored, values => values.capacity()))?;
    }
    stored.push(value);
    Ok(())
}

/// The recurrence itself, for the first heaps and for games that never split a heap.
fn plain_mex(game: &HeapGame, values: &Stored, heap: usize) -> u32 {
    let mut met = NimberSet::default();
    with_values!(values, values => {
        game.moves(heap).for_each(|(a, b)| met.insert(Nimber((values[a] ^ values[b]).into())));
    });
    met.mex().0 as u32
}
