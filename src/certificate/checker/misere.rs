//! Checks the rows, the claims and the equalities of misère play.
//!
//! A claim is about a whole sum. An option is *read* as the equal sum that the claims speak of:
//! lands are replaced, and each game that is in no claim gives way to the term that it equals. A
//! replacement adds no lives, and a form has only forms for followers. So the option that is read
//! is still nearer to the end than the sum is.

use std::borrow::Borrow;
use std::rc::Rc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::failed::{Checked, Failed, refute, require, spelled};
use super::games::DefinedGames;
use super::index::GameId;
use super::readings::Replacements;
use super::watch::Watch;
use crate::certificate::reader::sum_claim;
use crate::certificate::statement::{
    Claim, Equation, GameSum, Number, NumberedGame, SumClaim, Summands, TextLine, sorted_set,
};
use crate::rules::notation::spell_literally;
use crate::rules::{Component, Scratch};
use crate::runtime::machine::deeper;
use crate::runtime::stop::Work;
use crate::value::{Nimber, NimberSet};

/// What the claims say of one sum: its value, or a bit for each small value that it has not.
#[derive(Clone, Copy)]
enum Claimed {
    Is(u32),
    IsNot(u32),
}

#[derive(Default)]
pub(super) struct SumClaims {
    facts: FxHashMap<Summands, Claimed>,
    /// The larger values that a sum has not.
    large: FxHashSet<(Summands, Nimber)>,
    /// The games that occur in the subject of some claim.
    kept: FxHashSet<Number>,
}

/// A claim with its subject in first numbers.
fn read(line: TextLine, games: &DefinedGames) -> Checked<SumClaim> {
    let claim = sum_claim(line).map_err(|error| Failed::False(error.cause().into()))?;
    Ok(Claim { subject: games.resolve(&GameSum::of(&claim.subject))?.games, ..claim })
}

impl SumClaims {
    pub(super) fn new(lines: &[TextLine], games: &DefinedGames, watch: &dyn Watch) -> Work<Self> {
        let mut claims = Self::default();
        watch.check_room(2 * lines.len() * size_of::<(Summands, Claimed)>())?;
        claims.facts.reserve(lines.len());
        for lines in lines.chunks(4096) {
            watch.check()?;
            let read: Vec<_> = lines.par_iter().map(|&line| read(line, games).ok()).collect();
            read.into_iter().flatten().for_each(|claim| claims.add(claim));
        }
        Ok(claims)
    }

    fn add(&mut self, Claim { subject, value, witnesses }: SumClaim) {
        self.kept.extend(subject.iter().copied());
        let mut small = 0;
        for &(ruled_out, _) in witnesses.iter().filter(|_| value.is_none()) {
            match ruled_out.0 {
                0..32 => small |= 1 << ruled_out.0,
                _ => _ = self.large.insert((subject.clone(), ruled_out)),
            }
        }
        // A larger value would need more witnesses than a line can hold.
        let value = value.and_then(|value| value.0.try_into().ok());
        let facts = self.facts.entry(subject).or_insert(Claimed::IsNot(0));
        if let Claimed::IsNot(known) = *facts {
            *facts = value.map_or(Claimed::IsNot(known | small), Claimed::Is);
        }
    }
}

/// The sums that an option can be read as. It has none if a part of it is in no line.
type Readings = SmallVec<[GameSum; 1]>;

/// One thread's checker of misère lines, with its caches.
pub(super) struct MisereChecker<'a> {
    games: &'a DefinedGames<'a>,
    claims: &'a SumClaims,
    replacements: &'a Replacements<'a>,
    watch: &'a dyn Watch,
    scratch: Scratch,
    braces: FxHashMap<Component, Option<Number>>,
    /// The options of the games of the last few claims, and how many they are in all.
    listed: (FxHashMap<Number, Rc<[Readings]>>, usize),
}

impl<'a> MisereChecker<'a> {
    pub(super) fn new(
        games: &'a DefinedGames,
        claims: &'a SumClaims,
        replacements: &'a Replacements,
        watch: &'a dyn Watch,
    ) -> Self {
        let (scratch, braces, listed) = Default::default();
        Self { games, claims, replacements, watch, scratch, braces, listed }
    }

