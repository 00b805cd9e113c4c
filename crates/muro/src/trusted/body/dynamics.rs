//! How a body answers to forces when it touches nothing.

use super::fittings::Colliders;
use super::form::{Form, weighted_moments};
use super::{Body, BodyKind};
use crate::base::tolerance::{LARGEST_INVERSE_INERTIA, Tolerances};
use crate::base::{Error, StepContext, Twist};
use muro_geometry::glam::{DMat3, DVec3};
use muro_geometry::raw::{check, rotation_matrix};
use muro_geometry::{Dim, Pose, Shape, Vector};

/// What the game said about a body's mass. It is kept for when the shape changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MassDef<D: Dim> {
    pub density: f64,
    pub mass: Option<f64>,
    pub centre: Option<D::Vector>,
    /// About the body's own axes.
    pub inertia: Option<D::Angular>,
    /// One along each of the world's axes that is free, and zero along each that is locked.
    pub free: Twist<D>,
}

#[derive(Clone, Copy, Debug)]
// Every step reads the mass, so that stays first, beside the fields of a body that say how it moves.
#[repr(C)]
pub(crate) struct Inertia<D: Dim> {
    pub mass: f64,
    /// Turning the body does not change its tensor.
    pub(super) isotropic: bool,
    /// As in [`MassDef`].
    pub free: Twist<D>,
    /// The inverse of the tensor, in the body's frame.
    pub(super) inverse: DMat3,
}

/// How a body at some pose yields to an impulse.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mobility<D: Dim> {
    pub linear: D::Vector,
    pub angular: DMat3,
}

impl<D: Dim> Mobility<D> {
    /// The change of velocity from a linear and an angular impulse.
    #[inline(always)]
    pub fn respond(&self, impulse: Twist<D>) -> Twist<D> {
        let angular = D::lower_angular(self.angular * D::lift_angular(impulse.angular));
        Twist { linear: self.linear * impulse.linear, angular }
    }
}

impl<D: Dim> Inertia<D> {
    pub fn new(
        def: &MassDef<D>,
        form: &Form<D>,
        colliders: Option<&Colliders<D>>,
        kind: BodyKind,
    ) -> Result<Self, Error> {
        if matches!(kind, BodyKind::Static | BodyKind::Kinematic) {
            return Ok(Self { mass: 0.0, free: Twist::ZERO, inverse: DMat3::ZERO, isotropic: true });
        }
        let moments =
            |shape: &Shape<D>| weighted_moments(&shape.parts()[..form.shape.parts().len()], def.density, colliders);
        let volume = moments(&form.shape).volume;
        let mass = def.mass.unwrap_or(if volume > 0.0 { def.density * volume } else { 1.0 });
        check::positive("mass", mass)?;
        let tensor = match def.inertia {
            Some(given) if D::N == 2 => DMat3::IDENTITY * given.at(0),
            Some(given) => DMat3::from_diagonal(D::lift_angular(given)),
            None => moments(form.solid()).inertia() * mass,
        };
        let turns = kind == BodyKind::Dynamic && (volume > 0.0 || form.swing > 0.0);
        let free = if turns { def.free } else { Twist::straight(def.free.linear) };
        let isotropic = D::N == 2 || tensor == DMat3::IDENTITY * tensor.z_axis.z;
        let inverse = if isotropic { DMat3::IDENTITY / tensor.z_axis.z } else { tensor.inverse() };
        // The solver's products of these must fit an `f32`.
        if !inverse.to_cols_array().iter().all(|entry| entry.abs() < LARGEST_INVERSE_INERTIA) {
            return Err(Error::NO_INERTIA);
        }
        Ok(Self { mass, free, inverse, isotropic })
    }

    #[inline(always)]
    pub fn mobility(&self, pose: &Pose<D>) -> Mobility<D> {
        let mut angular = self.inverse;
        if !self.isotropic {
            let turn = rotation_matrix(pose);
            angular = turn * angular * turn.transpose();
        }
        if self.free.angular != Vector::splat(1.0) {
            angular = without_locked_axes(angular, D::lift_angular(self.free.angular));
        }
        Mobility { linear: self.free.linear * if self.mass > 0.0 { 1.0 / self.mass } else { 0.0 }, angular }
    }

    /// `twist` without its parts along locked axes.
    #[inline(always)]
    pub fn allowed(&self, twist: Twist<D>) -> Twist<D> {
        Twist { linear: twist.linear * self.free.linear, angular: twist.angular * self.free.angular }
    }
}

