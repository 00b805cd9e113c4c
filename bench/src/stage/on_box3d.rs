//! A scene on Box3D.

use super::{Form, Joint, Kind, Prop, Scene, Stage, Sweeping, Swivel, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::box3d::*;
use crate::race::TICK;
use anyhow::{Result, bail, ensure};
use rapier3d::math::{Pose, Rotation, Vector as Vec3};

enum Actor {
    Body(b3BodyId),
    Level,
    Walker { position: Vec3, velocity: Vec3 },
}

pub fn box3d(scene: &Scene, sweeping: Sweeping) -> Result<Stage> {
    let mut world = Box3dWorld::new(scene.gravity);
    let mut actors =
        scene.props.iter().map(|prop| add(&mut world, scene, prop, sweeping)).collect::<Result<Vec<_>>>()?;
    scene.joints.iter().try_for_each(|joint| join(&world, scene, joint, &actors))?;
    let mut mover = Mover::new(WALKER_HALF_HEIGHT, WALKER_RADIUS);
    Ok(Box::new(move |watch| {
        watch.time(|| world.step());
        let advance = |actor: &mut Actor| match actor {
            Actor::Body(body) => {
                let b3Quat { v, s } = unsafe { b3Body_GetRotation(*body) };
                Pose::from_parts(position(*body), Rotation::from_xyzw(v.x, v.y, v.z, s))
            }
            Actor::Level => Pose::IDENTITY,
            Actor::Walker { position, velocity } => {
                mover.advance(&world, position, *velocity * TICK);
                Pose::from_translation(*position)
            }
        };
        Ok(actors.iter_mut().map(advance).collect())
    }))
}

fn add(world: &mut Box3dWorld, scene: &Scene, prop: &Prop, sweeping: Sweeping) -> Result<Actor> {
    let mut shape = unsafe { b3DefaultShapeDef() };
    shape.density = prop.density;
    shape.filter.groupIndex = -i32::from(prop.group);
    shape.baseMaterial.friction = scene.friction;
    shape.baseMaterial.restitution = scene.restitution;
    let configure = |definition: &mut b3BodyDef| {
        definition.type_ = match prop.kind {
            Kind::Fixed => b3BodyType_b3_staticBody,
            Kind::Driven => b3BodyType_b3_kinematicBody,
            Kind::Free => b3BodyType_b3_dynamicBody,
        };
        definition.position = to_b3(prop.position);
        definition.linearVelocity = to_b3(prop.velocity);
        definition.angularVelocity = to_b3(prop.spin);
        definition.linearDamping = prop.linear_damping;
        definition.angularDamping = prop.angular_damping;
        definition.isBullet = prop.kind == Kind::Free && sweeping == Sweeping::Flagged;
    };
    Ok(match &prop.form {
        &Form::Ball(radius) => {
            let body = world.add_body(configure);
            unsafe { b3CreateSphereShape(body, &shape, &b3Sphere { center: to_b3(Vec3::ZERO), radius }) };
            Actor::Body(body)
        }
        Form::Cuboid(half) => {
            let (body, hull) = (world.add_body(configure), unsafe { b3MakeBoxHull(half.x, half.y, half.z) });
            unsafe { b3CreateHullShape(body, &shape, (&raw const hull).cast()) };
            Actor::Body(body)
        }
        &Form::Capsule(ends, radius) => {
            let body = world.add_body(configure);
            let [center1, center2] = ends.map(to_b3);
            unsafe { b3CreateCapsuleShape(body, &shape, &b3Capsule { center1, center2, radius }) };
            Actor::Body(body)
        }
        Form::Hull(points) => {
            let (points, count) = (points.iter().copied().map(to_b3).collect::<Vec<_>>(), points.len() as i32);
            with_hull(world.add_body(configure), &shape, unsafe { b3CreateHull(points.as_ptr(), count, count) })?
        }
        &Form::Cylinder { radius, height } => with_hull(world.add_body(configure), &shape, unsafe {
            b3CreateCylinder(height, radius, -0.5 * height, 16)
        })?,
        Form::Boxes(boxes) => {
            let body = world.add_body(configure);
            for &(centre, half) in boxes {
                let hull = unsafe { b3MakeOffsetBoxHull(half.x, half.y, half.z, to_b3(centre)) };
                unsafe { b3CreateHullShape(body, &shape, (&raw const hull).cast()) };
            }
            Actor::Body(body)
        }
        Form::Post => Actor::Body(world.add_body(configure)),
        Form::Mesh(level) => world.add_level(level, &shape).map(|()| Actor::Level)?,
        Form::Walker => Actor::Walker { position: prop.position, velocity: prop.velocity },
    })
}

/// Gives a body a hull that has just been made. The shape keeps a copy.
fn with_hull(body: b3BodyId, shape: &b3ShapeDef, hull: *mut b3HullData) -> Result<Actor> {
    ensure!(!hull.is_null(), "Box3D has refused a hull");
    unsafe {
        b3CreateHullShape(body, shape, hull);
        b3DestroyHull(hull);
    }
    Ok(Actor::Body(body))
}

/// Box3D's joints have their axis along z.
fn join(world: &Box3dWorld, scene: &Scene, joint: &Joint, actors: &[Actor]) -> Result<()> {
    let [&Actor::Body(first), &Actor::Body(second)] = joint.props.map(|prop| &actors[prop]) else {
        bail!("a mesh or a walker cannot be joined");
    };
    let rotation = Rotation::from_rotation_arc(Vec3::Z, joint.axis);
    let q = b3Quat { v: to_b3(rotation.xyz()), s: rotation.w };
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
    Ok(())
}
