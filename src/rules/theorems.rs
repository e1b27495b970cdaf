//! What a ruleset may prove of its own components, so that no engine need list their options.

use super::sum::Sum;
use crate::value::{NimValues, Nimber, Play};

/// The theory of a tame game that has been solved. Its components may have more options than memory
/// holds. The checker of certificates does not rely on these theorems.
pub(crate) trait Theorems: Send + Sync {
    /// Whether the component is a `P`-position.
    fn is_lost(&self, key: &[u64], play: Play) -> bool;

    /// An option that is a `P`-position, if there is one.
    fn winning_option(&self, key: &[u64], play: Play) -> Option<Sum>;

    /// The option with the value `grundy`, which is below the component's, if a formula gives it.
    fn option_with(&self, key: &[u64], grundy: Nimber) -> Option<Sum>;

    /// Both values of a component whose Grundy value in normal play is `grundy`.
    fn nim_values(&self, key: &[u64], grundy: Nimber) -> NimValues;
}