/// Each lock takes up whatever torque would turn the body about its axis.
fn without_locked_axes(mut inverse: DMat3, free: DVec3) -> DMat3 {
    for axis in (0..3).filter(|&axis| free[axis] == 0.0) {
        let column = inverse.col(axis);
        if column[axis] > 0.0 {
            inverse -= DMat3::from_cols(column * column.x, column * column.y, column * column.z) / column[axis];
        }
    }
    let mask = DMat3::from_diagonal(free);
    mask * inverse * mask
}

/// What slows a body down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Drag {
    pub linear: f64,
    pub angular: f64,
    pub ground: f64,
}

/// A body's velocities over some time: on average, and at the end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Coast<D: Dim> {
    pub mean: Twist<D>,
    pub end: Twist<D>,
}

impl<D: Dim> Body<D> {
    #[inline(always)]
    pub(crate) fn acceleration(&self, gravity: D::Vector) -> Twist<D> {
        if gravity == Vector::ZERO {
            return self.applied_acceleration;
        }
        self.applied_acceleration + Twist::straight(gravity * self.inertia.free.linear * self.gravity_scale)
    }

    pub(crate) fn set_velocity(&mut self, velocity: Twist<D>) {
        if self.character().is_some_and(|own| own.stance.momentum == velocity.linear) {
            return;
        }
        self.velocity = if self.is_mover() { self.inertia.allowed(velocity) } else { velocity };
        self.actual_velocity = None;
        if let Some(character) = &mut self.character {
            character.knock(velocity.linear);
        }
    }

    /// Notes how a step went, just before the guard moves the body.
    #[inline(always)]
    pub(crate) fn conclude_step(&mut self, context: &StepContext<D>, velocity: Twist<D>, moved: Twist<D>) {
        if context.substep == 0 && self.character().is_none_or(|own| own.stance.moved.is_none()) {
            self.previous = *self.pose;
        }
        if velocity.linear.is_finite() && velocity.angular.is_finite() {
            self.velocity = velocity;
        }
        if context.ends_tick() {
            self.applied_acceleration = Twist::ZERO;
        }
        self.memory.moved = moved;
        self.memory.edited = false;
        self.memory.crowded = false;
        self.memory.loaded = false;
    }

    /// How the body goes on from `velocity` for `seconds`, under `acceleration` and its own drag.
    #[inline(always)]
    pub(crate) fn coast(
        &self,
        velocity: Twist<D>,
        acceleration: Twist<D>,
        seconds: f64,
        gravity: D::Vector,
        tolerances: Tolerances,
    ) -> Coast<D> {
        let gain = acceleration * seconds;
        let free = Coast { mean: velocity + gain * 0.5, end: velocity + gain };
        if self.drag == Drag::default() {
            return free;
        }
        let damp = |twist: Twist<D>, seconds: f64| Twist::<D> {
            linear: twist.linear / (1.0 + self.drag.linear * seconds),
            angular: twist.angular / (1.0 + self.drag.angular * seconds),
        };
        let mean = damp(free.mean, 0.5 * seconds);
        let end = damp(free.end, seconds);
        let loss = self.drag.ground * tolerances.gravity() * seconds;
        // In space the ground lies across gravity; in the plane it is the plane itself.
        let up = if D::N == 2 { Vector::ZERO } else { gravity.unit().unwrap_or(Vector::axis(1)) };
        let (linear_mean, linear_end) = brake(mean.linear.across(up), end.linear.across(up), loss);
        let (angular_mean, angular_end) = brake(mean.angular, end.angular, loss / self.form.extent);
        Coast {
            mean: Twist { linear: linear_mean + up * mean.linear.dot(up), angular: angular_mean },
            end: Twist { linear: linear_end + up * end.linear.dot(up), angular: angular_end },
        }
    }
}

/// Takes `loss` of speed evenly over the time, and stops dead if that is all there is.
fn brake<V: Vector>(mean: V, end: V, loss: f64) -> (V, V) {
    let speed = end.length();
    if loss == 0.0 {
        (mean, end)
    } else if speed > loss {
        (mean - end * (0.5 * loss / speed), end * (1.0 - loss / speed))
    } else {
        // A force too weak to overcome the friction moves nothing.
        let start = mean * 2.0 - end;
        (start * f64::min(0.5 * start.length() / loss, 0.5), V::ZERO)
    }
}
