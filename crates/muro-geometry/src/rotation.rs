//! Orientations. Trigonometry goes through `libm`, which gives the same bits on every platform.

use crate::vector::{Vector, sealed::Sealed};
use glam::{DQuat, DVec2, DVec3};
use std::fmt::Debug;
use std::ops::Mul;

/// An orientation, for code that serves both dimensions.
pub trait Rotation: Sealed + IntoRotation<Self> + Copy + Debug + PartialEq + Send + Sync + 'static {
    /// What it turns.
    type Vector: Vector;
    /// An angle: a number in 2D, and in 3D a vector along the axis.
    type Angular: Vector;
    /// No rotation.
    const IDENTITY: Self;

    /// The rotation by an angle. Unlike glam's constructors, it gives the same bits on every platform.
    fn from_radians(angle: Self::Angular) -> Self;

    /// The smallest angle that gives this rotation.
    fn to_radians(self) -> Self::Angular;

    /// `vector`, turned.
    fn apply(self, vector: Self::Vector) -> Self::Vector;

    /// The rotation that undoes this one.
    fn inverse(self) -> Self;

    /// The rotation that does `first` and then this one.
    fn after(self, first: Self) -> Self;

    /// The same rotation, scaled to unit length. It is NaN for the zero quaternion.
    fn normalized(self) -> Self;

    /// The stored numbers: `[x, y, z, w]`, or in 2D `[cos, sin, 0, 0]`.
    #[doc(hidden)]
    fn to_numbers(self) -> [f64; 4];

    /// The exact inverse of [`Self::to_numbers`].
    #[doc(hidden)]
    fn from_numbers(numbers: [f64; 4]) -> Self;
}

/// Anything that stands for the orientation `R`: in 2D a [`Rot2`] or radians, and in 3D one of glam's quaternions or
/// `[x, y, z, w]`, in `f64` or `f32`.
pub trait IntoRotation<R> {
    /// The same orientation as an `R`.
    fn into_rotation(self) -> R;
}

macro_rules! into_rotation {
    ($rotation:ty, $($source:ty => $convert:expr),+) => {
        $(impl IntoRotation<$rotation> for $source {
            #[inline]
            fn into_rotation(self) -> $rotation {
                $convert(self)
            }
        })+
    };
}

into_rotation!(Rot2, Rot2 => Rot2::from, f64 => Rot2::new, f32 => |radians| Rot2::new(f64::from(radians)));
into_rotation!(DQuat, DQuat => DQuat::from, glam::Quat => glam::Quat::as_dquat, [f64; 4] => DQuat::from_array);
into_rotation!(DQuat, [f32; 4] => |numbers: [f32; 4]| DQuat::from_array(numbers.map(f64::from)));
#[cfg(feature = "mint")]
into_rotation!(
    DQuat,
    mint::Quaternion<f32> => |given| <[f32; 4]>::from(given).into_rotation(),
    mint::Quaternion<f64> => |given| <[f64; 4]>::from(given).into_rotation()
);

/// An orientation in the plane. Any `f64` converts into one, as radians anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rot2(DVec2);

impl Rot2 {
    /// The rotation by `radians`, anticlockwise.
    pub fn new(radians: f64) -> Self {
        let (sin, cos) = libm::sincos(radians);
        Self(DVec2::new(cos, sin))
    }

    /// The angle, from -π to π.
    pub fn radians(self) -> f64 {
        libm::atan2(self.0.y, self.0.x)
    }
}

impl Default for Rot2 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<f64> for Rot2 {
    fn from(radians: f64) -> Self {
        Self::new(radians)
    }
}

impl Mul for Rot2 {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        self.after(first)
    }
}

impl Mul<DVec2> for Rot2 {
    type Output = DVec2;

    fn mul(self, vector: DVec2) -> DVec2 {
        self.apply(vector)
    }
}

impl Sealed for Rot2 {}
impl Sealed for DQuat {}

impl Rotation for Rot2 {
    type Vector = DVec2;
    type Angular = f64;
    const IDENTITY: Self = Self(DVec2::X);

    #[inline]
    fn from_radians(turn: f64) -> Self {
        let (sinc, cos) = sinc_cos(turn * turn);
        Self(DVec2::new(cos, sinc * turn))
    }

    fn to_radians(self) -> f64 {
        self.radians()
    }

    #[inline(always)]
    fn apply(self, vector: DVec2) -> DVec2 {
        self.0.rotate(vector)
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        Self(DVec2::new(self.0.x, -self.0.y))
    }

    #[inline(always)]
    fn after(self, first: Self) -> Self {
        Self(self.0.rotate(first.0))
    }

    #[inline(always)]
    fn normalized(self) -> Self {
        Self(self.0 / self.0.length())
    }

    #[inline]
    fn to_numbers(self) -> [f64; 4] {
        [self.0.x, self.0.y, 0.0, 0.0]
    }

    #[inline]
    fn from_numbers([cos, sin, ..]: [f64; 4]) -> Self {
        Self(DVec2::new(cos, sin))
    }
}

impl Rotation for DQuat {
    type Vector = DVec3;
    type Angular = DVec3;
    const IDENTITY: Self = DQuat::IDENTITY;

    #[inline]
    fn from_radians(turn: DVec3) -> Self {
        let half = turn * 0.5;
        let (sinc, cos) = sinc_cos(half.length_squared());
        DQuat::from_xyzw(half.x * sinc, half.y * sinc, half.z * sinc, cos)
    }

    fn to_radians(self) -> DVec3 {
        let (axis, sine) = (self.xyz(), self.xyz().length());
        if sine == 0.0 {
            return DVec3::ZERO;
        }
        axis * (2.0 * libm::atan2(sine, self.w.abs()) / sine).copysign(self.w)
    }

    #[inline(always)]
    fn apply(self, vector: DVec3) -> DVec3 {
        let twice = self.xyz().cross(vector) * 2.0;
        vector + twice * self.w + self.xyz().cross(twice)
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        self.conjugate()
    }

    #[inline(always)]
    fn after(self, first: Self) -> Self {
        let (a, b) = (self.xyz(), first.xyz());
        let axis = b * self.w + a * first.w + a.cross(b);
        DQuat::from_xyzw(axis.x, axis.y, axis.z, self.w * first.w - a.dot(b))
    }

    #[inline(always)]
    fn normalized(self) -> Self {
        self / self.length()
    }

    #[inline]
    fn to_numbers(self) -> [f64; 4] {
        self.to_array()
    }

    #[inline]
    fn from_numbers(numbers: [f64; 4]) -> Self {
        DQuat::from_array(numbers)
    }
}

/// `sin(x) / x` and `cos(x)`, given x². Most turns within a step are small, and for those the series is exact to
/// rounding and several times faster.
#[inline]
fn sinc_cos(square: f64) -> (f64, f64) {
    if square < 1e-3 {
        let series = |terms: [f64; 4]| 1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) * square);
        let sinc = series([-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362880.0]);
        return (sinc, series([-0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40320.0]));
    }
    let angle = square.sqrt();
    let (sin, cos) = libm::sincos(angle);
    (sin / angle, cos)
}
