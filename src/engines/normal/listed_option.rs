//! An option with a given Grundy value, for a heap whose options can be tried in turn.

use std::ops::ControlFlow::{Break, Continue};

use super::oracle::Oracle;
use crate::heaps::sequence::Reach;
use crate::rules::heap::HeapGame;
use crate::runtime::stop::Work;

impl Oracle<'_> {
    /// The first option that has the value `wanted`.
    pub(super) fn listed_option(
        &self,
        game: &HeapGame,
        size: u64,
        wanted: u64,
    ) -> Work<Option<Vec<usize>>> {
        let monitor = self.monitor;
        let sequence =
            self.known.sequences.reach(game, Reach::Value(size), monitor, |sequence| sequence)?;
        let (mut found, mut tried) = (None, 0_u64);
        _ = game.try_options(size as usize, |left| {
            tried += 1;
            if tried.is_multiple_of(4096) {
                monitor.check_limits(0)?;
            }
            let grundy =
                left.iter().try_fold(0, |all, &heap| Some(all ^ sequence.grundy(heap as u64)?));
            found = (grundy == Some(wanted)).then(|| left.to_vec());
            Work::Ok(if found.is_some() { Break(()) } else { Continue(()) })
        })?;
        Ok(found)
    }
}
