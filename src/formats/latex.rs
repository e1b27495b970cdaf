//! Tables in LaTeX, a page at a time: a `tabular` can neither cross a page nor wrap by itself.

use std::fmt::Write;
use std::ops::Range;

use super::cell::Cell;
use super::escape;

/// LaTeX makes `\@nodocument` a `\relax` at `\begin{document}`.
const START: &str = r"% Compile this file, or \input it in a document that loads booktabs.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\nimtabend{}\else
\documentclass{article}\usepackage{booktabs}\usepackage[margin=2cm]{geometry}
\def\nimtabend{\end{document}}\begin{document}\fi
";
/// The lines of text on a page.
const LINES: usize = 40;
/// Lengths are in tenths of a point. This is the space around a column, in plain and in small type.
const GAP: usize = 120;
const SMALL_GAP: usize = 60;
/// The sizes of small type, each with the most that its width is of plain type's, in hundredths.
const SIZES: [(&str, usize); 3] = [("footnotesize", 87), ("scriptsize", 83), ("tiny", 74)];
/// Smaller type is tried before text is wrapped to less than this width.
const NARROWEST: usize = 400;

/// Where a table is set.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Setting {
    /// In a file of its own, which may be `\input` in a plain `article`.
    #[default]
    Alone,
    /// Among other tables, on the wider pages of a document.
    InDocument,
}

impl Setting {
    /// The width of the text.
    pub(super) const fn width(self) -> usize {
        match self {
            Self::Alone => 3450,
            Self::InDocument => 5100,
        }
    }
}

/// A file with this body, that compiles alone and by `\input`.
pub(crate) fn document(body: &str) -> String {
    format!("{START}{body}\\nimtabend\n")
}

pub(super) struct Header<'a> {
    pub(super) names: Vec<Cell<'a>>,
    /// Which columns are set to the right: those that do not start with text.
    pub(super) right: Vec<bool>,
}

/// A cell, and whether it is set in bold.
type Set<'a> = (Cell<'a>, bool);

/// The columns of a grid in bands of about one length, each of which fits the page beside the labels.
pub(super) fn bands(labels: usize, widths: &[usize], setting: Setting) -> Vec<Range<usize>> {
    let in_small_type = |width: usize| (width * SIZES[0].1).div_ceil(100) + SMALL_GAP;
    // Long labels wrap, and leave the rest of the page to the values.
    let room = setting.width() - in_small_type(labels).min(setting.width() / 2);
    let cut = |longest: usize| {
        let (mut bands, mut used) = (Vec::<Range<usize>>::new(), 0);
        for (place, width) in widths.iter().copied().map(in_small_type).enumerate() {
            match bands.last_mut() {
                Some(band) if band.len() < longest && used + width <= room => band.end += 1,
                _ => {
                    bands.push(place..place + 1);
                    used = 0;
                }
            }
            used += width;
        }
        bands
    };
    let fullest = cut(usize::MAX);
    let even = cut(widths.len().div_ceil(fullest.len().max(1)));
    if even.len() == fullest.len() { even } else { fullest }
}

#[derive(Default)]
pub(super) struct Pages {
    /// The rows that wait for their page to be full.
    rows: Vec<Vec<Set<'static>>>,
    has_started: bool,
    /// For a grid, whether all its pieces are set in small type, as its bands are.
    has_bands: Option<bool>,
    setting: Setting,
    /// Whether it is a long grid of a document, whose pieces are half a page each.
    is_cut_in_halves: bool,
}

impl Pages {
    pub(super) fn of_grid(bands: usize, rows: u64, setting: Setting) -> Self {
        /// A grid of a document with more rows would fill most of a page in plain type.
        const MOST_PLAIN: u64 = 24;
        let exceeds = |most: u64| setting == Setting::InDocument && rows > most;
        let has_bands = Some(bands > 1 || exceeds(MOST_PLAIN));
        Self { has_bands, setting, is_cut_in_halves: exceeds(LINES as u64), ..Self::default() }
    }

    pub(super) fn push(
        &mut self,
        row: &[Cell],
        is_marked: &dyn Fn(usize) -> bool,
        header: &Header,
        out: &mut String,
    ) {
        let set = |(place, cell): (usize, &Cell)| (cell.clone().into_owned(), is_marked(place));
        self.rows.push(row.iter().enumerate().map(set).collect());
        if self.rows.len() == self.lines() {
            self.write_page(header, out);
        }
    }

    /// Writes the rows that wait, so that another header may follow.
    pub(super) fn end_band(&mut self, header: &Header, out: &mut String) {
        while !self.rows.is_empty() || !self.has_started {
            self.write_page(header, out);
        }
    }

    pub(super) fn finish(&mut self, header: &Header, notes: &[String], out: &mut String) {
        self.end_band(header, out);
        for note in notes {
            out.push_str("\n\\begin{flushleft}\n");
            escape::push_latex(note, out);
            out.push_str("\n\\end{flushleft}\n");
        }
        out.push_str(if self.setting == Setting::Alone { "\n\\nimtabend\n" } else { "" });
    }

