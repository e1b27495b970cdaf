//! What a ruleset may offer to a search, beyond its moves.

use super::erased::Scratch;
use super::ruleset::Flow;
use super::sum::Sum;
use crate::value::{Nimber, Play};

/// One part put in the place of another: `before` equals `after` plus the nimber. The keys are not
/// canonical, but are spelled so that they begin alike.
pub(crate) struct Replacement {
    pub(crate) before: Box<[u64]>,
    pub(crate) after: Box<[u64]>,
    /// How many regions stand before the part.
    pub(crate) kept: usize,
    pub(crate) nimber: Nimber,
}

/// What a learned order is told of a component. The features below 64 are the search's own.
pub(crate) type FeatureList = smallvec::SmallVec<[u16; 128]>;

/// What the order of a component's moves is told of one move, as numbers below `MOVE_WEIGHTS`.
pub(crate) type MoveFeatures = [u16; 7];
pub(crate) const MOVE_WEIGHTS: usize = 1 << 13;

/// A ruleset whose search has a learned order in normal play.
pub(crate) trait Learned: Send + Sync {
    fn weights(&self) -> &'static [u8];
    /// Each feature is below this power of two.
    fn feature_count(&self) -> usize;
    fn features(&self, key: &[u64], list: &mut FeatureList);

    /// Makes these weights order the moves wherever this `scratch`, a new one, is used.
    #[cfg(feature = "internals")]
    fn order_moves(&self, weights: Vec<u8>, scratch: &mut Scratch);

    /// The moves in that order, each as the number of options that it gives and its features.
    #[cfg(feature = "internals")]
    fn moves(&self, key: &[u64], scratch: &mut Scratch) -> Vec<(u64, MoveFeatures)>;
}

pub(super) trait Shortcuts: Send + Sync {
    /// The options from the number `first` on, each as a sum and a nim heap that together equal it
    /// in this kind of play. In misère play that heap is \*0 or \*1.
    fn equal_options(
        &self,
        key: &[u64],
        play: Play,
        first: u64,
        scratch: &mut Scratch,
        visit: &mut dyn FnMut(u64, &Sum, Nimber) -> Flow,
    ) -> Flow;

    /// The keys of the literal option that has this number among those.
    fn literal_option(
        &self,
        key: &[u64],
        number: u64,
        scratch: &mut Scratch,
    ) -> Option<Vec<Box<[u64]>>>;

    /// The component and the nim heap that stand for this one in those sums, if it is another.
    fn simplest<'s>(
        &self,
        key: &[u64],
        play: Play,
        scratch: &'s mut Scratch,
    ) -> Option<(&'s [u64], Nimber)>;

    /// Smaller positions that most likely have the same values, given as options are. They only
    /// order a search.
    fn relatives(
        &self,
        key: &[u64],
        play: Play,
        scratch: &mut Scratch,
        visit: &mut dyn FnMut(&Sum, Nimber) -> Flow,
    );

    /// The steps from the component to the [simplest](Self::simplest).
    fn replacements(&self, key: &[u64], play: Play, scratch: &mut Scratch) -> Vec<Replacement>;
}
