//! The plugin in a real `App`, without a window, on a clock that the tests advance.

mod bodies;
mod characters;
mod colliders;
mod contacts;
#[cfg(feature = "gizmos")]
mod drawing;
mod events;
mod game;
mod hierarchy;
mod hitboxes;
mod joint_lives;
mod joints;
#[cfg(feature = "levels")]
mod levels;
#[cfg(feature = "mesh")]
mod meshes;
mod placement;
mod plane;
mod queries;
mod ragdolls;
mod reflection;
mod rollback;
mod shooter;
mod tiles;
mod time;
mod transforms;