    /// The lines of a page. Those of a grid stand further apart.
    fn lines(&self) -> usize {
        match self.setting {
            Setting::InDocument if self.is_cut_in_halves => LINES * 2 / 3,
            Setting::Alone if self.has_bands.is_some() => LINES * 4 / 5,
            _ => LINES,
        }
    }

    /// A page that is too wide is set in small type, and its widest columns wrap.
    fn write_page(&mut self, Header { names, right }: &Header, out: &mut String) {
        let needs = |place| Needs::of(&names[place], self.rows.iter().map(|row| &row[place]));
        let columns: Vec<_> = (0..names.len()).map(needs).collect();
        let page = self.setting.width();
        let is_wide = self.has_bands == Some(true)
            || columns.iter().map(|column| column.whole + GAP).sum::<usize>() > page;
        let ((size, scale), wraps) = fit(&columns, page);

        let between = if self.has_bands.is_some() { "\n\\bigskip\n" } else { "" };
        let start = if self.setting == Setting::Alone { START } else { "" };
        out.push_str(if std::mem::replace(&mut self.has_started, true) { between } else { start });
        out.push('\n');
        if is_wide {
            // A cell that wraps starts with `\sloppy`, which here makes it ragged at the right.
            let ragged = r"\def\sloppy{\rightskip=0pt plus 1fil\relax}";
            // A document spreads the columns over the room that small type has left.
            let used = columns.iter().map(|column| column.whole).sum::<usize>() * scale / 100;
            let widest = if self.setting == Setting::InDocument { GAP } else { SMALL_GAP };
            let gap =
                (page.saturating_sub(used) / columns.len().max(1)).clamp(SMALL_GAP, widest) / 20;
            _ = writeln!(out, "{{\\{size}\\setlength{{\\tabcolsep}}{{{gap}pt}}{ragged}");
        }
        // An exponent must not touch the row above.
        let stretch = if self.has_bands.is_some() { "{\\def\\arraystretch{1.25}\n" } else { "" };
        out.extend([stretch, "\\noindent\\begin{tabular}{"]);
        for (place, (wrap, &right)) in wraps.iter().zip(right).enumerate() {
            out.push_str(if place == 1 && self.has_bands.is_some() { "|" } else { "" });
            match wrap {
                Some(wrap) => _ = write!(out, "p{{.{:03}\\linewidth}}", wrap * scale * 10 / page),
                None => out.push(if right { 'r' } else { 'l' }),
            }
        }
        // The rules of booktabs would leave gaps in the one beside a grid's labels.
        let [top, middle, bottom] = match self.has_bands {
            Some(_) => ["", "\\hline\n", ""],
            None => ["\\toprule\n", "\\midrule\n", "\\bottomrule\n"],
        };
        out.extend(["}\n", top]);
        push_row(&names.iter().map(|name| (name.clone(), false)).collect::<Vec<_>>(), &wraps, out);
        out.push_str(middle);
        let mut lines = 0;
        let has_room = |row: &&Vec<Set>| {
            let height =
                |(cell, wrap): (_, &Option<usize>)| wrap.map_or(1, |wrap| width(cell) / wrap + 1);
            let first = lines == 0;
            lines += row.iter().zip(&wraps).map(height).max().unwrap_or(1);
            first || lines <= self.lines()
        };
        let count = self.rows.iter().take_while(has_room).count();
        for row in self.rows.drain(..count) {
            push_row(&row, &wraps, out);
        }
        out.extend([bottom, "\\end{tabular}", if stretch.is_empty() { "" } else { "}" }]);
        out.push_str(if is_wide { "\\par}\n" } else { "\n" });
    }
}

/// The widths that a column needs, in plain type.
struct Needs {
    /// If nothing wraps.
    whole: usize,
    /// If only its name wraps, after each `_`.
    cells: usize,
    /// If its text wraps too.
    values: usize,
    /// If even numbers wrap.
    character: usize,
}

impl Needs {
    fn of<'c>(name: &Cell, cells: impl Iterator<Item = &'c Set<'c>> + Clone) -> Self {
        let characters = |cell: &Cell| cell.to_string().chars().map(character_width).max();
        let widest = cells.clone().filter_map(|(cell, _)| characters(cell)).max();
        let character = widest.max(characters(name)).unwrap_or(0);
        let words = name.to_string().split_inclusive('_').map(text_width).max().unwrap_or(0);
        let values = cells.clone().filter(|(cell, _)| !matches!(cell, Cell::Text(_))).map(width);
        let values = values.fold(words.max(character), usize::max);
        let cells = cells.map(width).fold(words, usize::max);
        Self { whole: cells.max(text_width(&name.to_string())), cells, values, character }
    }
}

