//! Lists the options of a component, in the form that the search keeps them.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::domain::{Domain, options_changed};
use super::facts::{Proved, WORD};
use super::guess::{guess, hints};
use super::node::{Choice, Choices};
use super::numbers::Guess;
use super::shared::Search;
use crate::runtime::memo::{Entry, hash};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::{Stopped, Work};
use crate::value::Nimber;

/// Each later batch has about as many options as all before it.
const FIRST_BATCH: u64 = 9;

/// One thread's buffers for listing options.
pub(super) struct Expander<S> {
    pub(super) scratch: S,
    pub(super) key: Vec<u64>,
    /// Each choice with the places of its largest part in `keys`, and of its others in `sides`.
    choices: Vec<(Choice, Range<u32>, u32)>,
    keys: Vec<u64>,
    sides: Vec<Entry>,
    /// The open parts of one option: the size, the place among all parts, and the entry if any.
    open: Vec<(u64, u32, Entry)>,
    /// The nimbers of the settled options, from 32 on.
    large: Vec<Nimber>,
    /// Options made so far.
    pub(super) work: u64,
}

impl<S> Expander<S> {
    pub(super) fn new(scratch: S) -> Self {
        let (key, choices, keys, sides, open, large, work) = Default::default();
        Self { scratch, key, choices, keys, sides, open, large, work }
    }

    /// The batch that begins with the option `first`, less the options that are settled. A settled
    /// option rules out its nimber for the component. If that is the `wanted` nimber, the other
    /// options are not made, and the result is `None`.
    pub(super) fn expand(
        &mut self,
        (search, domain): (&Search, &impl Domain<Scratch = S>),
        component: Entry,
        (first, wanted): (u32, Nimber),
        monitor: &Monitor,
    ) -> Work<Option<Choices>> {
        let Self { scratch, key, choices, keys, sides, open, large, work } = self;
        search.table.read_key(component, key);
        choices.clear();
        keys.clear();
        sides.clear();
        large.clear();
        let mut small = 0;
        let end = u32::try_from(2 * u64::from(first) + FIRST_BATCH).ok();
        let is_ordered = domain.orders_options(key);
        let end = end.filter(|_| is_ordered);
        let (numbers, mut is_won) = (first.into()..end.map_or(u64::MAX, u64::from), false);
        let walk = domain.options(key, numbers, scratch, monitor, |number, option, mut nimber| {
            *work += 1;
            if work.is_multiple_of(4096) && choices.len() + large.len() >= 1024 {
                monitor.check_room(size_of_val(&choices[..]) + size_of_val(&keys[..]))?;
            } else if work.is_multiple_of(4096) {
                monitor.check_time()?;
            }
            open.clear();
            let mut main = &[][..];
            for (place, part) in (0..).zip(option.parts()) {
                let entry = search.table.find(part);
                let known = match entry {
                    Some(entry) => search.facts(entry).nimber(),
                    None => domain.known_nimber(part),
                };
                if let Some(known) = known {
                    nimber += known;
                } else {
                    open.push((0, place, entry.unwrap_or(Entry::NONE)));
                    main = part;
                }
            }
            let first_side = sides.len() as u32;
            if open.len() > 1 {
                let parts: smallvec::SmallVec<[_; 4]> = option.parts().collect();
                open.iter_mut()
                    .for_each(|part| part.0 = domain.prior(parts[part.1 as usize]).moves);
                open.sort_unstable();
                let smaller = open[..open.len() - 1].iter().map(|part| parts[part.1 as usize]);
                sides.extend(smaller.map(|part| search.table.insert(part).0));
                main = parts[open[open.len() - 1].1 as usize];
            }
            let Some(&(_, place, entry)) = open.last() else {
                if nimber.0 < WORD {
                    small |= 1 << nimber.0;
                } else {
                    large.push(nimber);
                }
                is_won = nimber == wanted;
                return Ok(if is_won { Break(()) } else { Continue(()) });
            };
            let choice = Choice {
                main: AtomicU32::new(entry.0),
                hash: hash(main),
                number: u32::try_from(number).map_err(|_| Stopped::Memory)?,
                place,
                nimber: nimber.0 as u32,
                sides: open.len() as u32 - 1,
                guess: Guess::default(),
            };
            let start = keys.len() as u32;
            keys.extend_from_slice(main);
            let end = u32::try_from(keys.len()).map_err(|_| Stopped::Memory)?;
            choices.push((choice, start..end, first_side));
            Ok(Continue(()))
        });
        search.record(domain, component, Proved::IsNot { word: 0, bits: small }, key);
        large.sort_unstable();
        for alike in large.chunk_by(|a, b| a.0 / WORD == b.0 / WORD) {
            let bits = alike.iter().fold(0, |bits, nimber| bits | 1 << (nimber.0 % WORD));
            search.record(domain, component, Proved::IsNot { word: alike[0].0 / WORD, bits }, key);
        }
        let end = walk?.break_value().and(end);
        if is_won {
            return Ok(None);
        }
        let mut batch = Choices { end, ..self.distinct_choices((search, domain), monitor) };
        for choice in batch.list.iter_mut().filter(|_| is_ordered) {
            choice.guess = choice.guess.at_place(choice.number);
        }
        Ok(Some(batch))
    }

