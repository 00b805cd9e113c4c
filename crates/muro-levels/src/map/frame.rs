//! The one place where editor coordinates become level coordinates.
//!
//! Tiled and LDtk count pixels with y pointing down and angles clockwise; Muro has y up and angles counter-clockwise.
//! The editor's (x, y) becomes (x, −y) times the scale. The origin stays put, so nothing moves when a map grows.

use glam::{DAffine2, DVec2, IVec2};

use super::Figure;
use crate::Property;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub scale: f64,
}

impl Frame {
    pub fn point(self, point: DVec2) -> DVec2 {
        // Subtracting from zero never gives −0.
        DVec2::new(point.x, 0.0 - point.y) * self.scale
    }

    pub fn size(self, size: DVec2) -> DVec2 {
        size * self.scale
    }

    /// The cell of a `Tiles` grid whose origin is the editor's: row 0 lies just below the x axis.
    pub fn cell(self, cell: IVec2) -> [i32; 2] {
        [cell.x, -1 - cell.y]
    }

    pub fn angle(self, clockwise_degrees: f64) -> f64 {
        0.0 - clockwise_degrees.to_radians()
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
