//! The coin games in a row. A move turns some coins, of which the last goes from head to tail. So
//! one head leaves a head at each other place that was turned.

use std::fmt;
use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

/// Which coins a move may turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Coins {
    pub(crate) spacing: Spacing,
    /// The coins lie among this number in a row.
    pub(crate) span: Option<u8>,
    /// The fewest coins that a move turns, which is not 0.
    pub(crate) least: u8,
    pub(crate) most: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Spacing {
    Free,
    InARow,
    Equal,
    Symmetric,
    /// Symmetric, and one of the coins is the coin 1.
    SymmetricFromFirst,
}

impl Coins {
    /// The games other than `turn-K`.
    pub(crate) const NAMED: [(&str, Self); 10] = [
        ("ruler", Self::new(1, None, Spacing::InARow)),
        ("twins", Self::new(2, Some(2), Spacing::Free)),
        ("triplets", Self::new(3, Some(3), Spacing::Free)),
        ("motley", Self::new(1, None, Spacing::Free)),
        ("mock-turtle-fives", Self { span: Some(5), ..Self::up_to(3) }),
        ("triplet-fives", Self { span: Some(5), ..Self::new(3, Some(3), Spacing::Free) }),
        ("ruler-fives", Self::new(1, Some(5), Spacing::InARow)),
        ("turnips", Self::new(3, Some(3), Spacing::Equal)),
        ("grunt", Self::new(4, Some(4), Spacing::SymmetricFromFirst)),
        ("sym", Self::new(1, None, Spacing::Symmetric)),
    ];

    pub(crate) const fn new(least: u8, most: Option<u8>, spacing: Spacing) -> Self {
        Self { spacing, span: None, least, most }
    }

    /// The game `turn-K`.
    pub(crate) const fn up_to(most: u8) -> Self {
        Self::new(1, Some(most), Spacing::Free)
    }

    /// The K of `turn-K`.
    pub(crate) fn turn_k(self) -> Option<u8> {
        self.most.filter(|&most| self == Self::up_to(most))
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(_, coins)| *coins == self).map(|&(name, _)| name)
    }

    /// The most places from the first coin of a move to its last, with both, if there is a bound.
    pub(crate) fn width(self) -> Option<usize> {
        let in_a_row = self.most.filter(|_| self.spacing == Spacing::InARow);
        self.span.into_iter().chain(in_a_row).min().map(usize::from)
    }

    /// The places at which a move from this head may leave heads, and how many it may leave.
    fn bounds(self, head: usize) -> (Range<usize>, Range<usize>) {
        let first = self.span.map_or(0, |span| head.saturating_sub(span.into())) + 1;
        let most = self.most.map_or(usize::MAX, usize::from).min(head - (first - 1));
        (first..head, usize::from(self.least) - 1..most)
    }

    /// Whether a move from the head leaves these heads, which are sorted and not 0.
    pub(super) fn has_option(self, head: usize, left: &[usize]) -> bool {
        let (places, counts) = self.bounds(head);
        if !counts.contains(&left.len())
            || !left.is_sorted_by(|a, b| a < b)
            || !left.iter().all(|place| places.contains(place))
        {
            return false;
        }
        let turned = || left.iter().chain([&head]);
        let gaps = || left.iter().rev().zip(turned().rev()).map(|(coin, next)| next - coin);
        let first = *left.first().unwrap_or(&head);
        let is_symmetric = || turned().zip(turned().rev()).all(|(a, b)| a - first == head - b);
        match self.spacing {
            Spacing::Free => true,
            Spacing::InARow => gaps().all(|gap| gap == 1),
            Spacing::Equal => gaps().min() == gaps().max(),
            Spacing::Symmetric => is_symmetric(),
            Spacing::SymmetricFromFirst => first == 1 && is_symmetric(),
        }
    }

    /// The sets of heads that a move from the head leaves, the smallest sets first.
    pub(super) fn options<B>(
        self,
        head: usize,
        visit: &mut dyn FnMut(&[usize]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (places, counts) = self.bounds(head);
        let mut left = Vec::new();
        for count in counts {
            match self.spacing {
                Spacing::Free => subsets(places.clone(), count, visit)?,
                Spacing::InARow => {
                    // Every run is a suffix of `left`, whose length is doubled when it is too short.
                    if count > left.len() {
                        left = (head - (2 * count).min(places.len())..head).collect();
                    }
                    visit(&left[left.len() - count..])?;
                }
                Spacing::SymmetricFromFirst if count == 0 && head > 1 => {}
                _ if count == 0 => visit(&[])?,
                Spacing::Equal => (1..=places.len() / count).try_for_each(|gap| {
                    left.clear();
                    left.extend((1..=count).rev().map(|gaps| head - gaps * gap));
                    visit(&left)
                })?,
                Spacing::Symmetric => {
                    let mut firsts = (places.start..=head - count).rev();
                    firsts.try_for_each(|first| symmetric_sets(first..head, count, visit))?;
                }
                Spacing::SymmetricFromFirst if places.start > 1 => {}
                Spacing::SymmetricFromFirst => symmetric_sets(1..head, count, visit)?,
            }
        }
        Continue(())
    }
}

/// The sets of `count` places, in the order of a dictionary.
fn subsets<B>(
    places: Range<usize>,
    count: usize,
    visit: &mut dyn FnMut(&[usize]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut set: Vec<_> = places.clone().take(count).collect();
    visit(&set)?;
    while let Some(at) = (0..count).rfind(|&at| set[at] < places.end - (count - at)) {
        let first = set[at] + 1;
        set[at..].iter_mut().zip(first..).for_each(|(slot, place)| *slot = place);
        visit(&set)?;
    }
    Continue(())
}

/// The sets of `count` places that have the first place, and are symmetric with the end of the range.
fn symmetric_sets<B>(
    places: Range<usize>,
    count: usize,
    visit: &mut dyn FnMut(&[usize]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (Range { start, end }, length) = (places.clone(), places.len());
    let centre = count.is_multiple_of(2).then_some(start + length / 2);
    if centre.is_some() && length % 2 == 1 {
        return Continue(());
    }
    let mut set = Vec::with_capacity(count);
    subsets(start + 1..start + length.div_ceil(2), (count - 1) / 2, &mut |half| {
        set.clear();
        set.extend([start].iter().chain(half).chain(&centre));
        set.extend(half.iter().rev().map(|place| end - (place - start)));
        visit(&set)
    })
}

impl fmt::Display for Coins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.turn_k() {
            Some(most) => write!(f, "turn-{most}"),
            None => f.write_str(self.name().expect("only a game with a name is parsed")),
        }
    }
}
