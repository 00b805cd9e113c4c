//! The description of a joint before it is added, or while it is edited.

use std::sync::Arc;

use muro_geometry::glam::{DMat3, DQuat, DVec3};
use muro_geometry::raw::check;
use muro_geometry::{Dim, IntoRotation, IntoVector, Pose, Rotation, Vector};

use super::frames::{AXES, CONE, Frames, seen_from};
use super::freedom::{Freedom, JointAxis, Motor, Spring, not_negative_or_endless};
use super::{Joint, JointKind};
use crate::base::tolerance::{GREATEST_SWING, LEAST_AXLE_SINE};
use crate::base::{BodyId, Error, JointId, Twist};

const LINEAR: [JointAxis; 3] = [JointAxis::X, JointAxis::Y, JointAxis::Z];
const ANGULAR: [JointAxis; 3] = [JointAxis::AboutX, JointAxis::AboutY, JointAxis::AboutZ];

/// What a joint allows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rules {
    pub kind: JointKind,
    pub freedoms: [Freedom; AXES],
    /// The greatest force of a grab.
    pub pull: f64,
    /// The force and the torque above which it breaks.
    pub strength: [f64; 2],
    pub collide: bool,
}

impl Rules {
    /// Whether a motor is trying to keep it moving.
    pub fn is_running(&self) -> bool {
        let mut motors = self.freedoms.iter().filter_map(|freedom| freedom.motor);
        motors.any(|motor| motor.target.is_none() && motor.speed != 0.0 && motor.max_force > 0.0)
    }

    /// Whether they are equal to the last bit, which `==` does not tell of a zero's sign.
    pub fn is_identical(&self, other: &Self) -> bool {
        self == other && self.numbers().map(f64::to_bits).eq(other.numbers().map(f64::to_bits))
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let of_axis = |&Freedom { limits: [low, high], motor, spring, friction }| {
            let motor = motor.map(|Motor { target, speed, max_force }| [target.unwrap_or(0.0), speed, max_force]);
            let spring =
                spring.map(|Spring { hertz, damping_ratio, rest }| [hertz, damping_ratio, rest.unwrap_or(0.0)]);
            [Some([low, high, friction]), motor, spring].into_iter().flatten().flatten()
        };
        self.freedoms.iter().flat_map(of_axis).chain([self.pull]).chain(self.strength)
    }

    /// Whether any of its angles is not locked.
    pub fn can_turn<D: Dim>(&self) -> bool {
        ANGULAR.iter().any(|&axis| Frames::<D>::has(axis as usize) && !self.freedoms[axis as usize].is_locked())
    }

    /// By axis: how far these positions are beyond the limits. An angle counts by the way that it makes at `reach`.
    pub fn errors<D: Dim>(&self, positions: &[f64; AXES], reach: f64) -> [f64; AXES] {
        std::array::from_fn(|axis| {
            let [low, high] = self.freedoms[axis].limits;
            (positions[axis] - positions[axis].max(low).min(high))
                * if Frames::<D>::is_angular(axis) { reach } else { 1.0 }
        })
    }

    pub fn check<D: Dim>(&self) -> Result<(), Error> {
        for (axis, freedom) in self.freedoms.iter().enumerate() {
            if axis == CONE && freedom.acts() && !(freedom.limits[1] > 0.0 && freedom.limits[1] <= GREATEST_SWING) {
                return Err(Error::CONE_OUT_OF_RANGE);
            }
            freedom.check(axis == JointAxis::AboutX as usize || axis == JointAxis::AboutY as usize)?;
            if freedom.acts() && !Frames::<D>::has(axis) {
                return Err(Error::NO_SUCH_JOINT_AXIS);
            }
        }
        let distance = self.freedoms[JointAxis::Distance as usize];
        if distance.limits[1] < 0.0 || (distance.is_locked() && distance.limits[0] == 0.0) {
            return Err(Error::ROD_WITHOUT_LENGTH);
        }
        not_negative_or_endless("max force", self.pull)?;
        not_negative_or_endless("break force", self.strength[0])?;
        not_negative_or_endless("break torque", self.strength[1])?;
        Ok(())
    }
}

