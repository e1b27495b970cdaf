//! Picks out of all that a solver has proved the part that some rows of normal play rest on.
//!
//! The rows make *demands* of their components: for the nimber, or only that some nimbers be ruled
//! out. Meeting a demand makes demands of the options. Components are taken from the highest rank
//! down, so each is taken up once, with all of its demands known.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::replaced::Replaced;
use super::shapes::Shapes;
use crate::certificate::statement::{Claim, PartClaim, StatedRow};
use crate::engines::normal::{Normal, Oracle, uncancelled};
use crate::engines::search::options_changed;
use crate::rules::{Component, Scratch};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::{Nimber, Outcome, Play};

#[derive(Clone, Default)]
struct PartDemand {
    is_exact: bool,
    ruled_out: Vec<Nimber>,
}

/// The components of an option.
type Parts = Vec<Component>;

/// The choice of witnesses among the options of a component.
struct Choice<'o> {
    options: &'o [Parts],
    /// By nimber, the option that has it and adds least to the proof, with a guess at what it adds.
    best: BTreeMap<Nimber, (u64, &'o Parts)>,
}

/// One thread's share of a proof in normal play.
struct NormalProver<'a> {
    oracle: Oracle<'a>,
    monitor: &'a Monitor,
    demands: &'a DashMap<Component, PartDemand, FxBuildHasher>,
    replaced: &'a Replaced,
    shapes: &'a Shapes,
    /// The components that have had their first demand, with their ranks.
    fresh: Vec<(u64, Component)>,
    scratch: Scratch,
}

/// The lines that prove some rows of normal play.
#[derive(Default)]
pub(crate) struct NormalProof {
    pub(in crate::certificate) claims: Vec<PartClaim>,
    pub(in crate::certificate) replaced: Vec<Component>,
}

impl NormalProof {
    pub(crate) fn choose(rows: &[&StatedRow], known: &Normal, monitor: &Monitor) -> Work<Self> {
        let (demands, lands) = (&DashMap::default(), Replaced::new(Play::Normal));
        let shapes = &Shapes::default();
        let prover = || {
            let (oracle, scratch) = (Oracle::new(known, monitor), Scratch::default());
            NormalProver {
                oracle,
                monitor,
                demands,
                replaced: &lands,
                shapes,
                fresh: Vec::new(),
                scratch,
            }
        };
        let mut first = prover();
        for StatedRow { position, outcome, grundy, .. } in rows {
            let sum = &position.components;
            let sum: Vec<_> = uncancelled(sum).into_iter().map(|at| sum[at].clone()).collect();
            if grundy.is_some() || *outcome == Outcome::P {
                sum.iter().for_each(|part| first.demand(part, None));
            } else {
                first.rule_out(&sum, Nimber::ZERO)?;
            }
        }
        let (mut waiting, mut claims, mut fresh) =
            (BTreeMap::<u64, Vec<_>>::new(), Vec::new(), first.fresh);
        loop {
            for (rank, component) in fresh {
                waiting.entry(rank).or_default().push(component);
            }
            let Some((_, layer)) = waiting.pop_last() else {
                return Ok(Self { claims, replaced: lands.into_lands() });
            };
            let proved = layer.into_par_iter().map_init(prover, |prover, component| {
                Work::Ok((prover.prove(component)?, std::mem::take(&mut prover.fresh)))
            });
            let (layer, demanded): (Vec<_>, Vec<_>) = proved.collect::<Work<_>>()?;
            claims.extend(layer.into_iter().flatten());
            fresh = demanded.into_iter().flatten().collect();
        }
    }
}

/// A guess at what the nimbers of these parts add to the proof.
fn cost<'c>(parts: impl Iterator<Item = &'c Component>) -> u64 {
    parts.map(|part| part.moves().saturating_pow(4)).fold(0, u64::saturating_add)
}

