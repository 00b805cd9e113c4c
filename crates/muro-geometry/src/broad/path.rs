//! A box that moves along a line, and when it meets another.

use crate::{Aabb, Dim, Vector};

/// Some forty roundings of an `f64`, relative to the largest number in a query. A test makes three.
const ROUNDING: f64 = 1e-14;

pub struct Path<D: Dim> {
    /// The box at the start, grown by more than rounding can lose.
    pub start: Aabb<D>,
    pub shift: D::Vector,
    inverse: D::Vector,
    pub margin: f64,
}

impl<D: Dim> Path<D> {
    #[inline]
    pub fn new(bounds: &Aabb<D>, shift: D::Vector) -> Self {
        let margin = bounds.min.abs().max(bounds.max.abs()).max(shift.abs()).max_element() * ROUNDING + 1e-300;
        Self { start: bounds.grown(margin), shift, inverse: Vector::from_fn(|axis| 1.0 / shift.at(axis)), margin }
    }

    /// The first and last fraction in `0..=limit` at which the moving box overlaps `other`.
    #[inline(always)]
    pub fn span(&self, other: &Aabb<D>, limit: f64) -> Option<(f64, f64)> {
        let (low, high) = ((other.min - self.start.max) * self.inverse, (other.max - self.start.min) * self.inverse);
        let (mut enter, mut leave) = (0.0, limit);
        for axis in 0..D::N {
            let (low, high) = (low.at(axis), high.at(axis));
            let (near, far) = if self.inverse.at(axis) < 0.0 { (high, low) } else { (low, high) };
            // A box that slides along a side gives 0 × ∞, and these comparisons pass over the NaN.
            enter = if near > enter { near } else { enter };
            leave = if far < leave { far } else { leave };
        }
        (enter <= leave).then_some((enter, leave))
    }

    #[inline(always)]
    pub fn entry(&self, other: &Aabb<D>, limit: f64) -> Option<f64> {
        self.span(other, limit).map(|(enter, _)| enter)
    }

    /// A box around all that is passed between two fractions.
    #[inline]
    pub fn between(&self, from: f64, to: f64) -> Aabb<D> {
        let (from, to) = (self.shift * from, self.shift * to);
        Aabb { min: self.start.min + from.min(to), max: self.start.max + from.max(to) }.grown(self.margin)
    }
}
