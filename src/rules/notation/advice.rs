//! What to tell the writer of a term that has two likely readings, or none.

use super::game;
use crate::rules::boards::Board;
use crate::rules::sprouts::strings::{self, is_numeral};
use crate::rules::text::{ParseError, Span};

/// The refusal of a term such as `21` or `0.12`, with the way to write each of its readings.
pub(super) fn numeral(term: Span, is_string: bool) -> Option<ParseError> {
    let text = Some(String::from_iter(term.chars)).filter(|text| is_numeral(text))?;
    let found = term.quoted();
    let cause = match text.split_once('.').unwrap_or((&text, "")) {
        ("0" | "4", digits) if !digits.is_empty() && !is_string => return None,
        ("0", digits) if !digits.is_empty() => format!(
            "{found} may be a game or a Sprouts string: write {text:.40}:n for a heap of n in that \
             game, or {text:.40}! for the string"
        ),
        (n, _) => {
            let string = format!("; the Sprouts string is {text:.40}!");
            format!(
                "{found} does not say its game: write *{n:.40} for the nim heap, T{n:.40} for the \
                 strip or S{n:.40} for the start of Sprouts{}",
                if is_string { &string } else { "" }
            )
        }
    };
    Some(term.error(cause))
}

/// The refusal of `treblecross:n`, where n may count squares or counters.
pub(super) fn treblecross(term: Span, size: u64) -> ParseError {
    term.error(format!(
        "a Treblecross board of n squares is the heap n + 2 of 0.007: write 0.007:{} for a board \
         of {size} squares, or 0.007:{size} for the heap",
        u128::from(size) + 2
    ))
}

/// Refuses a term in braces such as the `0|0` of `{0|0}`, which is Conway's notation for \*1.
pub(crate) fn refuse_partizan(term: &str) -> Result<(), ParseError> {
    let is_value =
        |side: &str| side.trim().trim_start_matches(['*', '-']).chars().all(|c| c.is_ascii_digit());
    match term.split_once('|') {
        Some((left, right)) if is_value(left) && is_value(right) => Err(ParseError::at(
            left.chars().count() + 1,
            "both players have the same options here, so list them once and without `|`, as in \
             {*0, *1}; a Sprouts string of digits ends in `!`, as 1|1! does",
        )),
        _ => Ok(()),
    }
}

/// What is wrong with a term that is no Sprouts string, if it looks like something else.
pub(super) fn likelier_error(term: Span) -> Option<ParseError> {
    let found = term.quoted();
    let looks_like_code = term.split_once('.').is_some_and(|(whole, fraction)| {
        let is_of_code = |c: &char| c.is_ascii_hexdigit() || "[]".contains(*c);
        let has_other_digit = fraction.chars.iter().any(|c| ('3'..='9').contains(c) || *c == '[');
        matches!(whole.chars, [] | ['0' | '4'])
            && (fraction.is_digits() || has_other_digit && fraction.chars.iter().all(is_of_code))
    });
    let game = game::game(term);
    if looks_like_code || game::named(term).is_some() || game.is_ok() && !term.is_digits() {
        let no_size = format!("{found} is a game: add the size of the heap, as in `0.77:5`");
        return Some(game.err().unwrap_or_else(|| term.error(no_size)));
    }
    if let Some(error) = unnamed_board(term).or_else(|| multiple(term)) {
        return Some(error);
    }
    let is_word = term.chars.iter().all(|&c| c.is_alphanumeric() || c == '-' || c == '_');
    let has_marks = term.chars.iter().any(|c| "|}".contains(*c)) && !term.chars.contains(&'"');
    let is_symbol = |&c: &char| strings::is_spot(c) || !is_word && "3456789mnZ().*]! ".contains(c);
    (!has_marks && !term.chars.iter().all(is_symbol)).then(|| {
        term.error(format!(
            "unknown name {found}{}: a component is *n, Tn, GAME:n, Sn, An, xLy, xPy, a Sprouts string, aces:BOARD, cram:BOARD, wythoff:AxB, take/MOVES:AxB, tartan/A/B:RxC, {{…}} or @name",
            game::likely_game(term)
        ))
    })
}

/// The error for rows or a size without the name of their game.
fn unnamed_board(term: Span) -> Option<ParseError> {
    let text = String::from_iter(term.chars);
    let is_made_of = |symbols: &str| text.chars().all(|c| symbols.contains(c.to_ascii_uppercase()));
    let rows = text.split([' ', '/', '|']).filter(|row| !row.is_empty());
    let rows = rows.collect::<Vec<_>>().join("/");
    let way = if Board::sides(term).is_ok() {
        format!("aces:{text:.40}, cram:{text:.40} or wythoff:{text:.40}")
    } else if is_made_of("JQKA./ ") && !is_made_of("./ ") {
        format!("aces:{rows:.60}")
    } else if is_made_of("X./| ") && !is_made_of("./| ") {
        format!("cram:{rows:.60}")
    } else if text.contains('/') {
        "aces:AAK/Q.A or cram:xx./xxx".into()
    } else {
        return None;
    };
    Some(term.error(format!("a board needs the name of its game, as in {way}")))
}

/// The error for a multiple such as `2*T3` or `2*3`. Only `0*n` is Sprouts.
fn multiple(term: Span) -> Option<ParseError> {
    let (count, _) = term.split_once('*').or_else(|| term.split_once('×'))?;
    (count.trim().is_digits() && count.trim().chars != ['0'])
        .then(|| term.error("a component has no factor: write out each copy, as in T3+T3 or *2+*2"))
}
