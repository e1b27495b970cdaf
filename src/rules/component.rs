//! A component of any ruleset, and the handle by which it knows its rules.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow::{Break, Continue};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use super::boards::BoardGame;
use super::boards::shape::ShapeGame;
use super::erased::{Erased, Scratch, Typed};
use super::heap::{HeapGame, no_misere_play};
use super::ruleset::{Flow, MAX_KEY, Notation, Prior, RulesId};
use super::shortcuts::{Learned, Replacement, Shortcuts};
use super::sprouts::Sprouts;
use super::sum::Sum;
use super::tartan::Tartan;
use super::theorems::Theorems;
use super::vector::{VectorGame, Wythoff};
use crate::runtime::error::Error;
use crate::value::{Nimber, Play};

/// Nim and the take-and-break games have engines of their own. All others are known by their keys.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Component {
    Nim(u64),
    Heap(HeapGame, u64),
    Keyed(Rules, Box<[u64]>),
}

impl Component {
    /// A heap of the game. Nim has an engine of its own.
    pub(crate) fn heap(game: &HeapGame, size: u64) -> Self {
        if game.is_nim() { Self::Nim(size) } else { Self::Heap(game.clone(), size) }
    }

    /// The theorems of its ruleset, if that has any, and its key.
    pub(crate) fn theorems(&self) -> Option<(&dyn Theorems, &[u64])> {
        if let Self::Keyed(rules, key) = self { Some((rules.theorems()?, key)) } else { None }
    }

    /// Whether normal play gives its misère values. A heap of a subtraction game equals the nim heap
    /// of its Grundy value, by Ferguson's pairing; but a finite set is left to its quotient.
    pub(crate) fn is_tame_by_theorem(&self) -> bool {
        matches!(self, Self::Heap(game, _) if game.subtracts_without_bound())
            || self.theorems().is_some()
    }

    /// Its rules and its key, if it is of a vector game.
    pub(crate) fn of_vector_game(&self) -> Option<(&Rules, &[u64])> {
        if let Self::Keyed(rules, key) = self {
            rules.vector().map(|_| (rules, &key[..]))
        } else {
            None
        }
    }

    /// Refuses a head of a coin game.
    pub(crate) fn require_misere_play(&self) -> Result<(), Error> {
        match self {
            Self::Heap(game, _) => game.require_misere_play(),
            Self::Keyed(rules, _) => rules.require_misere_play(),
            Self::Nim(_) => Ok(()),
        }
    }

    /// The Grundy value, if its ruleset has a theorem for it.
    pub(crate) fn known_grundy(&self) -> Option<Nimber> {
        if let Self::Keyed(rules, key) = self { rules.known_grundy(key) } else { None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Nim(0) | Self::Heap(_, 0))
    }

    /// About how many moves it can last.
    pub(crate) fn moves(&self) -> u64 {
        match self {
            Self::Nim(size) | Self::Heap(_, size) => *size,
            Self::Keyed(rules, key) => rules.prior(key).moves,
        }
    }

    /// A measure by which the work on it grows exponentially, in misère play or in a search.
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Nim(size) | Self::Heap(_, size) => *size,
            Self::Keyed(rules, key) => rules.prior(key).size(),
        }
    }

    /// Whether it is left to a search, and does not have all of its followers listed.
    pub(crate) fn is_searched(&self) -> bool {
        matches!(self, Self::Keyed(rules, key) if rules.searched_rank(key).is_some())
    }

    /// Calls `visit` with the components of each option, until it breaks off or fails.
    pub(crate) fn options<E: From<Error>>(
        &self,
        scratch: &mut Scratch,
        mut visit: impl FnMut(Vec<Self>) -> Result<Flow, E>,
    ) -> Result<Flow, E> {
        let is_over = |flow: &Result<Flow, E>| !matches!(flow, Ok(Continue(())));
        let end = match self {
            Self::Nim(size) => {
                let heap = |left| Vec::from_iter((left > 0).then_some(Self::Nim(left)));
                (0..*size).map(|left| visit(heap(left))).find(is_over)
            }
            Self::Heap(game, size) => {
                let heap = |&size: &usize| Self::Heap(game.clone(), size as u64);
                Some(
                    game.try_options(*size as usize, |left| visit(left.iter().map(heap).collect())),
                )
            }
            Self::Keyed(rules, key) => {
                Some(rules.options(key, 0, scratch, |_, option| visit(rules.components(option))))
            }
        };
        end.unwrap_or(Ok(Continue(())))
    }

    /// The components of each option. Now and then `check_room` is given about the bytes of the list.
    pub(crate) fn all_options<E: From<Error>>(
        &self,
        scratch: &mut Scratch,
        mut check_room: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Vec<Vec<Self>>, E> {
        let (mut options, mut parts, mut due) = (Vec::new(), 0, 0);
        _ = self.options(scratch, |option| {
            parts += 1 + option.len();
            options.push(option);
            if parts > due {
                due = parts + 4096;
                check_room(parts * size_of::<Self>())?;
            }
            Ok::<_, E>(Continue(()))
        })?;
        Ok(options)
    }
}

