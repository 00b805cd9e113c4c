//! What the tests of sensors, hitboxes and rewinding share: small worlds, and an oracle for distances.

use crate::playground::Random;
use muro::glam::DVec3;
use muro::{Dim, Rotation, Settings, Shape, World};

pub type Outcome = Result<(), muro::Error>;

/// Declares tests that run a generic function of the same name in both dimensions.
macro_rules! in_both_dimensions {
    ($($name:ident),+ $(,)?) => {
        mod d2 {
            $(#[test] fn $name() -> crate::staging::Outcome { super::$name::<muro::D2>() })+
        }
        mod d3 {
            $(#[test] fn $name() -> crate::staging::Outcome { super::$name::<muro::D3>() })+
        }
    };
}
pub(crate) use in_both_dimensions;

pub fn xy<D: Dim>(x: f64, y: f64) -> D::Vector {
    D::lower(DVec3::new(x, y, 0.0))
}

pub fn about_z<D: Dim>(radians: f64) -> D::Angular {
    D::lower_angular(DVec3::Z * radians)
}

pub fn degrees<D: Dim>(angle: f64) -> D::Rotation {
    D::Rotation::from_radians(about_z::<D>(angle.to_radians()))
}

pub fn weightless<D: Dim>() -> Settings<D> {
    Settings::new().gravity(xy::<D>(0.0, 0.0))
}

pub fn empty_space<D: Dim>() -> World<D> {
    World::with_settings(weightless()).unwrap()
}

/// A box between two values of x, which is tall and deep.
pub fn slab<D: Dim>(from: f64, to: f64) -> Shape<D> {
    Shape::aabb(D::lower(DVec3::new(from, -5.0, -5.0)), D::lower(DVec3::new(to, 5.0, 5.0))).unwrap()
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

/// A vector in space whose components are within `reach`, and which lies in the plane in 2D.
pub fn any_vector<D: Dim>(random: &mut Random, reach: f64) -> DVec3 {
    D::lift(D::lower(DVec3::from_array([(); 3].map(|()| random.between(-reach, reach)))))
}

/// The same for a turn.
pub fn any_turn<D: Dim>(random: &mut Random, reach: f64) -> DVec3 {
    D::lift_angular(D::lower_angular(any_vector::<muro::D3>(random, reach)))
}

/// The distance from a point to the box with these half-sides about the origin, or zero within it.
pub fn distance_to_box(point: DVec3, half: DVec3) -> f64 {
    (point.abs() - half).max(DVec3::ZERO).length()
}
