//! What happened during a tick.

use super::ids::{BodyId, ColliderId, HitboxId, JointId};
use muro_geometry::{Dim, Vector};

/// Something that happened during the last tick. [`World::events`](crate::World::events) lists them in time order.
///
/// ```
/// use muro::d2::{BodyDef, EventKind, Shape, World};
///
/// let mut world = World::new();
/// let floor = world.add(BodyDef::fixed(Shape::aabb([-5.0, -1.0], [5.0, 0.0])?))?;
/// let ball = BodyDef::dynamic(Shape::ball(0.5)?).at([0.0, 1.0]).velocity([0.0, -100.0]);
/// let ball = world.add(ball.report_contacts(true))?;
/// world.step();
/// let first = world.events()[0];
/// assert_eq!((first.kind, first.other(ball)), (EventKind::ContactBegin, Some(floor)));
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<D: Dim> {
    /// What happened.
    pub kind: EventKind,
    /// Seconds since the world began, at the moment within the tick.
    pub time: f64,
    /// To whom. In a contact, a wall comes second; otherwise the lower id comes first. After a
    /// [`ContactEnd`](EventKind::ContactEnd) or a [`SensorExit`](EventKind::SensorExit), either may have been removed.
    pub bodies: [BodyId; 2],
    /// The [user data](crate::BodyDef::user_data) of each body, also of one that has just been removed.
    pub user_data: [u64; 2],
    /// Which of each body's shapes took part in a contact or met a sensor. For other events they are the bodies' own.
    pub colliders: [ColliderId; 2],
    /// The [user data](crate::ColliderDef::user_data) of each of those colliders, or zero for a body's own shape.
    pub collider_data: [u64; 2],
    /// The part, triangle, segment or tile of each of those shapes. They are zero where no place is known, as when a contact
    /// is found to have ended.
    pub parts: [u64; 2],
    /// The part, triangle, segment or tile that was touched, if this is a contact with a wall.
    pub wall_part: Option<u64>,
    /// Where.
    pub point: D::Vector,
    /// The unit vector from the first body to the second, or zero where there is none.
    pub normal: D::Vector,
    /// The impulse along the normal, or zero where there is none. When a contact begins, it is that of this moment alone.
    pub impulse: f64,
    /// When a contact begins, how fast the two surfaces approached along the normal. It suits the volume of a sound.
    pub speed: f64,
    /// When a contact begins, the impulse of the whole hit, which suits damage. It counts the points that are about to touch
    /// too, so a plank gives the same whether it lands flat or on one end first. It is never less than `impulse`.
    pub whole_impulse: f64,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// Two bodies began to touch. Given if either has [`report_contacts`](crate::BodyDef::report_contacts).
    ContactBegin,
    /// Two bodies no longer touch, or one of them is gone. A bounce begins and ends at the same moment.
    ContactEnd,
    /// The whole impulse that a contact bore in a step. Given if either body has
    /// [`report_impulses`](crate::BodyDef::report_impulses).
    Impulse,
    /// The first body began to overlap the second, a sensor.
    SensorEnter,
    /// The first body no longer overlaps the second, a sensor.
    SensorExit,
    /// A hitbox of the first body met a hurtbox of the second, for the first time in its swing.
    #[non_exhaustive]
    Hit {
        /// The box that dealt it.
        hitbox: HitboxId,
        /// The box that took it.
        hurtbox: HitboxId,
    },
    /// Two hitboxes that [clash](crate::HitboxDef::clashes) met.
    #[non_exhaustive]
    Clash {
        /// The box of each body.
        hitboxes: [HitboxId; 2],
    },
    /// A hitbox of the first body met the second, a wall that [blocks](crate::HitboxDef::blocked_by) it. Its swing is
    /// over.
    #[non_exhaustive]
    Blocked {
        /// The box that was blocked.
        hitbox: HitboxId,
    },
    /// The second body, a kinematic one, squeezes the first.
    #[non_exhaustive]
    Crush {
        /// What the body is squeezed against.
        against: BodyId,
        /// How much room was missing for the rest of the step's motion.
        shortfall: f64,
    },
    /// The first body was held short because a work budget ran out. The second is what it last met, or itself. A kinematic
    /// body comes first if it has halted for one that was held so.
    Stall,
    /// The first body is deeper than its skin in the second, a wall, after a forced change or a hook's veto. It can
    /// go no deeper, but the guard does not cover those pieces. Repeated every step until it is clear.
    Overlap,
    /// A joint between the two bodies bore more than it may, and has been removed. The impulse is what it bore in this step.
    #[non_exhaustive]
    JointBreak {
        /// The joint that is gone.
        joint: JointId,
        /// Its user data.
        user_data: u64,
    },
    /// A joint between the two bodies is open by more than a skin, because walls or other joints leave it no way to close.
    /// Repeated in every step while they are awake.
    #[non_exhaustive]
    JointStrain {
        /// The joint.
        joint: JointId,
        /// How far it is open. An angle counts by the way that it moves the bodies' far ends.
        gap: f64,
    },
}

impl<D: Dim> Event<D> {
    /// The body that this happened to besides `id`; `None` if it did not happen to `id`.
    pub fn other(&self, id: BodyId) -> Option<BodyId> {
        self.bodies.iter().position(|&body| body == id).map(|side| self.bodies[1 - side])
    }

    pub(crate) fn new(kind: EventKind, time: f64, bodies: [BodyId; 2], point: D::Vector) -> Self {
        Self::between(kind, time, bodies.map(ColliderId::from), point)
    }

    /// The user data is filled in when the tick ends.
    pub(crate) fn between(kind: EventKind, time: f64, colliders: [ColliderId; 2], point: D::Vector) -> Self {
        Self {
            kind,
            time,
            bodies: colliders.map(|id| id.body),
            user_data: [0; 2],
            colliders,
            collider_data: [0; 2],
            parts: [0; 2],
            wall_part: None,
            point,
            normal: Vector::ZERO,
            impulse: 0.0,
            speed: 0.0,
            whole_impulse: 0.0,
        }
    }
}
