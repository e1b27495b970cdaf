//! The search state of a component. None of it is proved, and all of it may be dropped.
//!
//! Most components are searched for one nimber, and never again. So a node is freed as soon as it
//! has no open couple, and serves the next component. A thread that still has its number may then read
//! another's proof numbers, which can mislead only the order of the search.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};

use parking_lot::{Mutex, RwLock};

use super::numbers::{Guess, ProofNumbers};
use crate::runtime::machine::Forecast;
use crate::runtime::memo::Entry;
use crate::value::Nimber;

/// The nimbers that have proof numbers of their own. Larger nimbers share these places, which can
/// mislead only the order of the search.
const PLACES: usize = 16;
/// The free nodes that a thread takes or hands back at a time.
const HANDFUL: usize = 64;

#[derive(Default)]
pub(super) struct SearchNode {
    /// A thread that searches below the node holds this for reading, so that it is not freed.
    pub(super) tenant: RwLock<Tenant>,
    /// How many threads do so, and how many other ranks.
    pub(super) busy: AtomicU32,
    /// Whether one has done so since the sweep last came by.
    pub(super) is_recent: AtomicBool,
    /// The options that have been made below its open couples, if the job has ranks.
    pub(super) work: AtomicU32,
    /// For each nimber, its proof numbers; 0 before the first visit, and once it is settled.
    numbers: [AtomicU32; PLACES],
}

/// The component that a node serves, or `Entry::NONE`.
#[derive(Default)]
pub(super) struct Tenant {
    pub(super) component: Entry,
    pub(super) choices: OnceLock<Box<Choices>>,
}

impl Tenant {
    /// The batches that have been listed.
    pub(super) fn batches(&self) -> impl Iterator<Item = &Choices> {
        std::iter::successors(self.choices.get(), |batch| batch.next.get()).map(|batch| &**batch)
    }
}

impl SearchNode {
    #[inline]
    pub(super) fn numbers(&self, nimber: Nimber) -> Option<ProofNumbers> {
        let packed = self.numbers[nimber.0 as usize % PLACES].load(Relaxed);
        (packed != 0).then(|| ProofNumbers::unpacked(packed))
    }

    pub(super) fn set_numbers(&self, nimber: Nimber, numbers: Option<ProofNumbers>) {
        self.numbers[nimber.0 as usize % PLACES]
            .store(numbers.map_or(0, ProofNumbers::packed), Relaxed);
    }

    /// The nimbers that have proof numbers, modulo 16.
    pub(super) fn visited(&self) -> impl Iterator<Item = Nimber> {
        Nimber(PLACES as u64).lower().filter(|&nimber| self.numbers(nimber).is_some())
    }
}

/// All nodes of a search, by number.
#[derive(Default)]
pub(super) struct Nodes {
    pub(super) list: boxcar::Vec<SearchNode>,
    /// The next bucket of the list, once it is nearly due.
    forecast: Forecast,
    free: Mutex<Vec<usize>>,
    /// The next node that the sweep comes to.
    hand: AtomicUsize,
}

impl Nodes {
    /// The number of a node that now serves the component. `spare` has a thread's own free nodes.
    pub(super) fn take(&self, component: Entry, spare: &mut Vec<usize>) -> usize {
        if spare.is_empty() {
            let mut free = self.free.lock();
            let rest = free.len().saturating_sub(HANDFUL);
            spare.extend(free.drain(rest..));
        }
        let number = spare.pop().unwrap_or_else(|| {
            let fresh = self.list.push(SearchNode::default());
            self.forecast.grow(&self.list, fresh);
            fresh
        });
        let node = &self.list[number];
        node.numbers.iter().for_each(|numbers| numbers.store(0, Relaxed));
        node.work.store(0, Relaxed);
        node.tenant.write().component = component;
        number
    }

    /// Takes back a node that serves no component.
    pub(super) fn give_back(&self, number: usize, spare: &mut Vec<usize>) {
        spare.push(number);
        if spare.len() >= 2 * HANDFUL {
            self.free.lock().extend(spare.drain(..HANDFUL));
        }
    }

    pub(super) fn give_all_back(&self, spare: &mut Vec<usize>) {
        if !spare.is_empty() {
            self.free.lock().append(spare);
        }
    }

    /// The next `count` nodes of a sweep that goes round and round, less those that have been visited
    /// since it last came by.
    pub(super) fn idle(&self, count: usize) -> impl Iterator<Item = usize> {
        let (first, all) = (self.hand.fetch_add(count, Relaxed), self.list.count());
        if first + count >= all {
            self.hand.store(0, Relaxed);
        }
        let is_idle = |node: &SearchNode| !node.is_recent.swap(false, Relaxed);
        (first..all.min(first + count))
            .filter(move |&number| self.list.get(number).is_some_and(is_idle))
    }
}

/// One *batch* of a component's options, less those that were settled when it was listed.
pub(super) struct Choices {
    pub(super) list: Box<[Choice]>,
    /// The other open parts of each choice in turn, smallest first.
    pub(super) sides: Box<[(Entry, Guess)]>,
    /// The number at which the next batch begins, unless this is the last.
    pub(super) end: Option<u32>,
    pub(super) next: OnceLock<Box<Self>>,
}

impl Choices {
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.list[..]) + size_of_val(&self.sides[..])
    }
}

/// An option, as a nimber and the parts whose nimbers were not known.
pub(super) struct Choice {
    /// The entry of the largest part, or 0 while that is not in the table. Most options are never
    /// visited, so they are kept only as a hash and a number, and made again if need be.
    pub(super) main: AtomicU32,
    pub(super) hash: u32,
    pub(super) number: u32,
    /// The place of the largest part among the option's parts.
    pub(super) place: u32,
    pub(super) nimber: u32,
    pub(super) sides: u32,
    pub(super) guess: Guess,
}

// Choices are the bulk of a search's memory.
const _: () = assert!(size_of::<Choice>() == 36);
