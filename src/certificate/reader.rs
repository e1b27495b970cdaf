//! Reads a certificate of any format into the statements of the latest.

use std::str::{FromStr, SplitWhitespace};

use rayon::iter::Either;
use rayon::prelude::*;

use self::Unreadable::{CutOff, Malformed};
use super::format1;
use super::statement::{
    Certificate, Claim, END, GameSum, MAGIC, NumberedGame, QuotientHead, QuotientList,
    ReplacedLand, StatedRow, Statement, SumClaim, Summands, TextLine,
};
use crate::rules::heap::HeapGame;
use crate::rules::notation::{Author, Parser, unescaped};
use crate::rules::sprouts::strings::parse_key;
use crate::rules::text::{ParseError, characters_before};
use crate::rules::{Component, Replacement as Step, Rules};
use crate::runtime::error::Error;
use crate::value::{Nimber, Outcome, Play};

/// The first words of the lines of each format.
const KINDS: [&str; 4] = [
    "`row` or `land`",
    "`ruleset`, `row` or `part`",
    "`ruleset`, `row`, `part`, `replace`, `game`, `form`, `equal` or `sum`",
    "`ruleset`, `row`, `part`, `replace`, `game`, `form`, `equal`, `sum`, `quotient`, `labels`, `classes` or `times`",
];

pub(crate) enum Unreadable {
    Malformed(Error),
    /// With the number and the text of the last line that is there.
    CutOff(usize, String),
}

pub(crate) fn read<'t>(text: &'t str, parser: &Parser) -> Result<Certificate<'t>, Unreadable> {
    let lines = (1..).zip(text.lines()).map(|(number, text)| TextLine { number, text });
    let mut lines = lines.filter(|line| !line.text.trim().is_empty());
    let cut_off = |line: TextLine| CutOff(line.number, line.text.into());
    let malformed = |line, column, cause| Malformed(Error::Unreadable { cause, line, column });
    let header = lines.next().unwrap_or(TextLine { number: 1, text: "" });
    let last = lines.clone().last().ok_or_else(|| cut_off(header))?;
    let version = header.text.trim().trim_start_matches(MAGIC).trim();
    let Some(format) = (1..=5).find(|format: &u8| format.to_string() == version) else {
        let cause =
            format!("this certificate has the format `{version}`, and this nimtab reads 1 to 5");
        return Err(malformed(header.number, MAGIC.len() + 2, cause));
    };
    if last.text.trim() != END {
        return Err(cut_off(last));
    }
    let (sums, others): (Vec<_>, Vec<_>) = lines
        .take_while(|line| line.number < last.number)
        .partition(|line| format >= 3 && LineWords::of(line.text).next() == "sum");
    let parser = &parser.by(Author::Nimtab);
    let mut literal = parser.clone();
    literal.is_literal = true;
    let reader = StatementReader { parser, literal, format };
    let read = |line: TextLine<'t>| match reader.statement(&mut LineWords::of(line.text)) {
        Ok(statement) => Either::Left((line, statement)),
        Err(error) => Either::Right((line, error)),
    };
    let (mut statements, mut faults): (Vec<_>, Vec<_>) = others.into_par_iter().partition_map(read);
    faults.extend(sums.par_iter().find_map_first(|&line| Some((line, sum_claim(line).err()?))));
    if let Some((line, error)) = faults.iter().min_by_key(|(line, _)| line.number) {
        return Err(malformed(line.number, error.column(), error.cause().into()));
    }
    // Format 1 knows only Sprouts, and does not name it.
    let implied = || (header, Statement::Ruleset(Rules::sprouts().id().to_string()));
    statements.extend((format == 1).then(implied));
    Ok(Certificate { statements, sums })
}

/// What a line that starts with `sum` states.
pub(super) fn sum_claim(line: TextLine) -> Result<SumClaim, ParseError> {
    let mut words = LineWords::of(line.text);
    let (_, subject, value) = (words.next(), words.games()?, words.value()?);
    let mut witnesses = Vec::new();
    while let Some((value, option)) = words.witness()? {
        witnesses.push((value, words.sum(option)?));
    }
    Ok(Claim { subject, value, witnesses })
}

/// The steps of a line that starts with `replace`.
pub(super) fn steps(line: TextLine) -> Result<Vec<Step>, ParseError> {
    let mut words = LineWords::of(line.text);
    if (words.next(), words.next(), words.next()).1 == "misere" {
        words.next();
    }
    words.rest.clone().map(|word| words.step(word)).collect()
}

/// The words of a line that are still to be read.
struct LineWords<'t> {
    line: &'t str,
    rest: SplitWhitespace<'t>,
}

impl<'t> LineWords<'t> {
    fn of(line: &'t str) -> Self {
        Self { line, rest: line.split_whitespace() }
    }

