//! The questions that the rows of a file raise, and their answers. They are all one job, so that no
//! question takes another's time. Nothing here sees what the rows state, but for how far to look.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use super::column::Spec;
use crate::engines::census::CensusSummary;
use crate::engines::columns::{Columns, Values};
use crate::heaps::quotient::{Goal, Quotient};
use crate::heaps::sequence::{Heap, WINDOW_REACH};
use crate::rules::heap::{HeapGame, Kind};
use crate::rules::{Component, Position};
use crate::runtime::error::Error;
use crate::solver::{Answers, Comparison, Extra, PeriodRow, Questions, Scanned, Solver};
use crate::value::{Nimber, Play};

#[derive(Clone)]
pub(crate) enum Subject {
    Position(Position),
    Heap(HeapGame, u64),
    /// A game's period, with the largest heap to compute.
    Period(HeapGame, u64),
    Quotient(HeapGame, Goal),
    /// The counts of the census from this number of spots.
    Census(u64),
    Comparison(Box<([Position; 2], Play)>),
}

impl Subject {
    pub(crate) fn position(&self) -> Option<Position> {
        match self {
            Self::Position(position) => Some(position.clone()),
            Self::Heap(game, size) => Some(Position::of(Component::heap(game, *size))),
            _ => None,
        }
    }
}

/// The number of a question. Questions are numbered as they are asked.
pub(crate) type Ticket = usize;

struct Question {
    subject: Subject,
    /// `None` if no cell needs the answer.
    columns: Option<Columns>,
    /// Of its answer, in the list of those of its sort.
    place: Option<u32>,
}

pub(crate) struct Inquiry<'a> {
    pub(crate) solver: &'a Solver,
    /// The largest heap to compute for a period or a quotient, if the user has set one.
    pub(crate) limit: Option<u64>,
    /// The kind of play of a review, if the user has named it.
    pub(crate) play: Option<Play>,
    /// In words, how the table was read, and what in it could not be checked.
    pub(crate) notes: Vec<String>,
    pub(crate) unchecked: Vec<String>,
    /// What is wanted of each game besides its period.
    pub(crate) extra: Extra,
    questions: Vec<Question>,
    /// The heaps that are read by a scan, each with what that has found.
    scans: HashMap<Ticket, Option<Heap>>,
    answers: Answers,
    comparisons: Vec<(Comparison, Option<Error>)>,
}

/// A list without repeats.
struct Distinct<T>(Vec<T>, BTreeMap<T, usize>);

impl<T: Ord + Copy> Distinct<T> {
    fn new() -> Self {
        Self(Vec::new(), BTreeMap::new())
    }

    fn place(&mut self, item: T) -> usize {
        *self.1.entry(item).or_insert_with(|| {
            self.0.push(item);
            self.0.len() - 1
        })
    }
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(solver: &'a Solver) -> Self {
        let (limit, play, notes, unchecked, questions, answers, comparisons) = Default::default();
        let (extra, scans) = Default::default();
        Self {
            solver,
            limit,
            play,
            notes,
            unchecked,
            extra,
            questions,
            scans,
            answers,
            comparisons,
        }
    }

    /// Asks for what these columns need to know of the subject.
    pub(crate) fn ask(&mut self, subject: Subject, specs: impl Iterator<Item = Spec>) -> Ticket {
        let mut specs = specs.peekable();
        let columns = specs.peek().is_some().then(|| specs.filter_map(|spec| spec.value).collect());
        self.questions.push(Question { subject, columns, place: None });
        self.questions.len() - 1
    }

    /// Asks whether the heap of this question is a record.
    pub(crate) fn scan(&mut self, ticket: Ticket) {
        self.scans.insert(ticket, None);
    }

    pub(crate) fn subject(&self, ticket: Ticket) -> &Subject {
        &self.questions[ticket].subject
    }

    pub(crate) fn subject_mut(&mut self, ticket: Ticket) -> &mut Subject {
        &mut self.questions[ticket].subject
    }

