//! Joints.

use super::prelude::*;
use engine::Joint;
use muro::{JointAxis, JointKind};

definition! {
    /// The angle that a 3D wheel is turned to about its suspension.
    Steering {
        /// The angle, in radians.
        angle: f64,
        /// The greatest torque that turns it.
        max_torque: f64,
    }
}

definition! {
    /// The rotation that a joint's second frame is driven to, against the first.
    Orientation {
        /// The rotation.
        rotation: Rotation,
        /// The greatest torque about each axis that is not locked.
        max_torque: f64,
    }
}

definition! {
    /// What a joint is like, besides its bodies and anchors. Points and directions are in the world, as the bodies stand when
    /// the joint is added. Angles and offsets are the second body's against the first, and are 0 then.
    JointDef {}
    for engine::JointDef as def {
        id: JointId,
        local_frames: [Pose; 2] => def.local_frames(local_frames[0], local_frames[1]),
        axis: Vector,
        axle: Vector,
        length: f64,
        limits: [f64; 2] => def.limits(limits[0], limits[1]),
        /// Takes its motor away.
        drop_motor: bool => if drop_motor { def.motor(None) } else { def },
        /// Drives a hinge, a slider or a wheel's axle.
        motor: Motor => def.motor(motor.build()),
        /// Takes its spring away.
        drop_spring: bool => if drop_spring { def.sprung(None) } else { def },
        /// Gives a hinge, a slider, a suspension or a spring this spring.
        spring: Spring => def.sprung(spring.build()?),
        friction: f64,
        cone: f64,
        twist: [f64; 2] => def.twist(twist[0], twist[1]),
        /// Turns a 3D wheel about its suspension.
        steer: Steering => def.steer(steer.angle, steer.max_torque),
        /// Drives the second frame to a rotation. It is the muscle of a powered ragdoll, and keeps a grabbed body upright.
        orientation: Orientation => def.orientation(orientation.rotation, orientation.max_torque),
        target: Vector,
        /// Replaces what any kind of joint allows along these axes.
        freedoms: Vec<Freedom> => {
            freedoms.iter().try_fold(def, |def, own| own.build().map(|freedom| def.freedom(own.axis, freedom)))?
        },
        break_force: f64,
        /// Above this mean torque over a step, the joint is removed and reports that it broke.
        break_torque: f64,
        collide: bool,
        user_data: u64,
    }
}

fn join(world: &mut World, def: engine::JointDef, options: &JointDef) -> Result<JointId> {
    Ok(world.add_joint(options.apply(def)?)?)
}

/// Joins two bodies so that they move as one.
pub fn add_weld(
    world: &mut World,
    first: BodyId,
    second: BodyId,
    anchor: Vector,
    options: JointDef,
) -> Result<JointId> {
    join(world, engine::JointDef::weld(first, second, anchor), &options)
}

/// Joins two bodies so that they turn about an anchor, and in 3D about an `axis` that is z by default.
pub fn add_hinge(
    world: &mut World,
    first: BodyId,
    second: BodyId,
    anchor: Vector,
    options: JointDef,
) -> Result<JointId> {
    join(world, engine::JointDef::hinge(first, second, anchor), &options)
}

/// Joins two bodies so that the second slides along a direction of the first, without turning.
pub fn add_slider(
    world: &mut World,
    first: BodyId,
    second: BodyId,
    anchor: Vector,
    direction: Vector,
    options: JointDef,
) -> Result<JointId> {
    join(world, engine::JointDef::slider(first, second, anchor, direction), &options)
}

/// Joins two bodies so that they turn freely about an anchor, unless the joint has a `cone` or a `twist`.
pub fn add_ball_joint(
    world: &mut World,
    first: BodyId,
    second: BodyId,
    anchor: Vector,
    options: JointDef,
) -> Result<JointId> {
    join(world, engine::JointDef::ball(first, second, anchor), &options)
}