/// Where a joint's frames are.
#[derive(Clone, Copy, Debug)]
enum Placing<D: Dim> {
    /// In the world, as the bodies stand when it is added. Its x and z axes follow from its kind.
    Anchors {
        anchors: [D::Vector; 2],
        axis: Option<D::Vector>,
        axle: Option<D::Vector>,
    },
    /// Both at one pose in the world.
    Shared(Pose<D>),
    Local([Pose<D>; 2]),
}

/// The description of a joint, for [`World::add_joint`](crate::World::add_joint), which checks it.
///
/// Points and directions are in the world, as the bodies stand when the joint is added. Angles and offsets are the second body's
/// against the first, and are 0 then. Either body may be static or kinematic.
///
/// ```
/// use muro::d2::{BodyDef, JointDef, Motor, Shape, World};
///
/// let mut world = World::new();
/// let post = world.add(BodyDef::fixed(Shape::ball(0.05)?).layers(0))?;
/// let arm = world.add(BodyDef::dynamic(Shape::cuboid([2.0, 0.1])?).at([1.0, 0.0]).mass(10.0))?;
/// let hinge = world.add_joint(JointDef::hinge(post, arm, [0.0, 0.0]).motor(Motor::servo(1.0, 500.0)))?;
/// (0..120).for_each(|_| world.step());
/// assert!((world.joint(hinge)?.position() - 1.0).abs() < 0.01);
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct JointDef<D: Dim> {
    pub(crate) id: Option<JointId>,
    pub(crate) bodies: [BodyId; 2],
    placing: Placing<D>,
    rules: Rules,
    /// It has been given no length, and takes that of its anchors.
    is_unmeasured: bool,
    user_data: u64,
    /// The first option that does not apply to it.
    misuse: Option<Error>,
}

impl<D: Dim> Joint<D> {
    /// A description of it as it is now, with its frames on the bodies and without its id.
    pub fn definition(&self) -> JointDef<D> {
        let Self { bodies, frames, user_data, .. } = *self;
        let rules = Rules::clone(&self.rules);
        JointDef {
            id: None,
            bodies,
            placing: Placing::Local(frames),
            rules,
            is_unmeasured: false,
            user_data,
            misuse: None,
        }
    }
}

impl<D: Dim> JointDef<D> {
    /// The two move as one.
    #[doc(alias("fixed"))]
    pub fn weld(first: BodyId, second: BodyId, anchor: impl IntoVector<D::Vector>) -> Self {
        Self::new(JointKind::Weld, [first, second], [anchor.into_vector(); 2]).locking(&LINEAR).locking(&ANGULAR)
    }

    /// The two turn about an anchor, and in 3D about an [`axis`](Self::axis) that is z by default.
    #[doc(alias("revolute"))]
    pub fn hinge(first: BodyId, second: BodyId, anchor: impl IntoVector<D::Vector>) -> Self {
        Self::new(JointKind::Hinge, [first, second], [anchor.into_vector(); 2]).locking(&LINEAR).locking(&ANGULAR[..2])
    }

    /// The second slides along an axis of the first, without turning.
    #[doc(alias("prismatic"))]
    pub fn slider(
        first: BodyId,
        second: BodyId,
        anchor: impl IntoVector<D::Vector>,
        axis: impl IntoVector<D::Vector>,
    ) -> Self {
        Self::new(JointKind::Slider, [first, second], [anchor.into_vector(); 2])
            .locking(&LINEAR[1..])
            .locking(&ANGULAR)
            .axis(axis)
    }

