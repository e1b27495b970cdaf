//! The progress of a call, for a caller that looks now and then.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::runtime::monitor::Progress;

/// How far a call has come; see [`Budget::shown_on`](crate::Budget::shown_on). Any thread may
/// display it, as a line such as `solving: 81920 positions; 3 of 20 rows done`. Its clones are one
/// meter.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<Counts>);

#[derive(Debug, Default)]
struct Counts {
    /// The stage's name, its units and their total.
    stage: Mutex<Option<(String, String, Option<u64>)>>,
    done: AtomicU64,
    rows: AtomicU64,
    rows_done: AtomicU64,
}

impl Meter {
    /// A meter on which nothing has begun.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn progress(&self) -> Arc<dyn Progress> {
        Arc::clone(&self.0) as _
    }
}

impl Progress for Counts {
    fn begin(&self, stage: &str, units: &str, total: Option<u64>) {
        *self.stage.lock() = Some((stage.into(), units.into(), total));
        [&self.done, &self.rows, &self.rows_done].iter().for_each(|count| count.store(0, Relaxed));
    }

    fn advance(&self, count: u64) {
        self.done.fetch_add(count, Relaxed);
    }

    fn open_rows(&self, count: usize, _: &dyn Fn(usize) -> Option<String>) {
        self.rows.store(count as u64, Relaxed);
    }

    fn close_row(&self, _: usize) {
        self.rows_done.fetch_add(1, Relaxed);
    }
}

impl fmt::Display for Meter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { stage, done, rows, rows_done } = &*self.0;
        let [done, rows, rows_done] = [done, rows, rows_done].map(|count| count.load(Relaxed));
        match &*stage.lock() {
            None => f.write_str("starting"),
            Some((stage, units, None)) => write!(f, "{stage}: {done} {units}"),
            Some((stage, units, Some(total))) => write!(f, "{stage}: {done} of {total} {units}"),
        }?;
        if rows > 1 { write!(f, "; {rows_done} of {rows} rows done") } else { Ok(()) }
    }
}
