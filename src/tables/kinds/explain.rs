//! Positions with each of their options, and the reasons in words: the table of `solve --explain`.

use std::collections::HashSet;
use std::rc::Rc;

use super::prelude::*;
use super::values::{self, Named};
use crate::formats::input::Field;
use crate::rules::Position;
use crate::runtime::monitor::Monitor;
use crate::solver::explain::Explanation;
use crate::tables::request::View;

pub(crate) struct Explain {
    positions: Vec<Named>,
    columns: Vec<Column>,
    /// Names what has stopped the work, if something has.
    stopper: Box<dyn Fn() -> Option<String> + Send>,
}

/// An explanation, with the place of one of its options or none for the position itself.
type Explained = (Rc<Explanation>, Option<usize>);

impl Query {
    /// The table of `nimtab solve --explain`: a row for each position, and one for each of its options.
    pub fn explain(positions: impl IntoIterator<Item = Position>, columns: &[Column]) -> Self {
        let named = positions.into_iter().map(|position| (position.to_string(), position));
        Self::explain_named(named.collect(), columns, || None)
    }

    pub(crate) fn explain_named(
        positions: Vec<Named>,
        columns: &[Column],
        stopper: impl Fn() -> Option<String> + Send + 'static,
    ) -> Self {
        Self::of(Explain { positions, columns: columns.into(), stopper: Box::new(stopper) })
    }
}

impl TableKind for Explain {
    const NAME: &str = "explain";
    const EXAMPLE: &str = "solve T4 *2 --explain";
    const COLUMNS: &[Entry<Explained>] = &[
        entry(POSITION, |(why, _)| Cell::of(&why.name)),
        entry(subkey("option", Text).role(Role::Qualifier), |(why, option)| {
            option.map_or(Cell::Empty, |option| Cell::of(&why.options[option].position))
        }),
        entry(remark("note", Text), |(why, option)| match option {
            Some(option) => Cell::text(why.note(&why.options[*option])),
            None => Cell::text(why.summary()),
        }),
    ];
    const VALUES: Option<fn(&Explained) -> &Values> =
        Some(|(why, option)| option.map_or(&why.values, |option| &why.options[option].values));
    const KNOWN_BY: &[&[&str]] = &[&["option"], &["note"]];

    type Key = Explained;
    type Row = Explained;
    /// The last position as its cell spells it, and the text of each of its options. Most options in a
    /// file are spelled as nimtab spells them.
    type Memo = Option<(String, HashSet<String>)>;

    fn header(&self) -> Vec<&'static str> {
        [&[POSITION.name], &Explanation::header(&self.columns)[..]].concat()
    }

    fn keys(&mut self, job: &mut TableJob) -> Result<Stream<Explained>, Error> {
        if matches!(job.request.view, View::Prose { .. }) && !job.request.conditions.is_empty() {
            return Err(Error::Invalid(
                "--where chooses rows of a table: give --explain a --format, such as csv".into(),
            ));
        }
        let shown = Explanation::columns_for(&self.columns);
        if let Some(column) = job.columns().iter().find(|column| !shown.contains(column)) {
            let cause = "--where: an explanation has only its own columns";
            return Err(Error::Invalid(format!("{cause}, so add {} to them", column.name())));
        }
        let (names, positions): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.positions).into_iter().unzip();
        job.solver.require_search(&positions)?;
        let mut explained = job.solver.explain(&positions, &self.columns)?;
        for (why, name) in explained.iter_mut().zip(names) {
            why.name = name;
            if let Some(stopper) = (self.stopper)() {
                why.stopper = stopper;
            }
        }
        job.report.flaw =
            (!explained.iter().all(Explanation::is_complete)).then_some(Flaw::Unknown);
        Ok(Box::new(explained.into_iter().map(Rc::new).flat_map(|why| {
            let options = std::iter::once(None).chain((0..why.options.len()).map(Some));
            options.map(move |option| (Rc::clone(&why), option))
        })))
    }

    fn label((why, _): &Explained) -> String {
        why.name.clone()
    }

    fn rows(self, rows: Stream<Explained>, _: &mut TableJob) -> Result<Stream<Explained>, Error> {
        Ok(rows)
    }

    fn prose((why, option): &Explained, _: bool) -> Option<String> {
        option.is_none().then(|| why.to_string())
    }

    fn ask(row: &StatedRow, check: &mut Check<Self::Memo>) -> Result<Ticket, Error> {
        let (position, parser) = (check.table.label(row)?, &check.table.hints.parser);
        let Some(option) = stated_option(row, check.table) else {
            return values::ask(Subject::Position(position.position(parser)?), row, check);
        };
        let (parsed, known) = (values::read_option(option, parser)?, &mut check.memo);
        if known.as_ref().is_none_or(|(text, _)| *text != position.text) {
            let listed = position.position(parser)?.listed_options().unwrap_or_default();
            *known =
                Some((position.text.clone(), listed.iter().map(Position::to_string).collect()));
        }
        if known.as_ref().is_some_and(|(_, options)| options.contains(option.unguarded()))
            || position.position(parser)?.has_option(&parsed, &Monitor::default()).unwrap_or(false)
        {
            return values::ask(Subject::Position(parsed), row, check);
        }
        let cause =
            format!("{} is not among the options of {}", option.quoted(), position.quoted());
        Err(option.fault(cause).into())
    }

    fn judge(row: &StatedRow, ticket: Ticket, check: &Check<Self::Memo>) -> Result<Verdict, Error> {
        let label = stated_option(row, check.table).unwrap_or(check.table.label(row)?);
        Ok(Verdict::new(Cell::of(label.unguarded()), values::judge(row, ticket, &check.inquiry)?))
    }
}

fn stated_option<'r>(row: &'r StatedRow, table: &StatedTable) -> Option<&'r Field> {
    table.field(row, "option").filter(|option| !option.text.is_empty())
}
