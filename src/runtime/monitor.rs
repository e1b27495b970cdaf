//! An engine's link to the outside: where its progress and its results go, and when it must stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::runtime::machine::{self, Forecast, Usage, address_space};
use crate::runtime::memo::MAX_KEY_WORDS;
use crate::runtime::ranks::Post;
use crate::runtime::stop::{Cause, Stop, Stopped, Work};
use crate::runtime::store::{Reader, RecordError, Store, Topic};

/// Receives progress events from any thread.
pub(crate) trait Progress: Send + Sync {
    /// Begins a stage that counts `units`, up to `total` if that is known.
    fn begin(&self, stage: &str, units: &str, total: Option<u64>);
    fn advance(&self, count: u64);
    /// The stage works on `count` rows, and has yet to do any of them. A row has no `name` if that
    /// would be too long to show.
    fn open_rows(&self, _count: usize, _name: &dyn Fn(usize) -> Option<String>) {}
    fn close_row(&self, _row: usize) {}
    /// The row that is at work from now on.
    fn work_on(&self, _name: &dyn Fn() -> String) {}
}

/// Receives warnings from any thread. The same one may come many times.
pub(crate) type Warn = dyn Fn(String) + Send + Sync;

/// What the threads of one job share.
#[derive(Default)]
pub(crate) struct JobThreads {
    /// Ends every turn, so that room can be made.
    pub(crate) is_paused: AtomicBool,
    /// The threads that have not run out of tasks.
    pub(crate) working: AtomicUsize,
}

/// The turn that one thread is taking.
struct Turn {
    /// The end of the turn, in the nanoseconds of the gauge.
    end: AtomicU64,
    threads: Arc<JobThreads>,
}

#[derive(Clone)]
pub(crate) struct Monitor {
    pub(crate) progress: Option<Arc<dyn Progress>>,
    pub(crate) warnings: Option<Arc<Warn>>,
    pub(crate) store: Option<Arc<Store>>,
    /// The way to the other ranks, if the job runs on many machines.
    pub(crate) post: Option<Arc<Post>>,
    pub(crate) stop: Stop,
    /// The deadline of this part of the work, which may come before the stop.
    pub(crate) deadline: Option<Instant>,
    /// The bytes that the whole process may hold.
    pub(crate) memory_limit: u64,
    /// The limit on the bytes that are mapped, which is what `ulimit -v` counts.
    address_limit: u64,
    gauge: Arc<Gauge>,
    turn: Option<Arc<Turn>>,
}

impl Default for Monitor {
    fn default() -> Self {
        Self {
            progress: None,
            warnings: None,
            store: None,
            post: None,
            stop: Stop::default(),
            deadline: None,
            memory_limit: machine::memory() / 4 * 3,
            address_limit: address_space::working_limit(),
            gauge: Gauge::new().into(),
            turn: None,
        }
    }
}

impl Monitor {
    /// A copy that reports no progress, for a part of the work whose progress is counted as a
    /// whole.
    pub(crate) fn silent(&self) -> Self {
        Self { progress: None, ..self.clone() }
    }

    /// A copy for one of the `threads` of a job.
    pub(crate) fn taking_turns(&self, threads: Arc<JobThreads>) -> Self {
        Self { turn: Some(Arc::new(Turn { end: u64::MAX.into(), threads })), ..self.clone() }
    }

    /// Starts a turn of `nanos` nanoseconds, and returns the time at its start.
    pub(crate) fn start_turn(&self, nanos: u64) -> u64 {
        let now = self.nanos();
        if let Some(turn) = &self.turn {
            turn.end.store(now.saturating_add(nanos), Relaxed);
        }
        now
    }

    pub(crate) fn nanos(&self) -> u64 {
        self.gauge.nanos(Instant::now())
    }

    /// How many threads the present task may use: its own, and its share of the idle ones.
    pub(crate) fn threads(&self) -> usize {
        let share =
            |turn: &Turn| machine::pool_threads() / turn.threads.working.load(Relaxed).max(1);
        self.turn.as_deref().map_or(1, share)
    }

