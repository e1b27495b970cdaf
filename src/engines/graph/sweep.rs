//! The values that one pass over the nodes of a game graph gives.
//!
//! A node comes after its options, so the definitions can be applied to the nodes in order. That
//! gives the Grundy value of every node that leads to no guest. It gives the misère values too
//! where each option is one node or a sum of tame ones, since such a sum is tame and follows the
//! rule for misère Nim. The other nodes are left to a solver.

use smallvec::SmallVec;

use crate::engines::columns::{Column, Columns, Values};
use crate::rules::listed::{GrowingNodes, ListedPart, NodeStore};
use crate::runtime::error::Error;
use crate::value::tameness::{classify, if_tame};
use crate::value::{Class, Exponents, NimValues, Nimber, Phylum};

type Classified = Option<(NimValues, Class)>;

/// The values of the nodes, as far as each pass has come. A node that is left to a solver has `None`.
#[derive(Default)]
pub(super) struct Sweep {
    nimbers: Vec<Option<u32>>,
    /// For each nimber, 1 more than the last node that has an option with that nimber.
    last_met: Vec<u32>,
    classes: Vec<Classified>,
    genera: Vec<Option<Exponents>>,
}

impl Sweep {
    pub(super) fn values(
        &mut self,
        nodes: &GrowingNodes,
        node: usize,
        columns: Columns,
        mut go_on: impl FnMut() -> bool,
    ) -> Result<Option<Values>, Error> {
        let Self { nimbers, last_met, classes, genera } = self;
        if columns.has(Column::WinningMove)
            || columns.has(Column::MisereWinningMove)
            || columns.has(Column::ShortGenus)
        {
            return Ok(None);
        }
        if !columns.need_misere_play() {
            extend(nimbers, node, go_on, |nimbers| next_nimber(nodes, nimbers, last_met))?;
            return Ok(nimbers[node].map(|nimber| Values::of_grundy(Nimber(nimber.into()))));
        }
        extend(classes, node, &mut go_on, |classes| next_class(nodes, classes))?;
        let Some(values) = classes[node] else { return Ok(None) };
        let mut genus = None;
        if columns.has(Column::Genus) {
            extend(genera, node, go_on, |genera| next_genus(nodes, classes, genera))?;
            genus = genera[node].as_ref();
        }
        let mut found = Values::of_tree(values, genus);
        if columns.has(Column::Phylum) {
            let is_tame = |option| of_option(option, classes).and_then(if_tame).is_some();
            found.set_phylum(Phylum::of(values.0, values.1, nodes.options(node).all(is_tame)));
        }
        Ok(Some(found))
    }
}

/// Gives values to the nodes up to `last`.
fn extend<T>(
    values: &mut Vec<T>,
    last: usize,
    mut go_on: impl FnMut() -> bool,
    mut next: impl FnMut(&[T]) -> T,
) -> Result<(), Error> {
    while values.len() <= last {
        values.push(next(values));
        if values.len().is_multiple_of(64) && !go_on() {
            return Err(Error::Stopped);
        }
    }
    Ok(())
}

fn next_nimber(
    nodes: &GrowingNodes,
    nimbers: &[Option<u32>],
    last_met: &mut Vec<u32>,
) -> Option<u32> {
    let mark = nimbers.len() as u32 + 1;
    for option in nodes.options(nimbers.len()) {
        let nimber = option.iter().try_fold(0, |all, part| Some(all ^ nimbers[part.node()?]?))?;
        if last_met.len() <= nimber as usize {
            last_met.resize(nimber as usize + 1, 0);
        }
        last_met[nimber as usize] = mark;
    }
    Some(last_met.iter().take_while(|&&met| met == mark).count() as u32)
}

/// The values of an option that is one node, or a sum of tame ones.
#[inline]
fn of_option(option: &[ListedPart], classes: &[Classified]) -> Classified {
    if let [only] = option {
        return classes[only.node()?];
    }
    let values = option.iter().try_fold(NimValues::of_nim_heap(0), |all, part| {
        Some(all.tame_sum(if_tame(classes[part.node()?]?)?))
    })?;
    Some((values, values.class_if_tame()))
}

fn next_class(nodes: &GrowingNodes, classes: &[Classified]) -> Classified {
    let options = nodes.options(classes.len());
    options.clone().try_for_each(|option| of_option(option, classes).map(drop))?;
    let with_values =
        |option| of_option(option, classes).map(|(values, class)| (option, values, class));
    // A wild option is a single node, and all of its own options have values.
    let tame_replies = |wild: &&[ListedPart]| {
        let replies = wild[0].node().into_iter().flat_map(|node| nodes.options(node));
        replies.filter_map(|reply| if_tame(of_option(reply, classes)?))
    };
    Some(classify(options.filter_map(with_values), tame_replies))
}

fn next_genus(
    nodes: &GrowingNodes,
    classes: &[Classified],
    genera: &[Option<Exponents>],
) -> Option<Exponents> {
    let (values, class) = classes[genera.len()]?;
    if class != Class::Wild {
        return Some(Exponents::of_tame(values));
    }
    let (mut of_nodes, mut of_sums) = (SmallVec::<[_; 16]>::new(), Vec::new());
    for option in nodes.options(genera.len()) {
        match option {
            [only] => of_nodes.push(genera[only.node()?].as_ref()?),
            sum => of_sums.push(Exponents::of_tame(of_option(sum, classes)?.0)),
        }
    }
    let options = of_nodes.iter().copied().chain(&of_sums).map(|option| (option, 0, false));
    Some(Exponents::of_options(&options))
}
