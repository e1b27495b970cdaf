//! How an engine tells the outside what it is doing.

/// Receives progress events from any thread.
pub(crate) trait Progress: Send + Sync {
    /// A new stage begins; it counts `units`, up to `total` if that is known.
    fn begin(&self, stage: &str, units: &str, total: Option<u64>);
    fn advance(&self, count: u64);
}

#[derive(Default)]
pub(crate) struct Monitor {
    pub(crate) progress: Option<Box<dyn Progress>>,
}

impl Monitor {
    /// For a part of the work whose progress is counted as a whole.
    #[allow(clippy::unused_self)]
    pub(crate) fn silent(&self) -> Self {
        Self::default()
    }

    pub(crate) fn begin(&self, stage: &str, units: &str, total: Option<u64>) {
        if let Some(progress) = &self.progress {
            progress.begin(stage, units, total);
        }
    }

    pub(crate) fn advance(&self, count: u64) {
        if let Some(progress) = &self.progress {
            progress.advance(count);
        }
    }
}
