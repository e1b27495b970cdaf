//! A chart as SVG or PNG.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use plotters::prelude::*;

use super::canvas::{Canvas, FONT};
use super::chart::{Chart, Kind};
use super::grid::Plan;
use super::heat_map::Raster;
use super::{bars, points};
use crate::formats::output::Destination;

/// Of any chart but a grid.
const SIZE: (i32, i32) = (960, 540);
/// The pixels of a PNG for each unit of the SVG.
const PNG_SCALE: i32 = 2;

/// A table as [`Solver::draw`](crate::Solver::draw) has drawn it.
pub struct Picture {
    pub(crate) chart: Chart,
    /// The rows that have no value to draw.
    pub(crate) left_out: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum PictureFormat {
    Svg,
    Png,
}

impl PictureFormat {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }
}

impl Picture {
    /// Writes it as SVG. A heat map is an image within that.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_svg(&self, mut out: impl Write) -> io::Result<()> {
        let (plan, mut svg) = (self.plan()?, String::new());
        self.draw(SVGBackend::with_string(&mut svg, size(plan.as_ref(), 1)), plan.as_ref(), 1)?;
        if let Some(Raster { corner: (x, y), width, pixels }) = plan.and_then(|plan| plan.raster(1))
        {
            let (mut png, height) = (Vec::new(), pixels.len() / width);
            encode(&mut png, width, &pixels)?;
            let image = format!(
                "<image xmlns:xlink=\"http://www.w3.org/1999/xlink\" x=\"{x}\" y=\"{y}\" width=\"{width}\" \
                 height=\"{height}\" style=\"image-rendering:pixelated\" \
                 xlink:href=\"data:image/png;base64,{}\"/>\n",
                BASE64_STANDARD.encode(png)
            );
            svg.insert_str(svg.rfind("</svg>").unwrap_or(0), &image);
        }
        out.write_all(svg.as_bytes())
    }

    /// Writes it as PNG, with two pixels for each unit of the SVG.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let plan = self.plan()?;
        let size = size(plan.as_ref(), PNG_SCALE);
        let (whole, mut all) = (size.0 as usize, vec![[0; 3]; (size.0 * size.1) as usize]);
        self.draw(
            BitMapBackend::with_buffer(all.as_flattened_mut(), size),
            plan.as_ref(),
            PNG_SCALE,
        )?;
        if let Some(Raster { corner: (x, y), width, pixels }) =
            plan.and_then(|plan| plan.raster(PNG_SCALE))
        {
            let rows = all.chunks_mut(whole).skip(y).zip(pixels.chunks(width));
            rows.for_each(|(row, over)| row[x..x + width].copy_from_slice(over));
        }
        encode(out, whole, &all)
    }

    /// Writes a file whose name ends in `.svg` or `.png`. It is replaced whole or not at all.
    ///
    /// # Errors
    /// If that fails, or with [`io::ErrorKind::InvalidInput`] for another name.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let refusal =
            || io::Error::new(io::ErrorKind::InvalidInput, "the name must end in .svg or .png");
        let format = PictureFormat::of(path.as_ref()).ok_or_else(refusal)?;
        Destination::at(path.as_ref())?.write(|out| self.write(out, format))
    }

    pub(crate) fn write(&self, out: &mut dyn Write, format: PictureFormat) -> io::Result<()> {
        match format {
            PictureFormat::Svg => self.write_svg(out),
            PictureFormat::Png => self.write_png(out),
        }
    }

    fn plan(&self) -> io::Result<Option<Plan<'_>>> {
        // The font is built in: a cluster's nodes often have none.
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| io::Error::other("the built-in font is damaged"))?;
        Ok(if let Kind::Grid(squares) = &self.chart.kind { Some(Plan::new(squares)) } else { None })
    }

    fn draw<B: DrawingBackend>(
        &self,
        backend: B,
        plan: Option<&Plan>,
        scale: i32,
    ) -> io::Result<()> {
        let (canvas, chart) = (Canvas { area: backend.into_drawing_area(), scale }, &self.chart);
        let legend =
            chart.series.iter().filter(|series| plan.is_none_or(|plan| plan.shows(series.ink)));
        let legend: Vec<_> = legend.map(|series| (&series.name[..], series.ink)).collect();
        let drawn = canvas.heading(chart, &legend).and_then(|()| match (plan, &chart.kind) {
            (Some(plan), _) => plan.draw(&canvas, chart),
            (_, Kind::Bars) => bars::draw(&canvas, chart),
            _ => points::draw(&canvas, chart),
        });
        let shown = drawn.and_then(|()| canvas.area.present());
        shown.map_err(|error| io::Error::other(error.to_string()))
    }
}

fn size(plan: Option<&Plan>, scale: i32) -> (u32, u32) {
    let (width, height) = plan.map_or(SIZE, |plan| plan.size);
    ((width * scale).cast_unsigned(), (height * scale).cast_unsigned())
}

fn encode(out: impl Write, width: usize, pixels: &[[u8; 3]]) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    Ok(writer.finish()?)
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("title", &self.chart.title).finish_non_exhaustive()
    }
}
