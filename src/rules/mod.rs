//! The rules of games, and positions made of them. Nothing here knows of search or files.

mod adapter;
pub(crate) mod boards;
mod component;
mod erased;
pub(crate) mod heap;
pub(crate) mod listed;
pub(crate) mod notation;
mod position;
pub(crate) mod record;
mod registry;
mod ruleset;
mod shortcuts;
pub(crate) mod sprouts;
mod sum;
pub(crate) mod tartan;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod theorems;
pub(crate) mod vector;

pub use adapter::Adapter;
pub use component::Rules;
pub(crate) use component::{Component, Kept};
pub(crate) use erased::Scratch;
pub(crate) use listed::Names;
pub use position::Position;
pub(crate) use registry::{Registry, RulesIndex};
pub use ruleset::{Flow, Notation, Prior, RulesId, Ruleset};
pub(crate) use shortcuts::{FeatureList, Learned, MOVE_WEIGHTS, MoveFeatures, Replacement};
pub use sum::Sum;
