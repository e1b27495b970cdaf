//! A made-up network between the threads of one process.
//!
//! A rank's time is the number of options that it has made, and no rank runs ahead of another. So the
//! ranks behave as if each had a core, however few the machine has.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use super::post::{Link, Post};
use crate::runtime::memo::hash;

pub(crate) struct Network {
    seed: u64,
    /// Each parcel takes a random time below this to each rank, and so may overtake others.
    longest_delay: u64,
    ends: Mutex<Vec<End>>,
    /// By rank, the sign that it may go on.
    signs: Box<[Condvar]>,
}

#[derive(Clone, Default)]
struct End {
    time: u64,
    sent: u64,
    /// By the time of arrival, the sender and the sender's count.
    parcels: BTreeMap<(u64, usize, u64), Vec<u8>>,
}

struct Socket(Arc<Network>, usize);

impl Network {
    pub(crate) fn new(ranks: usize, seed: u64, longest_delay: u64) -> Arc<Self> {
        let (ends, signs) =
            (vec![End::default(); ranks].into(), (0..ranks).map(|_| Condvar::new()));
        Arc::new(Self { seed, longest_delay, ends, signs: signs.collect() })
    }

    /// About `room` bytes may wait on each channel of the post.
    pub(crate) fn post(self: &Arc<Self>, rank: usize, room: u64) -> Arc<Post> {
        let link = Box::new(Socket(Arc::clone(self), rank));
        let mut post = Post::new(rank, self.signs.len(), link, room);
        post.seed += self.seed << 32;
        post.into()
    }

    /// The others no longer wait for this rank.
    pub(crate) fn leave(&self, rank: usize) {
        self.advance(rank, u64::MAX);
    }

    /// Waits until no other rank is behind this time.
    fn advance(&self, rank: usize, time: u64) {
        let mut ends = self.ends.lock();
        ends[rank].time = time;
        let earliest = |ends: &[End]| ends.iter().map(|end| end.time).min();
        let now = earliest(&ends);
        let due = ends.iter().zip(&self.signs).filter(|(end, _)| Some(end.time) == now);
        due.for_each(|(_, sign)| _ = sign.notify_all());
        while time < u64::MAX && earliest(&ends) < Some(time) {
            self.signs[rank].wait(&mut ends);
        }
    }
}

impl Link for Socket {
    fn send(&mut self, parcel: Vec<u8>) {
        let Self(ref network, sender) = *self;
        let mut ends = network.ends.lock();
        ends[sender].sent += 1;
        let End { time, sent, .. } = ends[sender];
        for (rank, end) in ends.iter_mut().enumerate().filter(|&(rank, _)| rank != sender) {
            let chance = hash(&[network.seed, sender as u64, rank as u64, sent]);
            let delay = u64::from(chance) % network.longest_delay.max(1);
            end.parcels.insert((time + delay, sender, sent), parcel.clone());
        }
    }

    fn receive(&mut self) -> Vec<(usize, Vec<u8>)> {
        let End { time, parcels, .. } = &mut self.0.ends.lock()[self.1];
        let later = parcels.split_off(&(time.saturating_add(1), 0, 0));
        let arrived = std::mem::replace(parcels, later).into_iter();
        arrived.map(|((_, sender, _), parcel)| (sender, parcel)).collect()
    }

    fn keep_pace(&mut self, options: u64) {
        self.0.advance(self.1, options);
    }
}
