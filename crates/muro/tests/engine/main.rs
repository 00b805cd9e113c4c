//! Tests of the engine through its public API.

mod allocations;
mod bodies;
mod characters;
mod hash;
mod hitboxes;
mod playground;
mod rewinding;
mod rollback;
mod sensors;
#[cfg(feature = "snapshot")]
mod snapshots;
mod staging;
