//! One rank's letters to and from the others.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::runtime::store::{Reader, Writer};

/// Carries parcels whole, but with any delay and in any order.
pub(crate) trait Link: Send {
    /// Sends the parcel to every other rank, and does not wait for them.
    fn send(&mut self, parcel: Vec<u8>);

    /// The parcels that have arrived, each with the rank that sent it.
    fn receive(&mut self) -> Vec<(usize, Vec<u8>)>;

    /// Whether some parcel has yet to leave this rank.
    fn is_sending(&mut self) -> bool {
        false
    }

    /// Learns how many options the rank has made, which is the clock of a made-up network.
    fn keep_pace(&mut self, _options: u64) {}
}

pub(crate) struct Post {
    pub(crate) rank: usize,
    pub(crate) ranks: usize,
    /// It makes this rank prefer other moves than the rest do.
    pub(crate) seed: u64,
    /// The options that the rank's searches have made, and the bytes that it has sent to each other.
    pub(crate) options: AtomicU64,
    pub(crate) bytes: AtomicU64,
    /// The link, and the number of the next parcel.
    link: Mutex<(Box<dyn Link>, u64)>,
    /// By sender.
    inboxes: Box<[Mutex<Inbox>]>,
    /// The most bytes of one sender that wait on one channel.
    most_waiting: usize,
}

#[derive(Default)]
struct Inbox {
    /// The number of the next parcel, and the parcels that have overtaken it.
    next: u64,
    early: BTreeMap<u64, Vec<u8>>,
    /// By channel, the letters in the order of their sending, and their bytes.
    waiting: FxHashMap<Box<str>, (VecDeque<Vec<u8>>, usize)>,
}

impl Post {
    /// About `room` bytes may wait on each channel. Past that the oldest letters are dropped, since a
    /// search that is not running never asks for its own.
    pub(crate) fn new(rank: usize, ranks: usize, link: Box<dyn Link>, room: u64) -> Self {
        const LEAST_WAITING: usize = 1 << 16;
        let inboxes = (0..ranks).map(|_| Mutex::default()).collect();
        let most_waiting = ((room / ranks as u64) as usize).max(LEAST_WAITING);
        let (link, (options, bytes)) = (Mutex::new((link, 0)), Default::default());
        Self { rank, ranks, seed: rank as u64, options, bytes, link, inboxes, most_waiting }
    }

    pub(crate) fn send(&self, channel: &str, letter: &Writer) {
        let (link, number) = &mut *self.link.lock();
        let mut parcel = Writer::default();
        parcel.number(*number).text(channel).rest(&letter.written());
        let parcel = parcel.into_bytes();
        *number += 1;
        self.bytes.fetch_add(parcel.len() as u64, Relaxed);
        link.keep_pace(self.options.load(Relaxed));
        link.send(parcel);
    }

    /// Sorts the parcels that have arrived, unless another thread is at the link.
    pub(crate) fn collect(&self) {
        let Some(mut held) = self.link.try_lock() else { return };
        held.0.keep_pace(self.options.load(Relaxed));
        for (sender, parcel) in held.0.receive() {
            self.inboxes[sender].lock().add(parcel, self.most_waiting);
        }
    }

    /// The next letter that has been collected from this sender.
    pub(crate) fn take(&self, channel: &str, sender: usize) -> Option<Vec<u8>> {
        let inbox = &mut *self.inboxes[sender].lock();
        let (letters, bytes) = inbox.waiting.get_mut(channel)?;
        letters.pop_front().inspect(|letter| *bytes -= letter.len())
    }

    /// How many letters have been collected from this sender, on all channels.
    pub(crate) fn heard(&self, sender: usize) -> u64 {
        self.inboxes[sender].lock().next
    }

    pub(crate) fn is_sending(&self) -> bool {
        self.link.lock().0.is_sending()
    }

    pub(crate) fn others(&self) -> impl Iterator<Item = usize> {
        (self.rank + 1..self.ranks).chain(0..self.rank)
    }
}

impl Inbox {
    fn add(&mut self, parcel: Vec<u8>, most_waiting: usize) {
        let Ok(number) = Reader::of(&parcel).number() else { return };
        self.early.insert(number, parcel);
        while let Some(parcel) = self.early.remove(&self.next) {
            self.next += 1;
            let mut letter = Reader::of(&parcel);
            let Ok(channel) = letter.number::<u64>().and_then(|_| letter.text()) else { continue };
            let (letters, bytes) = self.waiting.entry(channel.into()).or_default();
            while *bytes > most_waiting {
                *bytes -= letters.pop_front().map_or(0, |oldest| oldest.len());
            }
            *bytes += letter.as_bytes().len();
            letters.push_back(letter.as_bytes().into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Inbox, Writer};

    fn parcel(number: u64, channel: &str) -> Vec<u8> {
        let mut parcel = Writer::default();
        parcel.number(number).text(channel).number(number);
        parcel.into_bytes()
    }

    fn waiting(inbox: &Inbox, channel: &str) -> Vec<u8> {
        inbox.waiting.get(channel).map_or_else(Vec::new, |at| Vec::from(at.0.clone()).concat())
    }

    #[test]
    fn a_letter_waits_for_those_that_were_sent_before_it() {
        let mut inbox = Inbox::default();
        for (number, channel) in [(3, "a"), (1, "b"), (2, "a")] {
            inbox.add(parcel(number, channel), 100);
        }
        assert!(inbox.waiting.is_empty());
        inbox.add(parcel(0, "a"), 100);
        assert_eq!([waiting(&inbox, "a"), waiting(&inbox, "b")], [vec![0, 2, 3], vec![1]]);
    }

    #[test]
    fn a_channel_that_nobody_reads_keeps_only_its_last_letters() {
        let mut inbox = Inbox::default();
        inbox.add(parcel(0, "b"), 2);
        (1..10).for_each(|number| inbox.add(parcel(number, "a"), 2));
        assert_eq!([waiting(&inbox, "a"), waiting(&inbox, "b")], [vec![7, 8, 9], vec![0]]);
    }
}
