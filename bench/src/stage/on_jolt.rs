//! A scene on Jolt.

use super::{Engine, Form, Joint, Kind, Prop, Scene, Stage, Sweeping, Swivel, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::jolt::*;
use anyhow::{Result, bail};
use rapier3d::math::{Pose, Rotation, Vector as Vec3};
use std::f32::consts::PI;
use std::ptr::null_mut;

enum Actor {
    Body(*mut JPH_Body),
    /// By its place among the walkers.
    Walker(usize),
}

struct OnJolt {
    /// Each with its velocity. They are dropped before the world.
    walkers: Vec<(JoltCharacter, Vec3)>,
    world: JoltWorld,
    actors: Vec<Actor>,
    /// The pairs of props that do not meet, or null if all do.
    exceptions: *mut JPH_GroupFilterTable,
}

pub fn jolt(scene: &Scene) -> Result<Stage<'_>> {
    let world = JoltWorld::new(scene.gravity, scene.props.len());
    Stage::new(scene, OnJolt { walkers: Vec::new(), world, actors: Vec::new(), exceptions: exceptions(scene) })
}

/// Jolt lets joined bodies meet unless a table says otherwise. Each prop is a sub-group of it.
fn exceptions(scene: &Scene) -> *mut JPH_GroupFilterTable {
    let grouped: Vec<_> = scene.props.iter().enumerate().filter(|(_, prop)| prop.group != 0).collect();
    let mut pairs: Vec<_> = scene.joints.iter().map(|joint| joint.props).collect();
    for (place, &(first, prop)) in grouped.iter().enumerate() {
        let mates = grouped[..place].iter().filter(|(_, other)| other.group == prop.group);
        pairs.extend(mates.map(|&(second, _)| [first, second]));
    }
    if pairs.is_empty() {
        return null_mut();
    }
    let table = unsafe { JPH_GroupFilterTable_Create(scene.props.len() as u32) };
    for [first, second] in pairs {
        unsafe { JPH_GroupFilterTable_DisableCollision(table, first as u32, second as u32) };
    }
    table
}

impl OnJolt {
    fn body(&self, prop: usize) -> Result<*mut JPH_Body> {
        let Actor::Body(body) = self.actors[prop] else { bail!("a walker takes no joints or cues") };
        Ok(body)
    }

    fn describe(&self, scene: &Scene, prop: &Prop, settings: *mut JPH_BodyCreationSettings) {
        let (motion, layer) = match prop.kind {
            Kind::Fixed | Kind::Sensor => (JPH_MotionType_Static, FIXED),
            Kind::Driven => (JPH_MotionType_Kinematic, MOVING),
            Kind::Free => (JPH_MotionType_Dynamic, if prop.is_solitary { SOLITARY } else { MOVING }),
        };
        let subgroup = self.actors.len() as u32;
        let group = JPH_CollisionGroup { groupFilter: self.exceptions.cast(), groupID: 0, subGroupID: subgroup };
        unsafe {
            JPH_BodyCreationSettings_SetMotionType(settings, motion);
            JPH_BodyCreationSettings_SetObjectLayer(settings, layer);
            JPH_BodyCreationSettings_SetCollisionGroup(settings, &group);
            JPH_BodyCreationSettings_SetIsSensor(settings, prop.kind == Kind::Sensor);
            JPH_BodyCreationSettings_SetPosition(settings, &to_jolt(prop.position));
            JPH_BodyCreationSettings_SetRotation(settings, &quaternion(prop.rotation));
            JPH_BodyCreationSettings_SetLinearVelocity(settings, &to_jolt(prop.velocity));
            JPH_BodyCreationSettings_SetAngularVelocity(settings, &to_jolt(prop.spin));
            JPH_BodyCreationSettings_SetLinearDamping(settings, prop.linear_damping);
            JPH_BodyCreationSettings_SetAngularDamping(settings, prop.angular_damping);
            JPH_BodyCreationSettings_SetFriction(settings, scene.friction);
            JPH_BodyCreationSettings_SetRestitution(settings, scene.restitution);
            JPH_BodyCreationSettings_SetAllowSleeping(settings, scene.may_sleep);
            if prop.kind == Kind::Free && scene.sweeping != Sweeping::Stock {
                JPH_BodyCreationSettings_SetMotionQuality(settings, JPH_MotionQuality_LinearCast);
            }
            if prop.is_upright {
                let sliding =
                    JPH_AllowedDOFs_TranslationX | JPH_AllowedDOFs_TranslationY | JPH_AllowedDOFs_TranslationZ;
                JPH_BodyCreationSettings_SetAllowedDOFs(settings, sliding);
            }
        }
    }
}

