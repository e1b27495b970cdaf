//! The topics of one scope of misère results. Atoms are numbered as in the solver that wrote them,
//! so the scope also says what each stands for.

use crate::runtime::store::{Scope, Topic};

pub(super) const FAMILY: &str = "misere 2";

/// The kinds of piece in a record of `classes`.
pub(super) const NIM: u8 = 0;
pub(super) const HEAP: u8 = 1;
pub(super) const KEYED: u8 = 2;

pub(super) const NAMES: [&str; 8] =
    ["heaps", "forms", "composites", "parts", "genera", "facts", "tails", "classes"];

pub(super) struct Topics {
    pub(super) heaps: Topic,
    pub(super) forms: Topic,
    pub(super) composites: Topic,
    pub(super) parts: Topic,
    pub(super) genera: Topic,
    pub(super) facts: Topic,
    pub(super) tails: Topic,
    pub(super) classes: Topic,
}

impl Topics {
    pub(super) fn of(scope: &Scope) -> Self {
        let [heaps, forms, composites, parts, genera, facts, tails, classes] =
            NAMES.map(|name| scope.topic(name));
        Self { heaps, forms, composites, parts, genera, facts, tails, classes }
    }
}