    /// The next word, which is empty at the end of the line.
    fn next(&mut self) -> &'t str {
        self.rest.next().unwrap_or(&self.line[self.line.len()..])
    }

    fn within(&self, word: &str, error: ParseError) -> ParseError {
        error.shifted(characters_before(word, self.line))
    }

    fn expected(&self, what: &str, word: &str) -> ParseError {
        self.within(word, ParseError::at(1, format!("expected {what}")))
    }

    fn end<T>(&mut self, read: T) -> Result<T, ParseError> {
        match self.next() {
            "" => Ok(read),
            word => Err(self.expected("the end of the line", word)),
        }
    }

    fn value(&mut self) -> Result<Option<Nimber>, ParseError> {
        let word = self.next();
        (word != "?").then(|| self.parse(word, "a nimber or `?`").map(Nimber)).transpose()
    }

    /// The value, and the text of the option.
    fn witness(&mut self) -> Result<Option<(Nimber, &'t str)>, ParseError> {
        let Some(word) = self.rest.next() else { return Ok(None) };
        let halves = word.split_once(':');
        let witness = halves.and_then(|(value, to)| Some((Nimber(value.parse().ok()?), to)));
        witness.map(Some).ok_or_else(|| self.expected("a nimber, `:` and an option", word))
    }

    fn parse<N: FromStr>(&self, word: &str, what: &str) -> Result<N, ParseError> {
        word.parse().map_err(|_| self.expected(what, word))
    }

    fn sum(&self, word: &str) -> Result<GameSum, ParseError> {
        let mut sum = GameSum::default();
        for term in word.split('+') {
            match term {
                "*0" => {}
                "*1" => sum.is_odd ^= true,
                _ => sum.games.push(self.parse(term, "the number of a game")?),
            }
        }
        sum.games.sort_unstable();
        Ok(sum)
    }

    fn games(&mut self) -> Result<Summands, ParseError> {
        let word = self.next();
        let GameSum { games, is_odd } = self.sum(word)?;
        if is_odd { Err(self.expected("a sum without `*1`", word)) } else { Ok(games) }
    }

    /// A step is `NIMBER:REST:PART:EQUAL`.
    fn step(&self, word: &str) -> Result<Step, ParseError> {
        let [nimber, rest, part, equal] = word.split(':').collect::<Vec<_>>()[..] else {
            return Err(self.expected("a nimber, the rest and two parts, joined by `:`", word));
        };
        let start = rest.chars().count() + 1;
        let placed = |part, error: ParseError| match error.column().checked_sub(start) {
            Some(column @ 1..) => self.within(part, ParseError::at(column, error.cause())),
            _ => self.within(rest, error),
        };
        let land = |part| parse_key(&[rest, part].join("|")).map_err(|error| placed(part, error));
        let (nimber, kept) = (Nimber(self.parse(nimber, "a nimber")?), rest.split('|').count());
        Ok(Step { nimber, kept, before: land(part)?, after: land(equal)? })
    }

    fn figure<N: FromStr>(&mut self, what: &str) -> Result<N, ParseError> {
        let word = self.next();
        self.parse(word, what)
    }

    fn quotient(&mut self) -> Result<Statement, ParseError> {
        let (number, word) = (self.figure("the number of a quotient")?, self.next());
        let game: HeapGame = word.parse().map_err(|error| self.within(word, error))?;
        if !game.is_basic() {
            return Err(self.expected("an octal game, a finite subtraction set or grundy", word));
        }
        let (cap, nim) = (self.figure("the highest label")?, self.figure("the largest nim heap")?);
        let order = self.figure("an order below 65,536")?;
        let period = match self.next() {
            "partial" => None,
            "period" => Some((self.figure("a period")?, self.figure("a preperiod")?)),
            word => return Err(self.expected("`period` or `partial`", word)),
        };
        self.end(Statement::Quotient(number, QuotientHead { game, cap, nim, order, period }.into()))
    }

    fn list(&mut self, kind: QuotientList) -> Result<Statement, ParseError> {
        let number = self.figure("the number of a quotient")?;
        let list = self.rest.clone().map(|word| self.parse(word, "a number below 65,536"));
        Ok(Statement::List(number, kind, list.collect::<Result<_, _>>()?))
    }

    fn options(&self, word: &str) -> Result<Box<[GameSum]>, ParseError> {
        match word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            None => Err(self.expected("options in braces", word)),
            Some("") => Ok(Box::default()),
            Some(options) => options.split(',').map(|option| self.sum(option)).collect(),
        }
    }
}

struct StatementReader<'p> {
    parser: &'p Parser,
    literal: Parser,
    format: u8,
}

