//! Stand-ins for the rulesets that a store names, in work that never asks for a move.

use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::term::SMALL_RANK;
use crate::rules::{Flow, Notation, Rules, RulesId, RulesIndex, Ruleset, Sum};

/// Finds a ruleset of the catalog for each id: one of the `real` ones, or else a stand-in. There is
/// none only for a text that is the id of no possible ruleset.
pub(super) fn any_ruleset<'a>(
    catalog: &Catalog,
    real: impl Iterator<Item = &'a Rules>,
) -> impl Fn(&str) -> Option<RulesIndex> + Sync {
    let real = real.map(|rules| (rules.id().to_string(), catalog.rulesets.index(rules)));
    let met = Mutex::new(real.collect::<FxHashMap<_, _>>());
    move |text| {
        let (name, version) = text.rsplit_once(' ')?;
        let id = RulesId::new(&percent_decode_str(name).decode_utf8().ok()?, version.parse().ok()?);
        let is_id = id.to_string() == text;
        let stand_in = || catalog.rulesets.index(&Rules::new(Unplayed(id)));
        is_id.then(|| *met.lock().entry(text.into()).or_insert_with(stand_in))
    }
}

struct Unplayed(RulesId);

impl Ruleset for Unplayed {
    type Scratch = ();

    fn id(&self) -> RulesId {
        self.0.clone()
    }

    fn options(&self, _: &[u64], (): &mut (), _: impl FnMut(&Sum) -> Flow) -> Flow {
        Flow::Break(())
    }

    fn rank(&self, _: &[u64]) -> Option<u64> {
        Some(2 * SMALL_RANK)
    }
}

impl Notation for Unplayed {}
