//! Heap games as CGSuite's language writes them, such as `game.heap.TakeAndBreak("0.3F")`.

use super::code::{code, is_code};
use crate::rules::heap::{Coins, HeapGame, Spacing};
use crate::rules::text::{ParseError, Span};

/// What is left of the text after these letters, in either case.
fn after<'a>(text: Span<'a>, start: &str) -> Option<Span<'a>> {
    let letters = text.chars.get(..start.len())?.iter().map(char::to_ascii_lowercase);
    letters.eq(start.chars()).then(|| text.skip(start.len()).trim())
}

/// The text without the name of CGSuite's package before it.
pub(super) fn unqualified(text: Span) -> Span {
    after(text, "game.heap.").or_else(|| after(text, "game.strip.")).unwrap_or(text)
}

/// Whether the text ends with the name of a ruleset that takes arguments.
pub(super) fn ends_with_call(text: &[u8]) -> bool {
    ["takeandbreak", "subtraction", "spawning", "turning"].iter().any(|name| {
        text[text.len().saturating_sub(name.len())..].eq_ignore_ascii_case(name.as_bytes())
    })
}

/// The game and the size of a heap such as `game.heap.Kayles(5)`.
pub(super) fn heap(text: Span) -> Option<(Span, Span)> {
    let call = text.strip_suffix(')')?;
    let open = call.chars.iter().rposition(|&c| c == '(')?;
    let (game, size) = (call.take(open), call.skip(open + 1).trim());
    // After a code, `(3)` would be digits that repeat.
    (size.is_digits() && game.chars.first()?.is_alphabetic() && !is_code(game))
        .then_some((game, size))
}

/// The game, if the text calls one of CGSuite's rulesets. `member` reads a number of a subtraction
/// set.
pub(super) fn call(
    text: Span,
    member: impl Fn(Span) -> Result<usize, ParseError>,
) -> Option<Result<HeapGame, ParseError>> {
    let arguments = |name| after(after(text, name)?, "(")?.strip_suffix(')');
    let string = |name| after(arguments(name)?, "\"")?.strip_suffix('"');
    let subtraction = || {
        let (set, rest) = after(arguments("subtraction")?, "[")?.split_once(']')?;
        let game = match String::from_iter(rest.chars).replace(' ', "").as_str() {
            "" | ",allbut=>false" => HeapGame::subtraction,
            ",allbut=>true" => HeapGame::all_but,
            _ => return None,
        };
        Some(set.split(',').map(&member).collect::<Result<_, _>>().map(game))
    };
    let coins = || string("spawning").or_else(|| string("turning")).map(turning);
    string("takeandbreak").map(code).or_else(subtraction).or_else(coins)
}

fn turning(code: Span) -> Result<HeapGame, ParseError> {
    let most = HeapGame::MAX_TURNED;
    let is_built_in =
        |coins: &Coins| coins.name().is_some() || coins.turn_k().is_some_and(|k| k <= most);
    let coins = coins(&String::from_iter(code.chars).to_ascii_uppercase()).filter(is_built_in);
    coins.map(HeapGame::of_coins).ok_or_else(|| {
        code.error(format!(
            "of CGSuite's turning codes there are only 1-K (turn-K, for K up to {most}), 1+C (ruler), \
             2 (twins), 3 (triplets), 1+ (motley), 1-3C(5) (mock-turtle-fives), 3C(5) (triplet-fives), \
             1-5C (ruler-fives), 3E (turnips), 4SF (grunt) and 1+S (sym)"
        ))
    })
}

/// A code gives the number of coins as `3`, `1-3` or `1+`. Then `C(5)` puts them among five in a row,
/// `C` in a row, `E` at equal distances and `S` symmetrically, and `F` asks for the first coin.
fn coins(code: &str) -> Option<Coins> {
    let number = |digits: &str| {
        let is_plain = digits.bytes().all(|digit| digit.is_ascii_digit());
        digits.parse::<u8>().ok().filter(|&number| is_plain && number > 0)
    };
    let (count, marks) = code.split_at(code.find(char::is_alphabetic).unwrap_or(code.len()));
    let (least, most) = match (count.strip_suffix('+'), count.split_once('-')) {
        (Some(least), _) => (number(least)?, None),
        (_, Some((least, most))) => (number(least)?, Some(number(most)?)),
        _ => (number(count)?, number(count)),
    };
    let (span, marks) = match marks.split_once("C(") {
        Some((before, rest)) => {
            let (span, after) = rest.split_once(')')?;
            (Some(number(span)?), [before, after].concat())
        }
        None => (None, marks.to_owned()),
    };
    let spacing = match marks.as_str() {
        "" => Spacing::Free,
        "C" => Spacing::InARow,
        "E" => Spacing::Equal,
        "S" => Spacing::Symmetric,
        "SF" | "FS" => Spacing::SymmetricFromFirst,
        _ => return None,
    };
    // The span of coins in a row only bounds their number.
    let most = most.into_iter().chain(span).min();
    Some(Coins { spacing, span: span.filter(|_| spacing != Spacing::InARow), least, most })
}
