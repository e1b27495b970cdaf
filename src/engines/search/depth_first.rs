//! Settles a small couple by plain depth-first search.
//!
//! Proof numbers cost a node for each component and a look at all its moves at each visit. In a short
//! game with few options that is more than they save. Here the options are made once, and tried from
//! the smallest, and nothing is kept but what is proved.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use super::domain::Domain;
use super::facts::{Proved, WORD};
use super::news::{News, State};
use super::shared::Search;
use crate::engines::exchange::class;
use crate::rules::Prior;
use crate::runtime::machine::deeper;
use crate::runtime::memo::Entry;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::Nimber;

/// The options that are made between two looks at the monitor.
const STRIDE: u64 = 4096;
/// What each nimber below the wanted one adds to an option's size, when the options are ordered.
const PER_NIMBER: f32 = 0.3;
/// The share of its second part that counts towards an option's size.
const SECOND_PART: f32 = 0.2;

/// Whether a component is short and narrow enough to be settled here. A ruleset that orders its
/// options, as Sprouts does, keeps the proof numbers at every size.
pub(super) fn is_small(prior: Prior) -> bool {
    prior.moves <= 11 && prior.options <= 100.0
}

/// A part of an option whose nimber is not known.
#[derive(Clone)]
struct OpenPart {
    words: Range<u32>,
    size: f32,
}

/// An option that may yet have the wanted nimber.
#[derive(Clone)]
struct OpenOption {
    parts: Range<u32>,
    /// What its open parts must add up to.
    wanted: Nimber,
    /// The options of a couple are tried in rising order of this number.
    order: f32,
}

/// One thread's stacks of open options and their parts. Each couple on the way down has a stretch
/// of each stack.
#[derive(Default)]
pub(super) struct OpenStacks {
    words: Vec<u64>,
    parts: Vec<OpenPart>,
    options: Vec<OpenOption>,
    next_look: u64,
}

pub(super) struct Descent<'a, D: Domain> {
    pub(super) search: &'a Search,
    pub(super) domain: &'a D,
    pub(super) monitor: &'a Monitor,
    pub(super) stacks: &'a mut OpenStacks,
    pub(super) scratch: &'a mut D::Scratch,
    pub(super) key: &'a mut Vec<u64>,
    /// Options made so far.
    pub(super) work: &'a mut u64,
    /// What other ranks are to hear.
    pub(super) news: &'a mut Vec<News>,
}