impl NormalProver<'_> {
    fn nimber(&mut self, part: &Component) -> Option<Nimber> {
        match part {
            Component::Keyed(rules, key) => self.oracle.known_nimber(rules, key),
            heap => self.oracle.nimber(heap).ok(),
        }
    }

    fn of_sum(&mut self, sum: &[Component]) -> Option<Nimber> {
        sum.iter().try_fold(Nimber::ZERO, |all, part| Some(all + self.nimber(part)?))
    }

    /// Demands that a nimber of the part be ruled out, or with `None` the nimber that it has. A
    /// listed component has no rank to be ordered by, so its nimber is always demanded.
    fn demand(&mut self, part: &Component, ruled_out: Option<Nimber>) {
        let (part, heap) = self.replaced.replace(part, &mut self.scratch);
        let (part, ruled_out) = (&*part, ruled_out.map(|nimber| nimber + heap));
        if part.known_grundy().is_some() {
            return;
        }
        let stand_in = self.shapes.stand_in(part, true);
        let part @ Component::Keyed(rules, key) = stand_in.as_ref().unwrap_or(part) else { return };
        let mut demand = self.demands.get_mut(part).unwrap_or_else(|| {
            self.demands.entry(part.clone()).or_insert_with(|| {
                let rank = rules.searched_rank(key);
                self.fresh.push((rank.unwrap_or(u64::MAX), part.clone()));
                PartDemand { is_exact: rank.is_none(), ruled_out: Vec::new() }
            })
        });
        demand.is_exact |= ruled_out.is_none();
        let is_new = |nimber: &Nimber| !demand.is_exact && !demand.ruled_out.contains(nimber);
        if let Some(nimber) = ruled_out.filter(is_new) {
            demand.ruled_out.push(nimber);
        }
    }

    fn is_free(&mut self, part: &Component) -> bool {
        if !matches!(part, Component::Keyed(..)) || part.known_grundy().is_some() {
            return true;
        }
        let (simplest, _) = self.replaced.peek(part, &mut self.scratch);
        let stand_in = self.shapes.stand_in(part, false);
        self.demands
            .get(stand_in.as_ref().unwrap_or(&simplest))
            .is_some_and(|demand| demand.is_exact)
    }

    /// Demands what shows that a sum does not have this nimber: all parts exactly, but for one.
    fn rule_out(&mut self, sum: &[Component], mut nimber: Nimber) -> Work<()> {
        let mut cost = |part| (self.nimber(part).is_none(), !self.is_free(part), part.moves());
        let dearest =
            if sum.len() < 2 { Some(0) } else { (0..sum.len()).max_by_key(|&at| cost(&sum[at])) };
        for (_, part) in sum.iter().enumerate().filter(|&(place, _)| Some(place) != dearest) {
            nimber += self.oracle.nimber(part)?;
            self.demand(part, None);
        }
        if let Some(last) = dearest.and_then(|place| sum.get(place)) {
            self.demand(last, Some(nimber));
        }
        Ok(())
    }

    /// Looks among the options whose nimbers the solver has, until each nimber that is `wanted` has
    /// a witness that adds nothing.
    fn find_known(&mut self, wanted: &[Nimber], Choice { options, best }: &mut Choice) {
        for option in *options {
            if wanted.iter().all(|nimber| matches!(best.get(nimber), Some((0, _)))) {
                return;
            }
            let Some(nimber) = self.of_sum(option) else { continue };
            let cost = cost(option.iter().filter(|part| !self.is_free(part)));
            if best.get(&nimber).is_none_or(|known| cost < known.0) {
                best.insert(nimber, (cost, option));
            }
        }
    }

    /// For each nimber that is wanted, the literal option to which the search points, if any.
    fn hints(&mut self, component: &Component, wanted: &[Nimber]) -> Work<Vec<(Nimber, Parts)>> {
        let (Self { oracle, monitor, demands, shapes, scratch, .. }, mut met) = (self, 0_u64);
        let (mut best, mut hints) = (BTreeMap::<Nimber, (u64, u64)>::new(), Vec::new());
        let Component::Keyed(rules, key) = component else { return Ok(hints) };
        _ = rules.equal_options(key, Play::Normal, 0, scratch, |number, sum, heap| {
            met += 1;
            if met % 4096 == 1 {
                monitor.check()?;
            }
            let add = |all, part| Some(all + oracle.searched_nimber(rules, part)?);
            let Some(nimber) = sum.parts().try_fold(heap, add).filter(|all| wanted.contains(all))
            else {
                return Work::Ok(Continue(()));
            };
            let parts: Vec<_> = sum.parts().map(|part| rules.component(part)).collect();
            let is_new = |part: &&Component| {
                let stand_in = shapes.stand_in(part, false);
                !demands.get(stand_in.as_ref().unwrap_or(part)).is_some_and(|asked| asked.is_exact)
            };
            let found = (cost(parts.iter().filter(is_new)), number);
            best.entry(nimber).and_modify(|known| *known = found.min(*known)).or_insert(found);
            let are_free = best.len() == wanted.len() && best.values().all(|&(cost, _)| cost == 0);
            Ok(if are_free { Break(()) } else { Continue(()) })
        })?;
        for (nimber, (_, number)) in best {
            let option = rules.literal_option(key, number, scratch)?;
            hints.extend(option.map(|option| (nimber, option)));
        }
        Ok(hints)
    }

    /// Finds an option with a nimber that the component lacks, by search if need be. Returns false
    /// if there is none, because the component's nimber is lower.
    fn find(&mut self, component: &Component, nimber: Nimber, choice: &mut Choice) -> Work<bool> {
        if choice.best.contains_key(&nimber) {
            return Ok(true);
        }
        // The search may not have met this component. Asking about it makes it find the reason.
        self.oracle.sum_has(std::slice::from_ref(component), nimber)?;
        if self.nimber(component).is_some_and(|known| known < nimber) {
            return Ok(false);
        }
        self.find_known(&[nimber], choice);
        let Choice { options, best } = choice;
        if best.contains_key(&nimber) {
            return Ok(true);
        }
        let mut by_size: Vec<_> = options.iter().collect();
        by_size.sort_by_cached_key(|option| option.iter().map(Component::size).max());
        for (_, hint) in self.hints(component, &[nimber])? {
            by_size.splice(..0, options.iter().find(|&option| *option == hint));
        }
        for option in by_size {
            if self.oracle.sum_has(option, nimber)? {
                best.insert(nimber, (0, option));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A game in braces gets no claim, since the checker works it out from its options.
    fn prove(&mut self, component: Component) -> Work<Option<PartClaim>> {
        let PartDemand { mut is_exact, mut ruled_out } =
            self.demands.get(&component).map(|demand| demand.clone()).unwrap_or_default();
        ruled_out.sort_unstable();
        // Most claims only rule out a nimber, and the hints spare them the list of literal options.
        if !is_exact {
            let witnesses = self.hints(&component, &ruled_out)?;
            if witnesses.len() == ruled_out.len()
                && witnesses.iter().all(|(nimber, option)| self.of_sum(option) == Some(*nimber))
            {
                for part in witnesses.iter().flat_map(|(_, option)| option) {
                    self.demand(part, None);
                }
                return Ok(Some(Claim { subject: component, value: None, witnesses }));
            }
        }
        let options =
            component.all_options(&mut self.scratch, |bytes| self.monitor.check_room(bytes))?;
        if matches!(&component, Component::Keyed(rules, key) if rules.is_in_braces(key)) {
            options.iter().flatten().for_each(|part| self.demand(part, None));
            return Ok(None);
        }
        let choice = &mut Choice { options: &options, best: BTreeMap::new() };
        for &nimber in ruled_out.iter().rev() {
            is_exact = is_exact || !self.find(&component, nimber, choice)?;
        }
        let value = is_exact.then(|| self.oracle.nimber(&component)).transpose()?;
        if let Some(nimber) = value {
            ruled_out = nimber.lower().collect();
            self.find_known(&ruled_out, choice);
            options.iter().try_for_each(|option| self.rule_out(option, nimber))?;
        }
        let mut witnesses = Vec::new();
        for nimber in ruled_out {
            if !self.find(&component, nimber, choice)? {
                return Err(options_changed().into());
            }
            let option = choice.best[&nimber].1;
            option.iter().for_each(|part| self.demand(part, None));
            witnesses.push((nimber, option.clone()));
        }
        Ok(Some(Claim { subject: component, value, witnesses }))
    }
}
