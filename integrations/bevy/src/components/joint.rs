//! The joint component, and what the plugin tells of it.

use crate::Dim;
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_reflect::prelude::*;
use muro::{Freedom, JointAxis, JointKind, Motor, Spring};

/// Joins two bodies. [`RevoluteJoint::new`](crate::RevoluteJoint::new) and its like make one.
///
/// It goes on any entity: one of its own, or one of its bodies. It waits until both bodies are in the world, and its angle
/// or offset is 0 as they stand then. The next tick takes a change to it, and the joint keeps its place and its position.
/// An option that is not valid, or does not apply to its kind, is [`Refused`](crate::Refused).
///
/// ```
/// use bevy::prelude::*;
/// use bevy_muro::d3::*;
///
/// fn hang_door(commands: &mut Commands, frame: Entity, door: Entity) {
///     let hinge = RevoluteJoint::new(frame, door).with_anchor(Vec3::new(0.5, 1.0, 0.0)).with_axis(Vec3::Y);
///     commands.spawn(hinge.with_angle_limits(0.0, 1.5));
/// }
///
/// fn open(mut hinge: Single<&mut Joint>) {
///     hinge.motor = Some(Motor::servo(1.5, 200.0));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone, Debug, PartialEq, type_path = false)]
#[require(JointState<D>)]
#[must_use]
pub struct Joint<D: Dim> {
    /// The lowest and the highest [position](JointState::position). Either may be infinite. A rope has only its length.
    pub limits: Option<[f32; 2]>,
    /// Drives a revolute joint, a prismatic joint or a wheel's axle.
    pub motor: Option<Motor>,
    /// The spring of a revolute joint, a prismatic joint, a wheel's suspension or a distance spring.
    pub spring: Option<Spring>,
    /// The torque or force that resists a revolute, prismatic or spherical joint, a wheel's axle or a grabbed body's turning.
    pub friction: f32,
    /// The length of a rod, of a rope at most, or of a spring at rest. Without one it is as long as when it was joined.
    pub length: Option<f32>,
    /// The greatest angle by which a 3D spherical or general joint swings from its axis, up to 170°.
    pub swing_limit: Option<f32>,
    /// The angle that a 3D wheel is steered to, and the greatest torque that turns it there.
    pub steering: Option<(f32, f32)>,
    /// The rotation that the second body is driven to against the first, and the greatest torque about each axis. A grabbed
    /// body's is against the world.
    pub orientation: Option<(Quat, f32)>,
    /// The point of the world that a grab pulls towards. Without one it is where the grab began.
    pub target: Option<D::Vec>,
    /// The greatest force of a grab. No other kind reads it.
    pub max_force: f32,
    /// The mean force over a tick above which it [breaks](crate::JointBreak): infinite by default.
    pub break_force: f32,
    /// The same for its torque.
    pub break_torque: f32,
    /// Whether its two bodies meet. By default they do not.
    pub collide: bool,
    pub(crate) kind: JointKind,
    #[entities]
    pub(crate) bodies: [Entity; 2],
    pub(crate) anchors: [Anchor<D>; 2],
    pub(crate) axes: Axes<D>,
    pub(crate) freedoms: Vec<(JointAxis, Freedom)>,
}

/// Where a joint is on one of its bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor<D: Dim> {
    World(D::Vec),
    Local(D::Vec),
    SecondOrigin,
}

/// How a joint's frames are turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axes<D: Dim> {
    pub axis: Option<D::Vec>,
    pub axle: Option<D::Vec>,
    /// On each body. They overrule the two directions.
    pub local: Option<[Quat; 2]>,
}

macro_rules! builders {
    ($($name:ident($($argument:ident: $type:ty),+) => $field:ident = $value:expr;)+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        pub fn $name(self, $($argument: $type),+) -> Self {
            Self { $field: $value, ..self }
        }
    )+};
}

impl<D: Dim> Joint<D> {
    pub(crate) fn new(kind: JointKind, bodies: [Entity; 2]) -> Self {
        let origin = Anchor::Local(D::Vec::default());
        Self {
            limits: None,
            motor: None,
            spring: None,
            friction: 0.0,
            length: None,
            swing_limit: None,
            steering: None,
            orientation: None,
            target: None,
            max_force: 0.0,
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            collide: kind == JointKind::Grab,
            kind,
            bodies,
            anchors: [if has_length(kind) { origin } else { Anchor::SecondOrigin }, origin],
            axes: Axes { axis: None, axle: None, local: None },
            freedoms: Vec::new(),
        }
    }

    /// The entities that it joins. A grab names its body twice.
    pub fn bodies(&self) -> [Entity; 2] {
        self.bodies
    }

