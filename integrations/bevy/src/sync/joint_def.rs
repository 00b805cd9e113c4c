//! From a [`Joint`] component to the engine's description of it.

use crate::components::joint::{Anchor, has_length};
use crate::dim::lower_rotation;
use crate::{Convert, Dim, Joint};
use muro::glam::{DMat3, DQuat, DVec3};
use muro::{BodyId, Error, Freedom, JointAxis, JointDef, JointKind, Pose, Rotation, Spring, Vector};

/// An axle that is nearer than this sine to its suspension gives no direction across it.
const LEAST_AXLE_SINE: f64 = 0.01;

/// Where a joint is on its bodies. It is found once, so that the joint does not creep when it is changed or added again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement<D: Dim> {
    /// Each in its body's frame. A grab's first is in the world.
    frames: [Pose<D>; 2],
    /// The distance of the anchors when they were placed.
    length: f64,
}

impl<D: Dim> Placement<D> {
    /// Places a joint on bodies at these poses. What it has in common with an `earlier` joint of theirs stays where it was.
    pub fn new(joint: &Joint<D>, mut poses: [Pose<D>; 2], earlier: Option<(&Joint<D>, Self)>) -> Result<Self, Error> {
        if joint.kind == JointKind::Grab {
            poses[0] = Pose::IDENTITY;
        }
        let heading = heading(joint)?;
        let frame = |side: usize| {
            let position = match (earlier, joint.anchors[side]) {
                (Some((old, placed)), anchor) if old.anchors[side] == anchor => placed.frames[side].position,
                (_, Anchor::Local(point)) => point.to_engine(),
                (_, Anchor::World(point)) => poses[side].apply_inverse(point.to_engine()),
                (_, Anchor::SecondOrigin) => poses[side].apply_inverse(poses[1].position),
            };
            let rotation = match (earlier, joint.axes.local) {
                (Some((old, placed)), _) if old.axes == joint.axes => placed.frames[side].rotation,
                (_, Some(local)) => lower_rotation::<D>(local[side].to_engine()),
                (_, None) => poses[side].rotation.inverse().after(heading),
            };
            Pose { position, rotation }
        };
        let frames = [0, 1].map(frame);
        let length = match earlier {
            Some((old, placed)) if old.anchors == joint.anchors => placed.length,
            _ => (poses[1].apply(frames[1].position) - poses[0].apply(frames[0].position)).length(),
        };
        Ok(Self { frames, length })
    }
}

/// The rotation of a joint's frames in the world.
fn heading<D: Dim>(joint: &Joint<D>) -> Result<D::Rotation, Error> {
    let direction = |given: Option<D::Vec>, usual: DVec3| {
        let unit = given.map_or(Some(usual), |given| D::lift(given.to_engine()).try_normalize());
        unit.ok_or(Error::Invalid("a joint's axis must be finite and not zero"))
    };
    if joint.axes.axle.is_some() && (D::N == 2 || joint.kind != JointKind::Wheel) {
        return Err(Error::Invalid("only a 3D wheel takes an axle"));
    }
    let [x, z] = match joint.kind {
        JointKind::Wheel => {
            let suspension = direction(joint.axes.axis, DVec3::Y)?;
            let axle = direction(joint.axes.axle, DVec3::Z)?.reject_from_normalized(suspension);
            if axle.length() < LEAST_AXLE_SINE {
                return Err(Error::Invalid("a wheel's axle cannot lie along its suspension"));
            }
            [suspension, axle.normalize()]
        }
        JointKind::Slider => {
            let axis = direction(joint.axes.axis, DVec3::X)?;
            [axis, if D::N == 2 { DVec3::Z } else { DQuat::from_rotation_arc(DVec3::X, axis) * DVec3::Z }]
        }
        JointKind::Hinge | JointKind::Ball if D::N == 3 => {
            let axis = direction(joint.axes.axis, DVec3::Z)?;
            [DQuat::from_rotation_arc(DVec3::Z, axis) * DVec3::X, axis]
        }
        _ if joint.axes.axis.is_some() => {
            return Err(Error::Invalid("only a prismatic, a wheel or a 3D revolute or spherical joint takes an axis"));
        }
        _ => [DVec3::X, DVec3::Z],
    };
    Ok(lower_rotation::<D>(DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).normalize()))
}

/// The whole description. The engine checks it.
pub(crate) fn describe<D: Dim>(joint: &Joint<D>, bodies: [BodyId; 2], placement: &Placement<D>) -> JointDef<D> {
    let [first, second] = placement.frames;
    let mut def = bare(joint, bodies).local_frames(first, second).collide(joint.collide);
    if has_length(joint.kind) || joint.length.is_some() {
        def = def.length(joint.length.map_or(placement.length, f64::from));
    }
    def = joint.freedoms.iter().fold(def, |def, &(axis, freedom)| def.freedom(axis, freedom));
    if let Some([low, high]) = joint.limits.map(|limits| limits.map(f64::from)) {
        def = match joint.kind {
            JointKind::Ball => def.twist(low, high),
            JointKind::Rod => def.freedom(JointAxis::Distance, Freedom::limited(low, high)),
            _ => def.limits(low, high),
        };
    }
    if joint.spring.is_some() || joint.kind == JointKind::Spring {
        def = def.sprung(joint.spring);
    }
    if joint.friction != 0.0 {
        def = def.friction(joint.friction.into());
    }
    def = joint.motor.into_iter().fold(def, JointDef::motor);
    def = joint.swing_limit.iter().fold(def, |def, &radians| def.cone(radians.into()));
    def = joint.steering.iter().fold(def, |def, &(radians, torque)| def.steer(radians.into(), torque.into()));
    def = joint.target.iter().fold(def, |def, point| def.target(point.to_engine()));
    if let Some((rotation, torque)) = joint.orientation {
        // The engine drives frame against frame, and an animation gives body against body.
        let turned = first.rotation.inverse().after(lower_rotation::<D>(rotation.to_engine())).after(second.rotation);
        def = def.orientation(turned, torque.into());
    }
    def.break_force(joint.break_force.into()).break_torque(joint.break_torque.into())
}

/// A joint of the right kind. Its anchors, its axis and its spring are all to be replaced.
fn bare<D: Dim>(joint: &Joint<D>, [first, second]: [BodyId; 2]) -> JointDef<D> {
    let anchor = D::Vector::ZERO;
    match joint.kind {
        JointKind::Weld => JointDef::weld(first, second, anchor),
        JointKind::Hinge => JointDef::hinge(first, second, anchor),
        JointKind::Slider => JointDef::slider(first, second, anchor, D::Vector::axis(0)),
        JointKind::Ball => JointDef::ball(first, second, anchor),
        JointKind::Rod => JointDef::rod(first, second, [anchor; 2]),
        JointKind::Rope => JointDef::rope(first, second, [anchor; 2]),
        JointKind::Spring => JointDef::spring(first, second, [anchor; 2], Spring::new(1.0, 1.0)),
        JointKind::Wheel => JointDef::wheel(first, second, anchor, D::Vector::axis(0)),
        JointKind::Grab => JointDef::grab(second, anchor, joint.max_force.into()),
        _ => JointDef::general(first, second, Pose::IDENTITY),
    }
}
