//! A scene on Rapier.

use super::{Form, Kind, Prop, Scene, Stage, Sweeping, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::race::TICK;
use anyhow::Result;
use rapier3d::control::KinematicCharacterController;
use rapier3d::math::Vector as Vec3;
use rapier3d::prelude::*;

enum Actor {
    Body(RigidBodyHandle),
    Walker { position: Vec3, velocity: Vec3 },
}

pub fn rapier(scene: &Scene, sweeping: Sweeping) -> Result<Stage> {
    let mut world = PhysicsWorld { gravity: scene.gravity, ..Default::default() };
    let reach = 2.0 * TICK * scene.props.iter().map(|prop| prop.velocity.length()).fold(0.0, f32::max);
    let add = |prop: &Prop| {
        let shape = match &prop.form {
            Form::Ball(radius) => SharedShape::ball(*radius),
            Form::Cuboid(half) => SharedShape::cuboid(half.x, half.y, half.z),
            Form::Mesh(level) => SharedShape::new(level.to_parry(TriMeshFlags::FIX_INTERNAL_EDGES)?),
            Form::Walker => return Ok(Actor::Walker { position: prop.position, velocity: prop.velocity }),
        };
        let body = match prop.kind {
            Kind::Fixed => RigidBodyBuilder::fixed(),
            Kind::Driven => RigidBodyBuilder::kinematic_velocity_based(),
            Kind::Free => RigidBodyBuilder::dynamic().ccd_enabled(sweeping == Sweeping::Flagged),
        };
        let body = body.soft_ccd_prediction(if sweeping == Sweeping::Soft { reach } else { 0.0 });
        let body = body.translation(prop.position).linvel(prop.velocity).angvel(prop.spin).can_sleep(false);
        let collider = ColliderBuilder::new(shape).density(prop.density);
        Ok(Actor::Body(world.insert(body, collider.friction(scene.friction).restitution(scene.restitution)).0))
    };
    let mut actors = scene.props.iter().map(add).collect::<Result<Vec<_>>>()?;
    let (controller, capsule) =
        (KinematicCharacterController::default(), Capsule::new_y(WALKER_HALF_HEIGHT, WALKER_RADIUS));
    Ok(Box::new(move || {
        world.step();
        let advance = |actor: &mut Actor| match actor {
            Actor::Body(body) => world.bodies[*body].translation(),
            Actor::Walker { position, velocity } => {
                let (queries, pose) = (world.query_pipeline(), Pose::from_translation(*position));
                *position +=
                    controller.move_shape(TICK, &queries, &capsule, &pose, *velocity * TICK, |_| {}).translation;
                *position
            }
        };
        Ok(actors.iter_mut().map(advance).collect())
    }))
}
