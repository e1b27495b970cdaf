//! A cell with its place in the file, and what can be wrong there.

use crate::formats::escape;
use crate::rules::Position;
use crate::rules::notation::{Author, Parser};
pub(crate) use crate::rules::text::Fault;
use crate::rules::text::ParseError;
pub(super) use crate::rules::text::is_blank;

/// In one row. A cell takes far more memory than its delimiter does.
pub(super) const MAX_CELLS: usize = 100_000;

pub(super) type Row = Result<Vec<Field>, Fault>;

/// What a format's reader makes of a line that is not blank, a comment or a rule.
pub(super) enum Line {
    Row(Vec<Field>),
    /// Words outside the table's markup.
    Text(Field),
}

/// A stretch of a file, with its place counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) text: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
    /// Whether it stands for a key that a row of JSON lacks, and the first row has.
    pub(super) is_absent: bool,
    /// Whether it is a cell of CSV or its kin, where a `'` may stand before a formula.
    pub(super) is_delimited: bool,
}

impl Field {
    /// Text that stands by itself, such as an argument.
    pub(crate) fn of(text: impl Into<String>) -> Self {
        Self::at(1, 1, text)
    }

    pub(crate) fn at(line: usize, column: usize, text: impl Into<String>) -> Self {
        Self { text: text.into(), line, column, is_absent: false, is_delimited: false }
    }

    pub(crate) fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { cause: cause.into(), line: self.line, column: self.column }
    }

    pub(crate) fn expected(&self, what: &str) -> Fault {
        let unexpected = || self.fault(format!("expected {what}, not {}", self.quoted()));
        self.refuse_hash().err().unwrap_or_else(unexpected)
    }

    /// No position or value has a `#`, and to cut a word there would leave another word.
    pub(super) fn refuse_hash(&self) -> Result<(), Fault> {
        let Some(before @ 1..) = self.text.chars().position(|c| c == '#') else { return Ok(()) };
        let cause = format!(
            "{} has a `#`, which is no part of a position or a value; before a comment, leave a space",
            self.quoted()
        );
        Err(Fault { column: self.column + before, ..self.fault(cause) })
    }

    /// Its text in backticks, cut short if it is long.
    pub(crate) fn quoted(&self) -> String {
        let shown = self.text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c });
        format!("`{}`", shown.collect::<String>())
    }

    /// An error in its text, at its place in the file.
    pub(crate) fn within(&self, error: &ParseError) -> Fault {
        Fault { column: self.column + error.column() - 1, ..self.fault(error.cause()) }
    }

    /// Its text without the `'` that keeps a spreadsheet from running it as a formula.
    pub(crate) fn unguarded(&self) -> &str {
        // No name has an `@`, so its guard is known in a table that was converted from CSV too.
        let may_be_guarded = self.is_delimited || self.text.starts_with("'@");
        if may_be_guarded { escape::from_spreadsheet(&self.text) } else { &self.text }
    }

    /// Its text as a game. A spreadsheet takes a code for a number: it may drop the point of 0.0, or
    /// make it a comma.
    pub(crate) fn code(&self) -> String {
        let is_numeral = self.text.chars().all(|c| c.is_ascii_digit() || c == ',');
        if self.text == "0" {
            "0.0".into()
        } else {
            self.text.replacen(',', ".", is_numeral.into())
        }
    }

    pub(crate) fn position(&self, parser: &Parser) -> Result<Position, Fault> {
        parser.parse(self.unguarded()).map_err(|error| self.within(&error))
    }

    /// Whether it is a position, or would be with some ruleset file.
    pub(crate) fn is_position(&self) -> bool {
        self.unguarded().starts_with('@')
            || self.text.contains("+@")
            || self.position(&Parser::new().by(Author::Nimtab)).is_ok()
    }

    /// Its text as the name of a column: `Misère Grundy` is `misere_grundy`.
    pub(crate) fn name(&self) -> String {
        let plain = self.text.trim_matches(is_blank).to_lowercase().replace('è', "e");
        plain.replace(|c| c == '-' || is_blank(c), "_")
    }

    pub(crate) fn number(&self) -> Result<u64, Fault> {
        number(&self.text)
            .ok_or_else(|| self.expected("a whole number, 0 or more, in plain digits"))
    }
}

/// Makes fields of stretches of one line, which must come in their order.
pub(super) struct Cursor<'a> {
    line: &'a str,
    number: usize,
    /// The bytes that `column` has counted.
    counted: usize,
    column: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(line: &'a str, number: usize) -> Self {
        Self { line, number, counted: 0, column: 1 }
    }

    pub(super) fn field(&mut self, stretch: &'a str) -> Field {
        let stretch = stretch.trim_matches(is_blank);
        let start = offset(stretch, self.line);
        self.column += self.line[self.counted..start].chars().count();
        self.counted = start;
        Field::at(self.number, self.column, stretch)
    }
}

/// Where `part` starts in `whole`, of which it is a slice.
pub(super) fn offset(part: &str, whole: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// The line up to its comment, without blanks at its ends. Of a fence of Markdown nothing is left.
pub(super) fn content(line: &str) -> &str {
    let content = before_comment(line).trim_matches(is_blank);
    if is_fence(content) { &content[..0] } else { content }
}

/// A comment starts at a `#` that starts a word, or that stands between a delimiter and a blank.
pub(super) fn before_comment(text: &str) -> &str {
    let starts_comment = |&at: &usize| match text[..at].chars().next_back() {
        Some(',' | ';') => text[at + 1..].starts_with(is_blank),
        before => before.is_none_or(is_blank),
    };
    let start = text.match_indices('#').map(|(at, _)| at).find(starts_comment);
    &text[..start.unwrap_or(text.len())]
}

/// The exponents in brackets with which the text starts, as `(8,10)` of the genus `8^(8,10)`.
pub(super) fn listed_exponents(text: &str) -> &str {
    let Some(list) = text.strip_prefix(['(', '{']) else { return "" };
    let rest = list.trim_start_matches(|c: char| c.is_ascii_digit() || ", ".contains(c));
    if rest.starts_with([')', '}']) { &text[..=offset(rest, text)] } else { "" }
}

/// Three backticks, perhaps with the name of a language.
pub(super) fn is_fence(text: &str) -> bool {
    text.starts_with("```") && text.trim_start_matches('`').chars().all(char::is_alphabetic)
}

/// `5.0` and `5,0` are 5, and `1 000` is 1000. `1,000` and `1.000` are refused: each is 1 in some
/// countries and 1000 in others.
pub(super) fn number(text: &str) -> Option<u64> {
    let grouped = || {
        let (whole, decimals) = text.split_once(['.', ',']).unwrap_or((text, ""));
        let ambiguous = decimals.len() == 3 && whole.len() <= 3 && whole != "0";
        let mut groups = whole.split(char::is_whitespace);
        let first = groups.next()?.to_owned();
        let digits =
            groups.try_fold(first, |all, group| (group.len() == 3).then(|| all + group))?;
        digits.parse().ok().filter(|_| !ambiguous && decimals.bytes().all(|digit| digit == b'0'))
    };
    text.parse().ok().or_else(grouped).or_else(|| scientific(text))
}

/// R writes 100000 as `1e+05`.
fn scientific(text: &str) -> Option<u64> {
    let (mantissa, exponent) = text.split_once(['e', 'E'])?;
    let (whole, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let decimals = decimals.trim_end_matches('0');
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(decimals.len().try_into().ok()?)?;
    [whole, decimals].concat().parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(zeros)?)
}
