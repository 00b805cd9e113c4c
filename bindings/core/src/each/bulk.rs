//! Reading and writing many bodies in one call. A call that writes does all of its work, or none.

use super::prelude::*;
use engine::Body;

/// The id of every body, in order.
pub fn bodies(world: &World) -> Bulk<BodyId> {
    world.bodies().map(Body::id).collect()
}

record! {
    /// Some bodies, and where they are.
    struct Moved {
        /// The bodies, in order of id.
        ids: Bulk<BodyId>,
        /// The pose of each.
        poses: Bulk<Pose>,
    }
}

pub fn moved_bodies(world: &World) -> Moved {
    let (ids, poses) = world.moved_bodies().map(|body| (body.id(), body.pose())).unzip();
    Moved { ids, poses }
}

/// The poses of these bodies, in the same order. With a clock's `fraction`, they are where to draw the bodies.
pub fn poses(world: &World, ids: Bulk<BodyId>, fraction: Option<f64>) -> Result<Bulk<Pose>, Error> {
    match fraction {
        Some(fraction) => ids.iter().map(|&id| Ok(world.body(id)?.interpolated_pose(fraction))).collect(),
        None => world.poses(&ids),
    }
}

/// The positions of these bodies, in the same order.
pub fn positions(world: &World, ids: Bulk<BodyId>) -> Result<Bulk<Vector>, Error> {
    ids.iter().map(|&id| world.body(id).map(Body::position)).collect()
}

/// The velocities of these bodies, in the same order.
pub fn velocities(world: &World, ids: Bulk<BodyId>) -> Result<Bulk<Vector>, Error> {
    Ok(world.velocities(&ids)?.into_iter().map(|(linear, _)| linear).collect())
}

/// The angular velocities of these bodies, in the same order.
pub fn angular_velocities(world: &World, ids: Bulk<BodyId>) -> Result<Bulk<Angular>, Error> {
    Ok(world.velocities(&ids)?.into_iter().map(|(_, angular)| angular).collect())
}

/// Sets the velocity of each of these bodies, and its angular velocity if those are given.
pub fn set_velocities(
    world: &mut World,
    ids: Bulk<BodyId>,
    velocities: Bulk<Vector>,
    angular_velocities: Option<Bulk<Angular>>,
) -> Result<()> {
    let spin = |body: &Body| body.character().map_or_else(|| body.commanded_velocity().1, |character| character.spin());
    let angular = angular_velocities.map_or_else(|| ids.iter().map(|&id| world.body(id).map(spin)).collect(), Ok)?;
    same_length("velocities", &velocities, &ids)?;
    same_length("angular_velocities", &angular, &ids)?;
    Ok(world.set_velocities(&ids.into_iter().zip(velocities.into_iter().zip(angular)).collect::<Vec<_>>())?)
}

pub fn set_targets(world: &mut World, ids: Bulk<BodyId>, poses: Bulk<Pose>) -> Result<()> {
    same_length("poses", &poses, &ids)?;
    Ok(world.set_targets(&ids.into_iter().zip(poses).collect::<Vec<_>>())?)
}

pub fn set_poses(world: &mut World, ids: Bulk<BodyId>, poses: Bulk<Pose>) -> Result<()> {
    same_length("poses", &poses, &ids)?;
    Ok(world.set_poses(&ids.into_iter().zip(poses).collect::<Vec<_>>())?)
}

record! {
    /// What each of many rays met first.
    struct RayHits {
        /// How far each went. It is infinite for a ray that met nothing, whose other entries are zero.
        distances: Bulk<f64>,
        /// The body that each met.
        bodies: Bulk<BodyId>,
        /// The unit normal of that body's surface.
        normals: Bulk<Vector>,
    }
}

/// `cast_ray` for each origin, with the direction at the same place.
pub fn cast_rays(
    world: &World,
    origins: Bulk<Vector>,
    directions: Bulk<Vector>,
    max_distance: f64,
    filter: Filter,
) -> Result<RayHits> {
    same_length("directions", &directions, &origins)?;
    let filter = filter.build()?;
    let mut hits = RayHits { distances: Vec::new(), bodies: Vec::new(), normals: Vec::new() };
    for (origin, direction) in origins.into_iter().zip(directions) {
        let hit = world.cast_ray(origin, direction, max_distance, filter)?;
        hits.distances.push(hit.map_or(f64::INFINITY, |hit| hit.distance));
        hits.bodies.push(hit.map_or(BodyId(0), |hit| hit.body));
        hits.normals.push(hit.map_or(Vector::ZERO, |hit| hit.normal));
    }
    Ok(hits)
}
