//! Numbers for the rulesets that an engine has met, so that its keys can name them.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::component::Rules;

/// The number of a ruleset in one registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RulesIndex(pub(crate) u32);

impl RulesIndex {
    /// Makes `tagged` a key that tells this component from those of all other rulesets.
    #[inline]
    pub(crate) fn tag<'t>(self, key: &[u64], tagged: &'t mut Vec<u64>) -> &'t [u64] {
        tagged.clear();
        tagged.push(self.0.into());
        tagged.extend_from_slice(key);
        tagged
    }

    pub(crate) fn untag(tagged: &[u64]) -> (Self, &[u64]) {
        (Self(tagged[0] as u32), &tagged[1..])
    }
}

#[derive(Default)]
pub(crate) struct Registry {
    indices: DashMap<Rules, RulesIndex, FxBuildHasher>,
    rulesets: boxcar::Vec<Rules>,
}

impl Registry {
    pub(crate) fn index(&self, rules: &Rules) -> RulesIndex {
        let known = self.indices.get(rules).map(|index| *index);
        known.unwrap_or_else(|| {
            let entry = self.indices.entry(rules.clone());
            *entry.or_insert_with(|| RulesIndex(self.rulesets.push(rules.clone()) as u32))
        })
    }

    #[inline]
    pub(crate) fn get(&self, index: RulesIndex) -> &Rules {
        &self.rulesets[index.0 as usize]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (RulesIndex, &Rules)> {
        self.rulesets.iter().map(|(index, rules)| (RulesIndex(index as u32), rules))
    }
}
