//! A scene on Rapier in 2D.

use super::on_rapier::{MOTOR_GAIN, group_bits};
use super::{Engine, Form, Joint, Kind, Prop, Scene, Stage, Sweeping, Swivel};
use anyhow::{Context, Result, bail, ensure};
use rapier2d::prelude::*;
use rapier3d::math::{Pose as Pose3, Rotation as Rotation3, Vector as Vec3};

struct OnRapier2d {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

pub fn rapier2d(scene: &Scene) -> Result<Stage<'_>> {
    ensure!(scene.sweeping != Sweeping::Soft, "soft CCD is set up in 3D only");
    let world = PhysicsWorld { gravity: scene.gravity.truncate(), ..Default::default() };
    Stage::new(scene, OnRapier2d { world, bodies: Vec::new() })
}

impl Engine for OnRapier2d {
    fn add(&mut self, scene: &Scene, prop: &Prop) -> Result<()> {
        let body = match prop.kind {
            Kind::Fixed | Kind::Sensor => RigidBodyBuilder::fixed(),
            Kind::Driven => RigidBodyBuilder::kinematic_velocity_based(),
            Kind::Free => RigidBodyBuilder::dynamic().ccd_enabled(scene.sweeping == Sweeping::Flagged),
        };
        let body = if prop.is_upright { body.lock_rotations() } else { body };
        let body = body.pose(flat(prop.position, prop.rotation)).linvel(prop.velocity.truncate()).angvel(prop.spin.z);
        let body = body.linear_damping(prop.linear_damping).angular_damping(prop.angular_damping);
        let body = self.world.insert_body(body.can_sleep(scene.may_sleep));
        let [own, met] = group_bits(prop).map(Group::from_bits_retain);
        for collider in colliders(&prop.form)? {
            let collider = collider.density(prop.density).friction(scene.friction).restitution(scene.restitution);
            let groups = InteractionGroups::new(own, met, InteractionTestMode::And);
            self.world.insert_collider(collider.sensor(prop.kind == Kind::Sensor).collision_groups(groups), Some(body));
        }
        self.bodies.push(body);
        Ok(())
    }

    fn join(&mut self, scene: &Scene, joint: &Joint) -> Result<()> {
        let [first, second] = joint.props.map(|prop| self.bodies[prop]);
        self.world.insert_impulse_joint(first, second, describe(scene, joint)?);
        Ok(())
    }

    fn set_velocity(&mut self, prop: usize, velocity: Vec3) -> Result<()> {
        self.world.bodies[self.bodies[prop]].set_linvel(velocity.truncate(), true);
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.world.step();
        Ok(())
    }

    fn prop_count(&self) -> usize {
        self.bodies.len()
    }

    fn pose(&self, prop: usize) -> Pose3 {
        let body = &self.world.bodies[self.bodies[prop]];
        Pose3::from_parts(body.translation().extend(0.0), Rotation3::from_rotation_z(body.rotation().angle()))
    }

    fn velocity(&self, prop: usize) -> Vec3 {
        self.world.bodies[self.bodies[prop]].linvel().extend(0.0)
    }
}

fn flat(position: Vec3, rotation: Rotation3) -> Pose {
    Pose::new(position.truncate(), rotation.to_scaled_axis().z)
}

fn colliders(form: &Form) -> Result<Vec<ColliderBuilder>> {
    let cuboid = |half: Vec3| ColliderBuilder::cuboid(half.x, half.y);
    let flatten = |points: &[Vec3]| points.iter().map(|point| point.truncate()).collect::<Vec<_>>();
    Ok(match form {
        Form::Ball(radius) => vec![ColliderBuilder::ball(*radius)],
        Form::Cuboid(half) => vec![cuboid(*half)],
        &Form::Capsule([from, to], radius) => {
            vec![ColliderBuilder::capsule_from_endpoints(from.truncate(), to.truncate(), radius)]
        }
        Form::Hull(points) => vec![ColliderBuilder::convex_hull(&flatten(points)).context("the hull is flat")?],
        Form::Boxes(boxes) => {
            boxes.iter().map(|&(pose, half)| cuboid(half).position(flat(pose.translation, pose.rotation))).collect()
        }
        Form::Outline(points) => {
            let count = points.len() as u32;
            let sides = (0..count).map(|side| [side, (side + 1) % count]).collect();
            vec![ColliderBuilder::oriented_polyline(flatten(points), Some(sides))]
        }
        Form::Post => Vec::new(),
        Form::Cylinder { .. } | Form::Mesh(_) | Form::Walker => bail!("this form is 3D only"),
    })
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
