//! The one place where editor coordinates become level coordinates.
//!
//! Tiled and LDtk count pixels with y pointing down and angles clockwise; Muro has y up and angles counter-clockwise.
//! The editor's (x, y) becomes (x, −y) times the scale. The origin stays put, so nothing moves when a map grows.
//! A game may keep y pointing down, and then only the scale applies.

use glam::{DAffine2, DVec2, IVec2};

use super::Figure;
use crate::Property;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub scale: f64,
    pub y_down: bool,
}

impl Frame {
    pub fn point(self, point: DVec2) -> DVec2 {
        DVec2::new(point.x, self.flipped(point.y)) * self.scale
    }

    fn flipped(self, value: f64) -> f64 {
        // Adding to zero or subtracting from it never gives −0.
        if self.y_down { 0.0 + value } else { 0.0 - value }
    }

    /// Towards the top of the editor's screen.
    pub fn up(self) -> DVec2 {
        if self.y_down { DVec2::NEG_Y } else { DVec2::Y }
    }

    /// Readers measure a tile from its cell's lower left corner on the screen, and grids from the corner of least x and y.
    /// This leads from the second to the first, in pixels, if they differ.
    pub fn tile_offset(self, cell_size: DVec2) -> Option<DVec2> {
        self.y_down.then_some(cell_size.with_x(0.0))
    }

    pub fn size(self, size: DVec2) -> DVec2 {
        size * self.scale
    }

    /// The cell of a `Tiles` grid whose origin is the editor's: with y up, row 0 lies just below the x axis.
    pub fn cell(self, cell: IVec2) -> [i32; 2] {
        [cell.x, if self.y_down { cell.y } else { -1 - cell.y }]
    }

    pub fn angle(self, clockwise_degrees: f64) -> f64 {
        self.flipped(clockwise_degrees.to_radians())
    }

    pub fn figure(self, figure: &Figure) -> Figure {
        figure.transformed(DAffine2::from_scale(self.point(DVec2::ONE))).counter_clockwise()
    }

    pub fn property(self, property: &mut Property) {
        match property {
            Property::Point(point) => *point = self.point(*point),
            Property::List(items) => items.iter_mut().for_each(|item| self.property(item)),
            _ => {}
        }
    }
}
