//! Gathers what is known of a component before it is searched.

use std::ops::ControlFlow::{Break, Continue};

use fearless_simd::dispatch;

use super::depth_first;
use super::domain::Domain;
use super::facts::SMALL;
use super::numbers::Guess;
use super::shared::Search;
use crate::rules::{FeatureList, Prior};
use crate::runtime::machine::vector_level;
use crate::runtime::monitor::Monitor;

/// A guess at a component, from its size, its features and what is proved of its relatives.
pub(super) fn guess<D: Domain>(
    (search, domain): (&Search, &D),
    key: &[u64],
    scratch: &mut D::Scratch,
    monitor: &Monitor,
) -> Guess {
    let (prior, unlikely) = (domain.prior(key), hints((search, domain), key, scratch, monitor));
    let is_small = domain.is_left_to_another(key)
        || depth_first::is_small(prior) && !domain.orders_options(key);
    let Some(order) = domain.order() else { return Guess::new(prior, unlikely, is_small, None) };
    let mut list = FeatureList::new();
    features(domain, key, (prior, unlikely), &mut list);
    dispatch!(vector_level(), _ => {
        let mut sum = order.features();
        for &feature in &list {
            sum.add(feature.into());
        }
        Guess::new(prior, unlikely, is_small, Some(&sum.finish()))
    })
}

/// The ruleset's features of a component, and those of its prior and its hints.
pub(super) fn features(
    domain: &impl Domain,
    key: &[u64],
    (prior, unlikely): (Prior, u16),
    list: &mut FeatureList,
) {
    domain.features(key, list);
    let is_exact = unlikely.count_zeros() == 1;
    // Two steps to a doubling.
    let breadth = ((prior.breadth + 1.0).to_bits() >> 22) as u16 - 254;
    list.extend([unlikely % 16 + 16 * u16::from(is_exact), 32 + breadth.min(31)]);
}

/// A bit for each small nimber that the component's relatives do not have.
pub(super) fn hints<D: Domain>(
    (search, domain): (&Search, &D),
    key: &[u64],
    scratch: &mut D::Scratch,
    monitor: &Monitor,
) -> u16 {
    let mut unlikely = 0;
    domain.relatives(key, scratch, monitor, |relative, mut nimber| {
        let (mut open, mut ruled_out) = (0, !1);
        for part in relative.parts() {
            let facts =
                search.table.find(part).map(|entry| search.facts(entry)).unwrap_or_default();
            if let Some(known) = facts.nimber() {
                nimber += known;
            } else {
                (open, ruled_out) = (open + 1, facts.small());
            }
        }
        if open > 1 || nimber.0 >= SMALL {
            return Continue(());
        }
        let hinted =
            (0..SMALL).fold(0, |bits, k| bits | (ruled_out >> k & 1) << (k ^ nimber.0)) as u16;
        // A relative whose nimber is known overrules the others.
        unlikely = if open == 0 { hinted } else { hinted | unlikely };
        if open == 0 { Break(()) } else { Continue(()) }
    });
    unlikely
}
