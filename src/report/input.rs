//! Lists of positions as people save them: one a line, or a table with a `position` column.

/// A stretch of a file, with its place counted from 1.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) text: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

/// Why a file cannot be read, and where.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) cause: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

/// The text of a file in UTF-8 or UTF-16, with LF line ends. Bytes of any other encoding become
/// U+FFFD: harmless in a comment or a spare column, and reported in a position.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (units, odd) = bytes.as_chunks();
        let units: Vec<_> =
            units.iter().map(|&pair| unit(pair)).chain(odd.iter().map(|_| 0xfffd)).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    text.trim_start_matches('\u{feff}')
        .trim_end_matches('\u{1a}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}'
}

/// The rows of `text`, whose first line has the number `line`. The `csv` crate cannot serve: it
/// gives no cell's column, and lets an unclosed quote swallow the rest of the file.
fn rows(
    text: &str,
    delimiter: char,
    mut line: usize,
) -> impl Iterator<Item = Result<Vec<Field>, Fault>> {
    let mut chars = text.chars().peekable();
    std::iter::from_fn(move || {
        chars.peek()?;
        let (mut row, mut column) = (Vec::new(), 0);
        let mut cell = Field { text: String::new(), line, column: 1 };
        let (mut quoted, mut comment) = (false, false);
        loop {
            let c = chars.next();
            column += 1;
            match c {
                None if quoted => {
                    let cause = "this quotation mark is not closed".into();
                    return Some(Err(Fault { cause, line: cell.line, column: cell.column - 1 }));
                }
                Some('"') if quoted => match chars.next_if_eq(&'"') {
                    Some(quote) => {
                        cell.text.push(quote);
                        column += 1;
                    }
                    None => quoted = false,
                },
                Some(c) if quoted => cell.text.push(c),
                None | Some('\n') => {}
                Some(_) if comment => {}
                // A column may be headed `#`.
                Some('#') if row.is_empty() && chars.peek() != Some(&delimiter) => comment = true,
                Some(c) if c == delimiter => {
                    let next = Field { text: String::new(), line, column: column + 1 };
                    row.push(std::mem::replace(&mut cell, next));
                }
                Some(c) if cell.text.is_empty() && (c == '"' || is_blank(c)) => {
                    quoted = c == '"';
                    cell.column = column + 1;
                }
                Some(c) => cell.text.push(c),
            }
            if c == Some('\n') {
                (line, column) = (line + 1, 0);
            }
            if !quoted && matches!(c, None | Some('\n')) {
                row.push(cell);
                for cell in &mut row {
                    let kept = cell.text.split('#').next().unwrap_or("").trim_end_matches(is_blank);
                    cell.text.truncate(kept.len());
                }
                return Some(Ok(row));
            }
        }
    })
}

const DELIMITERS: [char; 3] = [',', ';', '\t'];

fn is_header(cell: &Field) -> bool {
    cell.text.trim_matches(is_blank).eq_ignore_ascii_case("position")
}

/// The delimiter and the place of the `position` column, if `line` is a header.
fn header(line: &str) -> Option<(char, usize)> {
    DELIMITERS.into_iter().find_map(|delimiter| {
        Some((delimiter, rows(line, delimiter, 1).next()?.ok()?.iter().position(is_header)?))
    })
}

/// The positions in a file, unparsed. A title may stand above a header, but a line there that
/// `is_position` is refused rather than dropped.
pub(crate) fn positions(
    bytes: &[u8],
    is_position: impl Fn(&str) -> bool,
) -> Result<Vec<Field>, Fault> {
    const TITLE_LINES: usize = 100;
    let text = decode(bytes);
    let mut start = 0;
    let mut table = None;
    for (number, line) in (1..=TITLE_LINES).zip(text.split_inclusive('\n')) {
        if let Some((delimiter, place)) = header(line) {
            table = Some((number, delimiter, place));
            break;
        }
        start += line.len();
    }
    let Some((line, delimiter, place)) = table else { return column(&text, '\n', 1, 0) };
    let title = column(&text[..start], '\n', 1, 0).unwrap_or_default();
    if let Some(stray) = title.into_iter().find(|field| is_position(&field.text)) {
        let cause = format!("this position stands above the header in line {line}");
        return Err(Fault { cause, line: stray.line, column: stray.column });
    }
    let mut fields = column(&text[start..], delimiter, line, place)?;
    fields.retain(|field| !is_header(field));
    Ok(fields)
}

/// One column of the rows that are not blank.
fn column(text: &str, delimiter: char, line: usize, place: usize) -> Result<Vec<Field>, Fault> {
    let mut fields = Vec::new();
    for row in rows(text, delimiter, line) {
        let mut row = row?;
        if row.iter().all(|cell| cell.text.chars().all(|c| DELIMITERS.contains(&c))) {
            continue;
        }
        if row.get(place).is_none_or(|field| field.text.is_empty()) {
            let Field { line, column, .. } = row[place.min(row.len() - 1)];
            return Err(Fault { cause: "this row has no position".into(), line, column });
        }
        fields.push(row.swap_remove(place));
    }
    Ok(fields)
}
