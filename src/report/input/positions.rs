//! Lists of positions: one a line, or a table with a `position` column.

use super::sheet::{Sheet, is_empty};
use super::{Fault, Field, delimited};

/// Calls `visit` with each position of a file, unparsed. A title may stand above a header, but a
/// line there that `is_position` is refused rather than dropped.
pub(crate) fn positions<E>(
    text: &str,
    is_position: impl Fn(&str) -> bool,
    mut visit: impl FnMut(Result<Field, Fault>) -> Result<(), E>,
) -> Result<(), E> {
    let lines = |text| {
        let rows = delimited::rows(text, '\n', 1);
        rows.filter(|row| !row.as_ref().is_ok_and(|row| is_empty(row)))
            .map(|row| Ok(row?.swap_remove(0)))
    };
    let sheet = match Sheet::headed(text, |names| names.iter().any(|name| name == "position")) {
        Ok(Some(sheet)) => sheet,
        Ok(None) => return lines(text).try_for_each(visit),
        Err(fault) => return visit(Err(fault)),
    };
    if let Some(stray) = lines(sheet.title).flatten().find(|field| is_position(&field.text)) {
        let cause = format!("this position stands above the header in line {}", sheet.line);
        return visit(Err(stray.fault(cause)));
    }
    let Some(place) = sheet.place("position") else { return Ok(()) };
    sheet
        .rows()
        .map(|row| sheet.key(&row?, place).cloned())
        .filter(|field| {
            !field.as_ref().is_ok_and(|field| field.text.eq_ignore_ascii_case("position"))
        })
        .try_for_each(visit)
}
