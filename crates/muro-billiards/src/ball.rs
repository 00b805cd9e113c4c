//! A ball's state.

use glam::{DQuat, DVec2, DVec3};

/// The state of one ball at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// Of the centre, in metres.
    pub position: DVec2,
    /// In metres a second.
    pub velocity: DVec2,
    /// Angular velocity in radians a second, with z up.
    pub spin: DVec3,
    /// For drawing. It has no effect on the motion.
    pub orientation: DQuat,
    /// A potted ball takes no part in a shot. It stays in the list so that the others keep their indices.
    pub potted: bool,
}

impl Ball {
    /// A ball at rest.
    pub fn at(position: DVec2) -> Self {
        Self { position, velocity: DVec2::ZERO, spin: DVec3::ZERO, orientation: DQuat::IDENTITY, potted: false }
    }

    /// The same ball with this velocity.
    #[must_use]
    pub fn with_velocity(self, velocity: DVec2) -> Self {
        Self { velocity, ..self }
    }

    /// The same ball with this spin.
    #[must_use]
    pub fn with_spin(self, spin: DVec3) -> Self {
        Self { spin, ..self }
    }

    /// The same ball with the top spin that makes it roll without slipping, given its radius. Side is kept.
    #[must_use]
    pub fn rolling(self, radius: f64) -> Self {
        self.with_spin((self.velocity.perp() / radius).extend(self.spin.z))
    }
}

/// What a ball is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// It slips on the cloth, and its path may curve.
    Sliding,
    /// It rolls in a straight line.
    Rolling,
    /// It turns about the vertical without moving.
    Spinning,
    /// Its velocity and spin are exactly zero.
    Resting,
    /// It is in a pocket.
    Potted,
}
