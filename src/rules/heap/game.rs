//! A heap game of any kind, and the moves of the basic ones.

use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, LazyLock};

use super::code::Code;
use super::coins::Coins;
use super::primes;
use crate::runtime::error::Error;

/// A game on heaps of counters or on a row of coins, made by parsing a code or a name.
///
/// ```
/// use nimtab::HeapGame;
///
/// assert_eq!("Kayles".parse::<HeapGame>()?, ".770".parse()?);
/// assert_eq!("subtract-4-1-3".parse::<HeapGame>()?.to_string(), "subtract-1-3-4");
/// assert_eq!("laskers-nim".parse::<HeapGame>()?.to_string(), "4.[3]");
/// # Ok::<(), nimtab::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HeapGame {
    kind: Kind,
    numbers: Arc<Parameters>,
}

/// What tells the games of one kind apart. Each kind uses at most one field.
#[derive(Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Parameters {
    /// The numbers of counters, rising, that a move may take if it leaves 0, 1 or 2 heaps.
    takes: [Box<[usize]>; 3],
    code: Option<Code>,
    excluded: Box<[usize]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Kind {
    Octal,
    Subtraction,
    /// A move splits a heap into two of different sizes.
    Grundy,
    /// A [code](HeapGame::code) that ends, and has a move to three heaps.
    Hexadecimal,
    /// A [code](HeapGame::code) that does not end. Its digits may be hexadecimal.
    Repeating,
    Squares,
    Primes,
    /// A move takes any number but the [excluded](HeapGame::excluded) ones.
    AllBut,
    Coins(Coins),
}

/// The refusal of misère play in this coin game.
#[cold]
pub(in crate::rules) fn no_misere_play(game: impl fmt::Display) -> Error {
    Error::Limit(format!(
        "{game} is a coin game, which has no misère values here, since its heads are not a sum of \
         games: ask only for normal play"
    ))
}

impl HeapGame {
    /// The most digits after the point.
    pub(crate) const MAX_DIGITS: usize = 32;
    /// The largest number in a subtraction set.
    pub(crate) const MAX_SUBTRACTED: u64 = 1_000_000;
    /// The largest K of `turn-K`, in which a head at place K has the value 2^(K − 1).
    pub(crate) const MAX_TURNED: u8 = 32;

    fn of(kind: Kind, numbers: Parameters) -> Self {
        Self { kind, numbers: Arc::new(numbers) }
    }

    /// The octal game with the digits d0, d1, ….
    pub(crate) fn octal(digits: &[u8]) -> Self {
        let takes = |bit: usize| (0..digits.len()).filter(|&k| digits[k] >> bit & 1 == 1).collect();
        Self::of(Kind::Octal, Parameters { takes: [0, 1, 2].map(takes), ..Parameters::default() })
    }

    /// An octal game if it can be one.
    pub(crate) fn of_code(code: Code) -> Self {
        let kind = match (code.cycle(), code.may_leave(3)) {
            ([], false) => return Self::octal(code.prefix()),
            ([], true) => Kind::Hexadecimal,
            _ => Kind::Repeating,
        };
        Self::of(kind, Parameters { code: Some(code), ..Parameters::default() })
    }

    /// Kayles, which is a strip of Aces' Nim where a neighbour may be burnt.
    pub(crate) fn kayles() -> Self {
        static SHARED: LazyLock<HeapGame> = LazyLock::new(|| HeapGame::octal(&[0, 7, 7]));
        SHARED.clone()
    }

    /// Dawson's Kayles, which is a strip of Aces' Nim where a neighbour must be burnt.
    pub(crate) fn dawsons_kayles() -> Self {
        Self::octal(&[0, 0, 7])
    }

    pub(crate) fn subtraction(mut set: Vec<usize>) -> Self {
        set.sort_unstable();
        set.dedup();
        let takes = [set.clone(), set, Vec::new()].map(Vec::into_boxed_slice);
        Self::of(Kind::Subtraction, Parameters { takes, ..Parameters::default() })
    }

    pub(crate) fn all_but(mut set: Vec<usize>) -> Self {
        set.sort_unstable();
        set.dedup();
        Self::of(Kind::AllBut, Parameters { excluded: set.into(), ..Parameters::default() })
    }

    /// The game of a kind that needs no further numbers: `Squares`, `Primes` or `Coins`.
    pub(crate) fn of_kind(kind: Kind) -> Self {
        Self::of(kind, Parameters::default())
    }

    pub(crate) fn of_coins(coins: Coins) -> Self {
        Self::of_kind(Kind::Coins(coins))
    }

