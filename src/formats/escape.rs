//! Keeps text from being read as a formula or as markup, and reads such text back.

use std::borrow::Cow;
use std::fmt::Write;

/// A spreadsheet runs a cell that starts with one of these, and shows one that starts with `'`.
const FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Text that looks guarded already gets a guard too, since the reader takes one away.
pub(super) fn for_spreadsheet(text: &str) -> Cow<'_, str> {
    if text.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric) {
        return text.into();
    }
    let looks_guarded = from_spreadsheet(text).len() < text.len() && !text.starts_with("'@");
    if looks_guarded || text.trim_start().starts_with(FORMULA) || text.starts_with(['\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

pub(super) fn from_spreadsheet(cell: &str) -> &str {
    let is_formula = |text: &&str| text.trim_start_matches('\'').starts_with(FORMULA);
    cell.strip_prefix('\'').filter(is_formula).unwrap_or(cell)
}

pub(super) fn on_one_line(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, " ").into()
    } else {
        text.into()
    }
}

pub(super) fn push_markdown(text: &str, out: &mut String) {
    let mut last = ' ';
    // A row of nothing but such marks would be a rule.
    if text.starts_with(['-', '=']) && text.chars().all(|c| "-= ".contains(c)) {
        out.push('\\');
    }
    for c in on_one_line(text).chars() {
        // An underscore after a letter cannot open emphasis.
        if "\\|*`[]<>&~$".contains(c) || c == '_' && !last.is_alphanumeric() {
            out.push('\\');
        }
        out.push(c);
        last = c;
    }
}

/// Bold type is dropped, and a superscript becomes an exponent.
pub(super) fn from_markdown(cell: &str) -> String {
    let bold = cell.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    let cell = bold.filter(|inner| !inner.is_empty()).unwrap_or(cell);
    if let Some((base, raised)) =
        cell.strip_suffix("</sup>").and_then(|power| power.split_once("<sup>"))
    {
        return format!("{base}^{raised}");
    }
    let mut chars = if cell.starts_with('`') { cell.trim_matches('`') } else { cell }.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) }))
        .collect()
}

