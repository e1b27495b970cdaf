//! Jobs that write a certificate, and that check one.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::handle::Solver;
use super::job;
use super::questions::Questions;
use crate::certificate::{
    self, MisereProof, NormalProof, QuotientList, StatedRow, Statement, Unreadable, Verdict, Watch,
};
use crate::engines::cache::Cache;
use crate::engines::columns::{Column, Columns, Values};
use crate::engines::normal::uncancelled;
use crate::heaps::quotient::Quotient;
use crate::heaps::sequence::{Reach, Sequences};
use crate::rules::heap::HeapGame;
use crate::rules::notation::{Parser, spell_exactly};
use crate::rules::{Component, Position};
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::{Nimber, Play};

/// A row, with the place of its position.
type PlacedRow = (usize, StatedRow);

/// The values of some positions, with a proof of their outcomes and Grundy values.
pub struct Proof {
    values: Vec<Values>,
    proved: Vec<PlacedRow>,
    normal: NormalProof,
    misere: MisereProof,
    quotients: Vec<Quotient>,
    left_out: usize,
    misere_left_out: usize,
}

impl Proof {
    /// The proof of these quotients, which has no position.
    #[must_use]
    pub fn of_quotients(quotients: &[Quotient]) -> Self {
        let (values, proved, normal, misere) = Default::default();
        let (quotients, left_out, misere_left_out) = (quotients.into(), 0, 0);
        Self { values, proved, normal, misere, quotients, left_out, misere_left_out }
    }

    /// As [`Solver::solve`] gives them.
    #[must_use]
    pub fn values(&self) -> &[Values] {
        &self.values
    }

    /// How many rows are known in normal play, but had their proof left out by a limit.
    #[must_use]
    pub fn left_out(&self) -> usize {
        self.left_out
    }

    /// How many rows are known in misère play, but had their proof left out by a limit.
    #[must_use]
    pub fn misere_left_out(&self) -> usize {
        self.misere_left_out
    }

    /// Writes the certificate, as `docs/certificates.md` describes it.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.write_named(&mut out, |_, position| spell_exactly(&position.components))
    }

    /// `name` gives the text of the position at a place.
    pub(crate) fn write_named(
        &self,
        out: &mut dyn Write,
        name: impl Fn(usize, &Position) -> String,
    ) -> io::Result<()> {
        let rows = self.proved.iter().map(|(place, row)| (name(*place, &row.position), row));
        let rows: Vec<_> = rows.collect();
        certificate::write(out, &rows, (&self.normal, &self.misere), &self.quotients)
    }
}

/// What the checker has found of a certificate. It is valid if there are no faults.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CertificateCheck {
    /// The rows that it states. A position that it states in both kinds of play is one row.
    pub rows: usize,
    /// The rows that the checker has not proved in normal play, since they rest on a heap
    /// that is past its reach. The solver's engine has recomputed that heap from nothing.
    pub recomputed_rows: usize,
    /// The rows that it states in misère play.
    pub misere_rows: usize,
    /// The lines that make a claim about a component, or give a game a number; and the heaps of
    /// its quotients.
    pub components: usize,
    /// Each line that does not follow: its number, its text and the reason.
    pub faults: Vec<(usize, String, String)>,
}