    /// Whether the sum has this value, if the lines say. Adding \*1 flips a value's last bit.
    fn has(&self, sum: &GameSum, value: Nimber) -> Option<bool> {
        if let Some(known) = self.games.evident_value(sum) {
            return Some(known == value);
        }
        let value = value + sum.is_odd.into();
        let is_ruled_out = match *self.claims.facts.get(&sum.games)? {
            Claimed::Is(known) => return Some(u64::from(known) == value.0),
            Claimed::IsNot(small) if value.0 < 32 => small >> value.0 & 1 == 1,
            Claimed::IsNot(_) => self.claims.large.contains(&(sum.games.clone(), value)),
        };
        is_ruled_out.then_some(false)
    }

    fn literal_options(&mut self, component: &Component) -> Checked<Vec<Vec<Component>>> {
        /// No proof lists the moves of a larger heap.
        const LARGEST: u64 = 1 << 20;
        if let Component::Nim(size) | Component::Heap(_, size) = component {
            require(*size <= LARGEST, || format!("{} has too many moves", spelled(component)))?;
        }
        component.require_misere_play().map_err(|refusal| Failed::False(refusal.to_string()))?;
        let check_room = |bytes| Checked::Ok(self.watch.check_room(bytes)?);
        component.all_options(&mut self.scratch, check_room)
    }

    /// A game in braces is known by the numbers of its options.
    fn number(&mut self, part: &Component) -> Checked<Option<Number>> {
        let games = self.games;
        if !matches!(part, Component::Keyed(rules, key) if rules.is_in_braces(key)) {
            return Ok(games.index.find(part).and_then(|id| games.components.get(&id).copied()));
        }
        if let Some(&known) = self.braces.get(part) {
            return Ok(known);
        }
        let options = self.literal_options(part)?;
        let options = options.iter().map(|option| self.numbered(option));
        let options: Option<Vec<_>> = deeper(|| options.collect::<Checked<_>>())?;
        let number = options.and_then(|options| games.braces.get(&sorted_set(options)).copied());
        self.braces.insert(part.clone(), number);
        Ok(number)
    }

    fn numbered(&mut self, parts: &[impl Borrow<Component>]) -> Checked<Option<GameSum>> {
        let mut sum = GameSum::default();
        for part in parts.iter().map(Borrow::borrow).filter(|part| !part.is_empty()) {
            if *part == Component::Nim(1) {
                sum.is_odd ^= true;
                continue;
            }
            let Some(number) = self.number(part)? else { return Ok(None) };
            sum.add_game(number);
        }
        Ok(Some(sum))
    }

    fn as_in_claims(&self, sum: &GameSum) -> GameSum {
        self.games.with_terms(sum, |game| self.claims.kept.contains(&game))
    }

    /// Whether a claim or an equality is about this component.
    fn has_line(&self, id: GameId) -> bool {
        self.games.components.get(&id).is_some_and(|&game| {
            self.claims.kept.contains(&game) || self.games.equals.contains_key(&[game][..])
        })
    }

    pub(super) fn has_reading(&self, parts: &[Component]) -> bool {
        !self.replacements.readings(parts, |id| self.has_line(id)).is_empty()
    }

    /// The sums of numbered games that equal these parts.
    fn readings(&mut self, parts: &[impl Borrow<Component>]) -> Checked<Readings> {
        let (replacements, mut readings) = (self.replacements, Readings::new());
        for reading in replacements.readings(parts, |id| self.has_line(id)) {
            // A line that adds a larger heap in misère play does not pass.
            if let Some(mut sum) = self.numbered(&reading.parts)? {
                sum.is_odd ^= reading.nimber == Nimber::ONE;
                readings.push(sum);
            }
        }
        Ok(readings)
    }

    /// As [`readings`](Self::readings), for an option that a line spells in numbers.
    fn readings_of_numbers(&mut self, sum: &GameSum) -> Checked<Readings> {
        let (mut components, mut others) = (Vec::new(), GameSum::new(&[], sum.is_odd));
        for &game in &sum.games {
            match self.games.get(game) {
                NumberedGame::Component(component) => components.push(component),
                _ => others.add_game(game),
            }
        }
        Ok(self.readings(&components)?.iter().map(|sum| sum.plus(&others)).collect())
    }

    fn read_options(&mut self, game: Number) -> Checked<Vec<Readings>> {
        match self.games.get(game) {
            NumberedGame::Component(component) => {
                let options = self.literal_options(component)?;
                let read = |(place, option): (usize, &Vec<_>)| {
                    if place % 256 == 255 {
                        self.watch.check()?;
                    }
                    self.readings(option)
                };
                options.iter().enumerate().map(read).collect()
            }
            NumberedGame::Braces(options) | NumberedGame::Form(options) => {
                let options = self.games.set_of(options)?;
                options.iter().map(|option| self.readings_of_numbers(option)).collect()
            }
        }
    }

