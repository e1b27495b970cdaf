//! One cell of a table, before it has a format.

use std::borrow::Cow;
use std::fmt;

/// One cell of a [`Table`](crate::Table). It is displayed as CSV has it, without quotes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// A whole number.
    Number(u64),
    /// The negative of this number.
    Negative(u64),
    /// A number that is shown with three decimals.
    Thousandths(u64),
    /// Text, which no format reads as a formula or as markup.
    Text(Cow<'a, str>),
    /// Nim-values or a genus: what follows `^` is a superscript.
    Power(String),
    /// The column does not apply to the row.
    Empty,
    /// A limit has left it unknown.
    Unknown,
}

impl<'a> Cell<'a> {
    pub(crate) fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    pub(crate) fn of(value: &(impl ToString + ?Sized)) -> Self {
        Self::text(value.to_string())
    }

    pub(crate) fn into_owned(self) -> Cell<'static> {
        match self {
            Self::Number(number) => Cell::Number(number),
            Self::Negative(number) => Cell::Negative(number),
            Self::Thousandths(count) => Cell::Thousandths(count),
            Self::Text(text) => Cell::text(text.into_owned()),
            Self::Power(power) => Cell::Power(power),
            Self::Empty => Cell::Empty,
            Self::Unknown => Cell::Unknown,
        }
    }

    /// The base and the exponent of a power.
    pub(super) fn raised(&self) -> Option<(&str, &str)> {
        if let Self::Power(power) = self { power.split_once('^') } else { None }
    }

    /// Whether a column that starts with it is set to the right.
    pub(super) fn is_set_right(&self) -> bool {
        !matches!(self, Self::Text(_) | Self::Power(_))
    }

    /// The value that is shown as exactly this text.
    pub(crate) fn shown_as(text: &'a str) -> Self {
        let is_power = || {
            text.contains('^') && text.bytes().all(|b| b.is_ascii_digit() || b"^()?".contains(&b))
        };
        match text.parse::<u64>() {
            Ok(number) if number.to_string() == text => Self::Number(number),
            _ if text.is_empty() => Self::Empty,
            _ if text == "?" => Self::Unknown,
            _ if is_power() && text.matches('^').count() == 1 => Self::Power(text.into()),
            _ => Self::text(text),
        }
    }
}

impl From<u64> for Cell<'_> {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(itoa::Buffer::new().format(*number)),
            Self::Negative(number) => write!(f, "-{number}"),
            Self::Thousandths(count) => write!(f, "{}.{:03}", count / 1000, count % 1000),
            Self::Text(text) => f.write_str(text),
            Self::Power(text) => f.write_str(text),
            Self::Empty => Ok(()),
            Self::Unknown => f.write_str("?"),
        }
    }
}
