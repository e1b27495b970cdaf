//! A table of Python's as text, as a grid and as a picture.

use std::path::PathBuf;

use nimtab::{Cell, Format, Layout, Picture, PlotOptions, Table};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::cells::{Lists, lists_of_table, table_of_lists};
use crate::errors::{refusal, unwritten};
use crate::query::game;

/// The layout, the game that the rows do not name, the name of the mark, and which rows have it.
pub(crate) type Styling = (Option<String>, Option<String>, String, Vec<bool>);
/// The column, the title and the game of a picture.
type Options = (Option<String>, Option<String>, Option<String>);

/// Reads `grid`, or what `--wrap` takes.
pub(crate) fn layout(text: &str) -> PyResult<Layout> {
    let wrapped = || text.parse().map_err(|error| PyValueError::new_err(format!("wrap: {error}")));
    if text == "grid" { Ok(Layout::Grid) } else { wrapped() }
}

pub(crate) fn styling_of(table: &Table) -> Styling {
    let nimtab::Styling { layout, game, mark, marked, .. } = table.styling.clone();
    let layout = layout.map(|layout| {
        if let Layout::Wrap(length) = layout { length.to_string() } else { "grid".into() }
    });
    (layout, game, mark, marked)
}

fn styled(lists: &Lists, (name, game, mark, marked): Styling) -> PyResult<Table> {
    let mut table = table_of_lists(lists)?;
    let styling = &mut table.styling;
    styling.layout = name.as_deref().map(layout).transpose()?;
    (styling.game, styling.mark, styling.marked) = (game, mark, marked);
    Ok(table)
}

fn format(name: &str) -> PyResult<Format> {
    const FORMATS: [(&str, Format); 7] = [
        ("csv", Format::Csv),
        ("tsv", Format::Tsv),
        ("markdown", Format::Markdown),
        ("latex", Format::Latex),
        ("json", Format::Json),
        ("bfile", Format::Bfile),
        ("terms", Format::Terms),
    ];
    FORMATS.iter().find(|known| known.0 == name).map(|known| known.1).ok_or_else(|| {
        let known = FORMATS.map(|known| known.0).join(", ");
        PyValueError::new_err(format!("there is no format '{name}', but only {known}"))
    })
}

#[pyfunction]
pub(crate) fn render_table(
    py: Python,
    lists: Lists,
    styling: Styling,
    format_name: &str,
) -> PyResult<String> {
    let (format, table, mut text) = (format(format_name)?, styled(&lists, styling)?, Vec::new());
    let written = py.detach(|| table.write(&mut text, format));
    written.map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(String::from_utf8(text)?)
}

#[pyfunction]
pub(crate) fn save_table(
    py: Python,
    lists: Lists,
    styling: Styling,
    path: PathBuf,
    format_name: Option<&str>,
) -> PyResult<()> {
    let by_name = format_name.map(format).transpose()?;
    let format = by_name
        .map_or_else(|| Format::for_file(&path), Ok)
        .map_err(|error| unwritten(error, &path))?;
    let table = styled(&lists, styling)?;
    py.detach(|| table.save(&path, format)).map_err(|error| unwritten(error, &path))
}

/// The name of the mark, and whether each row meets the conditions.
#[pyfunction]
pub(crate) fn mark_table(lists: Lists, conditions: Vec<String>) -> PyResult<(String, Vec<bool>)> {
    let mut table = table_of_lists(&lists)?;
    table.mark(&conditions).map_err(refusal)?;
    Ok((table.styling.mark, table.styling.marked))
}

/// The labels and the columns of the grid, and the row and the column of each marked cell among those.
#[pyfunction]
pub(crate) fn lay_out<'py>(
    py: Python<'py>,
    lists: Lists,
    styling: Styling,
) -> PyResult<(Lists<'py>, Vec<(u64, u64)>)> {
    let table = styled(&lists, styling)?;
    let grid =
        py.detach(|| table.grid(table.styling.layout.unwrap_or(Layout::Grid))).map_err(refusal)?;
    let (mut dense, mut filled) = (Table::new(grid.header()), grid.filled().peekable());
    let columns = dense.header().len() as u64 - 1;
    for (label, row) in grid.labels().zip(0..) {
        let label = if let Cell::Number(number) = label {
            Cell::Number(number)
        } else {
            Cell::Text(label.to_string().into())
        };
        let cell = |column| {
            filled
                .next_if(|square| square.0 == (row, column))
                .map_or(Cell::Empty, |square| square.1.clone())
        };
        dense.push([label].into_iter().chain((0..columns).map(cell)));
    }
    let marked =
        grid.filled().filter(|square| square.2).map(|((row, column), ..)| (row, column + 1));
    Ok((lists_of_table(py, &dense)?, marked.collect()))
}

fn picture(
    py: Python,
    lists: &Lists,
    styling: Styling,
    (column, title, name): Options,
) -> PyResult<Picture> {
    let (table, mut options) = (styled(lists, styling)?, PlotOptions::default());
    (options.column, options.title, options.game) =
        (column, title, name.as_deref().map(game).transpose()?);
    py.detach(|| nimtab::Solver::with_threads(1)?.draw(&table, &options)).map_err(refusal)
}

#[pyfunction]
pub(crate) fn draw_table(
    py: Python,
    lists: Lists,
    styling: Styling,
    options: Options,
    is_png: bool,
) -> PyResult<Vec<u8>> {
    let (picture, mut bytes) = (picture(py, &lists, styling, options)?, Vec::new());
    py.detach(
        || if is_png { picture.write_png(&mut bytes) } else { picture.write_svg(&mut bytes) },
    )?;
    Ok(bytes)
}

#[pyfunction]
pub(crate) fn save_picture(
    py: Python,
    lists: Lists,
    styling: Styling,
    options: Options,
    path: PathBuf,
) -> PyResult<()> {
    let picture = picture(py, &lists, styling, options)?;
    py.detach(|| picture.save(&path)).map_err(|error| unwritten(error, &path))
}
