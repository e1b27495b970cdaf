//! The phylum and the genus of each cell, and whether it equals a nim heap. Every option is one cell,
//! so each follows from the definition and the earlier cells.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::frame::Frame;
use crate::value::tameness::{classify, if_tame};
use crate::value::{Class, Exponents, NimValues, Nimber, NimberSet, Phylum};

/// The cells whose Grundy values are known in both kinds of play.
#[derive(Clone, Copy)]
pub(super) struct Valued<'a> {
    pub(super) frame: &'a Frame,
    pub(super) values: [&'a [u32]; 2],
}

impl Valued<'_> {
    #[inline]
    pub(super) fn at(self, cell: usize) -> NimValues {
        let [grundy, misere_grundy] = self.values.map(|values| values[cell].into());
        NimValues { grundy, misere_grundy }
    }

    /// Whether the cell equals the nim heap \*g of its Grundy value in misère play, given that of the
    /// `earlier` cells. By Conway's test of equality, each smaller nim heap must then equal an
    /// option, and each other option must have a reply that equals \*g.
    pub(super) fn is_nim_heap(self, cell: usize, earlier: &[bool]) -> bool {
        let (values, mut smaller) = (self.at(cell), NimberSet::default());
        let heap = |cell: usize| earlier[cell].then(|| u64::from(self.values[0][cell]));
        let is_allowed = |option| match heap(option) {
            Some(size) => {
                smaller.insert(Nimber(size.min(values.grundy)));
                true
            }
            None => self.frame.options(option).any(|reply| heap(reply) == Some(values.grundy)),
        };
        values == NimValues::of_nim_heap(values.grundy)
            && self.frame.options(cell).all(is_allowed)
            && smaller.mex().0 >= values.grundy
    }
}

#[derive(Default)]
pub(super) struct Phyla {
    pub(super) by_cell: Vec<Phylum>,
    has_wild: bool,
}

impl Phyla {
    #[inline]
    pub(super) fn class(&self, cell: usize) -> Class {
        match self.by_cell[cell] {
            Phylum::Firm => Class::Firm,
            Phylum::Fickle => Class::Fickle,
            _ => Class::Wild,
        }
    }

    pub(super) fn push(&mut self, known: Valued) {
        let cell = self.by_cell.len();
        let (values, of_cell) = (known.at(cell), |cell| (known.at(cell), self.class(cell)));
        let are_options_tame = !self.has_wild
            || known.frame.options(cell).all(|option| self.class(option) != Class::Wild);
        let mut class = values.class_if_tame();
        if class != Class::Wild && !are_options_tame {
            let options = known.frame.options(cell).map(|at| (at, known.at(at), self.class(at)));
            let replies =
                |&wild: &usize| known.frame.options(wild).map(of_cell).filter_map(if_tame);
            class = classify(options, replies).1;
        }
        self.has_wild |= class == Class::Wild;
        self.by_cell.push(Phylum::of(values, class, are_options_tame));
    }
}

/// The exponents are few, so a cell has only their number.
#[derive(Default)]
pub(super) struct Genera {
    pub(super) by_cell: Vec<u32>,
    exponents: Vec<Exponents>,
    numbers: FxHashMap<Exponents, u32>,
    /// The number for a tame cell, by its nim-values.
    of_tame: FxHashMap<NimValues, u32>,
    /// The number for a wild cell, by those of its options if they are few.
    of_options: FxHashMap<SmallVec<[u32; 6]>, u32>,
}

impl Genera {
    pub(super) fn at(&self, cell: usize) -> &Exponents {
        &self.exponents[self.by_cell[cell] as usize]
    }

    pub(super) fn push(&mut self, known: Valued, phyla: &Phyla) {
        let Self { by_cell, exponents, numbers, of_tame, of_options } = self;
        let (cell, count) = (by_cell.len(), exponents.len() as u32);
        let (values, mut new) = (known.at(cell), None);
        let mut number_of = |found: Exponents| {
            *numbers.entry(found).or_insert_with_key(|found| {
                new = Some(found.clone());
                count
            })
        };
        let number = if phyla.class(cell) == Class::Wild {
            let mut options: SmallVec<_> =
                known.frame.options(cell).map(|at| by_cell[at]).collect();
            options.sort_unstable();
            options.dedup();
            let mut find = |options: &SmallVec<_>| {
                let options = options.iter().map(|&at: &u32| (&exponents[at as usize], 0, false));
                number_of(Exponents::of_options(&options))
            };
            if options.spilled() {
                find(&options)
            } else {
                *of_options.entry(options).or_insert_with_key(find)
            }
        } else {
            *of_tame.entry(values).or_insert_with(|| number_of(Exponents::of_tame(values)))
        };
        exponents.extend(new);
        by_cell.push(number);
    }
}
