//! Lays out the rows of a table as a grid. Only their cells are seen, so it serves any table with such keys.

use std::str::FromStr;

use rustc_hash::FxHashMap;

use crate::engines::columns::Column;
use crate::formats::{Cell, Grid, Labels, Square};
use crate::rules::notation::Plane;
use crate::runtime::error::Error;

/// How one value column is set in two dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Heaps by their game and their size, and a position of two sizes by those.
    Grid,
    /// One game's heaps, in rows of this length.
    Wrap(u64),
    /// The same in rows of the proved period, with the values that differ from it marked.
    WrapPeriod,
}

/// Reads what `--wrap` takes.
impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().parse() {
            Ok(length @ 1..) => Ok(Self::Wrap(length)),
            _ if text.trim().eq_ignore_ascii_case("period") => Ok(Self::WrapPeriod),
            _ => Err(Error::Invalid("expected the length of a row, 1 or more, or `period`".into())),
        }
    }
}

/// How a [`Table`](crate::Table) is shown, besides its format.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Styling {
    /// The layout in which it is written and drawn.
    pub layout: Option<Layout>,
    /// The game whose heaps the rows are, if they do not name it.
    pub game: Option<String>,
    /// What the marked rows have in common, for a legend.
    pub mark: String,
    /// Whether each row is marked. A row past its end is not.
    pub marked: Vec<bool>,
}

/// How many of the first columns say what a row is about, in a table that may have marks or a layout.
pub(super) fn key_count(header: &[impl AsRef<str>]) -> usize {
    1 + usize::from(header.iter().map(AsRef::as_ref).take(2).eq(["game", "n"]))
}

/// The two sizes of a position, with its plane. A pair such as `(3, 5)` is of a user's game, and has none.
pub(super) fn locate(position: &str) -> Option<(Option<Plane>, (u64, u64))> {
    let Some(pair) = position.strip_prefix('(') else {
        return Plane::locate(position).map(|(plane, a, b)| (Some(plane), (a, b)));
    };
    let (a, b) = pair.strip_suffix(')')?.split_once(',')?;
    Some((None, (a.trim().parse().ok()?, b.trim().parse().ok()?)))
}

/// What the rows and the columns of a grid are.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Axes {
    Games,
    Wrapped(u64),
    /// The plane is that of the first position.
    Sizes(Option<Plane>),
}

pub(super) struct GridMaker {
    pub(super) axes: Axes,
    corner: String,
    games: Vec<String>,
    rows_of_games: FxHashMap<String, u64>,
    cells: Vec<Cell<'static>>,
    numbers_of_cells: FxHashMap<Cell<'static>, u32>,
    /// Their places are still the sizes themselves.
    squares: Vec<Square>,
}

impl GridMaker {
    /// For a table with this header.
    pub(super) fn new(
        header: &[impl AsRef<str>],
        layout: Layout,
        game: Option<&str>,
    ) -> Result<Self, Error> {
        let refusal = |cause: &str| Err(Error::Invalid(cause.into()));
        let header: Vec<_> = header.iter().map(AsRef::as_ref).collect();
        let (keys, values) = header.split_at(key_count(&header));
        let axes = match (keys, layout) {
            (["game", _], Layout::Grid) => Axes::Games,
            (["n"], Layout::Grid) if game.is_some() => Axes::Games,
            (["n"], Layout::Grid) => {
                return refusal("--grid: these heaps do not name their game; use --wrap N");
            }
            (["position"], Layout::Grid) => Axes::Sizes(None),
            (["n"], Layout::Wrap(length @ 1..)) => Axes::Wrapped(length),
            (["n"], Layout::Wrap(_)) => return refusal("--wrap: a row has at least one cell"),
            (["n"], Layout::WrapPeriod) => {
                return refusal(
                    "--wrap period: only `heaps` and `strips` prove one; give its length",
                );
            }
            _ => return Err(Self::refusal(layout)),
        };
        let corner = match values {
            [only] if only.ends_with(Column::WinningMove.name()) => {
                return refusal("a layout shows a value, and a winning move is a position");
            }
            &[only] => only.to_owned(),
            _ => {
                let (count, names) = (values.len(), values.join(", "));
                return refusal(&format!(
                    "a layout shows one value column, and these are {count}: {names}; choose one"
                ));
            }
        };
        let (rows_of_games, cells, numbers_of_cells, squares) = Default::default();
        let games = game.filter(|_| keys.len() == 1).map(String::from).into_iter().collect();
        Ok(Self { axes, corner, games, rows_of_games, cells, numbers_of_cells, squares })
    }

    /// For a table that cannot have this layout.
    pub(super) fn refusal(layout: Layout) -> Error {
        Error::Invalid(if layout == Layout::Grid {
            "--grid is for heaps, for the positions of one game that have two sizes, and for the Sprouts family L or P"
                .into()
        } else {
            "--wrap is for the heaps of one game".into()
        })
    }

