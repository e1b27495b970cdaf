//! The lists of positions that have a table of values.

use std::ops::RangeInclusive;

use super::filter::tests;
use super::kind::{TableJob, written_specs};
use super::kinds::Positions;
use super::kinds::sweep::Sweep;
use super::kinds::values::Named;
use super::query::Query;
use super::rectangle::Rectangle;
use super::request::Request;
use super::rows::Rows;
use crate::engines::columns::Column;
use crate::formats::ruleset_file::RulesetFile;
use crate::rules::boards::{Board, BoardGame, MAX_SHAPE, shapes};
use crate::rules::notation::{Parser, SIZED_NAMES};
use crate::rules::sprouts::{Family, MAX_SPOTS};
use crate::rules::text::suggestion;
use crate::rules::vector::padded;
use crate::rules::{Position, Rules};
use crate::runtime::error::Error;

impl Positions {
    fn listed_by(
        list: impl FnMut(&mut TableJob) -> Result<Vec<Named>, Error> + Send + 'static,
        columns: &[Column],
    ) -> Self {
        let spell = |(name, _): &Named| Parser::new().marked(name).into_owned();
        let list = Box::new(list);
        Self {
            list,
            columns: columns.into(),
            ruleset: None,
            spell,
            is_numbered: false,
            extent: None,
        }
    }

    fn given(mut rows: Vec<Named>, columns: &[Column]) -> Self {
        Self::listed_by(move |_| Ok(std::mem::take(&mut rows)), columns)
    }
}

impl Query {
    /// The table of `nimtab solve`.
    pub fn values(positions: impl IntoIterator<Item = Position>, columns: &[Column]) -> Self {
        let rows = positions.into_iter().map(|position| (position.to_string(), position));
        Self::of(Positions::given(rows.collect(), columns))
    }

    /// The same with the text of each position, as it was read with this ruleset file. `is_cut` says
    /// that a stop came before the end of the list.
    pub(crate) fn named(
        mut rows: Vec<Named>,
        is_cut: bool,
        ruleset: Option<&Rules>,
        columns: &[Column],
    ) -> Self {
        let list = move |job: &mut TableJob| {
            job.report.is_list_cut = is_cut;
            Ok(std::mem::take(&mut rows))
        };
        let mut kind =
            Positions { ruleset: ruleset.cloned(), ..Positions::listed_by(list, columns) };
        if ruleset.is_some() {
            // A list may have bare names too, and a certificate must not.
            kind.spell = |(_, position)| position.to_string();
        }
        Self::of(kind)
    }

    /// The table of `nimtab ruleset`: each position of the file, in its order.
    pub fn ruleset(file: &RulesetFile, columns: &[Column]) -> Self {
        let rows = file.positions().map(|(name, position)| (name.to_owned(), position));
        let (ruleset, spell) = (Some(file.rules().clone()), |(name, _): &Named| format!("@{name}"));
        Self::of(Positions { ruleset, spell, ..Positions::given(rows.collect(), columns) })
    }

    /// The table of `nimtab sprouts`: the members of some families, such as `S` or `S,A,L,P`, that
    /// arise from these numbers of spots.
    ///
    /// # Errors
    /// If there is no such family, or the spots are past their limit.
    pub fn sprouts(
        families: &str,
        spots: RangeInclusive<u64>,
        columns: &[Column],
    ) -> Result<Self, Error> {
        let family = |name: &str| {
            let is_named =
                |family: &Family| format!("{family:?}").eq_ignore_ascii_case(name.trim());
            let cause = || format!("there is no family `{name}`, but only S, A, L and P");
            Family::ALL.into_iter().find(is_named).ok_or_else(|| Error::Invalid(cause()))
        };
        let (families, max) =
            (families.split(',').map(family).collect::<Result<Vec<_>, _>>()?, *spots.end());
        if max > MAX_SPOTS {
            let cause = format!("--max {max}: a land may have at most {MAX_SPOTS} spots");
            return Err(Error::Limit(cause));
        }
        let names =
            families.iter().flat_map(|family| spots.clone().flat_map(|n| family.members(n as u8)));
        let rows = names.map(|name| (name.to_string(), name.position())).collect();
        let is_numbered = matches!(families[..], [Family::S | Family::A]);
        Ok(Self::of(Positions { is_numbered, ..Positions::given(rows, columns) }))
    }

    /// The table of `nimtab boards GAME --max RxC`: the rectangles of `aces` or `cram`, without those
    /// that are another one turned, or the positions of a vector game or a tartan game.
    ///
    /// # Errors
    /// If there is no such game, or the size is past its limit.
    pub fn boards(game: &str, size: (u64, u64), columns: &[Column]) -> Result<Self, Error> {
        Self::boards_to(game, &[size.0, size.1], columns)
    }

