//! Messages to the user.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_SILENT: AtomicBool = AtomicBool::new(false);

/// For the ranks that would only repeat what rank 0 says.
pub(super) fn keep_silent(is_silent: bool) {
    IS_SILENT.store(is_silent, Relaxed);
}

/// Writes a line to standard error, which may be closed. A message may quote a file, whose control
/// characters a terminal would obey.
pub(super) fn tell(message: impl Display) {
    if IS_SILENT.load(Relaxed) {
        return;
    }
    let message = message.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    _ = io::stderr().write_all((message + "\n").as_bytes());
}