    /// The two turn freely about an anchor, unless it has a [`cone`](Self::cone) or a [`twist`](Self::twist).
    #[doc(alias("spherical"))]
    pub fn ball(first: BodyId, second: BodyId, anchor: impl IntoVector<D::Vector>) -> Self {
        Self::new(JointKind::Ball, [first, second], [anchor.into_vector(); 2]).locking(&LINEAR)
    }

    /// A point of each body keeps its distance from the other.
    #[doc(alias("distance"))]
    pub fn rod(first: BodyId, second: BodyId, anchors: [impl IntoVector<D::Vector>; 2]) -> Self {
        Self::between(JointKind::Rod, [first, second], anchors.map(IntoVector::into_vector))
    }

    /// A point of each body stays within a [`length`](Self::length) of the other. The rope itself meets nothing.
    pub fn rope(first: BodyId, second: BodyId, anchors: [impl IntoVector<D::Vector>; 2]) -> Self {
        Self::between(JointKind::Rope, [first, second], anchors.map(IntoVector::into_vector))
    }

    /// A spring draws a point of each body towards its [`length`](Self::length).
    pub fn spring(first: BodyId, second: BodyId, anchors: [impl IntoVector<D::Vector>; 2], spring: Spring) -> Self {
        Self::between(JointKind::Spring, [first, second], anchors.map(IntoVector::into_vector)).sprung(spring)
    }

    /// The second body turns about an [`axle`](Self::axle) that slides along `axis`, the line of its suspension. Give that a
    /// [spring](Self::sprung) or [`limits`](Self::limits), or it slides freely.
    pub fn wheel(
        chassis: BodyId,
        wheel: BodyId,
        anchor: impl IntoVector<D::Vector>,
        axis: impl IntoVector<D::Vector>,
    ) -> Self {
        let def = Self::new(JointKind::Wheel, [chassis, wheel], [anchor.into_vector(); 2]);
        def.locking(&LINEAR[1..]).locking(&ANGULAR[..2]).axis(axis)
    }

    /// A joint with its frame at a pose, and every axis locked until it is given a [`freedom`](Self::freedom).
    #[doc(alias("generic", "six_dof"))]
    pub fn general(first: BodyId, second: BodyId, frame: impl Into<Pose<D>>) -> Self {
        let def = Self::new(JointKind::General, [first, second], [Vector::ZERO; 2]).locking(&LINEAR).locking(&ANGULAR);
        Self { placing: Placing::Shared(frame.into()), ..def }
    }

    /// Pulls a point of a body towards a [`target`](Self::target) with at most this force, as the mouse or a gravity gun does.
    /// The target is that point at first.
    #[doc(alias("mouse"))]
    pub fn grab(body: BodyId, point: impl IntoVector<D::Vector>, max_force: f64) -> Self {
        let mut def = Self::new(JointKind::Grab, [body; 2], [point.into_vector(); 2]);
        def.rules.pull = max_force;
        def.collide(true)
    }

    /// Chooses its id. Otherwise it gets one above every id of a joint that the world has seen.
    pub fn id(self, id: JointId) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Places it by a frame on each body, in that body's own frame, in place of its anchors and axes. A hinge turns about z, and
    /// a slider moves along x. Frames that are apart are drawn together.
    pub fn local_frames(self, first: impl Into<Pose<D>>, second: impl Into<Pose<D>>) -> Self {
        Self { placing: Placing::Local([first.into(), second.into()]), ..self }
    }

    /// The axis of a slider or a suspension, and in 3D that of a hinge or the middle of a ball joint's cone.
    pub fn axis(mut self, direction: impl IntoVector<D::Vector>) -> Self {
        let applies = self.is(&[JointKind::Slider, JointKind::Wheel])
            || (D::N == 3 && self.is(&[JointKind::Hinge, JointKind::Ball]));
        match &mut self.placing {
            Placing::Anchors { axis, .. } if applies => *axis = Some(direction.into_vector()),
            _ => return self.refusing(Error::AXIS_DOES_NOT_APPLY),
        }
        self
    }

