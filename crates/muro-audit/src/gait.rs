//! How a walking probe moves.

use crate::error::{Result, ensure};

/// How a walking probe moves, in the level's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// Its horizontal speed, on the ground and in the air.
    pub speed: f64,
    /// How far a jump lifts it. Zero for none.
    pub jump_height: f64,
    /// The highest step that it climbs without a jump, and how far it snaps down.
    pub step_height: f64,
    /// The steepest ground that it stands on, in radians.
    pub max_slope: f64,
    /// The strength of gravity, which points along −y.
    pub gravity: f64,
}

impl Gait {
    /// A game's human: 5 m/s, jumps of 1 m, steps of 0.3 m and slopes of 45°, on Earth.
    pub fn human(units_per_metre: f64) -> Self {
        Self {
            speed: 5.0 * units_per_metre,
            jump_height: units_per_metre,
            step_height: 0.3 * units_per_metre,
            max_slope: std::f64::consts::FRAC_PI_4,
            gravity: 9.81 * units_per_metre,
        }
    }

    /// The upward speed that reaches the jump's height.
    pub(crate) fn jump_speed(&self) -> f64 {
        (2.0 * self.gravity * self.jump_height).sqrt()
    }

    /// Seconds to fall this far from rest.
    pub(crate) fn fall_time(&self, height: f64) -> f64 {
        (2.0 * height.max(0.0) / self.gravity).sqrt()
    }

    pub(crate) fn check(&self) -> Result<()> {
        ensure((1e-9..1e9).contains(&self.speed), "the speed must be above zero and below 1e9")?;
        ensure((1e-9..1e9).contains(&self.gravity), "gravity must be above zero and below 1e9")?;
        ensure((0.0..1e9).contains(&self.jump_height), "the jump height must be from zero to below 1e9")?;
        ensure(self.fall_time(self.jump_height) <= 30.0, "a jump must end within a minute")
    }
}
