//! What each fuzz target does with its input. They share one library, so that the engine is compiled once.

pub mod levels;
pub mod scenes;
pub mod shots;
pub mod snapshots;
