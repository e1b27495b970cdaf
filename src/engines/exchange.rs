//! What one search tells the same search on the other ranks of a job, and what it hears from them.
//!
//! Every rank searches the root. In each *round* it sends the facts that were dear to prove, and the
//! *paths* of couples that its threads are on. A rank avoids the paths of lower ranks as it does those of
//! its own threads, and it weighs each move by a little noise of its own. So the ranks steer apart, and
//! no rank ever waits for another.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::runtime::error::Error;
use crate::runtime::machine::pool_threads;
use crate::runtime::memo::hash;
use crate::runtime::monitor::Monitor;
use crate::runtime::ranks::Post;
use crate::runtime::stop::Work;
use crate::runtime::store::{Reader, RecordError, Writer};

/// A round lasts this part of the search so far, but from one to `LONGEST_ROUND` strides of each thread.
const ROUNDS: u64 = 1024;
const LONGEST_ROUND: u64 = 64;

/// A search's measures of work, in its own options.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// What a thread makes between two looks at the post.
    pub(super) stride: u64,
    /// What a fact must have cost, for each five ranks, in order to be sent.
    pub(super) fact: u64,
}

/// `T` is what the search says about one couple.
pub(super) struct Exchange<T> {
    post: Arc<Post>,
    channel: String,
    pub(super) stride: u64,
    /// The fewest options that a fact must have cost in order to be sent.
    least_sent: u64,
    /// The memory that was free when the search began.
    room: u64,
    outbox: Mutex<Outbox<T>>,
    /// By rank, the places that its paths have made busy.
    marks: Box<[Mutex<Vec<usize>>]>,
}

struct Outbox<T> {
    news: Vec<T>,
    /// By thread.
    paths: Vec<Vec<T>>,
    /// The options so far, and those at which the next round is due.
    work: u64,
    due: u64,
}

/// What one thread has to say, since it last looked at the post.
pub(super) struct Report<T> {
    pub(super) news: Vec<T>,
    pub(super) path: Vec<T>,
    pub(super) work: u64,
}

impl<T> Default for Report<T> {
    fn default() -> Self {
        Self { news: Vec::new(), path: Vec::new(), work: 0 }
    }
}

impl<T: Copy> Exchange<T> {
    /// `None` unless the job has ranks.
    pub(super) fn on(channel: String, grain: Grain, monitor: &Monitor) -> Option<Self> {
        let post = monitor.post.clone()?;
        // Each other rank pays for a fact, so the more they are, the more it must save.
        let least_sent = grain.fact * post.ranks as u64 / 5;
        let outbox = Outbox { news: Vec::new(), paths: Vec::new(), work: 0, due: 0 }.into();
        let marks = (0..post.ranks).map(|_| Mutex::default()).collect();
        let (stride, room) = (grain.stride, monitor.room().max(1));
        Some(Self { post, channel, stride, least_sent, room, outbox, marks })
    }

    /// Whether a fact that took `work` options is worth a place in a letter.
    pub(super) fn sends(&self, work: u64) -> bool {
        work >= self.least_sent
    }

    /// This rank's noise, unless it is alone.
    pub(super) fn noise(&self) -> Option<Noise> {
        let Post { seed, ranks, .. } = *self.post;
        let need = f32::from(ranks.ilog2().min(4) as u8) / 4.0;
        (ranks > 1).then(|| Noise { seed: hash(&[seed, 1]), need })
    }

    /// Whether this rank avoids the paths of that one. If each avoided the other, both would leave the
    /// best move.
    pub(super) fn yields_to(&self, sender: usize) -> bool {
        sender < self.post.rank
    }

