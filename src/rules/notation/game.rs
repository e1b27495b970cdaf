//! The heap game that a code or a name stands for.

use super::cgsuite;
use super::code::{code, is_code};
use super::sized_names::{SIZED_NAMES, is_sized, sized_name};
use crate::rules::heap::{Coins, HeapGame, Kind};
use crate::rules::text::{ParseError, Span, characters, suggestion};

/// Each name with its code.
pub(crate) const GAME_NAMES: [(&str, &str); 8] = [
    ("kayles", "0.77"),
    ("dawsons-kayles", "0.07"),
    ("dawsons-chess", "0.137"),
    ("officers", "0.6"),
    ("treblecross", "0.007"),
    ("guiles", "0.15"),
    ("nim", "0.[3]"),
    ("laskers-nim", "4.[3]"),
];

/// The games `turn-K` that have a name.
pub(crate) const COIN_NAMES: [(&str, &str); 5] = [
    ("turning-turtles", "turn-2"),
    ("mock-turtles", "turn-3"),
    ("moebius", "turn-5"),
    ("mogul", "turn-7"),
    ("moidores", "turn-9"),
];

/// The names of the games on heaps that have no code.
const OTHER_NAMES: [&str; 3] = ["grundy", "subtract-squares", "subtract-primes"];

pub(super) fn game(text: Span) -> Result<HeapGame, ParseError> {
    let text = cgsuite::unqualified(text.trim());
    if let Some(called) = cgsuite::call(text, |member| subtracted(member, "subtract-")) {
        return called;
    }
    match text.chars.first() {
        None => Err(text.error("the game is missing")),
        Some(_) if is_sized(text) => Err(text.error(format!(
            "a position of {0:.60} has several sizes: use `solve {0:.60}:3x5`, or `boards {0:.60} --max 9x9`",
            sized_name(text).map_or_else(|| String::from_iter(text.chars), |(name, _)| name.into())
        ))),
        Some(_) if is_code(text) => code(text),
        Some(_) => named(text).unwrap_or_else(|| {
            let names = names().collect::<Vec<_>>().join(", ");
            let found = text.quoted() + &likely_game(text);
            Err(text.error(format!(
                "unknown game {found}: give an octal code such as 0.77, a code such as 0.3F or \
                 0.1[07], a game such as subtract-1-3-4, all-but-1-2-5 or turn-4, or one of \
                 {names}"
            )))
        }),
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    let with_codes = GAME_NAMES.iter().map(|&(name, _)| name);
    let of_coins =
        COIN_NAMES.iter().map(|&(name, _)| name).chain(Coins::NAMED.map(|(name, _)| name));
    with_codes.chain(OTHER_NAMES).chain(of_coins)
}

pub(super) fn is_treblecross(name: Span) -> bool {
    let letters = cgsuite::unqualified(name.trim()).chars.iter().filter(|c| c.is_alphabetic());
    letters.map(char::to_ascii_lowercase).eq("treblecross".chars())
}

pub(super) fn likely_game(text: Span) -> String {
    let names = names().chain(["subtract-1-3-4", "all-but-1-2-5", "turn-4"]);
    let names = names.chain(SIZED_NAMES.map(|(name, ..)| name));
    suggestion(&String::from_iter(text.chars), names)
}

/// The game that has this name; `None` if the text is no name of a game.
pub(super) fn named(text: Span) -> Option<Result<HeapGame, ParseError>> {
    let plain = |&c: &char| if c == ' ' || c == '_' { '-' } else { c.to_ascii_lowercase() };
    let name: String = text.chars.iter().map(plain).collect();
    // `DawsonsKayles`, as CGSuite has it, is `dawsons-kayles`.
    let letters = |name: &str| name.replace(['\'', '-'], "");
    let set = |prefix: &str| -> Result<Vec<_>, _> {
        text.skip(prefix.len()).split('-').map(|number| subtracted(number, prefix)).collect()
    };
    let word = letters(&name);
    let mut known = GAME_NAMES.iter().chain(&COIN_NAMES);
    if let Some((_, code)) = known.find(|(known, _)| letters(known) == word) {
        return Some(game(Span::new(&characters(code))));
    }
    if let Some(&(_, coins)) = Coins::NAMED.iter().find(|(known, _)| letters(known) == word) {
        return Some(Ok(HeapGame::of_coins(coins)));
    }
    Some(match word.as_str() {
        "grundy" | "grundysgame" => Ok(HeapGame::grundy()),
        "subtractsquares" | "subtractasquare" => Ok(HeapGame::of_kind(Kind::Squares)),
        "subtractprimes" | "subtractaprime" => Ok(HeapGame::of_kind(Kind::Primes)),
        _ if name.starts_with("subtract-within-") => text.fail(
            "subtract-within-N stands for many games, which only `heaps`, `period` and `quotient` take",
        ),
        _ if name.starts_with("subtract-") => set("subtract-").map(HeapGame::subtraction),
        _ if name.starts_with("all-but-") => set("all-but-").map(HeapGame::all_but),
        _ if name.starts_with("turn-") => turned(text.skip("turn-".len())),
        _ => return None,
    })
}

fn subtracted(text: Span, prefix: &str) -> Result<usize, ParseError> {
    let most = HeapGame::MAX_SUBTRACTED;
    match text.number("the number to subtract") {
        _ if text.chars.first() == Some(&'@') => Err(text.error(
            "only an argument of the command may name a file of numbers: write the set out here",
        )),
        Ok(taken) if (1..=most).contains(&taken) => Ok(taken as usize),
        Err(missing) if text.chars.is_empty() => Err(missing),
        _ => Err(text.error(format!(
            "the number to subtract must be from 1 to {most}, not {}{}; write a set as in {prefix}1-3-4",
            text.quoted(),
            suggestion(&String::from_iter(text.chars), ["squares", "primes"]),
        ))),
    }
}

fn turned(text: Span) -> Result<HeapGame, ParseError> {
    let most = HeapGame::MAX_TURNED;
    match u8::try_from(text.number("the most coins that a move turns")?) {
        Ok(coins) if (1..=most).contains(&coins) => Ok(HeapGame::of_coins(Coins::up_to(coins))),
        _ => text.fail(format!("in turn-K, K must be from 1 to {most}, not {}", text.quoted())),
    }
}
