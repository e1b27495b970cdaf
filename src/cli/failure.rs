//! How a run ends badly: the message and the exit status.

use std::fmt::Display;
use std::io;

use crate::store::StoreError;
use crate::{Error, ParseError};

pub(super) enum Failure {
    /// Two values differ that should not.
    Differs(String),
    /// A limit or a signal stopped the work.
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
        Self::File(format!("cannot read {what}: {error}"))
    }

    pub(super) fn writing(what: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::File(format!("cannot write {what}: {error}")),
        }
    }

    /// Returns the exit status.
    pub(super) fn report(&self) -> u8 {
        let (status, kind, message) = match self {
            Self::Differs(message) => (1, "", message.as_str()),
            Self::Input(message) => (2, "", message.as_str()),
            Self::Incomplete => (
                3,
                "incomplete: ",
                "a limit or a signal stopped the work before every value was known",
            ),
            Self::Missing(message) => (3, "incomplete: ", message.as_str()),
            Self::File(message) => (4, "", message.as_str()),
            Self::ClosedPipe => return 0,
        };
        super::tell(format_args!("error: {kind}{message}"));
        status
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
        if matches!(error, Error::Stopped) {
            Self::Incomplete
        } else {
            Self::Input(error.to_string())
        }
    }
}