impl Solver {
    /// As [`solve`](Self::solve), with a proof of the outcomes and Grundy values that it finds, in
    /// either kind of play.
    ///
    /// ```
    /// use nimtab::{Column, Parser, Solver};
    ///
    /// let (solver, mut text) = (Solver::new()?, Vec::new());
    /// solver.prove(&["S5+T3".parse()?], &[Column::NimValues])?.write(&mut text)?;
    /// let check = solver.check(str::from_utf8(&text)?, &Parser::new())?;
    /// assert!(check.rows == 1 && check.misere_rows == 1 && check.faults.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As `solve`, and for a ruleset without a notation.
    pub fn prove(&self, positions: &[Position], columns: &[Column]) -> Result<Proof, Error> {
        /// Choosing a proof takes up to a third as long as the search did.
        const RESERVE: u32 = 4;
        certificate::check_notation(positions)?;
        self.require_room(2 * positions.len())?;
        let columns = &[columns.iter().copied().chain([Column::Outcome]).collect::<Columns>()];
        let questions = Questions { positions, columns, keeps_facts: true, ..Questions::default() };
        self.with_knowledge(|known| {
            let values = job::run(&questions, known, &self.monitor.sparing_time(RESERVE))?.values;
            if !self.monitor.is_below(80) || known.normal.searches.is_full() {
                known.normal.searches.make_room(&self.monitor);
            }
            if !self.monitor.is_below(60) || known.misere.search.is_full() {
                known.misere.genera.make_room(&self.monitor);
                known.misere.make_room(&self.monitor);
            }
            let (rows, mut proved) = (|play| known_rows(positions, &values, play), Vec::new());
            let (normal, left_out) =
                self.choose_proof(rows(Play::Normal), &mut proved, |rows, monitor| {
                    Ok((NormalProof::choose(rows, &known.normal, monitor)?, vec![true; rows.len()]))
                });
            let (mut others, mut used) = (rows(Play::Misere), BTreeMap::new());
            let monitor = &self.monitor.with_grace(Duration::from_millis(100));
            proved.extend(others.extract_if(.., |(_, row)| {
                let column = row.grundy.map_or(Column::MisereOutcome, |_| Column::MisereGrundy);
                let found = known.misere.deciding(&row.position.components, column, 0, monitor);
                let Ok(Some((quotient, _))) = found else { return false };
                // A quotient only grows, so the last decides the earlier rows too.
                used.insert(quotient.setting.clone(), quotient);
                true
            }));
            let quotients = used.into_values().map(Arc::unwrap_or_clone).collect();
            let (misere, misere_left_out) =
                self.choose_proof(others, &mut proved, |rows, monitor| {
                    MisereProof::choose(rows, (&known.misere, &known.normal), monitor)
                });
            Ok(Proof { values, proved, normal, misere, quotients, left_out, misere_left_out })
        })
    }

    /// The proof of the rows of one kind of play. It adds those that it proves to `proved`, and
    /// returns how many it leaves out. `choose` tells of each row whether it is proved.
    ///
    /// At a limit it tries again with smaller rows, whose proofs are exponentially shorter.
    fn choose_proof<T: Default>(
        &self,
        rows: Vec<PlacedRow>,
        proved: &mut Vec<PlacedRow>,
        choose: impl Fn(&[&StatedRow], &Monitor) -> Work<(T, Vec<bool>)>,
    ) -> (T, usize) {
        /// The percentage of the moves of the largest row, and the milliseconds past the limit.
        const ATTEMPTS: [(u64, u64); 4] = [(100, 300), (70, 600), (40, 800), (0, 900)];
        let rows: Vec<_> = rows.into_iter().map(|row| (moves(&row.1), row)).collect();
        let largest = rows.iter().map(|row| row.0).max().unwrap_or(0);
        let attempt = |(percentage, grace): (u64, u64)| {
            let most = largest.saturating_mul(percentage) / 100;
            let most = if percentage == 100 { largest } else { most };
            let goals: Vec<_> =
                rows.iter().filter(|row| row.0 <= most).map(|row| &row.1.1).collect();
            let monitor = self.monitor.with_grace(Duration::from_millis(grace));
            monitor.release_memory();
            let chosen = choose(&goals, &monitor).inspect_err(|stopped| monitor.note(stopped));
            Some((most, chosen.ok()?))
        };
        let chosen = (!rows.is_empty()).then(|| ATTEMPTS.into_iter().find_map(attempt));
        let (most, (proof, are_proved)) = chosen.flatten().unwrap_or_default();
        let expected = proved.len() + rows.len();
        let goals = rows.into_iter().filter(|row| row.0 <= most).zip(are_proved);
        proved.extend(goals.filter(|goal| goal.1).map(|((_, row), _)| row));
        (proof, expected - proved.len())
    }

