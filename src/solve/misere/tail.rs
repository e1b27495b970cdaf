//! The genus by search, with a proof that its exponents have begun to alternate.
//!
//! Call the number of \*2s the *level*. Fix a level K ≥ 1, and *claim* of each sum that its outcome
//! at K or K + 1 holds at every higher level of the same parity. If a set of claims is closed, so
//! that each loss has only wins for options and each win has a loss, then all are true by
//! induction: a move lowers the level by at most one. Otherwise a higher K is tried.

use std::ops::ControlFlow::Continue;

use rustc_hash::FxHashSet;

use super::mix::{Mix, set_twos, twos};
use super::play::{Misere, Scratch};
use crate::genus::Exponents;
use crate::solve::Monitor;
use crate::solve::search::{Play, Worker};

/// `None` if a limit stops the work.
pub(super) fn exponents(
    mix: &Mix,
    worker: &mut Worker<Misere>,
    monitor: &Monitor,
) -> Option<Exponents> {
    let (mut key, mut list) = (Vec::new(), Vec::new());
    mix.pack(&mut key);
    for level in (1..).step_by(2) {
        while list.len() < level as usize + 3 {
            set_twos(&mut key, list.len() as u32);
            list.push(worker.nimber(&key)?);
        }
        let [.., even, odd, again] = list[..] else { continue };
        let at = |twos| {
            let mut key = key.clone();
            set_twos(&mut key, twos);
            key
        };
        if even == again
            && is_closed(vec![(at(level), even), (at(level + 1), odd)], level, worker, monitor)?
        {
            break;
        }
    }
    Some(Exponents::new(list.into_iter().map(u64::from).collect()).plus_nim(mix.twos, mix.odd))
}

/// Whether the claims on these couples, which stand at the level K or K + 1, can be closed.
fn is_closed(
    mut open: Vec<(Vec<u64>, u8)>,
    level: u32,
    worker: &mut Worker<Misere>,
    monitor: &Monitor,
) -> Option<bool> {
    let mut met: FxHashSet<_> = open.iter().cloned().collect();
    let (mut scratch, mut moves) = (Scratch::default(), Vec::new());
    while let Some((mut key, nimber)) = open.pop() {
        let lost = worker.is_lost(&key, nimber)?;
        if twos(&key) == level {
            set_twos(&mut key, level + 2);
            if worker.is_lost(&key, nimber)? != lost {
                return Some(false);
            }
        }
        // The moves that the proof at this level rests on. A tame option needs no claim: it is firm,
        // so its value depends on the parity of the level alone.
        let search = worker.search();
        moves.extend(
            (0..nimber)
                .filter(|&lower| lost || search.known_nimber(&key) == Some(lower))
                .map(|lower| (key.clone(), lower)),
        );
        if lost || moves.is_empty() {
            let walk =
                search.play().options(&key, None, &mut scratch, monitor, |_, option, added| {
                    let part = option.parts().next();
                    if lost
                        || part.map_or(Some(0), |part| search.known_nimber(part))
                            == Some(nimber ^ added)
                    {
                        moves.extend(part.map(|part| (part.to_vec(), nimber ^ added)));
                        if !lost {
                            return std::ops::ControlFlow::Break(());
                        }
                    }
                    Continue(())
                });
            monitor.check().continue_value()?;
            match (lost, walk.is_continue()) {
                (true, false) => return None,
                (false, true) => moves.push(winning_move(&key, nimber, worker, monitor)?),
                _ => {}
            }
        }
        for (mut key, nimber) in moves.drain(..) {
            let claimed = level + (twos(&key) - level) % 2;
            set_twos(&mut key, claimed);
            if worker.is_lost(&key, nimber)? == lost {
                return Some(false);
            }
            if met.insert((key.clone(), nimber)) {
                open.push((key, nimber));
            }
        }
    }
    Some(true)
}

/// For a win that came from the store, where the move that proved it may be spelled in other atoms.
fn winning_move(
    key: &[u64],
    nimber: u8,
    worker: &mut Worker<Misere>,
    monitor: &Monitor,
) -> Option<(Vec<u64>, u8)> {
    let mut moves: Vec<_> = (0..nimber).map(|lower| (key.to_vec(), lower)).collect();
    _ = worker.search().play().options(
        key,
        None,
        &mut Scratch::default(),
        monitor,
        |_, option, added| {
            moves.extend(option.parts().next().map(|part| (part.to_vec(), nimber ^ added)));
            Continue(())
        },
    );
    moves.into_iter().find(|(key, nimber)| worker.is_lost(key, *nimber) == Some(true))
}
