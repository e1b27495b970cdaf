//! The end of a whole run: a signal, its time limit or a fault.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Shared by all that must obey it. Once it has come, the process is about to exit.
#[derive(Clone, Default)]
pub(crate) struct Stop {
    asked: Arc<OnceLock<Instant>>,
    pub(crate) deadline: Option<Instant>,
    grace: Duration,
}

impl Stop {
    pub(crate) fn after(limit: Option<Duration>) -> Self {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { deadline, ..Self::default() }
    }

    /// The same stop, so much later: for work that saves what is known.
    pub(crate) fn with_grace(&self, grace: Duration) -> Self {
        Self { grace, ..self.clone() }
    }

    pub(crate) fn ask(&self) {
        self.asked.get_or_init(Instant::now);
    }

    #[inline]
    pub(crate) fn has_come(&self) -> bool {
        let first = self.asked.get().copied().into_iter().chain(self.deadline).min();
        first.and_then(|at| Instant::now().checked_duration_since(at)) >= Some(self.grace)
    }
}
