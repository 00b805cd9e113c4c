//! A scene on Rapier.

use super::{Engine, Form, Joint, Kind, Prop, Scene, Stage, Sweeping, Swivel, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::race::TICK;
use anyhow::{Context, Result, bail};
use rapier3d::control::KinematicCharacterController;
use rapier3d::math::Vector as Vec3;
use rapier3d::prelude::*;

/// The gain, for each second, that makes a motor as good as rigid up to its torque.
pub const MOTOR_GAIN: f32 = 1e6;

enum Actor {
    Body(RigidBodyHandle),
    /// By its place among the walkers.
    Walker(usize),
}

struct OnRapier {
    world: PhysicsWorld,
    actors: Vec<Actor>,
    /// The position and the velocity of each.
    walkers: Vec<(Vec3, Vec3)>,
    /// How far soft CCD looks ahead.
    reach: f32,
}

pub fn rapier(scene: &Scene) -> Result<Stage<'_>> {
    let world = PhysicsWorld { gravity: scene.gravity, ..Default::default() };
    let top_speed = scene.props.iter().map(|prop| prop.velocity.length()).fold(0.0, f32::max);
    let reach = if scene.sweeping == Sweeping::Soft { 2.0 * TICK * top_speed } else { 0.0 };
    Stage::new(scene, OnRapier { world, actors: Vec::new(), walkers: Vec::new(), reach })
}

/// Rapier's memberships and filter for a prop. Solitary props are as one more group.
pub fn group_bits(prop: &Prop) -> [u32; 2] {
    let group = if prop.is_solitary { 31 } else { prop.group };
    if group == 0 { [u32::MAX; 2] } else { [1 << group, !(1 << group)] }
}

impl OnRapier {
    fn body(&self, prop: usize) -> Result<RigidBodyHandle> {
        let Actor::Body(body) = self.actors[prop] else { bail!("a walker takes no joints or cues") };
        Ok(body)
    }
}

impl Engine for OnRapier {
    fn add(&mut self, scene: &Scene, prop: &Prop) -> Result<()> {
        if matches!(prop.form, Form::Walker) {
            self.actors.push(Actor::Walker(self.walkers.len()));
            self.walkers.push((prop.position, prop.velocity));
            return Ok(());
        }
        let body = match prop.kind {
            Kind::Fixed | Kind::Sensor => RigidBodyBuilder::fixed(),
            Kind::Driven => RigidBodyBuilder::kinematic_velocity_based(),
            Kind::Free => RigidBodyBuilder::dynamic().ccd_enabled(scene.sweeping == Sweeping::Flagged),
        };
        let body = if prop.is_upright { body.lock_rotations() } else { body };
        let body = body.soft_ccd_prediction(self.reach).can_sleep(scene.may_sleep);
        let body = body.pose(Pose::from_parts(prop.position, prop.rotation)).linvel(prop.velocity).angvel(prop.spin);
        let body =
            self.world.insert_body(body.linear_damping(prop.linear_damping).angular_damping(prop.angular_damping));
        let [own, met] = group_bits(prop).map(Group::from_bits_retain);
        for collider in colliders(&prop.form)? {
            let collider = collider.density(prop.density).friction(scene.friction).restitution(scene.restitution);
            let groups = InteractionGroups::new(own, met, InteractionTestMode::And);
            self.world.insert_collider(collider.sensor(prop.kind == Kind::Sensor).collision_groups(groups), Some(body));
        }
        self.actors.push(Actor::Body(body));
        Ok(())
    }

    fn join(&mut self, scene: &Scene, joint: &Joint) -> Result<()> {
        let [first, second] = joint.props.map(|prop| self.body(prop));
        self.world.insert_impulse_joint(first?, second?, describe(scene, joint));
        Ok(())
    }

    fn set_velocity(&mut self, prop: usize, velocity: Vec3) -> Result<()> {
        let body = self.body(prop)?;
        self.world.bodies[body].set_linvel(velocity, true);
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.world.step();
        for (position, velocity) in &mut self.walkers {
            let capsule = Capsule::new_y(WALKER_HALF_HEIGHT, WALKER_RADIUS);
            let (queries, pose) = (self.world.query_pipeline(), Pose::from_translation(*position));
            let controller = KinematicCharacterController::default();
            *position += controller.move_shape(TICK, &queries, &capsule, &pose, *velocity * TICK, |_| {}).translation;
        }
        Ok(())
    }

    fn prop_count(&self) -> usize {
        self.actors.len()
    }

    fn pose(&self, prop: usize) -> Pose {
        match self.actors[prop] {
            Actor::Body(body) => *self.world.bodies[body].position(),
            Actor::Walker(walker) => Pose::from_translation(self.walkers[walker].0),
        }
    }

    fn velocity(&self, prop: usize) -> Vec3 {
        match self.actors[prop] {
            Actor::Body(body) => self.world.bodies[body].linvel(),
            Actor::Walker(walker) => self.walkers[walker].1,
        }
    }
}

fn colliders(form: &Form) -> Result<Vec<ColliderBuilder>> {
    let cuboid = |half: Vec3| ColliderBuilder::cuboid(half.x, half.y, half.z);
    Ok(match form {
        Form::Ball(radius) => vec![ColliderBuilder::ball(*radius)],
        Form::Cuboid(half) => vec![cuboid(*half)],
        &Form::Capsule([from, to], radius) => vec![ColliderBuilder::capsule_from_endpoints(from, to, radius)],
        Form::Hull(points) => vec![ColliderBuilder::convex_hull(points).context("the hull is flat")?],
        &Form::Cylinder { radius, height } => vec![ColliderBuilder::cylinder(0.5 * height, radius)],
        Form::Boxes(boxes) => boxes.iter().map(|&(pose, half)| cuboid(half).position(pose)).collect(),
        Form::Post | Form::Walker => Vec::new(),
        Form::Mesh(level) => {
            vec![ColliderBuilder::new(SharedShape::new(level.to_parry(TriMeshFlags::FIX_INTERNAL_EDGES)?))]
        }
        Form::Outline(_) => bail!("an outline is 2D only"),
    })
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