    pub(crate) fn grundy() -> Self {
        Self { kind: Kind::Grundy, ..Self::octal(&[4]) }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it is an octal game, a subtraction game with a finite set, or Grundy's game.
    #[inline]
    pub(crate) fn is_basic(&self) -> bool {
        matches!(self.kind, Kind::Octal | Kind::Subtraction | Kind::Grundy)
    }

    pub(crate) fn is_nim(&self) -> bool {
        self.code().is_some_and(|code| code.prefix() == [0] && code.cycle() == [3])
    }

    /// Whether it is a subtraction game with an infinite set.
    pub(crate) fn subtracts_without_bound(&self) -> bool {
        let subtracts = |code: &Code| code.digits().all(|digit| digit == 0 || digit == 3);
        matches!(self.kind, Kind::Squares | Kind::Primes | Kind::AllBut)
            || self.code().is_some_and(subtracts)
    }

    /// Several heads in one row have the XOR of their Grundy values, but they are not a sum of
    /// games. So a coin game has only the values of normal play.
    pub(crate) fn is_of_coins(&self) -> bool {
        self.coins().is_some()
    }

    pub(crate) fn coins(&self) -> Option<Coins> {
        if let Kind::Coins(coins) = self.kind { Some(coins) } else { None }
    }

    /// Refuses a coin game.
    pub(crate) fn require_misere_play(&self) -> Result<(), Error> {
        if self.is_of_coins() { Err(no_misere_play(self)) } else { Ok(()) }
    }

    /// Refuses a game that is not [basic](Self::is_basic).
    pub(crate) fn require_quotient(&self) -> Result<(), Error> {
        self.require_misere_play()?;
        if self.is_basic() {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "quotients are found only for octal games, finite subtraction sets and Grundy's game, \
             not for {:.60}; `heaps` and `solve` give its misère values",
            self.to_string()
        )))
    }

    /// The numbers of counters that a move may take if it splits a heap, as far as the digits of its
    /// code go before they repeat.
    pub(crate) fn splitting_takes(&self) -> impl Iterator<Item = usize> {
        let digits = self.code().into_iter().flat_map(Code::digits).enumerate();
        let of_code = digits.filter_map(|(taken, digit)| (digit >= 4).then_some(taken));
        self.numbers.takes[2].iter().copied().chain(of_code)
    }

    /// The code of a hexadecimal or a repeating game.
    pub(crate) fn code(&self) -> Option<&Code> {
        self.numbers.code.as_ref()
    }

    /// The numbers, rising, that a move of an all-but game may not take.
    pub(crate) fn excluded(&self) -> &[usize] {
        &self.numbers.excluded
    }

    fn is_allowed(&self, taken: usize) -> bool {
        self.excluded().binary_search(&taken).is_err()
    }

    /// Calls `visit` with each option of a heap, once, until it breaks off. An option is given as
    /// the heaps that it has, in rising order; none of them is 0.
    #[inline]
    pub(crate) fn options<B>(
        &self,
        heap: usize,
        mut visit: impl FnMut(&[usize]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if !self.is_basic() {
            return self.other_options(heap, &mut visit);
        }
        self.moves(heap)
            .try_for_each(|(a, b)| visit(&[a, b][usize::from(a == 0) + usize::from(b == 0)..]))
    }

    /// The options in a game that is not basic. They are kept out of [`options`](Self::options), so
    /// that the loop of a basic game stays small enough to be inlined.
    fn other_options<B>(
        &self,
        heap: usize,
        visit: &mut dyn FnMut(&[usize]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let take = |taken: usize| visit(&[heap - taken][usize::from(taken == heap)..]);
        match self.kind {
            Kind::Squares => (1..=heap.isqrt()).map(|root| root * root).try_for_each(take),
            Kind::Primes => primes::takes(heap).try_for_each(take),
            Kind::AllBut => (1..=heap).filter(|&n| self.is_allowed(n)).try_for_each(take),
            Kind::Coins(coins) => coins.options(heap, visit),
            _ => self.code().map_or(Continue(()), |code| code.options(heap, visit)),
        }
    }

    /// Calls `visit` with each option of a heap, until it fails.
    #[inline]
    pub(crate) fn each_option<E>(
        &self,
        heap: usize,
        mut visit: impl FnMut(&[usize]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.try_options(heap, |left| visit(left).map(Continue)).map(drop)
    }

    /// As [`options`](Self::options), where `visit` may also fail.
    #[inline]
    pub(crate) fn try_options<E>(
        &self,
        heap: usize,
        mut visit: impl FnMut(&[usize]) -> Result<ControlFlow<()>, E>,
    ) -> Result<ControlFlow<()>, E> {
        let walk = self.options(heap, |left| match visit(left) {
            Ok(Continue(())) => Continue(()),
            end => Break(end),
        });
        walk.break_value().unwrap_or(Ok(Continue(())))
    }

    /// Whether [`options`](Self::options) gives these heaps, which are sorted and not 0.
    pub(crate) fn has_option(&self, heap: usize, left: &[usize]) -> bool {
        let taken = left.iter().try_fold(heap, |rest, &part| rest.checked_sub(part));
        match (self.kind, taken, left) {
            (Kind::Coins(coins), ..) => coins.has_option(heap, left),
            (Kind::Hexadecimal | Kind::Repeating, Some(taken), _) if left.len() <= 3 => {
                self.code().is_some_and(|code| code.digit(taken) >> left.len() & 1 == 1)
            }
            (Kind::Squares, Some(taken @ 1..), [] | [_]) => taken.isqrt().pow(2) == taken,
            (Kind::Primes, Some(taken), [] | [_]) => primes::may_take(taken),
            (Kind::AllBut, Some(taken @ 1..), [] | [_]) => self.is_allowed(taken),
            (Kind::Grundy, _, [a, b]) if a == b => false,
            (Kind::Octal | Kind::Subtraction | Kind::Grundy, Some(taken), _) if left.len() <= 2 => {
                self.takes(left.len()).contains(&taken)
            }
            _ => false,
        }
    }
}

/// The methods that only a [basic](Self::is_basic) game has.
impl HeapGame {
    /// The numbers of counters, rising, that a move may take if it leaves `heaps` heaps.
    #[inline]
    pub(crate) fn takes(&self, heaps: usize) -> &[usize] {
        assert!(self.is_basic(), "only a basic game has a list of what a move takes");
        &self.numbers.takes[heaps]
    }

    /// The most counters that a move takes.
    pub(crate) fn most_taken(&self) -> usize {
        (0..3).filter_map(|heaps| self.takes(heaps).last().copied()).max().unwrap_or(0)
    }

    /// The largest size of the smaller heap when `counters` are split into two heaps.
    pub(crate) fn largest_part(&self, counters: usize) -> usize {
        counters.saturating_sub((self.kind == Kind::Grundy).into()) / 2
    }

    /// The two heaps that each move leaves, where 0 is no heap.
    #[inline]
    pub(crate) fn moves(&self, heap: usize) -> impl Iterator<Item = (usize, usize)> {
        self.moves_within(heap, usize::MAX)
    }

    /// How many options a heap has.
    pub(crate) fn count_moves(&self, heap: usize) -> u128 {
        let splits =
            self.takes(2).iter().map(|&taken| self.largest_part(heap.saturating_sub(taken)));
        self.moves_within(heap, 0).count() as u128 + splits.map(|n| n as u128).sum::<u128>()
    }

    /// As [`moves`](Self::moves), without the splits whose smaller heap is above `most`.
    #[inline]
    pub(crate) fn moves_within(
        &self,
        heap: usize,
        most: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let none = self.takes(0).binary_search(&heap).ok().map(|_| (0, 0));
        let one =
            self.takes(1).iter().map_while(move |&taken| (taken < heap).then(|| (0, heap - taken)));
        let totals = self.takes(2).iter().map(move |&taken| heap.saturating_sub(taken));
        let two = totals.flat_map(move |total| {
            (1..=self.largest_part(total).min(most)).map(move |part| (part, total - part))
        });
        none.into_iter().chain(one).chain(two)
    }
}

/// The shortest code, or the name of a game that has none.
impl fmt::Display for HeapGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |k| (0..3).map(|bit| u8::from(self.takes(bit).contains(&k)) << bit).sum::<u8>();
        let listed = |f: &mut fmt::Formatter, name: &str, set: &[usize]| {
            let (mut text, mut digits) = (String::with_capacity(80) + name, itoa::Buffer::new());
            set.iter().for_each(|&member| text.extend(["-", digits.format(member)]));
            f.write_str(&text)
        };
        match self.kind {
            Kind::Grundy => f.write_str("grundy"),
            Kind::Subtraction => listed(f, "subtract", self.takes(1)),
            Kind::Hexadecimal | Kind::Repeating => self.code().map_or(Ok(()), |code| code.fmt(f)),
            Kind::Squares => f.write_str("subtract-squares"),
            Kind::Primes => f.write_str("subtract-primes"),
            Kind::AllBut => listed(f, "all-but", self.excluded()),
            Kind::Coins(coins) => coins.fmt(f),
            Kind::Octal => {
                write!(f, "{}.", digit(0))?;
                (1..=self.most_taken().max(1)).try_for_each(|k| write!(f, "{}", digit(k)))
            }
        }
    }
}
