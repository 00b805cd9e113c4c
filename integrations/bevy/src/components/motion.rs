//! Velocities, forces and gravity.

use crate::{Convert, Dim};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use muro::BodyId;

/// A body's velocity, to read and to write. Every [`RigidBody`](crate::RigidBody) has one.
///
/// A character's reads as its whole velocity. An axis that is written is a knock, on top of its walk.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, type_path = false)]
pub struct LinearVelocity<D: Dim>(pub D::Vec);

/// A body's angular velocity in radians a second, to read and to write. Every [`RigidBody`](crate::RigidBody) has one.
///
/// A [`Turnable`](crate::Turnable) character's is an order, which outlasts a wall that stops it. No other character takes one.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, type_path = false)]
pub struct AngularVelocity<D: Dim>(pub D::Spin);

/// Gravity, in the world's units. It starts as the plugin's settings say, unless the game has inserted its own.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Clone, Debug, PartialEq, type_path = false)]
pub struct Gravity<D: Dim>(pub D::Vec);

deref!(LinearVelocity => D::Vec, AngularVelocity => D::Spin, Gravity => D::Vec);

/// The forces and impulses for the next tick, which clears them. Every [`RigidBody`](crate::RigidBody) has one.
///
/// Apply a lasting force in `FixedUpdate`, so that each tick gets it once. Points are in the world's frame.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(opaque, Component, Clone, Debug, Default, type_path = false)]
pub struct Forces<D: Dim>(pub(crate) Vec<Load<D>>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Load<D: Dim> {
    Force(D::Vec),
    ForceAt(D::Vec, D::Vec),
    Torque(D::Spin),
    Impulse(D::Vec),
    ImpulseAt(D::Vec, D::Vec),
    AngularImpulse(D::Spin),
}

impl<D: Dim> Forces<D> {
    /// Pushes at the centre of mass throughout the next tick.
    pub fn apply_force(&mut self, force: D::Vec) {
        self.0.push(Load::Force(force));
    }

    /// Pushes at a point throughout the next tick.
    pub fn apply_force_at_point(&mut self, force: D::Vec, point: D::Vec) {
        self.0.push(Load::ForceAt(force, point));
    }

    /// Turns throughout the next tick.
    pub fn apply_torque(&mut self, torque: D::Spin) {
        self.0.push(Load::Torque(torque));
    }

    /// Changes the momentum, at the centre of mass.
    pub fn apply_linear_impulse(&mut self, impulse: D::Vec) {
        self.0.push(Load::Impulse(impulse));
    }

    /// Changes the momentum, at a point.
    pub fn apply_linear_impulse_at_point(&mut self, impulse: D::Vec, point: D::Vec) {
        self.0.push(Load::ImpulseAt(impulse, point));
    }

    /// Changes the angular momentum.
    pub fn apply_angular_impulse(&mut self, impulse: D::Spin) {
        self.0.push(Load::AngularImpulse(impulse));
    }
}

impl<D: Dim> Load<D> {
    pub fn is_force(&self) -> bool {
        matches!(self, Self::Force(_) | Self::ForceAt(..) | Self::Torque(_))
    }

    pub fn apply(self, world: &mut muro::World<D>, id: BodyId) -> Result<(), muro::Error> {
        match self {
            Self::Force(force) => world.apply_force(id, force.to_engine()),
            Self::ForceAt(force, point) => world.apply_force_at(id, force.to_engine(), point.to_engine()),
            Self::Torque(torque) => world.apply_torque(id, torque.to_engine()),
            Self::Impulse(impulse) => world.apply_impulse(id, impulse.to_engine()),
            Self::ImpulseAt(impulse, point) => world.apply_impulse_at(id, impulse.to_engine(), point.to_engine()),
            Self::AngularImpulse(impulse) => world.apply_angular_impulse(id, impulse.to_engine()),
        }
    }
}
