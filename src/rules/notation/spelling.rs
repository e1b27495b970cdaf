//! Positions to text, in the names that people use.

use std::fmt::{self, Write};
use std::ops::ControlFlow::Continue;

use crate::rules::heap::HeapGame;
use crate::rules::sprouts::strings::land_string;
use crate::rules::sprouts::{Family, MAX_SPOTS, key};
use crate::rules::{Component, Kept, Position, Rules, Scratch};
use crate::runtime::error::Error;
use crate::runtime::machine::deeper;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    /// As `Exact`, but the text of a game graph's position has no escapes. This is what `Display`
    /// writes.
    Shown,
    Exact,
    /// As `Exact`, but a numeral has no `!`. The ids of ruleset files are digests of this text.
    Unmarked,
    Literal,
}

/// Text that parses to the same game, unless a [`GameGraph`](crate::GameGraph) has a part in it.
/// Empty components are left out.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&spell(&self.components, Spelling::Shown))
    }
}

/// Text by which to tell components apart. It is not for a parser.
pub(crate) fn spell_component(component: &Component) -> String {
    let mut text = String::new();
    write(component, Spelling::Unmarked, &mut text);
    text
}

/// Text that always parses to the same game.
pub(crate) fn spell_exactly(sum: &[Component]) -> String {
    spell(sum, Spelling::Exact)
}

/// Text with each Sprouts land as its string, letter for letter, and never as a name such as `S4`.
pub(crate) fn spell_literally(sum: &[Component]) -> String {
    spell(sum, Spelling::Literal)
}

fn spell(sum: &[Component], style: Spelling) -> String {
    let mut text = String::new();
    write_sum(sum, style, &mut text);
    text
}

/// A sum of built-in components, in text that no one takes for a name of a ruleset file.
pub(crate) fn spell_unlike_a_name(sum: &[Component]) -> String {
    let terms = sum.iter().map(|component| match component {
        Component::Nim(size) => format!("nim:{size}"),
        Component::Heap(game, size) if *game == HeapGame::kayles() => format!("kayles:{size}"),
        Component::Keyed(rules, land) if rules == Rules::sprouts() => rules.spell(land) + "!",
        _ => spell_component(component),
    });
    terms.reduce(|sum, term| sum + "+" + &term).unwrap_or_else(|| "nim:0".into())
}

fn write_sum(sum: &[Component], style: Spelling, text: &mut String) {
    let start = text.len();
    for part in sum.iter().filter(|part| !part.is_empty()) {
        text.push_str(if text.len() > start { "+" } else { "" });
        write(part, style, text);
    }
    text.push_str(if text.len() > start { "" } else { "*0" });
}

fn write(component: &Component, style: Spelling, text: &mut String) {
    match component {
        Component::Nim(size) => _ = write!(text, "*{size}"),
        Component::Heap(game, size) if *game == HeapGame::kayles() => _ = write!(text, "T{size}"),
        Component::Heap(game, size) => _ = write!(text, "{game}:{size}"),
        Component::Keyed(rules, land) if rules == Rules::sprouts() => {
            // A named land is at most two moves, and so two lives, from its start.
            let spots = key::lives(land).div_ceil(3).min(MAX_SPOTS) as u8;
            let families = Family::ALL.into_iter().filter(|_| style != Spelling::Literal);
            let mut names = families.flat_map(|family| family.members(spots));
            let name = names.find(|name| name.position().components == [component.clone()]);
            text.push_str(&match (name, style) {
                (Some(name), _) => name.to_string(),
                (None, Spelling::Shown | Spelling::Exact) => land_string(land),
                (None, Spelling::Unmarked | Spelling::Literal) => rules.spell(land),
            });
        }
        Component::Keyed(rules, key) if rules.is_in_braces(key) => {
            text.push('{');
            let start = text.len();
            _ = component.options(&mut Scratch::default(), |option| {
                text.push_str(if text.len() > start { "," } else { "" });
                deeper(|| write_sum(&option, style, text));
                Ok::<_, Error>(Continue(()))
            });
            // After a full stop the brace would be read as a part of a Sprouts string.
            text.push_str(if text.ends_with('.') { " }" } else { "}" });
        }
        Component::Keyed(rules, key)
            if rules.prefix() == "@"
                || rules.shape_game().is_some()
                || style == Spelling::Shown && rules.kept() == Kept::InCertificates =>
        {
            _ = write!(text, "{}{}", rules.prefix(), rules.spell(key));
        }
        Component::Keyed(rules, key) => {
            _ = write!(text, "{}{}", rules.prefix(), escaped(&rules.spell(key), "+,{}#."));
        }
    }
}

/// Writes `%` and the code of each byte for `%`, for blanks and for the `marks`. A full stop is a
/// mark only at the end, where it would hide a closing brace.
pub(crate) fn escaped(text: &str, marks: &str) -> String {
    let mut written = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_mark = marks.contains(c) && (c != '.' || at + 1 == text.len());
        if is_mark || c == '%' || c.is_control() || crate::rules::text::is_blank(c) {
            c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(written, "%{byte:02X}"));
        } else {
            written.push(c);
        }
    }
    written
}

pub(crate) fn unescaped(text: &str) -> std::borrow::Cow<'_, str> {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy()
}
