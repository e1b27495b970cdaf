//! All stored nimbers, brought together by component: to check them, or to write each once.

use super::listed::PREFIX;
use crate::engines::gathered::Gathered;
use crate::engines::search::Proved;
use crate::rules::{Rules, Scratch};
use crate::runtime::monitor::Monitor;
use crate::runtime::store::{Label, Pass, Pile, Reader, Topic, Writer};
use crate::value::{Nimber, Play};

/// Reads every nimber in the store, which brings out any fault in them.
pub(crate) fn audit(monitor: &Monitor) {
    let go_on = || monitor.check_limits(0).is_ok();
    for (topic, rules) in topics(monitor) {
        if let Some(pile) = pile(&topic, rules, false, monitor) {
            pile.drain(&topic, go_on, |_, _, facts| Gathered::of(facts).map(drop));
        }
    }
}

/// Checks every nimber as [`audit`] does, and keeps each once more: those of a built-in search by
/// rank, and in the simplest keys. Returns their topics, unless a limit or a fault stops it.
pub(crate) fn compact(monitor: &Monitor) -> Option<Vec<Topic>> {
    let go_on = || monitor.check_limits(0).is_ok();
    let compact = |(topic, rules)| {
        let is_whole =
            pile(&topic, rules, true, monitor)?.drain(&topic, go_on, |topic, key, facts| {
                Gathered::of(facts).map(|facts| facts.keep(topic, key))
            });
        is_whole.then_some(topic)
    };
    topics(monitor).map(compact).collect()
}

/// Each topic of nimbers, with its ruleset if that is built in and searched.
fn topics(monitor: &Monitor) -> impl Iterator<Item = (Topic, Option<&'static Rules>)> {
    let ids = monitor.store.iter().flat_map(|store| store.topics_after(PREFIX));
    ids.filter_map(|id| {
        let rules = Rules::built_in_with_id(id);
        Some((monitor.topic(format_args!("{PREFIX}{id}"))?, rules))
    })
}

/// Without `rules`, a component is just its string, which may be a key or a text.
fn pile(topic: &Topic, rules: Option<&Rules>, simplifies: bool, monitor: &Monitor) -> Option<Pile> {
    type Buffers = (Vec<u64>, Scratch, [Writer; 2]);
    let pile = Pile::default();
    let visit = |(key, scratch, new): &mut Buffers, stored, record: &mut Reader| {
        let (mut label, mut heap) = (Label::Unknown, Nimber::ZERO);
        if let Some(rules) = rules {
            record.key(key)?;
            let mut key = &key[..];
            if simplifies {
                if stored == Label::Unknown {
                    (key, heap) = rules.simplest(key, Play::Normal, scratch);
                }
                label = rules.searched_rank(key).map_or(Label::Simplest, Label::Rank);
            }
            new[0].key(key);
        } else {
            new[0].bytes(record.bytes()?);
        }
        Proved::read(record)?.plus(heap).write(&mut new[1]);
        pile.add(label, new);
        Ok(())
    };
    let go_on = || monitor.may_restore();
    topic
        .read_together(&mut Pass::within(monitor.room()), go_on, |_| true, Buffers::default, visit)
        .then_some(pile)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::ops::ControlFlow::Continue;

    use xxhash_rust::xxh3::Xxh3;

    use crate::rules::{Component, Position, Scratch};
    use crate::runtime::error::Error;
    use crate::value::Play;

    /// Stores whose labels vouch for other keys or ranks would stay right, but lose their use.
    #[test]
    fn the_keys_and_ranks_are_those_that_the_labels_vouch_for() {
        let (mut digest, mut scratch) = (Xxh3::new(), Scratch::default());
        for start in ["S4", "cram:3x4", "aces:2x3"] {
            let start: Position = start.parse().unwrap();
            let Component::Keyed(rules, key) = &start.components[0] else { unreachable!() };
            let (mut met, mut waiting) = (BTreeSet::new(), vec![key.to_vec()]);
            while let Some(key) = waiting.pop() {
                let walk = rules.options(&key, 0, &mut scratch, |_, option| {
                    let parts = option.parts().map(<[u64]>::to_vec);
                    waiting.extend(parts.filter(|part| met.insert(part.clone())));
                    Ok::<_, Error>(Continue(()))
                });
                assert!(walk.unwrap().is_continue());
            }
            for key in &met {
                for play in [Play::Normal, Play::Misere] {
                    let (simplest, heap) = rules.simplest(key, play, &mut scratch);
                    let rank = rules.searched_rank(simplest);
                    digest
                        .update(format!("{} {heap:?} {rank:?}", rules.spell(simplest)).as_bytes());
                }
            }
        }
        let advice = "raise KEYS in src/runtime/store/label.rs, and then change this digest";
        assert_eq!(digest.digest(), 13_336_542_724_662_879_141, "{advice}");
    }
}
