//! The spellings of a genus and of nim-values.

use crate::rules::text::characters;
use crate::value::{Exponents, Genus, NimValues, Nimber, ShortGenus};

/// The base and the exponent of `4^146`, `4^{146}` or `4¹⁴⁶`.
fn power(text: &str) -> Option<(u64, String)> {
    const RAISED: [char; 12] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹', '⁽', '⁾'];
    let text: String = characters(text).into_iter().filter(|c| !" {}$".contains(*c)).collect();
    let (base, raised) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let lowered = |c| match RAISED.iter().position(|&raised| raised == c) {
        Some(at) => Some(char::from(b"0123456789()"[at])),
        None => (c == ',').then_some(c),
    };
    let exponent = match raised.strip_prefix('^') {
        Some("") => return None,
        Some(plain) => plain.into(),
        None if raised.starts_with(',') => return None,
        None => raised.chars().map(lowered).collect::<Option<_>>()?,
    };
    Some((base.parse().ok()?, exponent))
}

pub(crate) fn nim_values(text: &str) -> Option<NimValues> {
    let (grundy, exponent) = power(text)?;
    Some(NimValues { grundy, misere_grundy: exponent.trim_matches(['(', ')']).parse().ok()? })
}

/// No exponent stands for a nim heap, and a single one for a tame or a restive game. Dots after the
/// exponents say what holds anyway: that the last two go on in turn.
pub(crate) fn short_genus(text: &str) -> Option<ShortGenus> {
    const DOTS: [&str; 6] = [r"\ldots", r"\cdots", r"\dots", "…", "⋯", "..."];
    let plain = String::from_iter(characters(text));
    let undotted = DOTS.iter().fold(plain, |text, dots| text.replace(dots, "\0"));
    let mut parts = undotted.splitn(2, '\0');
    let (text, after) = (parts.next()?, parts.next());
    let (grundy, exponents) = power(text)?;
    let list = exponent_list(&exponents)?;
    if after.is_some_and(|after| list.len() < 2 || !after.chars().all(|c| " .}$".contains(c))) {
        return None;
    }
    Some(match list[..] {
        [] => ShortGenus::NimHeap(grundy),
        [misere_grundy] => ShortGenus::NimValues(NimValues { grundy, misere_grundy }),
        _ => {
            let exponents = Exponents::new(list.into_iter().map(Nimber).collect());
            ShortGenus::Genus(Genus { grundy, exponents })
        }
    })
}

/// In full, or in the shorthand of *Winning Ways* and CGSuite.
pub(crate) fn genus(text: &str) -> Option<Genus> {
    let values = match short_genus(text)? {
        ShortGenus::Genus(genus) => return Some(genus),
        ShortGenus::NimHeap(size) => NimValues::of_nim_heap(size),
        ShortGenus::NimValues(values) => values,
    };
    let exponents = match (values.grundy, values.misere_grundy) {
        // A restive game with the exponent 2 or 3 goes on as a nim heap of that size does.
        (0 | 1, small @ (2 | 3)) => Exponents::new(vec![Nimber(small), Nimber(small ^ 2)]),
        // With a larger exponent it goes on as a tame game does.
        _ => Exponents::of_tame(values),
    };
    Some(Genus { grundy: values.grundy, exponents })
}

/// `8(10)`, or as CGSuite writes it `(8,10)`.
fn exponent_list(text: &str) -> Option<Vec<u64>> {
    if text.contains(',') {
        let inner = text.strip_prefix('(').map_or(Some(text), |rest| rest.strip_suffix(')'))?;
        return inner.split_terminator(',').map(|digits| digits.parse().ok()).collect();
    }
    let (mut list, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let digits;
        (digits, rest) =
            rest.strip_prefix('(').map_or(rest.split_at_checked(1), |long| long.split_once(')'))?;
        list.push(digits.parse().ok()?);
    }
    Some(list)
}
