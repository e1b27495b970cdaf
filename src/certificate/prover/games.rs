//! Numbers the games of a misère proof, and derives each reduced form that it uses, move by move.
//!
//! A game gets its number, and an equality its line, only when the proof needs it.

use std::hash::Hash;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::replaced::Replaced;
use super::sums::ProofSums;
use crate::certificate::statement::{
    Equation, GameSum, Number, NumberedGame, Summands, sorted_set,
};
use crate::engines::trees::{Forest, Form, Id, Stacks};
use crate::rules::{Component, Scratch};
use crate::runtime::machine::deeper;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::{Stopped, Work};
use crate::value::{Class, Nimber, Play};

type Map<K, V> = DashMap<K, V, FxBuildHasher>;

enum ProofGame {
    Component(Component),
    Braces(Box<(Component, Box<[GameSum]>)>),
    Form(Form, Box<[GameSum]>),
}

/// The numbered games of a misère proof and their sums, which all threads share.
pub(super) struct ProofGames<'a> {
    forest: &'a Forest<Form>,
    /// The games in the order of their numbers, which start at 1.
    list: boxcar::Vec<ProofGame>,
    components: Map<Component, Number>,
    braces: Map<Box<[GameSum]>, Number>,
    forms: Map<Form, Number>,
    equals: Map<Summands, (Form, GameSum)>,
    pub(super) replaced: Replaced,
    pub(super) sums: &'a ProofSums,
}

impl<'a> ProofGames<'a> {
    pub(super) fn new(forest: &'a Forest<Form>, sums: &'a ProofSums) -> Self {
        let (list, components, braces, forms, equals) = Default::default();
        let replaced = Replaced::new(Play::Misere);
        Self { forest, list, components, braces, forms, equals, replaced, sums }
    }

    /// The games by their numbers, the equalities, and the lands that are replaced.
    pub(super) fn into_lines(self) -> (Vec<NumberedGame>, Vec<Equation>, Vec<Component>) {
        drop(self.components);
        let game = |known| match known {
            ProofGame::Component(component) => NumberedGame::Component(component),
            ProofGame::Braces(braces) => NumberedGame::Braces(braces.1),
            ProofGame::Form(_, options) => NumberedGame::Form(options),
        };
        let mut equals: Vec<_> = self.equals.into_iter().map(|(sum, to)| (sum, to.1)).collect();
        equals.sort_unstable();
        (self.list.into_iter().map(game).collect(), equals, self.replaced.into_lands())
    }

    /// The component that has this number, or else the form.
    pub(super) fn get(&self, game: Number) -> Result<&Component, (Form, &[GameSum])> {
        match &self.list[game as usize - 1] {
            ProofGame::Component(component) => Ok(component),
            ProofGame::Braces(braces) => Ok(&braces.0),
            ProofGame::Form(form, options) => Err((*form, options)),
        }
    }

    /// About how many moves a game can last. A form is lighter than any other game.
    pub(super) fn weight(&self, game: Number) -> u64 {
        match self.get(game) {
            Ok(component) => (1 << 32) + component.moves().min(1 << 30),
            Err((form, _)) => self.forest.height(form).into(),
        }
    }

    pub(super) fn is_tame(&self, form: Form) -> bool {
        self.forest.values(form).1 != Class::Wild
    }

    /// Whether the checker works out the sum's value by itself: it is one form, or all are tame.
    pub(super) fn is_evident(&self, games: &[Number]) -> bool {
        let is_plain = |(form, _)| games.len() == 1 || self.is_tame(form);
        games.iter().all(|&game| self.get(game).err().is_some_and(is_plain))
    }

    /// The number under a key of one of the maps. The `game` gets the next one if there is none.
    fn add<K: Hash + Eq>(&self, map: &Map<K, Number>, key: K, game: ProofGame) -> Work<Number> {
        if self.list.count() >= 1 << 31 {
            return Err(Stopped::Memory);
        }
        Ok(*map.entry(key).or_insert_with(|| self.list.push(game) as Number + 1))
    }

    /// A component's number, if it has one already.
    pub(super) fn find(&self, component: &Component) -> Option<Number> {
        self.components.get(component).map(|number| *number)
    }

    /// A form as a term, if it has a number already.
    pub(super) fn find_term(&self, form: Form) -> Option<GameSum> {
        let (rest, is_odd) = self.forest.split_one(form);
        let number = if rest == Form::ENDED { None } else { Some(*self.forms.get(&rest)?) };
        Some(GameSum::new(number.as_slice(), is_odd))
    }

    fn term(&self, form: Form) -> Work<GameSum> {
        if let Some(known) = self.find_term(form) {
            return Ok(known);
        }
        let (rest, is_odd) = self.forest.split_one(form);
        let options = self.forest.options(rest).iter().map(|&option| self.term(option));
        let mut options = deeper(|| options.collect::<Work<Box<[_]>>>())?;
        options.sort_unstable();
        let number = self.add(&self.forms, rest, ProofGame::Form(rest, options))?;
        Ok(GameSum::new(&[number], is_odd))
    }
}