impl StatementReader<'_> {
    fn statement(&self, words: &mut LineWords) -> Result<Statement, ParseError> {
        match (words.next(), self.format) {
            ("ruleset", 2..) => {
                let (name, version) = (words.next(), words.next());
                let id = words.end(format!("{name} {version}"))?;
                self.ruleset(id).map_err(|error| words.within(name, error))
            }
            ("row", _) => self.row(words),
            ("land", 1) | ("part", 2..) => self.part(words),
            (kind @ ("game" | "form"), 3..) => {
                let (number, word) = (words.figure("the number of a game")?, words.next());
                let game = match kind {
                    "form" => NumberedGame::Form(words.options(word)?),
                    _ if word.starts_with('{') => NumberedGame::Braces(words.options(word)?),
                    _ => match <[_; 1]>::try_from(self.components(words, word)?) {
                        Ok([component]) => NumberedGame::Component(component),
                        Err(_) => return Err(words.expected("one component", word)),
                    },
                };
                words.end(Statement::Game(number, game))
            }
            ("replace", 3..) => self.replacement(words),
            ("equal", 3..) => {
                let (games, term) = (words.games()?, words.next());
                words.end(Statement::Equal((games, words.sum(term)?).into()))
            }
            ("quotient", 4..) => words.quotient(),
            ("labels", 4..) => words.list(QuotientList::Labels),
            ("classes", 4..) => words.list(QuotientList::Classes),
            ("times", 4..) => words.list(QuotientList::Times),
            (kind, format) => Err(words.expected(KINDS[usize::from(format) - 1], kind)),
        }
    }

    fn components(&self, words: &LineWords, word: &str) -> Result<Vec<Component>, ParseError> {
        let sum = self.literal.parse(&unescaped(word)).map_err(|error| words.within(word, error));
        Ok(sum?.components)
    }

    /// The kind of play that the next word says, and the first word that is not about that.
    fn play<'t>(&self, words: &mut LineWords<'t>) -> (Play, &'t str) {
        match words.next() {
            "misere" if self.format >= 3 => (Play::Misere, words.next()),
            word => (Play::Normal, word),
        }
    }

    fn row(&self, words: &mut LineWords) -> Result<Statement, ParseError> {
        let (play, word) = self.play(words);
        let outcome = [Outcome::P, Outcome::N].into_iter().find(|outcome| outcome.name() == word);
        let outcome = outcome.ok_or_else(|| words.expected("`P` or `N`", word))?;
        let (grundy, line) = (words.value()?, words.line);
        let text = &line[words.next().as_ptr().addr() - line.as_ptr().addr()..];
        let position = self.parser.parse(text).map_err(|error| words.within(text, error))?;
        Ok(Statement::Row(StatedRow { position, play, outcome, grundy }.into()))
    }

    fn part(&self, words: &mut LineWords) -> Result<Statement, ParseError> {
        let word = words.next();
        let subject = match &self.components(words, word)?[..] {
            [part @ Component::Keyed(rules, _)] if self.format > 1 || rules == Rules::sprouts() => {
                part.clone()
            }
            _ => return Err(words.expected("one component that is not a heap", word)),
        };
        let (value, mut witnesses) = (words.value()?, Vec::new());
        while let Some((nimber, option)) = words.witness()? {
            let option = match &subject {
                Component::Keyed(rules, land) if self.format == 1 => {
                    let number = words.parse(option, "the number of an option")?;
                    let Some(lands) = format1::option(land, number) else {
                        return Ok(Statement::Faulty(format!("it has no option {number}")));
                    };
                    lands.iter().map(|land| rules.component(land)).collect()
                }
                _ => self.components(words, option)?,
            };
            witnesses.push((nimber, option));
        }
        Ok(Statement::Part(Claim { subject, value, witnesses }.into()))
    }

    fn replacement(&self, words: &mut LineWords) -> Result<Statement, ParseError> {
        let (play, word) = self.play(words);
        let land = match &self.components(words, word)?[..] {
            [land @ Component::Keyed(rules, _)] if rules == Rules::sprouts() => land.clone(),
            _ => return Err(words.expected("one Sprouts land", word)),
        };
        let word = words.next();
        let lands = self.components(words, word)?.into();
        let add = |all, word| words.step(word).map(|step| all + step.nimber);
        let nimber = words.rest.clone().try_fold(Nimber::ZERO, add)?;
        Ok(Statement::Replacement(ReplacedLand { play, land, lands, nimber }.into()))
    }

    fn ruleset(&self, id: String) -> Result<Statement, ParseError> {
        let mut known =
            self.parser.rulesets().iter().chain(Rules::built_in().map(|rules| rules as &Rules));
        let name = unescaped(id.split(' ').next().unwrap_or_default()).replace('_', "/");
        let of_sizes = Rules::of_sizes(&name).and_then(Result::ok);
        if known.clone().chain(&of_sizes).any(|rules| rules.id().to_string() == id) {
            return Ok(Statement::Ruleset(id));
        }
        let cause = match (id.starts_with("file-"), known.any(|rules| rules.prefix() == "@")) {
            (true, true) => "another ruleset file, or the file has been changed",
            (true, false) => "a ruleset file: give that with --ruleset FILE",
            (false, _) => &format!("the ruleset `{id:.60}`, which is not known here"),
        };
        Err(ParseError::at(1, format!("this certificate is of {cause}")))
    }
}
