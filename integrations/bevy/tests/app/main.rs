//! The plugin in a real `App`, without a window, on a clock that the tests advance.

mod bodies;
mod characters;
#[cfg(feature = "gizmos")]
mod drawing;
mod events;
mod game;
mod hierarchy;
mod hitboxes;
mod joint_lives;
mod joints;
#[cfg(feature = "mesh")]
mod meshes;
mod plane;
mod queries;
mod ragdolls;
mod transforms;
