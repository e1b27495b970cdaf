//! A stretch of the user's text that remembers its place, and the error that points at it.

use crate::runtime::error::Error;

/// Why a text is not a position or a game, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {cause}")]
pub struct ParseError {
    column: usize,
    cause: String,
}

/// Why a file cannot be read, and where.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) cause: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl From<Fault> for Error {
    fn from(Fault { cause, line, column }: Fault) -> Self {
        Self::Unreadable { line, column, cause }
    }
}

impl ParseError {
    pub(crate) fn at(column: usize, cause: impl Into<String>) -> Self {
        Self { column, cause: cause.into() }
    }

    /// The same fault, in a text with `characters` more before it.
    pub(crate) fn shifted(self, characters: usize) -> Self {
        Self { column: self.column + characters, ..self }
    }

    /// The place of the fault, in characters from 1.
    #[must_use]
    pub fn column(&self) -> usize {
        self.column
    }

    /// The fault, in words.
    #[must_use]
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// The characters of `text`, with typographic forms replaced by their ASCII meaning.
pub(crate) fn characters(text: &str) -> Vec<char> {
    let plain = |c: char| match c {
        '₀'..='₉' => char::from(b'0' + (c as u32 - '₀' as u32) as u8),
        '∗' | '⁎' | '＊' => '*',
        '·' | '⋅' | '∙' | '•' => '.',
        '’' => '\'',
        '−' | '–' | '‐' | '‑' => '-',
        '\u{200b}' | '\u{feff}' => ' ',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    text.chars().map(plain).collect()
}

#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub(crate) chars: &'a [char],
    /// The column of the first character, counted from 1.
    column: usize,
}

impl<'a> Span<'a> {
    pub(crate) fn new(chars: &'a [char]) -> Self {
        Self { chars, column: 1 }
    }

    pub(crate) fn skip(self, count: usize) -> Self {
        Self { chars: &self.chars[count..], column: self.column + count }
    }

    pub(crate) fn take(self, count: usize) -> Self {
        Self { chars: &self.chars[..count], ..self }
    }

    pub(crate) fn trim(self) -> Self {
        let start = self.chars.iter().take_while(|&&c| c == ' ').count();
        let rest = self.skip(start);
        rest.take(rest.chars.iter().rposition(|&c| c != ' ').map_or(0, |last| last + 1))
    }

    pub(crate) fn split_once(self, mark: char) -> Option<(Self, Self)> {
        let at = self.chars.iter().position(|&c| c == mark)?;
        Some((self.take(at), self.skip(at + 1)))
    }

    /// As [`split_once`](Self::split_once). Without the mark, nothing comes after it.
    pub(crate) fn split_or_end(self, mark: char) -> (Self, Self) {
        self.split_once(mark).unwrap_or((self, self.skip(self.chars.len())))
    }

    /// The two sides of a size such as `3x4`, or else an error with this cause.
    pub(crate) fn split_at_times(self, cause: &str) -> Result<(Self, Self), ParseError> {
        let sides = ['x', 'X', '×'].into_iter().find_map(|mark| self.split_once(mark));
        sides.ok_or_else(|| self.error(cause))
    }

    /// The trimmed sizes of a text such as `3x4x5`.
    pub(crate) fn split_times(self) -> impl Iterator<Item = Self> + use<'a> {
        let mut start = 0;
        self.chars.split(|c| matches!(c, 'x' | 'X' | '×')).map(move |size| {
            start += size.len() + 1;
            self.take(start - 1).skip(start - 1 - size.len()).trim()
        })
    }

    /// The trimmed stretches between the marks.
    pub(crate) fn split(self, mark: char) -> impl Iterator<Item = Self> + use<'a> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let whole = rest?;
            let cut = whole.split_once(mark);
            rest = cut.map(|(_, tail)| tail);
            Some(cut.map_or(whole, |(head, _)| head).trim())
        })
    }

    pub(crate) fn strip_suffix(self, mark: char) -> Option<Self> {
        self.chars.strip_suffix(&[mark]).map(|rest| self.take(rest.len()).trim())
    }

    pub(crate) fn is_digits(self) -> bool {
        !self.chars.is_empty() && self.chars.iter().all(char::is_ascii_digit)
    }

    /// The text in backticks, cut short if it is long.
    pub(crate) fn quoted(self) -> String {
        const SHOWN: usize = 40;
        let visible = |&c: &char| if c.is_control() { '\u{fffd}' } else { c };
        let shown: String = self.chars.iter().take(SHOWN).map(visible).collect();
        format!("`{shown}{}`", if self.chars.len() > SHOWN { "…" } else { "" })
    }

    pub(crate) fn error(self, cause: impl Into<String>) -> ParseError {
        ParseError { column: self.column, cause: cause.into() }
    }

    pub(crate) fn fail<T>(self, cause: impl Into<String>) -> Result<T, ParseError> {
        Err(self.error(cause))
    }

    /// The whole number that the text spells; `what` names it in an error.
    pub(crate) fn number(self, what: &str) -> Result<u64, ParseError> {
        let text = self.trim();
        if text.chars.is_empty() {
            return text.fail(format!("{what} is missing"));
        } else if !text.is_digits() {
            let found = text.quoted();
            return text.fail(format!("{what} must be a whole number, 0 or more, not {found}"));
        }
        String::from_iter(text.chars).parse().map_err(|_| {
            text.error(format!("{what} {} is too large: the most is {}", text.quoted(), u64::MAX))
        })
    }
}

/// A question that offers the known name which `typed` most likely stands for, or nothing.
pub(crate) fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const ALIKE: f64 = 0.8;
    let typed: String = typed.chars().take(40).flat_map(char::to_lowercase).collect();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    let best = scored.filter(|&(score, _)| score > ALIKE).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, name)| format!(" (did you mean `{name}`?)")).unwrap_or_default()
}

/// White space, and the invisible characters that come with pasted text.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}'
}

/// How many characters of `whole` stand before `part`, which is a slice of it.
pub(crate) fn characters_before(part: &str, whole: &str) -> usize {
    whole[..part.as_ptr().addr() - whole.as_ptr().addr()].chars().count()
}
