//! The nimber databases of SPOTS and GLOP: a header, and then a position and its nimber a line.

use crate::Position;
use crate::report::input::Fault;

pub(crate) const HEADER: &str = "[Positions+Nimber]";

pub(crate) struct Record<'a> {
    pub(crate) line: usize,
    pub(crate) text: &'a str,
    pub(crate) nimber: u64,
}

pub(crate) fn read(text: &str) -> Result<(Vec<Record<'_>>, Vec<Position>), Fault> {
    let mut records = (Vec::new(), Vec::new());
    for (line, whole) in (1..).zip(text.lines()) {
        let fault = |column: usize, cause: &str| Fault { cause: cause.into(), line, column };
        let content = whole.split('#').next().unwrap_or("").trim_end();
        if content.is_empty() || content.trim_start().eq_ignore_ascii_case(HEADER) {
            continue;
        }
        if content.trim_start().starts_with('[') {
            return Err(fault(1, &format!("only a database headed {HEADER} can be read")));
        }
        let (text, nimber) = content.rsplit_once(char::is_whitespace).unwrap_or((content, ""));
        let after = text.chars().count() + 2;
        let nimber = nimber
            .parse()
            .map_err(|_| fault(after, "expected a space and a nimber after the position"))?;
        let position: Position = text
            .parse()
            .map_err(|error: crate::ParseError| fault(error.column(), error.cause()))?;
        records.extend([(Record { line, text: text.trim(), nimber }, position)]);
    }
    Ok(records)
}
