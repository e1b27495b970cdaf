//! The Grundy values of the heaps of an octal game, by the quadratic recurrence.

use super::Monitor;
use crate::error::Error;
use crate::rules::octal::Octal;
use crate::rules::{Ruleset, Sum};
use crate::value::Mex;

const MAX_HEAP: u64 = 10_000_000;

/// The values of the heaps from 0 to `max`.
pub(crate) fn grundy_values(game: &Octal, max: u64, monitor: &Monitor) -> Result<Vec<u32>, Error> {
    if max > MAX_HEAP {
        return Err(Error::Limit(format!(
            "a heap may have at most {MAX_HEAP} counters, not {max}"
        )));
    }
    monitor.begin("solving", "heaps", Some(max + 1));
    let mut values: Vec<u32> = Vec::new();
    let mut scratch = Sum::default();
    for heap in 0..=max {
        let mut mex = Mex::default();
        game.options(&[heap], &mut scratch, |option| {
            mex.insert(option.parts().fold(0, |sum, part| sum ^ values[part[0] as usize]).into());
        });
        values.push(mex.finish() as u32);
        monitor.advance(1);
    }
    Ok(values)
}
