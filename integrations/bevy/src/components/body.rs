//! The kinds of body, and their options. Each option may be added, changed or removed at any time.

use crate::Dim;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use muro::Combine;

/// What moves an entity. Its shape is its own [`Collider`](crate::Collider) and those of its descendants, and it
/// takes no part until it has a collider or a [`Hitbox`](crate::Hitbox). A wall that a [`Joint`](crate::Joint) names
/// needs neither.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
#[require(Transform)]
#[non_exhaustive]
pub enum RigidBody {
    /// Forces and contacts.
    #[default]
    Dynamic,
    /// Nothing: a wall. So is a collider without a body.
    Static,
    /// Its [`LinearVelocity`](crate::LinearVelocity) and [`AngularVelocity`](crate::AngularVelocity): a moving wall.
    Kinematic,
    /// Its `Transform`: a moving wall that sweeps to wherever the game puts it, and carries and pushes on the way.
    Animated,
    /// Its [`CharacterController`](crate::CharacterController). Unless it is [`Turnable`] its colliders never turn,
    /// so the rotation of its `Transform` is the game's to use.
    Character,
}

impl RigidBody {
    /// Whether walls stop it, as opposed to its being one.
    pub(crate) fn has_mass(self) -> bool {
        matches!(self, Self::Dynamic | Self::Character)
    }
}

/// The collider blocks nothing, and reports what enters and leaves it as a collision. On a child collider it moves exactly
/// with its body, weighs nothing, and never reports that body.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct Sensor;

/// Friction: 0.5 without this component. A pair takes the geometric mean.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct Friction(pub f32);

impl Default for Friction {
    fn default() -> Self {
        Self(0.5)
    }
}

/// The share of an impact's speed that comes back: 0 without this component, and over 1 for a bumper. A pair takes the larger.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct Restitution(pub f32);

/// The rule by which the body's [`Friction`] and another's make that of their contact.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(opaque, Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct FrictionCombine(pub Combine);

/// The rule by which the body's [`Restitution`] and another's make that of their contact.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(opaque, Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct RestitutionCombine(pub Combine);

/// Brakes rolling on or by the body: about 0.01 on asphalt and 0.1 on grass. A pair takes the larger.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct RollingResistance(pub f32);

/// The body's surface carries what touches it at this velocity in its own frame, as a belt does.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, type_path = false)]
pub struct SurfaceVelocity<D: Dim>(pub D::Vec);

/// The mass of the whole body, whatever its [`Density`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct Mass(pub f32);

/// Mass for each of the world's units of volume, or in 2D of area. Without this component it is 1000 for each cubic
/// or square metre. A child collider may have its own.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct Density(pub f32);

/// The centre of mass in the body's frame, in place of its shape's. It is not scaled.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, type_path = false)]
pub struct CenterOfMass<D: Dim>(pub D::Vec);

/// How strongly gravity acts on the body: 1 without this component.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct GravityScale(pub f32);

impl Default for GravityScale {
    fn default() -> Self {
        Self(1.0)
    }
}

/// The rate at which the body loses speed, as in air: 1 takes about 63% in a second.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct LinearDamping(pub f32);

/// The rate at which the body loses spin.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct AngularDamping(pub f32);

/// For top-down games: the body slows by this times 9.81 m/s² until it rests.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct GroundFriction(pub f32);

/// Makes a wall solid only to bodies that come from this side, in its own frame.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, type_path = false)]
pub struct OneWay<D: Dim>(pub D::Vec);

/// The world's axes that a dynamic body may not move along or turn about.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
#[must_use]
pub struct LockedAxes {
    pub(crate) translation: [bool; 3],
    pub(crate) rotation: [bool; 3],
}

macro_rules! locks {
    ($($name:ident: $field:ident[$axis:literal], $words:literal;)+) => {$(
        #[doc = concat!("Also locks ", $words, ".")]
        pub const fn $name(mut self) -> Self {
            self.$field[$axis] = true;
            self
        }
    )+};
}

impl LockedAxes {
    /// It does not turn.
    pub const ROTATION_LOCKED: Self = Self { rotation: [true; 3], ..Self::new() };
    /// It only turns.
    pub const TRANSLATION_LOCKED: Self = Self { translation: [true; 3], ..Self::new() };

