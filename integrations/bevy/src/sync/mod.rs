//! The systems that keep the entities and the engine's world in agreement.
//!
//! Before a step, [`changes`] lists the entities that may have changed, and [`bodies`] compares each with its
//! [`link`], the record of what the engine was last told. [`members`] sorts its colliders. [`joints`] and [`hitboxes`]
//! then follow their bodies. After the step, [`transforms`], [`motion`] and [`report`] write back.

pub mod bodies;
pub mod changes;
pub mod entry;
pub mod fittings;
pub mod hitboxes;
pub mod joint_def;
pub mod joints;
pub mod link;
pub mod members;
pub mod motion;
pub mod options;
pub mod redefine;
pub mod report;
pub mod touches;
pub mod transforms;
pub mod tree;
