//! One impact, between two balls or a ball and a cushion. No impact adds energy.

use std::ops::{Add, Mul, Sub};

use glam::{DVec2, DVec3};

use crate::physics::{CushionModel, Physics};
use crate::tolerance::{LEAST_FREE_SEPARATION, LEAST_SEPARATION};

/// A ball's velocity and spin, or a change in them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Twist {
    pub velocity: DVec2,
    pub spin: DVec3,
}

impl Twist {
    /// Twice the kinetic energy per unit mass.
    pub fn norm(&self, physics: &Physics) -> f64 {
        self.velocity.length_squared() + physics.inertia() * self.spin.length_squared()
    }

    fn linear(velocity: DVec2) -> Self {
        Self { velocity, spin: DVec3::ZERO }
    }

    /// The effect of an impulse per unit mass on the surface, in the unit direction `arm` from the centre. The slate
    /// and gravity take up its vertical part.
    pub fn from_impulse(impulse: DVec3, arm: DVec3, physics: &Physics) -> Self {
        Self { velocity: impulse.truncate(), spin: arm.cross(impulse) * (2.5 / physics.radius) }
    }

    fn surface_velocity(&self, arm: DVec3, physics: &Physics) -> DVec3 {
        self.velocity.extend(0.0) + self.spin.cross(arm) * physics.radius
    }
}

impl Add for Twist {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { velocity: self.velocity + other.velocity, spin: self.spin + other.spin }
    }
}

impl Sub for Twist {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { velocity: self.velocity - other.velocity, spin: self.spin - other.spin }
    }
}

impl Mul<f64> for Twist {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { velocity: self.velocity * factor, spin: self.spin * factor }
    }
}

/// Two balls after they meet. `normal` points from the first to the second.
pub(crate) fn ball_impact(before: [Twist; 2], normal: DVec2, physics: &Physics) -> [Twist; 2] {
    let [first, second] = before;
    let closing = (first.velocity - second.velocity).dot(normal).max(0.0);
    let push = 0.5 * (1.0 + physics.ball_restitution) * closing;
    let mut after = [first - Twist::linear(normal * push), second + Twist::linear(normal * push)];
    if physics.has_spin() {
        let arm = normal.extend(0.0);
        let slip = first.surface_velocity(arm, physics) - second.surface_velocity(-arm, physics);
        let grip = friction(slip, arm, 1.0 / 7.0, physics.ball_friction * push);
        after[0] = after[0] + Twist::from_impulse(grip, arm, physics);
        after[1] = after[1] + Twist::from_impulse(-grip, -arm, physics);
    }
    open(before, after, [-normal, normal], closing, physics)
}

/// A ball after it meets a cushion. `normal` points into the cushion.
pub(crate) fn cushion_impact(before: Twist, normal: DVec2, physics: &Physics) -> Twist {
    let closing = before.velocity.dot(normal).max(0.0);
    let push = (1.0 + physics.cushion_restitution) * closing;
    let change = if physics.has_spin() && physics.cushion == CushionModel::Han {
        let sine = physics.cushion_sine();
        let cosine = (1.0 - sine * sine).sqrt();
        let (arm, push) = ((normal * cosine).extend(sine), push * cosine);
        let grip = friction(before.surface_velocity(arm, physics), arm, 2.0 / 7.0, physics.cushion_friction * push);
        Twist::from_impulse(grip - arm * push, arm, physics)
    } else {
        Twist::linear(normal * -push)
    };
    open([before], [before + change], [-normal], closing, physics)[0]
}

/// The Coulomb impulse against the part of `slip` across `arm`. `to_stop` × the slip would end it.
fn friction(slip: DVec3, arm: DVec3, to_stop: f64, limit: f64) -> DVec3 {
    let slip = slip.reject_from_normalized(arm);
    let speed = slip.length();
    if to_stop * speed <= limit { slip * -to_stop } else { slip * (-limit / speed) }
}

/// Makes a contact open at no less than the least separation speed, so that it cannot close again at once.
///
/// The motion splits into a part that opens the contact and the rest, and their energies add. If the faster opening
/// costs more than the impact lost, the rest is scaled down to pay. Balls that cannot pay are slower than the least
/// separation speed, and stop. `away` is the direction in which each ball opens the contact.
fn open<const N: usize>(
    before: [Twist; N],
    after: [Twist; N],
    away: [DVec2; N],
    closing: f64,
    physics: &Physics,
) -> [Twist; N] {
    // Without cloth, slow impacts are just elastic. That keeps momentum and still rules out inelastic collapse.
    let least =
        if physics.has_cloth() { LEAST_SEPARATION } else { closing.clamp(LEAST_FREE_SEPARATION, LEAST_SEPARATION) };
    let separation: f64 = (0..N).map(|ball| after[ball].velocity.dot(away[ball])).sum();
    if separation >= least {
        return after;
    }
    let opening = |ball: usize, speed: f64| Twist::linear(away[ball] * (speed / N as f64));
    let norm = |twists: &[Twist; N]| twists.iter().map(|twist| twist.norm(physics)).sum::<f64>();
    let rest: [Twist; N] = std::array::from_fn(|ball| after[ball] - opening(ball, separation));
    // The margin lets an exactly elastic bounce through, whichever way it rounds.
    let spare = norm(&before) * (1.0 + 8.0 * f64::EPSILON) - least * least / N as f64;
    if spare < 0.0 {
        return [Twist::default(); N];
    }
    let scale = if norm(&rest) > spare { (spare / norm(&rest)).sqrt() } else { 1.0 };
    std::array::from_fn(|ball| rest[ball] * scale + opening(ball, least))
}
