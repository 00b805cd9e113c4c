//! A collision engine for 2D and 3D games: nothing gets through, nothing hits what it missed, nothing sticks.
//!
//! ```
//! use muro::d2::{BodyDef, Shape, World};
//!
//! let mut world = World::new();
//! world.add(BodyDef::fixed(Shape::cuboid([0.01, 10.0])?).at([5.0, 0.0]))?;
//! let bullet = world.add(BodyDef::dynamic(Shape::ball(0.05)?).velocity([600.0, 0.0]))?;
//! world.step();
//! assert!(world.body(bullet)?.position().x < 5.0);
//! # Ok::<(), muro::Error>(())
//! ```
//!
//! Take the types from [`d2`] or [`d3`], or write code for both over [`Dim`]. y is up, axes are right-handed, and
//! angles are radians.

// The layers, from the bottom up. Each imports only earlier ones, which `layers` checks.
mod base;

mod trusted;

mod joint;

mod contact;

mod island;

mod solver;

mod motion;

mod character;

mod observe;

mod state;

mod step;

mod world;

pub mod debug;

mod ragdoll;

#[cfg(test)]
mod layers;
#[cfg(test)]
mod promise;

use trusted::{body, guard, index};

pub use base::{
    BodyId, Clock, ColliderId, Detection, Error, Event, EventKind, HitboxId, JointId, Settings, safe_discrete_speed,
};
pub use body::{
    Body, BodyDef, BodyKind, Character, CharacterHit, Collider, ColliderDef, Combine, ContactEdit, Controller, Ground,
    Hooks, Response, WhenBlocked,
};
pub use joint::{Freedom, Joint, JointAxis, JointDef, JointKind, Motor, Spring};
pub use muro_geometry as geometry;
pub use muro_geometry::{
    Aabb, BroadPhaseKind, D2, D3, GeometryError, GridOptions, IntoRotation, IntoVector, Placed, Polytope, Pose,
    Primitive, Rot2, Rotation, Shape, ShapeKind, TileKind, Tiles, Vector, glam,
};
pub use observe::{Animation, Hitbox, HitboxDef, Keyframe, Role};

pub use ragdoll::{Bone, Ragdoll, RagdollDef};
pub use state::Checkpoint;
#[cfg(feature = "snapshot")]
pub use state::snapshot::SnapshotError;
pub use world::{Blast, BodyContact, BodyHit, Dim, Explosion, Filter, Moment, Overlapping, Targets, World};

macro_rules! aliases {
    (@borrowing $dim:ident, $words:literal, $($name:ident),+) => {
        $(
            #[doc = concat!("[`crate::", stringify!($name), "`] in ", $words, ".")]
            pub type $name<'a> = crate::$name<'a, crate::$dim>;
        )+
    };
    ($module:ident, $dim:ident, $words:literal, $vector:ident, $rotation:path, $($name:ident),+) => {
        #[doc = concat!("The engine's types in ", $words, ".")]
        pub mod $module {
            pub use crate::glam::$vector;
            pub use crate::{BodyId, BodyKind, Clock, Combine, Detection, Error, EventKind, Filter, HitboxId, Hooks};
            pub use crate::{Overlapping, Role, Rotation, Targets, TileKind, WhenBlocked, $dim};
            pub use crate::{Freedom, JointAxis, JointId, JointKind, Motor, Ragdoll, Spring};
            pub use crate::{ColliderId, Primitive, ShapeKind};
            pub use $rotation;
            $(
                #[doc = concat!("[`crate::", stringify!($name), "`] in ", $words, ".")]
                pub type $name = crate::$name<crate::$dim>;
            )+
            aliases!(@borrowing $dim, $words, ContactEdit, Hitbox, Moment, Placed);
        }
    };
    ($($name:ident),+) => {
        aliases!(d2, D2, "two dimensions", DVec2, crate::Rot2, $($name),+);
        aliases!(d3, D3, "three dimensions", DVec3, crate::glam::DQuat, $($name),+);
    };
}

aliases!(
    Aabb,
    Animation,
    Blast,
    Body,
    BodyContact,
    BodyDef,
    BodyHit,
    Bone,
    Character,
    CharacterHit,
    Checkpoint,
    Collider,
    ColliderDef,
    Controller,
    Event,
    Explosion,
    Ground,
    HitboxDef,
    Joint,
    JointDef,
    Keyframe,
    Pose,
    RagdollDef,
    Response,
    Settings,
    Shape,
    Tiles,
    World
);

/// The manual's programs, run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/getting-started.md")]
#[doc = include_str!("../../../docs/bodies.md")]
#[doc = include_str!("../../../docs/colliders.md")]
#[doc = include_str!("../../../docs/sensors.md")]
#[doc = include_str!("../../../docs/queries.md")]
#[doc = include_str!("../../../docs/definitions.md")]
#[doc = include_str!("../../../docs/events.md")]
#[doc = include_str!("../../../docs/errors.md")]
#[doc = include_str!("../../../docs/recipes.md")]
#[doc = include_str!("../../../docs/props.md")]
#[doc = include_str!("../../../docs/joints.md")]
#[doc = include_str!("../../../docs/ragdolls.md")]
#[doc = include_str!("../../../docs/melee.md")]
#[doc = include_str!("../../../docs/rewinding.md")]
#[cfg_attr(feature = "snapshot", doc = include_str!("../../../docs/netcode.md"))]
#[doc = include_str!("../../../docs/geometry.md")]
#[doc = include_str!("../../../docs/broad-phases.md")]
#[doc = include_str!("../../../docs/sprites.md")]
#[doc = include_str!("../../../docs/characters.md")]
#[doc = include_str!("../../../docs/platformer.md")]
#[doc = include_str!("../../../docs/first-person.md")]
struct Manual;