/// A way to make a sum of numbered games of a component.
type Read<N> = fn(&mut N, &Component) -> Work<GameSum>;

/// One thread's access to the games.
pub(super) struct Numberer<'a> {
    games: &'a ProofGames<'a>,
    monitor: &'a Monitor,
    pub(super) scratch: Scratch,
    stacks: Stacks<Form>,
}

impl<'a> Numberer<'a> {
    pub(super) fn new(games: &'a ProofGames, monitor: &'a Monitor) -> Self {
        Self { games, monitor, scratch: Scratch::default(), stacks: Stacks::default() }
    }

    pub(super) fn options(&mut self, component: &Component) -> Work<Vec<Vec<Component>>> {
        self.monitor.check()?;
        component.all_options(&mut self.scratch, |bytes| self.monitor.check_room(2 * bytes))
    }

    /// For each option, the sum of what `read` makes of its parts.
    fn sums_of_options(&mut self, game: &Component, read: Read<Self>) -> Work<Vec<GameSum>> {
        let options = self.options(game)?;
        let mut add = |sum: GameSum, part| Ok(sum.plus(&read(self, part)?));
        options.iter().map(|parts| parts.iter().try_fold(GameSum::default(), &mut add)).collect()
    }

    /// The sum that is just this component.
    pub(super) fn itself(&mut self, component: &Component) -> Work<GameSum> {
        let games = self.games;
        if component.is_empty() || *component == Component::Nim(1) {
            return Ok(GameSum::new(&[], !component.is_empty()));
        } else if let Some(known) = games.find(component) {
            return Ok(GameSum::of(&[known]));
        }
        if !matches!(component, Component::Keyed(rules, key) if rules.is_in_braces(key)) {
            let known = ProofGame::Component(component.clone());
            return Ok(GameSum::of(&[games.add(&games.components, component.clone(), known)?]));
        }
        let options = sorted_set(deeper(|| self.sums_of_options(component, Self::itself))?);
        let braces = ProofGame::Braces((component.clone(), options[..].into()).into());
        let number = games.add(&games.braces, options.into(), braces)?;
        games.components.insert(component.clone(), number);
        Ok(GameSum::of(&[number]))
    }

    /// The sum that `read` makes of the components that stand for these in the search.
    pub(super) fn read(
        &mut self,
        parts: &[Component],
        mut read: impl FnMut(&mut Self, &Component) -> Work<GameSum>,
    ) -> Work<GameSum> {
        let mut sum = GameSum::default();
        for part in parts {
            let (simplest, heap) = self.games.replaced.replace(part, &mut self.scratch);
            sum.add(&read(self, &simplest)?);
            sum.is_odd ^= heap == Nimber::ONE;
        }
        Ok(sum)
    }

    /// The term that equals a component, with a line for that and for each of its followers.
    pub(super) fn term(&mut self, component: &Component) -> Work<GameSum> {
        let itself = self.itself(component)?;
        if itself.games.is_empty() {
            return Ok(itself);
        }
        let options = |this: &mut Self| this.sums_of_options(component, Self::term_of_literal);
        Ok(self.equal(itself.games, options)?.1)
    }

    /// As [`term`](Self::term), for a component that may need replacing first. Most have their line
    /// already.
    pub(super) fn term_of_literal(&mut self, component: &Component) -> Work<GameSum> {
        let games = self.games;
        let known =
            games.find(component).and_then(|game| Some(games.equals.get(&[game][..])?.1.clone()));
        known.map_or_else(|| self.read(std::slice::from_ref(component), Self::term), Ok)
    }

    /// The reduced form of a sum of forms, with lines for that and for each sum that arises.
    fn form(&mut self, sum: &GameSum) -> Work<Form> {
        let games = self.games;
        let form_of = |game| games.get(game).expect_err("the sum is of forms");
        let form = match sum.games[..] {
            [] => Form::ENDED,
            [only] => form_of(only).0,
            _ => {
                let moves = GameSum::choices(&sum.games)
                    .flat_map(|(game, rest)| form_of(game).1.iter().map(move |to| rest.plus(to)));
                self.equal(sum.games.clone(), |_| Ok(moves.collect()))?.0
            }
        };
        if !sum.is_odd {
            return Ok(form);
        }
        let one = games.forest.intern(&mut vec![Form::ENDED], 0);
        games.forest.sum([form, one].into_iter(), &mut self.stacks, self.monitor)
    }

    /// The form and the term of a subject. `options` gives its options as sums of forms.
    fn equal(
        &mut self,
        subject: Summands,
        options: impl FnOnce(&mut Self) -> Work<Vec<GameSum>>,
    ) -> Work<(Form, GameSum)> {
        let games = self.games;
        if let Some(known) = games.equals.get(&subject) {
            return Ok(known.clone());
        }
        self.monitor.check()?;
        let mut forms =
            deeper(|| options(self)?.iter().map(|sum| self.form(sum)).collect::<Work<_>>())?;
        let form = games.forest.intern(&mut forms, 0);
        let equal = (form, games.term(form)?);
        games.equals.insert(subject, equal.clone());
        Ok(equal)
    }
}
