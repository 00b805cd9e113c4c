//! A scene on Box2D.

use super::{Engine, Form, Joint, Kind, Prop, Scene, Stage, Sweeping, Swivel};
use crate::box2d::*;
use anyhow::{Result, bail, ensure};
use rapier3d::math::{Pose, Rotation, Vector as Vec3};

struct OnBox2d {
    world: Box2dWorld,
    bodies: Vec<b2BodyId>,
    /// What all shapes of the scene have in common.
    shape: b2ShapeDef,
}

pub fn box2d(scene: &Scene) -> Result<Stage<'_>> {
    let world = Box2dWorld::new(scene.gravity.truncate());
    unsafe { b2World_EnableSleeping(world.id, scene.may_sleep) };
    let mut shape = unsafe { b2DefaultShapeDef() };
    shape.material.friction = scene.friction;
    shape.material.restitution = scene.restitution;
    shape.enableSensorEvents = scene.has_sensor();
    Stage::new(scene, OnBox2d { world, bodies: Vec::new(), shape })
}

impl Engine for OnBox2d {
    fn add(&mut self, scene: &Scene, prop: &Prop) -> Result<()> {
        let body = self.world.add_body(|definition| {
            definition.type_ = match prop.kind {
                Kind::Fixed | Kind::Sensor => b2BodyType_b2_staticBody,
                Kind::Driven => b2BodyType_b2_kinematicBody,
                Kind::Free => b2BodyType_b2_dynamicBody,
            };
            definition.position = flat(prop.position);
            definition.rotation = turn(prop.rotation);
            definition.linearVelocity = flat(prop.velocity);
            definition.angularVelocity = prop.spin.z;
            definition.linearDamping = prop.linear_damping;
            definition.angularDamping = prop.angular_damping;
            definition.isBullet = prop.kind == Kind::Free && scene.sweeping == Sweeping::Flagged;
            definition.motionLocks.angularZ = prop.is_upright;
        });
        self.bodies.push(body);
        let mut shape = b2ShapeDef { density: prop.density, isSensor: prop.kind == Kind::Sensor, ..self.shape };
        shape.filter.groupIndex = -i32::from(prop.group);
        [shape.filter.categoryBits, shape.filter.maskBits] = prop.layers().map(u64::from);
        attach(body, &shape, &prop.form)
    }

    fn join(&mut self, scene: &Scene, joint: &Joint) -> Result<()> {
        let Swivel::Hinge { speed } = joint.swivel else { bail!("a ball joint is 3D only") };
        let frames =
            joint.local_anchors(scene).map(|anchor| b2Transform { p: flat(anchor), q: turn(Rotation::IDENTITY) });
        let mut definition = unsafe { b2DefaultRevoluteJointDef() };
        [definition.base.bodyIdA, definition.base.bodyIdB] = joint.props.map(|prop| self.bodies[prop]);
        [definition.base.localFrameA, definition.base.localFrameB] = frames;
        definition.enableLimit = joint.limits.is_some();
        [definition.lowerAngle, definition.upperAngle] = joint.limits.unwrap_or_default();
        definition.enableMotor = joint.torque > 0.0;
        definition.maxMotorTorque = joint.torque;
        definition.motorSpeed = speed;
        unsafe { b2CreateRevoluteJoint(self.world.id, &definition) };
        Ok(())
    }

    fn set_velocity(&mut self, prop: usize, velocity: Vec3) -> Result<()> {
        unsafe { b2Body_SetLinearVelocity(self.bodies[prop], flat(velocity)) };
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.world.step();
        Ok(())
    }

    fn prop_count(&self) -> usize {
        self.bodies.len()
    }

    fn pose(&self, prop: usize) -> Pose {
        let b2Transform { p, q } = unsafe { b2Body_GetTransform(self.bodies[prop]) };
        Pose::from_parts(from_b2(p).extend(0.0), Rotation::from_rotation_z(q.s.atan2(q.c)))
    }

    fn velocity(&self, prop: usize) -> Vec3 {
        from_b2(unsafe { b2Body_GetLinearVelocity(self.bodies[prop]) }).extend(0.0)
    }
}

fn flat(vector: Vec3) -> b2Vec2 {
    to_b2(vector.truncate())
}

fn turn(rotation: Rotation) -> b2Rot {
    let spoke = rotation * Vec3::X;
    b2Rot { c: spoke.x, s: spoke.y }
}

fn attach(body: b2BodyId, shape: &b2ShapeDef, form: &Form) -> Result<()> {
    let attach_box = |pose: Pose, half: Vec3| unsafe {
        let polygon = b2MakeOffsetBox(half.x, half.y, flat(pose.translation), turn(pose.rotation));
        b2CreatePolygonShape(body, shape, &polygon);
    };
    let flatten = |points: &[Vec3]| points.iter().copied().map(flat).collect::<Vec<_>>();
    match form {
        &Form::Ball(radius) => {
            unsafe { b2CreateCircleShape(body, shape, &b2Circle { center: flat(Vec3::ZERO), radius }) };
        }
        Form::Cuboid(half) => attach_box(Pose::IDENTITY, *half),
        &Form::Capsule(ends, radius) => {
            let [center1, center2] = ends.map(flat);
            unsafe { b2CreateCapsuleShape(body, shape, &b2Capsule { center1, center2, radius }) };
        }
        Form::Hull(points) => {
            let hull = unsafe { b2ComputeHull(flatten(points).as_ptr(), points.len() as i32) };
            ensure!(hull.count >= 3, "Box2D has refused a hull");
            unsafe { b2CreatePolygonShape(body, shape, &b2MakePolygon(&hull, 0.0)) };
        }
        Form::Boxes(boxes) => boxes.iter().for_each(|&(pose, half)| attach_box(pose, half)),
        Form::Outline(points) => add_chain(body, &flatten(points), &shape.material),
        Form::Post => {}
        Form::Cylinder { .. } | Form::Mesh(_) | Form::Walker => bail!("this form is 3D only"),
    }
    Ok(())
}