impl Engine for OnJolt {
    fn add(&mut self, scene: &Scene, prop: &Prop) -> Result<()> {
        let shape = shape(prop)?;
        let actor = if matches!(prop.form, Form::Walker) {
            self.walkers.push((JoltCharacter::new(&self.world, &shape, prop.position), prop.velocity));
            Actor::Walker(self.walkers.len() - 1)
        } else {
            Actor::Body(self.world.add_body(&shape, |settings| self.describe(scene, prop, settings))?)
        };
        self.actors.push(actor);
        Ok(())
    }

    fn join(&mut self, _: &Scene, joint: &Joint) -> Result<()> {
        let bodies = [self.body(joint.props[0])?, self.body(joint.props[1])?];
        let constraint = match joint.swivel {
            Swivel::Hinge { speed } => hinge(joint, speed, bodies),
            Swivel::Ball { cone: None } if joint.limits.is_none() && joint.torque == 0.0 => point(joint, bodies),
            Swivel::Ball { cone } => swing_twist(joint, cone.unwrap_or(PI), bodies),
        };
        // The system keeps a reference of its own.
        unsafe {
            JPH_PhysicsSystem_AddConstraint(self.world.system, constraint);
            JPH_Constraint_Destroy(constraint);
        }
        Ok(())
    }

    fn prepare(&mut self) {
        self.world.optimize();
    }

    fn set_velocity(&mut self, prop: usize, velocity: Vec3) -> Result<()> {
        let body = self.body(prop)?;
        unsafe { JPH_BodyInterface_SetLinearVelocity(self.world.bodies, JPH_Body_GetID(body), &to_jolt(velocity)) };
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        for (character, velocity) in &mut self.walkers {
            character.advance(&self.world, *velocity);
        }
        self.world.step()
    }

    fn prop_count(&self) -> usize {
        self.actors.len()
    }

    fn pose(&self, prop: usize) -> Pose {
        match self.actors[prop] {
            Actor::Body(body) => {
                let position = unsafe { written(|position| JPH_Body_GetPosition(body, position)) };
                let JPH_Quat { x, y, z, w } = unsafe { written(|rotation| JPH_Body_GetRotation(body, rotation)) };
                Pose::from_parts(from_jolt(position), Rotation::from_xyzw(x, y, z, w))
            }
            Actor::Walker(walker) => Pose::from_translation(self.walkers[walker].0.position()),
        }
    }

    fn velocity(&self, prop: usize) -> Vec3 {
        match self.actors[prop] {
            Actor::Body(body) => from_jolt(unsafe { written(|velocity| JPH_Body_GetLinearVelocity(body, velocity)) }),
            Actor::Walker(walker) => self.walkers[walker].1,
        }
    }
}

impl Drop for OnJolt {
    fn drop(&mut self) {
        if !self.exceptions.is_null() {
            unsafe { JPH_GroupFilter_Destroy(self.exceptions.cast()) };
        }
    }
}

