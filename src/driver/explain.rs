//! Why a position has its values: its options, and the conditions of tameness.

use super::Solver;
use crate::error::Error;
use crate::rules::Position;
use crate::value::{Class, Column, NimValues, Values};

/// The most components, summed over the options of a position.
const MAX_LISTED: usize = 100_000;

pub(crate) struct Explanation {
    pub(crate) values: Values,
    pub(crate) moves: Vec<Move>,
}

pub(crate) struct Move {
    pub(crate) option: Position,
    pub(crate) values: Values,
    /// For a wild option, the numbers of the conditions of tameness that it is known to fail.
    pub(crate) fails: Vec<usize>,
}

impl Position {
    pub(crate) fn listed_options(&self) -> Result<Vec<Self>, Error> {
        self.options(MAX_LISTED).ok_or_else(|| {
            Error::Limit(format!(
                "options are listed only where they have at most {MAX_LISTED} components in all"
            ))
        })
    }
}

impl Solver {
    /// The class can be explained only if `columns` has the nim-values too.
    pub(crate) fn explain(
        &self,
        position: &Position,
        columns: &[Column],
    ) -> Result<Explanation, Error> {
        let mut games = position.listed_options()?;
        games.push(position.clone());
        let mut found = self.solve(&games, columns)?;
        let values = found.pop().unwrap_or_default();
        let to_move = |(option, values)| Move { option, values, fails: Vec::new() };
        let mut moves: Vec<_> = games.into_iter().zip(found).map(to_move).collect();
        let own = values.nim_values().filter(|_| columns.contains(&Column::Class));
        if let Some(own) = own.filter(|_| values.class() == Some(Class::Wild)) {
            test_options(own, &mut moves);
            // The replies cost far more than the options, so they are solved only if need be.
            if own.class_if_tame() != Class::Wild && moves.iter().all(|m| m.fails.is_empty()) {
                self.test_replies(own, &mut moves)?;
            }
        }
        Ok(Explanation { values, moves })
    }

    /// Conditions 3 and 4.
    fn test_replies(&self, own: NimValues, moves: &mut [Move]) -> Result<(), Error> {
        let wild: Vec<_> = moves.iter_mut().filter(|m| m.is_wild()).collect();
        let replies: Vec<_> =
            wild.iter().map(|m| m.option.listed_options()).collect::<Result<_, _>>()?;
        let found = self.solve(&replies.concat(), &[Column::NimValues, Column::Class])?;
        let mut rest = &found[..];
        for (wild, replies) in wild.into_iter().zip(&replies) {
            let replies = rest.split_off(..replies.len()).unwrap_or_default();
            let fails = |kind| !may_have_tame(replies.iter(), kind, both(own)[kind]);
            wild.fails.extend((0..2).filter(|&kind| fails(kind)).map(|kind| 3 + kind));
        }
        Ok(())
    }
}

impl Move {
    pub(crate) fn is_wild(&self) -> bool {
        self.values.class() == Some(Class::Wild)
    }
}

/// Conditions 1 and 2.
fn test_options(own: NimValues, moves: &mut [Move]) {
    for kind in 0..2 {
        let unmet: Vec<_> = (0..both(own)[kind])
            .filter(|&lower| !may_have_tame(moves.iter().map(|m| &m.values), kind, lower))
            .collect();
        for wild in moves.iter_mut().filter(|m| m.is_wild()) {
            if wild.values.nim_values().is_some_and(|values| unmet.contains(&both(values)[kind])) {
                wild.fails.push(1 + kind);
            }
        }
    }
}

/// By kind of play.
fn both(values: NimValues) -> [u64; 2] {
    [values.grundy, values.misere_grundy]
}

/// Whether one of the games is, or for all that is known may be, tame and of this value.
fn may_have_tame<'a>(mut games: impl Iterator<Item = &'a Values>, kind: usize, value: u64) -> bool {
    games.any(|game| {
        game.class() != Some(Class::Wild)
            && game.nim_values().is_none_or(|values| both(values)[kind] == value)
    })
}
