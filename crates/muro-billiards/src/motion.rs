//! One ball on the cloth, in closed form, from one event to the next.

use glam::{DVec2, DVec3};

use crate::ball::{Ball, Phase};
use crate::physics::Physics;
use crate::roots::Parabola;
use crate::tolerance::STILL;

/// A ball's motion while its phase lasts and it hits nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub phase: Phase,
    /// Seconds since the shot began.
    pub start: f64,
    /// When the phase ends by itself, which may be never.
    pub end: f64,
    /// With its clock at zero at `start`.
    pub path: Parabola,
    pub spin: DVec3,
    /// The rate of change of `spin`. The vertical part acts until that spin is gone.
    pub spin_rate: DVec3,
}

impl Motion {
    /// The motion that follows from a state.
    pub fn new(ball: &Ball, start: f64, physics: &Physics) -> Self {
        let mut motion = Self::still(ball.position, start, Phase::Resting);
        if ball.potted {
            return Self { phase: Phase::Potted, ..motion };
        }
        let radius = physics.radius;
        if physics.has_spin() && ball.spin.z.abs() * radius > STILL {
            let decay = 2.5 * physics.spinning_friction * physics.gravity / radius;
            motion.spin.z = ball.spin.z;
            motion.spin_rate.z = -decay.copysign(ball.spin.z);
            motion.phase = Phase::Spinning;
            motion.end = start + motion.side_duration();
        }
        let slip = ball.velocity + ball.spin.truncate().perp() * radius;
        if physics.has_spin() && slip.length_squared() > STILL * STILL {
            motion.slide(ball, slip, physics);
        } else if ball.velocity.length_squared() > STILL * STILL {
            motion.roll(ball.velocity, physics);
        }
        motion
    }

    pub fn still(position: DVec2, start: f64, phase: Phase) -> Self {
        let path = Parabola { position, velocity: DVec2::ZERO, acceleration: DVec2::ZERO };
        Self { phase, start, end: f64::INFINITY, path, spin: DVec3::ZERO, spin_rate: DVec3::ZERO }
    }

    /// Friction opposes the slip, whose direction stays fixed while it shrinks 7/2 times as fast as the velocity changes.
    fn slide(&mut self, ball: &Ball, slip: DVec2, physics: &Physics) {
        let (speed, friction) = (slip.length(), physics.sliding_friction * physics.gravity);
        self.phase = Phase::Sliding;
        self.end = self.start + speed / (3.5 * friction).abs();
        self.path.velocity = ball.velocity;
        self.path.acceleration = slip * (-friction / speed);
        self.spin = ball.spin.truncate().extend(self.spin.z);
        self.spin_rate = (self.path.acceleration.perp() * (-2.5 / physics.radius)).extend(self.spin_rate.z);
    }

    fn roll(&mut self, velocity: DVec2, physics: &Physics) {
        let (speed, friction) = (velocity.length(), physics.rolling_friction * physics.gravity);
        self.phase = Phase::Rolling;
        self.end = self.start + speed / friction.abs();
        self.path.velocity = velocity;
        self.path.acceleration = velocity * (-friction / speed);
        self.spin = (velocity.perp() / physics.radius).extend(self.spin.z);
        self.spin_rate = (self.path.acceleration.perp() / physics.radius).extend(self.spin_rate.z);
    }

    /// The motion after this phase ends. What the phase wore away is set to exactly zero, so no ball rolls back.
    pub fn next(&self, physics: &Physics) -> Self {
        let ball = self.ball_at(self.end);
        let ball = match self.phase {
            Phase::Sliding => ball.rolling(physics.radius),
            Phase::Rolling => Ball::at(ball.position).with_spin(DVec3::Z * ball.spin.z),
            _ => Ball::at(ball.position),
        };
        Self::new(&ball, self.end, physics)
    }

    pub fn is_travelling(&self) -> bool {
        matches!(self.phase, Phase::Sliding | Phase::Rolling)
    }

    /// Seconds from `start` until the spin about the vertical is gone.
    pub fn side_duration(&self) -> f64 {
        if self.spin.z == 0.0 { 0.0 } else { (self.spin.z / self.spin_rate.z).abs() }
    }

    /// The spin some seconds after `start`.
    pub fn spin_after(&self, elapsed: f64) -> DVec3 {
        let spin = self.spin + self.spin_rate * elapsed;
        if spin.z * self.spin.z > 0.0 { spin } else { spin.with_z(0.0) }
    }

    /// The path with its clock at zero at `time`.
    pub fn path_from(&self, time: f64) -> Parabola {
        self.path.advanced(time - self.start)
    }

    pub fn position_at(&self, time: f64) -> DVec2 {
        self.path.position_at(time - self.start)
    }

    /// The state at a time, without its orientation.
    pub fn ball_at(&self, time: f64) -> Ball {
        let path = self.path_from(time);
        let ball = Ball::at(path.position).with_velocity(path.velocity).with_spin(self.spin_after(time - self.start));
        Ball { potted: self.phase == Phase::Potted, ..ball }
    }
}