fn shape(prop: &Prop) -> Result<JoltShape> {
    let dense = |convex: Result<JoltShape>| {
        convex.inspect(|convex| unsafe { JPH_ConvexShape_SetDensity(convex.0.cast(), prop.density) })
    };
    match &prop.form {
        Form::Ball(radius) => dense(JoltShape::ball(*radius)),
        Form::Cuboid(half) => dense(JoltShape::cuboid(*half)),
        &Form::Capsule([from, to], radius) => {
            let capsule = dense(JoltShape::capsule(0.5 * from.distance(to), radius))?;
            let pose = Pose::from_parts(
                from.midpoint(to),
                Rotation::from_rotation_arc_colinear(Vec3::Y, (to - from).normalize()),
            );
            JoltShape::compound(&[(pose, capsule)])
        }
        Form::Hull(points) => dense(JoltShape::hull(points)),
        &Form::Cylinder { radius, height } => dense(JoltShape::cylinder(0.5 * height, radius)),
        Form::Boxes(boxes) => {
            let part = |&(pose, half): &(Pose, Vec3)| Ok((pose, dense(JoltShape::cuboid(half))?));
            JoltShape::compound(&boxes.iter().map(part).collect::<Result<Vec<_>>>()?)
        }
        Form::Post => JoltShape::empty(),
        Form::Mesh(level) => JoltShape::mesh(level),
        Form::Walker => JoltShape::capsule(WALKER_HALF_HEIGHT, WALKER_RADIUS),
        Form::Outline(_) => bail!("an outline is 2D only"),
    }
}

fn point(joint: &Joint, [first, second]: [*mut JPH_Body; 2]) -> *mut JPH_Constraint {
    let mut settings = unsafe { written(|settings| JPH_PointConstraintSettings_Init(settings)) };
    [settings.point1, settings.point2] = [to_jolt(joint.anchor); 2];
    unsafe { JPH_PointConstraint_Create(&settings, first, second) }.cast()
}

fn hinge(joint: &Joint, speed: f32, [first, second]: [*mut JPH_Body; 2]) -> *mut JPH_Constraint {
    let mut settings = unsafe { written(|settings| JPH_HingeConstraintSettings_Init(settings)) };
    [settings.point1, settings.point2] = [to_jolt(joint.anchor); 2];
    [settings.hingeAxis1, settings.hingeAxis2] = [to_jolt(joint.axis); 2];
    [settings.normalAxis1, settings.normalAxis2] = [to_jolt(joint.axis.any_orthonormal_vector()); 2];
    [settings.limitsMin, settings.limitsMax] = joint.limits.unwrap_or([-PI, PI]);
    // Jolt applies the friction while the motor is off, and the motor's limits while it is on.
    settings.maxFrictionTorque = joint.torque;
    [settings.motorSettings.minTorqueLimit, settings.motorSettings.maxTorqueLimit] = [-joint.torque, joint.torque];
    let hinge = unsafe { JPH_HingeConstraint_Create(&settings, first, second) };
    if speed != 0.0 {
        unsafe {
            JPH_HingeConstraint_SetMotorState(hinge, JPH_MotorState_Velocity);
            JPH_HingeConstraint_SetTargetAngularVelocity(hinge, speed);
        }
    }
    hinge.cast()
}

fn swing_twist(joint: &Joint, cone: f32, [first, second]: [*mut JPH_Body; 2]) -> *mut JPH_Constraint {
    let mut settings = unsafe { written(|settings| JPH_SwingTwistConstraintSettings_Init(settings)) };
    [settings.position1, settings.position2] = [to_jolt(joint.anchor); 2];
    [settings.twistAxis1, settings.twistAxis2] = [to_jolt(joint.axis); 2];
    [settings.planeAxis1, settings.planeAxis2] = [to_jolt(joint.axis.any_orthonormal_vector()); 2];
    [settings.normalHalfConeAngle, settings.planeHalfConeAngle] = [cone; 2];
    [settings.twistMinAngle, settings.twistMaxAngle] = joint.limits.unwrap_or([-PI, PI]);
    settings.maxFrictionTorque = joint.torque;
    unsafe { JPH_SwingTwistConstraint_Create(&settings, first, second) }.cast()
}
