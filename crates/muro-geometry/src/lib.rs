//! Shapes, distances, sweeps and broad phases in 2D and 3D: the geometry of the Muro collision engine, usable
//! without a world.
//!
//! Make a [`Shape`], put it somewhere with [`Shape::at`], and ask the [`Placed`] shape about overlaps, distances,
//! rays, casts and times of impact. Everything is generic over [`D2`] and [`D3`], and gives the same bits on every
//! platform.

mod aabb;
mod broad;
mod bvh;
#[doc(hidden)]
mod certificate;
#[doc(hidden)]
mod convex;
#[doc(hidden)]
mod digest;
mod dim;
mod error;
#[doc(hidden)]
mod manifold;
mod mask;
mod pose;
mod query;
mod rotation;
mod round_sweep;
#[doc(hidden)]
mod separation;
mod shape;
#[doc(hidden)]
pub mod simd;
#[doc(hidden)]
mod sweep;
mod vector;
mod wide;

pub use aabb::Aabb;
pub use broad::{BroadPhase, BroadPhaseKind, GridOptions};
pub use dim::{D2, D3, Dim};
pub use error::GeometryError;
pub use glam;
pub use mask::Mask;
pub use pose::Pose;
pub use query::{Hit, Impact, Placed, Proximity, Sweep};
pub use rotation::{IntoRotation, Rot2, Rotation};
pub use shape::Shape;
pub use shape::primitive::{Polytope, Primitive, ShapeKind};
pub use shape::tiles::{TileKind, Tiles};
pub use vector::{IntoVector, Vector};

/// The parts that Muro's other crates build on. They may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use crate::certificate::{Motion, Moving, clear_until, gap_at, rounding, share_above};
    pub use crate::convex::{Convex, Core, Cuboid, Cylinder, Part, Piece};
    pub use crate::digest::Digest;
    pub use crate::error::{LARGEST, Refusal, check};
    pub use crate::manifold::{ContactPoint, Manifold, manifold, manifold_along};
    pub use crate::query::touch::{QUERY_BUDGET, query_touch};
    pub use crate::query::{Caster, Course};
    pub use crate::separation::{Need, Separation, closest, gap, separation, separation_for, touch_point};
    pub use crate::shape::hull::{Face, Hull};
    pub use crate::shape::mass::{Moments, rotation_matrix};
    pub use crate::shape::probe::{Found, GO_ON, Probe, STOP, Visit};
    pub use crate::shape::store::Whereabouts;
    pub use crate::simd;
    pub use crate::sweep::{Touch, first_touch, first_within, probe_of, search_moving, tolerance};
}
