//! The systems that keep the entities and the engine's world in agreement.
//!
//! Before a step, [`changes`] lists the entities that may have changed, and [`bodies`] compares each with its
//! [`link`], the record of what the engine was last told. After it, [`transforms`], [`motion`] and [`report`] write
//! back.

pub mod bodies;
pub mod changes;
pub mod hitboxes;
pub mod link;
pub mod motion;
pub mod options;
pub mod report;
pub mod transforms;
pub mod tree;