/// A ruleset, ready for positions to be made of it. Clones are cheap and count as one ruleset.
#[derive(Clone)]
pub struct Rules(Arc<Inner>);

/// How the values of a ruleset's components can be kept from one run to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kept {
    ByKey,
    /// The keys hold only in this process, but the notation lasts.
    ByText,
    /// The notation serves in a certificate, which is checked, but not in a store, which is trusted.
    InCertificates,
    Not,
}

/// Two handles with one identity have the same rules and the same keys.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Identity {
    Sprouts,
    Boards(BoardGame),
    Vector(Arc<VectorGame>),
    Tartan(Tartan),
    /// A digest of all the moves, and the number of nodes.
    Listed(u128, usize),
    /// Ids are not trusted for this: two games under one id would get each other's values.
    Serial(u64),
}

struct Inner {
    ruleset: Box<dyn Erased>,
    id: RulesId,
    identity: Identity,
    kept: Kept,
    /// What stands before the text of a component, in a position.
    prefix: String,
    /// Components of other rulesets that occur in the options. Their keys start at `FIRST_GUEST`.
    guests: Vec<Component>,
    /// The guests of a game that grows, in place of `guests`.
    external_components: Option<Arc<dyn GuestList>>,
}

/// Guests by their numbers, from 0 on. More may come, but none changes.
pub(crate) trait GuestList: Send + Sync {
    fn guest(&self, number: usize) -> Option<&Component>;
}

impl Rules {
    pub(crate) const FIRST_GUEST: u64 = 1 << 31;

    /// Opens a ruleset to the solver. In a position its components are written as `NAME:TEXT`.
    pub fn new(ruleset: impl Notation) -> Self {
        Self::of_user(ruleset, Kept::ByKey)
    }