/// The braces keep a row from starting with `*` or `[`, which the `\\` before it would swallow.
const LATEX: [(char, &str); 20] = [
    ('\\', r"\textbackslash{}"),
    ('^', r"\textasciicircum{}"),
    ('~', r"\textasciitilde{}"),
    ('|', r"\textbar{}"),
    ('<', r"\textless{}"),
    ('>', r"\textgreater{}"),
    ('"', r#"\texttt{"}"#),
    ('*', r"$\ast$"),
    ('[', "{[}"),
    ('`', "{`}"),
    ('{', r"\{"),
    ('}', r"\}"),
    ('_', r"\_"),
    ('&', r"\&"),
    ('%', r"\%"),
    ('$', r"\$"),
    ('#', r"\#"),
    ('’', r"\textquoteright{}"),
    ('–', r"\textendash{}"),
    ('\u{a0}', "~"),
];

/// The characters that plain LaTeX has in mathematics, other than the subscript digits.
#[rustfmt::skip]
const MATHS: [(char, &str); 40] = [
    ('α', r"\alpha"), ('β', r"\beta"), ('γ', r"\gamma"), ('δ', r"\delta"), ('ε', r"\varepsilon"),
    ('ζ', r"\zeta"), ('η', r"\eta"), ('θ', r"\theta"), ('ι', r"\iota"), ('κ', r"\kappa"),
    ('λ', r"\lambda"), ('μ', r"\mu"), ('ν', r"\nu"), ('ξ', r"\xi"), ('π', r"\pi"), ('ρ', r"\rho"),
    ('σ', r"\sigma"), ('τ', r"\tau"), ('υ', r"\upsilon"), ('φ', r"\varphi"), ('χ', r"\chi"),
    ('ψ', r"\psi"), ('ω', r"\omega"), ('Γ', r"\Gamma"), ('Δ', r"\Delta"), ('Θ', r"\Theta"),
    ('Λ', r"\Lambda"), ('Ξ', r"\Xi"), ('Π', r"\Pi"), ('Σ', r"\Sigma"), ('Φ', r"\Phi"),
    ('Ψ', r"\Psi"), ('Ω', r"\Omega"), ('×', r"\times"), ('·', r"\cdot"), ('∅', r"\emptyset"),
    ('∗', "*"), ('−', "-"), ('†', r"^\dagger"), ('‡', r"^\ddagger"),
];

/// Each character has a spelling of its own, so that a name reads back. One that plain LaTeX may
/// lack is written as its code point.
pub(super) fn push_latex(text: &str, out: &mut String) {
    let spelling = |table: &[(char, &'static str)], c| {
        table.iter().find(|entry| entry.0 == c).map(|entry| entry.1)
    };
    for c in on_one_line(text).chars() {
        // TeX would join two hyphens into a dash, and two apostrophes into a quotation mark.
        if "-'".contains(c) && out.ends_with(c) {
            out.push_str("{}");
        }
        if let Some(command) = spelling(&LATEX, c) {
            out.push_str(command);
        } else if let Some(symbol) = spelling(&MATHS, c) {
            _ = write!(out, "\\ensuremath{{{symbol}}}");
        } else if ('₀'..='₉').contains(&c) {
            _ = write!(out, "\\ensuremath{{_{}}}", u32::from(c) - u32::from('₀'));
        } else if c.is_ascii() || "àáâäçčèéêëíïñóôöšúüžÀÉÈČŠŽ".contains(c)
        {
            out.push(c);
        } else {
            _ = write!(out, "(U+{:04X})", u32::from(c));
        }
    }
}

/// The character that [`push_latex`] spells at the start of the text, and what follows it.
fn spelled(text: &str) -> Option<(char, &str)> {
    let enclosed = |open, close| text.strip_prefix(open)?.split_once(close);
    if let Some((symbol, rest)) = enclosed(r"\ensuremath{", '}') {
        let subscript = || ('₀'..='₉').nth(symbol.strip_prefix('_')?.parse().ok()?);
        let known = MATHS.iter().find(|entry| entry.1 == symbol).map(|entry| entry.0);
        return Some((known.or_else(subscript)?, rest));
    }
    if let Some((digits, rest)) = enclosed("(U+", ')') {
        let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
        return (!c.is_ascii()).then_some((c, rest));
    }
    let unjoined = [('-', "{}-"), ('\'', "{}'")];
    LATEX.iter().chain(&unjoined).find_map(|&(c, command)| Some((c, text.strip_prefix(command)?)))
}

/// Lets a line end within a word.
pub(super) const LATEX_BREAK: &str = r"\allowbreak{}";

pub(super) fn from_latex(mut cell: &str) -> String {
    for start in [r"\textbf{", r"\textit{", r"\texttt{", r"\emph{"] {
        let inner = cell.strip_prefix(start).and_then(|rest| rest.strip_suffix('}'));
        let is_whole = |inner: &&str| !inner.contains(start) && !inner.starts_with("\"}");
        cell = inner.filter(is_whole).unwrap_or(cell);
    }
    let math = cell.strip_prefix('$').and_then(|rest| rest.strip_suffix('$'));
    let math = math.map(|math| {
        math.strip_prefix(r"\mathbf{").and_then(|rest| rest.strip_suffix('}')).unwrap_or(math)
    });
    if let Some((base, raised)) = math.and_then(|math| math.strip_suffix('}')?.split_once("^{")) {
        return format!("{base}^{raised}");
    }
    let unbroken =
        math.filter(|math| !math.contains(['$', '\\'])).unwrap_or(cell).replace(LATEX_BREAK, "");
    let (mut cell, mut text) = (&unbroken[..], String::new());
    while let Some(first) = cell.chars().next() {
        let (c, rest) = spelled(cell).unwrap_or((first, &cell[first.len_utf8()..]));
        text.push(c);
        cell = rest;
    }
    text
}
