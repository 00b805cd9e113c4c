//! A scene on Box2D.

use super::{Form, Joint, Kind, Prop, Scene, Stage, Swivel};
use crate::box2d::*;
use anyhow::{Result, bail};
use rapier3d::math::{Pose, Rotation, Vector as Vec3};

const UNTURNED: b2Rot = b2Rot { c: 1.0, s: 0.0 };

pub fn box2d(scene: &Scene) -> Result<Stage> {
    let world = Box2dWorld::new(scene.gravity.truncate());
    let bodies = scene.props.iter().map(|prop| add(&world, scene, prop)).collect::<Result<Vec<_>>>()?;
    scene.joints.iter().try_for_each(|joint| join(&world, scene, joint, &bodies))?;
    Ok(Box::new(move |watch| {
        watch.time(|| world.step());
        let pose = |&body: &b2BodyId| {
            let b2Transform { p, q } = unsafe { b2Body_GetTransform(body) };
            Pose::from_parts(from_b2(p).extend(0.0), Rotation::from_rotation_z(q.s.atan2(q.c)))
        };
        Ok(bodies.iter().map(pose).collect())
    }))
}

fn flat(vector: Vec3) -> b2Vec2 {
    to_b2(vector.truncate())
}

fn add(world: &Box2dWorld, scene: &Scene, prop: &Prop) -> Result<b2BodyId> {
    let mut shape = unsafe { b2DefaultShapeDef() };
    shape.density = prop.density;
    shape.filter.groupIndex = -i32::from(prop.group);
    shape.material.friction = scene.friction;
    shape.material.restitution = scene.restitution;
    let body = world.add_body(|definition| {
        definition.type_ = match prop.kind {
            Kind::Fixed => b2BodyType_b2_staticBody,
            Kind::Driven => b2BodyType_b2_kinematicBody,
            Kind::Free => b2BodyType_b2_dynamicBody,
        };
        definition.position = flat(prop.position);
        definition.linearVelocity = flat(prop.velocity);
        definition.angularVelocity = prop.spin.z;
        definition.linearDamping = prop.linear_damping;
        definition.angularDamping = prop.angular_damping;
    });
    let add_box = |centre: Vec3, half: Vec3| unsafe {
        b2CreatePolygonShape(body, &shape, &b2MakeOffsetBox(half.x, half.y, flat(centre), UNTURNED));
    };
    match &prop.form {
        &Form::Ball(radius) => {
            unsafe { b2CreateCircleShape(body, &shape, &b2Circle { center: flat(Vec3::ZERO), radius }) };
        }
        Form::Cuboid(half) => add_box(Vec3::ZERO, *half),
        &Form::Capsule(ends, radius) => {
            let [center1, center2] = ends.map(flat);
            unsafe { b2CreateCapsuleShape(body, &shape, &b2Capsule { center1, center2, radius }) };
        }
        Form::Boxes(boxes) => boxes.iter().for_each(|&(centre, half)| add_box(centre, half)),
        Form::Post => {}
        Form::Hull(_) | Form::Cylinder { .. } | Form::Mesh(_) | Form::Walker => bail!("this form is 3D only"),
    }
    Ok(body)
}

fn join(world: &Box2dWorld, scene: &Scene, joint: &Joint, bodies: &[b2BodyId]) -> Result<()> {
    let Swivel::Hinge { speed } = joint.swivel else { bail!("a ball joint is 3D only") };
    let frames = joint.local_anchors(scene).map(|anchor| b2Transform { p: flat(anchor), q: UNTURNED });
    let mut definition = unsafe { b2DefaultRevoluteJointDef() };
    [definition.base.bodyIdA, definition.base.bodyIdB] = joint.props.map(|prop| bodies[prop]);
    [definition.base.localFrameA, definition.base.localFrameB] = frames;
    definition.enableLimit = joint.limits.is_some();
    [definition.lowerAngle, definition.upperAngle] = joint.limits.unwrap_or_default();
    definition.enableMotor = joint.torque > 0.0;
    definition.maxMotorTorque = joint.torque;
    definition.motorSpeed = speed;
    unsafe { b2CreateRevoluteJoint(world.id, &definition) };
    Ok(())
}