    pub(super) fn of_user(ruleset: impl Notation, kept: Kept) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let prefix = format!("{}:", ruleset.id().name());
        Self::of(ruleset, Identity::Serial(SERIAL.fetch_add(1, Relaxed)), kept, prefix, Vec::new())
    }

    pub(crate) fn of_graph(ruleset: impl Notation, guests: Arc<dyn GuestList>) -> Self {
        let mut rules = Self::of_user(ruleset, Kept::InCertificates);
        Arc::get_mut(&mut rules.0).expect("it has no clone yet").external_components = Some(guests);
        rules
    }

    pub(super) fn of_listed(
        ruleset: impl Notation,
        (digest, nodes): (u128, usize),
        kept: Kept,
        guests: Vec<Component>,
    ) -> Self {
        Self::of(ruleset, Identity::Listed(digest, nodes), kept, "@".into(), guests)
    }

    pub(crate) fn sprouts() -> &'static Self {
        static RULES: LazyLock<Rules> = LazyLock::new(|| {
            Rules::of(Sprouts, Identity::Sprouts, Kept::ByKey, String::new(), Vec::new())
        });
        &RULES
    }

    pub(crate) fn of_boards(game: BoardGame) -> &'static Self {
        static RULES: LazyLock<[Rules; 2]> = LazyLock::new(|| {
            BoardGame::ALL.map(|game| {
                let (identity, prefix) = (Identity::Boards(game), format!("{}:", game.name()));
                Rules::of(game, identity, Kept::ByKey, prefix, Vec::new())
            })
        });
        &RULES[game as usize]
    }

    /// One game may go by several names, each with its `prefix`.
    pub(super) fn of_vector(game: VectorGame, prefix: String) -> Self {
        Self::of(game.clone(), Identity::Vector(game.into()), Kept::ByKey, prefix, Vec::new())
    }

    pub(super) fn of_tartan(game: Tartan, prefix: String) -> Self {
        Self::of(game.clone(), Identity::Tartan(game), Kept::ByKey, prefix, Vec::new())
    }

    /// The built-in rulesets that have no parameters.
    pub(crate) fn built_in() -> impl Iterator<Item = &'static Self> + Clone {
        [Self::sprouts()].into_iter().chain(BoardGame::ALL.map(Self::of_boards))
    }

    pub(crate) fn built_in_with_id(id: &str) -> Option<&'static Self> {
        Self::built_in().find(|rules| rules.id().to_string() == id)
    }

    #[inline]
    pub(crate) fn vector(&self) -> Option<&VectorGame> {
        if let Identity::Vector(game) = &self.0.identity { Some(game) } else { None }
    }

    #[inline]
    pub(crate) fn tartan(&self) -> Option<&Tartan> {
        if let Identity::Tartan(game) = &self.0.identity { Some(game) } else { None }
    }

    /// Refuses a tartan game.
    #[inline]
    pub(crate) fn require_misere_play(&self) -> Result<(), Error> {
        self.tartan().map_or(Ok(()), |_| Err(no_misere_play(self.prefix().trim_end_matches(':'))))
    }

    /// The game that its boards of one rank play, if it is a board game.
    pub(crate) fn shape_game(&self) -> Option<ShapeGame> {
        if let Identity::Boards(game) = self.0.identity { Some(ShapeGame(game)) } else { None }
    }

    fn of(
        ruleset: impl Notation,
        identity: Identity,
        kept: Kept,
        prefix: String,
        guests: Vec<Component>,
    ) -> Self {
        let (id, ruleset) = (ruleset.id(), Box::new(Typed(ruleset)));
        Self(Arc::new(Inner {
            ruleset,
            id,
            identity,
            kept,
            prefix,
            guests,
            external_components: None,
        }))
    }

    /// The name under which stores and certificates know these rules.
    #[must_use]
    pub fn id(&self) -> &RulesId {
        &self.0.id
    }

    /// Text that no other ruleset of this process has.
    pub(super) fn identity(&self) -> String {
        match self.0.identity {
            Identity::Serial(serial) => format!("{} {serial}", self.0.id),
            _ => self.0.id.to_string(),
        }
    }

    pub(crate) fn kept(&self) -> Kept {
        self.0.kept
    }

    /// For a game whose keys are the numbers from 0 on, how many they are.
    pub(crate) fn nodes(&self) -> Option<usize> {
        if let Identity::Listed(_, nodes) = self.0.identity { Some(nodes) } else { None }
    }

    pub(crate) fn prefix(&self) -> &str {
        &self.0.prefix
    }

    pub(crate) fn guests(&self) -> impl Iterator<Item = &Component> {
        (Self::FIRST_GUEST..=u64::MAX).map_while(|key| self.guest(&[key]))
    }

    /// The rulesets of the components and of their guests.
    pub(crate) fn met_in<'c>(
        components: impl IntoIterator<Item = &'c Component>,
    ) -> BTreeSet<&'c Self> {
        let (mut met, mut waiting) = (BTreeSet::new(), Vec::from_iter(components));
        while let Some(component) = waiting.pop() {
            if let Component::Keyed(rules, _) = component
                && met.insert(rules)
            {
                waiting.extend(rules.guests());
            }
        }
        met
    }

    /// The component of another ruleset that this part of an option stands for.
    #[inline]
    pub(crate) fn guest(&self, key: &[u64]) -> Option<&Component> {
        let number = key.first()?.checked_sub(Self::FIRST_GUEST)? as usize;
        match &self.0.external_components {
            Some(guests) => guests.guest(number),
            None => self.0.guests.get(number),
        }
    }

    pub(crate) fn component(&self, key: &[u64]) -> Component {
        self.guest(key).cloned().unwrap_or_else(|| Component::Keyed(self.clone(), key.into()))
    }

    pub(crate) fn components(&self, sum: &Sum) -> Vec<Component> {
        sum.parts().map(|part| self.component(part)).collect()
    }

    /// The rank of a component that is left to a search. A search is no use in a longer game.
    #[inline]
    pub(crate) fn searched_rank(&self, key: &[u64]) -> Option<u64> {
        const LONGEST: u64 = 1_000;
        self.0.ruleset.rank(key).filter(|&rank| rank <= LONGEST)
    }

    #[inline]
    pub(crate) fn prior(&self, key: &[u64]) -> Prior {
        self.0.ruleset.prior(key)
    }

    #[inline]
    pub(crate) fn known_grundy(&self, key: &[u64]) -> Option<Nimber> {
        self.0.ruleset.known_grundy(key).map(Nimber)
    }

    /// Empty for a game in braces, which is known only by its options.
    pub(crate) fn spell(&self, key: &[u64]) -> String {
        self.0.ruleset.spell(key)
    }

    pub(crate) fn is_in_braces(&self, key: &[u64]) -> bool {
        matches!(self.0.identity, Identity::Listed(..)) && self.spell(key).is_empty()
    }

    pub(crate) fn parse(&self, text: &str) -> Option<Box<[u64]>> {
        self.0.ruleset.parse(text).filter(|key| (1..=MAX_KEY).contains(&key.len())).map(Vec::into)
    }

    pub(crate) fn is_same(&self, a: &[u64], b: &[u64]) -> bool {
        a == b || self.0.ruleset.is_same(a, b)
    }

    pub(crate) fn fingerprint(&self, key: &[u64]) -> u64 {
        self.0.ruleset.fingerprint(key)
    }

    /// Calls `visit` with each option from the number `first` on, until it breaks off or fails.
    #[inline]
    pub(crate) fn options<E: From<Error>>(
        &self,
        key: &[u64],
        first: u64,
        scratch: &mut Scratch,
        mut visit: impl FnMut(u64, &Sum) -> Result<Flow, E>,
    ) -> Result<Flow, E> {
        let is_checked = matches!(self.0.identity, Identity::Serial(_));
        let rank = if is_checked { self.0.ruleset.rank(key) } else { None };
        let mut end = None;
        let walk = self.0.ruleset.options_from(key, first, scratch, &mut |number, option| {
            if end.is_some() {
                return Break(());
            }
            let checked = if is_checked { self.check_option(key, rank, option) } else { Ok(()) };
            match checked.map_err(E::from).and_then(|()| visit(number, option)) {
                Ok(Continue(())) => return Continue(()),
                other => end = Some(other),
            }
            Break(())
        });
        end.unwrap_or_else(|| match walk {
            Continue(()) => Ok(walk),
            Break(()) => {
                Err(self.fault(format!("broke off the options of {}", self.spell(key))).into())
            }
        })
    }

    /// Whether [`equal_options`](Self::equal_options) begins with those that most likely win.
    pub(crate) fn orders_options(&self) -> bool {
        self.shortcuts().is_some()
    }

    #[inline]
    pub(crate) fn theorems(&self) -> Option<&dyn Theorems> {
        self.vector()?.is_wythoff.then_some(&Wythoff)
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        matches!(self.0.identity, Identity::Sprouts).then_some(&Sprouts)
    }

    /// As [`options`](Self::options), but each may be given as a simpler sum and a nim heap that
    /// together equal it in this kind of play.
    #[inline]
    pub(crate) fn equal_options<E: From<Error>>(
        &self,
        key: &[u64],
        play: Play,
        first: u64,
        scratch: &mut Scratch,
        mut visit: impl FnMut(u64, &Sum, Nimber) -> Result<Flow, E>,
    ) -> Result<Flow, E> {
        let Some(shortcuts) = self.shortcuts() else {
            return self
                .options(key, first, scratch, |number, sum| visit(number, sum, Nimber::ZERO));
        };
        let mut fault = None;
        let walk =
            shortcuts.equal_options(key, play, first, scratch, &mut |number, sum, nimber| {
                visit(number, sum, nimber).unwrap_or_else(|error| {
                    fault = Some(error);
                    Break(())
                })
            });
        fault.map_or(Ok(walk), Err)
    }

    /// The literal option that has this number among the [equal ones](Self::equal_options).
    pub(crate) fn literal_option(
        &self,
        key: &[u64],
        number: u64,
        scratch: &mut Scratch,
    ) -> Result<Option<Vec<Component>>, Error> {
        if let Some(shortcuts) = self.shortcuts() {
            let parts = shortcuts.literal_option(key, number, scratch);
            return Ok(parts.map(|parts| parts.iter().map(|part| self.component(part)).collect()));
        }
        let mut found = None;
        _ = self.options(key, number, scratch, |_, option| {
            found = Some(self.components(option));
            Ok::<_, Error>(Break(()))
        })?;
        Ok(found)
    }

    /// The component and the nim heap that stand for this one in a search.
    pub(crate) fn simplest<'s>(
        &self,
        key: &'s [u64],
        play: Play,
        scratch: &'s mut Scratch,
    ) -> (&'s [u64], Nimber) {
        let simplest =
            self.shortcuts().and_then(|shortcuts| shortcuts.simplest(key, play, scratch));
        simplest.unwrap_or((key, Nimber::ZERO))
    }

    /// Smaller positions that most likely have the same values, given as options are.
    pub(crate) fn relatives(
        &self,
        key: &[u64],
        play: Play,
        scratch: &mut Scratch,
        mut visit: impl FnMut(&Sum, Nimber) -> Flow,
    ) {
        if let Some(shortcuts) = self.shortcuts() {
            shortcuts.relatives(key, play, scratch, &mut visit);
        }
    }

    #[inline]
    pub(crate) fn learned(&self) -> Option<&dyn Learned> {
        matches!(self.0.identity, Identity::Sprouts).then_some(&Sprouts)
    }

    /// The steps from the component to the [simplest](Self::simplest).
    pub(crate) fn replacements(
        &self,
        key: &[u64],
        play: Play,
        scratch: &mut Scratch,
    ) -> Vec<Replacement> {
        self.shortcuts()
            .map_or_else(Vec::new, |shortcuts| shortcuts.replacements(key, play, scratch))
    }

    /// Engines rely on a user's ranks and keys, so each is checked before an engine sees it.
    fn check_option(&self, key: &[u64], rank: Option<u64>, option: &Sum) -> Result<(), Error> {
        option.parts().try_for_each(|part| {
            self.check_key(part)?;
            if rank.is_none_or(|rank| self.0.ruleset.rank(part).is_some_and(|lower| lower < rank)) {
                return Ok(());
            }
            let (from, to) = (self.spell(key), self.spell(part));
            Err(self.fault(format!("has a move from {from} to {to} that does not lower the rank")))
        })
    }

    pub(crate) fn check_key(&self, key: &[u64]) -> Result<(), Error> {
        match key.len() {
            1..=MAX_KEY => Ok(()),
            len => {
                Err(self.fault(format!("has a key of {len} words; it must have 1 to {MAX_KEY}")))
            }
        }
    }

    pub(crate) fn fault(&self, what: impl fmt::Display) -> Error {
        Error::Ruleset(format!("the ruleset {} {what}", self.0.id.name()))
    }
}

// A panic in a ruleset leaves nothing of nimtab's half changed behind this handle.
impl UnwindSafe for Rules {}
impl RefUnwindSafe for Rules {}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rules({})", self.0.id)
    }
}

impl PartialEq for Rules {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.identity == other.0.identity
    }
}

impl Eq for Rules {}

impl PartialOrd for Rules {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Rules {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        self.0.identity.cmp(&other.0.identity)
    }
}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.identity.hash(state);
    }
}
