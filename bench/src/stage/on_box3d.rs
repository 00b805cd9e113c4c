//! A scene on Box3D.

use super::{Engine, Form, Joint, Kind, Prop, Scene, Stage, Sweeping, Swivel, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::box3d::*;
use crate::race::TICK;
use anyhow::{Result, bail, ensure};
use rapier3d::math::{Pose, Rotation, Vector as Vec3};

enum Actor {
    Body(b3BodyId),
    Level,
    /// By its place among the walkers.
    Walker(usize),
}

struct OnBox3d {
    world: Box3dWorld,
    actors: Vec<Actor>,
    /// The position and the velocity of each.
    walkers: Vec<(Vec3, Vec3)>,
    mover: Mover,
    /// What all shapes of the scene have in common.
    shape: b3ShapeDef,
}

pub fn box3d(scene: &Scene) -> Result<Stage<'_>> {
    let world = Box3dWorld::new(scene.gravity);
    unsafe { b3World_EnableSleeping(world.id, scene.may_sleep) };
    let mut shape = unsafe { b3DefaultShapeDef() };
    shape.baseMaterial.friction = scene.friction;
    shape.baseMaterial.restitution = scene.restitution;
    shape.enableSensorEvents = scene.has_sensor();
    let mover = Mover::new(WALKER_HALF_HEIGHT, WALKER_RADIUS);
    Stage::new(scene, OnBox3d { world, actors: Vec::new(), walkers: Vec::new(), mover, shape })
}

impl OnBox3d {
    fn body(&self, prop: usize) -> Result<b3BodyId> {
        let Actor::Body(body) = self.actors[prop] else { bail!("a mesh or a walker takes no joints or cues") };
        Ok(body)
    }
}

impl Engine for OnBox3d {
    fn add(&mut self, scene: &Scene, prop: &Prop) -> Result<()> {
        let mut shape = b3ShapeDef { density: prop.density, isSensor: prop.kind == Kind::Sensor, ..self.shape };
        shape.filter.groupIndex = -i32::from(prop.group);
        [shape.filter.categoryBits, shape.filter.maskBits] = prop.layers().map(u64::from);
        self.actors.push(match &prop.form {
            Form::Mesh(level) => self.world.add_level(level, &shape).map(|()| Actor::Level)?,
            Form::Walker => {
                self.walkers.push((prop.position, prop.velocity));
                Actor::Walker(self.walkers.len() - 1)
            }
            form => {
                let body = self.world.add_body(|definition| describe(scene, prop, definition));
                attach(body, &shape, form)?;
                Actor::Body(body)
            }
        });
        Ok(())
    }

    fn join(&mut self, scene: &Scene, joint: &Joint) -> Result<()> {
        join(&self.world, scene, joint, [self.body(joint.props[0])?, self.body(joint.props[1])?]);
        Ok(())
    }

    fn set_velocity(&mut self, prop: usize, velocity: Vec3) -> Result<()> {
        unsafe { b3Body_SetLinearVelocity(self.body(prop)?, to_b3(velocity)) };
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.world.step();
        for (position, velocity) in &mut self.walkers {
            self.mover.advance(&self.world, position, *velocity * TICK);
        }
        Ok(())
    }

    fn prop_count(&self) -> usize {
        self.actors.len()
    }

    fn pose(&self, prop: usize) -> Pose {
        match self.actors[prop] {
            Actor::Body(body) => {
                let (position, b3Quat { v, s }) = unsafe { (b3Body_GetPosition(body), b3Body_GetRotation(body)) };
                Pose::from_parts(from_b3(position), Rotation::from_xyzw(v.x, v.y, v.z, s))
            }
            Actor::Level => Pose::IDENTITY,
            Actor::Walker(walker) => Pose::from_translation(self.walkers[walker].0),
        }
    }

    fn velocity(&self, prop: usize) -> Vec3 {
        match self.actors[prop] {
            Actor::Body(body) => from_b3(unsafe { b3Body_GetLinearVelocity(body) }),
            Actor::Level => Vec3::ZERO,
            Actor::Walker(walker) => self.walkers[walker].1,
        }
    }
}

fn quaternion(rotation: Rotation) -> b3Quat {
    b3Quat { v: to_b3(rotation.xyz()), s: rotation.w }
}

