//! The ways to make a shape, each of which checks its input.

use super::Shape;
use super::hull::Hull;
use crate::convex::{Core, Cuboid, Cylinder, Part};
use crate::error::check;
use crate::{D2, D3, Dim, GeometryError, IntoVector, Pose, Vector};
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// Building a hull takes time in proportion to its points times its faces.
const MOST_HULL_POINTS: usize = 20_000;

pub(super) fn checked<V: Vector>(
    what: &'static str,
    points: impl IntoIterator<Item = impl IntoVector<V>>,
) -> Result<Vec<V>, GeometryError> {
    points.into_iter().map(|point| check::finite(what, point.into_vector())).collect()
}

impl<D: Dim> Shape<D> {
    /// A point at the origin.
    pub fn point() -> Self {
        Self::from_part(Core::Point(Vector::ZERO).into())
    }

    /// A disc or sphere about the origin.
    #[doc(alias("sphere", "circle"))]
    pub fn ball(radius: f64) -> Result<Self, GeometryError> {
        Ok(Self::from_part(Part { core: Core::Point(Vector::ZERO), radius: check::positive("radius", radius)? }))
    }

    /// A rectangle or box about the origin, with sides of these full lengths.
    #[doc(alias("box", "rectangle"))]
    pub fn cuboid(size: impl IntoVector<D::Vector>) -> Result<Self, GeometryError> {
        let size = check::positive("size", size.into_vector())?;
        Ok(Self::from_part(Core::Cuboid(Cuboid::aligned(Vector::ZERO, size * 0.5)).into()))
    }

    /// The rectangle or box between two corners.
    pub fn aabb(min: impl IntoVector<D::Vector>, max: impl IntoVector<D::Vector>) -> Result<Self, GeometryError> {
        let (min, max) = (check::finite("min", min.into_vector())?, check::finite("max", max.into_vector())?);
        let half = check::positive("size", max - min)? * 0.5;
        Ok(Self::from_part(Core::Cuboid(Cuboid::aligned(min + half, half)).into()))
    }

    /// An upright capsule about the origin. `height` includes both round ends.
    pub fn capsule(radius: f64, height: f64) -> Result<Self, GeometryError> {
        let half = check::positive("height", height)? / 2.0 - check::positive("radius", radius)?;
        if half < 0.0 {
            return Err(GeometryError::CAPSULE_TOO_SHORT);
        }
        Self::capsule_between(D::Vector::axis(1) * -half, D::Vector::axis(1) * half, radius)
    }

    /// The capsule around the line from `from` to `to`.
    pub fn capsule_between(
        from: impl IntoVector<D::Vector>,
        to: impl IntoVector<D::Vector>,
        radius: f64,
    ) -> Result<Self, GeometryError> {
        let (from, to) = (check::finite("from", from.into_vector())?, check::finite("to", to.into_vector())?);
        let core = if from == to { Core::Point(from) } else { Core::Segment([from, to]) };
        Ok(Self::from_part(Part { core, radius: check::positive("radius", radius)? }))
    }

    /// The smallest convex polygon or polyhedron that holds the points: at most 20,000, in any order.
    #[doc(alias("convex_hull"))]
    pub fn hull(points: impl IntoIterator<Item = impl IntoVector<D::Vector>>) -> Result<Self, GeometryError> {
        let points = checked("points", points)?;
        if points.len() > MOST_HULL_POINTS {
            return Err(GeometryError::TOO_MANY_HULL_POINTS);
        }
        Ok(Self::from_part(Core::Hull(Arc::new(Hull::new(&points)?), Pose::IDENTITY).into()))
    }

    /// Several shapes as one, each at a pose or position. Parts are numbered in the order given; a member that has
    /// several parts or facets takes one number for each.
    pub fn compound(members: impl IntoIterator<Item = (Self, impl Into<Pose<D>>)>) -> Result<Self, GeometryError> {
        let mut parts = Vec::new();
        for (shape, pose) in members {
            parts.extend(shape.parts_at(&check::pose(pose.into())?)?);
        }
        Self::from_parts(parts)
    }