    /// Many claims in a row are about one large game, so its options are kept for a while.
    fn options(&mut self, game: Number) -> Checked<Rc<[Readings]>> {
        const MOST_KEPT: usize = 1 << 14;
        if let Some(known) = self.listed.0.get(&game) {
            return Ok(Rc::clone(known));
        }
        let mut options = self.read_options(game)?;
        options.iter_mut().flatten().for_each(|sum| *sum = self.as_in_claims(sum));
        let options: Rc<[_]> = options.into();
        if self.listed.1 > MOST_KEPT {
            self.listed = Default::default();
        }
        self.listed.0.insert(game, Rc::clone(&options));
        self.listed.1 += options.len();
        Ok(options)
    }

    /// For a message, the move from a game to its option at this place.
    fn spell_move(&mut self, game: Number, place: usize) -> Checked<String> {
        let option = match self.games.get(game) {
            NumberedGame::Component(component) => {
                self.literal_options(component)?.get(place).map(|parts| spell_literally(parts))
            }
            NumberedGame::Braces(options) | NumberedGame::Form(options) => {
                self.games.set_of(options)?.get(place).map(GameSum::to_string)
            }
        };
        Ok(format!("the move from {game} to {}", option.unwrap_or_default()))
    }

    pub(super) fn check_row(&mut self, sum: &[Component], stated: Option<Nimber>) -> Checked<()> {
        let readings = self.readings(sum)?;
        // A sum of tame parts needs no claim, even if one of them occurs in the claims of others.
        let both = |sum: &GameSum| [self.as_in_claims(sum), self.games.with_terms(sum, |_| false)];
        let sums: Vec<_> = readings.iter().flat_map(both).collect();
        let Some(first) = sums.first() else { return refute("some part of it has no number") };
        let value = stated.unwrap_or(Nimber::ZERO);
        require(sums.iter().any(|sum| self.has(sum, value) == Some(stated.is_some())), || {
            let verb = if stated.is_some() { "give" } else { "rule out" };
            format!("it is the sum {first}, for which the lines do not {verb} the value {value}")
        })
    }

    /// A sum's value is the least that none of its options has, but 1 if it has no option.
    pub(super) fn check_claim(&mut self, line: TextLine) -> Checked<()> {
        let Claim { subject, value, witnesses } = read(line, self.games)?;
        let (mut missing, mut met) = (Vec::new(), NimberSet::default());
        for &(nimber, ref option) in &witnesses {
            let option = self.games.resolve(option)?;
            require(self.has(&option, nimber) == Some(true), || {
                format!("the lines do not give its option {option} the value {nimber}")
            })?;
            missing.push(option);
            met.insert(nimber);
        }
        let (mut missing, mut has_ended) = (sorted_set(missing), true);
        for (game, rest) in GameSum::choices(&subject) {
            let keeps_rest = |sum: &GameSum| rest.games.iter().all(|game| sum.games.contains(game));
            if value.is_none() && !missing.iter().any(keeps_rest) {
                continue;
            }
            for (place, readings) in self.options(game)?.iter().enumerate() {
                has_ended = false;
                let mut differs = false;
                for option in readings.iter().map(|sum| rest.plus(sum)) {
                    _ = missing.binary_search(&option).map(|at| missing.remove(at));
                    differs |= value.is_some_and(|value| self.has(&option, value) == Some(false));
                }
                if let Some(value) = value.filter(|_| !differs) {
                    let step = self.spell_move(game, place)?;
                    return refute(format!("{step} may leave the value {value}"));
                }
            }
        }
        require(missing.is_empty(), || format!("{} is not among its options", missing[0]))?;
        let Some(value) = value else { return Ok(()) };
        if has_ended {
            return require(value == Nimber::ONE, || "it has no move, and so the value 1");
        }
        let least = met.mex();
        require(least >= value, || format!("it names no option with the lower value {least}"))
    }

    pub(super) fn check_equal(&mut self, equation: &Equation) -> Checked<()> {
        let ((subject, term), mut terms) = (self.games.equation(equation)?, Vec::new());
        for (game, rest) in GameSum::choices(&subject) {
            for (place, readings) in self.read_options(game)?.iter().enumerate() {
                let equal = readings.iter().find_map(|sum| self.games.term(&rest.plus(sum)));
                let Some(equal) = equal else {
                    let step = self.spell_move(game, place)?;
                    return refute(format!("no line gives a form for {step}"));
                };
                terms.push(equal);
            }
        }
        self.games.forms.check_equal(&sorted_set(terms), &term)
    }
}
