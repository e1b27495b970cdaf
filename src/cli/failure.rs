//! How a run ends badly: the message and the exit status.

use std::fmt::Display;
use std::io;
use std::time::Instant;

use super::message::tell;
use crate::rules::text::ParseError;
use crate::runtime::error::{Error, in_units};
use crate::runtime::machine::{self, address_space};
use crate::runtime::stop::{Cause, Stop};
use crate::runtime::store::StoreError;

pub(super) enum Failure {
    /// Two values differ that should not.
    Differs(String),
    /// Some values are not known. If a stop is to blame, the session names it at the end.
    Incomplete,
    /// The output is incomplete in some other way.
    Missing(String),
    /// Bad input, or a stated limit exceeded.
    Input(String),
    /// A file could not be read or written.
    File(String),
    /// Whoever read the output has had enough.
    ClosedPipe,
}

impl Failure {
    /// Shows the text around the fault, with a mark under it.
    pub(super) fn parse(place: impl Display, text: &str, error: &ParseError) -> Self {
        const CONTEXT: usize = 60;
        let skipped = error.column().saturating_sub(CONTEXT + 1);
        let shown = text.chars().skip(skipped).take(2 * CONTEXT);
        let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let width = error.column() - skipped;
        Self::Input(format!("{place}: {}\n  {shown}\n  {:>width$}", error.cause(), "^"))
    }

    pub(super) fn reading(what: impl Display, error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::OutOfMemory {
            Self::Input(format!("{what} does not fit in memory: split it, or allow more memory"))
        } else {
            Self::File(format!("cannot read {what}: {error}"))
        }
    }

    pub(super) fn writing(what: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            io::ErrorKind::InvalidInput => Self::Input(format!("cannot write {what}: {error}")),
            _ => Self::File(format!("cannot write {what}: {error}")),
        }
    }

    /// The exit status and the message.
    pub(super) fn status(&self) -> (u8, &str) {
        const UNKNOWN: &str =
            "some values are not known, and are written as ?; solve those rows to fill them in";
        match self {
            Self::ClosedPipe => (0, ""),
            Self::Differs(message) => (1, message),
            Self::Input(message) => (2, message),
            Self::Incomplete => (3, UNKNOWN),
            Self::Missing(message) => (3, message),
            Self::File(message) => (4, message),
        }
    }

    /// The failure of another rank.
    pub(super) fn of_status(status: u8, message: String) -> Self {
        match status {
            1 => Self::Differs(message),
            2 => Self::Input(message),
            3 => Self::Missing(message),
            _ => Self::File(message),
        }
    }

    /// Returns the exit status.
    pub(super) fn report(&self) -> u8 {
        let (status, message) = self.status();
        match status {
            0 => {}
            3 => tell(format_args!("error: incomplete: {message}")),
            _ => tell(format_args!("error: {message}")),
        }
        status
    }
}

/// Puts into words what has cut the work of a run short.
#[derive(Clone, Default)]
pub(super) struct Causes {
    pub(super) stop: Stop,
    pub(super) memory_limit: Option<u64>,
    /// Whether there is a store, for a command that could resume from one.
    pub(super) has_store: Option<bool>,
}

impl Causes {
    /// The name of each cause that was met, with the way to go further if there is one.
    fn met(&self) -> Vec<(String, Option<String>)> {
        let stop = &self.stop;
        let signals = [
            (Cause::Interrupt, "SIGINT (Ctrl-C)", None),
            (Cause::Termination, "SIGTERM", None),
            (Cause::Hangup, "SIGHUP", Some("start it under nohup".to_owned())),
        ];
        let signals = signals.into_iter().filter(|signal| stop.has_met(signal.0));
        let mut met: Vec<_> = signals.map(|(_, name, way)| (name.to_owned(), way)).collect();
        let is_late = stop.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if stop.has_met(Cause::Time) || is_late && met.is_empty() {
            met.push(("the time limit".into(), Some("raise --time-limit".into())));
        }
        let (memory, cap) = (machine::memory(), address_space::cap());
        let is_capped = cap.is_some_and(|cap| cap.bytes == memory);
        let size = |bytes: u64| in_units(bytes.into());
        let is_given = self.memory_limit.is_some();
        let lacks_memory = stop.has_met(Cause::Memory) && !stop.has_met(Cause::FullTable);
        if stop.has_met(Cause::FullTable) {
            let name = "the bound of 32 GiB on the table of a search";
            met.push((name.into(), Some("share it among more ranks, with --mpi".into())));
        }
        if lacks_memory && is_given {
            met.push(("the memory limit".into(), Some("raise --memory-limit".into())));
        } else if lacks_memory && !is_capped {
            let name =
                format!("the memory of this machine or its control group ({})", size(memory));
            met.push((name, Some("give the job more memory".into())));
        }
        let lacks_space =
            stop.has_met(Cause::AddressSpace) || lacks_memory && !is_given && is_capped;
        if let Some(cap) = cap.filter(|_| lacks_space) {
            let name = format!("the memory that {} allows ({})", cap.command, size(cap.bytes));
            met.push((name, Some(format!("raise {}", cap.command))));
        } else if lacks_space {
            let name = "the memory that the system gives";
            met.push((name.into(), Some("give the job more memory".into())));
        }
        if stop.has_met(Cause::LongSum) {
            let name = "the bound of about 500 on the parts of a sum with a wild part";
            met.push((name.into(), Some("use a shorter sum".into())));
        }
        met
    }

    /// Such as "the time limit".
    pub(super) fn names(&self) -> Option<String> {
        self.met().into_iter().map(|(name, _)| name).reduce(|all, name| all + " and " + &name)
    }

    /// Such as "the time limit stopped the work; to go further, raise --time-limit".
    pub(super) fn explained(&self) -> Option<String> {
        let names = self.names()?;
        let mut ways: Vec<_> = self.met().into_iter().filter_map(|(_, way)| way).collect();
        // A store carries work over a signal or a time limit. It does not lift a bound.
        let passing = [Cause::Interrupt, Cause::Termination, Cause::Hangup, Cause::Time];
        if self.stop.has_come() || passing.into_iter().any(|cause| self.stop.has_met(cause)) {
            ways.push(String::from(match self.has_store {
                Some(true) => "run it again to resume from the store",
                Some(false) => "give --store DIR so that the next run can resume",
                None => "run it again",
            }));
        }
        Some(format!("{names} stopped the work; to go further, {}", ways.join(", or ")))
    }

    /// Adds the causes to a failure that comes of unfinished work.
    pub(super) fn blame(&self, failure: Failure) -> Failure {
        match (failure, self.explained()) {
            (Failure::Incomplete, Some(why)) => Failure::Missing(why),
            (Failure::Missing(what), Some(why)) if !what.contains(&why) => {
                Failure::Missing(format!("{what}: {why}"))
            }
            (failure, _) => failure,
        }
    }
}

impl From<&StoreError> for Failure {
    fn from(error: &StoreError) -> Self {
        match error {
            StoreError::Foreign(..) => Self::Input(error.to_string()),
            StoreError::Stopped => Self::Missing(error.to_string()),
            _ => Self::File(error.to_string()),
        }
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::from(&error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped => Self::Incomplete,
            Error::Store(fault) => Self::File(fault),
            _ => Self::Input(error.to_string()),
        }
    }
}
