//! Writes a certificate.

use std::io::{self, Write};

use super::prover::{MisereProof, NormalProof};
use super::statement::{Claim, END, GameSum, MAGIC, NumberedGame, StatedRow};
use crate::heaps::quotient::Quotient;
use crate::rules::notation::{escaped, spell_literally};
use crate::rules::{Component, Kept, Position, Rules, Scratch};
use crate::runtime::error::Error;
use crate::value::{Nimber, Play};

/// Refuses positions that a certificate could not name.
pub(crate) fn check_notation(positions: &[Position]) -> Result<(), Error> {
    let rulesets = Rules::met_in(positions.iter().flat_map(|position| &position.components));
    match rulesets.into_iter().find(|rules| rules.kept() == Kept::Not && rules.prefix() != "@") {
        Some(rules) => Err(rules.fault("has no notation for a certificate: use `Adapter::named`")),
        None => Ok(()),
    }
}

fn word(sum: &[Component]) -> String {
    escaped(&spell_literally(sum), "")
}

/// What follows the first word of a line that may be of either kind of play.
fn mark(play: Play) -> &'static str {
    if play == Play::Misere { "misere " } else { "" }
}

fn known(value: Option<Nimber>) -> String {
    value.map_or_else(|| "?".into(), |value| value.to_string())
}

/// Writes a certificate of the rows, each of which comes with the text of its position.
pub(crate) fn write(
    out: &mut dyn Write,
    rows: &[(String, &StatedRow)],
    (normal, misere): (&NormalProof, &MisereProof),
    quotients: &[Quotient],
) -> io::Result<()> {
    let out = &mut io::BufWriter::new(out);
    // Only the lines on boards need format 5, and an earlier release can check any other certificate.
    let is_board = |part: &Component| matches!(part, Component::Keyed(rules, _) if rules.shape_game().is_some());
    let has_boards = normal.claims.iter().any(|claim| is_board(&claim.subject));
    writeln!(out, "{MAGIC} {}", if has_boards { 5 } else { 4 })?;
    let rulesets = Rules::met_in(rows.iter().flat_map(|row| &row.1.position.components));
    for rules in rulesets.into_iter().filter(|rules| rules.kept() != Kept::Not) {
        writeln!(out, "ruleset {}", rules.id())?;
    }
    for (name, StatedRow { play, outcome, grundy, .. }) in rows {
        let play = mark(*play);
        let name = name.replace(['\n', '\r', '\t'], " ");
        writeln!(out, "row {play}{} {} {name}", outcome.name(), known(*grundy))?;
    }
    for Claim { subject, value, witnesses } in &normal.claims {
        write!(out, "part {} {}", word(std::slice::from_ref(subject)), known(*value))?;
        witnesses
            .iter()
            .try_for_each(|(value, option)| write!(out, " {value}:{}", word(option)))?;
        writeln!(out)?;
    }
    write_replacements(out, &normal.replaced, Play::Normal)?;
    write_replacements(out, &misere.replaced, Play::Misere)?;
    for (number, game) in (1_u64..).zip(&misere.games) {
        let (kind, text) = match game {
            NumberedGame::Component(component) => ("game", word(std::slice::from_ref(component))),
            NumberedGame::Braces(options) => ("game", in_braces(options)),
            NumberedGame::Form(options) => ("form", in_braces(options)),
        };
        writeln!(out, "{kind} {number} {text}")?;
    }
    for (games, term) in &misere.equals {
        writeln!(out, "equal {} {term}", GameSum::of(games))?;
    }
    for Claim { subject, value, witnesses } in misere.claims() {
        write!(out, "sum {} {}", GameSum::of(&subject), known(value))?;
        witnesses.iter().try_for_each(|(value, option)| write!(out, " {value}:{option}"))?;
        writeln!(out)?;
    }
    (1..).zip(quotients).try_for_each(|(number, found)| write_quotient(out, number, found))?;
    writeln!(out, "{END}")?;
    out.flush()
}

fn write_quotient(out: &mut impl Write, number: u64, quotient: &Quotient) -> io::Result<()> {
    let Quotient { setting, monoid, classes, .. } = quotient;
    write!(out, "quotient {number} {setting} {} ", monoid.order())?;
    match quotient.period() {
        Some(period) => writeln!(out, "period {} {}", period.length, period.preperiod)?,
        None => writeln!(out, "partial")?,
    }
    let labels: Vec<_> = monoid.labels.iter().map(|&label| u16::from(label)).collect();
    let times = monoid.generators.iter().map(|generator| ("times", &generator.times[..]));
    let lists = [("labels", &labels[..]), ("classes", &classes[1..])];
    for (kind, list) in lists.into_iter().chain(times) {
        write!(out, "{kind} {number}")?;
        list.iter().try_for_each(|entry| write!(out, " {entry}"))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_replacements(out: &mut impl Write, lands: &[Component], play: Play) -> io::Result<()> {
    let scratch = &mut Scratch::default();
    for land in lands {
        let Component::Keyed(rules, key) = land else { continue };
        let simplest = rules.spell(rules.simplest(key, play, scratch).0);
        write!(out, "replace {}{} {simplest}", mark(play), rules.spell(key))?;
        for step in rules.replacements(key, play, scratch) {
            // Letters are named in the order in which they come, so the two strings begin alike.
            let (before, after) = (rules.spell(&step.before), rules.spell(&step.after));
            let end: usize = before.split('|').take(step.kept).map(|kept| kept.len() + 1).sum();
            let (rest, part, equal) = (&before[..end - 1], &before[end..], &after[end..]);
            write!(out, " {}:{rest}:{part}:{equal}", step.nimber)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn in_braces(options: &[GameSum]) -> String {
    format!("{{{}}}", options.iter().map(GameSum::to_string).collect::<Vec<_>>().join(","))
}
