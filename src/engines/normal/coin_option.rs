//! An option with a given Grundy value, for a head of a coin game.
//!
//! Most of these games have far too many options to try, so the one that is sought is built from the
//! digits of its value.

use std::ops::ControlFlow::{Break, Continue};

use super::oracle::Oracle;
use crate::heaps::recurrence::formula::{odious, ternary};
use crate::heaps::recurrence::symmetric;
use crate::rules::heap::{Coins, HeapGame, Spacing};
use crate::rules::notation::MAX_PARTS;
use crate::runtime::error::Error;
use crate::runtime::stop::Work;

impl Oracle<'_> {
    /// The heads of an option that has the value `wanted`, which must be below that of `head`.
    pub(super) fn coin_option(
        &mut self,
        coins: Coins,
        head: u64,
        wanted: u64,
    ) -> Work<Option<Vec<usize>>> {
        let game = &HeapGame::of_coins(coins);
        match (coins.spacing, coins.least, coins.most) {
            _ if coins.width().is_some() => self.listed_option(game, head, wanted),
            (Spacing::Free, 1, most) => {
                self.turning_option((game, most.unwrap_or(u8::MAX)), head, wanted)
            }
            (Spacing::Free, least, Some(most)) if least == most => {
                self.padded_option(most, head, wanted)
            }
            (Spacing::InARow, 1, None) => Ok(Some(ruler_option(head, wanted)?)),
            (Spacing::Equal, 3, Some(3)) => Ok(ternary_option(head, wanted)),
            (Spacing::Symmetric, 1, None) => {
                let values = (0..head).map(|earlier| Ok(self.of_heap(game, earlier)?.0));
                Ok(symmetric::option(&values.collect::<Work<Vec<_>>>()?, wanted))
            }
            _ => self.listed_option(game, head, wanted),
        }
    }

    /// Where a move turns exactly K coins, the first K − 1 have the value 0. They make up the number
    /// for a move of `turn-K` among the others.
    fn padded_option(&mut self, turned: u8, head: u64, wanted: u64) -> Work<Option<Vec<usize>>> {
        let (game, blanks) = (HeapGame::of_coins(Coins::up_to(turned)), usize::from(turned) - 1);
        let heads =
            self.turning_option((&game, turned), head.saturating_sub(blanks as u64), wanted)?;
        Ok(heads.map(|heads| {
            (1..=blanks - heads.len()).chain(heads.iter().map(|head| head + blanks)).collect()
        }))
    }

    /// Fewer than `most_turned` heads before `head` whose values have the XOR `wanted`, if there are any.
    ///
    /// The options are tried from the smallest on, each as the start of the one that is sought. A
    /// start is completed from the binary digits that are missing, since the first value to have a
    /// digit is that power of 2.
    fn turning_option(
        &mut self,
        (game, most_turned): (&HeapGame, u8),
        head: u64,
        wanted: u64,
    ) -> Work<Option<Vec<usize>>> {
        let (mut found, mut tried) = (None, 0_u32);
        _ = game.try_options(head as usize, |start| {
            tried = tried.wrapping_add(1);
            if tried.is_multiple_of(256) {
                self.monitor.check_limits(0)?;
            }
            let mut missing = wanted;
            for &earlier in start {
                missing ^= self.of_heap(game, earlier as u64)?.0;
            }
            let mut heads = start.to_vec();
            while missing != 0 && heads.len() + 1 < most_turned.into() {
                let digit = 1 << missing.ilog2();
                let (value, next) = match self.head_with(game, head, missing)? {
                    None => (digit, self.head_with(game, head, digit)?),
                    next => (missing, next),
                };
                let Some(next) = next else { break };
                heads.push(next as usize);
                missing ^= value;
            }
            found = (missing == 0).then_some(heads);
            Work::Ok(if found.is_some() { Break(()) } else { Continue(()) })
        })?;
        // A coin that is turned twice is as it was.
        Ok(found.map(|mut heads| {
            heads.sort_unstable();
            let odd = heads.chunk_by(PartialEq::eq).filter(|equal| equal.len() % 2 == 1);
            odd.map(|equal| equal[0]).collect()
        }))
    }

    /// The head before `end` that has this value. Where a move may leave a head, the values rise.
    fn head_with(&mut self, game: &HeapGame, mut end: u64, value: u64) -> Work<Option<u64>> {
        let mut start = 1;
        while start < end {
            let middle = start.midpoint(end);
            match self.of_heap(game, middle)?.0 {
                grundy if grundy < value => start = middle + 1,
                grundy if grundy > value => end = middle,
                _ => return Ok(Some(middle)),
            }
        }
        Ok(None)
    }
}

/// The run of heads before `head` that has this value, which must be below that of `head`.
///
/// The values of the heads up to n have the XOR n ⊕ ⌊n/2⌋. That is the Gray code, which can be undone.
fn ruler_option(head: u64, wanted: u64) -> Result<Vec<usize>, Error> {
    let gray = (head - 1) ^ (head - 1) >> 1 ^ wanted;
    let before = (0..64).fold(0, |number, shift| number ^ gray >> shift);
    match head - 1 - before {
        count if count <= MAX_PARTS as u64 => Ok((before as usize + 1..head as usize).collect()),
        count => Err(Error::Limit(format!(
            "the winning move in ruler:{head} leaves {count} heads, and a sum may have at most {MAX_PARTS} parts"
        ))),
    }
}

/// Two heads, equally spaced with `head`, that have this value, which must be below that of `head`.
///
/// Count the coins from 0, in ternary. Without its digits 2 the head gives a first coin for the value
/// 0. Changing a lower digit of that coin puts a last 2 there into the middle coin, and the first coin
/// may get a last 2 of its own further up. The place of the head's last 2 keeps the distance even.
fn ternary_option(head: u64, wanted: u64) -> Option<Vec<usize>> {
    let last = head.checked_sub(1)?;
    let top = ternary(last).position(|digit| digit == 2)?;
    let mut digits: Vec<_> = ternary(last).map(|digit| digit % 2).collect();
    if wanted != 0 {
        let value = |place: usize| odious(place as u64).unwrap_or(0);
        let mut places = (0..top).flat_map(|low| (low..top).map(move |high| (low, high)));
        let (low, high) = places.find(|&(low, high)| {
            wanted == if low == high { value(low) } else { value(low) ^ value(high) }
        })?;
        (digits[low], digits[top]) = (1 - digits[low], 1);
        if low < high {
            (digits[high], digits[top]) = (2, 1 - digits[high]);
        }
    }
    let first = digits.iter().rfold(0, |number, digit| 3 * number + digit);
    Some(vec![first as usize + 1, first.midpoint(last) as usize + 1])
}
