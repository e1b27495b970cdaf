//! What the search needs to know of the games that it searches.

use std::ops::Range;

use crate::engines::order::Order;
use crate::rules::{FeatureList, Flow, Prior, Sum};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::runtime::store::{Reader, RecordError, Writer};
use crate::value::Nimber;

/// Components whose nimber is the mex of their options' nimbers.
pub(crate) trait Domain: Sync {
    type Scratch: Default;

    /// One thread's buffers.
    fn scratch(&self) -> Self::Scratch {
        Self::Scratch::default()
    }

    /// Visits each option whose number is among `numbers`, as its number, its parts, and a nimber
    /// that is added to theirs. The walk counts as finished only if no option has a later number.
    fn options(
        &self,
        key: &[u64],
        numbers: Range<u64>,
        scratch: &mut Self::Scratch,
        monitor: &Monitor,
        visit: impl FnMut(u64, &Sum, Nimber) -> Work<Flow>,
    ) -> Work<Flow>;

    /// Whether the first options are the most likely to win, so that the others can wait.
    fn orders_options(&self, key: &[u64]) -> bool;

    fn prior(&self, key: &[u64]) -> Prior;

    /// The learned order, if the ruleset has one.
    fn order(&self) -> Option<&Order> {
        None
    }

    /// Adds what the learned order is told of the component.
    fn features(&self, _key: &[u64], _list: &mut FeatureList) {}

    /// Whether another engine settles the component's couples.
    fn is_left_to_another(&self, _key: &[u64]) -> bool {
        false
    }

    /// The answer of that engine to whether the component has this nimber.
    fn ask_another(
        &self,
        _key: &[u64],
        _nimber: Nimber,
        _scratch: &mut Self::Scratch,
        _monitor: &Monitor,
    ) -> Option<Work<bool>> {
        None
    }

    /// The nimber, if a theorem gives it or another engine has found it.
    fn known_nimber(&self, _key: &[u64]) -> Option<Nimber> {
        None
    }

    /// Visits smaller games that most likely have the component's nimber, each as an option is.
    fn relatives(
        &self,
        key: &[u64],
        scratch: &mut Self::Scratch,
        monitor: &Monitor,
        visit: impl FnMut(&Sum, Nimber) -> Flow,
    );

    /// Whether a later run, or another rank, could name the component.
    fn is_lasting(&self, key: &[u64]) -> bool;

    /// Names the component in a record of the store.
    fn write_key(&self, key: &[u64], record: &mut Writer);

    /// Names a lasting component in a letter to the other ranks.
    fn write_name(&self, key: &[u64], record: &mut Writer) {
        record.key(key);
    }

    /// Replaces `key` by that of the component which the `sender` has named. False if it is not known
    /// what that name stands for.
    fn read_name(
        &self,
        _sender: usize,
        record: &mut Reader,
        key: &mut Vec<u64>,
    ) -> Result<bool, RecordError> {
        record.key(key).map(|()| true)
    }

    /// Says what is new in the names that have been written since the last call.
    fn write_definitions(&self, _letter: &mut Writer) {}

    fn read_definitions(
        &self,
        _sender: usize,
        _letter: &mut Reader,
        _monitor: &Monitor,
    ) -> Result<(), RecordError> {
        Ok(())
    }
}

/// The error for an option that was listed once, and is missing when the options are listed again.
pub(crate) fn options_changed() -> Error {
    Error::Ruleset("a ruleset has not listed the same options twice".into())
}
