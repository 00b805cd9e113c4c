//! A scene on Muro, in 2D or 3D, with its default settings.

use super::{Form, Frame, Joint, Kind, Prop, Scene, Stage, Swivel, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::convert::{from_muro, to_muro};
use crate::level::Level;
use anyhow::{Result, bail};
use muro::glam::DQuat;
use muro::{BodyDef, BodyId, BodyKind, D2, D3, EventKind, JointDef, Motor, Rot2, Settings, Shape, World};
use rapier3d::math::{Pose, Rotation, Vector as Vec3};

#[derive(Clone, Copy, PartialEq)]
pub enum Sleeping {
    Allowed,
    /// As in every race.
    Off,
}

/// What differs between the dimensions.
pub trait Space: muro::Dim {
    fn level(level: &Level) -> Result<Shape<Self>>;
    fn cylinder(radius: f64, height: f64) -> Result<Shape<Self>>;
    fn to_peers(rotation: Self::Rotation) -> Rotation;
}

impl Space for D2 {
    fn level(_: &Level) -> Result<Shape<Self>> {
        bail!("a mesh is 3D only")
    }

    fn cylinder(_: f64, _: f64) -> Result<Shape<Self>> {
        bail!("a cylinder is 3D only")
    }

    fn to_peers(rotation: Rot2) -> Rotation {
        Rotation::from_rotation_z(rotation.radians() as f32)
    }
}

impl Space for D3 {
    fn level(level: &Level) -> Result<Shape<Self>> {
        level.to_muro()
    }

    fn cylinder(radius: f64, height: f64) -> Result<Shape<Self>> {
        Ok(Shape::cylinder(radius, height)?)
    }

    fn to_peers(rotation: DQuat) -> Rotation {
        Rotation::from_array(rotation.as_quat().to_array())
    }
}

pub fn muro<D: Space>(scene: &Scene, sleeping: Sleeping) -> Result<Stage> {
    let settings = Settings::<D>::new().gravity(vector::<D>(scene.gravity)).sleeping(sleeping == Sleeping::Allowed);
    let mut world = World::with_settings(settings)?;
    let ids = scene.props.iter().map(|prop| add(&mut world, scene, prop)).collect::<Result<Vec<_>>>()?;
    for joint in &scene.joints {
        world.add_joint(describe(joint, joint.props.map(|prop| ids[prop])))?;
    }
    Ok(Box::new(move |watch| {
        watch.time(|| world.step());
        let pose = |&id: &BodyId| {
            let pose = world.body(id)?.pose();
            Ok(Pose::from_parts(from_muro(D::lift(pose.position)), D::to_peers(pose.rotation)))
        };
        let stalls = world.events().iter().filter(|event| event.kind == EventKind::Stall).count();
        Ok(Frame { poses: ids.iter().map(pose).collect::<Result<_>>()?, stalls })
    }))
}

fn vector<D: Space>(vector: Vec3) -> D::Vector {
    D::lower(to_muro(vector))
}

fn add<D: Space>(world: &mut World<D>, scene: &Scene, prop: &Prop) -> Result<BodyId> {
    let position = vector::<D>(prop.position);
    let cuboid = |half: Vec3| Shape::<D>::cuboid(vector::<D>(2.0 * half));
    let shape = match &prop.form {
        Form::Ball(radius) => Shape::ball((*radius).into())?,
        Form::Cuboid(half) => cuboid(*half)?,
        &Form::Capsule([from, to], radius) => {
            Shape::capsule_between(vector::<D>(from), vector::<D>(to), radius.into())?
        }
        Form::Hull(points) => Shape::hull(points.iter().map(|&point| vector::<D>(point)))?,
        &Form::Cylinder { radius, height } => D::cylinder(radius.into(), height.into())?,
        Form::Boxes(boxes) => {
            let part = |&(centre, half): &(Vec3, Vec3)| Ok((cuboid(half)?, muro::Pose::<D>::at(vector::<D>(centre))));
            Shape::compound(boxes.iter().map(part).collect::<Result<Vec<_>>>()?)?
        }
        Form::Post => return Ok(world.add(BodyDef::shapeless(BodyKind::Static).at(position))?),
        Form::Mesh(level) => D::level(level)?,
        Form::Walker => {
            let shape = Shape::capsule(WALKER_RADIUS.into(), 2.0 * f64::from(WALKER_HALF_HEIGHT + WALKER_RADIUS))?;
            let id = world.add(BodyDef::character(shape).at(position))?;
            world.walk(id, vector::<D>(prop.velocity))?;
            return Ok(id);
        }
    };
    let body = match prop.kind {
        Kind::Fixed => BodyDef::fixed(shape),
        Kind::Driven => BodyDef::kinematic(shape),
        Kind::Free => BodyDef::dynamic(shape).group(prop.group.into()),
    };
    let body = body.at(position).velocity(vector::<D>(prop.velocity));
    let body = body.angular_velocity(D::lower_angular(to_muro(prop.spin)));
    let body = body.linear_damping(prop.linear_damping.into()).angular_damping(prop.angular_damping.into());
    let body = body.density(prop.density.into()).friction(scene.friction.into()).restitution(scene.restitution.into());
    Ok(world.add(body)?)
}

fn describe<D: Space>(joint: &Joint, [first, second]: [BodyId; 2]) -> JointDef<D> {
    let anchor = vector::<D>(joint.anchor);
    let torque = f64::from(joint.torque);
    let limits = joint.limits.map(|limits| limits.map(f64::from));
    let definition = match joint.swivel {
        Swivel::Hinge { speed } => {
            let hinge = JointDef::hinge(first, second, anchor);
            let hinge = limits.into_iter().fold(hinge, |hinge, [low, high]| hinge.limits(low, high));
            if speed == 0.0 { hinge.friction(torque) } else { hinge.motor(Motor::speed(speed.into(), torque)) }
        }
        Swivel::Ball { cone } => {
            let ball = JointDef::ball(first, second, anchor).friction(torque);
            let ball = limits.into_iter().fold(ball, |ball, [low, high]| ball.twist(low, high));
            cone.map(f64::from).into_iter().fold(ball, JointDef::cone)
        }
    };
    if D::N == 3 { definition.axis(vector::<D>(joint.axis)) } else { definition }
}