    /// The walls of a room between two corners: without thickness, and empty inside.
    pub fn room(min: impl IntoVector<D::Vector>, max: impl IntoVector<D::Vector>) -> Result<Self, GeometryError> {
        let (min, max) = (check::finite("min", min.into_vector())?, check::finite("max", max.into_vector())?);
        check::positive("size", max - min)?;
        let corner = |bits: usize| Vector::from_fn(|axis| if bits >> axis & 1 == 1 { max } else { min }.at(axis));
        let mut corners = Vec::new();
        for (axis, side) in (0..D::N).flat_map(|axis| [(axis, 0), (axis, 1 << axis)]) {
            let (u, v) = (1 << ((axis + 1) % D::N), 1 << ((axis + 2) % D::N));
            let face: &[usize] = if D::N == 2 { &[0, u] } else { &[0, u, u | v, 0, u | v, v] };
            corners.extend(face.iter().map(|bits| -> D::Vector { corner(bits | side) }));
        }
        Self::from_facets(corners, "the room")
    }
}

impl Shape<D2> {
    /// A line through the points, without thickness and solid from both sides. `closed` joins the last to the first.
    pub fn polyline(
        points: impl IntoIterator<Item = impl IntoVector<DVec2>>,
        closed: bool,
    ) -> Result<Self, GeometryError> {
        let mut points = checked("points", points)?;
        if closed && points.len() > 2 {
            points.push(points[0]);
        }
        Self::from_facets(points.windows(2).flatten().copied().collect(), "the polyline")
    }

    /// Separate lines, each between two points, without thickness and solid from both sides.
    pub fn segments(ends: impl IntoIterator<Item = [impl IntoVector<DVec2>; 2]>) -> Result<Self, GeometryError> {
        Self::from_facets(checked("segments", ends.into_iter().flatten())?, "the list of segments")
    }

    /// Ground whose height is `heights[i]` at x = `i * spacing`.
    pub fn height_field(heights: &[f64], spacing: f64) -> Result<Self, GeometryError> {
        check::positive("spacing", spacing)?;
        Self::polyline(heights.iter().enumerate().map(|(i, &height)| [i as f64 * spacing, height]), false)
    }
}

impl Shape<D3> {
    /// An upright cylinder about the origin.
    pub fn cylinder(radius: f64, height: f64) -> Result<Self, GeometryError> {
        let (radius, half_height) = (check::positive("radius", radius)?, check::positive("height", height)? / 2.0);
        let cylinder = Cylinder { centre: DVec3::ZERO, axis: DVec3::Y, half_height, radius };
        Ok(Self::from_part(Core::Cylinder(cylinder).into()))
    }

    /// Triangles without thickness, solid from both sides. Winding, duplicates, T-junctions and triangles without
    /// area need no clean-up. A hit's `part` is the triangle's position in `triangles`.
    #[doc(alias("trimesh"))]
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl IntoVector<DVec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, GeometryError> {
        let vertices = checked("vertices", vertices)?;
        let triangles = triangles.into_iter();
        let mut corners = Vec::with_capacity(3 * triangles.size_hint().0);
        for (triangle, indices) in triangles.enumerate() {
            for index in indices {
                let Some(&corner) = vertices.get(index as usize) else {
                    return Err(GeometryError::BadIndex { triangle, index, vertices: vertices.len() });
                };
                corners.push(corner);
            }
        }
        Self::from_facets(corners, "the mesh")
    }

    /// Ground whose height is `heights[row * columns + column]` at x = `column * spacing[0]`, z = `row * spacing[1]`.
    pub fn height_field(
        heights: &[f64],
        columns: usize,
        spacing: impl IntoVector<DVec2>,
    ) -> Result<Self, GeometryError> {
        let spacing = check::positive("spacing", spacing.into_vector())?;
        if columns < 2 || heights.len() / columns < 2 || !heights.len().is_multiple_of(columns) {
            return Err(GeometryError::HEIGHT_FIELD_NOT_A_GRID);
        }
        let vertex = |(i, &height)| [(i % columns) as f64 * spacing.x, height, (i / columns) as f64 * spacing.y];
        let cells = (0..heights.len() - columns).filter(|i| i % columns + 1 < columns);
        let triangles = cells.flat_map(|i| [[i, i + columns, i + 1], [i + 1, i + columns, i + columns + 1]]);
        Self::mesh(heights.iter().enumerate().map(vertex), triangles.map(|corners| corners.map(|i| i as u32)))
    }
}
