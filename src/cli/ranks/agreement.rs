//! The ranks make sure that they are all on one job, before any of them works on it.

use std::env::{args_os, current_exe};
use std::fs::File;
use std::io;

use xxhash_rust::xxh3::Xxh3;

use super::peers::Peers;
use crate::cli::failure::Failure;
use crate::runtime::machine::{self, address_space};

/// How many ranks, this one among them, share its machine's memory, and how many its cores.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Neighbours {
    in_memory: usize,
    on_cores: usize,
}

impl Neighbours {
    /// A rank's threads, unless the user chooses them.
    pub(in crate::cli) fn threads(self) -> usize {
        (machine::cores() / self.on_cores).clamp(1, address_space::useful_threads())
    }

    /// A rank's limit on memory, unless the user chooses one.
    pub(in crate::cli) fn memory(self) -> u64 {
        machine::memory().min(machine::shared_memory() / self.in_memory as u64) / 4 * 3
    }
}

/// Refuses ranks of different builds or with different arguments.
pub(super) fn on_command(peers: &Peers) -> Result<Neighbours, Failure> {
    let mut digest = Xxh3::new();
    let read = current_exe().and_then(|path| io::copy(&mut File::open(path)?, &mut digest));
    read.map_err(|error| Failure::reading("nimtab's own file", &error))?;
    let build = format!("{} ({:032x})", env!("CARGO_PKG_VERSION"), digest.digest128());
    let arguments = format!("{:?}", args_os().skip(1).collect::<Vec<_>>());
    let host = sysinfo::System::host_name().unwrap_or_default();
    let all = peers.gather(vec![build, arguments, host, machine::core_list()])?;
    let advice = "start the same file on every machine";
    require_same(&all, |lines| lines.first().cloned(), "are different builds of nimtab", advice)?;
    let advice = "give each the same command line";
    require_same(&all, |lines| lines.get(1).cloned(), "have different arguments", advice)?;
    let own = &all[peers.post.rank];
    let alike = |end: usize| all.iter().filter(|other| other[2..end] == own[2..end]).count();
    Ok(Neighbours { in_memory: alike(3), on_cores: alike(4) })
}

/// Refuses ranks that have read different files, each of which is given by its name and its digest.
pub(super) fn on_files(peers: &Peers, files: Vec<String>) -> Result<(), Failure> {
    let advice = "give every machine the same copy";
    let all = peers.gather(files)?;
    let count = all.iter().map(Vec::len).max().unwrap_or(0);
    (0..count).try_for_each(|place| {
        require_same(&all, |files| files.get(place).cloned(), "have read different files", advice)
    })
}

fn require_same(
    all: &[Vec<String>],
    line: impl Fn(&[String]) -> Option<String>,
    fault: &str,
    advice: &str,
) -> Result<(), Failure> {
    let lines: Vec<_> = all.iter().map(|lines| line(lines).unwrap_or("none".into())).collect();
    let Some(rank) = lines.iter().position(|line| *line != lines[0]) else { return Ok(()) };
    Err(Failure::Input(format!(
        "--mpi: ranks 0 and {rank} {fault}; {advice}\n  rank 0: {:.200}\n  rank {rank}: {:.200}",
        lines[0], lines[rank]
    )))
}
