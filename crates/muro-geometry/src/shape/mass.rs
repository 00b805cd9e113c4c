//! How a shape's volume is spread, from which come its mass and inertia.
#![doc(hidden)]

use crate::convex::{Core, Part};
use crate::{Dim, Pose, Rotation, Vector};
use glam::{DMat3, DVec3};
use std::f64::consts::PI;

/// The first three moments of a solid of density one. A 2D shape lies in the plane z = 0, and its volume is its area.
#[derive(Clone, Copy, Debug)]
pub struct Moments {
    pub volume: f64,
    pub centroid: DVec3,
    /// The mean of x xᵀ over the solid, with x measured from the centroid.
    pub spread: DMat3,
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Moments {
    pub const ZERO: Self = Self { volume: 0.0, centroid: DVec3::ZERO, spread: DMat3::ZERO };

    /// The inertia tensor about the centroid, for a mass of one.
    pub fn inertia(&self) -> DMat3 {
        let trace = self.spread.x_axis.x + self.spread.y_axis.y + self.spread.z_axis.z;
        DMat3::IDENTITY * trace - self.spread
    }

    pub fn plus(&self, other: &Self) -> Self {
        if other.volume == 0.0 || self.volume == 0.0 {
            return if other.volume == 0.0 { *self } else { *other };
        }
        let volume = self.volume + other.volume;
        let (share, apart) = (other.volume / volume, other.centroid - self.centroid);
        let spread = self.spread * (1.0 - share) + other.spread * share + outer(apart) * (share * (1.0 - share));
        Self { volume, centroid: self.centroid + apart * share, spread }
    }

    /// A triangle in the plane, or a tetrahedron.
    pub(super) fn simplex(corners: &[DVec3]) -> Self {
        let count = corners.len() as f64;
        let base = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let volume = corners.get(3).map_or(base.z / 2.0, |&apex| base.dot(apex - corners[0]) / 6.0).abs();
        let centroid = corners.iter().sum::<DVec3>() / count;
        let spread = corners.iter().map(|&corner| outer(corner - centroid)).sum::<DMat3>() / (count * (count + 1.0));
        Self { volume, centroid, spread }
    }

    pub fn of<D: Dim>(part: &Part<D>) -> Self {
        let (volume, spread) = match &part.core {
            Core::Point(_) => capsule::<D>(Vector::ZERO, part.radius),
            &Core::Segment([a, b]) => capsule::<D>(b - a, part.radius),
            Core::Triangle(_) => (0.0, DMat3::ZERO),
            Core::Cuboid(cuboid) => {
                let along = |axis: usize| outer(D::lift(cuboid.axes[axis] * cuboid.half.at(axis))) / 3.0;
                ((0..D::N).map(|axis| 2.0 * cuboid.half.at(axis)).product(), (0..D::N).map(along).sum())
            }
            Core::Hull(hull, pose) => {
                let (own, turn) = (hull.moments(), rotation_matrix(pose));
                (own.volume, turn * own.spread * turn.transpose())
            }
            Core::Cylinder(cylinder) => {
                let (half, square) = (cylinder.half_height, cylinder.radius * cylinder.radius);
                (2.0 * PI * square * half, revolved::<D>(cylinder.axis, half * half / 3.0, square / 4.0))
            }
        };
        Self { volume, centroid: D::lift(part.centre()), spread }
    }
}

/// The pose's rotation as a matrix in space.
#[inline(always)]
pub fn rotation_matrix<D: Dim>(pose: &Pose<D>) -> DMat3 {
    match pose.rotation.to_numbers() {
        [cos, sin, ..] if D::N == 2 => {
            DMat3::from_cols(DVec3::new(cos, sin, 0.0), DVec3::new(-sin, cos, 0.0), DVec3::Z)
        }
        numbers => DMat3::from_quat(glam::DQuat::from_array(numbers)),
    }
}

/// The spread of a solid that is alike in every direction across `axis`.
fn revolved<D: Dim>(axis: D::Vector, along: f64, across: f64) -> DMat3 {
    DMat3::from_diagonal(D::lift(Vector::splat(across))) + outer(D::lift(axis)) * (along - across)
}

/// A straight middle, and the two halves of a ball.
fn capsule<D: Dim>(span: D::Vector, radius: f64) -> (f64, DMat3) {
    let (half, square) = (span.length() / 2.0, radius * radius);
    let (middle, ball, half_ball_centroid) = match D::N {
        2 => (4.0 * radius * half, PI * square, 4.0 * radius / (3.0 * PI)),
        _ => (2.0 * PI * square * half, 4.0 / 3.0 * PI * square * radius, 3.0 * radius / 8.0),
    };
    let volume = middle + ball;
    if volume == 0.0 {
        return (0.0, DMat3::ZERO);
    }
    let (middle_across, ball_across) = (square / (D::N + 1) as f64, square / (D::N + 2) as f64);
    let along = middle * half * half / 3.0 + ball * (ball_across + half * half + 2.0 * half * half_ball_centroid);
    let across = middle * middle_across + ball * ball_across;
    (volume, revolved::<D>(span.unit().unwrap_or(Vector::axis(0)), along / volume, across / volume))
}
