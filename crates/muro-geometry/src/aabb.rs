//! Axis-aligned bounding boxes.

use crate::{Dim, IntoVector, Pose, Rotation, Vector};

/// An axis-aligned box, which includes its boundary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<D: Dim> {
    /// The corner with the smallest coordinates.
    pub min: D::Vector,
    /// The corner with the largest coordinates.
    pub max: D::Vector,
}

impl<D: Dim> Aabb<D> {
    /// The box between two corners.
    #[inline]
    pub fn new(min: impl IntoVector<D::Vector>, max: impl IntoVector<D::Vector>) -> Self {
        Self { min: min.into_vector(), max: max.into_vector() }
    }

    /// The box that holds nothing, and changes no [`union`](Self::union).
    #[inline]
    pub fn empty() -> Self {
        Self { min: Vector::splat(f64::INFINITY), max: Vector::splat(f64::NEG_INFINITY) }
    }

    /// The box that reaches `half` to each side of `centre`.
    #[inline(always)]
    pub fn around(centre: D::Vector, half: D::Vector) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    /// The smallest box that holds all the points.
    #[inline]
    pub fn of_points(points: impl IntoIterator<Item = D::Vector>) -> Self {
        points.into_iter().fold(Self::empty(), |all, point| all.union(&Self { min: point, max: point }))
    }

    /// The middle.
    #[inline(always)]
    pub fn centre(&self) -> D::Vector {
        (self.min + self.max) * 0.5
    }

    /// Half the length of each side.
    #[inline(always)]
    pub fn half(&self) -> D::Vector {
        (self.max - self.min) * 0.5
    }

    /// The smallest box that holds both.
    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// This box with `margin` added on every side.
    #[inline(always)]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - Vector::splat(margin), max: self.max + Vector::splat(margin) }
    }

    /// The box around all that this one passes as it moves by `shift`.
    #[inline(always)]
    pub fn swept(&self, shift: D::Vector) -> Self {
        Self { min: self.min + shift.min(Vector::ZERO), max: self.max + shift.max(Vector::ZERO) }
    }

    /// Whether the boxes share a point.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min - other.max).max(other.min - self.max).max_element() <= 0.0
    }

    /// Whether `other` lies wholly within this box.
    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min - other.min).max(other.max - self.max).max_element() <= 0.0
    }

    /// The box around this one, once moved to `pose`.
    #[inline]
    pub fn placed(&self, pose: &Pose<D>) -> Self {
        let half = self.half();
        let reach = |axis| (pose.rotation.apply(D::Vector::axis(axis)) * half.at(axis)).abs();
        Self::around(pose.apply(self.centre()), (1..D::N).fold(reach(0), |sum, axis| sum + reach(axis)))
    }

    /// The first and last `t` in `0..=limit` at which `origin + t * shift` is in the box.
    #[inline]
    #[doc(hidden)]
    pub fn clip(&self, origin: D::Vector, shift: D::Vector, limit: f64) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0, limit);
        for axis in 0..D::N {
            let (low, high) = (self.min.at(axis) - origin.at(axis), self.max.at(axis) - origin.at(axis));
            let speed = shift.at(axis);
            if speed != 0.0 {
                let (near, far) = if speed > 0.0 { (low, high) } else { (high, low) };
                (enter, leave) = (f64::max(enter, near / speed), f64::min(leave, far / speed));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some((enter, leave))
    }
}