    /// The axle of a 3D wheel: z by default. Its part along the suspension is dropped.
    pub fn axle(mut self, direction: impl IntoVector<D::Vector>) -> Self {
        match &mut self.placing {
            Placing::Anchors { axle, .. } if D::N == 3 && self.rules.kind == JointKind::Wheel => {
                *axle = Some(direction.into_vector())
            }
            _ => return self.refusing(Error::AXLE_DOES_NOT_APPLY),
        }
        self
    }

    /// Limits a hinge's angle, the offset along a slider or a suspension, or a spring's length. Either may be infinite, and an
    /// angle may be many turns.
    pub fn limits(self, low: f64, high: f64) -> Self {
        let axis = self.axis_of(&[JointKind::Hinge, JointKind::Slider, JointKind::Wheel, JointKind::Spring]);
        self.editing(axis, Error::NO_AXIS_FOR_LIMITS, |freedom| freedom.limits = [low, high])
    }

    /// Drives a hinge, a slider or a wheel's axle, or with `None` lets it go.
    pub fn motor(self, motor: impl Into<Option<Motor>>) -> Self {
        let axis = self.driven_axis();
        self.editing(axis, Error::NO_AXIS_FOR_MOTOR, |freedom| freedom.motor = motor.into())
    }

    /// Gives a hinge, a slider, a suspension or a spring this spring, or with `None` none.
    pub fn sprung(mut self, spring: impl Into<Option<Spring>>) -> Self {
        let spring = spring.into();
        let axis = self.axis_of(&[JointKind::Hinge, JointKind::Slider, JointKind::Wheel, JointKind::Spring]);
        self.is_unmeasured &= spring.is_none_or(|spring| spring.rest.is_none());
        self.editing(axis, Error::NO_AXIS_FOR_SPRING, |freedom| {
            let rest = freedom.spring.and_then(|old| old.rest);
            freedom.spring = spring.map(|spring| Spring { rest: spring.rest.or(rest), ..spring });
        })
    }

    /// Resists the motion of a hinge, a slider, a wheel's axle, a ball joint or a grab with this torque or force.
    pub fn friction(mut self, friction: f64) -> Self {
        if self.is(&[JointKind::Ball, JointKind::Grab]) {
            self.angular().for_each(|(_, freedom)| freedom.friction = friction);
            return self;
        }
        let axis = self.driven_axis();
        self.editing(axis, Error::NO_AXIS_FOR_FRICTION, |freedom| freedom.friction = friction)
    }

    /// The length of a rod, of a rope at most, or of a spring at rest. By default it is the distance of the anchors.
    pub fn length(mut self, length: f64) -> Self {
        let kind = self.rules.kind;
        let axis = self.axis_of(&[JointKind::Rod, JointKind::Rope, JointKind::Spring]);
        self.is_unmeasured = false;
        if let Err(error) = check::not_negative("length", length) {
            return self.refusing(error.into());
        }
        self.editing(axis, Error::LENGTH_DOES_NOT_APPLY, |freedom| match kind {
            JointKind::Rod => freedom.limits = [length; 2],
            JointKind::Rope => freedom.limits[1] = length,
            _ => freedom.spring = freedom.spring.map(|spring| spring.rest(length)),
        })
    }

    /// The greatest angle by which a 3D ball joint or general joint swings from its axis, up to 170°.
    pub fn cone(mut self, radians: f64) -> Self {
        self.rules.freedoms[CONE].limits[1] = if radians.is_nan() { 0.0 } else { radians };
        if D::N == 3 && self.is(&[JointKind::Ball, JointKind::General]) {
            self
        } else {
            self.refusing(Error::CONE_DOES_NOT_APPLY)
        }
    }

    /// Limits a ball joint's turn about its own axis.
    pub fn twist(self, low: f64, high: f64) -> Self {
        let axis = self.axis_of(&[JointKind::Ball]);
        self.editing(axis, Error::TWIST_DOES_NOT_APPLY, |freedom| freedom.limits = [low, high])
    }

