//! Rigid bodies, each test in both dimensions.

mod budgets;
mod driven;
mod edits;
mod entry;
mod events;
mod flight;
pub mod kit;
mod machines;
mod materials;
mod queries;
mod resting;
mod same_bits;
mod sleep;
mod stacks;
