//! Reading one body.

use super::prelude::*;
use engine::Body;
use muro::{Combine, WhenBlocked};

record! {
    /// A copy of what a body is like now. Changes go through the world.
    Body as body {
        id(): BodyId,
        kind(): BodyKind,
        position(): Vector,
        rotation(): Rotation,
        velocity(): Vector,
        angular_velocity(): Angular,
        /// The velocity that a kinematic body has been given, and goes on at whenever it has room.
        commanded_velocity: Vector = body.commanded_velocity().0,
        /// The same for its angular velocity.
        commanded_angular_velocity: Angular = body.commanded_velocity().1,
        bounds(): Aabb,
        centre_of_mass(): Vector,
        mass(): f64,
        density(): f64,
        inertia(): Angular,
        gravity_scale(): f64,
        linear_damping(): f64,
        angular_damping(): f64,
        ground_friction(): f64,
        friction(): f64,
        restitution(): f64,
        friction_rule(): Option<Combine>,
        restitution_rule(): Option<Combine>,
        rolling_resistance(): f64,
        surface_velocity(): Vector,
        layers(): Bits,
        collides_with(): Bits,
        group(): u32,
        one_way(): Option<Vector>,
        when_blocked(): WhenBlocked,
        is_crushable(): bool,
        is_sensor(): bool,
        is_shapeless(): bool,
        is_enabled(): bool,
        is_sleeping(): bool,
        is_streamed(): bool,
        can_sleep(): bool,
        reports_contacts(): bool,
        reports_impulses(): bool,
        user_data(): u64,
    }
}

/// All about the body with this id. `position`, `pose` and `velocity` are quicker.
pub fn body(world: &World, id: BodyId) -> Result<&Body, Error> {
    world.body(id)
}

/// Whether a body has this id.
pub fn has(world: &World, id: BodyId) -> bool {
    world.body(id).is_ok()
}

/// Where the origin of a body's shape is.
pub fn position(world: &World, id: BodyId) -> Result<Vector, Error> {
    world.body(id).map(Body::position)
}

/// Where a body is, and how it is turned. With a clock's `fraction`, it is where to draw the body: that far along its path
/// through the last tick.
pub fn pose(world: &World, id: BodyId, fraction: Option<f64>) -> Result<Pose, Error> {
    world.body(id).map(|body| fraction.map_or_else(|| body.pose(), |fraction| body.interpolated_pose(fraction)))
}

/// The velocity of a body's centre of mass. For a character it is how it moved at the end of the last tick, walk included.
pub fn velocity(world: &World, id: BodyId) -> Result<Vector, Error> {
    world.body(id).map(Body::velocity)
}

/// The velocity of the point of a body that is at `point` in the world.
pub fn velocity_at(world: &World, id: BodyId, point: Vector) -> Result<Vector> {
    if !point.is_finite() {
        return Err(Failure::in_field("OUT_OF_RANGE", "point", "must be finite"));
    }
    Ok(world.body(id)?.velocity_at(point))
}

/// The game's own number for a body.
pub fn user_data(world: &World, id: BodyId) -> Result<u64, Error> {
    world.body(id).map(Body::user_data)
}

/// A body's own shape, without its colliders.
pub fn shape(world: &World, id: BodyId) -> Result<Shape, Error> {
    Ok(world.body(id)?.shape().clone())
}

/// The bodies that one ignores, in order of id.
pub fn ignored(world: &World, id: BodyId) -> Result<&[BodyId], Error> {
    world.body(id).map(Body::ignored)
}

pub fn waypoints(world: &World, id: BodyId) -> Result<Vec<Vector>, Error> {
    Ok(world.waypoints(id)?.collect())
}

/// The kind of tile in one cell of a body whose shape is a grid.
pub fn tile(world: &World, id: BodyId, cell: Cell) -> Result<TileKind> {
    Ok(grid(world, id)?.get(cell))
}

/// The cell of a body's grid that the `part` of a hit or an event lies in.
pub fn cell_of_part(world: &World, id: BodyId, part: u64) -> Result<Cell> {
    Ok(grid(world, id)?.cell_of_part(part))
}

/// The cell of a body's grid that holds a point of the world.
pub fn cell_of_point(world: &World, id: BodyId, point: Vector) -> Result<Cell> {
    Ok(grid(world, id)?.cell_at(world.body(id)?.pose().apply_inverse(point)))
}

fn grid(world: &World, id: BodyId) -> Result<&engine::Tiles> {
    world.body(id)?.shape().tiles().ok_or_else(|| Failure::wrong_kind(id, "a grid of tiles"))
}
