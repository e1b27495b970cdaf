//! Jobs that write a certificate, and that check one.

use std::time::Duration;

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
    /// `None` if a limit left no time or memory to choose them.
    pub(crate) claims: Option<Vec<Claim>>,
}

impl Solver {
    /// As [`solve`](Self::solve), with a proof of what was found of normal play.
    pub(crate) fn prove(
        &self,
        positions: &[Position],
        columns: &[Column],
    ) -> Result<Proved, Error> {
        /// Of the time, the part that is left for choosing the proof.
        const RESERVE: u32 = 10;
        const GRACE: Duration = Duration::from_millis(800);
        let asked = [if Column::need_grundy(columns) { Column::Grundy } else { Column::Outcome }];
        let (rows, claims) = self.pool.install(|| {
            let mut solved = normal::solve(positions, &asked, &self.monitor.sparing_time(RESERVE))?;
            if solved.search.is_full(&self.monitor) {
                solved.search.make_room(&self.monitor);
            }
            let claims =
                solved.search.proof(solved.goals.iter().flatten(), &self.monitor.with_grace(GRACE));
            let rows = solved.values();
            self.monitor.discard(solved);
            Ok::<_, Error>((rows, claims))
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
