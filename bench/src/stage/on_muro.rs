//! A scene on Muro, in 2D or 3D, with its default settings.

use super::{Engine, Form, Joint, Kind, Prop, Scene, Stage, Swivel, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::convert::{from_muro, to_muro};
use crate::load::Load;
use anyhow::{Result, bail, ensure};
use muro::glam::{DQuat, DVec3};
use muro::{BodyDef, BodyId, BodyKind, D2, D3, EventKind, HitboxDef, JointDef, Motor, Rot2, Settings, Shape, World};
use rapier3d::math::{Pose, Rotation, Vector as Vec3};

/// What differs between the dimensions.
pub trait Space: muro::Dim {
    /// The shape of a form that only one dimension has.
    fn own_shape(form: &Form) -> Result<Shape<Self>>;
    fn to_peers(rotation: Self::Rotation) -> Rotation;
    fn from_peers(rotation: Rotation) -> Self::Rotation;
}

impl Space for D2 {
    fn own_shape(form: &Form) -> Result<Shape<Self>> {
        let Form::Outline(points) = form else { bail!("this form is 3D only") };
        Ok(Shape::polyline(points.iter().map(|&point| vector::<Self>(point)), true)?)
    }

    fn to_peers(rotation: Rot2) -> Rotation {
        Rotation::from_rotation_z(rotation.radians() as f32)
    }

    fn from_peers(rotation: Rotation) -> Rot2 {
        muro::Rotation::from_radians(f64::from(rotation.to_scaled_axis().z))
    }
}

impl Space for D3 {
    fn own_shape(form: &Form) -> Result<Shape<Self>> {
        match form {
            Form::Mesh(level) => level.to_muro(),
            &Form::Cylinder { radius, height } => Ok(Shape::cylinder(radius.into(), height.into())?),
            _ => bail!("this form is 2D only"),
        }
    }

    fn to_peers(rotation: DQuat) -> Rotation {
        Rotation::from_array(rotation.as_quat().to_array())
    }

    fn from_peers(rotation: Rotation) -> DQuat {
        DQuat::from_array(rotation.to_array().map(f64::from)).normalize()
    }
}

struct OnMuro<D: Space> {
    world: World<D>,
    ids: Vec<BodyId>,
    /// Where each copy of the scene stands, and how many props a copy has. Poses are given as in the first.
    offsets: Vec<DVec3>,
    copy_size: usize,
    /// The balls and boxes to share, each by its half size and its radius.
    shared: Vec<((Vec3, f32), Shape<D>)>,
}

pub fn muro<D: Space>(scene: &Scene) -> Result<Stage<'_>> {
    Stage::new(scene, OnMuro::<D>::new(scene, 1, vec![DVec3::ZERO])?)
}

/// A frame of this stage lists the props of one copy after those of another. The scene is `width` metres wide.
pub fn muro_under(scene: &Scene, load: Load, width: f32) -> Result<Stage<'_>> {
    ensure!(scene.joints.is_empty() && scene.cues.is_empty(), "a scene with joints or cues cannot be repeated");
    let mut engine = OnMuro::<D3>::new(scene, load.threads, load.offsets(width).collect())?;
    (0..load.copies).flat_map(|_| &scene.props).try_for_each(|prop| engine.add(scene, prop))?;
    Stage::new(scene, engine)
}

impl<D: Space> OnMuro<D> {
    fn new(scene: &Scene, threads: usize, offsets: Vec<DVec3>) -> Result<Self> {
        let settings = Settings::new().gravity(vector::<D>(scene.gravity)).sleeping(scene.may_sleep).threads(threads);
        let world = World::with_settings(settings)?;
        Ok(Self { world, ids: Vec::new(), offsets, copy_size: scene.props.len(), shared: Vec::new() })
    }

    fn offset(&self, prop: usize) -> DVec3 {
        self.offsets[prop / self.copy_size]
    }

    fn shape(&mut self, scene: &Scene, form: &Form) -> Result<Shape<D>> {
        let size = match *form {
            Form::Ball(radius) if scene.shares_shapes => (Vec3::ZERO, radius),
            Form::Cuboid(half) if scene.shares_shapes => (half, 0.0),
            _ => return new_shape(form),
        };
        if let Some((_, shape)) = self.shared.iter().find(|(known, _)| *known == size) {
            return Ok(shape.clone());
        }
        let shape = new_shape(form)?;
        self.shared.push((size, shape.clone()));
        Ok(shape)
    }

