//! Heap games: octal codes and names.

use super::ParseError;
use super::text::{Span, characters};
use crate::rules::octal::Octal;

/// Each name with its code.
pub(crate) const GAME_NAMES: [(&str, &str); 6] = [
    ("kayles", "0.77"),
    ("dawsons-kayles", "0.07"),
    ("dawsons-chess", "0.137"),
    ("officers", "0.6"),
    ("treblecross", "0.007"),
    ("guiles", "0.15"),
];

pub(crate) fn parse_game(text: &str) -> Result<Octal, ParseError> {
    game(Span::new(&characters(text)))
}

pub(super) fn game(text: Span) -> Result<Octal, ParseError> {
    let text = text.trim();
    match text.chars.first() {
        None => Err(text.error("the game is missing")),
        Some('0'..='9' | '.') => code(text),
        Some(_) => named(text).ok_or_else(|| {
            let names = GAME_NAMES.map(|(name, _)| name).join(", ");
            let found = text.quoted();
            text.error(format!(
                "unknown game {found}: give an octal code such as 0.77, or one of {names}"
            ))
        }),
    }
}

pub(super) fn named(text: Span) -> Option<Octal> {
    let plain = |&c: &char| if c == ' ' || c == '_' { '-' } else { c.to_ascii_lowercase() };
    let name: String = text.chars.iter().filter(|&&c| c != '\'').map(plain).collect();
    let (_, code) = GAME_NAMES.iter().find(|(known, _)| *known == name)?;
    parse_game(code).ok()
}

fn code(text: Span) -> Result<Octal, ParseError> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, text.skip(text.chars.len())));
    let mut digits = match whole.chars {
        [] | ['0'] if !fraction.chars.is_empty() => vec![0],
        ['4'] => vec![4],
        _ => return Err(text.error("an octal code is `0.` or `4.` and then digits, such as 0.77")),
    };
    for (place, &digit) in fraction.chars.iter().enumerate() {
        let here = fraction.skip(place).take(1);
        match digit.to_digit(8) {
            None => {
                return Err(here.error(format!("{} is not an octal digit (0 to 7)", here.quoted())));
            }
            Some(digit) if place < Octal::MAX_DIGITS => digits.push(digit as u8),
            Some(0) => {}
            Some(_) => {
                return Err(here.error(format!("a code has at most {} digits", Octal::MAX_DIGITS)));
            }
        }
    }
    Ok(Octal::new(&digits))
}