fn describe(scene: &Scene, prop: &Prop, definition: &mut b3BodyDef) {
    definition.type_ = match prop.kind {
        Kind::Fixed | Kind::Sensor => b3BodyType_b3_staticBody,
        Kind::Driven => b3BodyType_b3_kinematicBody,
        Kind::Free => b3BodyType_b3_dynamicBody,
    };
    definition.position = to_b3(prop.position);
    definition.rotation = quaternion(prop.rotation);
    definition.linearVelocity = to_b3(prop.velocity);
    definition.angularVelocity = to_b3(prop.spin);
    definition.linearDamping = prop.linear_damping;
    definition.angularDamping = prop.angular_damping;
    definition.isBullet = prop.kind == Kind::Free && scene.sweeping == Sweeping::Flagged;
    let locks = &mut definition.motionLocks;
    [locks.angularX, locks.angularY, locks.angularZ] = [prop.is_upright; 3];
}

fn attach(body: b3BodyId, shape: &b3ShapeDef, form: &Form) -> Result<()> {
    let attach_box = |hull: b3BoxHull| {
        unsafe { b3CreateHullShape(body, shape, (&raw const hull).cast()) };
    };
    match form {
        &Form::Ball(radius) => {
            unsafe { b3CreateSphereShape(body, shape, &b3Sphere { center: to_b3(Vec3::ZERO), radius }) };
        }
        Form::Cuboid(half) => attach_box(unsafe { b3MakeBoxHull(half.x, half.y, half.z) }),
        &Form::Capsule(ends, radius) => {
            let [center1, center2] = ends.map(to_b3);
            unsafe { b3CreateCapsuleShape(body, shape, &b3Capsule { center1, center2, radius }) };
        }
        Form::Hull(points) => {
            let (points, count) = (points.iter().copied().map(to_b3).collect::<Vec<_>>(), points.len() as i32);
            attach_hull(body, shape, unsafe { b3CreateHull(points.as_ptr(), count, count) })?;
        }
        &Form::Cylinder { radius, height } => {
            attach_hull(body, shape, unsafe { b3CreateCylinder(height, radius, -0.5 * height, 16) })?;
        }
        Form::Boxes(boxes) => {
            for (pose, half) in boxes {
                let transform = b3Transform { p: to_b3(pose.translation), q: quaternion(pose.rotation) };
                attach_box(unsafe { b3MakeTransformedBoxHull(half.x, half.y, half.z, transform) });
            }
        }
        Form::Post | Form::Mesh(_) | Form::Walker => {}
        Form::Outline(_) => bail!("an outline is 2D only"),
    }
    Ok(())
}

/// Gives a body a hull that has just been made. The shape keeps a copy.
fn attach_hull(body: b3BodyId, shape: &b3ShapeDef, hull: *mut b3HullData) -> Result<()> {
    ensure!(!hull.is_null(), "Box3D has refused a hull");
    unsafe {
        b3CreateHullShape(body, shape, hull);
        b3DestroyHull(hull);
    }
    Ok(())
}

/// Box3D's joints have their axis along z.
fn join(world: &Box3dWorld, scene: &Scene, joint: &Joint, [first, second]: [b3BodyId; 2]) {
    let q = quaternion(Rotation::from_rotation_arc(Vec3::Z, joint.axis));
    let frames = joint.local_anchors(scene).map(|anchor| b3Transform { p: to_b3(anchor), q });
    let place =
        |base| b3JointDef { bodyIdA: first, bodyIdB: second, localFrameA: frames[0], localFrameB: frames[1], ..base };
    let [low, high] = joint.limits.unwrap_or_default();
    match joint.swivel {
        Swivel::Hinge { speed } => {
            let stock = unsafe { b3DefaultRevoluteJointDef() };
            let definition = b3RevoluteJointDef {
                base: place(stock.base),
                enableLimit: joint.limits.is_some(),
                lowerAngle: low,
                upperAngle: high,
                enableMotor: joint.torque > 0.0,
                maxMotorTorque: joint.torque,
                motorSpeed: speed,
                ..stock
            };
            unsafe { b3CreateRevoluteJoint(world.id, &definition) };
        }
        Swivel::Ball { cone } => {
            let stock = unsafe { b3DefaultSphericalJointDef() };
            let definition = b3SphericalJointDef {
                base: place(stock.base),
                enableConeLimit: cone.is_some(),
                coneAngle: cone.unwrap_or_default(),
                enableTwistLimit: joint.limits.is_some(),
                lowerTwistAngle: low,
                upperTwistAngle: high,
                enableMotor: joint.torque > 0.0,
                maxMotorTorque: joint.torque,
                ..stock
            };
            unsafe { b3CreateSphericalJoint(world.id, &definition) };
        }
    }
}
