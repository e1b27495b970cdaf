//! Checks a certificate. It does no search, and uses no value that it does not check.
//!
//! Each line is checked against the claims on its options or its lands. An option has fewer lives
//! than its land, so if every line passes, then by induction every line is true.

use std::ops::ControlFlow::{Break, Continue};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Line, Row, Statement};
use crate::notation::land_string;
use crate::rules::sprouts::Mover;
use crate::rules::{Component, Sum};
use crate::solve::Monitor;
use crate::solve::search::Claim;
use crate::value::Outcome;

struct Claims<'a>(FxHashMap<&'a [u64], &'a Claim>);

/// The lines that do not follow, each with the reason; `None` if a limit stops the work. `heaps`
/// has, for each line, the nimber of what in it is not Sprouts.
pub(crate) fn faults<'a>(
    lines: &'a [Line],
    heaps: &[u64],
    monitor: &Monitor,
) -> Option<Vec<(&'a Line<'a>, String)>> {
    let lands = lines.iter().filter_map(|line| match &line.statement {
        Statement::Land(claim) => Some((&claim.land[..], claim)),
        Statement::Row(_) => None,
    });
    let claims = Claims(lands.collect());
    monitor.begin("checking", "lines", Some(lines.len() as u64));
    let check = |mover: &mut Mover, (line, &heaps): (&'a Line, &u64)| {
        let verdict = match &line.statement {
            Statement::Row(row) => claims.check_row(row, heaps),
            Statement::Land(claim) => claims.check_land(claim, mover, monitor),
        };
        monitor.advance(1);
        monitor.check().continue_value().map(|()| verdict.err().map(|reason| (line, reason)))
    };
    let verdicts: Option<Vec<_>> =
        lines.par_iter().zip(heaps).with_max_len(256).map_init(Mover::default, check).collect();
    Some(verdicts?.into_iter().flatten().collect())
}

impl Claims<'_> {
    fn nimber(&self, land: &[u64]) -> Option<u64> {
        self.0.get(land)?.nimber.map(u64::from)
    }

    /// That the claims give the sum of these lands this nimber.
    fn show_equal<'k>(
        &self,
        mut lands: impl Iterator<Item = &'k [u64]>,
        nimber: u64,
    ) -> Result<(), String> {
        let missing = |land| format!("no entry gives the nimber of {}", land_string(land));
        let sum = lands.try_fold(0, |sum, land| {
            self.nimber(land).map(|n| sum ^ n).ok_or_else(|| missing(land))
        })?;
        if sum == nimber {
            Ok(())
        } else {
            Err(format!("the entries give the nimber {sum}, not {nimber}"))
        }
    }

    /// That they give it another: they know every land, or all but one and rule out the rest.
    fn show_unequal<'k>(
        &self,
        lands: impl Iterator<Item = &'k [u64]>,
        mut nimber: u64,
    ) -> Result<(), String> {
        let mut open = None;
        for land in lands {
            let claim = self
                .0
                .get(land)
                .ok_or_else(|| format!("there is no entry for {}", land_string(land)))?;
            match claim.nimber {
                Some(known) => nimber ^= u64::from(known),
                None if open.is_none() => open = Some(claim),
                None => return Err(format!("no entry gives the nimber of {}", land_string(land))),
            }
        }
        match open {
            None if nimber == 0 => Err("the entries give just that nimber".into()),
            Some(claim)
                if !claim
                    .witnesses
                    .iter()
                    .any(|&(ruled_out, _)| nimber == u64::from(ruled_out)) =>
            {
                Err(format!(
                    "the entry for {} does not rule out {nimber}",
                    land_string(&claim.land)
                ))
            }
            _ => Ok(()),
        }
    }

    fn check_row(&self, row: &Row, heaps: u64) -> Result<(), String> {
        let lands =
            row.position.components.iter().filter(|part| matches!(part, Component::Land(_)));
        let mut lands: Vec<_> = lands.map(Component::key).collect();
        // G + G has the nimber 0.
        lands.sort_unstable();
        let lands = lands
            .chunk_by(PartialEq::eq)
            .filter(|equal| equal.len() % 2 == 1)
            .map(|equal| equal[0]);
        match (row.outcome, row.grundy) {
            (Outcome::N, None) => {
                self.show_unequal(lands, heaps).map_err(|why| format!("it may be P: {why}"))
            }
            (Outcome::P, None | Some(0)) => self.show_equal(lands, heaps),
            (Outcome::N, Some(grundy @ 1..)) => self.show_equal(lands, heaps ^ grundy),
            _ => Err("its outcome contradicts its Grundy value".into()),
        }
    }

    /// A land's nimber is the least that none of its options has.
    fn check_land(
        &self,
        claim: &Claim,
        mover: &mut Mover,
        monitor: &Monitor,
    ) -> Result<(), String> {
        let spelled = |option: &Sum| {
            option.parts().map(land_string).reduce(|a, b| a + "+" + &b).unwrap_or("!".into())
        };
        for &(nimber, number) in &claim.witnesses {
            let option = mover
                .option(&claim.land, number)
                .ok_or_else(|| format!("it has no option {number}"))?;
            self.show_equal(option.parts(), nimber.into()).map_err(|why| {
                format!("its option {} should have the nimber {nimber}: {why}", spelled(option))
            })?;
        }
        let Some(nimber) = claim.nimber else { return Ok(()) };
        if let Some(lower) =
            (0..nimber).find(|&lower| claim.witnesses.iter().all(|witness| witness.0 != lower))
        {
            return Err(format!("it names no option with the lower nimber {lower}"));
        }
        let mut reason = String::from("the time or the memory ran out");
        let walk = mover.options_from(&claim.land, 0, |number, option: &Sum| {
            if let Err(why) = self.show_unequal(option.parts(), nimber.into()) {
                reason =
                    format!("its option {} may have the nimber {nimber}: {why}", spelled(option));
                return Break(());
            }
            if number % 4096 == 4095 { monitor.check() } else { Continue(()) }
        });
        walk.continue_value().ok_or(reason)
    }
}
