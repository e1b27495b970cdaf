//! Writes the solved components of all scopes of a census once more, each once, as one scope.

use super::graph::rank;
use super::stored::{CensusName, CensusTopics};
use crate::engines::trees::{Forest, Id, Packed, Tree};
use crate::rules::Ruleset;
use crate::runtime::memo::MemoTable;
use crate::runtime::monitor::Monitor;
use crate::runtime::store::{Label, Pile, RecordError, Topic, Writer};

/// Returns the topics that the new scope replaces, unless a limit or a fault stops it. The graph of
/// a scope is among them if all of its components are solved, since no run would read it.
pub(crate) fn compact(
    name: &CensusName,
    rules: &impl Ruleset,
    monitor: &Monitor,
) -> Option<Vec<Topic>> {
    let (scopes, new) = (name.scopes(monitor), name.new_topics(monitor)?);
    let (go_on, mut key) = (|| monitor.check_limits(0).is_ok(), Vec::new());
    let (forest, mut solved) = (Forest::<Tree, Packed>::default(), MemoTable::default());
    let (components, mut fields) = (Pile::default(), <[Writer; 2]>::default());
    for topics in &scopes {
        let trees = forest.restore(&topics.trees, go_on)?;
        let is_whole = topics.components.read(go_on, |record| {
            record.key(&mut key)?;
            let tree = trees.get(record.number()?).ok_or(RecordError::Malformed)?;
            forest.keep(Tree::of_number(tree), &new.trees);
            solved.insert(&key);
            solved.trim();
            fields[0].key(&key);
            fields[1].number(tree);
            // In the order of their ranks, components come after all that arises from them.
            components.add(Label::Rank(rank(rules, &key)), &mut fields);
            Ok(())
        });
        is_whole.then_some(())?;
    }
    components.keep_each(&new.components, go_on).then_some(())?;
    let mut replaced = Vec::new();
    for CensusTopics { keys, options, trees, components } in scopes {
        let mut is_solved = true;
        let is_whole = keys.read(go_on, |record| {
            record.number::<u32>()?;
            record.key(&mut key).map(|()| is_solved &= solved.find(&key).is_some())
        });
        is_whole.then_some(())?;
        replaced.extend([trees, components]);
        replaced.extend([keys, options].into_iter().filter(|_| is_solved));
    }
    Some(replaced)
}
