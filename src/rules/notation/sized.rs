//! Vector games and tartan games, whose positions are a name and some sizes, as in `maharaja:3x5`.

use std::cell::RefCell;

use super::game::game;
use super::sized_names::sized_name;
use crate::rules::tartan::Tartan;
use crate::rules::text::{ParseError, Span, characters};
use crate::rules::vector::{MAX_HEAPS, Move, VectorGame};
use crate::rules::{Position, Rules};

const MAX_MOVES: usize = 1_000;
/// The most that a move takes from a heap, or adds to it.
const MAX_TAKEN: u64 = 1_000_000;

impl Rules {
    /// The vector game or tartan game that the text names; `None` if it is not meant as one.
    pub(crate) fn of_sizes(name: &str) -> Option<Result<Self, ParseError>> {
        rules(Span::new(&characters(name)))
    }

    /// The position of a vector game or a tartan game that has these sizes.
    pub(crate) fn position_of_sizes(&self, sizes: &[u64]) -> Position {
        let is_empty = if self.tartan().is_some() {
            sizes.contains(&0)
        } else {
            sizes.iter().all(|&n| n == 0)
        };
        if is_empty { Position::default() } else { self.position(sizes) }
    }

    /// How many sizes a position of a vector game or a tartan game has.
    pub(crate) fn dimensions(&self) -> usize {
        self.vector().map_or(2, |game| game.heaps)
    }

    /// Refuses sizes that no position of the game has, in words.
    pub(crate) fn check_sizes(&self, sizes: &[u64]) -> Result<(), String> {
        if sizes.len() != self.dimensions() {
            let example = ["3", "5", "2", "4"][..self.dimensions()].join("x");
            let what = match self.vector() {
                Some(game) => format!("{} heaps", ["two", "three", "four"][game.heaps - 2]),
                None => "row and the column".into(),
            };
            Err(format!("give the {what}, as in {:.60}{example}", self.prefix()))
        } else if self.vector().is_some_and(|game| !game.admits(sizes)) {
            Err(format!("where a move adds, the heaps may have at most {} in all", u64::MAX))
        } else {
            Ok(())
        }
    }
}

/// The game and the sizes of a term; `None` unless it begins with the name of such a game.
pub(super) fn sized(term: Span) -> Option<Result<(Rules, Vec<u64>), ParseError>> {
    let (name, text) = term.split_or_end(':');
    Some(rules(name)?.and_then(|rules| {
        let names = match rules.vector() {
            Some(_) => &["the first heap", "the second heap", "the third heap", "a heap"][..],
            None => &["the row", "the column"],
        };
        let texts: Vec<_> = text.split_times().take(MAX_HEAPS + 1).collect();
        rules.check_sizes(&vec![0; texts.len()]).map_err(|cause| text.error(cause))?;
        let sizes = texts.iter().zip(names).map(|(size, name)| size.number(name));
        let sizes = sizes.collect::<Result<Vec<_>, _>>()?;
        rules.check_sizes(&sizes).map_err(|cause| text.error(cause))?;
        Ok((rules, sizes))
    }))
}

/// The positions of a list are mostly of one game, so each thread keeps the last that it has read.
fn rules(name: Span) -> Option<Result<Rules, ParseError>> {
    thread_local!(static LAST: RefCell<Option<(Vec<char>, Rules)>> = const { RefCell::new(None) });
    let name = name.trim();
    let last =
        LAST.with_borrow(|last| Some(last.as_ref().filter(|last| last.0 == name.chars)?.1.clone()));
    if let Some(rules) = last {
        return Some(Ok(rules));
    }
    let found = match sized_name(name) {
        Some((name, definition)) => defined(Span::new(&characters(definition)), Some(name))?,
        None => defined(name, None)?,
    };
    Some(found.inspect(|rules| LAST.set(Some((name.chars.into(), rules.clone())))))
}

