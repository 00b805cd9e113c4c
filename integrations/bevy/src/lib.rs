//! The [Muro](muro) collision engine as a Bevy plugin: nothing gets through, nothing hits what it missed, nothing
//! sticks.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_muro::d3::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, MuroPlugin::default()));
//! app.world_mut().spawn((Collider::cuboid(0.01, 10.0, 10.0), Transform::from_xyz(5.0, 0.0, 0.0)));
//! app.world_mut().spawn((RigidBody::Dynamic, Collider::sphere(0.05), LinearVelocity(Vec3::X * 600.0)));
//! app.update();
//! ```
//!
//! Import everything from [`d2`] or [`d3`], or write code for both over [`Dim`]. What the components do not cover,
//! [`MuroWorld`] does.

mod components;
mod contacts;
#[cfg(feature = "gizmos")]
mod debug;
mod dim;
mod events;
mod explosion;
#[cfg(feature = "levels")]
mod levels;
#[cfg(feature = "mesh")]
mod mesh;
mod plugin;
mod query;
mod ragdoll;
mod reflect;
mod rollback;
mod sync;
mod time;
mod world;

pub use components::body::{
    AngularDamping, BodyDisabled, CenterOfMass, CollidingEntities, CollisionEventsEnabled, CollisionGroup,
    CollisionLayers, CrouchesFromTop, Crushable, Crushes, Density, Forced, Friction, FrictionCombine, GravityScale,
    GroundFriction, HooksEnabled, IgnoredEntities, ImpulseEventsEnabled, LinearDamping, LockedAxes, Mass,
    NoInterpolation, OneWay, PlaceNearby, Restitution, RestitutionCombine, RigidBody, RollingResistance, Sensor,
    SleepingDisabled, Streamed, SurfaceVelocity, TeleportsAssembly, Turnable,
};
pub use components::character::{CharacterController, CharacterState, Ground};
pub use components::collider::{Collider, TileCollider};
pub use components::hitbox::Hitbox;
pub use components::joint::{Joint, JointDisabled, JointState};
pub use components::joint_kinds::{
    DistanceJoint, FixedJoint, GeneralJoint, GrabJoint, PrismaticJoint, RevoluteJoint, SphericalJoint, WheelJoint,
};
pub use components::motion::{AngularVelocity, Forces, Gravity, LinearVelocity};
pub use contacts::Contact;
#[cfg(feature = "gizmos")]
pub use debug::{DebugDraw, MuroDebugPlugin};
pub use dim::{Convert, Dim};
pub use events::{
    Blocked, Change, Clash, CollisionEnd, CollisionStart, ContactImpulse, Hit, JointBreak, JointStrain, Reason,
    Refused, Trouble, TroubleKind,
};
pub use explosion::{Blast, Explosion};
#[cfg(feature = "levels")]
pub use levels::spawn_level;
#[cfg(feature = "mesh")]
pub use mesh::{ColliderConstructor, ColliderConstructorHierarchy, CollidersReady};
pub use muro;
#[cfg(feature = "levels")]
pub use muro_levels;
pub use plugin::{MuroPlugin, MuroSystems};
pub use query::{CastHit, SpatialQuery, SpatialQueryFilter};
pub use rollback::{Checkpoint, MuroRollbackPlugin, Rollback};
pub use time::TimeScale;
pub use world::MuroWorld;

macro_rules! aliases {
    ($module:ident, $dim:ident, $words:literal, $vector:ty, $spin:ty) => {
        #[doc = concat!("Everything that a game in ", $words, " needs.")]
        pub mod $module {
            pub use crate::{
                AngularDamping, BodyDisabled, Change, CollidingEntities, CollisionEnd, CollisionEventsEnabled,
                CollisionLayers, Crushes, Density, Forced, Friction, GravityScale, GroundFriction, HooksEnabled,
                ImpulseEventsEnabled, LinearDamping, LockedAxes, Mass, MuroSystems, NoInterpolation, Reason, Refused,
                Restitution, RigidBody, Sensor, SleepingDisabled, SpatialQueryFilter, Trouble, TroubleKind,
            };
            #[cfg(feature = "mesh")]
            pub use crate::{ColliderConstructor, ColliderConstructorHierarchy, CollidersReady};
            pub use crate::{Crushable, FrictionCombine, RestitutionCombine, RollingResistance};
            pub use crate::{CollisionGroup, CrouchesFromTop, JointDisabled, JointStrain, TeleportsAssembly, Turnable};
            pub use crate::{Checkpoint, IgnoredEntities, MuroRollbackPlugin, PlaceNearby, Rollback, Streamed};
            pub use crate::{TileCollider, TimeScale};
            pub use muro::{Combine, Freedom, JointAxis, Motor, Spring};
            pub use muro::$module::{Bone, RagdollDef, Response, Settings};

            #[doc = concat!("[`crate::SpatialQuery`] in ", $words, ".")]
            pub type SpatialQuery<'w> = crate::SpatialQuery<'w, muro::$dim>;

            aliases!(@types $dim, $words: Blocked, CastHit, CharacterController, CharacterState, Clash, Collider,
                CollisionStart, ContactImpulse, Forces, Ground, Hit, Hitbox, MuroPlugin, MuroWorld);
            aliases!(@types $dim, $words: DistanceJoint, FixedJoint, GeneralJoint, GrabJoint, Joint, JointBreak,
                JointState, PrismaticJoint, RevoluteJoint, SphericalJoint, WheelJoint);
            aliases!(@types $dim, $words: Blast, Contact, Explosion);
            #[cfg(feature = "gizmos")]
            aliases!(@types $dim, $words: DebugDraw, MuroDebugPlugin);
            aliases!(@tuples $dim, $words: AngularVelocity($spin), CenterOfMass($vector), Gravity($vector),
                LinearVelocity($vector), OneWay($vector), SurfaceVelocity($vector));
        }
    };
    (@types $dim:ident, $words:literal: $($name:ident),+) => {$(
        #[doc = concat!("[`crate::", stringify!($name), "`] in ", $words, ".")]
        pub type $name = crate::$name<muro::$dim>;
    )+};
    // Rust does not let an alias construct a tuple struct, so a function of the same name does.
    (@tuples $dim:ident, $words:literal: $($name:ident($field:ty)),+) => {$(
        aliases!(@types $dim, $words: $name);
        #[doc = concat!("Makes a [`crate::", stringify!($name), "`].")]
        #[allow(non_snake_case)]
        pub const fn $name(value: $field) -> $name {
            crate::$name(value)
        }
    )+};
}

aliases!(d2, D2, "two dimensions", bevy_math::Vec2, f32);
aliases!(d3, D3, "three dimensions", bevy_math::Vec3, bevy_math::Vec3);

/// The manual's programs, run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
