//! Jobs that write a certificate, and that check one.

use super::Solver;
use crate::certificate::{Line, Statement, checker};
use crate::error::Error;
use crate::rules::{Component, Position};
use crate::solve::normal;
use crate::solve::search::Claim;
use crate::value::{Column, Values};

pub(crate) struct Proved {
    /// For the table.
    pub(crate) values: Vec<Values>,
    /// What `claims` prove of each position.
    pub(crate) rows: Vec<Values>,
    pub(crate) claims: Vec<Claim>,
}

impl Solver {
    /// As [`solve`](Self::solve), with a proof of what was found of normal play.
    pub(crate) fn prove(
        &self,
        positions: &[Position],
        columns: &[Column],
    ) -> Result<Proved, Error> {
        let needs_grundy = Column::need_grundy(columns);
        let (rows, claims) = self.pool.install(|| {
            let solved = normal::solve(positions, Some(needs_grundy), &self.monitor)?;
            Ok::<_, Error>((solved.values(), solved.search.proof(solved.goals.iter().flatten())))
        })?;
        let values = if Column::need_misere_play(columns) {
            self.solve(positions, columns)?
        } else {
            rows.clone()
        };
        Ok(Proved { values, rows, claims })
    }

    /// The lines of a certificate that do not follow, with the reasons. Heaps are recomputed.
    pub(crate) fn check<'a>(
        &self,
        lines: &'a [Line],
    ) -> Result<Vec<(&'a Line<'a>, String)>, Error> {
        let heaps_of = |line: &Line| {
            let parts = if let Statement::Row(row) = &line.statement {
                &row.position.components[..]
            } else {
                &[]
            };
            Position {
                components: parts
                    .iter()
                    .filter(|part| !matches!(part, Component::Land(_)))
                    .cloned()
                    .collect(),
            }
        };
        let heaps =
            self.solve(&lines.iter().map(heaps_of).collect::<Vec<_>>(), &[Column::Grundy])?;
        let heaps: Option<Vec<_>> = heaps.iter().map(Values::grundy).collect();
        self.pool.install(|| checker::faults(lines, &heaps?, &self.monitor)).ok_or(Error::Stopped)
    }
}
