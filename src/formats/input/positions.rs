//! Lists of positions or of games: one a line, a table with their column, or a database.

use super::delimited;
use super::field::{Fault, Field};
use super::sheet::Sheet;
use super::title::Key;
use crate::rules::notation::{Author, Games};

/// The positions of a file, unparsed, and who wrote it as far as its header shows. A database
/// without a heading is known only by the name of its file, which the caller reports in `is_spr`.
/// `may_list` is asked before each position, with the number of those before it.
pub(crate) fn positions(
    text: &str,
    is_spr: bool,
    may_list: impl Fn(usize) -> bool,
) -> Result<(Vec<Field>, Author), Fault> {
    let list = |fields: &mut dyn Iterator<Item = Result<Field, Fault>>| {
        let listed = fields.enumerate().take_while(|&(before, _)| may_list(before));
        listed.map(|(_, field)| field).collect::<Result<Vec<_>, _>>()
    };
    let (names, reads) = (["position".to_owned()], Field::is_position);
    let author = if is_spr { Author::SproutsProgram } else { Author::Person };
    let lines = || delimited::rows(text, '\n', 1, &names).map(|row| Ok(row?.swap_remove(0)));
    let sheet = match Sheet::headed(text, |found| found.contains(&names[0]))? {
        Some(sheet) => sheet,
        None if is_spr && !lines().flatten().take(1).all(|first| reads(&first)) => {
            Sheet::of_database(text)
        }
        None => return Ok((list(&mut lines())?, author)),
    };
    let place = match sheet.place("position") {
        Some(place) => place,
        None if sheet.names.is_empty() => return Ok((Vec::new(), author)),
        None => return Err(sheet.fault("these rows have no key `position`")),
    };
    // Joined tables may have other columns, and so headers that are not the same.
    let is_header = |field: &Field| field.text.eq_ignore_ascii_case("position");
    let mut fields = sheet
        .rows(Key { place, reads, suffices: true })
        .map(|row| sheet.key(&row?, place).cloned())
        .filter(|field| !field.as_ref().is_ok_and(is_header));
    Ok((list(&mut fields)?, author.max(sheet.author())))
}

/// The games of a file, unparsed.
pub(crate) fn games(text: &str) -> Result<Vec<Field>, Fault> {
    let is_name = |name: &String| name == "game" || name == "code";
    let Some(sheet) = Sheet::headed(text, |names| names.iter().any(is_name))? else {
        return delimited::rows(text, '\n', 1, &[]).map(|row| Ok(row?.swap_remove(0))).collect();
    };
    let mut places = (0..sheet.names.len()).filter(|&place| is_name(&sheet.names[place]));
    let place = match (places.next(), places.next()) {
        (Some(place), None) => place,
        (Some(_), Some(_)) => return Err(sheet.fault("two columns may name the games: rename one")),
        _ if sheet.names.is_empty() => return Ok(Vec::new()),
        _ => return Err(sheet.fault("these rows have no key `game` or `code`")),
    };
    let key = Key { place, reads: |field| field.text.parse::<Games>().is_ok(), suffices: true };
    sheet.rows(key).map(|row| sheet.key(&row?, place).cloned()).collect()
}
