//! Misère play as the search sees it. A sum cannot be taken apart, so it is a single component: its
//! key is a packed reduced sum, and its nimber is its misère Grundy value.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use super::catalog::Catalog;
use super::names::Names;
use super::reduced_sum::ReducedSum;
use super::reduction::Reducer;
use super::term::Atom;
use crate::engines::search::Domain;
use crate::rules::{self, Flow, Prior, RulesIndex, Sum};
use crate::runtime::monitor::{Monitor, check_key};
use crate::runtime::stop::Work;
use crate::runtime::store::{Reader, RecordError, Writer};
use crate::value::{Nimber, Play};

pub(super) struct MisereDomain<'a>(pub(super) &'a Catalog, pub(super) &'a Names);

#[derive(Default)]
pub(super) struct SumBuffers {
    whole: ReducedSum,
    option: ReducedSum,
    key: Vec<u64>,
    sum: Sum,
    rules: rules::Scratch,
    reducer: Reducer,
}

impl ReducedSum {
    /// Makes `sum` the one component that this is to the search, and returns the nimber beside it.
    /// A sum of tame parts is just its value.
    #[inline]
    fn for_search(&self, catalog: &Catalog, packed: &mut Vec<u64>, sum: &mut Sum) -> Work<Nimber> {
        sum.clear();
        if let Some(values) = self.tame_values(catalog) {
            return Ok(values.of(Play::Misere));
        }
        self.pack(packed);
        check_key(packed.len())?;
        sum.push(packed);
        Ok(self.odd.into())
    }
}

impl Domain for MisereDomain<'_> {
    type Scratch = SumBuffers;

    /// The moves in atoms are numbered first, and then those of the large parts in turn.
    fn options(
        &self,
        key: &[u64],
        numbers: Range<u64>,
        scratch: &mut SumBuffers,
        monitor: &Monitor,
        mut visit: impl FnMut(u64, &Sum, Nimber) -> Work<Flow>,
    ) -> Work<Flow> {
        let (catalog, SumBuffers { whole, option, key: packed, sum, rules, reducer }) =
            (self.0, scratch);
        whole.unpack(key);
        let mut has_ended = numbers.start == 0;
        let mut finish = |number: u64, option: &ReducedSum| {
            has_ended = false;
            let nimber = option.for_search(catalog, packed, sum)?;
            visit(number, sum, nimber)
        };

        let mut met = 0;
        let two = (whole.twos > 0).then_some((None, Atom::TWO));
        for (place, atom) in
            whole.distinct_atoms().map(|place| (Some(place), whole.atoms[place])).chain(two)
        {
            let walk = catalog.options(atom, |terms| {
                met += 1;
                if !numbers.contains(&(met - 1)) {
                    return Ok(Continue(()));
                }
                option.become_rest(whole, place, None);
                option.twos -= u32::from(place.is_none());
                terms.iter().for_each(|&term| option.add(term));
                finish(met - 1, option)
            })?;
            if walk.is_break() {
                return Ok(Break(()));
            }
        }
        let (count, mut has_more) = (whole.large.parts().count() as u64, met > numbers.end);
        for (place, (tag, large)) in (0..).zip(whole.large.tagged_parts()) {
            let [first, end] = [numbers.start, numbers.end]
                .map(|number| number.saturating_sub(met + place).div_ceil(count));
            if first == end {
                has_more = true;
                continue;
            }
            let (index, mut flow) = (RulesIndex(tag), Continue(()));
            let walk = catalog.rulesets.get(index).equal_options(
                large,
                Play::Misere,
                first,
                rules,
                |number, parts, nimber| {
                    option.become_rest(whole, None, Some(place as usize));
                    option.odd = nimber == Nimber::ONE;
                    parts.parts().try_for_each(|part| {
                        option.add_part((index, part), catalog, reducer, monitor)
                    })?;
                    flow = finish(met + number * count + place, option)?;
                    Work::Ok(if number + 1 < end { flow } else { Break(()) })
                },
            )?;
            if flow.is_break() {
                return Ok(flow);
            }
            has_more |= walk.is_break();
        }
        if has_more {
            return Ok(Break(()));
        }
        // A game without options has the value 1, just as if it had one with the value 0.
        if has_ended { visit(0, &Sum::default(), Nimber::ZERO) } else { Ok(Continue(())) }
    }

    fn orders_options(&self, key: &[u64]) -> bool {
        let mut large = ReducedSum::parts(key).2.peekable();
        large.peek().is_some()
            && large.all(|(index, _)| self.0.rulesets.get(index).orders_options())
    }

    #[allow(clippy::cast_precision_loss)]
    fn prior(&self, key: &[u64]) -> Prior {
        let (twos, atoms, large) = ReducedSum::parts(key);
        let large = large.map(|(index, key)| self.0.rulesets.get(index).prior(key));
        let twos = Prior::new(2 * u64::from(twos), 2.0 * twos.min(1) as f32);
        let parts = atoms.map(|atom| self.0.prior(atom)).chain(large);
        parts.fold(twos, Prior::plus)
    }

    fn relatives(
        &self,
        key: &[u64],
        scratch: &mut SumBuffers,
        monitor: &Monitor,
        mut visit: impl FnMut(&Sum, Nimber) -> Flow,
    ) {
        let (catalog, SumBuffers { whole, option, key: packed, sum, rules, reducer }) =
            (self.0, scratch);
        for (place, (index, large)) in ReducedSum::parts(key).2.enumerate() {
            catalog.rulesets.get(index).relatives(large, Play::Misere, rules, |parts, nimber| {
                whole.unpack(key);
                option.become_rest(whole, None, Some(place));
                option.odd = nimber == Nimber::ONE;
                let mut parts = parts.parts();
                if parts
                    .try_for_each(|part| option.add_part((index, part), catalog, reducer, monitor))
                    .is_err()
                {
                    return Break(());
                }
                let nimber = option.for_search(catalog, packed, sum);
                nimber.map_or(Break(()), |nimber| visit(sum, nimber))
            });
        }
    }

    fn is_lasting(&self, key: &[u64]) -> bool {
        ReducedSum::parts(key).2.all(|(index, _)| self.0.is_lasting(index))
    }

    fn write_key(&self, key: &[u64], record: &mut Writer) {
        write_sum(self.0, key, record);
    }

    fn write_name(&self, key: &[u64], record: &mut Writer) {
        self.1.write(self.0, key, record);
    }

    fn read_name(
        &self,
        sender: usize,
        record: &mut Reader,
        key: &mut Vec<u64>,
    ) -> Result<bool, RecordError> {
        self.1.read(sender, record, key)
    }

    fn write_definitions(&self, letter: &mut Writer) {
        self.1.write_definitions(letter);
    }

    fn read_definitions(
        &self,
        sender: usize,
        letter: &mut Reader,
        monitor: &Monitor,
    ) -> Result<(), RecordError> {
        self.1.read_definitions(self.0, sender, letter, monitor)
    }
}

/// Writes the atoms, the copies of \*2 and the large parts to a record of the store.
pub(super) fn write_sum(catalog: &Catalog, key: &[u64], record: &mut Writer) {
    let (twos, atoms, large) = ReducedSum::parts(key);
    catalog.write_atoms(atoms, record);
    let large: Vec<_> = large.collect();
    record.number(twos).number(large.len() as u64);
    large.into_iter().for_each(|(index, key)| catalog.write_part(index, key, record));
}
