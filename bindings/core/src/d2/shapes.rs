//! The shapes that only the plane has.

use super::Vector;
use crate::failure::{Failure, Result};
use crate::values::{Bulk, Bytes};
use muro::GeometryError;
use muro::d2::Shape;
use muro::geometry::Mask;

forward! {
    Shape;
    fn polygon(points: Bulk<Vector>) -> Result<Shape, GeometryError>;
    fn polyline(points: Bulk<Vector>, closed: bool) -> Result<Shape, GeometryError>;
}

/// Separate lines, each between two of the points in turn, without thickness and solid from both sides.
pub fn segments(ends: Bulk<Vector>) -> Result<Shape> {
    let (pairs, []) = ends.as_chunks::<2>() else {
        return Err(Failure::in_field("WRONG_LENGTH", "ends", "must have two points for each line"));
    };
    Ok(Shape::segments(pairs.iter().copied())?)
}

/// Ground whose height is `heights[i]` at x = `i * spacing`.
pub fn height_field(heights: Bulk<f64>, spacing: f64) -> Result<Shape, GeometryError> {
    Shape::height_field(&heights, spacing)
}

/// The solid pixels of an image, as one shape of convex parts. A pixel is a unit, and the image's lower left corner is the
/// origin. `rgba` has four bytes for each pixel, top row first, and a pixel is solid if it is at least half opaque. The
/// outline strays at most `tolerance` pixels: 0 is exact, and 1 turns stairs into slopes.
pub fn sprite(width: u32, height: u32, rgba: Bytes, tolerance: f64) -> Result<Shape, GeometryError> {
    Mask::from_rgba(width, height, &rgba, 128)?.outline_shape(tolerance)
}