    fn describe(&mut self, scene: &Scene, prop: &Prop) -> Result<BodyDef<D>> {
        let body = match (&prop.form, prop.kind) {
            (Form::Post, _) => return Ok(BodyDef::shapeless(BodyKind::Static)),
            (Form::Walker, _) => return Ok(BodyDef::character(new_shape(&prop.form)?)),
            (form, Kind::Fixed) => BodyDef::fixed(self.shape(scene, form)?),
            (form, Kind::Sensor) => BodyDef::fixed(self.shape(scene, form)?).sensor(true),
            (form, Kind::Driven) => BodyDef::kinematic(self.shape(scene, form)?),
            (form, Kind::Free) => BodyDef::dynamic(self.shape(scene, form)?).group(prop.group.into()),
        };
        let [own, met] = prop.layers().map(u64::from);
        let body = if prop.is_solitary { body.layers(own).collides_with(met) } else { body };
        let body = if prop.is_upright { body.lock_rotation() } else { body };
        let body = body.velocity(vector::<D>(prop.velocity)).angular_velocity(D::lower_angular(to_muro(prop.spin)));
        let body = body.linear_damping(prop.linear_damping.into()).angular_damping(prop.angular_damping.into());
        Ok(body.density(prop.density.into()).friction(scene.friction.into()).restitution(scene.restitution.into()))
    }
}

impl<D: Space> Engine for OnMuro<D> {
    /// The peers take a prop that starts inside another, so Muro is made to.
    fn add(&mut self, scene: &Scene, prop: &Prop) -> Result<()> {
        let position = D::lower(to_muro(prop.position) + self.offset(self.ids.len()));
        let body = self.describe(scene, prop)?.pose(muro::Pose::<D>::new(position, D::from_peers(prop.rotation)));
        let id = match self.world.add(body.clone()) {
            Err(muro::Error::NoRoom { .. }) => self.world.add_forced(body)?,
            added => added?,
        };
        self.ids.push(id);
        if matches!(prop.form, Form::Walker) {
            self.world.walk(id, vector::<D>(prop.velocity))?;
        }
        if prop.kind == Kind::Sensor {
            self.world.add_hitbox(id, HitboxDef::hit(new_shape(&prop.form)?))?;
        }
        Ok(())
    }

    fn join(&mut self, _: &Scene, joint: &Joint) -> Result<()> {
        self.world.add_joint(describe_joint(joint, joint.props.map(|prop| self.ids[prop])))?;
        Ok(())
    }

    fn set_velocity(&mut self, prop: usize, velocity: Vec3) -> Result<()> {
        Ok(self.world.set_velocity(self.ids[prop], vector::<D>(velocity))?)
    }

    fn step(&mut self) -> Result<()> {
        self.world.step();
        Ok(())
    }

    fn prop_count(&self) -> usize {
        self.ids.len()
    }

    fn pose(&self, prop: usize) -> Pose {
        let pose = self.world.body(self.ids[prop]).expect("no body is removed").pose();
        Pose::from_parts(from_muro(D::lift(pose.position) - self.offset(prop)), D::to_peers(pose.rotation))
    }

    fn velocity(&self, prop: usize) -> Vec3 {
        from_muro(D::lift(self.world.body(self.ids[prop]).expect("no body is removed").velocity()))
    }

    fn stalls(&self) -> usize {
        self.world.events().iter().filter(|event| event.kind == EventKind::Stall).count()
    }
}

fn vector<D: Space>(vector: Vec3) -> D::Vector {
    D::lower(to_muro(vector))
}

fn new_shape<D: Space>(form: &Form) -> Result<Shape<D>> {
    let cuboid = |half: Vec3| Shape::<D>::cuboid(vector::<D>(2.0 * half));
    Ok(match form {
        Form::Ball(radius) => Shape::ball((*radius).into())?,
        Form::Cuboid(half) => cuboid(*half)?,
        &Form::Capsule([from, to], radius) => {
            Shape::capsule_between(vector::<D>(from), vector::<D>(to), radius.into())?
        }
        Form::Hull(points) => Shape::hull(points.iter().map(|&point| vector::<D>(point)))?,
        Form::Boxes(boxes) => {
            let part = |(pose, half): &(Pose, Vec3)| {
                Ok((cuboid(*half)?, muro::Pose::<D>::new(vector::<D>(pose.translation), D::from_peers(pose.rotation))))
            };
            Shape::compound(boxes.iter().map(part).collect::<Result<Vec<_>>>()?)?
        }
        Form::Walker => Shape::capsule(WALKER_RADIUS.into(), 2.0 * f64::from(WALKER_HALF_HEIGHT + WALKER_RADIUS))?,
        Form::Post => bail!("a post has no shape"),
        Form::Cylinder { .. } | Form::Mesh(_) | Form::Outline(_) => D::own_shape(form)?,
    })
}

fn describe_joint<D: Space>(joint: &Joint, [first, second]: [BodyId; 2]) -> JointDef<D> {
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
