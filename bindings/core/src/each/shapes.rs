//! Shapes, and questions about them that need no world.

use super::prelude::*;
use engine::Tiles;
use muro::ShapeKind;

type Hit = muro::geometry::Hit<super::super::Dimension>;
type Proximity = muro::geometry::Proximity<super::super::Dimension>;

record! { Aabb as bounds { min: Vector, max: Vector, } }
record! { Hit as hit { distance: f64, point: Vector, normal: Vector, part: u64, } }
record! { Proximity as proximity { distance: f64, normal: Vector, points: [Vector; 2], parts: [u64; 2], } }

forward! {
    Shape;
    fn point() -> Shape;
    fn ball(radius: f64) -> Result<Shape, GeometryError>;
    fn cuboid(size: Vector) -> Result<Shape, GeometryError>;
    fn aabb(min: Vector, max: Vector) -> Result<Shape, GeometryError>;
    fn capsule(radius: f64, height: f64) -> Result<Shape, GeometryError>;
    /// The capsule around the line from `start` to `end`.
    fn capsule_between(start: Vector, end: Vector, radius: f64) -> Result<Shape, GeometryError>;
    fn hull(points: Bulk<Vector>) -> Result<Shape, GeometryError>;
    fn room(min: Vector, max: Vector) -> Result<Shape, GeometryError>;
    fn kind(shape: &Shape) -> ShapeKind;
    fn bounds(shape: &Shape) -> Aabb;
    fn volume(shape: &Shape) -> f64;
    fn scaled(shape: &Shape, factor: f64) -> Result<Shape, GeometryError>;
    fn scaled_by(shape: &Shape, factors: Vector) -> Result<Shape, GeometryError>;
    fn mirrored(shape: &Shape, axis: usize) -> Result<Shape, GeometryError>;
}

definition! {
    /// One shape of a compound.
    Member {
        /// The shape.
        shape: Shape,
        /// Where its origin is.
        position: Option<Vector>,
        /// How it is turned.
        rotation: Option<Rotation>,
    }
}

pub(super) fn pose_of(position: Option<Vector>, rotation: Option<Rotation>) -> Pose {
    Pose { position: position.unwrap_or_default(), rotation: rotation.unwrap_or(Pose::IDENTITY.rotation) }
}

pub fn compound(members: Vec<Member>) -> Result<Shape, GeometryError> {
    Shape::compound(members.into_iter().map(|member| (member.shape, pose_of(member.position, member.rotation))))
}

definition! {
    /// A kind of tile, besides the empty and the solid one.
    TileDef {
        /// Its shape, which is measured from the cell's lowest corner and may reach beyond the cell.
        shape: Shape,
        /// Makes it solid only to bodies that come from this side.
        one_way: Option<Vector>,
    }
}

/// A sparse grid of tiles or voxels, with `kinds[i]` in `cells[i]`. Cell zero has its lowest corner at the origin. Kind 0
/// is empty, kind 1 fills its cell, and `more_kinds` are numbered from 2.
pub fn tiles(
    cell_size: Vector,
    cells: Bulk<Cell>,
    kinds: Bulk<TileKind>,
    more_kinds: Option<Vec<TileDef>>,
) -> Result<Shape> {
    same_length("kinds", &kinds, &cells)?;
    let mut tiles = Tiles::new(cell_size)?;
    for kind in more_kinds.unwrap_or_default() {
        match kind.one_way {
            Some(side) => tiles.add_one_way_kind(&kind.shape, side)?,
            None => tiles.add_kind(&kind.shape)?,
        };
    }
    cells.into_iter().zip(kinds).try_for_each(|(cell, kind)| tiles.set(cell, kind))?;
    Ok(tiles.into())
}

/// A wire frame of the shape at a pose: two points for each line.
pub fn outline(shape: &Shape, pose: Pose) -> Result<Bulk<Vector>> {
    let mut ends = Vec::new();
    shape.outline(shape.at(pose)?.pose(), |from, to| ends.extend([from, to]));
    Ok(ends)
}

/// Whether a point is in or on the shape at a pose. Meshes and polylines have no inside.
pub fn contains(shape: &Shape, pose: Pose, point: Vector) -> Result<bool> {
    Ok(shape.at(pose)?.contains(point))
}

/// The distance and the closest points of two shapes at their poses, or the depth and the deepest ones. There are none for a
/// grid without tiles.
pub fn proximity(shape: &Shape, pose: Pose, other: Shape, other_pose: Pose) -> Result<Option<Proximity>> {
    Ok(shape.at(pose)?.proximity(&other.at(other_pose)?))
}

/// Where a ray first meets the shape at a pose.
pub fn cast_ray(
    shape: &Shape,
    pose: Pose,
    origin: Vector,
    direction: Vector,
    max_distance: f64,
) -> Result<Option<Hit>> {
    Ok(shape.at(pose)?.cast_ray(origin, direction, max_distance)?)
}