    /// Takes a thread's report. If a round is due, or `is_urgent`, it sends the letter that `write`
    /// makes of the news and the paths of all threads.
    pub(super) fn hand_in(
        &self,
        report: &mut Report<T>,
        is_urgent: bool,
        monitor: &Monitor,
        write: impl FnOnce(&mut Vec<T>, &mut Writer),
    ) {
        let Outbox { news, paths, work, due } = &mut *self.outbox.lock();
        self.post.options.fetch_add(report.work, Relaxed);
        *work += std::mem::take(&mut report.work);
        news.append(&mut report.news);
        let thread = rayon::current_thread_index().unwrap_or(0);
        paths.resize(paths.len().max(thread + 1), Vec::new());
        std::mem::swap(&mut paths[thread], &mut report.path);
        report.path.clear();
        if *work < *due && !is_urgent {
            return;
        }
        let shortest = self.stride * pool_threads() as u64;
        *due = *work + (*work / ROUNDS).clamp(shortest, LONGEST_ROUND * shortest);
        news.extend(paths.iter().flatten());
        // A fact is in the store before another rank can build on it.
        if self.post.ranks > 1 && monitor.store.iter().all(|store| store.flush().is_ok()) {
            let mut letter = Writer::default();
            write(news, &mut letter);
            self.post.send(&self.channel, &letter);
        }
        news.clear();
    }

    /// Has `read` take in each new letter, in the order in which its rank sent them. It gets that rank
    /// and a list for the places that it makes busy. Those of the letter before are `released`.
    ///
    /// Threads share this work by senders.
    pub(super) fn take_in(
        &self,
        monitor: &Monitor,
        release: impl Fn(usize),
        mut read: impl FnMut(usize, &mut Reader, &mut Vec<usize>) -> Result<(), RecordError>,
    ) -> Work<()> {
        self.post.collect();
        for sender in self.post.others() {
            let Some(mut marks) = self.marks[sender].try_lock() else { continue };
            while let Some(letter) = self.post.take(&self.channel, sender) {
                marks.drain(..).for_each(&release);
                read(sender, &mut Reader::of(&letter), &mut marks)
                    .map_err(|error| self.blame(sender, error))?;
                monitor.check_limits(0)?;
            }
        }
        Ok(())
    }

    fn blame(&self, sender: usize, error: RecordError) -> Error {
        let fault = match error {
            RecordError::Malformed => "cannot be read",
            RecordError::Conflict => {
                "contradicts one that is known here; trust this job's stores only with a certificate"
            }
        };
        Error::Store(format!("a result of `{}` from rank {sender} {fault}", self.channel))
    }

    /// The least [`class`] of a fact that is taken in, by a search whose facts hold `bytes`. It rises
    /// as they fill the memory, so that most of that is left for the rank's own.
    pub(super) fn least_kept(&self, bytes: u64) -> u32 {
        /// The class of 32 options. The facts from there on are few, and save most of the work.
        const DEAR: u32 = 5;
        match (16 * bytes / self.room).min(16) as u32 {
            0 => 0,
            sixteenths => class(self.least_sent).max(DEAR) + sixteenths / 4,
        }
    }

    /// Forgets the couples and the places, once the search has numbered them anew.
    pub(super) fn forget(&mut self) {
        let Outbox { news, paths, .. } = self.outbox.get_mut();
        news.clear();
        paths.clear();
        self.marks.iter_mut().for_each(|marks| marks.get_mut().clear());
    }
}

/// How dear a fact was: the doublings of the options that it took.
pub(super) fn class(options: u64) -> u32 {
    options.max(1).ilog2()
}

#[derive(Clone, Copy)]
pub(super) struct Noise {
    seed: u32,
    /// From 1/4 for two ranks to 1 for 16. A few ranks part by their paths alone, and noise misleads them.
    pub(super) need: f32,
}

impl Noise {
    /// A number from -1 to 1, which is always the same for one rank and one move.
    #[inline]
    pub(super) fn of(self, hash: u32) -> f32 {
        let mixed = (hash ^ self.seed).wrapping_mul(0x9e37_79b1);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(self.seed | 1);
        f32::from((mixed >> 16) as u16) / 32768.0 - 1.0
    }
}
