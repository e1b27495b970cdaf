//! Heap games.

use super::trees::{Tree, Trees, mex};

/// The digits d0, d1, … of an octal game.
pub struct Code(pub Vec<u8>);

impl Code {
    pub fn random(random: &mut fastrand::Rng, digits: usize) -> Self {
        let mut code = vec![if random.u8(..4) == 0 { 4 } else { 0 }];
        code.extend((0..random.usize(1..=digits)).map(|_| random.u8(..8)));
        Self(code)
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.0[0], self.0[1..].iter().map(u8::to_string).collect::<String>())
    }

    /// The pairs of heaps that a move can leave, where 0 is no heap.
    fn options(&self, heap: usize) -> Vec<(usize, usize)> {
        let mut options = Vec::new();
        for (taken, digit) in self.0.iter().enumerate().take(heap + 1) {
            let left = heap - taken;
            let heaps = |part: usize| usize::from(part > 0) + usize::from(part < left);
            options.extend(
                (0..=left / 2).filter(|&a| digit >> heaps(a) & 1 == 1).map(|a| (a, left - a)),
            );
        }
        options
    }

    /// Of the heaps 0 to `max`.
    pub fn trees(&self, max: usize, trees: &mut Trees) -> Vec<Tree> {
        let mut heaps = Vec::new();
        for heap in 0..=max {
            let options = self
                .options(heap)
                .into_iter()
                .map(|(a, b)| trees.sum(heaps[a], heaps[b]))
                .collect();
            heaps.push(trees.with_options(options));
        }
        heaps
    }

    /// Of the heaps 0 to `max`.
    pub fn grundy_values(&self, max: usize) -> Vec<u64> {
        let mut values = Vec::new();
        for heap in 0..=max {
            values.push(mex(self.options(heap).into_iter().map(|(a, b)| values[a] ^ values[b])));
        }
        values
    }
}
