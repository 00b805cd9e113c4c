//! From a scene's joints to the engine's. Their ids count up in the order of their names.

use muro::{Dim, Error, Freedom, JointAxis, JointDef, JointId, JointKind, Motor, Pose, Spring, World};

use super::Stage;
use super::hitbox::single_body;
use super::values::{direction, not_negative, number, points, pose, rotation, vector};
use crate::SceneDim;
use crate::format::{self, JointType, Scene, Table};
use crate::mistake::{Locate, Mistake, Result, ensure, needed, only_keys, optional};

/// Adds every joint, once all bodies are in the world.
pub(super) fn add_all<D: SceneDim>(scene: &Scene, stage: &mut Stage<D>) -> Result<()> {
    let mut joints: Vec<_> = scene.joint.iter().enumerate().collect();
    joints.sort_by_key(|(_, joint)| &joint.name);
    for (index, joint) in joints {
        add(stage, joint).about(format_args!("joint[{index}]"), &joint.name)?;
    }
    Ok(())
}

fn add<D: SceneDim>(stage: &mut Stage<D>, joint: &format::Joint) -> Result<()> {
    ensure(!joint.name.is_empty(), "name", "must not be empty")?;
    ensure(stage.cast.joints.last() != Some(&joint.name), "name", "another joint has this name too")?;
    check_keys(joint)?;
    let mut def = place(stage, joint)?;
    def = optional!(joint.axle, direction::<D>)?.into_iter().fold(def, JointDef::axle);
    def = optional!(joint.cone, number)?.into_iter().fold(def, |def, degrees| def.cone(degrees.to_radians()));
    def = joint.twist.into_iter().fold(def, |def, [low, high]| def.twist(low.to_radians(), high.to_radians()));
    def = optional!(joint.break_force, not_negative)?.into_iter().fold(def, JointDef::break_force);
    def = optional!(joint.break_torque, not_negative)?.into_iter().fold(def, JointDef::break_torque);
    def = joint.collide.into_iter().fold(def, JointDef::collide);
    for (index, given) in joint.freedom.iter().enumerate() {
        let is_new = joint.freedom[..index].iter().all(|earlier| earlier.axis != given.axis);
        let checked = ensure(is_new, "axis", "is listed twice").and_then(|()| freedom(given));
        let (axis, freedom) = checked.under(format_args!("freedom[{index}]"))?;
        def = def.freedom(axis, freedom);
    }
    let format::Joint { motor, limits, length, spring, steer, orientation, friction, target, .. } = joint;
    let given = Given { motor, limits, length, spring, steer, orientation, friction, target };
    let options = Options::new(&given, joint.r#type == JointType::Hinge, joint.r#type != JointType::Slider)?;
    stage.world.add_joint(options.apply(def)).map_err(|error| blame(joint, error))?;
    stage.cast.joints.push(joint.name.clone());
    Ok(())
}

fn blame(joint: &format::Joint, error: Error) -> Mistake {
    match error.field().as_deref() {
        Some("bodies") => Mistake::new("bodies", format!("{error}: `{}`", joint.bodies.join("` and `"))),
        Some("limits") if joint.twist.is_some() => Mistake::new("twist", error),
        _ => Mistake::in_table(joint, error),
    }
}

fn check_keys(joint: &format::Joint) -> Result<()> {
    let keys: &[&str] = match joint.r#type {
        JointType::Weld => &["anchor"],
        JointType::Hinge | JointType::Slider => &["anchor", "axis", "limits", "motor", "spring", "friction"],
        JointType::Ball => &["anchor", "axis", "cone", "twist", "friction", "orientation"],
        JointType::Rod | JointType::Rope => &["anchors", "length"],
        JointType::Spring => &["anchors", "length", "spring", "limits"],
        JointType::Wheel => &["anchor", "axis", "axle", "limits", "motor", "spring", "friction", "steer"],
        JointType::General => &["anchor", "rotation", "freedom", "cone", "orientation"],
        JointType::Grab => &["anchor", "max_force", "target", "friction", "orientation"],
    };
    let is_common = |key: &str| key.starts_with("break_") || (key == "collide" && joint.r#type != JointType::Grab);
    only_keys(joint, format_args!("a joint of type `{}`", joint.r#type.word()), |key| {
        keys.contains(&key) || is_common(key)
    })
}

/// The joint with its bodies, anchors and axis.
fn place<D: SceneDim>(stage: &Stage<D>, joint: &format::Joint) -> Result<JointDef<D>> {
    let count = if joint.r#type == JointType::Grab { 1 } else { 2 };
    ensure(joint.bodies.len() == count, "bodies", format_args!("needs {count}, but has {}", joint.bodies.len()))?;
    let first = single_body(stage, &joint.bodies[0]).under("bodies")?;
    let second = single_body(stage, &joint.bodies[count - 1]).under("bodies")?;
    let anchor = || needed!(joint.anchor, vector::<D>);
    let anchors = || needed!(joint.anchors, points::<D>).map(|both| [both[0], both[1]]);
    let axis = optional!(joint.axis, direction::<D>)?;
    Ok(match joint.r#type {
        JointType::Weld => JointDef::weld(first, second, anchor()?),
        JointType::Hinge => axis.into_iter().fold(JointDef::hinge(first, second, anchor()?), JointDef::axis),
        JointType::Ball => {
            ensure(D::N == 3, "type", "`ball` is a 3D joint: use `hinge` in 2D")?;
            axis.into_iter().fold(JointDef::ball(first, second, anchor()?), JointDef::axis)
        }
        JointType::Slider => JointDef::slider(first, second, anchor()?, needed!(joint.axis, direction::<D>)?),
        JointType::Wheel => JointDef::wheel(first, second, anchor()?, needed!(joint.axis, direction::<D>)?),
        JointType::Rod => JointDef::rod(first, second, anchors()?),
        JointType::Rope => JointDef::rope(first, second, anchors()?),
        JointType::Spring => {
            JointDef::spring(first, second, anchors()?, needed!(joint.spring, |own| spring(own, false))?)
        }
        JointType::General => {
            JointDef::general(first, second, Pose { position: anchor()?, ..pose::<D>(&None, &joint.rotation)? })
        }
        JointType::Grab => JointDef::grab(first, anchor()?, needed!(joint.max_force, not_negative)?),
    })
}

