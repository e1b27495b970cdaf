//! The genus of each cell, by one sweep for each of its exponents.
//!
//! The misère values beside k + 1 copies of \*2 follow from those beside k. So once a sweep repeats
//! the last but one in all cells so far, the exponents of those cells alternate for ever.

use super::frame::Frame;
use super::mexes::{Mexes, Rule};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::{Exponents, Nimber};

#[derive(Default)]
pub(super) struct Genera {
    /// The values beside 1, 2, … copies of \*2.
    pub(super) sweeps: Vec<Mexes>,
    /// How many cells have all their exponents.
    pub(super) settled: usize,
}

impl Genera {
    /// As [`Mexes::extend`]. `misere` has the misère Grundy values.
    pub(super) fn extend(
        &mut self,
        frame: &Frame,
        misere: &[u32],
        rows @ [end, _]: [usize; 2],
        monitor: &Monitor,
    ) -> Work<()> {
        let new = self.settled..end * frame.width();
        for place in 0.. {
            if place == self.sweeps.len() {
                self.sweeps.push(Mexes::default());
            }
            let (earlier, [sweep, later @ ..]) = self.sweeps.split_at_mut(place) else { break };
            let beside = |twos: usize| twos.checked_sub(1).map_or(misere, |at| &earlier[at].values);
            sweep.extend(frame, Rule::PlusTwo(beside(place)), rows, monitor)?;
            if later.is_empty()
                && place > 0
                && sweep.values[new.clone()] == beside(place - 1)[new.clone()]
            {
                break;
            }
        }
        self.settled = new.end;
        Ok(())
    }

    /// For a settled cell. A sweep that was begun for later cells may not have reached it.
    pub(super) fn exponents(&self, cell: usize, misere: &[u32]) -> Exponents {
        let mut list = Vec::with_capacity(self.sweeps.len() + 1);
        let later = self.sweeps.iter().map_while(|sweep| sweep.values.get(cell));
        list.extend([&misere[cell]].into_iter().chain(later).map(|&value| Nimber(value.into())));
        Exponents::new(list)
    }
}