    /// Puts it at a point of the world, as the bodies stand when they are joined. By default it is at the second body's
    /// origin, and a distance joint runs between the two origins.
    pub fn with_anchor(self, point: D::Vec) -> Self {
        self.with_anchors(point, point)
    }

    /// Puts its two ends at points of the world, as the bodies stand when they are joined.
    pub fn with_anchors(self, first: D::Vec, second: D::Vec) -> Self {
        Self { anchors: [first, second].map(Anchor::World), ..self }
    }

    /// Puts its first end at a point in the first body's frame, which is not scaled. The other end is at its body's origin
    /// by default. Ends that are apart are drawn together, except those of a distance joint.
    pub fn with_local_anchor1(mut self, point: D::Vec) -> Self {
        self.anchors[0] = Anchor::Local(point);
        self
    }

    /// The same for its second end.
    pub fn with_local_anchor2(mut self, point: D::Vec) -> Self {
        if self.anchors[0] == Anchor::SecondOrigin {
            self.anchors[0] = Anchor::Local(D::Vec::default());
        }
        self.anchors[1] = Anchor::Local(point);
        self
    }

    /// Places it by an anchor and a rotation in each body's frame, however the bodies stand. It is at 0 where the two
    /// frames agree. A revolute joint turns about their z axis, and a prismatic joint or a suspension moves along x.
    pub fn with_local_frames(mut self, first: (D::Vec, Quat), second: (D::Vec, Quat)) -> Self {
        self.axes.local = Some([first.1, second.1]);
        self.with_local_anchor1(first.0).with_local_anchor2(second.0)
    }

    /// Its axis in the world, as the bodies stand when they are joined. By default a prismatic joint has x, a wheel's
    /// suspension y, and a 3D revolute or spherical joint z.
    pub fn with_axis(mut self, direction: D::Vec) -> Self {
        self.axes.axis = Some(direction);
        self
    }

    /// The axle of a 3D wheel in the world: z by default.
    pub fn with_axle(mut self, direction: D::Vec) -> Self {
        self.axes.axle = Some(direction);
        self
    }

    /// Calls [`Self::set_freedom`].
    pub fn with_freedom(mut self, axis: JointAxis, freedom: Freedom) -> Self {
        self.set_freedom(axis, freedom);
        self
    }

    /// Replaces what it allows along one axis. Its limits, motor, spring and friction then apply on top of that.
    pub fn set_freedom(&mut self, axis: JointAxis, freedom: Freedom) {
        match self.freedoms.iter_mut().find(|(own, _)| *own == axis) {
            Some((_, own)) => *own = freedom,
            None => self.freedoms.push((axis, freedom)),
        }
    }

    builders! {
        with_limits(low: f32, high: f32) => limits = Some([low, high]);
        with_angle_limits(low: f32, high: f32) => limits = Some([low, high]);
        with_motor(motor: Motor) => motor = Some(motor);
        with_spring(spring: Spring) => spring = Some(spring);
        with_friction(friction: f32) => friction = friction;
        with_length(length: f32) => length = Some(length);
        with_swing_limit(radians: f32) => swing_limit = Some(radians);
        with_steering(radians: f32, max_torque: f32) => steering = Some((radians, max_torque));
        with_orientation(rotation: Quat, max_torque: f32) => orientation = Some((rotation, max_torque));
        with_target(point: D::Vec) => target = Some(point);
        with_break_force(force: f32) => break_force = force;
        with_break_torque(torque: f32) => break_torque = torque;
        with_collide(collide: bool) => collide = collide;
    }
}

pub(crate) fn has_length(kind: JointKind) -> bool {
    matches!(kind, JointKind::Rod | JointKind::Rope | JointKind::Spring)
}

/// What a [`Joint`] did in the last tick. The plugin writes it, and it is all zero while the joint does not hold.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, type_path = false)]
#[non_exhaustive]
pub struct JointState<D: Dim> {
    /// Whether it holds: it is not waiting for a body, refused, broken or disabled.
    pub is_joined: bool,
    /// A revolute joint's angle, a spherical joint's twist, the offset along a prismatic joint or a wheel's suspension,
    /// or else the distance of its anchors. An angle counts whole turns.
    pub position: f32,
    /// The mean force that it put on its second body.
    pub force: D::Vec,
    /// The mean torque that it put on its second body, about its anchor.
    pub torque: D::Spin,
}

/// The entity's [`Joint`] does not hold. The plugin puts this on a joint that breaks. Once it is removed, the joint draws
/// the same two points of its bodies together again.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct JointDisabled;