    /// Nothing is locked.
    pub const fn new() -> Self {
        Self { translation: [false; 3], rotation: [false; 3] }
    }

    locks! {
        lock_translation_x: translation[0], "motion along x";
        lock_translation_y: translation[1], "motion along y";
        lock_translation_z: translation[2], "motion along z";
        lock_rotation_x: rotation[0], "turning about x";
        lock_rotation_y: rotation[1], "turning about y";
        lock_rotation_z: rotation[2], "turning about z";
    }
}

/// Layers, one for each bit. A pair meets when each is on a layer that the other's filter has.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub struct CollisionLayers {
    /// The layers that it is on: the lowest by default.
    pub memberships: u64,
    /// The layers that it meets: all by default.
    pub filters: u64,
}

impl CollisionLayers {
    /// On the layers `memberships`, and meeting the layers `filters`.
    pub const fn new(memberships: u64, filters: u64) -> Self {
        Self { memberships, filters }
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(1, u64::MAX)
    }
}

/// Dynamic bodies and characters of one group never meet each other. Group 0 is none, and ragdolls take numbers from 2³¹ up.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct CollisionGroup(pub u32);

/// A character's colliders turn with its `Transform`, as a tank's must. Its [`AngularVelocity`](crate::AngularVelocity)
/// turns both as far as there is room, and writing its rotation is a teleport.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct Turnable;

/// Off the ground, a character's head stays where it is when its collider changes, so that crouching lifts its feet.
/// Otherwise its feet stay.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct CrouchesFromTop;

/// The body's contacts give [`CollisionStart`](crate::CollisionStart) and [`CollisionEnd`](crate::CollisionEnd). A
/// [`Sensor`] gives them anyway. A child collider that has this reports for itself: its events name it in place of its body.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct CollisionEventsEnabled;

/// Each of the body's contacts gives a [`ContactImpulse`](crate::ContactImpulse) in every tick. A child collider that has
/// this reports for itself.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct ImpulseEventsEnabled;

/// The plugin keeps this filled with what the body has begun to touch and still does.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
#[require(CollisionEventsEnabled)]
pub struct CollidingEntities(#[entities] pub(crate) Vec<Entity>);

impl std::ops::Deref for CollidingEntities {
    type Target = [Entity];

    fn deref(&self) -> &[Entity] {
        &self.0
    }
}

/// The world's [hooks](crate::MuroWorld::set_hooks) are asked about the body's pairs.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct HooksEnabled;

/// The body never sleeps.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct SleepingDisabled;

/// The body stays where it is, and nothing meets or finds it. The plugin puts this on a body that is crushed.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct BodyDisabled;

/// A moving wall disables what it squeezes. Without this it halts until there is room.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct Crushes;

/// A moving wall that would halt for the body disables it instead. It is for debris.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct Crushable;

/// The body is spawned, teleported, reshaped and put on layers even where there is no room. Whatever is then in a
/// wall goes no deeper, works its way out, and reports [`Buried`](crate::TroubleKind::Buried) until it is clear.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct Forced;

/// Where a dynamic body or a character has no room to be spawned, teleported or given another shape, it is moved to the nearest
/// place that has, within this distance and never across a wall. If there is none, it is refused or [`Forced`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct PlaceNearby(pub f32);

/// The body never meets these bodies or enters their sensors, as a shot must not meet its shooter. A collider stands for
/// its body.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct IgnoredEntities(#[entities] pub Vec<Entity>);

/// A static body and its child colliders are a chunk of a level that the game loads and unloads, under a number of the game's
/// choosing. [`Checkpoint`](crate::Checkpoint)s and the state hash leave it out, and a restore leaves it as it is. Nothing
/// wakes when it comes or goes.
///
/// Give a chunk the same number each time that it is loaded, and on every peer.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
#[require(RigidBody = RigidBody::Static)]
pub struct Streamed(pub u32);

/// Writing this dynamic body's or character's `Transform` also teleports every such body that joints connect it to, if
/// there is room for all and none is joined to a wall. That holds even if it is [`Forced`].
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct TeleportsAssembly;

/// The body's `Transform` is that of the last tick in every schedule, and not smoothed between ticks.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct NoInterpolation;
