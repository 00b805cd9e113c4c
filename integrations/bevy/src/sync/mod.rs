//! The systems that keep the entities and the engine's world in agreement.
//!
//! Before a step, [`changes`] lists the entities that may have changed, and [`bodies`] compares each with its
//! [`link`], the record of what the engine was last told. [`joints`] and [`hitboxes`] then follow their bodies. After
//! the step, [`transforms`], [`motion`] and [`report`] write back.

pub mod bodies;
pub mod changes;
pub mod hitboxes;
pub mod joint_def;
pub mod joints;
pub mod link;
pub mod motion;
pub mod options;
pub mod report;
pub mod transforms;
pub mod tree;
