//! A scene on Rapier.

use super::{Form, Joint, Kind, Prop, Scene, Stage, Sweeping, Swivel, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::race::TICK;
use anyhow::{Context, Result, bail};
use rapier3d::control::KinematicCharacterController;
use rapier3d::math::Vector as Vec3;
use rapier3d::prelude::*;

/// The gain, for each second, that makes a motor as good as rigid up to its torque.
pub const MOTOR_GAIN: f32 = 1e6;

enum Actor {
    Body(RigidBodyHandle),
    Walker { position: Vec3, velocity: Vec3 },
}

pub fn rapier(scene: &Scene, sweeping: Sweeping) -> Result<Stage> {
    let mut world = PhysicsWorld { gravity: scene.gravity, ..Default::default() };
    let reach = 2.0 * TICK * scene.props.iter().map(|prop| prop.velocity.length()).fold(0.0, f32::max);
    let add = |prop: &Prop| add(&mut world, scene, prop, sweeping, reach);
    let mut actors = scene.props.iter().map(add).collect::<Result<Vec<_>>>()?;
    for joint in &scene.joints {
        let [&Actor::Body(first), &Actor::Body(second)] = joint.props.map(|prop| &actors[prop]) else {
            bail!("a walker cannot be joined");
        };
        world.insert_impulse_joint(first, second, describe(scene, joint));
    }
    let (controller, capsule) =
        (KinematicCharacterController::default(), Capsule::new_y(WALKER_HALF_HEIGHT, WALKER_RADIUS));
    Ok(Box::new(move |watch| {
        watch.time(|| world.step());
        let advance = |actor: &mut Actor| match actor {
            Actor::Body(body) => *world.bodies[*body].position(),
            Actor::Walker { position, velocity } => {
                let (queries, pose) = (world.query_pipeline(), Pose::from_translation(*position));
                *position +=
                    controller.move_shape(TICK, &queries, &capsule, &pose, *velocity * TICK, |_| {}).translation;
                Pose::from_translation(*position)
            }
        };
        Ok(actors.iter_mut().map(advance).collect())
    }))
}

/// Rapier's memberships and filter for a prop's group.
pub fn group_bits(prop: &Prop) -> [u32; 2] {
    if prop.group == 0 { [u32::MAX; 2] } else { [1 << prop.group, !(1 << prop.group)] }
}

/// `reach` is how far soft CCD looks ahead.
fn add(world: &mut PhysicsWorld, scene: &Scene, prop: &Prop, sweeping: Sweeping, reach: f32) -> Result<Actor> {
    let cuboid = |half: Vec3| ColliderBuilder::cuboid(half.x, half.y, half.z);
    let colliders = match &prop.form {
        Form::Ball(radius) => vec![ColliderBuilder::ball(*radius)],
        Form::Cuboid(half) => vec![cuboid(*half)],
        &Form::Capsule([from, to], radius) => vec![ColliderBuilder::capsule_from_endpoints(from, to, radius)],
        Form::Hull(points) => vec![ColliderBuilder::convex_hull(points).context("the hull is flat")?],
        &Form::Cylinder { radius, height } => vec![ColliderBuilder::cylinder(0.5 * height, radius)],
        Form::Boxes(boxes) => boxes.iter().map(|&(centre, half)| cuboid(half).translation(centre)).collect(),
        Form::Post => Vec::new(),
        Form::Mesh(level) => {
            vec![ColliderBuilder::new(SharedShape::new(level.to_parry(TriMeshFlags::FIX_INTERNAL_EDGES)?))]
        }
        Form::Walker => return Ok(Actor::Walker { position: prop.position, velocity: prop.velocity }),
    };
    let body = match prop.kind {
        Kind::Fixed => RigidBodyBuilder::fixed(),
        Kind::Driven => RigidBodyBuilder::kinematic_velocity_based(),
        Kind::Free => RigidBodyBuilder::dynamic().ccd_enabled(sweeping == Sweeping::Flagged),
    };
    let body = body.soft_ccd_prediction(if sweeping == Sweeping::Soft { reach } else { 0.0 });
    let body = body.translation(prop.position).linvel(prop.velocity).angvel(prop.spin).can_sleep(false);
    let body = world.insert_body(body.linear_damping(prop.linear_damping).angular_damping(prop.angular_damping));
    let [own, met] = group_bits(prop).map(Group::from_bits_retain);
    for collider in colliders {
        let collider = collider.density(prop.density).friction(scene.friction).restitution(scene.restitution);
        let groups = InteractionGroups::new(own, met, InteractionTestMode::And);
        world.insert_collider(collider.collision_groups(groups), Some(body));
    }
    Ok(Actor::Body(body))
}

/// Rapier's joints have their axis along x. A limit on the two other angles, coupled, is a cone.
fn describe(scene: &Scene, joint: &Joint) -> GenericJointBuilder {
    let (mut builder, turning, speed): (_, &[JointAxis], _) = match joint.swivel {
        Swivel::Hinge { speed } => {
            (GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES), &[JointAxis::AngX], speed)
        }
        Swivel::Ball { .. } => {
            let builder = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
            (builder, &[JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ], 0.0)
        }
    };
    if let Swivel::Ball { cone: Some(cone) } = joint.swivel {
        builder = builder.limits(JointAxis::AngY, [-cone, cone]).limits(JointAxis::AngZ, [-cone, cone]);
        // Coupled axes take no motor, so a joint with friction keeps a square pyramid in place of its cone.
        if joint.torque == 0.0 {
            builder = builder.coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z);
        }
    }
    if let Some(limits) = joint.limits {
        builder = builder.limits(JointAxis::AngX, limits);
    }
    for &axis in turning.iter().filter(|_| joint.torque > 0.0) {
        builder = builder.motor_velocity(axis, speed, MOTOR_GAIN).motor_max_force(axis, joint.torque);
    }
    let rotation = Rotation::from_rotation_arc(Vec3::X, joint.axis);
    let [first, second] = joint.local_anchors(scene).map(|anchor| Pose::from_parts(anchor, rotation));
    builder.local_frame1(first).local_frame2(second).contacts_enabled(false)
}
