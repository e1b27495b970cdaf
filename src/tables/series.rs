//! What the n of a numbered row counts.

use super::inquiry::Subject;
use crate::rules::heap::HeapGame;
use crate::rules::notation::Plane;
use crate::rules::sprouts::{Family, MAX_SPOTS};
use crate::rules::text::ParseError;
use crate::solver::census_spots;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Series {
    Heaps(HeapGame),
    /// S or A, which have one member for each number of spots.
    Sprouts(Family),
    Censuses,
    /// The positions of two sizes, by antidiagonals.
    Sizes(Plane),
}

impl Series {
    /// The n with which a table of it starts.
    pub(super) fn first(&self) -> u64 {
        match self {
            Self::Heaps(_) => 0,
            Self::Sprouts(Family::A) => 2,
            Self::Sprouts(_) | Self::Censuses => 1,
            Self::Sizes(plane) => plane.first(),
        }
    }

    /// The error says why there is none.
    pub(super) fn member(&self, n: u64) -> Result<Subject, String> {
        match self {
            Self::Heaps(game) => Ok(Subject::Heap(game.clone(), n)),
            Self::Sprouts(_) if n > MAX_SPOTS => {
                Err(format!("a land may have at most {MAX_SPOTS} spots, not {n}"))
            }
            Self::Sprouts(family) => match family.members(n as u8)[..] {
                [name] => Ok(Subject::Position(name.position())),
                _ => Err(format!("the family {family:?} starts at {} spots", self.first())),
            },
            Self::Sizes(plane) => {
                let first = plane.first();
                let place = u128::from(n.checked_sub(first).ok_or("these terms count from 1")?);
                let sum = ((8 * place + 1).isqrt() - 1) / 2;
                let row = place - sum * (sum + 1) / 2;
                let position = plane.member(first + row as u64, first + (sum - row) as u64).parse();
                position.map(Subject::Position).map_err(|error: ParseError| error.cause().into())
            }
            Self::Censuses => {
                census_spots(n).map(|_| Subject::Census(n)).map_err(|error| error.to_string())
            }
        }
    }
}
