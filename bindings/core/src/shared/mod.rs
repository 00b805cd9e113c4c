//! The part of the description that is the same in both dimensions.

mod choices;
pub mod definitions;
mod records;
