//! Shapes, distances, sweeps and broad phases in 2D and 3D.

mod aabb;
mod dim;
mod error;
mod pose;
mod rotation;
mod vector;

#[doc(hidden)]
pub mod bvh;
#[doc(hidden)]
pub mod simd;

pub use aabb::Aabb;
pub use dim::{D2, D3, Dim};
pub use error::GeometryError;
pub use glam;
pub use pose::Pose;
pub use rotation::{Rot2, Rotation};
pub use vector::{IntoVector, Vector};

/// The parts that Muro's other crates build on. They may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use crate::error::{LARGEST, check};
    pub use crate::simd;
}
