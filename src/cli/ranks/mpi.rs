//! Parcels between ranks, by MPI. No call here waits, since a wait in MPI spins.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use mpi::Threading;
use mpi::datatype::Equivalence;
use mpi::environment::{Universe, library_version};
use mpi::point_to_point::{Destination, Source};
use mpi::request::{Request, StaticScope};
use mpi::topology::{Communicator, SimpleCommunicator};

use super::launcher::require_alone;
use crate::cli::failure::Failure;
use crate::runtime::ranks::{Link, Post};

/// Starts MPI, which is ended when the universe is dropped. About `room` bytes may wait on a channel.
pub(super) fn connect(room: u64) -> Result<(Post, Universe), Failure> {
    let version = library_version().unwrap_or_default();
    let library = version.split(['\n', ',']).next().unwrap_or_default().split_whitespace();
    let library = library.collect::<Vec<_>>().join(" ");
    let started = mpi::initialize_with_threading(Threading::Serialized);
    let Some((universe, Threading::Serialized | Threading::Multiple)) = started else {
        let cause = "cannot be called by several threads in turn (MPI_THREAD_SERIALIZED)";
        return Err(Failure::Input(format!("--mpi: {library} {cause}")));
    };
    let world = universe.world();
    let [rank, ranks] = [world.rank(), world.size()].map(|number| number.unsigned_abs() as usize);
    if ranks == 1 {
        require_alone(&library)?;
    }
    Ok((Post::new(rank, ranks, Box::new(World::default()), room), universe))
}

#[derive(Default)]
struct World {
    sending: Vec<Transfer>,
    /// Each with its sender.
    arriving: Vec<(usize, Transfer)>,
}

// SAFETY: the buffers are owned, and MPI was started for calls from any thread, one at a time. The
// `&mut` of each method sees to that.
unsafe impl Send for World {}

/// A buffer that MPI reads or fills until all its requests have ended.
struct Transfer {
    bytes: NonNull<[u8]>,
    requests: Vec<Request<'static, [u8], StaticScope>>,
}

impl Transfer {
    fn of(bytes: Vec<u8>) -> Self {
        Self { bytes: NonNull::from(Box::leak(bytes.into_boxed_slice())), requests: Vec::new() }
    }

    /// The buffer, once MPI has done with it; or else the transfer.
    fn finish(self) -> Result<Vec<u8>, Self> {
        let open = self.requests.into_iter().filter_map(|request| request.test().err());
        let (bytes, requests) = (self.bytes, open.collect::<Vec<_>>());
        if !requests.is_empty() {
            return Err(Self { bytes, requests });
        }
        // SAFETY: the pointer is that of a leaked box, and the requests that borrowed it are gone.
        Ok(unsafe { Box::from_raw(bytes.as_ptr()) }.into())
    }
}

impl Link for World {
    fn send(&mut self, parcel: Vec<u8>) {
        let (world, mut transfer) = (SimpleCommunicator::world(), Transfer::of(parcel));
        // SAFETY: only `finish` frees the buffer, after the end of these requests.
        let bytes = unsafe { transfer.bytes.as_ref() };
        let others = (0..world.size()).filter(|&rank| rank != world.rank());
        let send = |rank| world.process_at_rank(rank).immediate_send(StaticScope, bytes);
        transfer.requests.extend(others.map(send));
        self.sending.push(transfer);
        self.is_sending();
    }

    fn receive(&mut self) -> Vec<(usize, Vec<u8>)> {
        let (world, mut arrived) = (SimpleCommunicator::world(), Vec::new());
        while let Some((message, status)) = world.any_process().immediate_matched_probe() {
            let count = status.count(u8::equivalent_datatype()).unsigned_abs();
            let mut transfer = Transfer::of(vec![0; count as usize]);
            // SAFETY: as in `send`, and this request is the only one.
            let bytes = unsafe { transfer.bytes.as_mut() };
            transfer.requests.push(message.immediate_matched_receive_into(StaticScope, bytes));
            self.arriving.push((status.source_rank().unsigned_abs() as usize, transfer));
        }
        for (sender, transfer) in std::mem::take(&mut self.arriving) {
            match transfer.finish() {
                Ok(parcel) => arrived.push((sender, parcel)),
                Err(transfer) => self.arriving.push((sender, transfer)),
            }
        }
        arrived
    }

    fn is_sending(&mut self) -> bool {
        let open = self.sending.drain(..).filter_map(|transfer| transfer.finish().err());
        self.sending = open.collect();
        !self.sending.is_empty()
    }
}
