//! One rank's part in a job, from joining it to leaving it.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;
use std::thread::{Builder, sleep};

use super::agreement::{self, Neighbours};
#[cfg(feature = "mpi")]
use super::mpi::connect;
use super::peers::{Farewell, NAP, Peers};
use crate::cli::failure::Failure;
use crate::cli::message::{keep_silent, tell};
use crate::cli::options::RunOptions;
use crate::cli::source;
use crate::cli::watchdog::Watchdog;
use crate::runtime::error::{Error, in_units};
use crate::runtime::machine;
use crate::runtime::ranks::Post;
use crate::runtime::store::RankStores;

#[cfg(not(feature = "mpi"))]
fn connect(_room: u64) -> Result<(Post, std::convert::Infallible), Failure> {
    Err(Failure::Input(
        "--mpi: this nimtab was built without MPI. Install an MPI and libclang (on Debian, \
         libmpich-dev and libclang-dev), and then build it with `cargo install --locked --path . \
         --features mpi`"
            .into(),
    ))
}

pub(in crate::cli) struct Member {
    peers: Arc<Peers>,
    /// MPI ends when this is dropped, which waits for all ranks to do the same.
    universe: Box<dyn Any>,
    listener: std::thread::JoinHandle<()>,
    watchdog: Watchdog,
    shows_counts: bool,
}

impl Member {
    pub(in crate::cli) fn join(options: &RunOptions, watchdog: &Watchdog) -> Result<Self, Failure> {
        /// The part of the memory that may hold the unread letters of one search.
        const POST: u64 = 32;
        let (post, universe) =
            connect(options.memory_limit.unwrap_or_else(machine::memory) / POST)?;
        let peers = Arc::new(Peers::new(post.into(), watchdog.causes.stop.clone()));
        match (peers.post.rank, peers.post.ranks) {
            (0, 1) => tell("note: --mpi: this process is the only rank"),
            (0, _) => {}
            _ => {
                keep_silent(true);
                watchdog.be_patient();
            }
        }
        source::note_digests();
        // The searches look at the post too, but a rank is not always in one.
        let heard = Arc::downgrade(&peers);
        let listen = move || {
            while heard.upgrade().inspect(|peers| peers.listen()).is_some() {
                sleep(NAP);
            }
        };
        let listener = Builder::new().stack_size(1 << 20).spawn(listen);
        let listener = listener.map_err(|error| Error::Threads(error.to_string()))?;
        let (universe, watchdog) = (Box::new(universe), watchdog.clone());
        Ok(Self { peers, universe, listener, watchdog, shows_counts: options.progress.is_some() })
    }

    pub(in crate::cli) fn post(&self) -> &Arc<Post> {
        &self.peers.post
    }

    /// Whether this is the rank that writes the table.
    pub(in crate::cli) fn is_first(&self) -> bool {
        self.peers.post.rank == 0
    }

    /// Checks that all ranks run one command. With a folder for their stores, it also returns this
    /// rank's place there. Each looks into the folder before any makes a store.
    pub(in crate::cli) fn agree_on_command(
        &self,
        folder: Option<&Path>,
    ) -> Result<(Neighbours, Option<RankStores>), Failure> {
        let stores = folder.map(|folder| RankStores::of(folder, self.peers.post.rank));
        Ok((agreement::on_command(&self.peers)?, stores.transpose()?))
    }

    pub(in crate::cli) fn agree_on_files(&self) -> Result<(), Failure> {
        agreement::on_files(&self.peers, source::digests())
    }

    /// Fails if another rank has met a fault, on which some result here may rest.
    pub(in crate::cli) fn check(&self) -> Result<(), Failure> {
        self.peers.fault().map_or(Ok(()), Err)
    }

    /// Ends the job together with the other ranks, and returns its result, which is the same on all.
    pub(in crate::cli) fn leave(self, result: &Result<(), Failure>) -> Result<(), Failure> {
        let (is_first, Self { peers, universe, listener, watchdog, shows_counts }) =
            (self.is_first(), self);
        let (status, message) = result.as_ref().err().map_or((0, ""), Failure::status);
        if !is_first && [0, 3].contains(&status) {
            peers.wait(|| watchdog.causes.stop.has_come());
        }
        watchdog.be_patient();
        let all = peers.part(status, message);
        if shows_counts {
            tell_counts(&all);
        }
        let (fault, loss) = (peers.fault(), peers.loss());
        if loss.is_some() {
            // Dropping an open request of MPI would panic.
            std::mem::forget((peers, universe));
        } else {
            peers.wait(|| !peers.post.is_sending());
            drop(peers);
            _ = listener.join();
            drop(universe);
        }
        let Farewell { status, message, .. } = &all[0];
        match (status, fault, loss) {
            (0 | 3, Some(failure), _) | (3, None, Some(failure)) => Err(failure),
            (0, ..) => Ok(()),
            _ => Err(Failure::of_status(*status, message.clone())),
        }
    }
}

fn tell_counts(all: &[Farewell]) {
    let options = || all.iter().map(|farewell| farewell.options);
    let bytes: u64 = all.iter().map(|farewell| farewell.bytes).sum();
    tell(format_args!(
        "progress: {} ranks made {} options, and the busiest {}; their letters had {}",
        all.len(),
        options().sum::<u64>(),
        options().max().unwrap_or(0),
        in_units(bytes.into())
    ));
}
