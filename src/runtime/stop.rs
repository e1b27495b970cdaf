//! Why work ends early: the error that an engine returns, and the stop of a whole call.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::runtime::error::Error;

/// Why an engine has returned without its answer. All that it has proved is kept, so the same
/// call goes on from there when it is made again.
#[derive(Debug)]
pub(crate) enum Stopped {
    /// The task's turn is over, and it will have another.
    Turn,
    /// Another thread is on a step of this task that cannot be shared.
    Crowded,
    /// The time is up, or the call is cancelled.
    Call,
    Memory,
    /// A sum has too many parts for a key of the table.
    LongSum,
    /// No time or memory would help.
    Refused(Box<Error>),
}

/// The result of work that may be stopped.
pub(crate) type Work<T> = Result<T, Stopped>;

impl From<Error> for Stopped {
    fn from(error: Error) -> Self {
        Self::Refused(error.into())
    }
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Self {
        if let Stopped::Refused(error) = stopped { *error } else { Self::Stopped }
    }
}

/// What has left some work undone, for the message at the end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Interrupt,
    Termination,
    Hangup,
    Time,
    Memory,
    AddressSpace,
    /// A search's table can address no more.
    FullTable,
    /// A sum has too many parts for a key of the table.
    LongSum,
}

/// The end of a call or of a whole run. All clones of a stop come at once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop {
    asked: Arc<OnceLock<Instant>>,
    pub(crate) deadline: Option<Instant>,
    grace: Duration,
    /// A bit for each cause that has been met.
    causes: Arc<AtomicU8>,
}

impl Stop {
    pub(crate) fn after(limit: Option<Duration>) -> Self {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { deadline, ..Self::default() }
    }

    /// The same stop, `grace` later: for work that saves what is known.
    pub(crate) fn with_grace(&self, grace: Duration) -> Self {
        Self { grace, ..self.clone() }
    }

    pub(crate) fn ask(&self) {
        self.asked.get_or_init(Instant::now);
    }

    /// Records a cause for the message at the end, and stops nothing.
    pub(crate) fn note(&self, cause: Cause) {
        if !self.has_met(cause) {
            self.causes.fetch_or(1 << cause as u8, Relaxed);
        }
    }

    pub(crate) fn has_met(&self, cause: Cause) -> bool {
        self.causes.load(Relaxed) >> cause as u8 & 1 == 1
    }

    /// Whether a list of a job's rows ends after `listed` of them. Millions take seconds to list, and
    /// after a stop the job is those that have been listed.
    pub(crate) fn ends_list(&self, listed: usize) -> bool {
        const BETWEEN_LOOKS: usize = 1 << 16;
        listed > 0 && listed.is_multiple_of(BETWEEN_LOOKS) && self.has_come()
    }

    #[inline]
    pub(crate) fn has_come(&self) -> bool {
        self.has_come_by(Instant::now())
    }

    #[inline]
    pub(crate) fn has_come_by(&self, now: Instant) -> bool {
        let first = self.asked.get().copied().into_iter().chain(self.deadline).min();
        first.and_then(|at| now.checked_duration_since(at)) >= Some(self.grace)
    }
}

/// Makes a call when it is dropped, and so on a panic too.
pub(crate) struct OnDrop<F: FnMut()>(pub(crate) F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