    /// Turns a 3D wheel about its suspension to this angle, with at most this torque.
    pub fn steer(self, radians: f64, max_torque: f64) -> Self {
        let axis = (D::N == 3 && self.is(&[JointKind::Wheel])).then_some(JointAxis::AboutX);
        self.editing(axis, Error::STEERING_DOES_NOT_APPLY, |freedom| {
            *freedom = Freedom::free().motor(Motor::servo(radians, max_torque))
        })
    }

    /// Drives the second frame to this rotation against the first, with at most this torque about each axis that is not locked.
    /// It is the muscle of a powered ragdoll, and keeps a grabbed body upright.
    pub fn orientation(mut self, rotation: impl IntoRotation<D::Rotation>, max_torque: f64) -> Self {
        let turned = match check::pose(Pose::<D> { position: Vector::ZERO, rotation: rotation.into_rotation() }) {
            Ok(turned) => turned,
            Err(error) => return self.refusing(error.into()),
        };
        let targets = Frames([Pose::IDENTITY, turned]).positions(0.0);

        for (axis, freedom) in self.angular().filter(|(_, freedom)| !freedom.is_locked()) {
            let most = if axis == JointAxis::AboutZ as usize { f64::INFINITY } else { GREATEST_SWING };
            freedom.motor = Some(Motor::servo(targets[axis].clamp(-most, most), max_torque));
        }
        if self.rules.can_turn::<D>() { self } else { self.refusing(Error::ORIENTATION_DOES_NOT_APPLY) }
    }

    /// The point of the world that a grab pulls towards.
    pub fn target(mut self, point: impl IntoVector<D::Vector>) -> Self {
        match &mut self.placing {
            Placing::Anchors { anchors, .. } if self.rules.kind == JointKind::Grab => anchors[0] = point.into_vector(),
            Placing::Local(frames) if self.rules.kind == JointKind::Grab => frames[0].position = point.into_vector(),
            _ => return self.refusing(Error::TARGET_DOES_NOT_APPLY),
        }
        self
    }

    /// Replaces what any kind of joint allows along one axis.
    pub fn freedom(mut self, axis: JointAxis, freedom: Freedom) -> Self {
        self.is_unmeasured &= axis != JointAxis::Distance;
        self.rules.freedoms[axis as usize] = freedom;
        self
    }

    /// Above this mean force over a step, the joint is removed and reports [`JointBreak`](crate::EventKind::JointBreak).
    pub fn break_force(mut self, force: f64) -> Self {
        self.rules.strength[0] = force;
        self
    }

    /// The same for its torque.
    pub fn break_torque(mut self, torque: f64) -> Self {
        self.rules.strength[1] = torque;
        self
    }

    /// Whether the two bodies meet. By default they do not, even if one of them is the level.
    pub fn collide(mut self, collide: bool) -> Self {
        self.rules.collide = collide;
        self
    }

