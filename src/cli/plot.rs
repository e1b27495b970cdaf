//! `plot`: a picture of a table.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::failure::Failure;
use super::games::argument;
use super::message::tell;
use super::output::destination;
use super::session::Session;
use super::source::Source;
use crate::formats::plot::PictureFormat;
use crate::tables::{Condition, Hints, PlotOptions, plot};

/// A picture of a table, as SVG or PNG
#[derive(Args)]
#[command(after_help = "\
Heaps and positions are points, coloured by class if the table has that column. Positions of two sizes
are a grid, or a heat map if they are many. A few games are lines, more are a grid, and a census is bars.

Examples:
  nimtab plot tables/strips.csv --out strips.svg
  nimtab heaps 0.156 --max 6000 | nimtab plot - --game 0.156 --out 156.png")]
pub(super) struct Plot {
    /// A table in any format, or a b-file; - is standard input
    file: PathBuf,
    /// The picture: a name that ends in .svg or .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The game whose heaps the rows are, to name it and to prove its period [default: the strips, if they fit]
    #[arg(long)]
    game: Option<String>,
    /// The column to draw, or what the values of a b-file or of terms are [default: the best there is]
    #[arg(long, value_parser = PossibleValuesParser::new(plot::columns()))]
    column: Option<String>,
    /// The title [default: what the table holds]
    #[arg(long)]
    title: Option<String>,
    /// Draw the rows that meet this condition in colour, such as outcome=P
    #[arg(long, value_name = "CONDITION")]
    mark: Vec<Condition>,
}

impl Plot {
    pub(super) fn run(&self, session: &Session) -> Result<(), Failure> {
        let refusal = || format!("--out {}: the name must end in .svg or .png", self.out.display());
        let format = PictureFormat::of(&self.out).ok_or_else(|| Failure::Input(refusal()))?;
        let game = self.game.as_deref().map(|name| argument(name, str::parse)).transpose()?;
        let (source, to) = (Source::read(&self.file)?, destination(&self.out)?);
        let options = PlotOptions { column: self.column.clone(), title: self.title.clone(), game };
        let hints = Hints {
            parser: session.parser.clone(),
            is_database: source.is_spr,
            ..Hints::default()
        };
        let picture = options.draw_file(&session.solver, &source.text, hints, &self.mark);
        let picture = picture.map_err(|error| source.refusal(error))?;
        session.write_bytes(&to, |out| picture.write(out, format))?;
        if picture.left_out > 0 {
            tell(format_args!("{}: {} rows have no value to draw", source.name, picture.left_out));
        }
        Ok(())
    }
}
