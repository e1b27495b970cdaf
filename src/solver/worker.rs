//! What one thread needs to ask the engines of normal and of misère play.

use super::knowledge::Knowledge;
use crate::engines::columns::WinningMove;
use crate::engines::{misere, normal};
use crate::rules::{Component, Position};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::{Nimber, Outcome, Play};

pub(crate) struct Worker<'a> {
    pub(super) monitor: &'a Monitor,
    pub(super) normal: normal::Oracle<'a>,
    pub(super) misere: misere::Oracle<'a>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(known: &'a Knowledge, thread: usize, monitor: &'a Monitor) -> Self {
        let guesses = Some(&known.guesses[thread]);
        let misere = misere::Oracle::new((&known.misere, &known.normal), guesses, monitor);
        Self { monitor, normal: normal::Oracle::new(&known.normal, monitor), misere }
    }

    pub(super) fn outcome(&mut self, play: Play, sum: &[Component]) -> Work<Outcome> {
        match play {
            Play::Normal => self.normal.sum_has(sum, Nimber::ZERO).map(Outcome::p_if),
            Play::Misere => self.misere.outcome(sum),
        }
    }

    pub(super) fn winning_move(&mut self, play: Play, position: &Position) -> Work<WinningMove> {
        let sum = &position.components[..];
        if let [Component::Keyed(rules, key)] = sum
            && let Some(theorems) = rules.theorems()
        {
            let to = |option| WinningMove::To(Position { components: rules.components(&option) });
            return Ok(theorems.winning_option(key, play).map_or(WinningMove::None, to));
        }
        let found = match play {
            _ if self.outcome(play, sum)? == Outcome::P => None,
            // The outcomes of its options cost no more than its own.
            _ if matches!(sum, [only] if only.of_vector_game().is_some()) => {
                let is_lost = |option: &[Component]| {
                    self.monitor.check_limits(0)?;
                    Ok(self.outcome(play, option)? == Outcome::P)
                };
                normal::first_option(&sum[0], is_lost)?.map(|option| (0, option))
            }
            Play::Normal => Some(self.normal.find_move(sum)?),
            Play::Misere => self.misere.find_move(position)?,
        };
        let Some((place, mut parts)) = found else { return Ok(WinningMove::None) };
        parts.retain(|part| !part.is_empty());
        Ok(WinningMove::To(position.after_move(place, &parts)))
    }
}
