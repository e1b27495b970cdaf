//! The vector games and tartan games that have a name.

use crate::rules::text::Span;

/// Each name with its definition, and its title.
pub(crate) const SIZED_NAMES: [(&str, &str, &str); 6] = [
    ("wythoff", "take/nx0/0xn/nxn", "Wythoff's game"),
    ("maharaja", "take/nx0/0xn/nxn/1x2/2x1", "Maharaja Nim"),
    ("white-knight", "take/2x1/2x-1/1x2/-1x2", "the White Knight"),
    ("rugs", "tartan/ruler/ruler", "Rugs"),
    ("turning-corners", "tartan/twins/twins", "Turning Corners"),
    ("nim-product", "tartan/turning-turtles/turning-turtles", "nim-multiplication"),
];

/// The name that the text has, or its title, and the definition.
pub(super) fn sized_name(text: Span) -> Option<(&'static str, &'static str)> {
    fn letters(text: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
        text.filter(|&c| !" -_'".contains(c)).map(|c| c.to_ascii_lowercase())
    }
    let is = |known: &str| letters(text.chars.iter().copied()).eq(letters(known.chars()));
    let found = SIZED_NAMES.into_iter().find(|(name, _, title)| is(name) || is(title));
    found.map(|(name, definition, _)| (name, definition))
}

/// Whether the text is meant as a vector game or a tartan game.
pub(super) fn is_sized(text: Span) -> bool {
    let starts = |word: &str| {
        text.chars.iter().take(word.len()).map(char::to_ascii_lowercase).eq(word.chars())
    };
    starts("take/") || starts("tartan/") || sized_name(text).is_some()
}
