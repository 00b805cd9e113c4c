//! What the plugin tells a game. Each is both a message and an event for observers.

use crate::Dim;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::{ReflectEvent, ReflectMessage};
use bevy_reflect::prelude::*;

/// Two bodies began to touch, or one entered a [`Sensor`](crate::Sensor). Solid bodies report it if either has
/// [`CollisionEventsEnabled`](crate::CollisionEventsEnabled).
///
/// A pair gives one message, in which a wall or a sensor is `other`. Observers are triggered for each of the two.
///
/// A body's colliders count as one. A child collider reports for itself if it has its own [`Sensor`](crate::Sensor),
/// `CollisionEventsEnabled` or `ImpulseEventsEnabled`, is a [`TileCollider`](crate::TileCollider), or belongs to a static body.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, type_path = false)]
#[non_exhaustive]
pub struct CollisionStart<D: Dim> {
    /// One body, or a child collider that reports for itself.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
    /// Whether one of them is a sensor.
    pub sensor: bool,
    /// Where they met.
    pub point: D::Vec,
    /// The unit vector from `entity` to `other`, or zero where there is none.
    pub normal: D::Vec,
    /// The impulse along the normal, at this moment alone.
    pub impulse: f32,
    /// Seconds since the first tick began, at the moment within the tick.
    pub time: f64,
    /// The entity of the collider of `entity` that touched first.
    pub collider: Entity,
    /// The same for `other`.
    pub other_collider: Entity,
    /// The [`RigidBody`](crate::RigidBody) that `entity` is or belongs to. A wall without one is its own.
    pub body: Entity,
    /// The same for `other`.
    pub other_body: Entity,
    /// The part, triangle, segment or tile that touched, as the engine numbers them. See [`MuroWorld::tile`](crate::MuroWorld::tile).
    pub part: u64,
    /// The same for `other`.
    pub other_part: u64,
    /// How fast two solid surfaces approached along the normal. It suits the volume of a sound.
    pub speed: f32,
    /// The impulse of the whole hit, which suits damage. A plank gives the same whether it lands flat or on one end first.
    pub whole_impulse: f32,
}

/// A collision is over. It also comes when one of the two was despawned; a bounce starts and ends in the same tick.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub struct CollisionEnd {
    /// One body, or a child collider that reports for itself.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
    /// Whether one of them is a sensor.
    pub sensor: bool,
    /// Seconds since the first tick began, at the moment within the tick.
    pub time: f64,
    /// The entity of the collider of `entity` that touched last.
    pub collider: Entity,
    /// The same for `other`.
    pub other_collider: Entity,
    /// The [`RigidBody`](crate::RigidBody) that `entity` is or belongs to. A wall without one is its own.
    pub body: Entity,
    /// The same for `other`.
    pub other_body: Entity,
}

/// The impulse that a contact bore in a step, if either body has
/// [`ImpulseEventsEnabled`](crate::ImpulseEventsEnabled). Observers are triggered for each of the two.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, type_path = false)]
#[non_exhaustive]
pub struct ContactImpulse<D: Dim> {
    /// One body, or a child collider that reports for itself.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
    /// Where they touch.
    pub point: D::Vec,
    /// The unit vector from `entity` to `other`.
    pub normal: D::Vec,
    /// The impulse along the normal.
    pub impulse: f32,
    /// The entity of the collider of `entity` that bore a large share.
    pub collider: Entity,
    /// The same for `other`.
    pub other_collider: Entity,
    /// The [`RigidBody`](crate::RigidBody) that `entity` is or belongs to. A wall without one is its own.
    pub body: Entity,
    /// The same for `other`.
    pub other_body: Entity,
}

/// A hitbox met a hurtbox, for the first time in its swing. Observers are triggered for the body that was hit.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, type_path = false)]
#[non_exhaustive]
pub struct Hit<D: Dim> {
    /// The body that was hit.
    pub entity: Entity,
    /// The entity of its hurtbox.
    pub hurtbox: Entity,
    /// The body that dealt the hit.
    pub attacker: Entity,
    /// The entity of its hitbox.
    pub hitbox: Entity,
    /// Where they met.
    pub point: D::Vec,
    /// The unit vector from the hitbox to the hurtbox.
    pub normal: D::Vec,
    /// Seconds since the first tick began, at the moment within the tick.
    pub time: f64,
}

/// Two hitboxes that clash met. Observers are triggered for each of the two bodies.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, type_path = false)]
#[non_exhaustive]
pub struct Clash<D: Dim> {
    /// One body.
    pub entity: Entity,
    /// The entity of its hitbox.
    pub hitbox: Entity,
    /// The other body.
    pub other: Entity,
    /// The entity of the other's hitbox.
    pub other_hitbox: Entity,
    /// Where they met.
    pub point: D::Vec,
}