    /// A copy that holds back 1/`parts` of the free memory.
    pub(crate) fn sparing_memory(&self, parts: u64) -> Self {
        let Usage { resident, mapped } = machine::usage();
        let spare = |limit: u64, used: u64| limit - limit.saturating_sub(used) / parts;
        let memory_limit = spare(self.memory_limit, resident);
        Self { memory_limit, address_limit: spare(self.address_limit, mapped), ..self.clone() }
    }

    /// A copy that holds back 1/`parts` of the time that is left.
    pub(crate) fn sparing_time(&self, parts: u32) -> Self {
        let now = Instant::now();
        let spare =
            |deadline: Instant| now + deadline.saturating_duration_since(now) / parts * (parts - 1);
        Self { deadline: self.deadline.map(spare), ..self.clone() }
    }

    /// A copy that stops `grace` later, for work that puts what is known into shape.
    pub(crate) fn with_grace(&self, grace: Duration) -> Self {
        let deadline = self.deadline.and_then(|deadline| deadline.checked_add(grace));
        Self { deadline, stop: self.stop.with_grace(grace), ..self.clone() }
    }

    /// The stop that comes at this part's deadline too.
    pub(crate) fn stop_in_time(&self) -> Stop {
        let mut stop = self.stop.clone();
        stop.deadline = stop.deadline.into_iter().chain(self.deadline).min();
        stop
    }

    pub(crate) fn topic(&self, name: impl std::fmt::Display) -> Option<Topic> {
        self.store.as_ref().map(|store| store.topic(name.to_string()))
    }

    /// Every topic in the store whose name has this prefix.
    pub(crate) fn topics(&self, prefix: &str) -> Vec<Topic> {
        let names = self.store.iter().flat_map(|store| store.topics_after(prefix));
        names.filter_map(|name| self.topic(format_args!("{prefix}{name}"))).collect()
    }

    /// Whether more may be read from the store. The work needs some of the memory too.
    pub(crate) fn may_restore(&self) -> bool {
        self.is_below(80) && self.check_time().is_ok()
    }

    /// Visits the records of the topic, if there is one, for as long as more may be read.
    pub(crate) fn restore(
        &self,
        topic: Option<&Topic>,
        visit: impl FnMut(&mut Reader) -> Result<(), RecordError>,
    ) {
        _ = topic.map(|topic| topic.read(|| self.may_restore(), visit));
    }

