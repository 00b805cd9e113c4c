//! The gyroscopic term: a body whose moments of inertia differ must change its spin to keep its angular momentum.
//!
//! Within a step a body turns evenly, which keeps its energy but carries its momentum round with it. Euler's equations
//! are therefore applied at rest, half before the step and half after. They are solved by the implicit midpoint rule,
//! which keeps the energy too, so that no spin is ever too fast for it.

use super::Body;
use crate::base::tolerance::{
    GENTLE_TURN, GYROSCOPIC_ITERATIONS, GYROSCOPIC_PIECES, GYROSCOPIC_TURN, LINEAR_SETTLING, SETTLING,
};
use crate::base::{StepContext, Twist};
use muro_geometry::glam::{DMat3, DVec3};
use muro_geometry::raw::rotation_matrix;
use muro_geometry::{Dim, Pose, Vector};

impl<D: Dim> Body<D> {
    /// The velocity with which it sets out on a step.
    #[inline(always)]
    pub(crate) fn starting_velocity(&self, context: &StepContext<D>) -> Twist<D> {
        if self.precesses() { self.precessed(0.5 * context.seconds) } else { self.velocity }
    }

    /// The same in a heap that gravity holds together, where slow motion wears off. A ball would else rock for ever in a
    /// hollow, and keep all of it awake.
    #[inline(always)]
    pub(crate) fn settling_velocity(&self, context: &StepContext<D>) -> Twist<D> {
        let Twist { linear, angular } = self.starting_velocity(context);
        let slow = context.tolerances.settling_speed() * context.tolerances.settling_speed();
        let square = slow + linear.length_squared() + angular.length_squared() * self.form.extent * self.form.extent;
        let is_held = context.gravity != Vector::ZERO && self.gravity_scale != 0.0;
        let lost = if is_held { f64::min(SETTLING * context.seconds, 0.5) * slow / square } else { 0.0 };
        Twist { linear: linear * (1.0 - LINEAR_SETTLING * lost), angular: angular * (1.0 - lost) }
    }

    /// Takes as much of its spin again as a step in a soft heap has taken since `before`. Soft contacts keep their normals for a whole
    /// step, so the force on a body that rocks under a load lags, and would keep it rocking for ever. A steady spin loses nothing.
    #[inline(always)]
    pub(crate) fn damp_rocking(&mut self, context: &StepContext<D>, before: D::Angular) {
        let spin = self.velocity.angular;
        let square = spin.length_squared();
        let loss = before.dot(spin) - square;
        if loss > 0.0 && context.gravity != Vector::ZERO && self.gravity_scale != 0.0 {
            let slow = context.tolerances.rocking_speed() * context.tolerances.rocking_speed();
            let lost = loss * slow / (square * (slow + square * self.form.extent * self.form.extent));
            self.velocity.angular = spin * if lost < 1.0 { 1.0 - lost } else { 0.0 };
        }
    }

    /// A velocity that it had at the first of two poses, with its spin taken along to the second. A solver may turn it about
    /// another axis than that of its spin, and that must not change its energy.
    #[inline(always)]
    pub(crate) fn carry_spin(&self, velocity: Twist<D>, [from, to]: [&Pose<D>; 2]) -> Twist<D> {
        if velocity.angular == Vector::ZERO || !self.is_lopsided() {
            return velocity;
        }
        let own = rotation_matrix(from).transpose() * D::lift_angular(velocity.angular);
        Twist { angular: D::lower_angular(rotation_matrix(to) * own), ..velocity }
    }

    /// Its kinetic energy at a velocity.
    pub(crate) fn energy(&self, velocity: Twist<D>) -> f64 {
        let spin = rotation_matrix(&self.pose).transpose() * D::lift_angular(velocity.angular);
        let inverse = self.inertia.inverse;
        let turning = match D::N {
            _ if inverse.z_axis.z == 0.0 => 0.0,
            2 => spin.z * spin.z / inverse.z_axis.z,
            _ => spin.dot(inverse.inverse() * spin),
        };
        0.5 * (self.inertia.mass * velocity.linear.length_squared() + turning)
    }

    /// Gives it the other half of the change, once it has arrived.
    #[inline(always)]
    pub(crate) fn finish_spin(&mut self, context: &StepContext<D>) {
        if self.precesses() {
            self.velocity = self.precessed(0.5 * context.seconds);
        }
    }

    /// A lock takes up the gyroscopic torque.
    #[inline(always)]
    fn is_lopsided(&self) -> bool {
        D::N == 3 && !self.inertia.isotropic && self.inertia.free.angular == Vector::splat(1.0)
    }

    #[inline(always)]
    fn precesses(&self) -> bool {
        self.velocity.angular != Vector::ZERO && self.is_lopsided()
    }

    #[inline(never)]
    fn precessed(&self, seconds: f64) -> Twist<D> {
        let turn = rotation_matrix(&self.pose);
        let own = euler_step(self.inertia.inverse, turn.transpose() * D::lift_angular(self.velocity.angular), seconds);
        let angular = if own.is_finite() { D::lower_angular(turn * own) } else { self.velocity.angular };
        Twist { angular, ..self.velocity }
    }
}

/// The spin after `seconds` without a torque, in the body's frame.
fn euler_step(inverse: DMat3, start: DVec3, seconds: f64) -> DVec3 {
    let tensor = (inverse / inverse.x_axis.x).inverse();
    let crossing = |own: DVec3| DMat3::from_cols(own.cross(DVec3::X), own.cross(DVec3::Y), own.cross(DVec3::Z));
    let pieces = (start.length() * seconds / GYROSCOPIC_TURN).ceil().clamp(1.0, GYROSCOPIC_PIECES);
    let half = 0.5 * f64::min(seconds / pieces, GYROSCOPIC_TURN / start.length());
    let iterations = if start.length() * seconds < GENTLE_TURN { 1 } else { GYROSCOPIC_ITERATIONS };
    let mut spin = start;
    for _ in 0..pieces as u32 {
        let mut middle = spin;
        for _ in 0..iterations {
            let momentum = tensor * middle;
            let error = momentum - tensor * spin + middle.cross(momentum) * half;
            middle -= (tensor + (crossing(middle) * tensor - crossing(momentum)) * half).inverse() * error;
        }
        spin = middle * 2.0 - spin;
    }
    spin * (start.dot(tensor * start) / spin.dot(tensor * spin)).sqrt()
}