/// A wall ended a hitbox's swing. Observers are triggered for the body that swung.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, type_path = false)]
#[non_exhaustive]
pub struct Blocked<D: Dim> {
    /// The body that swung.
    pub entity: Entity,
    /// The entity of its hitbox.
    pub hitbox: Entity,
    /// The wall.
    pub wall: Entity,
    /// Where they met.
    pub point: D::Vec,
    /// The unit vector from the hitbox to the wall.
    pub normal: D::Vec,
}

/// A [`Joint`](crate::Joint) bore more than it may. It now has [`JointDisabled`](crate::JointDisabled). Observers are
/// triggered for the joint's entity.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, type_path = false)]
#[non_exhaustive]
pub struct JointBreak<D: Dim> {
    /// The entity of the joint.
    pub entity: Entity,
    /// The bodies that it joined.
    pub bodies: [Entity; 2],
    /// Where its anchor on the second body is.
    pub point: D::Vec,
    /// The impulse that it bore in this tick.
    pub impulse: f32,
}

/// A [`Joint`](crate::Joint) is open by more than a skin, because walls or other joints leave it no way to close. It comes
/// in every tick while its bodies are awake. Observers are triggered for the joint's entity.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub struct JointStrain {
    /// The entity of the joint.
    pub entity: Entity,
    /// The bodies that it joins.
    pub bodies: [Entity; 2],
    /// How far it is open. An angle counts by the way that it moves the bodies' far ends.
    pub gap: f32,
}

/// A body could not move as it should have. It comes in every tick for as long as that lasts.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub struct Trouble {
    /// The body.
    pub entity: Entity,
    /// What it is in trouble with.
    pub other: Entity,
    /// What is wrong.
    pub kind: TroubleKind,
}

/// The kinds of [`Trouble`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub enum TroubleKind {
    /// The other, a moving wall, squeezes it. That wall halts, unless it [`Crushes`](crate::Crushes).
    #[non_exhaustive]
    Squeezed {
        /// What it is squeezed against.
        against: Entity,
    },
    /// It was held short, because it met more in one tick than the settings' budget allows.
    Stalled,
    /// It is inside the other, a wall that was spawned on it, or by a [`Forced`](crate::Forced) change.
    Buried,
}

/// The engine did not take a change. It is logged as a warning too.
///
/// A refused teleport is undone. A spawn, shape, layer or option that lacks room is reported once, and then tried in
/// every tick until there is room.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq, Reflect)]
#[reflect(Message, Event, Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub struct Refused {
    /// Whose change it was; `Entity::PLACEHOLDER` for the world's.
    pub entity: Entity,
    /// What was to change.
    pub change: Change,
    /// Why it did not.
    pub reason: Reason,
}

/// What was [`Refused`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub enum Change {
    /// A new body, or a new child collider with settings of its own. It takes no part for now.
    Spawn,
    /// A write to a `Transform`.
    Teleport,
    /// A new collider or scale. The body keeps its old shape.
    Shape,
    /// New [`CollisionLayers`](crate::CollisionLayers).
    Layers,
    /// The removal of [`BodyDisabled`](crate::BodyDisabled).
    Enable,
    /// Another [`RigidBody`](crate::RigidBody), or any other option.
    Options,
    /// A velocity, force or impulse.
    Motion,
    /// The settings, walk or jump of a [`CharacterController`](crate::CharacterController).
    Character,
    /// A [`Hitbox`](crate::Hitbox).
    Hitbox,
    /// A collider from a mesh.
    Mesh,
    /// [`Gravity`](crate::Gravity).
    Gravity,
    /// The timestep of `Time<Fixed>`.
    Timestep,
    /// A [`Joint`](crate::Joint). A new one does not hold, and one that was changed stays as it was.
    Joint,
    /// [`IgnoredEntities`](crate::IgnoredEntities).
    Ignoring,
    /// [`TimeScale`](crate::TimeScale). The last one that was valid holds.
    TimeScale,
}

/// Why a change was [`Refused`].
#[derive(Clone, Debug, PartialEq, thiserror::Error, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub enum Reason {
    /// It would put a body in a wall, or a character in another.
    #[error("there is no room: entity {obstacle} is in the way")]
    #[non_exhaustive]
    NoRoom {
        /// What is in the way.
        obstacle: Entity,
    },
    /// A shape, a number or a combination is not valid.
    #[error(transparent)]
    Invalid(muro::Error),
    /// A mesh cannot be cut into convex parts.
    #[cfg(feature = "decompose")]
    #[error(transparent)]
    Decomposition(muro_levels::LevelError),
}
