//! A picture of a file, of rows as they are computed, or of a table that is held.

use super::data::{Data, Origin};
use super::grid;
use super::heights::{self, printable};
use crate::formats::plot::{Chart, Picture};
use crate::formats::{Cell, Format, TableWriter};
use crate::rules::heap::HeapGame;
use crate::runtime::error::Error;
use crate::runtime::stop::Stop;
use crate::solver::Solver;
use crate::tables::condition::Condition;
use crate::tables::held::Table;
use crate::tables::report::Report;
use crate::tables::rows::Rows;
use crate::tables::stated::Hints;

/// The options of [`Solver::draw`], which are those of `nimtab plot`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlotOptions {
    /// The column to draw, if not the best there is.
    pub column: Option<String>,
    /// The title, if not one that says what the table holds.
    pub title: Option<String>,
    /// The game whose heaps the rows are, to name it and to prove its period.
    pub game: Option<HeapGame>,
}

impl PlotOptions {
    fn picture(&self, mut chart: Chart, left_out: usize) -> Picture {
        chart.title = self.title.as_ref().map_or(chart.title, |title| printable(title, 80));
        Picture { chart, left_out }
    }

    /// The picture of a user's file, with the rows marked that meet the conditions.
    pub(crate) fn draw_file(
        &self,
        solver: &Solver,
        text: &str,
        hints: Hints,
        marks: &[Condition],
    ) -> Result<Picture, Error> {
        self.draw_text(solver, text, hints, &Origin::File(marks))
    }

    fn draw_text(
        &self,
        solver: &Solver,
        text: &str,
        hints: Hints,
        origin: &Origin,
    ) -> Result<Picture, Error> {
        let data = Data::read(text, hints, self.column.as_deref(), origin)?;
        let left_out = data.unknown;
        Ok(self.picture(data.chart(solver, self.game.clone())?, left_out))
    }

    /// Rows in a layout are drawn in it. Any others are drawn just as the file of them would be.
    pub(crate) fn draw_rows(
        &self,
        solver: &Solver,
        rows: Rows,
        stop: &Stop,
    ) -> Result<(Picture, Report), Error> {
        let inner = |error: std::io::Error| {
            error.downcast().unwrap_or_else(|error| Error::Invalid(error.to_string()))
        };
        let nothing = |cause: String| {
            if solver.has_stopped() { Error::Stopped } else { Error::Invalid(cause) }
        };
        let (names, mark) = (rows.header.clone(), rows.styling.mark.clone());
        if let Some(layout) = rows.styling.layout {
            let (maker, report) = rows.laid_out(layout, stop).map_err(inner)?;
            let spec =
                heights::all().find(|spec| names.last().is_some_and(|name| name == spec.name));
            let spec = spec
                .filter(|_| maker.has_value())
                .ok_or_else(|| nothing("this table has no value to draw".into()))?;
            let chart =
                grid::chart(maker, spec, (self.game.as_ref(), &printable(&mark, 60)), false);
            return Ok((self.picture(chart, 0), report));
        }
        let (mut text, mut marks) = (Vec::new(), Vec::new());
        let header: Vec<_> = names.iter().map(String::as_str).collect();
        let mut writer = TableWriter::new(&mut text, Format::Csv, &header).map_err(inner)?;
        let mut take = |cells: &[Cell<'static>], is_marked| {
            marks.push(is_marked);
            writer.row(cells)
        };
        let (report, _) = rows.each(stop, &mut take).map_err(inner)?;
        writer.finish(&[]).map_err(inner)?;
        match self.draw_text(
            solver,
            &String::from_utf8_lossy(&text),
            Hints::default(),
            &Origin::Own(&mark, &marks),
        ) {
            Err(Error::Unreadable { cause, .. }) => Err(nothing(cause)),
            drawn => Ok((drawn?, report)),
        }
    }
}

impl Solver {
    /// A picture of a table, in its layout and with its marks, as `nimtab plot` draws it.
    ///
    /// ```
    /// use nimtab::{Column, PlotOptions, Query, Solver};
    ///
    /// let (solver, mut svg) = (Solver::new()?, Vec::new());
    /// let table = solver.table(Query::boards("wythoff", (9, 9), &[Column::Grundy])?.mark("outcome=P")?)?;
    /// solver.draw(&table, &PlotOptions::default())?.write_svg(&mut svg)?;
    /// assert!(String::from_utf8(svg)?.contains("outcome=P"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it has no value to draw, or not those of the game.
    pub fn draw(&self, table: &Table, options: &PlotOptions) -> Result<Picture, Error> {
        Ok(options.draw_rows(self, table.into(), &Stop::default())?.0)
    }
}
