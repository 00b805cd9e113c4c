//! A renderer-neutral 2D drawing, written as SVG, PNG or a frame of an animated GIF.
//!
//! Positions and radii are in world units with y up. Line widths, dots and text are sized in pixels, so they stay
//! legible at any scale. Later marks cover earlier ones, and marks with coordinates that are not finite are left out.

mod animation;
mod mask;
mod raster;
mod style;
mod svg;

use std::io::Write;
use std::path::Path;

use glam::DVec2;

pub use animation::Animation;
pub use style::{Align, Colour, Style, Text};

use crate::Failure;
use crate::output::Output;

/// Pixels left free on each side of the fitted region.
const MARGIN: f64 = 28.0;

/// Points further out than this many pixels are pulled in towards the middle: renderers overflow beyond it.
const REACH: f64 = 1e6;

/// The size of captions, and the distance from one to the next, in pixels.
const CAPTION_SIZE: f64 = 13.0;
const CAPTION_SPACING: f64 = 17.0;

/// A picture file's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Vector graphics.
    Svg,
    /// A still image.
    Png,
    /// An animation.
    Gif,
}

impl Format {
    /// The format that a file's ending asks for, in any letter case.
    pub fn of(path: &Path) -> Result<Self, Failure> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            _ => Err(Failure::new(format!("{}: a picture's name must end in .svg, .png or .gif", path.display()))),
        }
    }
}

/// One thing drawn, in pixels from the top left corner.
#[derive(Clone, Debug)]
enum Mark {
    Path { contours: Vec<Vec<DVec2>>, closed: bool, style: Style },
    Circle { centre: DVec2, radius: f64, style: Style },
    Label { baseline: DVec2, text: String, style: Text },
}

/// A drawing. For an animation, draw what stands still once and clone it for each frame.
#[derive(Clone, Debug)]
pub struct Canvas {
    size: [u32; 2],
    centre: DVec2,
    scale: f64,
    background: Colour,
    captions: u32,
    marks: Vec<Mark>,
}

impl Canvas {
    /// A white canvas that shows the region from `min` to `max` with a margin, undistorted. Its longer side has
    /// `pixels` pixels (kept between 128 and 8192), and its shorter side at least a quarter of that.
    pub fn fit(min: impl Into<DVec2>, max: impl Into<DVec2>, pixels: u32) -> Self {
        let (min, max) = (min.into(), max.into());
        let usable = (max - min).is_finite() && min.cmple(max).all();
        let (centre, extent) = if usable { (min + (max - min) / 2.0, max - min) } else { (DVec2::ZERO, DVec2::ZERO) };
        let extent = if extent.max_element() > 1e-12 { extent } else { DVec2::ONE };
        let pixels = f64::from(pixels.clamp(128, 8192));
        let scale = (pixels - 2.0 * MARGIN) / extent.max_element();
        let size = (extent * scale + 2.0 * MARGIN).max(DVec2::splat(pixels / 4.0)).round();
        let size = [size.x as u32, size.y as u32];
        Self { size, centre, scale, background: Colour::WHITE, captions: 0, marks: Vec::new() }
    }

    /// Sets the background, whose opacity is ignored.
    #[must_use]
    pub fn with_background(self, colour: Colour) -> Self {
        Self { background: colour.with_opacity(1.0), ..self }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The length of a pixel in world units.
    pub fn pixel(&self) -> f64 {
        1.0 / self.scale
    }

    /// Draws a straight line.
    pub fn line(&mut self, from: impl Into<DVec2>, to: impl Into<DVec2>, style: Style) {
        self.polyline([from.into(), to.into()], style);
    }

    /// Draws an open chain of lines.
    pub fn polyline(&mut self, points: impl IntoIterator<Item: Into<DVec2>>, style: Style) {
        self.path([points], false, Style { fill: None, ..style });
    }

    /// Draws a closed polygon, which may be concave.
    pub fn polygon(&mut self, points: impl IntoIterator<Item: Into<DVec2>>, style: Style) {
        self.path([points], true, style);
    }

    /// Draws polygons as one region, with no seams where they meet. One wound against the others cuts a hole.
    pub fn polygons(&mut self, polygons: impl IntoIterator<Item: IntoIterator<Item: Into<DVec2>>>, style: Style) {
        self.path(polygons, true, style);
    }

    /// Draws an axis-aligned rectangle.
    pub fn rectangle(&mut self, min: impl Into<DVec2>, max: impl Into<DVec2>, style: Style) {
        let (min, max) = (min.into(), max.into());
        self.polygon([min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)], style);
    }

