//! What all charts share: colours, markers, the title, the legend and the frame.

use plotters::coord::{Shift, types::RangedCoordf64};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::chart::{Chart, Ink, Kind};

pub(super) type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;
type Frame<'a, B> = ChartContext<'a, B, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
/// The title of an axis, the most labels that it has, and the label at each place.
pub(super) type Labels<'a> = (&'a str, usize, &'a dyn Fn(&f64) -> String);

impl Ink {
    pub(super) fn colour(self) -> RGBColor {
        match self {
            Self::Blue => RGBColor(0x00, 0x72, 0xb2),
            Self::Orange => RGBColor(0xe6, 0x9f, 0x00),
            Self::Black => BLACK,
            Self::Purple => RGBColor(0xcc, 0x79, 0xa7),
            Self::Vermilion => RGBColor(0xd5, 0x5e, 0x00),
            Self::Pale => BAND,
            Self::Grey => RGBColor(0xbb, 0xbb, 0xbb),
        }
    }
}

pub(super) const BAND: RGBColor = RGBColor(0xd5, 0xec, 0xf9);
pub(super) const LINE: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);
pub(super) const FONT: &str = "DejaVu Sans, Verdana, sans-serif";
/// Where the title and the legend begin.
const LEFT: i32 = 24;

/// The width of a text in type of this size.
pub(super) fn measure(text: &str, size: i32) -> i32 {
    (FONT, size).into_font().box_size(text).map_or(0, |size| size.0.cast_signed())
}

pub(super) struct Canvas<B: DrawingBackend> {
    pub(super) area: DrawingArea<B, Shift>,
    pub(super) scale: i32,
}

impl<B: DrawingBackend> Canvas<B> {
    pub(super) fn font(&self, size: i32) -> TextStyle<'static> {
        (FONT, size * self.scale).into_font().into()
    }

    /// The place of the axes, under the heading. It leaves room for the widest label on the left, for
    /// the last one below, and for labels below of this height.
    pub(super) fn frame<'b>(&self, [left, last]: [&str; 2], below: i32) -> ChartBuilder<'_, 'b, B> {
        let mut frame = ChartBuilder::on(&self.area);
        frame
            .margin_top(80 * self.scale)
            .margin_right((measure(last, 16) / 2).max(24) * self.scale);
        frame.margin_left(8 * self.scale).margin_bottom(8 * self.scale);
        frame.x_label_area_size((below + 36) * self.scale);
        frame.y_label_area_size((measure(left, 16) + 44) * self.scale);
        frame
    }

    pub(super) fn axes(&self, frame: &mut Frame<B>, x: Labels, y: Labels) -> Drawn<B> {
        let mut mesh = frame.configure_mesh();
        mesh.disable_x_mesh().max_light_lines(0).bold_line_style(GRID);
        mesh.x_desc(x.0).x_labels(x.1).x_label_formatter(x.2);
        mesh.y_desc(y.0).y_labels(y.1).y_label_formatter(y.2);
        mesh.label_style(self.font(16)).axis_desc_style(self.font(18)).draw()
    }

    /// The title and the legend, in type that lets each fit the width. `legend` has its series.
    pub(super) fn heading(&self, chart: &Chart, legend: &[(&str, Ink)]) -> Drawn<B> {
        let (scale, middle) = (self.scale, Pos::new(HPos::Left, VPos::Center));
        let room = self.area.dim_in_pixel().0.cast_signed() / scale - 2 * LEFT;
        let fitting = |largest: i32, width: &dyn Fn(i32) -> i32| {
            (8..=largest).rfind(|&size| width(size) <= room).unwrap_or(8)
        };
        self.area.fill(&WHITE)?;
        let large = self.font(fitting(24, &|size| measure(&chart.title, size))).pos(middle);
        self.area.draw_text(&chart.title, &large, (LEFT * scale, 26 * scale))?;
        let mut names: Vec<_> = legend.iter().map(|entry| entry.0).collect();
        if let Kind::Points { band, line, .. } = &chart.kind {
            names.extend(
                band.iter()
                    .map(|band| &band.name[..])
                    .chain(line.iter().map(|line| &line.name[..])),
            );
        }
        let size = fitting(17, &|size| names.iter().map(|name| measure(name, size) + 40).sum());
        let (mut x, y, font) = (LEFT * scale, 60 * scale, self.font(size).pos(middle));
        let mut label = |name: &str| {
            let key = x;
            self.area.draw_text(name, &font, (key + 18 * scale, y))?;
            x += (measure(name, size) + 40) * scale;
            Ok(key)
        };
        let block = |x: i32, width: i32, colour: RGBColor| {
            let corners = [-1, 1].map(|way| (x + (6 + way * width) * scale, y + way * 7 * scale));
            self.area.draw(&Rectangle::new(corners, colour.filled()))
        };
        for &(name, ink) in legend {
            let x = label(name)?;
            match chart.kind {
                Kind::Bars | Kind::Grid(_) => block(x, 7, ink.colour())?,
                Kind::Points { .. } => self.marker((x + 6 * scale, y), 5, ink)?,
            }
        }
        if let Kind::Points { band: Some(band), .. } = &chart.kind {
            block(label(&band.name)?, 7, BAND)?;
        }
        if let Kind::Points { line: Some(line), .. } = &chart.kind {
            block(label(&line.name)?, 1, LINE)?;
        }
        Ok(())
    }

    pub(super) fn marker(&self, (x, y): (i32, i32), radius: i32, ink: Ink) -> Drawn<B> {
        let (r, fill) = (radius * self.scale, ink.colour().filled());
        let wide = r * 5 / 4;
        let polygon = |corners: &[_]| self.area.draw(&Polygon::new(corners, fill));
        match ink {
            Ink::Blue | Ink::Pale | Ink::Grey => self.area.draw(&Circle::new((x, y), r, fill)),
            Ink::Vermilion => {
                let ring = ink.colour().stroke_width(2 * self.scale.cast_unsigned());
                self.area.draw(&Circle::new((x, y), r + 2 * self.scale, ring))
            }
            Ink::Orange => self.area.draw(&Rectangle::new([(x - r, y - r), (x + r, y + r)], fill)),
            Ink::Black => polygon(&[(x, y - wide), (x + wide, y + r), (x - wide, y + r)]),
            Ink::Purple => polygon(&[(x, y - wide), (x + wide, y), (x, y + wide), (x - wide, y)]),
        }
    }
}

/// As in `1,000,000`. Four digits stand without a comma.
pub(super) fn grouped(number: u64) -> String {
    let mut digits = number.to_string();
    if number >= 10_000 {
        (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    }
    digits
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_numbers_are_grouped_in_threes() {
        let shown = [9_999, 10_000, 123_456, 1_234_567].map(super::grouped);
        assert_eq!(shown, ["9999", "10,000", "123,456", "1,234,567"]);
    }
}
