//! A canvas as pixels.

use std::io::Write;

use glam::DVec2;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::{Align, Canvas, Colour, Mark, Style, Text};

pub(super) fn write_png(canvas: &Canvas, writer: &mut impl Write) -> Result<(), png::EncodingError> {
    let mut encoder = png::Encoder::new(writer, canvas.size[0], canvas.size[1]);
    encoder.set_color(png::ColorType::Rgb);
    let mut image = encoder.write_header()?;
    image.write_image_data(render(canvas).as_flattened())?;
    image.finish()
}

/// The canvas's pixels, top row first.
pub(super) fn render(canvas: &Canvas) -> Vec<[u8; 3]> {
    let font = Face::parse(epaint_default_fonts::HACK_REGULAR, 0).expect("the built-in font is valid");
    let mut pixmap = Pixmap::new(canvas.size[0], canvas.size[1]).expect("a canvas has a bounded size above zero");
    pixmap.fill(colour(canvas.background));
    for mark in &canvas.marks {
        match mark {
            Mark::Path { contours, closed, style } => draw(&mut pixmap, path(contours, *closed).as_ref(), *style),
            Mark::Circle { centre, radius, style } => {
                let circle = PathBuilder::from_circle(centre.x as f32, centre.y as f32, *radius as f32);
                draw(&mut pixmap, circle.as_ref(), *style);
            }
            Mark::Label { baseline, text, style } => {
                let glyphs = lettering(&font, *baseline, text, style);
                if let Some(halo) = style.halo {
                    draw(&mut pixmap, glyphs.as_ref(), Style::stroke(halo, Text::HALO_WIDTH));
                }
                draw(&mut pixmap, glyphs.as_ref(), Style::fill(style.colour));
            }
        }
    }
    // The background is opaque, so every pixel is, and premultiplied colours are plain ones.
    pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect()
}

fn colour(Colour { rgb: [red, green, blue], alpha }: Colour) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}

fn draw(pixmap: &mut Pixmap, path: Option<&Path>, style: Style) {
    let Some(path) = path else { return };
    let mut paint = Paint::default();
    if let Some(fill) = style.fill {
        paint.set_color(colour(fill));
        pixmap.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None);
    }
    if let Some((line, width)) = style.stroke {
        paint.set_color(colour(line));
        let stroke =
            Stroke { width: width as f32, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        pixmap.stroke_path(path, &paint, &stroke, Transform::identity(), None);
    }
}

fn path(contours: &[Vec<DVec2>], closed: bool) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for contour in contours {
        builder.move_to(contour[0].x as f32, contour[0].y as f32);
        for point in &contour[1..] {
            builder.line_to(point.x as f32, point.y as f32);
        }
        if closed {
            builder.close();
        }
    }
    builder.finish()
}

/// The outlines of a line of text. A character that the font lacks shows as its "missing" glyph.
fn lettering(font: &Face<'_>, baseline: DVec2, text: &str, style: &Text) -> Option<Path> {
    let mut pen = Pen { builder: PathBuilder::new(), advance: 0.0 };
    for character in text.chars() {
        let glyph = font.glyph_index(character).unwrap_or_default();
        font.outline_glyph(glyph, &mut pen);
        pen.advance += f32::from(font.glyph_hor_advance(glyph).unwrap_or(0));
    }
    let scale = style.size as f32 / f32::from(font.units_per_em());
    let before = match style.align {
        Align::Left => 0.0,
        Align::Centre => 0.5,
        Align::Right => 1.0,
    };
    // A baseline on a pixel boundary keeps small text sharp.
    let (x, y) = (baseline.x as f32 - before * pen.advance * scale, baseline.y.round() as f32);
    pen.builder.finish()?.transform(Transform::from_row(scale, 0.0, 0.0, -scale, x, y))
}

/// Collects glyph outlines side by side, in the font's units.
struct Pen {
    builder: PathBuilder,
    advance: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.builder.move_to(x + self.advance, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.builder.line_to(x + self.advance, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.builder.quad_to(x1 + self.advance, y1, x + self.advance, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.builder.cubic_to(x1 + self.advance, y1, x2 + self.advance, y2, x + self.advance, y);
    }

    fn close(&mut self) {
        self.builder.close();
    }
}
