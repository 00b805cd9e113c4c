//! The constants of the balls, the cloth and the cushions.

use crate::ball::Ball;
use crate::error::{Error, check_range};

/// How a ball moves on the cloth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MotionModel {
    /// A ball slides, rolls and spins in place, so follow, draw, side and swerve all work.
    Spin,
    /// A ball runs straight and slows by `rolling_friction × gravity`. Spin has no effect, impacts have no friction
    /// and every cushion is a mirror. The reported spin is that of rolling, for drawing.
    Simple,
}

/// How a ball leaves a cushion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CushionModel {
    /// The speed into the cushion is reversed and scaled by the restitution. Spin is unchanged.
    Mirror,
    /// After Han (2005): the cushion meets the ball above its centre, with friction, so side changes the angle.
    Han,
}

/// The constants of a game. All balls are alike. Start from a preset and set the fields that differ.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Physics {
    /// Of a ball, in metres: 0.001 to 10.
    pub radius: f64,
    /// Of a ball, in kilograms. It matters only against the cue's.
    pub mass: f64,
    /// In m/s².
    pub gravity: f64,
    /// How a ball moves on the cloth.
    pub motion: MotionModel,
    /// A sliding ball accelerates against its slip by this × gravity.
    pub sliding_friction: f64,
    /// A rolling ball slows by this × gravity.
    pub rolling_friction: f64,
    /// A length in metres: spin about the vertical falls by 5/2 × this × gravity / radius.
    pub spinning_friction: f64,
    /// Between two balls: 0 to 1.
    pub ball_restitution: f64,
    /// Between two balls. It causes throw and passes spin on.
    pub ball_friction: f64,
    /// How a ball leaves a cushion.
    pub cushion: CushionModel,
    /// Between a ball and a cushion: 0 to 1.
    pub cushion_restitution: f64,
    /// Between a ball and a [`CushionModel::Han`] cushion.
    pub cushion_friction: f64,
    /// Of a [`CushionModel::Han`] cushion's nose, in metres: 0.5 to 1.9 radii. `None` is 1.28 radii.
    pub cushion_height: Option<f64>,
}

impl Physics {
    /// 57.15 mm balls on pool cloth.
    pub fn pool() -> Self {
        Self {
            radius: 0.028575,
            mass: 0.170097,
            gravity: 9.81,
            motion: MotionModel::Spin,
            sliding_friction: 0.2,
            rolling_friction: 0.01,
            spinning_friction: 0.0127,
            ball_restitution: 0.95,
            ball_friction: 0.05,
            cushion: CushionModel::Han,
            cushion_restitution: 0.85,
            cushion_friction: 0.2,
            cushion_height: None,
        }
    }

    /// 52.5 mm balls, and otherwise as [`Physics::pool`].
    pub fn snooker() -> Self {
        Self { radius: 0.02625, mass: 0.14, ..Self::pool() }
    }

    /// 61.5 mm balls on faster cloth, with livelier cushions.
    pub fn carom() -> Self {
        Self { radius: 0.03075, mass: 0.21, rolling_friction: 0.007, cushion_restitution: 0.9, ..Self::pool() }
    }

    /// Pool balls under [`MotionModel::Simple`], slowing by about 0.5 m/s².
    pub fn arcade() -> Self {
        Self { motion: MotionModel::Simple, rolling_friction: 0.05, cushion: CushionModel::Mirror, ..Self::pool() }
    }

    /// A ball's kinetic energy in joules. Spin counts unless the model ignores it.
    pub fn energy(&self, ball: &Ball) -> f64 {
        let spin = if self.has_spin() { ball.spin.length_squared() } else { 0.0 };
        0.5 * self.mass * (ball.velocity.length_squared() + self.inertia() * spin)
    }

    pub(crate) fn has_spin(&self) -> bool {
        self.motion == MotionModel::Spin
    }

    /// Whether the cloth can accelerate a ball, and so press it against something.
    pub(crate) fn has_cloth(&self) -> bool {
        self.gravity > 0.0 && (self.rolling_friction > 0.0 || (self.has_spin() && self.sliding_friction > 0.0))
    }

    /// The moment of inertia per unit mass.
    pub(crate) fn inertia(&self) -> f64 {
        0.4 * self.radius * self.radius
    }

    /// The sine of the angle above the horizontal at which a cushion meets a ball.
    pub(crate) fn cushion_sine(&self) -> f64 {
        self.cushion_height.map_or(0.28, |height| height / self.radius - 1.0)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_range("radius", self.radius, 1e-3, 10.0)?;
        check_range("mass", self.mass, 1e-6, 1e6)?;
        check_range("gravity", self.gravity, 0.0, 100.0)?;
        check_range("sliding_friction", self.sliding_friction, 0.0, 10.0)?;
        check_range("rolling_friction", self.rolling_friction, 0.0, 10.0)?;
        check_range("spinning_friction", self.spinning_friction, 0.0, 10.0)?;
        check_range("ball_restitution", self.ball_restitution, 0.0, 1.0)?;
        check_range("ball_friction", self.ball_friction, 0.0, 10.0)?;
        check_range("cushion_restitution", self.cushion_restitution, 0.0, 1.0)?;
        check_range("cushion_friction", self.cushion_friction, 0.0, 10.0)?;
        self.cushion_height
            .map_or(Ok(()), |height| check_range("cushion_height", height, 0.5 * self.radius, 1.9 * self.radius))
    }
}

impl Default for Physics {
    fn default() -> Self {
        Self::pool()
    }
}