    /// Drops `state`, on another thread if the call has been stopped: freeing millions of small
    /// blocks takes seconds.
    pub(crate) fn discard<T: Send + 'static>(&self, state: T) {
        if self.check_time().is_err() {
            _ = std::thread::Builder::new().stack_size(256 << 10).spawn(|| drop(state));
        }
    }

    pub(crate) fn begin(&self, stage: &str, units: &str, total: Option<u64>) {
        if let Some(progress) = &self.progress {
            progress.begin(stage, units, total);
        }
    }

    pub(crate) fn work_on(&self, name: &dyn Fn() -> String) {
        if let Some(progress) = &self.progress {
            progress.work_on(name);
        }
    }

    #[inline]
    pub(crate) fn advance(&self, count: u64) {
        if let Some(progress) = &self.progress {
            progress.advance(count);
        }
    }

    /// The bytes that the process may have, by the tighter of its limits.
    pub(crate) fn limit(&self) -> u64 {
        self.memory_limit.min(self.address_limit)
    }

    /// The bytes that may still be taken.
    pub(crate) fn room(&self) -> u64 {
        let resident = self.gauge.read(Instant::now()).resident;
        self.memory_limit.saturating_sub(resident).min(self.room_to_map())
    }

    /// The bytes that may still be reserved, if they are to be filled only between checks.
    pub(crate) fn room_to_map(&self) -> u64 {
        self.address_limit.saturating_sub(self.gauge.read(Instant::now()).mapped)
    }

    /// Whether less than this percentage of the memory is in use.
    pub(crate) fn is_below(&self, percent: u64) -> bool {
        let Usage { resident, mapped } = self.gauge.read(Instant::now());
        resident < self.memory_limit / 100 * percent && mapped < self.address_limit / 100 * percent
    }

    /// Hands freed memory back to the system.
    pub(crate) fn release_memory(&self) {
        machine::release_memory();
        self.gauge.refresh();
    }

    /// Records that work is given up for want of memory, and which kind is the scarcer.
    pub(crate) fn note_lack_of_memory(&self) {
        let is_mapping = self.room() == self.room_to_map() && address_space::cap().is_some();
        self.stop.note(if is_mapping { Cause::AddressSpace } else { Cause::Memory });
    }

    /// Records why work is given up, for the message at the end.
    pub(crate) fn note(&self, stopped: &Stopped) {
        match stopped {
            Stopped::Memory => self.note_lack_of_memory(),
            Stopped::LongSum => self.stop.note(Cause::LongSum),
            _ => {}
        }
    }

    /// Fails at a limit and at the end of the turn. A check takes some tens of nanoseconds.
    #[inline]
    pub(crate) fn check(&self) -> Work<()> {
        self.check_room(0)
    }

    /// As [`check`](Self::check), for a step that takes `bytes` at once. A list that grows between
    /// checks passes its own size, since it may double.
    pub(crate) fn check_room(&self, bytes: usize) -> Work<()> {
        let now = Instant::now();
        self.check_limits_at(now, bytes)?;
        let is_over = |turn: &Turn| {
            turn.threads.is_paused.load(Relaxed) || self.gauge.nanos(now) > turn.end.load(Relaxed)
        };
        if self.turn.as_deref().is_some_and(is_over) { Err(Stopped::Turn) } else { Ok(()) }
    }

    /// As [`check_room`](Self::check_room), within a step that must not be given up for a turn's end.
    pub(crate) fn check_limits(&self, bytes: usize) -> Work<()> {
        self.check_limits_at(Instant::now(), bytes)
    }

    pub(crate) fn check_time(&self) -> Work<()> {
        self.check_time_at(Instant::now())
    }

    #[inline]
    fn check_time_at(&self, now: Instant) -> Work<()> {
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            self.stop.note(Cause::Time);
            return Err(Stopped::Call);
        }
        let has_failed = self.store.as_ref().is_some_and(|store| store.has_failed());
        if has_failed || self.stop.has_come_by(now) { Err(Stopped::Call) } else { Ok(()) }
    }

    #[inline]
    fn check_limits_at(&self, now: Instant, bytes: usize) -> Work<()> {
        self.check_time_at(now)?;
        let (Usage { resident, mapped }, bytes) = (self.gauge.read(now), bytes as u64);
        let fits = resident + bytes <= self.memory_limit && mapped + bytes <= self.address_limit;
        if fits { Ok(()) } else { Err(Stopped::Memory) }
    }
}

/// Fails if a sum's key of `words` words is too long for a table.
#[inline]
pub(crate) fn check_key(words: usize) -> Work<()> {
    if words <= MAX_KEY_WORDS { Ok(()) } else { Err(Stopped::LongSum) }
}

/// The process's memory, read at most once a millisecond, and so cheap enough for an inner loop.
struct Gauge {
    start: Instant,
    tick: AtomicU64,
    resident: AtomicU64,
    mapped: AtomicU64,
}

impl Gauge {
    fn new() -> Self {
        let gauge =
            Self { start: Instant::now(), tick: 0.into(), resident: 0.into(), mapped: 0.into() };
        gauge.refresh();
        gauge
    }

    fn refresh(&self) {
        let Usage { resident, mapped } = machine::usage();
        self.resident.store(resident, Relaxed);
        self.mapped.store(mapped, Relaxed);
    }

    /// The time since the gauge was made.
    #[inline]
    fn nanos(&self, now: Instant) -> u64 {
        let time = now.saturating_duration_since(self.start);
        time.as_secs() * 1_000_000_000 + u64::from(time.subsec_nanos())
    }

    /// What the process holds, or is about to take in one step.
    fn read(&self, now: Instant) -> Usage {
        const TICK: u64 = 1_000_000;
        let now = self.nanos(now) / TICK;
        if self.tick.load(Relaxed) < now && self.tick.fetch_max(now, Relaxed) < now {
            self.refresh();
        }
        let due = Forecast::total();
        let [resident, mapped] = [&self.resident, &self.mapped].map(|at| at.load(Relaxed) + due);
        Usage { resident, mapped }
    }
}
