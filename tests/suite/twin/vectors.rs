//! Vector games, by trying every move.

use std::collections::HashMap;

use super::trees::{Tree, Trees, mex};

/// Each move is what it takes from each heap, and whether it has an `n`.
pub struct Vectors(pub Vec<(Vec<i64>, bool)>);

impl Vectors {
    /// Up to five moves, whose numbers are at most `most`. Only if it `adds` is any negative.
    pub fn random(random: &mut fastrand::Rng, heaps: usize, most: i64, adds: bool) -> Self {
        let (count, mut moves) = (random.usize(1..=5), Vec::new());
        while moves.len() < count {
            let least = if adds { -most } else { 0 };
            let mut take = |_| if random.u8(..3) == 0 { 0 } else { random.i64(least..=most) };
            let takes: Vec<_> = (0..heaps).map(&mut take).collect();
            moves.extend((takes.iter().sum::<i64>() > 0).then(|| (takes, random.bool())));
        }
        Self(moves)
    }

    pub fn name(&self) -> String {
        let spell = |(takes, has_n): &(Vec<i64>, bool)| {
            let take =
                |&take: &i64| format!("{take}{}", if *has_n && take != 0 { "n" } else { "" });
            takes.iter().map(take).collect::<Vec<_>>().join("x")
        };
        format!("take/{}", self.0.iter().map(spell).collect::<Vec<_>>().join("/"))
    }

    pub fn options(&self, heaps: &[i64]) -> Vec<Vec<i64>> {
        let mut options = Vec::new();
        for (takes, has_n) in &self.0 {
            let left = |n| heaps.iter().zip(takes).map(|(heap, take)| heap - n * take).collect();
            let multiples = (1..=if *has_n { i64::MAX } else { 1 }).map(left);
            options
                .extend(multiples.take_while(|left: &Vec<_>| left.iter().all(|&heap| heap >= 0)));
        }
        options
    }

    pub fn tree(
        &self,
        heaps: &[i64],
        trees: &mut Trees,
        known: &mut HashMap<Vec<i64>, Tree>,
    ) -> Tree {
        if let Some(&tree) = known.get(heaps) {
            return tree;
        }
        let options =
            self.options(heaps).iter().map(|left| self.tree(left, trees, known)).collect();
        *known.entry(heaps.into()).or_insert(trees.with_options(options))
    }

    /// The Grundy values in both kinds of play, for positions whose trees are too large.
    pub fn values(&self, heaps: &[i64], known: &mut HashMap<Vec<i64>, [u64; 2]>) -> [u64; 2] {
        if let Some(&values) = known.get(heaps) {
            return values;
        }
        let all: Vec<_> = self.options(heaps).iter().map(|left| self.values(left, known)).collect();
        let values = [0, 1].map(|play| mex(all.iter().map(|values| values[play])));
        *known.entry(heaps.into()).or_insert(if all.is_empty() { [0, 1] } else { values })
    }
}
