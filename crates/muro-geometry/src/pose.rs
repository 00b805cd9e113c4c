//! Where a shape is.

use crate::{D2, D3, Dim, IntoRotation, IntoVector, Rotation, Vector};

/// A position and an orientation. A bare position converts into one that is not turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose<D: Dim> {
    /// Where the shape's origin is.
    pub position: D::Vector,
    /// How the shape is turned about its origin.
    pub rotation: D::Rotation,
}

impl<D: Dim> Pose<D> {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self { position: D::Vector::ZERO, rotation: D::Rotation::IDENTITY };

    /// At `position`, turned by `rotation`.
    pub fn new(position: impl IntoVector<D::Vector>, rotation: impl IntoRotation<D::Rotation>) -> Self {
        Self { position: position.into_vector(), rotation: rotation.into_rotation() }
    }

    /// At `position`, not turned.
    pub fn at(position: impl IntoVector<D::Vector>) -> Self {
        Self::new(position, D::Rotation::IDENTITY)
    }

    /// Takes a point from the shape's own frame to the world's.
    #[inline(always)]
    pub fn apply(&self, point: D::Vector) -> D::Vector {
        self.position + self.rotation.apply(point)
    }

    /// Takes a point from the world's frame to the shape's own.
    #[inline(always)]
    pub fn apply_inverse(&self, point: D::Vector) -> D::Vector {
        self.rotation.inverse().apply(point - self.position)
    }

    /// Where something is that has the pose `local` within this one.
    #[inline(always)]
    pub fn compose(&self, local: &Self) -> Self {
        Self { position: self.apply(local.position), rotation: self.rotation.after(local.rotation) }
    }

    /// The pose a `fraction` of the way to `other`, along a straight line and the shorter arc.
    pub fn interpolate(&self, other: &Self, fraction: f64) -> Self {
        let turn = other.rotation.after(self.rotation.inverse()).to_radians();
        Self {
            position: self.position + (other.position - self.position) * fraction,
            rotation: D::Rotation::from_radians(turn * fraction).after(self.rotation),
        }
    }
}

impl<D: Dim> Default for Pose<D> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

macro_rules! from_position {
    ($dim:ty, $($source:ty),+) => {
        $(impl From<$source> for Pose<$dim> {
            fn from(position: $source) -> Self {
                Self::at(position)
            }
        })+
    };
}

from_position!(D2, glam::DVec2, glam::Vec2, [f64; 2], [f32; 2]);
from_position!(D3, glam::DVec3, glam::Vec3, [f64; 3], [f32; 3]);