    /// Draws a circle whose radius is in world units.
    pub fn circle(&mut self, centre: impl Into<DVec2>, radius: f64, style: Style) {
        let (centre, radius) = (self.to_pixels(centre.into()), radius * self.scale);
        if centre.is_finite() && radius > 0.0 && radius < REACH / 2.0 {
            self.marks.push(Mark::Circle { centre, radius, style });
        }
    }

    /// Draws a filled circle whose radius is in pixels.
    pub fn dot(&mut self, centre: impl Into<DVec2>, radius: f64, colour: Colour) {
        self.circle(centre, radius * self.pixel(), Style::fill(colour));
    }

    /// Writes one line of text, centred vertically on `at`.
    pub fn label(&mut self, at: impl Into<DVec2>, text: &str, style: Text) {
        self.text(self.to_pixels(at.into()), text, style);
    }

    /// Writes a line of text in the top left corner, below any earlier caption.
    pub fn caption(&mut self, text: &str, colour: Colour) {
        let at = DVec2::new(8.0, 13.0 + CAPTION_SPACING * f64::from(self.captions));
        self.captions += 1;
        self.text(at, text, Text::new(CAPTION_SIZE, colour).with_halo(self.background));
    }

    /// Writes the drawing in the format of the file's ending; a GIF gets one frame.
    pub fn save(&self, path: &Path) -> Result<(), Failure> {
        let format = Format::of(path)?;
        let mut output = Output::create(path)?;
        self.write(format, &mut output)?;
        Ok(output.finish()?)
    }

    /// Encodes the drawing.
    pub fn write(&self, format: Format, writer: &mut impl Write) -> Result<(), Failure> {
        match format {
            Format::Svg => Ok(svg::write(self, writer)?),
            Format::Png => Ok(raster::write_png(self, writer)?),
            Format::Gif => animation::write_still(self, writer),
        }
    }

    /// A point's place in the picture, from its top left corner.
    pub fn to_pixels(&self, point: DVec2) -> DVec2 {
        let middle = DVec2::new(self.size[0].into(), self.size[1].into()) / 2.0;
        let offset = (point - self.centre) * DVec2::new(self.scale, -self.scale);
        middle + offset * (REACH / offset.abs().max_element()).min(1.0)
    }

    fn path(&mut self, contours: impl IntoIterator<Item: IntoIterator<Item: Into<DVec2>>>, closed: bool, style: Style) {
        let contours: Vec<Vec<DVec2>> = contours
            .into_iter()
            .map(|points| points.into_iter().map(|point| self.to_pixels(point.into())).collect::<Vec<_>>())
            .filter(|points| points.len() > 1 && points.iter().all(|point| point.is_finite()))
            .collect();
        if !contours.is_empty() {
            self.marks.push(Mark::Path { contours, closed, style });
        }
    }

    fn text(&mut self, middle: DVec2, text: &str, style: Text) {
        // Capitals and digits are about 0.7 of the font size tall.
        let baseline = middle + DVec2::new(style.offset.x, 0.35 * style.size - style.offset.y);
        // XML has no way to write most control characters, nor the last two code points of the first plane.
        let text =
            text.replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), " ");
        if baseline.is_finite() {
            self.marks.push(Mark::Label { baseline, text, style });
        }
    }
}
