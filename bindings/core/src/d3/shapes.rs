//! The shapes that only space has.

use super::Vector;
use crate::failure::Result;
use crate::values::{Bulk, Triangle};
use muro::GeometryError;
use muro::d3::Shape;
use muro::glam::DVec2;

forward! {
    Shape;
    fn cylinder(radius: f64, height: f64) -> Result<Shape, GeometryError>;
    fn mesh(vertices: Bulk<Vector>, triangles: Bulk<Triangle>) -> Result<Shape, GeometryError>;
}

/// Ground whose height is `heights[row * columns + column]` at x = `column * spacing.x` and z = `row * spacing.y`.
pub fn height_field(heights: Bulk<f64>, columns: usize, spacing: DVec2) -> Result<Shape, GeometryError> {
    Shape::height_field(&heights, columns, spacing)
}