    /// Checks a certificate, without any search. The parser must know the rulesets that it names.
    /// Neither the store nor anything that this solver remembers plays a part.
    ///
    /// # Errors
    /// If it cannot be read, or a limit stops the check.
    pub fn check(&self, certificate: &str, parser: &Parser) -> Result<CertificateCheck, Error> {
        let certificate = match self.install(|| certificate::read(certificate, parser)) {
            Ok(read) => read,
            Err(Unreadable::Malformed(fault)) => return Err(fault),
            Err(Unreadable::CutOff(line, text)) => {
                let reason = "the certificate is cut off here: its last line is not `end`".into();
                let faults = vec![(line, text, reason)];
                return Ok(CertificateCheck { faults, ..CertificateCheck::default() });
            }
        };
        let recompute = heaps_from_nothing(&self.monitor);
        let verdict = self.install(|| certificate::check(&certificate, &recompute, &self.monitor));
        let Verdict { faults, recomputed } =
            verdict.inspect_err(|stopped| self.monitor.note(stopped))?;
        let is_row = |&place: &usize| matches!(certificate.statements[place].1, Statement::Row(_));
        let statements = || certificate.statements.iter().map(|numbered| &numbered.1);
        let rows = |play| {
            statements().filter_map(move |statement| match statement {
                Statement::Row(row) if row.play == play => Some(&row.position),
                _ => None,
            })
        };
        let normal: FxHashSet<_> = rows(Play::Normal).collect();
        let only_misere = rows(Play::Misere).filter(|position| !normal.contains(position));
        let components = |statement: &Statement| match statement {
            Statement::Part(_) | Statement::Game(..) => 1,
            Statement::List(_, QuotientList::Classes, classes) => classes.len(),
            _ => 0,
        };
        // Quotients that serve no position are themselves the rows of a table.
        let has_positions = statements().any(|statement| matches!(statement, Statement::Row(_)));
        let is_quotient = |statement: &&Statement| matches!(statement, Statement::Quotient(..));
        let quotients = if has_positions { 0 } else { statements().filter(is_quotient).count() };
        let faults = faults.into_iter().map(|(line, why)| (line.number, line.text.into(), why));
        Ok(CertificateCheck {
            rows: rows(Play::Normal).count() + only_misere.count() + quotients,
            recomputed_rows: recomputed.into_iter().filter(is_row).count(),
            misere_rows: rows(Play::Misere).count() + quotients,
            components: statements().map(components).sum(),
            faults: faults.collect(),
        })
    }
}

/// Gives the values of heaps by an engine that has no store, and knows nothing yet.
fn heaps_from_nothing(monitor: &Monitor) -> impl Fn(&HeapGame, u64) -> Work<Nimber> + use<> {
    let (sequences, mut monitor) = (Sequences::default(), monitor.silent());
    monitor.store = None;
    move |game, heap| {
        let value = sequences
            .reach(game, Reach::Value(heap), &monitor, |sequence| sequence.grundy(heap))?;
        Ok(Nimber(value.expect("the sequence has reached it")))
    }
}

impl Watch for Monitor {
    fn check_room(&self, bytes: usize) -> Work<()> {
        Monitor::check_room(self, bytes)
    }

    fn begin_pass(&self, lines: usize) {
        self.begin("checking", "lines", Some(lines as u64));
    }

    fn count_line(&self) {
        self.advance(1);
    }
}

/// The rows that are known in one kind of play, with their places.
fn known_rows(positions: &[Position], values: &[Values], play: Play) -> Vec<PlacedRow> {
    let row = |(place, (position, values)): (usize, (&Position, &Values))| {
        let (outcome, grundy) = (values.outcome_in(play)?, values.grundy_in(play).map(Nimber));
        Some((place, StatedRow { position: position.clone(), play, outcome, grundy }))
    };
    positions.iter().zip(values).enumerate().filter_map(row).collect()
}

/// A measure by which the proof of a row grows. In normal play heaps need no proof, and the largest
/// component decides; in misère play the whole sum does.
fn moves(row: &StatedRow) -> u64 {
    let sum = &row.position.components;
    if row.play == Play::Misere {
        let parts = sum.iter().filter(|part| !matches!(part, Component::Nim(_)));
        return parts.map(Component::moves).fold(0, u64::saturating_add);
    }
    let keyed = uncancelled(sum).into_iter().filter(|&at| matches!(sum[at], Component::Keyed(..)));
    keyed.map(|at| sum[at].moves().saturating_add(1)).max().unwrap_or(0)
}
