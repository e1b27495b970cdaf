//! The game and the period of the Grundy values in a picture. A period that the values only
//! suggest is marked as such.

use crate::formats::plot::Mark;
use crate::heaps::sequence::{Period, apparent_period, apparent_saltus};
use crate::rules::heap::{Coins, HeapGame, Spacing};
use crate::rules::notation::GAME_NAMES;
use crate::runtime::error::Error;
use crate::solver::{PeriodRow, Solver};

pub(super) struct Found {
    pub(super) game: Option<HeapGame>,
    /// The first period.
    pub(super) band: Option<Mark<[u64; 2]>>,
    /// The last exception.
    pub(super) line: Option<Mark<u64>>,
}

/// `values` are heaps with their Grundy values, in order. [`Error::Invalid`] says that they are not
/// those of the game.
pub(super) fn find(
    solver: &Solver,
    values: &[(u64, u64)],
    game: Option<HeapGame>,
) -> Result<Found, Error> {
    /// The heaps computed for a game that the table shows no period of.
    const GLANCE: u64 = PeriodRow::DEFAULT_LIMIT / 8;
    /// The values of a coin game grow so fast that only the first heads are computed.
    const HEADS: u64 = 32;
    let apparent = apparent(values, !game.as_ref().is_some_and(HeapGame::is_basic), solver);
    let mut proved = None;
    if let Some(game) = game.as_ref().filter(|_| !values.is_empty()) {
        let needed = apparent.map_or(0, |period| {
            period.preperiod.saturating_add(period.length + 32).saturating_mul(2)
        });
        let is_symmetric = game.coins().is_some_and(|coins| coins.spacing == Spacing::Symmetric);
        let last = match game.coins().and_then(Coins::turn_k) {
            Some(most_turned @ 8..) => u64::from(most_turned),
            Some(4..) => HEADS,
            _ if is_symmetric => HEADS,
            _ => needed.min(4 * values.len() as u64).max(GLANCE),
        };
        let sequence = solver.sequence(game, last)?;
        let is_false = |&(n, value): &(u64, u64)| sequence.grundy(n).unwrap_or(value) != value;
        if let Some((heap, value)) = values.iter().copied().find(is_false) {
            return Err(Error::Invalid(format!(
                "the table has {value} for heap {heap}, which {game} has not; if these are not \
                 Grundy values, say what they are with --column"
            )));
        }
        proved = sequence.period();
    }
    let standing = if proved.is_some() { "proved" } else { "apparent" };
    let period = proved.or(apparent);
    let band = period.map(|Period { length, preperiod, saltus }| {
        let rise = if saltus == 0 { String::new() } else { format!(", saltus {saltus}") };
        let at = [preperiod, preperiod.saturating_add(length - 1)];
        Mark { at, name: format!("{standing} period {length}{rise}") }
    });
    let line = period
        .filter(|period| proved.is_some() || period.preperiod > values[0].0)
        .and_then(|period| period.preperiod.checked_sub(1))
        .map(|at| Mark { at, name: format!("last exception, n = {at}") });
    Ok(Found { game, band, line })
}

/// A period that the last values of consecutive heaps show.
fn apparent(values: &[(u64, u64)], may_rise: bool, solver: &Solver) -> Option<Period> {
    let first = values.first()?.0;
    let narrow = |(place, &(n, value)): (u64, &(u64, u64))| {
        u32::try_from(value).ok().filter(|_| n - first == place)
    };
    let values = (0..).zip(values).map(narrow).collect::<Option<Vec<_>>>()?;
    if let Some((length, start)) = apparent_period(&values) {
        return Some(Period { length: length as u64, preperiod: first + start as u64, saltus: 0 });
    }
    let rising = if may_rise { apparent_saltus(&values, &solver.monitor).ok()? } else { None }?;
    (rising.saltus > 0).then(|| Period { preperiod: first + rising.preperiod, ..rising })
}

pub(super) fn title(game: &HeapGame) -> String {
    let code = game.to_string();
    let named = GAME_NAMES.iter().find(|(_, other)| *other == code);
    named.map_or_else(|| format!("the game {code}"), |(name, _)| format!("{name} ({code})"))
}
