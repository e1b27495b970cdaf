//! Replaces a component of any ruleset by an equal term, where its followers can all be listed.
//!
//! A follower becomes a reduced form if each of its options is one form or a short sum of them.
//! Otherwise it becomes a composite, which keeps its options as sums, as a heap does. One that
//! leads to a large component of another ruleset is large itself.

use super::catalog::Catalog;
use super::term::Term;
use crate::engines::trees::{BottomUp, Form, Id, Options, Stacks, Walker};
use crate::rules::{Component, RulesIndex};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;

#[derive(Clone, Copy, Default)]
pub(super) enum Reduction {
    Form(Form),
    Term(Term),
    /// The component is left to the search.
    #[default]
    Large,
}

impl Reduction {
    /// As a value of the table, which is not 0.
    pub(super) fn packed(self) -> u64 {
        match self {
            Self::Large => 1,
            Self::Form(form) => 2 + 2 * u64::from(form.number()),
            Self::Term(term) => 3 + 2 * u64::from(term.0),
        }
    }

    #[inline]
    fn unpacked(value: u64) -> Option<Self> {
        Some(match (value / 2, value % 2) {
            (0, 0) => return None,
            (0, _) => Self::Large,
            (number, 0) => Self::Form(Form::of_number((number - 1) as u32)),
            (number, _) => Self::Term(Term((number - 1) as u32)),
        })
    }

    #[inline]
    pub(super) fn term(self, catalog: &Catalog) -> Option<Term> {
        match self {
            Self::Form(form) => Some(catalog.term(form)),
            Self::Term(term) => Some(term),
            Self::Large => None,
        }
    }

    pub(super) fn form(self) -> Option<Form> {
        if let Self::Form(form) = self { Some(form) } else { None }
    }
}

/// One thread's buffers for reducing components.
#[derive(Default)]
pub(super) struct Reducer {
    walker: Walker<Reduction>,
    stacks: Stacks<Form>,
    tagged: Vec<u64>,
}

impl Reducer {
    /// The key must not be that of a guest.
    #[inline]
    pub(super) fn reduce(
        &mut self,
        catalog: &Catalog,
        index: RulesIndex,
        key: &[u64],
        monitor: &Monitor,
    ) -> Work<Reduction> {
        let rules = catalog.rulesets.get(index);
        if rules.searched_rank(key).is_some_and(|rank| rank > catalog.small_rank) {
            return Ok(Reduction::Large);
        }
        rules.require_misere_play()?;
        let Self { walker, stacks, tagged } = self;
        let mut rule = Reducing { catalog, index, stacks, tagged, monitor };
        rule.known(key).map_or_else(|| walker.walk(rules, key, &mut rule, monitor), Ok)
    }

    pub(super) fn reduce_component(
        &mut self,
        catalog: &Catalog,
        component: &Component,
        monitor: &Monitor,
    ) -> Work<Reduction> {
        match component {
            Component::Nim(size) => catalog.nim_heap(*size, monitor).map(Reduction::Form),
            Component::Heap(game, size) => {
                let term = catalog.heaps(catalog.game(game), *size, monitor)?.terms[*size as usize];
                Ok(Reduction::Term(term))
            }
            Component::Keyed(rules, key) => {
                self.reduce(catalog, catalog.rulesets.index(rules), key, monitor)
            }
        }
    }
}

struct Reducing<'a> {
    catalog: &'a Catalog,
    index: RulesIndex,
    stacks: &'a mut Stacks<Form>,
    tagged: &'a mut Vec<u64>,
    monitor: &'a Monitor,
}

impl Reducing<'_> {
    /// The first to be recorded stands, so that a component is always spelled in the same atoms.
    fn learn(&mut self, key: &[u64], reduction: Reduction) -> Reduction {
        let table = &self.catalog.reductions;
        let (entry, _) = table.insert(self.index.tag(key, self.tagged));
        table.settle(entry, reduction.packed());
        Reduction::unpacked(table.value(entry)).unwrap_or(reduction)
    }
}

impl BottomUp for Reducing<'_> {
    type Value = Reduction;

    #[inline]
    fn known(&mut self, key: &[u64]) -> Option<Reduction> {
        let table = &self.catalog.reductions;
        Reduction::unpacked(table.value(table.find(self.index.tag(key, self.tagged))?))
    }

    fn of_guest(&mut self, key: &[u64], guest: &Component) -> Work<Reduction> {
        let Self { catalog, monitor, .. } = *self;
        let reduction = match guest {
            Component::Heap(game, size) if *size <= catalog.small_rank => {
                Reduction::Form(catalog.forms.of_heap(game, *size, monitor)?)
            }
            _ => Reducer::default().reduce_component(catalog, guest, monitor)?,
        };
        Ok(self.learn(key, reduction))
    }

    fn of_options(&mut self, key: &[u64], options: Options<Reduction>) -> Work<Reduction> {
        let Self { catalog, monitor, .. } = *self;
        if options.parts().all(|part| part.form().is_some()) {
            let sums = options.sums().map(|parts| parts.filter_map(Reduction::form));
            let Catalog { forms, small_rank, .. } = catalog;
            if let Some(form) = forms.of_short_sums(sums, *small_rank, self.stacks, monitor)? {
                catalog.keep_form(self.index, key, form);
                return Ok(self.learn(key, Reduction::Form(form)));
            }
        }
        let terms = options.sums().map(|parts| parts.map(|part| part.term(catalog)).collect());
        let composite = |terms| Reduction::Term(Term::new(catalog.composite(terms), false));
        Ok(self.learn(key, terms.collect::<Option<_>>().map_or(Reduction::Large, composite)))
    }
}