/// Joins two bodies so that `start` on the first keeps its distance from `end` on the second.
pub fn add_rod(
    world: &mut World,
    first: BodyId,
    second: BodyId,
    start: Vector,
    end: Vector,
    options: JointDef,
) -> Result<JointId> {
    join(world, engine::JointDef::rod(first, second, [start, end]), &options)
}

/// Joins two bodies so that `start` on the first stays within a `length` of `end` on the second. The rope itself meets
/// nothing.
pub fn add_rope(
    world: &mut World,
    first: BodyId,
    second: BodyId,
    start: Vector,
    end: Vector,
    options: JointDef,
) -> Result<JointId> {
    join(world, engine::JointDef::rope(first, second, [start, end]), &options)
}

/// Joins two bodies by a spring, which draws `start` on the first and `end` on the second towards its `length`. The options
/// must have a `spring`.
pub fn add_spring(
    world: &mut World,
    first: BodyId,
    second: BodyId,
    start: Vector,
    end: Vector,
    options: JointDef,
) -> Result<JointId> {
    let spring = options.spring.as_ref().ok_or_else(|| Failure::in_field("MISSING", "spring", "must be given"))?;
    join(world, engine::JointDef::spring(first, second, [start, end], spring.build()?), &options)
}

/// Joins a wheel to a chassis. It turns about an `axle` that slides along `suspension`. Give that a `spring` or `limits`, or
/// it slides freely.
pub fn add_wheel(
    world: &mut World,
    chassis: BodyId,
    wheel: BodyId,
    anchor: Vector,
    suspension: Vector,
    options: JointDef,
) -> Result<JointId> {
    join(world, engine::JointDef::wheel(chassis, wheel, anchor, suspension), &options)
}

/// Joins two bodies at a frame, with every axis locked that is not among its `freedoms`.
pub fn add_general_joint(
    world: &mut World,
    first: BodyId,
    second: BodyId,
    frame: Pose,
    options: JointDef,
) -> Result<JointId> {
    join(world, engine::JointDef::general(first, second, frame), &options)
}

/// Pulls a point of a body towards a `target` with at most this force, as the mouse or a gravity gun does. The target is that
/// point at first.
pub fn add_grab(world: &mut World, body: BodyId, point: Vector, max_force: f64, options: JointDef) -> Result<JointId> {
    join(world, engine::JointDef::grab(body, point, max_force), &options)
}

/// Changes what is given about a joint, and keeps the rest. Its bodies are woken unless nothing has changed, so this may be
/// called in every tick.
pub fn edit_joint(world: &mut World, joint: JointId, changes: JointDef) -> Result<()> {
    let def = changes.apply(world.joint(joint)?.definition())?;
    Ok(world.edit_joint(joint, |_| def)?)
}

record! {
    /// A copy of what a joint is like now. Changes go through the world.
    Joint as joint {
        id(): JointId,
        kind(): JointKind,
        bodies(): [BodyId; 2],
        frames(): [Pose; 2],
        position(): f64,
        force(): Vector,
        torque(): Angular,
        cone(): Option<f64>,
        max_pull(): f64,
        break_force(): f64,
        break_torque(): f64,
        collides(): bool,
        user_data(): u64,
    }
}

forward! {
    World;
    fn remove_joint(world: &mut World, id: JointId) -> Result<(), Error>;
    fn joint(world: &World, id: JointId) -> Result<&Joint, Error>;
    fn joint_frames(world: &World, id: JointId) -> Result<[Pose; 2], Error>;
    fn assembly(world: &World, body: BodyId) -> Result<Vec<BodyId>, Error>;
    fn teleport_assembly(world: &mut World, body: BodyId, pose: Pose) -> Result<(), Error>;
}

pub fn joints(world: &World) -> Vec<&Joint> {
    world.joints().collect()
}

pub fn joints_of(world: &World, body: BodyId) -> Result<Vec<&Joint>, Error> {
    Ok(world.joints_of(body)?.collect())
}

/// Where a joint stood after the last step, along any one axis.
pub fn joint_position_along(world: &World, id: JointId, axis: JointAxis) -> Result<f64, Error> {
    Ok(world.joint(id)?.position_along(axis))
}