/// The largest small type in which the columns fit, and the width at which each must wrap there.
fn fit(columns: &[Needs], page: usize) -> ((&'static str, usize), Vec<Option<usize>>) {
    let room = |scale: usize| page.saturating_sub(SMALL_GAP * columns.len()) * 100 / scale;
    let capped = |cap: usize, least: fn(&Needs) -> usize| {
        columns.iter().map(move |column| column.cells.min(cap.max(least(column))))
    };
    let wraps = |scale: usize, narrowest: usize, least: fn(&Needs) -> usize| {
        let caps = (narrowest..=room(scale)).rev().step_by(10);
        let cap = caps.into_iter().find(|&cap| capped(cap, least).sum::<usize>() <= room(scale))?;
        let widths = capped(cap, least).zip(columns);
        Some(widths.map(|(width, column)| (width < column.whole).then_some(width)).collect())
    };
    let [largest, .., smallest] = SIZES;
    if columns.iter().map(|column| column.whole).sum::<usize>() <= room(largest.1) {
        return (largest, vec![None; columns.len()]);
    }
    // A row cannot cross a page, so smaller type is also tried where a cell would fill one.
    let roomy = columns.iter().map(|column| column.cells / LINES).fold(NARROWEST, usize::max);
    let tries = SIZES.map(|size| (size, roomy)).into_iter().chain([(smallest, NARROWEST)]);
    let mut fits = tries.filter_map(|(size, narrowest)| {
        Some((size, wraps(size.1, narrowest, |column| column.values)?))
    });
    fits.next().unwrap_or_else(|| {
        let narrowest = || columns.iter().map(|column| Some(column.character.max(1))).collect();
        (smallest, wraps(smallest.1, 1, |column| column.character).unwrap_or_else(narrowest))
    })
}

/// An exponent is smaller, even in the smallest type, and bold type is up to a sixth wider.
pub(super) fn width((cell, is_bold): &Set) -> usize {
    let of_power = |(base, exponent): (&str, &str)| text_width(base) + 46 * exponent.len() + 10;
    let plain = cell.raised().map_or_else(|| text_width(&cell.to_string()), of_power);
    if *is_bold { plain + plain.div_ceil(6) } else { plain }
}

fn text_width(text: &str) -> usize {
    text.chars().map(character_width).sum()
}

/// At least its width in Computer Modern at 10 pt, as it is escaped.
fn character_width(c: char) -> usize {
    match c {
        'i' | 'j' | 'l' | '.' | ',' | ':' | ';' | '!' | '\'' | '|' => 31,
        'f' | 'r' | 's' | 't' | '(' | ')' | '-' | ' ' => 40,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '_' | '^' | '*' | '{' | '}' | '/' => 51,
        'M' | 'W' => 103,
        'A'..='Z' | 'm' | 'w' | '+' | '=' | '&' | '%' | '#' | '@' | '<' | '>' => 84,
        _ if c.is_ascii() => 56,
        _ => {
            let mut spelling = String::new();
            escape::push_latex(c.encode_utf8(&mut [0; 4]), &mut spelling);
            if spelling.starts_with("(U+") { text_width(&spelling) } else { 84 }
        }
    }
}

fn push_row(cells: &[Set], wraps: &[Option<usize>], out: &mut String) {
    for (place, (set @ (cell, is_bold), wrap)) in cells.iter().zip(wraps).enumerate() {
        out.push_str(if place == 0 { "" } else { " & " });
        let wrap = wrap.filter(|&wrap| width(set) > wrap);
        let power = cell.raised().filter(|_| wrap.is_none());
        let [open, close] = match (power, is_bold) {
            (Some(_), true) => ["$\\mathbf{", "}$"],
            (Some(_), false) => ["$", "$"],
            (None, true) if *cell != Cell::Empty => ["\\textbf{", "}"],
            (None, _) => ["", ""],
        };
        out.push_str(open);
        match (cell, wrap, power) {
            (_, Some(wrap), _) => push_breakable(&cell.to_string(), wrap, out),
            (Cell::Text(text), ..) => escape::push_latex(text, out),
            (.., Some((base, exponent))) => _ = write!(out, "{base}^{{{exponent}}}"),
            _ => _ = write!(out, "{cell}"),
        }
        out.push_str(close);
    }
    out.push_str(" \\\\\n");
}

/// A line may end after a `_` or a `+`, and anywhere in a word that is wider than its column.
fn push_breakable(text: &str, wrap: usize, out: &mut String) {
    let mut may_break = false;
    for word in text.split_inclusive([' ', '_', '+']) {
        let is_wide = text_width(word) > wrap;
        for piece in word.split_inclusive(|_| is_wide) {
            out.push_str(if may_break { escape::LATEX_BREAK } else { "" });
            escape::push_latex(piece, out);
            may_break = !piece.ends_with(' ');
        }
    }
}
