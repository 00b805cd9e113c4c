//! The blow of a cue.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};

use crate::ball::Ball;
use crate::error::{Error, check_range};
use crate::impact::Twist;
use crate::physics::Physics;

/// Radii from the centre beyond which a chalked tip slips off the ball.
const MISCUE_OFFSET: f64 = 0.6;

/// A blow of the cue, for [`Simulator::strike`](crate::Simulator::strike).
///
/// The tip grips, so the impulse runs along the cue and the ball leaves exactly along the line of aim. The slate
/// takes up the downward part: a raised cue makes the ball swerve, but not jump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strike {
    speed: f64,
    direction: DVec2,
    offset: DVec2,
    elevation: f64,
    cue_mass: f64,
    tip_restitution: f64,
}

impl Strike {
    /// A level blow through the ball's centre. `speed` is the cue's, up to 100 m/s; a pool ball leaves about a third
    /// faster. `direction` may have any length.
    pub fn new(speed: f64, direction: DVec2) -> Self {
        Self { speed, direction, offset: DVec2::ZERO, elevation: 0.0, cue_mass: 0.54, tip_restitution: 0.75 }
    }

    /// Where the tip meets the ball, in radii from its centre as seen along the cue: at most 0.6 in all. Positive
    /// `side` is to the right. Positive `height` gives follow, with natural roll at 0.4, and negative gives draw.
    #[must_use]
    pub fn with_offset(self, side: f64, height: f64) -> Self {
        Self { offset: DVec2::new(side, height), ..self }
    }

    /// Raises the butt by this many radians, up to a right angle. With side, the ball then curves to that side.
    #[must_use]
    pub fn with_elevation(self, elevation: f64) -> Self {
        Self { elevation, ..self }
    }

    /// The cue's mass in kilograms. The default is 0.54.
    #[must_use]
    pub fn with_cue_mass(self, cue_mass: f64) -> Self {
        Self { cue_mass, ..self }
    }

    /// The restitution between the tip and the ball. The default is 0.75.
    #[must_use]
    pub fn with_tip_restitution(self, tip_restitution: f64) -> Self {
        Self { tip_restitution, ..self }
    }

    pub(crate) fn apply(&self, ball: Ball, physics: &Physics) -> Result<Ball, Error> {
        check_range("speed", self.speed, 0.0, 100.0)?;
        check_range("the tip's offset in radii", self.offset.length(), 0.0, MISCUE_OFFSET)?;
        check_range("elevation in radians", self.elevation, 0.0, FRAC_PI_2)?;
        check_range("cue_mass", self.cue_mass, 1e-6, 1e6)?;
        check_range("tip_restitution", self.tip_restitution, 0.0, 1.0)?;
        let aim = self.direction.try_normalize().ok_or(Error::NoDirection)?;
        if ball.potted {
            return Err(Error::NoBallToStrike);
        }
        let (sine, cosine) = libm::sincos(self.elevation);
        let (along, right) = ((aim * cosine).extend(-sine), -aim.perp().extend(0.0));
        let off_centre = self.offset.length_squared();
        let arm = right * self.offset.x + right.cross(along) * self.offset.y - along * (1.0 - off_centre).sqrt();
        // The impulse per unit of the ball's mass that parts the tip and the surface under it with the restitution.
        let impulse =
            (1.0 + self.tip_restitution) * self.speed / (1.0 + physics.mass / self.cue_mass + 2.5 * off_centre);
        let twist = Twist::from_impulse(along * impulse, arm, physics);
        let spin = if physics.has_spin() { twist.spin } else { DVec3::ZERO };
        Ok(ball.with_velocity(twist.velocity).with_spin(spin))
    }
}