impl<D: Domain> Descent<'_, D> {
    pub(super) fn settle(&mut self, component: Entry, nimber: Nimber) -> Work<()> {
        let OpenStacks { words, parts, options, next_look } = self.stacks;
        words.clear();
        parts.clear();
        options.clear();
        *next_look = *self.work + STRIDE;
        self.has(component, nimber).map(drop)
    }

    fn has(&mut self, component: Entry, nimber: Nimber) -> Work<bool> {
        if let Some(has) = self.search.has(component, self.search.facts(component), nimber) {
            return Ok(has);
        }
        self.search.table.read_key(component, self.key);
        if let Some(has) =
            self.domain.ask_another(self.key, nimber, self.scratch, self.monitor).transpose()?
        {
            self.search
                .learn(component, if has { Proved::Is(nimber) } else { Proved::is_not(nimber) });
            return Ok(has);
        }
        let OpenStacks { words, parts, options, .. } = &*self.stacks;
        let (tops, start) = ((words.len(), parts.len(), options.len()), *self.work);
        let has = self.list(component, nimber)?
            && deeper(|| self.rule_out_moves(component, nimber, tops.2))?;
        self.stacks.words.truncate(tops.0);
        self.stacks.parts.truncate(tops.1);
        self.stacks.options.truncate(tops.2);
        let work = *self.work - start;
        if self.search.exchange.as_ref().is_some_and(|exchange| exchange.sends(work)) {
            self.news.push(News { component, nimber, state: State::Settled(class(work)) });
        }
        // A turn ends only after something has been proved, so that the next one gets further.
        if *self.work >= self.stacks.next_look {
            self.stacks.next_look = *self.work + STRIDE;
            self.monitor.check()?;
        }
        Ok(has)
    }

    fn record(&mut self, component: Entry, proved: Proved) {
        self.search.record(self.domain, component, proved, self.key);
    }

    /// Puts the open options on the stack, of the component whose key is at hand. Returns false at once
    /// if an option is known to have the `wanted` nimber.
    fn list(&mut self, component: Entry, wanted: Nimber) -> Work<bool> {
        let Self { search, domain, monitor, scratch, key, work, stacks, .. } = self;
        let OpenStacks { words, parts, options, .. } = stacks;
        let (mut settled, first) = (0, options.len());
        let walk =
            domain.options(key, 0..u64::MAX, scratch, monitor, |_, option, mut nimber| {
                **work += 1;
                if work.is_multiple_of(STRIDE) {
                    monitor.check_limits(size_of_val(&options[..]) + size_of_val(&words[..]))?;
                }
                let (start, mut last) = (parts.len(), None);
                for part in option.parts() {
                    let found = search.table.find(part).map(|entry| (entry, search.facts(entry)));
                    let known = found
                        .map_or_else(|| domain.known_nimber(part), |(_, facts)| facts.nimber());
                    if let Some(known) = known {
                        nimber += known;
                    } else {
                        let from = words.len() as u32;
                        part.iter().for_each(|&word| words.push(word));
                        parts.push(OpenPart { words: from..words.len() as u32, size: 0.0 });
                        last = found;
                    }
                }
                let rest = wanted + nimber;
                match (parts.len() - start, last) {
                    (0, _) => {
                        settled |= u64::from(nimber.0 < WORD) << (nimber.0 % WORD);
                        return Ok(if nimber == wanted { Break(()) } else { Continue(()) });
                    }
                    (1, Some((entry, facts))) if search.has(entry, facts, rest).is_some() => {
                        return Ok(Continue(()));
                    }
                    _ => {}
                }
                let order = PER_NIMBER * f32::from(rest.0.min(4) as u8);
                options.push(OpenOption {
                    parts: start as u32..parts.len() as u32,
                    wanted: rest,
                    order,
                });
                Ok(Continue(()))
            })?;
        if walk.is_continue() {
            for OpenOption { parts: open, order, .. } in &mut options[first..] {
                let open = &mut parts[range(open)];
                open.iter_mut()
                    .for_each(|part| part.size = domain.prior(&words[range(&part.words)]).options);
                open.sort_unstable_by(|a, b| b.size.total_cmp(&a.size));
                *order += open[0].size + open.get(1).map_or(0.0, |next| SECOND_PART * next.size);
            }
            options[first..].sort_unstable_by(|a, b| a.order.total_cmp(&b.order));
        }
        self.record(component, Proved::IsNot { word: 0, bits: settled });
        if walk.is_break() && wanted.0 >= WORD {
            self.record(component, Proved::is_not(wanted));
        }
        Ok(walk.is_continue())
    }

    /// Whether no option from `first` on has the nimber, and the component has no lower one.
    fn rule_out_moves(&mut self, component: Entry, nimber: Nimber, first: usize) -> Work<bool> {
        for place in first..self.stacks.options.len() {
            let OpenOption { parts, mut wanted, .. } = self.stacks.options[place].clone();
            for side in range(&parts).skip(1).rev() {
                let side = self.entry(side);
                wanted += self.nimber(side)?;
            }
            let main = self.entry(parts.start as usize);
            if self.has(main, wanted)? {
                self.record(component, Proved::is_not(nimber));
                return Ok(false);
            }
        }
        for lower in nimber.lower() {
            if self.has(component, lower)? {
                return Ok(false);
            }
        }
        self.record(component, Proved::Is(nimber));
        Ok(true)
    }

    fn nimber(&mut self, component: Entry) -> Work<Nimber> {
        loop {
            let least = self.search.least_possible(component, self.search.facts(component));
            if self.has(component, least)? {
                return Ok(least);
            }
        }
    }

    fn entry(&self, part: usize) -> Entry {
        self.search.table.insert(&self.stacks.words[range(&self.stacks.parts[part].words)]).0
    }
}

fn range(places: &Range<u32>) -> Range<usize> {
    places.start as usize..places.end as usize
}
