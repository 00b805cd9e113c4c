//! Colours, and how shapes and text are painted.

use glam::DVec2;

/// An sRGB colour with an opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    pub(super) rgb: [u8; 3],
    pub(super) alpha: u8,
}

impl Colour {
    /// White.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Nearly black, for text and outlines.
    pub const INK: Self = Self::hex(0x1c2330);
    /// Mid grey, for what matters less.
    pub const GREY: Self = Self::hex(0x8a93a3);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self { rgb: [red, green, blue], alpha: u8::MAX }
    }

    /// One of seven colours that are easy to tell apart, repeating after that.
    pub const fn series(index: usize) -> Self {
        const SERIES: [u32; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x7b52ab];
        Self::hex(SERIES[index % SERIES.len()])
    }

    /// The same colour with an opacity from 0 (invisible) to 1.
    #[must_use]
    pub fn with_opacity(self, opacity: f64) -> Self {
        Self { alpha: (opacity * 255.0).round() as u8, ..self }
    }
}

/// How a shape is painted: a fill, an outline or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub(super) fill: Option<Colour>,
    pub(super) stroke: Option<(Colour, f64)>,
}

impl Style {
    /// Filled, with no outline.
    pub const fn fill(colour: Colour) -> Self {
        Self { fill: Some(colour), stroke: None }
    }

    /// A line or outline, `width` pixels wide.
    pub const fn stroke(colour: Colour, width: f64) -> Self {
        Self { fill: None, stroke: Some((colour, width)) }
    }

    /// Adds an outline, `width` pixels wide.
    #[must_use]
    pub const fn with_stroke(self, colour: Colour, width: f64) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }
}

/// Which part of a label stands at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// How a label is written. The font is monospaced, each character 0.6 of the size wide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text {
    pub(super) size: f64,
    pub(super) colour: Colour,
    pub(super) align: Align,
    pub(super) offset: DVec2,
    pub(super) halo: Option<Colour>,
}

impl Text {
    /// The width of the line drawn round each glyph as a halo, in pixels.
    pub(super) const HALO_WIDTH: f64 = 3.0;

    /// Left-aligned text, `size` pixels high.
    pub const fn new(size: f64, colour: Colour) -> Self {
        Self { size, colour, align: Align::Left, offset: DVec2::ZERO, halo: None }
    }

    /// Sets the alignment.
    #[must_use]
    pub const fn with_align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Moves the text from its position, in pixels.
    #[must_use]
    pub const fn with_offset(self, right: f64, up: f64) -> Self {
        Self { offset: DVec2::new(right, up), ..self }
    }

    /// Rims the text in a colour, which keeps it legible over a busy drawing.
    #[must_use]
    pub const fn with_halo(self, colour: Colour) -> Self {
        Self { halo: Some(colour), ..self }
    }
}
