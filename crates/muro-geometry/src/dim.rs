//! The two dimensions, and the little that differs between them.

use crate::query::Compiled;
use crate::rotation::{Rot2, Rotation};
use crate::vector::{Vector, sealed::Sealed};
use glam::{DQuat, DVec2, DVec3};
use std::fmt::Debug;

/// A number of dimensions: [`D2`] or [`D3`].
pub trait Dim: Sealed + Compiled<Self> + Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// 2 or 3.
    const N: usize;
    /// A point or direction: [`DVec2`] or [`DVec3`].
    type Vector: Vector;
    /// An angle, angular velocity or torque, in radians: a number (anticlockwise) or a vector along the axis.
    type Angular: Vector;
    /// An orientation: [`Rot2`] or [`DQuat`].
    type Rotation: Rotation<Vector = Self::Vector, Angular = Self::Angular>;
    /// The integer coordinates of a grid cell: `[i32; 2]` or `[i32; 3]`.
    type Cell: Copy + Debug + Default + Ord + std::hash::Hash + Send + Sync + AsRef<[i32]> + AsMut<[i32]> + 'static;

    /// The cross product; in 2D, its z component.
    fn cross(a: Self::Vector, b: Self::Vector) -> Self::Angular;

    /// The velocity of the point at `arm` from a pivot that turns at `spin`.
    #[doc(hidden)]
    fn swing(spin: Self::Angular, arm: Self::Vector) -> Self::Vector;

    /// The vector in space; the plane is z = 0.
    #[inline(always)]
    fn lift(vector: Self::Vector) -> DVec3 {
        Vector::from_fn(|axis| if axis < Self::N { vector.at(axis) } else { 0.0 })
    }

    /// The inverse of [`Self::lift`]. In 2D, z is dropped.
    #[inline(always)]
    fn lower(vector: DVec3) -> Self::Vector {
        Vector::from_fn(|axis| vector.at(axis))
    }

    /// The angular quantity in space; in the plane it points along z.
    #[inline(always)]
    fn lift_angular(angular: Self::Angular) -> DVec3 {
        if Self::N == 2 { DVec3::new(0.0, 0.0, angular.at(0)) } else { Vector::from_fn(|axis| angular.at(axis)) }
    }

    /// The inverse of [`Self::lift_angular`].
    #[inline(always)]
    fn lower_angular(angular: DVec3) -> Self::Angular {
        Vector::from_fn(|axis| if Self::N == 2 { angular.z } else { angular.at(axis) })
    }

    /// Some unit vector at right angles to the unit vector `direction`.
    #[inline]
    #[doc(hidden)]
    fn perpendicular(direction: Self::Vector) -> Self::Vector {
        let v = Self::lift(direction);
        let side = if v.z.abs() < 0.7 { DVec3::new(-v.y, v.x, 0.0) } else { DVec3::new(0.0, -v.z, v.y) };
        Self::lower(side / side.length())
    }
}

/// The plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct D2;

/// Space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct D3;

impl Sealed for D2 {}
impl Sealed for D3 {}

impl Dim for D2 {
    const N: usize = 2;
    type Vector = DVec2;
    type Angular = f64;
    type Rotation = Rot2;
    type Cell = [i32; 2];

    #[inline(always)]
    fn cross(a: DVec2, b: DVec2) -> f64 {
        a.perp_dot(b)
    }

    #[inline(always)]
    fn swing(spin: f64, arm: DVec2) -> DVec2 {
        arm.perp() * spin
    }
}

impl Dim for D3 {
    const N: usize = 3;
    type Vector = DVec3;
    type Angular = DVec3;
    type Rotation = DQuat;
    type Cell = [i32; 3];

    #[inline(always)]
    fn cross(a: DVec3, b: DVec3) -> DVec3 {
        a.cross(b)
    }

    #[inline(always)]
    fn swing(spin: DVec3, arm: DVec3) -> DVec3 {
        spin.cross(arm)
    }
}