/// A position or a speed as the engine takes it.
fn measure(value: f64, is_angle: bool) -> f64 {
    if is_angle { value.to_radians() } else { value }
}

fn motor(given: &format::Motor, is_angle: bool) -> Result<Motor> {
    let force = not_negative(&given.max_force).under("max_force")?;
    Ok(match optional!(given.target, number)? {
        Some(target) => {
            let most = optional!(given.speed, not_negative)?.unwrap_or(f64::INFINITY);
            Motor::servo(measure(target, is_angle), force).max_speed(measure(most, is_angle))
        }
        None => Motor::speed(measure(needed!(given.speed, number)?, is_angle), force),
    })
}

fn spring(given: &format::Spring, is_angle: bool) -> Result<Spring> {
    ensure(number(&given.hertz).under("hertz")? > 0.0, "hertz", "must be greater than zero")?;
    let spring = Spring::new(given.hertz, optional!(given.damping_ratio, not_negative)?.unwrap_or(0.0));
    Ok(optional!(given.rest, number)?.into_iter().fold(spring, |spring, rest| spring.rest(measure(rest, is_angle))))
}

fn freedom(given: &format::Freedom) -> Result<(JointAxis, Freedom)> {
    let axis = match given.axis {
        format::JointAxis::X => JointAxis::X,
        format::JointAxis::Y => JointAxis::Y,
        format::JointAxis::Z => JointAxis::Z,
        format::JointAxis::AboutX => JointAxis::AboutX,
        format::JointAxis::AboutY => JointAxis::AboutY,
        format::JointAxis::AboutZ => JointAxis::AboutZ,
        format::JointAxis::Distance => JointAxis::Distance,
    };
    let is_angle = matches!(axis, JointAxis::AboutX | JointAxis::AboutY | JointAxis::AboutZ);
    let [low, high] = given.limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]).map(|limit| measure(limit, is_angle));
    let freedom = Freedom::limited(low, high).motor(optional!(given.motor, |own| motor(own, is_angle))?);
    let freedom = freedom.spring(optional!(given.spring, |own| spring(own, is_angle))?);
    Ok((axis, freedom.friction(optional!(given.friction, not_negative)?.unwrap_or(0.0))))
}

/// The keys that a joint and an action share.
struct Given<'a> {
    motor: &'a Option<format::Motor>,
    limits: &'a Option<[f64; 2]>,
    length: &'a Option<f64>,
    spring: &'a Option<format::Spring>,
    steer: &'a Option<format::Steering>,
    orientation: &'a Option<format::Orientation>,
    friction: &'a Option<f64>,
    target: &'a Option<Vec<f64>>,
}