    pub(crate) fn answer(&mut self) -> Result<(), Error> {
        let (mut positions, mut columns, mut pairs, mut sequences) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut games, mut periods) = (Distinct::new(), Distinct::new());
        let (mut quotients, mut censuses) = (Distinct::new(), Distinct::new());
        for (ticket, Question { subject, columns: asked, place }) in
            self.questions.iter_mut().enumerate()
        {
            let (subject, Some(asked)) = (&*subject, *asked) else { continue };
            let found = match subject {
                Subject::Position(_) | Subject::Heap(..) if asked.is_empty() => continue,
                Subject::Heap(game, size) if asked.follow_from_grundy() => {
                    // A window may reach it, without the values before it.
                    if *size >= WINDOW_REACH && game.kind() == Kind::Octal {
                        self.scans.insert(ticket, None);
                        continue;
                    }
                    let place = games.place(game);
                    sequences.resize(games.0.len(), (game, 0));
                    sequences[place].1 = sequences[place].1.max(*size);
                    place
                }
                Subject::Position(_) | Subject::Heap(..) => {
                    positions.extend(subject.position());
                    columns.push(asked);
                    columns.len() - 1
                }
                Subject::Period(game, limit) => periods.place((game, *limit)),
                Subject::Quotient(game, goal) => quotients.place((game, *goal)),
                Subject::Census(spots) => censuses.place(*spots),
                Subject::Comparison(pair) => {
                    pairs.push((**pair).clone());
                    pairs.len() - 1
                }
            };
            *place = Some(found as u32);
        }
        let questions = Questions {
            positions: &positions,
            columns: &columns,
            sequences: &sequences,
            games: &periods.0,
            extra: self.extra,
            quotients: &quotients.0,
            censuses: &censuses.0,
            ..Questions::default()
        };
        (self.comparisons, self.answers) = self.solver.compare_all(&pairs, &questions)?;
        self.solver.monitor.discard(positions);
        let is_refused = |found: &&mut (Comparison, Option<Error>)| found.0 == Comparison::Unknown;
        let refusal =
            self.comparisons.iter_mut().filter(is_refused).find_map(|found| found.1.take());
        refusal.map_or_else(|| self.answer_scans(), Err)
    }

    /// Each stretch of a game's heaps that are near each other is one scan.
    fn answer_scans(&mut self) -> Result<(), Error> {
        const NEAR: u64 = 4096;
        let heaps = self.scans.keys().filter_map(|&ticket| match &self.questions[ticket].subject {
            Subject::Heap(game, size) => Some((game, *size, ticket)),
            _ => None,
        });
        let mut heaps: Vec<_> = heaps.collect();
        heaps.sort_unstable();
        for of_game in heaps.chunk_by(|a, b| a.0 == b.0) {
            let (game, max, _) = of_game[of_game.len() - 1];
            for near in of_game.chunk_by(|a, b| b.1 - a.1 <= NEAR) {
                let reach = (near[0].1..=near[near.len() - 1].1, max);
                let scanner =
                    self.solver.scanners(std::slice::from_ref(game), reach, &|_| None, false)?;
                let mut asked = near.iter().peekable();
                for scanned in scanner.into_iter().flatten() {
                    let Scanned::Known(heaps) = scanned? else { break };
                    for heap in heaps {
                        while let Some(&(.., ticket)) = asked.next_if(|asked| asked.1 == heap.size)
                        {
                            self.scans.insert(ticket, Some(heap));
                        }
                    }
                }
                if self.solver.has_stopped() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    pub(crate) fn scanned(&self, ticket: Ticket) -> Option<Heap> {
        *self.scans.get(&ticket)?
    }

    fn found<'l, T>(&self, list: &'l [T], ticket: Ticket) -> Option<&'l T> {
        list.get(self.questions[ticket].place? as usize)
    }

    /// Of a position or a heap.
    pub(crate) fn values(&self, ticket: Ticket) -> Cow<'_, Values> {
        let Question { subject, columns, .. } = &self.questions[ticket];
        let values = match subject {
            Subject::Heap(_, size) if columns.is_some_and(Columns::follow_from_grundy) => {
                let grundy = match self.found(&self.answers.sequences, ticket) {
                    Some(sequence) => sequence.grundy(*size),
                    None => self.scanned(ticket).map(|heap| heap.grundy),
                };
                grundy.map(|grundy| Cow::Owned(Values::of_grundy(Nimber(grundy))))
            }
            _ => self.found(&self.answers.values, ticket).map(Cow::Borrowed),
        };
        values.unwrap_or_default()
    }

    pub(crate) fn period(&self, ticket: Ticket) -> Option<&PeriodRow> {
        self.found(&self.answers.periods, ticket)
    }

    pub(crate) fn quotient(&self, ticket: Ticket) -> Option<&Quotient> {
        self.found(&self.answers.quotients, ticket)
    }

    pub(crate) fn census(&self, ticket: Ticket) -> Option<&CensusSummary> {
        self.found(&self.answers.censuses, ticket)?.as_ref()
    }

    pub(crate) fn comparison(&self, ticket: Ticket) -> Comparison {
        self.found(&self.comparisons, ticket).map(|found| found.0.clone()).unwrap_or_default()
    }
}

impl Drop for Inquiry<'_> {
    /// Freeing millions of rows takes longer than a stop allows.
    fn drop(&mut self) {
        self.solver.monitor.discard(std::mem::take(&mut self.questions));
    }
}
