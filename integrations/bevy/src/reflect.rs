//! The types' names for reflection, and their registration.
//!
//! The engine's `D2` and `D3` know nothing of Bevy, so a type that has a dimension is named by its alias, such as
//! `bevy_muro::d3::Collider`.

use crate::components::character::Tuning;
use crate::*;
use bevy_app::App;
use bevy_reflect::TypePath;
use muro::{D2, D3};

macro_rules! named_by_dimension {
    ($($name:ident),+) => {$(
        impl<D: Dim> TypePath for $name<D> {
            fn type_path() -> &'static str {
                match D::N {
                    2 => concat!("bevy_muro::d2::", stringify!($name)),
                    _ => concat!("bevy_muro::d3::", stringify!($name)),
                }
            }

            fn short_type_path() -> &'static str {
                stringify!($name)
            }

            fn type_ident() -> Option<&'static str> {
                Some(stringify!($name))
            }

            fn crate_name() -> Option<&'static str> {
                Some("bevy_muro")
            }

            fn module_path() -> Option<&'static str> {
                Some(if D::N == 2 { "bevy_muro::d2" } else { "bevy_muro::d3" })
            }
        }
    )+};
}

macro_rules! registered {
    (plain: $($plain:ident),+; by_dimension: $($name:ident),+) => {
        named_by_dimension!($($name),+);

        pub(crate) fn register<D: Dim>(app: &mut App) {
            $(app.register_type::<$plain>();)+
            #[cfg(feature = "mesh")]
            app.register_type::<ColliderConstructor>()
                .register_type::<ColliderConstructorHierarchy>()
                .register_type::<CollidersReady>();
            // `Dim` does not promise that its vectors can be reflected, so each dimension is named.
            if D::N == 2 { register_plane(app) } else { register_space(app) }
        }

        fn register_plane(app: &mut App) {
            $(app.register_type::<$name<D2>>();)+
        }

        fn register_space(app: &mut App) {
            $(app.register_type::<$name<D3>>();)+
        }
    };
}

registered! {
    plain: AngularDamping, BodyDisabled, CollidingEntities, CollisionEnd, CollisionEventsEnabled, CollisionGroup,
        CollisionLayers, CrouchesFromTop, Crushable, Crushes, Density, Forced, Friction, FrictionCombine, GravityScale,
        GroundFriction, HooksEnabled, IgnoredEntities, ImpulseEventsEnabled, JointDisabled, JointStrain, LinearDamping,
        LockedAxes, Mass, NoInterpolation, PlaceNearby, Refused, Restitution, RestitutionCombine, RigidBody, Rollback,
        RollingResistance, Sensor, SleepingDisabled, Streamed, TeleportsAssembly, TileCollider, TimeScale, Trouble,
        Turnable;
    by_dimension: AngularVelocity, Blocked, CenterOfMass, CharacterController, CharacterState, Clash, Collider,
        CollisionStart, Contact, ContactImpulse, Forces, Gravity, Ground, Hit, Hitbox, Joint, JointBreak, JointState,
        LinearVelocity, OneWay, SurfaceVelocity, Tuning
}

#[cfg(feature = "gizmos")]
named_by_dimension!(DebugDraw);
