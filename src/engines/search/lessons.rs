//! What a learned order can learn from a finished search: whether each couple was lost, and the size
//! of its proof. That size foretells the work better than the work that happened to be spent. A couple
//! that was visited and left open counts as not lost, since the work on it was wasted.
#![allow(clippy::cast_precision_loss)]

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::{FxHashMap, FxHashSet};

use super::dfpn::Searcher;
use super::domain::Domain;
use super::guess::features;
use super::shared::Search;
use crate::engines::order::{Lesson, Lessons};
use crate::rules::FeatureList;
use crate::runtime::machine::deeper;
use crate::runtime::memo::Entry;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::Nimber;

type Couple = (Entry, Nimber);

/// One couple of a proof.
#[derive(Default)]
struct Step {
    /// The options that are made for it, and the steps that it rests on.
    options: u32,
    grounds: Vec<usize>,
    /// How many steps rest on it.
    uses: u32,
    size: f32,
}

struct Proof<'a, D: Domain> {
    search: &'a Search,
    domain: &'a D,
    monitor: &'a Monitor,
    scratch: D::Scratch,
    places: FxHashMap<Couple, usize>,
    /// Each step comes after its grounds.
    steps: Vec<Step>,
}

/// Runs the `questions`, and adds a lesson for each couple that they visit and `is_wanted` takes by
/// the component's moves. Returns those of them that are won, each with the component's key.
pub(crate) fn add_lessons<'a, D: Domain>(
    mut searcher: Searcher<'a, D>,
    questions: impl FnOnce(&mut Searcher<'a, D>) -> Work<()>,
    mut is_wanted: impl FnMut(u64) -> bool,
    (lessons, monitor): (&mut Lessons, &Monitor),
) -> Work<Vec<(Vec<u64>, Nimber)>> {
    searcher.visited = Some(Vec::new());
    questions(&mut searcher)?;
    let (mut visited, mut met) =
        (searcher.visited.take().unwrap_or_default(), FxHashSet::default());
    visited.retain(|&(component, nimber, _)| met.insert((component, nimber)));
    let (search, domain, (places, steps)) = (searcher.search, &searcher.domain, Default::default());
    let mut proof = Proof { search, domain, monitor, scratch: domain.scratch(), places, steps };
    for &(component, nimber, _) in &visited {
        if search.has(component, search.facts(component), nimber).is_some() {
            proof.step((component, nimber))?;
        }
    }
    // A step that several others rest on is split among them.
    for place in 0..proof.steps.len() {
        let Step { options, grounds, .. } = &proof.steps[place];
        let shares = grounds
            .iter()
            .map(|&ground| proof.steps[ground].size / proof.steps[ground].uses as f32);
        proof.steps[place].size = 1.0 + *options as f32 + shares.sum::<f32>();
    }
    let (mut key, mut list, mut won) = (Vec::new(), FeatureList::new(), Vec::new());
    for (component, nimber, hints) in visited {
        search.table.read_key(component, &mut key);
        let prior = domain.prior(&key);
        if is_wanted(prior.moves) {
            list.clear();
            features(domain, &key, (prior, hints), &mut list);
            let is_lost = search.facts(component).nimber() == Some(nimber);
            let cost = proof.places.get(&(component, nimber)).map(|&place| proof.steps[place].size);
            lessons.add(&list, Lesson { nimber: nimber.0 as usize, is_lost, cost });
            won.extend((cost.is_some() && !is_lost).then(|| (key.clone(), nimber)));
        }
    }
    Ok(won)
}

impl<D: Domain> Proof<'_, D> {
    /// The place of a settled couple's step, which is added if need be.
    fn step(&mut self, couple: Couple) -> Work<usize> {
        if let Some(&place) = self.places.get(&couple) {
            return Ok(place);
        }
        let (options, couples) = self.grounds(couple)?;
        let grounds = couples.into_iter().map(|ground| deeper(|| self.step(ground)));
        let mut grounds = grounds.collect::<Work<Vec<_>>>()?;
        grounds.sort_unstable();
        grounds.dedup();
        grounds.iter().for_each(|&ground| self.steps[ground].uses += 1);
        self.steps.push(Step { options, grounds, ..Step::default() });
        self.places.insert(couple, self.steps.len() - 1);
        Ok(self.steps.len() - 1)
    }

    /// The options that a proof of the couple makes, and the couples that it rests on: those of all
    /// moves for a loss, and of the first that is known to win for a win.
    fn grounds(&mut self, (component, nimber): Couple) -> Work<(u32, Vec<Couple>)> {
        let (search, known) = (self.search, self.search.facts(component).nimber());
        let (mut key, mut options, mut grounds) = (Vec::new(), 0, Vec::new());
        let is_lost = known == Some(nimber);
        search.table.read_key(component, &mut key);
        let walk = self.domain.options(
            &key,
            0..u64::MAX,
            &mut self.scratch,
            self.monitor,
            |_, option, added| {
                let (start, mut rest, mut open) = (grounds.len(), nimber + added, None);
                options += 1;
                for entry in option.parts().map(|part| search.table.find(part)) {
                    match entry.and_then(|entry| Some((entry, search.facts(entry).nimber()?))) {
                        Some(exact) => {
                            rest += exact.1;
                            grounds.push(exact);
                        }
                        None => open = Some(entry),
                    }
                }
                if is_lost {
                    let is_settled =
                        |&entry: &Entry| search.has(entry, search.facts(entry), rest).is_some();
                    grounds.extend(open.flatten().filter(is_settled).map(|entry| (entry, rest)));
                } else if open.is_none() && rest == Nimber::ZERO {
                    return Ok(Break(()));
                } else {
                    grounds.truncate(start);
                }
                Ok(Continue(()))
            },
        )?;
        if is_lost {
            grounds.extend(nimber.lower().map(|lower| (component, lower)));
        } else if walk.is_continue() {
            (options, grounds) = (
                0,
                Vec::from_iter(
                    known.filter(|&known| known < nimber).map(|known| (component, known)),
                ),
            );
        }
        Ok((options, grounds))
    }
}