/// A game without a `name` is spelled with its parts in the order in which they were given.
fn defined(text: Span, name: Option<&str>) -> Option<Result<Rules, ParseError>> {
    let (word, parts) = text.split_once('/')?;
    let is = |known: &str| word.trim().chars.iter().map(char::to_ascii_lowercase).eq(known.chars());
    let prefix = |spelled: String| format!("{}:", name.unwrap_or(&spelled));
    if is("take") {
        Some(moves(parts).map(|(heaps, moves)| {
            let spelled: Vec<_> = moves.iter().map(|step| step.spell(heaps)).collect();
            let prefix = prefix(format!("take/{}", spelled.join("/")));
            Rules::of_vector(VectorGame::new(heaps, moves), prefix)
        }))
    } else if is("tartan") {
        Some(coin_games(parts).map(|(tartan, spelled)| Rules::of_tartan(tartan, prefix(spelled))))
    } else {
        None
    }
}

fn coin_games(text: Span) -> Result<(Tartan, String), ParseError> {
    let [rows, columns] = text.split('/').take(3).collect::<Vec<_>>()[..] else {
        return text.fail("a tartan is of two coin games, as in tartan/turnips/grunt");
    };
    let coins = |text: Span| match game(text)? {
        game if game.is_of_coins() => Ok(game),
        _ => text.fail(format!("a tartan is of two coin games, and {} is none", text.quoted())),
    };
    let games = [coins(rows)?, coins(columns)?];
    let spelled = [(rows, &games[0]), (columns, &games[1])].map(|(text, game)| {
        let typed = String::from_iter(text.chars);
        let is_plain = typed.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        if is_plain { typed } else { game.to_string() }
    });
    Ok((Tartan(games), format!("tartan/{}", spelled.join("/"))))
}

/// The number of heaps, and the moves.
fn moves(text: Span) -> Result<(usize, Vec<Move>), ParseError> {
    let (mut heaps, mut moves) = (None, Vec::new());
    for text in text.split('/') {
        let (count, found) = (text.split_times().count(), text.quoted());
        let first = *heaps.get_or_insert(count);
        if moves.len() == MAX_MOVES {
            return text.fail(format!("a vector game may have at most {MAX_MOVES} moves"));
        } else if text.chars.is_empty() {
            return text.fail("a move is missing here; write them as in take/nx0/0xn/1x2");
        } else if !(2..=MAX_HEAPS).contains(&count) {
            let cause =
                format!("a move is of 2 to {MAX_HEAPS} heaps, as 1x2 is, and {found} is not");
            return text.fail(cause);
        } else if count != first {
            return text
                .fail(format!("{found} is of {count} heaps, and the first move of {first}"));
        }
        moves.push(one_move(text)?);
    }
    Ok((heaps.unwrap_or_default(), moves))
}

fn one_move(text: Span) -> Result<Move, ParseError> {
    let has_multiples = text.chars.iter().any(|c| c.eq_ignore_ascii_case(&'n'));
    let mut takes = [0; MAX_HEAPS];
    for (take, text) in takes.iter_mut().zip(text.split_times()) {
        let adds = text.chars.first() == Some(&'-');
        let amount = text.skip(adds.into());
        let factor = amount.strip_suffix('n').or_else(|| amount.strip_suffix('N'));
        let amount = match factor {
            Some(factor) if factor.chars.is_empty() => 1,
            _ => factor.unwrap_or(amount).number("what a move takes or adds")?,
        };
        if amount > MAX_TAKEN {
            return text.fail(format!("a move may take or add at most {MAX_TAKEN}"));
        } else if has_multiples && factor.is_none() && amount > 0 {
            return text.fail("in a move with n, every number but 0 has the n, as in nx2n");
        }
        *take = if adds { -amount.cast_signed() } else { amount.cast_signed() };
    }
    if takes.iter().sum::<i64>() <= 0 {
        let found = text.quoted();
        return text.fail(format!("the move {found} does not lower the total of the heaps"));
    }
    Ok(Move { takes, has_multiples })
}