/// Those keys, checked.
#[derive(Debug)]
struct Options<D: Dim> {
    motor: Option<Motor>,
    limits: Option<[f64; 2]>,
    length: Option<f64>,
    spring: Option<Spring>,
    steer: Option<[f64; 2]>,
    orientation: Option<(D::Rotation, f64)>,
    friction: Option<f64>,
    target: Option<D::Vector>,
}

impl<D: Dim> Options<D> {
    fn new(given: &Given, limits_angle: bool, drives_angle: bool) -> Result<Self> {
        let torque = |value: &f64| not_negative(value).under("max_torque");
        let steer = |own: &format::Steering| -> Result<_> { Ok([own.angle.to_radians(), torque(&own.max_torque)?]) };
        let orientation = |own: &format::Orientation| -> Result<_> {
            Ok((rotation::<D>(&own.rotation).under("rotation")?, torque(&own.max_torque)?))
        };
        Ok(Self {
            motor: optional!(given.motor, |own| motor(own, drives_angle))?,
            limits: given.limits.map(|both| both.map(|limit| measure(limit, limits_angle))),
            length: optional!(given.length, not_negative)?,
            spring: optional!(given.spring, |own| spring(own, limits_angle))?,
            steer: optional!(given.steer, steer)?,
            orientation: optional!(given.orientation, orientation)?,
            friction: optional!(given.friction, not_negative)?,
            target: optional!(given.target, vector::<D>)?,
        })
    }

    fn apply(&self, mut def: JointDef<D>) -> JointDef<D> {
        def = self.motor.into_iter().fold(def, JointDef::motor);
        def = self.limits.into_iter().fold(def, |def, [low, high]| def.limits(low, high));
        def = self.spring.into_iter().fold(def, JointDef::sprung);
        def = self.length.into_iter().fold(def, JointDef::length);
        def = self.steer.into_iter().fold(def, |def, [angle, torque]| def.steer(angle, torque));
        def = self.orientation.into_iter().fold(def, |def, (rotation, torque)| def.orientation(rotation, torque));
        def = self.friction.into_iter().fold(def, JointDef::friction);
        self.target.into_iter().fold(def, JointDef::target)
    }
}

/// What an action does to a joint.
#[derive(Debug)]
pub(crate) struct Change<D: Dim> {
    pub id: JointId,
    /// `None` removes it.
    options: Option<Options<D>>,
}

impl<D: SceneDim> Change<D> {
    /// The keys that only an action on a joint may have.
    pub const KEYS: [&str; 8] = ["joint", "motor", "limits", "length", "spring", "steer", "orientation", "remove"];

    /// Tries the change on the world's joint, and takes it back.
    pub fn new(stage: &mut Stage<D>, name: &str, action: &format::Action) -> Result<Self> {
        ensure(action.body.is_empty(), "body", "give either `body` or `joint`")?;
        only_keys(action, "a joint", |key| Self::KEYS.contains(&key) || matches!(key, "friction" | "target"))?;
        ensure(action.given_keys().len() > 1, "", "the action does nothing: give it a key such as `motor`")?;
        let missing = |_| Mistake::new("joint", format!("there is no joint named `{name}`"));
        let id = JointId(stage.cast.joints.binary_search_by(|own| own.as_str().cmp(name)).map_err(missing)? as u64);
        if action.remove == Some(true) {
            only_keys(action, "a joint that is removed", |key| matches!(key, "joint" | "remove"))?;
            return Ok(Self { id, options: None });
        }
        let target = action.target.as_ref().map(|target| {
            only_keys(target, "a grab", |key| key == "position").and_then(|()| needed!(target.position).cloned())
        });
        let format::Action { motor, limits, length, spring, steer, orientation, friction, .. } = action;
        let given = Given {
            motor,
            limits,
            length,
            spring,
            steer,
            orientation,
            friction,
            target: &target.transpose().under("target")?,
        };
        let joint = stage.world.joint(id)?;
        let (kind, before) = (joint.kind(), joint.definition());
        let options = Options::new(&given, kind == JointKind::Hinge, kind != JointKind::Slider)?;
        stage.world.edit_joint(id, |def| options.apply(def)).map_err(|error| Mistake::in_table(action, error))?;
        stage.world.edit_joint(id, |_| before)?;
        Ok(Self { id, options: Some(options) })
    }

    /// It is refused if the joint has broken or been removed.
    pub fn apply(&self, world: &mut World<D>) -> std::result::Result<(), Error> {
        match &self.options {
            Some(options) => world.edit_joint(self.id, |def| options.apply(def)),
            None => world.remove_joint(self.id),
        }
    }
}
