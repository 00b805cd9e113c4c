//! Linear and angular quantities that travel together.

use muro_geometry::{Dim, Vector};
use std::ops::{Add, Mul, Sub};

/// A linear and an angular quantity together: velocities, accelerations or displacements.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Twist<D: Dim> {
    pub linear: D::Vector,
    pub angular: D::Angular,
}

impl<D: Dim> Twist<D> {
    pub const ZERO: Self = Self::straight(D::Vector::ZERO);

    #[inline(always)]
    pub const fn straight(linear: D::Vector) -> Self {
        Self { linear, angular: D::Angular::ZERO }
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    /// Its value at `arm` from the centre.
    #[inline(always)]
    pub fn at(&self, arm: D::Vector) -> D::Vector {
        self.linear + D::swing(self.angular, arm)
    }
}

impl<D: Dim> Add for Twist<D> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl<D: Dim> Sub for Twist<D> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl<D: Dim> Mul<f64> for Twist<D> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}