    /// Adds a row of the table. `group` is for the legend of a picture.
    pub(super) fn add(
        &mut self,
        row: &[Cell<'static>],
        is_marked: bool,
        group: Option<u8>,
    ) -> Result<(), Error> {
        let (value, keys) = row.split_last().expect("a row has a value");
        let place = match (&self.axes, keys) {
            (&Axes::Wrapped(length), &[Cell::Number(n)]) => (n / length, n % length),
            (Axes::Games, &[Cell::Number(n)]) => (0, n),
            (Axes::Games, &[ref game, Cell::Number(n)]) => (self.row_of(game.to_string()), n),
            (Axes::Sizes(_), [Cell::Text(position)]) => self.sizes(position)?,
            (Axes::Sizes(_), [position]) => self.sizes(&position.to_string())?,
            _ => return Err(Error::Invalid("a layout needs heaps whose n is 0 or more".into())),
        };
        let cell = self.numbers_of_cells.get(value).copied().unwrap_or_else(|| {
            self.numbers_of_cells.insert(value.clone(), self.cells.len() as u32);
            self.cells.push(value.clone());
            self.cells.len() as u32 - 1
        });
        self.squares.push(Square { place, cell, is_marked, group });
        Ok(())
    }

    /// Whether any cell is known, and not blank.
    pub(super) fn has_value(&self) -> bool {
        self.cells.iter().any(|cell| !matches!(cell, Cell::Empty | Cell::Unknown))
    }

    fn row_of(&mut self, game: String) -> u64 {
        *self.rows_of_games.entry(game).or_insert_with_key(|game| {
            self.games.push(game.clone());
            self.games.len() as u64 - 1
        })
    }

    fn sizes(&mut self, position: &str) -> Result<(u64, u64), Error> {
        let known = if let Axes::Sizes(plane) = &self.axes { plane.as_ref() } else { None };
        if let Some(sizes) = known.and_then(|plane| plane.sizes(position)) {
            return Ok(sizes);
        }
        let fits = |(plane, _): &(Option<_>, _)| self.squares.is_empty() || known == plane.as_ref();
        let Some((plane, sizes)) = locate(position).filter(fits) else {
            return Err(Error::Invalid(format!(
                "{}; `{position:.40}` has no place in this one",
                Self::refusal(Layout::Grid)
            )));
        };
        self.axes = Axes::Sizes(plane);
        Ok(sizes)
    }

    /// The grid, of any size.
    pub(super) fn finish(mut self) -> Grid {
        let plane = if let Axes::Sizes(plane) = &self.axes { plane.clone() } else { None };
        let plane = plane.as_ref();
        if plane.is_some_and(Plane::is_halved) {
            self.mirror();
        }
        sort(&mut self.squares);
        let [mut rows, mut columns] = extents(&self.squares);
        match self.axes {
            Axes::Wrapped(length) => columns = (0, length),
            Axes::Games => rows = (0, self.games.len() as u64),
            Axes::Sizes(_) => {}
        }
        for Square { place, .. } in &mut self.squares {
            *place = (place.0 - rows.0, place.1 - columns.0);
        }
        let numbers = |(first, count), step| Labels::Numbers { first: first * step, step, count };
        let starts_alike = rows.0 == columns.0 && plane.is_none_or(|plane| plane.first() == rows.0);
        Grid {
            offset: Some(rows.0).filter(|_| matches!(self.axes, Axes::Sizes(_)) && starts_alike),
            rows: match self.axes {
                Axes::Games => Labels::Names(self.games),
                Axes::Wrapped(length) => numbers(rows, length),
                Axes::Sizes(_) => numbers(rows, 1),
            },
            columns: numbers(columns, 1),
            is_symmetric: plane.is_some_and(Plane::is_of_sprouts),
            corner: self.corner,
            cells: self.cells,
            squares: self.squares,
        }
    }

    /// A grid that can be written.
    pub(super) fn finish_within_limits(self) -> Result<Grid, Error> {
        let grid = self.finish();
        Grid::require_size(grid.rows.count().into(), grid.columns.count().into()).map(|()| grid)
    }

    /// Adds the boards that a list leaves out, since they are others turned. If those fill the list's
    /// own rectangle, it is the one that was asked for; otherwise the list is of chosen boards, and
    /// each gets its image.
    fn mirror(&mut self) {
        let [rows, columns] = extents(&self.squares);
        let has = |(first, count): (u64, u64), size: u64| size >= first && size - first < count;
        let image = |square: &Square| Square { place: (square.place.1, square.place.0), ..*square };
        let (inside, outside): (Vec<_>, Vec<_>) = (self.squares.iter().map(image))
            .partition(|image| has(rows, image.place.0) && has(columns, image.place.1));
        self.squares.extend(inside);
        sort(&mut self.squares);
        if (self.squares.len() as u64) < rows.1.saturating_mul(columns.1) {
            self.squares.extend(outside);
        }
    }
}

/// Row by row. Of two squares at one place, the first stays.
fn sort(squares: &mut Vec<Square>) {
    squares.sort_by_key(|square| square.place);
    squares.dedup_by_key(|square| square.place);
}

/// The first and the number of the rows, and of the columns.
fn extents(squares: &[Square]) -> [(u64, u64); 2] {
    let sides: [fn(&Square) -> u64; 2] = [|square| square.place.0, |square| square.place.1];
    sides.map(|side| match squares.iter().map(side).min().zip(squares.iter().map(side).max()) {
        Some((least, most)) => (least, (most - least).saturating_add(1)),
        None => (0, 0),
    })
}