    fn distinct_choices(
        &mut self,
        (search, domain): (&Search, &impl Domain<Scratch = S>),
        monitor: &Monitor,
    ) -> Choices {
        let Self { choices, keys, sides, scratch, key: side_key, .. } = self;
        let key = |range: &Range<u32>| &keys[range.start as usize..range.end as usize];
        let sides_of =
            |choice: &Choice, first: u32| &sides[first as usize..][..choice.sides as usize];
        choices.sort_unstable_by(|(a, _, i), (b, _, j)| {
            let order = (a.hash, a.nimber).cmp(&(b.hash, b.nimber));
            order.then_with(|| (sides_of(a, *i), a.number).cmp(&(sides_of(b, *j), b.number)))
        });
        choices.dedup_by(|(a, a_key, i), (b, b_key, j)| {
            (a.hash, a.nimber) == (b.hash, b.nimber)
                && sides_of(a, *i) == sides_of(b, *j)
                && key(a_key) == key(b_key)
        });
        let sides = choices.iter().flat_map(|(choice, _, at)| sides_of(choice, *at)).map(|&side| {
            search.table.read_key(side, side_key);
            (side, guess((search, domain), side_key, scratch, monitor))
        });
        let sides = sides.collect();
        let guessed = |(choice, main, _): (Choice, Range<u32>, u32)| Choice {
            guess: guess((search, domain), key(&main), scratch, monitor),
            ..choice
        };
        Choices {
            list: choices.drain(..).map(guessed).collect(),
            sides,
            end: None,
            next: OnceLock::new(),
        }
    }

    /// Makes a choice of `component` again, and puts its largest part into the table.
    #[inline(never)]
    pub(super) fn resolve(
        &mut self,
        (search, domain): (&Search, &impl Domain<Scratch = S>),
        component: Entry,
        choice: &Choice,
        monitor: &Monitor,
    ) -> Work<Entry> {
        search.table.read_key(component, &mut self.key);
        self.work += 2;
        let (mut entry, only) = (None, u64::from(choice.number));
        _ = domain.options(
            &self.key,
            only..only + 1,
            &mut self.scratch,
            monitor,
            |_, option, _| {
                let main = option.parts().nth(choice.place as usize);
                let main = main.filter(|main| hash(main) == choice.hash);
                entry = main.map(|main| search.table.insert(main).0);
                Ok(Break(()))
            },
        )?;
        let entry = entry.ok_or_else(options_changed)?;
        choice.main.store(entry.0, Relaxed);
        Ok(entry)
    }

    pub(super) fn hints(
        &mut self,
        (search, domain): (&Search, &impl Domain<Scratch = S>),
        component: Entry,
        monitor: &Monitor,
    ) -> u16 {
        search.table.read_key(component, &mut self.key);
        hints((search, domain), &self.key, &mut self.scratch, monitor)
    }

    pub(super) fn guess(
        &mut self,
        (search, domain): (&Search, &impl Domain<Scratch = S>),
        component: Entry,
        monitor: &Monitor,
    ) -> Guess {
        search.table.read_key(component, &mut self.key);
        guess((search, domain), &self.key, &mut self.scratch, monitor)
    }
}
