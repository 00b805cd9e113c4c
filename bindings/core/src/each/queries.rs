//! Rays, casts, overlaps and explosions.

use super::prelude::*;
use engine::{Blast, BodyHit};
use muro::{Overlapping, Targets};

record! {
    BodyHit as hit {
        body: BodyId,
        collider: ColliderId,
        /// The hurtbox, if a query at a moment met one and not the body's own shape.
        hurtbox: Option<HitboxId>,
        part: u64,
        distance: f64,
        point: Vector,
        normal: Vector,
    }
}

pub fn cast_ray(
    world: &World,
    origin: Vector,
    direction: Vector,
    max_distance: f64,
    filter: Filter,
) -> Result<Option<BodyHit>> {
    Ok(world.cast_ray(origin, direction, max_distance, filter.build()?)?)
}

pub fn cast_ray_all(
    world: &World,
    origin: Vector,
    direction: Vector,
    max_distance: f64,
    filter: Filter,
) -> Result<Vec<BodyHit>> {
    Ok(world.cast_ray_all(origin, direction, max_distance, filter.build()?)?)
}

pub fn cast_shape(
    world: &World,
    shape: Shape,
    pose: Pose,
    direction: Vector,
    max_distance: f64,
    filter: Filter,
) -> Result<Option<BodyHit>> {
    Ok(world.cast_shape(&shape, pose, direction, max_distance, filter.build()?)?)
}

pub fn cast_shape_all(
    world: &World,
    shape: Shape,
    pose: Pose,
    direction: Vector,
    max_distance: f64,
    filter: Filter,
) -> Result<Vec<BodyHit>> {
    Ok(world.cast_shape_all(&shape, pose, direction, max_distance, filter.build()?)?)
}

pub fn nearest(world: &World, point: Vector, max_distance: f64, filter: Filter) -> Result<Option<BodyHit>> {
    Ok(world.nearest(point, max_distance, filter.build()?)?)
}

pub fn overlapping(world: &World, shape: Shape, pose: Pose, filter: Filter) -> Result<Vec<BodyId>> {
    Ok(world.overlapping(&shape, pose, filter.build()?)?)
}

pub fn overlapping_pairs(world: &mut World, filter: Filter) -> Result<Vec<[BodyId; 2]>> {
    Ok(world.overlapping_pairs(filter.build()?))
}

fn at<'a>(world: &'a World, moment: &Moment) -> Result<engine::Moment<'a>> {
    let found = moment.tick.map_or_else(|| Ok(world.present()), |tick| world.rewind(tick))?;
    Ok(found.targets(moment.targets.unwrap_or(Targets::All)))
}

/// `cast_ray` in the world as it was or is at a moment. It meets hurtboxes too.
pub fn cast_ray_at(
    world: &World,
    moment: Moment,
    origin: Vector,
    direction: Vector,
    max_distance: f64,
    filter: Filter,
) -> Result<Option<BodyHit>> {
    Ok(at(world, &moment)?.cast_ray(origin, direction, max_distance, filter.build()?)?)
}

/// `cast_shape` in the world as it was or is at a moment. It meets hurtboxes too.
pub fn cast_shape_at(
    world: &World,
    moment: Moment,
    shape: Shape,
    pose: Pose,
    direction: Vector,
    max_distance: f64,
    filter: Filter,
) -> Result<Option<BodyHit>> {
    Ok(at(world, &moment)?.cast_shape(&shape, pose, direction, max_distance, filter.build()?)?)
}

/// Each shape, collider and hurtbox that touches or overlaps `shape` at `pose` at a moment, in order of id.
pub fn overlapping_at(
    world: &World,
    moment: Moment,
    shape: Shape,
    pose: Pose,
    filter: Filter,
) -> Result<Vec<Overlapping>> {
    Ok(at(world, &moment)?.overlapping(&shape, pose, filter.build()?)?)
}

/// The oldest and the newest tick that a moment can name.
pub fn history_range(world: &World) -> [u64; 2] {
    world.history_range().into_inner().into()
}

record! {
    /// A cell of the broad phase's grid that holds a body.
    struct OccupiedCell {
        /// Which it is.
        cell: Cell,
        /// Its box.
        bounds: Aabb,
    }
}

pub fn occupied_cells(world: &World) -> Vec<OccupiedCell> {
    world.occupied_cells().into_iter().map(|(cell, bounds)| OccupiedCell { cell, bounds }).collect()
}

forward! {
    World;
    fn restart_history(world: &mut World);
    fn cell_at(world: &World, position: Vector) -> Option<Cell>;
    fn bodies_in_cell(world: &World, cell: Cell) -> Vec<BodyId>;
    /// The bodies, other than static walls, whose boxes reach into a cell of the grid or one of its neighbours.
    fn bodies_around_cell(world: &World, cell: Cell) -> Vec<BodyId>;
}

definition! {
    /// An explosion, whose strength falls evenly from its centre to nothing at its radius.
    Explosion {
        /// Its centre.
        centre: Vector,
        /// How far it reaches.
        radius: f64,
        /// What a body gets at full strength for each unit of the area that it shows to the centre, or in 2D of the width.
        impulse_per_area: f64,
    }
    for engine::Explosion as explosion {
        core: f64,
        max_speed: f64,
    }
}

record! { Blast as blast { body: BodyId, distance: f64, exposure: f64, strength: f64, impulse: Vector, } }

pub fn explode(world: &mut World, explosion: Explosion, filter: Filter) -> Result<Vec<Blast>> {
    let plain = engine::Explosion::new(explosion.centre, explosion.radius, explosion.impulse_per_area);
    Ok(world.explode(explosion.apply(plain)?, filter.build()?)?)
}
