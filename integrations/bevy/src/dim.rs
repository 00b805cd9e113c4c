//! The two dimensions, and the way between Bevy's `f32` types and the engine's `f64` ones.

use bevy_math::{Vec2, Vec3};
use muro::glam::{DQuat, DVec2, DVec3};
use muro::{D2, D3, Rotation};
use std::fmt::Debug;

/// A number of dimensions, [`D2`] or [`D3`], with the Bevy types that go with it.
pub trait Dim: muro::Dim {
    /// A point or direction: [`Vec2`] or [`Vec3`].
    type Vec: Convert<Self::Vector>;
    /// An angular velocity or torque: `f32` or [`Vec3`].
    type Spin: Convert<Self::Angular>;
}

impl Dim for D2 {
    type Vec = Vec2;
    type Spin = f32;
}

impl Dim for D3 {
    type Vec = Vec3;
    type Spin = Vec3;
}

/// A Bevy type that stands for the engine's `T`. The two use different versions of glam.
pub trait Convert<T>: Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The same value for the engine.
    fn to_engine(self) -> T;

    /// The engine's value, rounded to `f32`.
    fn from_engine(value: T) -> Self;
}

impl Convert<f64> for f32 {
    fn to_engine(self) -> f64 {
        self.into()
    }

    fn from_engine(value: f64) -> Self {
        value as f32
    }
}

macro_rules! convert {
    ($($bevy:ty => $engine:ty),+) => {$(
        impl Convert<$engine> for $bevy {
            fn to_engine(self) -> $engine {
                <$engine>::from_array(self.to_array().map(f64::from))
            }

            fn from_engine(value: $engine) -> Self {
                Self::from_array(value.to_array().map(|number| number as f32))
            }
        }
    )+};
}

convert!(Vec2 => DVec2, Vec3 => DVec3, bevy_math::Quat => DQuat);

/// The rotation in space; in the plane it is about z.
pub(crate) fn lift_rotation<D: Dim>(rotation: D::Rotation) -> DQuat {
    match D::N {
        2 => DQuat::from_radians(D::lift_angular(rotation.to_radians())),
        _ => DQuat::from_array(rotation.to_numbers()),
    }
}

/// In the plane it goes by where "up" points, so that a sprite flipped about y is mirrored and not turned.
pub(crate) fn lower_rotation<D: Dim>(rotation: DQuat) -> D::Rotation {
    if D::N == 3 {
        return Rotation::from_numbers(rotation.to_array());
    }
    let up = (rotation * DVec3::Y).truncate().normalize();
    Rotation::from_numbers([up.y, -up.x, 0.0, 0.0])
}
