//! The code on which the promise about walls rests: what a body is, where to find it, and the guard that moves it.
//!
//! These three layers share a parent so that they alone can set a pose: see [`body::Placement`].

pub(crate) mod body;
pub(crate) mod guard;
pub(crate) mod index;
