//! Bytes to text.

use std::io::{self, Read};

use super::Fault;

const MAX_LINE: usize = 16 << 20;

/// A line that is too long is refused before the rest is read, so that an endless one is too.
pub(crate) fn read(mut from: impl Read) -> io::Result<Result<String, Fault>> {
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (mut bytes, mut line_start) = (Vec::new(), 0);
    loop {
        let (known, room) = (bytes.len(), line_start + MAX_LINE + 1 - bytes.len());
        if room == 0 {
            let line = decode(&bytes[..line_start]).matches('\n').count() + 1;
            let cause = format!("this line is too long: the most is {} MiB", MAX_LINE >> 20);
            return Ok(Err(Fault { cause, line, column: 1 }));
        }
        if from.by_ref().take(room as u64).read_to_end(&mut bytes)? < room {
            return Ok(foreign(&bytes).map_or_else(|| Ok(decode(&bytes)), Err));
        }
        line_start =
            bytes[known..].iter().rposition(is_line_end).map_or(line_start, |at| known + at + 1);
    }
}

/// Kinds of file that people take for text.
fn foreign(bytes: &[u8]) -> Option<Fault> {
    let kind = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "a workbook or an archive: save the table as CSV"
        }
        [0x1f, 0x8b, ..] => "compressed: unpack it",
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "in UTF-32: save it as UTF-8",
        _ => return None,
    };
    Some(Fault { cause: format!("this file is {kind}"), line: 1, column: 1 })
}

/// The text of a file in UTF-8 or UTF-16, with LF line ends. Bytes of any other encoding become
/// U+FFFD: harmless in a comment or a spare column, and reported in a position.
fn decode(bytes: &[u8]) -> String {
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