    /// As [`boards`](Self::boards), with as many sizes as a position of the game has.
    ///
    /// # Errors
    /// As `boards`, or if the sizes are too few or too many.
    pub fn boards_to(game: &str, sizes: &[u64], columns: &[Column]) -> Result<Self, Error> {
        if let Some(rules) = Rules::of_sizes(game) {
            let rules = rules.map_err(|error| Error::Invalid(format!("`{game:.60}`, {error}")))?;
            rules.check_sizes(sizes).map_err(|why| Error::Invalid(format!("--max: {why}")))?;
            return Ok(Self::rectangle(Rectangle { rules, corner: padded(sizes) }, columns.into()));
        }
        let game = board_game(game)?;
        let &[rows, files] = sizes else {
            return Err(Error::Invalid("--max: a size is rows by columns, as in 3x4".into()));
        };
        let (rows, files) =
            Board::check_size(rows, files).map_err(|why| Error::Limit(format!("--max: {why}")))?;
        let sizes = (1..=rows).flat_map(|r| (1..=files).map(move |c| (r, c)));
        let boards =
            sizes.filter(|&(r, c)| r <= c || r > files).map(|size| named(&Board::full(game, size)));
        Ok(Self::of(Positions::given(boards.collect(), columns)))
    }

    /// One sweep gives all rows of a vector game, unless moves or a certificate are asked for.
    fn rectangle(rectangle: Rectangle, columns: Vec<Column>) -> Self {
        Self::by(move |solver, request| {
            solver.require_search([])?;
            if rectangle.rules.vector().is_some() && !needs_positions(request, &columns)? {
                return Rows::compute(Sweep::new(rectangle, columns), solver, request);
            }
            let (extent, list) =
                (rectangle.extent(), move |job: &mut TableJob| listed(&rectangle, job));
            Rows::compute(
                Positions { extent, ..Positions::listed_by(list, &columns) },
                solver,
                request,
            )
        })
    }

    /// The table of `nimtab boards GAME --cells N`: every shape of up to this many joined cells.
    ///
    /// # Errors
    /// If the game is not `aces` or `cram`, or the cells are past their limit.
    pub fn shapes(game: &str, cells: u64, columns: &[Column]) -> Result<Self, Error> {
        if Rules::of_sizes(game).is_some() {
            let cause = format!("{game:.60} has no shapes: give --max RxC, not --cells");
            return Err(Error::Invalid(cause));
        } else if cells > MAX_SHAPE {
            let cause = format!("--cells: a shape may have at most {MAX_SHAPE} cells, not {cells}");
            return Err(Error::Limit(cause));
        }
        let game = board_game(game)?;
        let list = move |job: &mut TableJob| {
            let (shapes, has_all) = shapes(game, cells, &job.solver.monitor.stop_in_time());
            job.report.is_list_cut = !has_all;
            Ok(job.list(shapes.iter().map(named)))
        };
        Ok(Self::of(Positions::listed_by(list, columns)))
    }
}

fn board_game(name: &str) -> Result<BoardGame, Error> {
    let found = BoardGame::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(name));
    let cause = || {
        let names = ["aces", "cram"].into_iter().chain(SIZED_NAMES.map(|(name, ..)| name));
        format!(
            "there are no boards of `{name:.60}`{}, but only of {}, take/MOVE/… and tartan/GAME/GAME",
            suggestion(name, names.clone()),
            names.collect::<Vec<_>>().join(", ")
        )
    };
    found.ok_or_else(|| Error::Invalid(cause()))
}

fn named(board: &Board) -> Named {
    (board.to_string(), Position::of_board(board))
}

fn needs_positions(request: &Request, shown: &[Column]) -> Result<bool, Error> {
    let specs = written_specs::<Positions>();
    let tests =
        [tests(&request.conditions, &specs, "--where")?, tests(&request.marks, &specs, "--mark")?];
    let mut columns =
        tests.iter().flatten().filter_map(|test| test.spec.value).chain(shown.iter().copied());
    let is_move = |column| matches!(column, Column::WinningMove | Column::MisereWinningMove);
    Ok(request.proves || columns.any(is_move))
}

fn listed(rectangle: &Rectangle, job: &mut TableJob) -> Result<Vec<Named>, Error> {
    const MOST_ROWS: u128 = 10_000_000;
    /// About what a row holds: its name, its position, its task and its values.
    const ROW_BYTES: u128 = 350;
    let (count, Rectangle { rules, .. }) = (rectangle.count(), rectangle);
    let (table, room) = (format!("a table of {count} rows"), job.solver.room());
    if count > MOST_ROWS {
        return Err(Error::Limit(format!("--max: this is {table}, and the most is {MOST_ROWS}")));
    } else if count > 4096 && count * ROW_BYTES > room.into() {
        return Err(Error::memory(&table, count * ROW_BYTES, room));
    }
    let position = |sizes: &[u64]| rules.position_of_sizes(&sizes[..rules.dimensions()]);
    Ok(job.list(rectangle.each().map(|sizes| (rectangle.name(&sizes), position(&sizes)))))
}
