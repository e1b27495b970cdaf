//! Heap games.

use super::trees::{Tree, Trees};

/// The digits d0, d1, … of an octal game.
pub struct Code(pub Vec<u8>);

impl Code {
    pub fn random(random: &mut fastrand::Rng, digits: usize) -> Self {
        let mut code = vec![if random.u8(..4) == 0 { 4 } else { 0 }];
        code.extend((0..random.usize(1..=digits)).map(|_| random.u8(..8)));
        Self(code)
    }

    pub fn parse(name: &str) -> Self {
        Self(name.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect())
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.0[0], self.0[1..].iter().map(u8::to_string).collect::<String>())
    }

    /// The pairs of heaps that a move can leave, where 0 is no heap.
    pub fn options(&self, heap: usize) -> Vec<(usize, usize)> {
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

    pub fn grundy_values(&self, max: usize) -> Vec<u64> {
        grundy_values(max, |heap| self.options(heap))
    }
}

/// Of the heaps 0 to `max`, given the pairs of heaps that a move can leave.
pub fn grundy_values(max: usize, options: impl Fn(usize) -> Vec<(usize, usize)>) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    for heap in 0..=max {
        let options = options(heap);
        let mut occurs = vec![false; options.len() + 1];
        for (a, b) in options {
            occurs
                .get_mut((values[a] ^ values[b]) as usize)
                .into_iter()
                .for_each(|seen| *seen = true);
        }
        values.push(occurs.iter().position(|&seen| !seen).unwrap() as u64);
    }
    values
}

/// The least period that `values` prove, its preperiod, and the last heap that the proof reads.
pub fn guy_smith(code: &Code, values: &[u64]) -> Option<(usize, usize, usize)> {
    let t = code.0.iter().rposition(|&digit| digit != 0).unwrap_or(0);
    (1..values.len()).find_map(|p| {
        let n0 = (0..values.len() - p).rfind(|&n| values[n] != values[n + p]).map_or(0, |n| n + 1);
        let last = 2 * n0.max(1) + p + t - 1 + p;
        (last < values.len()).then_some((p, n0, last))
    })
}

/// The rare heaps of the sparse space that has the fewest, and its spelling. Every space is tried, those
/// without parity first and each sort by its mask.
pub fn rare_heaps(code: &Code, values: &[u64]) -> (Vec<usize>, String) {
    let splits: Vec<_> = (0..code.0.len()).filter(|&taken| code.0[taken] & 4 != 0).collect();
    let shift = splits
        .first()
        .map(|taken| taken % 2)
        .filter(|&shift| splits.iter().all(|taken| taken % 2 == shift));
    let masks = (values.iter().max().unwrap() + 1).next_power_of_two();
    let mut counts = vec![[0; 2]; masks as usize];
    values.iter().enumerate().for_each(|(heap, &value)| counts[value as usize][heap % 2] += 1);
    let is_rare = |(shift, mask): (Option<usize>, u64), heap: usize, value: u64| {
        ((value & mask).count_ones() as usize + shift.map_or(0, |shift| heap + shift))
            .is_multiple_of(2)
    };
    let count = |&space: &_| {
        let kinds = (0..masks).flat_map(|value| [(0, value), (1, value)]);
        kinds
            .filter(|&(heap, value)| is_rare(space, heap, value))
            .map(|(heap, value)| counts[value as usize][heap])
            .sum::<usize>()
    };
    let spaces =
        [None, shift].into_iter().flat_map(|shift| (0..masks).map(move |mask| (shift, mask)));
    let space = spaces.min_by_key(count).unwrap();
    let spelling =
        format!("mask {}{}", space.1, space.0.map_or("", |shift| [" + n", " + n + 1"][shift]));
    ((0..values.len()).filter(|&heap| is_rare(space, heap, values[heap])).collect(), spelling)
}