    /// A number for the game's own use.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    fn new(kind: JointKind, bodies: [BodyId; 2], anchors: [D::Vector; 2]) -> Self {
        let rules =
            Rules { kind, freedoms: [Freedom::free(); AXES], pull: 0.0, strength: [f64::INFINITY; 2], collide: false };
        let placing = Placing::Anchors { anchors, axis: None, axle: None };
        Self { id: None, bodies, placing, rules, is_unmeasured: false, user_data: 0, misuse: None }
    }

    fn between(kind: JointKind, bodies: [BodyId; 2], anchors: [D::Vector; 2]) -> Self {
        Self { is_unmeasured: true, ..Self::new(kind, bodies, anchors) }
    }

    fn locking(self, axes: &[JointAxis]) -> Self {
        let own = axes.iter().filter(|&&axis| Frames::<D>::has(axis as usize));
        own.fold(self, |def, &axis| def.freedom(axis, Freedom::locked()))
    }

    fn is(&self, kinds: &[JointKind]) -> bool {
        kinds.contains(&self.rules.kind)
    }

    /// Its main axis, if it is of one of these kinds.
    fn axis_of(&self, kinds: &[JointKind]) -> Option<JointAxis> {
        self.is(kinds).then(|| self.rules.kind.main_axis())
    }

    fn driven_axis(&self) -> Option<JointAxis> {
        self.axis_of(&[JointKind::Hinge, JointKind::Slider])
            .or(self.is(&[JointKind::Wheel]).then_some(JointAxis::AboutZ))
    }

    fn angular(&mut self) -> impl Iterator<Item = (usize, &mut Freedom)> {
        let all = self.rules.freedoms.iter_mut().enumerate();
        all.filter(|&(axis, _)| Frames::<D>::is_angular(axis) && Frames::<D>::has(axis) && axis != CONE)
    }

    fn refusing(self, error: Error) -> Self {
        Self { misuse: self.misuse.or(Some(error)), ..self }
    }

    fn editing(mut self, axis: Option<JointAxis>, error: Error, edit: impl FnOnce(&mut Freedom)) -> Self {
        let Some(axis) = axis else { return self.refusing(error) };
        edit(&mut self.rules.freedoms[axis as usize]);
        self
    }

    /// The joint between bodies at these poses, before its first step.
    pub(crate) fn build(mut self, id: JointId, poses: [&Pose<D>; 2]) -> Result<Joint<D>, Error> {
        self.misuse.take().map_or(Ok(()), Err)?;
        let owners = [if self.is(&[JointKind::Grab]) { &Pose::IDENTITY } else { poses[0] }, poses[1]];
        let local = |frames: [Pose<D>; 2]| [0, 1].map(|side| seen_from(owners[side], &frames[side]));
        let frames = match self.placing {
            Placing::Local([first, second]) => [check::pose(first)?, check::pose(second)?],
            Placing::Shared(frame) => local([check::pose(frame)?; 2]),
            Placing::Anchors { anchors, axis, axle } => {
                let rotation = self.heading(axis, axle)?;
                let [first, second] = anchors.map(|anchor| check::finite("anchor", anchor));
                local([first?, second?].map(|position| Pose { position, rotation }))
            }
        };
        let positions = Frames([0, 1].map(|side| owners[side].compose(&frames[side]))).positions(0.0);
        if self.is_unmeasured {
            self = self.length(positions[JointAxis::Distance as usize]);
        }
        let Self { bodies, rules, user_data, .. } = self;
        rules.check::<D>()?;
        Ok(Joint {
            id,
            bodies,
            frames,
            rules: Arc::new(rules),
            user_data,
            positions,
            forces: Default::default(),
            reaction: Twist::ZERO,
        })
    }

    /// The rotation of its frames in the world.
    fn heading(&self, axis: Option<D::Vector>, axle: Option<D::Vector>) -> Result<D::Rotation, Error> {
        let Some(axis) = axis.map(|axis| check::direction("axis", axis)).transpose()?.map(D::lift) else {
            return Ok(Rotation::IDENTITY);
        };
        if D::N == 2 {
            return Ok(Rotation::from_numbers([axis.x, axis.y, 0.0, 0.0]));
        }
        let across = D::lift(D::perpendicular(D::lower(axis)));
        let [x, z] = match self.rules.kind {
            JointKind::Wheel => {
                let axle =
                    axle.map(|axle| check::direction("axle", axle)).transpose()?.map_or(DVec3::Z, D::lift).across(axis);
                [axis, axle.unit().filter(|_| axle.length() > LEAST_AXLE_SINE).ok_or(Error::AXLE_ALONG_SUSPENSION)?]
            }
            JointKind::Slider => [axis, across],
            _ => [across, axis],
        };
        Ok(D::Rotation::from_numbers(DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).to_array()).normalized())
    }
}
