//! What the search needs to know of a game.

use crate::rules::sprouts::{Mover, key};
use crate::rules::{Flow, Sum};
use crate::solve::Monitor;
use crate::store::Writer;

/// A game in which a component's nimber is the mex of its options' nimbers.
pub(crate) trait Play: Sync {
    type Scratch: Default;

    /// Visits each option as its number, up to three components, and a nimber that is added to
    /// theirs. With `only`, it starts at the option with that number. It breaks off at a limit.
    fn options(
        &self,
        key: &[u64],
        only: Option<u64>,
        scratch: &mut Self::Scratch,
        monitor: &Monitor,
        visit: impl FnMut(u64, &Sum, u8) -> Flow,
    ) -> Flow;

    /// About how many moves the component can last, and how many options it has.
    fn size(&self, key: &[u64]) -> (u64, f32);

    /// Names the component in a record of the store.
    fn write_key(&self, key: &[u64], record: &mut Writer);
}

/// Sprouts in normal play. A component is a land.
pub(crate) struct Normal;

impl Play for Normal {
    type Scratch = Mover;

    fn options(
        &self,
        key: &[u64],
        only: Option<u64>,
        mover: &mut Mover,
        _: &Monitor,
        mut visit: impl FnMut(u64, &Sum, u8) -> Flow,
    ) -> Flow {
        mover.options_from(key, only.unwrap_or(0), |number, lands: &Sum| visit(number, lands, 0))
    }

    fn size(&self, key: &[u64]) -> (u64, f32) {
        (key::lives(key), key::options_estimate(key))
    }

    fn write_key(&self, key: &[u64], record: &mut Writer) {
        record.key(key);
    }
}
