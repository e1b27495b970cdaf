//! The last few lands whose options a search asked for, with their lines sorted.

use super::line_order::LineOrder;
use super::parent::Parent;
use super::replacer;

/// A parent whose options are numbered in the order that suits a search.
#[derive(Default)]
pub(super) struct SortedParent {
    key: Vec<u64>,
    pub(super) parent: Parent,
    /// Whether the replacer [takes](replacer::takes) the options.
    pub(super) may_simplify: bool,
}

/// Half of a search's calls are for one of the last four parents; 60 more would add only 5%.
const RECENT: usize = 4;

#[derive(Default)]
pub(super) struct RecentParents {
    /// The parents that a search asked for last, the latest first.
    list: [Box<SortedParent>; RECENT],
    pub(super) order: LineOrder,
}

impl RecentParents {
    pub(super) fn get(&mut self, key: &[u64]) -> &SortedParent {
        let place = self.list.iter().position(|recent| recent.key == key);
        self.list[..=place.unwrap_or(RECENT - 1)].rotate_right(1);
        let latest = &mut *self.list[0];
        if place.is_none() {
            let parent = &mut latest.parent;
            latest.key.clear();
            parent.load(key);
            self.order.sort(parent);
            latest.may_simplify = replacer::takes(key);
            latest.key.extend(key);
        }
        latest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::sprouts::tests::random_lands;

    #[test]
    fn a_recent_parent_has_the_lines_of_a_new_one() {
        let (lands, mut random) = (random_lands(3), fastrand::Rng::with_seed(3));
        let (mut recent, mut found) = (RecentParents::default(), 0);
        let lines = |sorted: &SortedParent| -> Vec<_> {
            sorted.parent.lines.list.iter().map(|line| (line.ends, line.region)).collect()
        };
        for near in lands.windows(2 * RECENT) {
            let key = random.choice(near).unwrap();
            found += usize::from(recent.list.iter().any(|sorted| sorted.key == *key));
            assert!(lines(recent.get(key)) == lines(RecentParents::default().get(key)));
        }
        assert!(found > lands.len() / 10, "{found}");
    }
}
