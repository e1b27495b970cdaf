//! The phylum of each cell, and whether it equals a nim heap. Every option is one cell, so both follow
//! from their definitions and the earlier cells.

use super::frame::Frame;
use crate::value::tameness::{classify, if_tame};
use crate::value::{Class, NimValues, Nimber, NimberSet, Phylum};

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
        let (values, options) = (self.at(cell), || self.frame.options(cell));
        let heap = |cell: usize| earlier[cell].then(|| u64::from(self.values[0][cell]));
        let has_smaller_heaps = || {
            let mut sizes = NimberSet::default();
            options().filter_map(heap).for_each(|size| sizes.insert(Nimber(size)));
            sizes.mex().0 == values.grundy
        };
        let has_reply =
            |option| self.frame.options(option).any(|at| heap(at) == Some(values.grundy));
        values == NimValues::of_nim_heap(values.grundy)
            && has_smaller_heaps()
            && options().filter(|&option| !earlier[option]).all(has_reply)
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
