//! A scene on Rapier in 2D.

use super::on_rapier::{MOTOR_GAIN, group_bits};
use super::{Form, Joint, Kind, Prop, Scene, Stage, Swivel};
use anyhow::{Result, bail};
use rapier2d::prelude::*;
use rapier3d::math::{Pose as Pose3, Rotation as Rotation3, Vector as Vec3};

pub fn rapier2d(scene: &Scene) -> Result<Stage> {
    let mut world = PhysicsWorld { gravity: scene.gravity.truncate(), ..Default::default() };
    let bodies = scene.props.iter().map(|prop| add(&mut world, scene, prop)).collect::<Result<Vec<_>>>()?;
    for joint in &scene.joints {
        let [first, second] = joint.props.map(|prop| bodies[prop]);
        world.insert_impulse_joint(first, second, describe(scene, joint)?);
    }
    Ok(Box::new(move |watch| {
        watch.time(|| world.step());
        let pose = |&body: &RigidBodyHandle| {
            let body = &world.bodies[body];
            Pose3::from_parts(body.translation().extend(0.0), Rotation3::from_rotation_z(body.rotation().angle()))
        };
        Ok(bodies.iter().map(pose).collect())
    }))
}

fn add(world: &mut PhysicsWorld, scene: &Scene, prop: &Prop) -> Result<RigidBodyHandle> {
    let cuboid = |half: Vec3| ColliderBuilder::cuboid(half.x, half.y);
    let colliders = match &prop.form {
        Form::Ball(radius) => vec![ColliderBuilder::ball(*radius)],
        Form::Cuboid(half) => vec![cuboid(*half)],
        &Form::Capsule([from, to], radius) => {
            vec![ColliderBuilder::capsule_from_endpoints(from.truncate(), to.truncate(), radius)]
        }
        Form::Boxes(boxes) => boxes.iter().map(|&(centre, half)| cuboid(half).translation(centre.truncate())).collect(),
        Form::Post => Vec::new(),
        Form::Hull(_) | Form::Cylinder { .. } | Form::Mesh(_) | Form::Walker => bail!("this form is 3D only"),
    };
    let body = match prop.kind {
        Kind::Fixed => RigidBodyBuilder::fixed(),
        Kind::Driven => RigidBodyBuilder::kinematic_velocity_based(),
        Kind::Free => RigidBodyBuilder::dynamic(),
    };
    let body = body.translation(prop.position.truncate()).linvel(prop.velocity.truncate()).angvel(prop.spin.z);
    let body = body.linear_damping(prop.linear_damping).angular_damping(prop.angular_damping);
    let body = world.insert_body(body.can_sleep(false));
    let [own, met] = group_bits(prop).map(Group::from_bits_retain);
    for collider in colliders {
        let collider = collider.density(prop.density).friction(scene.friction).restitution(scene.restitution);
        let groups = InteractionGroups::new(own, met, InteractionTestMode::And);
        world.insert_collider(collider.collision_groups(groups), Some(body));
    }
    Ok(body)
}

fn describe(scene: &Scene, joint: &Joint) -> Result<GenericJointBuilder> {
    let Swivel::Hinge { speed } = joint.swivel else { bail!("a ball joint is 3D only") };
    let [first, second] = joint.local_anchors(scene).map(Vec3::truncate);
    let mut hinge = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
    if let Some(limits) = joint.limits {
        hinge = hinge.limits(JointAxis::AngX, limits);
    }
    if joint.torque > 0.0 {
        hinge = hinge.motor_velocity(JointAxis::AngX, speed, MOTOR_GAIN).motor_max_force(JointAxis::AngX, joint.torque);
    }
    Ok(hinge.local_anchor1(first).local_anchor2(second).contacts_enabled(false))
}
