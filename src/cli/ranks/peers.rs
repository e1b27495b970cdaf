//! What the ranks tell each other about the job itself, and what each has heard.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::sleep;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::cli::failure::Failure;
use crate::runtime::ranks::Post;
use crate::runtime::stop::{Cause, Stop};
use crate::runtime::store::{Reader, RecordError, Writer};

const CHANNEL: &str = "job";
/// The kinds of letter. Builds that differ must still be able to say so, and so a statement stays as
/// it is.
const STATEMENT: u8 = 0;
const BEAT: u8 = 1;
const FAREWELL: u8 = 2;

/// The longest sleep between two looks at the post.
pub(super) const NAP: Duration = Duration::from_millis(25);
/// Not every launcher ends a job that has lost a rank. So each rank sends a beat each second, and one
/// that is silent for this many of another's beats counts as lost.
const SILENT_BEATS: u32 = 60;
/// What one rank's stop passes on to the others.
const CAUSES: [Cause; 4] = [Cause::Interrupt, Cause::Termination, Cause::Hangup, Cause::Time];

/// A rank's last letter, which stops all others.
#[derive(Clone, Default)]
pub(super) struct Farewell {
    pub(super) status: u8,
    pub(super) message: String,
    pub(super) options: u64,
    pub(super) bytes: u64,
}

#[derive(Clone, Default)]
struct Peer {
    statements: VecDeque<Vec<String>>,
    farewell: Option<Farewell>,
    is_lost: bool,
    /// Its letters so far, and the beats since the last.
    heard: (u64, u32),
}

pub(super) struct Peers {
    pub(super) post: Arc<Post>,
    stop: Stop,
    /// By rank, and so with this one.
    list: Mutex<Vec<Peer>>,
    last_beat: Mutex<Instant>,
}

impl Peers {
    pub(super) fn new(post: Arc<Post>, stop: Stop) -> Self {
        let list = vec![Peer::default(); post.ranks].into();
        Self { post, stop, list, last_beat: Instant::now().into() }
    }

    /// Reads the letters about the job, and sends a beat if one is due.
    pub(super) fn listen(&self) {
        let (post, list) = (&self.post, &mut *self.list.lock());
        post.collect();
        for sender in post.others() {
            while let Some(letter) = post.take(CHANNEL, sender) {
                // Such a letter is of another build, whose statement has been refused.
                _ = self.read(&mut Reader::of(&letter), &mut list[sender]);
            }
        }
        let mut last_beat = self.last_beat.lock();
        if last_beat.elapsed() < Duration::from_secs(1) {
            return;
        }
        *last_beat = Instant::now();
        if list[post.rank].farewell.is_none() {
            post.send(CHANNEL, Writer::default().number(BEAT));
        }
        for sender in post.others() {
            let (peer, heard) = (&mut list[sender], post.heard(sender));
            peer.heard = (heard, if heard == peer.heard.0 { peer.heard.1 + 1 } else { 0 });
            if peer.heard.1 >= SILENT_BEATS && peer.farewell.is_none() {
                let message =
                    format!("it has been silent for {SILENT_BEATS} s, and may have been killed");
                peer.farewell = Some(Farewell { status: 3, message, ..Farewell::default() });
                peer.is_lost = true;
                self.stop.ask();
            }
        }
    }

    fn read(&self, letter: &mut Reader, peer: &mut Peer) -> Result<(), RecordError> {
        match letter.number()? {
            STATEMENT => {
                let lines = std::iter::from_fn(|| letter.text().ok().map(String::from));
                peer.statements.push_back(lines.collect());
            }
            FAREWELL => {
                let (status, message) = (letter.number()?, letter.text()?.into());
                let (options, bytes) = (letter.number()?, letter.number()?);
                peer.farewell = Some(Farewell { status, message, options, bytes });
                for cause in CAUSES {
                    if letter.number::<u8>()? == 1 {
                        self.stop.note(cause);
                    }
                }
                self.stop.ask();
            }
            _ => {}
        }
        Ok(())
    }

    /// Sleeps and listens until `is_over`.
    pub(super) fn wait(&self, mut is_over: impl FnMut() -> bool) {
        let mut nap = Duration::from_micros(100);
        while !is_over() {
            sleep(nap);
            nap = NAP.min(nap + nap / 4);
            self.listen();
        }
    }

    /// Sends this rank's statement, and returns those of all ranks. No rank has them before each has
    /// made its own.
    pub(super) fn gather(&self, statement: Vec<String>) -> Result<Vec<Vec<String>>, Failure> {
        let mut letter = Writer::default();
        statement.iter().fold(letter.number(STATEMENT), |letter, line| letter.text(line));
        self.post.send(CHANNEL, &letter);
        self.list.lock()[self.post.rank].statements.push_back(statement);
        let has_spoken = |peer: &Peer| !peer.statements.is_empty() || peer.farewell.is_some();
        self.wait(|| self.list.lock().iter().all(has_spoken));
        let all = self.list.lock().iter_mut().map(|peer| peer.statements.pop_front()).collect();
        Option::ok_or_else(all, || self.fault().unwrap_or(Failure::Incomplete))
    }

    /// The first failure of another rank, except one that only leaves work undone.
    pub(super) fn fault(&self) -> Option<Failure> {
        self.first_failure(|peer| {
            peer.farewell.as_ref().filter(|end| ![0, 3].contains(&end.status))
        })
    }

    /// That a rank has been lost, if one has.
    pub(super) fn loss(&self) -> Option<Failure> {
        self.first_failure(|peer| peer.farewell.as_ref().filter(|_| peer.is_lost))
    }

    fn first_failure(&self, chosen: impl Fn(&Peer) -> Option<&Farewell>) -> Option<Failure> {
        let list = self.list.lock();
        let (rank, Farewell { status, message, .. }) =
            list.iter().enumerate().find_map(|(rank, peer)| Some((rank, chosen(peer)?)))?;
        Some(Failure::of_status(*status, format!("rank {rank}: {message}")))
    }

    /// Sends this rank's farewell, and returns those of all ranks.
    pub(super) fn part(&self, status: u8, message: &str) -> Vec<Farewell> {
        let Self { post, stop, .. } = self;
        let (options, bytes) = (post.options.load(Relaxed), post.bytes.load(Relaxed));
        if stop.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            stop.note(Cause::Time);
        }
        let mut letter = Writer::default();
        letter.number(FAREWELL).number(status).text(message).number(options).number(bytes);
        CAUSES.into_iter().for_each(|cause| _ = letter.number(stop.has_met(cause)));
        // No beat may follow it, since MPI can end only once every parcel has been received.
        self.list.lock()[post.rank].farewell =
            Some(Farewell { status, message: message.into(), options, bytes });
        post.send(CHANNEL, &letter);
        self.wait(|| self.list.lock().iter().all(|peer| peer.farewell.is_some()));
        self.list.lock().iter().filter_map(|peer| peer.farewell.clone()).collect()
    }
}
