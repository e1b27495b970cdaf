//! The components of the built-in rulesets: heaps, boards, Sprouts names and Sprouts strings.

use super::author::Author;
use super::braces::terms;
use super::sized::sized;
use super::{advice, cgsuite, game};
use crate::rules::boards::{Board, BoardGame};
use crate::rules::heap::HeapGame;
use crate::rules::sprouts::{Land, Name, strings};
use crate::rules::text::{ParseError, Span, characters};
use crate::rules::{Component, Position};

/// Adds the components of one term of a sum.
pub(crate) fn built_in(
    term: &str,
    author: Author,
    components: &mut Vec<Component>,
) -> Result<(), ParseError> {
    let chars = characters(term);
    let term = Span::new(&chars).trim();
    add(term, author, components).map_err(|error| unjoined(term).unwrap_or(error))
}

fn add(term: Span, author: Author, components: &mut Vec<Component>) -> Result<(), ParseError> {
    if let Some(board) = board(term) {
        let board = board?;
        if author != Author::Nimtab {
            board.require_a_cell().map_err(|cause| term.error(cause))?;
        }
        components.extend(Position::of_board(&board).components);
    } else if let Some(at) = term.chars.iter().position(|&c| c == '#') {
        let cause = "`#` is not part of a position; in a file, leave a space before a comment";
        return term.skip(at).fail(cause);
    } else if let Some(found) = sized(term) {
        let (rules, sizes) = found?;
        components.extend(rules.position_of_sizes(&sizes).components);
    } else if let Some(heap) = heap(term, author)? {
        components.push(heap);
    } else {
        let lands = lands(term, author)?;
        components.extend(lands.iter().flat_map(|land| Position::of_land(land).components));
    }
    Ok(())
}

/// The error for a term that starts with two components, with no `+` between them.
fn unjoined(term: Span) -> Option<ParseError> {
    let is_gap = |c: &char| " ,;".contains(*c);
    let gap = term.chars.iter().position(is_gap)?;
    let rest = term.skip(gap + term.chars[gap..].iter().position(|c| !is_gap(c))?);
    let (first, second) =
        (term.take(gap), rest.take(rest.chars.iter().take_while(|c| !is_gap(c)).count()));
    // In `T1,000` and `T1 000` the digits go on.
    let are_components = !second.is_digits()
        && [first, second].iter().all(|&word| add(word, Author::Person, &mut Vec::new()).is_ok());
    are_components.then(|| {
        term.skip(gap).error(format!(
            "join components with `+`, as in {}+{}, or give each position by itself",
            first.quoted().trim_end_matches('`'),
            second.quoted().trim_start_matches('`')
        ))
    })
}

/// The board that the term spells; `None` unless it begins with the name of a board game.
pub(super) fn board(term: Span) -> Option<Result<Board, ParseError>> {
    let (name, text) = term.split_or_end(':');
    let name = name.trim().chars.iter().map(char::to_ascii_lowercase);
    let game = BoardGame::ALL.into_iter().find(|game| name.clone().eq(game.name().chars()))?;
    Some(Board::parse(game, text))
}

/// The boards among the terms of a position, as they are written there.
pub(crate) fn typed_boards(position: &str) -> Vec<Board> {
    terms(position).filter_map(|term| board(Span::new(&characters(term)))?.ok()).collect()
}

/// The heap that `term` names, unless it is to be read as Sprouts.
fn heap(term: Span, author: Author) -> Result<Option<Component>, ParseError> {
    let called = || cgsuite::heap(term).filter(|&(name, _)| game::game(name).is_ok());
    if let Some((name, size)) = term.split_once(':').or_else(called) {
        let (game, size) = (game::game(name)?, size.number("the size of the heap")?);
        if author != Author::Nimtab && game::is_treblecross(name) {
            return Err(advice::treblecross(term, size));
        }
        return Ok(Some(Component::heap(&game, size)));
    }
    Ok(match term.chars {
        [] => return Err(term.error("a component is missing here; the empty game is `*0`")),
        ['*'] => return Err(term.skip(1).error("the size of the nim heap is missing: star is *1")),
        ['*', ..] => Some(Component::Nim(term.skip(1).number("the size of the nim heap")?)),
        // A Sprouts string that starts with the letter T has a second T.
        ['T' | 't', rest @ ..]
            if !rest.contains(&'T') && !rest.first().is_some_and(|c| c.is_alphabetic()) =>
        {
            let length = term.skip(1).number("the length of the strip")?;
            Some(Component::Heap(HeapGame::kayles(), length))
        }
        _ => None,
    })
}

fn lands(term: Span, author: Author) -> Result<Vec<Land>, ParseError> {
    if let Some(name) = name(term)? {
        return Ok(vec![name.land()]);
    }
    let advised = || advice::numeral(term, false).or_else(|| advice::likelier_error(term));
    let lands = strings::parse(term).map_err(|error| advised().unwrap_or(error))?;
    let refusal = (author == Author::Person).then(|| advice::numeral(term, true));
    refusal.flatten().map_or(Ok(lands), Err)
}

pub(super) fn name(term: Span) -> Result<Option<Name>, ParseError> {
    let Some(at) = term.chars.iter().position(|c| !c.is_ascii_digit()) else { return Ok(None) };
    let (before, after) = (term.take(at), term.skip(at + 1));
    let negative = after.chars.first() == Some(&'-') && after.skip(1).is_digits();
    if !after.is_digits() && !negative {
        return Ok(None);
    }
    let count = |text: Span| text.number("the number of spots");
    let within_limit = |spots| strings::within_limit(spots, term);
    Ok(match (term.chars[at].to_ascii_uppercase(), at) {
        ('S', 0) => Some(Name::S(within_limit(count(after)?)?)),
        ('A', 0) if count(after)? < 2 => {
            return Err(after.error("An joins two of n spots, so n is at least 2"));
        }
        ('A', 0) => Some(Name::A(within_limit(count(after)?)?)),
        (family @ ('L' | 'P'), 1..) => {
            let (x, y) = (within_limit(count(before)?)?, within_limit(count(after)?)?);
            within_limit(u64::from(x + y + 1))?;
            Some(if family == 'L' { Name::L(x, y) } else { Name::P(x, y) })
        }
        _ => None,
    })
}
