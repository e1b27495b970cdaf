//! What a column of a table measures, and the ways in which people write its values.

use crate::driver::PeriodRow;
use crate::genus::{Exponents, Genus};
use crate::notation::{characters, spelled};
use crate::report::Cell;
use crate::report::input::{Fault, Field};
use crate::{CensusSummary, Column, HeapGame, NimValues, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Value(Column),
    Lives,
    /// The set of options, in braces.
    Options,
    /// The set of the options' nim-values, in braces.
    OptionValues,
    /// A place in [`PeriodRow::COLUMNS`].
    Period(usize),
    /// A place in [`CensusSummary::COLUMNS`].
    Census(usize),
}

impl Measure {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (Column::ALL.iter().copied().map(Self::Value))
            .chain([Self::Lives, Self::Options, Self::OptionValues])
            .chain((0..PeriodRow::COLUMNS.len()).map(Self::Period))
            .chain((0..CensusSummary::COLUMNS.len()).map(Self::Census))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Value(column) => column.name(),
            Self::Lives => "lives",
            Self::Options => "options",
            Self::OptionValues => "option_nim_values",
            Self::Period(place) => PeriodRow::COLUMNS[place],
            Self::Census(place) => CensusSummary::COLUMNS[place],
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        const GRUNDY: [&str; 5] = ["nimber", "nim_value", "grundy_value", "g(n)", "a(n)"];
        let name = if GRUNDY.contains(&name) { "grundy" } else { name };
        Self::all().find(|measure| measure.name() == name)
    }

    /// The cell that nimtab writes for the value which the field states.
    pub(crate) fn read(self, field: &Field) -> Result<Cell<'static>, Fault> {
        let word = |words: &[&'static str]| {
            let found = words.iter().find(|word| word.eq_ignore_ascii_case(&field.text));
            found.map(|&word| Cell::text(word)).ok_or_else(|| expected(field, &words.join(" or ")))
        };
        match (self, &*field.text) {
            (_, "") => Ok(Cell::Empty),
            // R writes an empty cell as NA.
            (_, "?" | "NA") => Ok(Cell::Unknown),
            (Self::Value(Column::Outcome | Column::MisereOutcome), _) => word(&["P", "N"]),
            (Self::Value(Column::Class), _) => word(&["firm", "fickle", "wild"]),
            (Self::Period(0), _) => word(&["proved", "open"]),
            (Self::Value(Column::NimValues), text) => nim_values(text)
                .map(|values| Cell::Power(values.to_string()))
                .ok_or_else(|| expected(field, "nim-values such as 4^1")),
            (Self::Value(Column::Genus), text) => genus(text)
                .map(|genus| Cell::Power(genus.to_string()))
                .ok_or_else(|| expected(field, "a genus such as 4^146")),
            (Self::Options, text) => members(text, |member| member.parse::<Position>().ok())
                .map(options)
                .ok_or_else(|| expected(field, "positions in braces, such as {T1, T2}")),
            (Self::OptionValues, text) => members(text, nim_values)
                .map(set)
                .ok_or_else(|| expected(field, "nim-values in braces, such as {0^3, 3^0}")),
            _ => number(field).map(Cell::Number),
        }
    }
}

fn expected(field: &Field, what: &str) -> Fault {
    let shown: String =
        field.text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    field.fault(format!("expected {what}, not `{shown}`"))
}

/// R writes 100000 as `1e+05`.
fn scientific(text: &str) -> Option<u64> {
    let (mantissa, exponent) = text.split_once(['e', 'E'])?;
    let (whole, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let decimals = decimals.trim_end_matches('0');
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(decimals.len().try_into().ok()?)?;
    [whole, decimals].concat().parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(zeros)?)
}

/// `5.0` and `5,0` are 5, and `1 000` is 1000. `1,000` and `1.000` are refused: each is 1 in some
/// countries and 1000 in others.
pub(super) fn number(field: &Field) -> Result<u64, Fault> {
    let read = |text: &str| {
        let (whole, decimals) = text.split_once(['.', ',']).unwrap_or((text, ""));
        let ambiguous = decimals.len() == 3 && whole.len() <= 3 && whole != "0";
        let mut groups = whole.split(char::is_whitespace);
        let first = groups.next()?.to_owned();
        let digits =
            groups.try_fold(first, |all, group| (group.len() == 3).then(|| all + group))?;
        digits.parse().ok().filter(|_| !ambiguous && decimals.bytes().all(|digit| digit == b'0'))
    };
    let number =
        field.text.parse().ok().or_else(|| read(&field.text)).or_else(|| scientific(&field.text));
    number.ok_or_else(|| expected(field, "a whole number, 0 or more, in plain digits"))
}

/// A spreadsheet takes a code for a number: it may drop the point of 0.0, or make it a comma.
pub(crate) fn game(field: &Field) -> Result<HeapGame, Fault> {
    let code = if field.text == "0" { "0.0".into() } else { field.text.replace(',', ".") };
    code.parse().map_err(|error| field.within(&error))
}

/// The base and the exponent of `4^146`, `4^{146}` or `4¹⁴⁶`.
fn power(text: &str) -> Option<(u64, String)> {
    const RAISED: [char; 12] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹', '⁽', '⁾'];
    let text: String = characters(text).into_iter().filter(|c| !" {}$".contains(*c)).collect();
    let (base, raised) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let lowered =
        |c| RAISED.iter().position(|&own| own == c).map(|at| char::from(b"0123456789()"[at]));
    let exponent = match raised.strip_prefix('^') {
        Some("") => return None,
        Some(plain) => plain.into(),
        None => raised.chars().map(lowered).collect::<Option<_>>()?,
    };
    Some((base.parse().ok()?, exponent))
}

fn nim_values(text: &str) -> Option<NimValues> {
    let (grundy, exponent) = power(text)?;
    Some(NimValues { grundy, misere_grundy: exponent.trim_matches(['(', ')']).parse().ok()? })
}

/// In the usual shorthand, no exponent stands for a nim heap and a single one for a tame game.
fn genus(text: &str) -> Option<Genus> {
    let (grundy, exponents) = power(text)?;
    let (mut list, mut rest) = (Vec::new(), &exponents[..]);
    while !rest.is_empty() {
        let digits;
        (digits, rest) =
            rest.strip_prefix('(').map_or(rest.split_at_checked(1), |long| long.split_once(')'))?;
        list.push(digits.parse().ok()?);
    }
    let exponents = match list[..] {
        [] => Exponents::of_tame(NimValues::of_nim_heap(grundy)),
        [misere_grundy] => Exponents::of_tame(NimValues { grundy, misere_grundy }),
        _ => Exponents::new(list),
    };
    Some(Genus { grundy, exponents })
}

fn members<T>(text: &str, read: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let members = text.strip_prefix('{')?.strip_suffix('}')?.split(',').map(str::trim);
    members.filter(|member| !member.is_empty()).map(read).collect()
}

pub(super) fn options(options: Vec<Position>) -> Cell<'static> {
    set(options.into_iter().map(|option| spelled(&option.sorted())))
}

pub(super) fn set(members: impl IntoIterator<Item: ToString>) -> Cell<'static> {
    let mut members: Vec<_> = members.into_iter().map(|member| member.to_string()).collect();
    members.sort_unstable();
    members.dedup();
    Cell::text(format!("{{{}}}", members.join(", ")))
}
