//! How a ball has turned. Only drawing needs it, so it is worked out on demand.

use glam::{DQuat, DVec3};

use crate::motion::Motion;

/// Radians turned in one step of the integration. The error falls with its fourth power.
const STEP_ANGLE: f64 = 0.4;
/// Bounds the work for absurd spins, whose exact orientation nobody can see.
const MAX_STEPS: f64 = 4096.0;

/// The orientation at `time` of a ball that had `orientation` when `motion` began.
pub(crate) fn turned(orientation: DQuat, motion: &Motion, time: f64) -> DQuat {
    let elapsed = time - motion.start;
    let with_side = motion.side_duration().min(elapsed);
    let orientation = integrate(orientation, motion.spin, motion.spin_rate, with_side);
    integrate(orientation, motion.spin_after(with_side), motion.spin_rate.with_z(0.0), elapsed - with_side)
}

/// Turns by a spin that changes at a constant rate. There is no closed form unless its axis is fixed, so this takes
/// steps of the fourth-order Magnus expansion.
fn integrate(mut orientation: DQuat, spin: DVec3, rate: DVec3, duration: f64) -> DQuat {
    let fastest = spin.length().max((spin + rate * duration).length());
    if duration <= 0.0 || fastest == 0.0 {
        return orientation;
    }
    let twist = rate.cross(spin);
    let fixed_axis = twist.length() <= 1e-12 * rate.length() * spin.length();
    let steps = if fixed_axis { 1.0 } else { (fastest * duration / STEP_ANGLE).ceil().clamp(4.0, MAX_STEPS) };
    let step = duration / steps;
    for index in 0..steps as u32 {
        let middle = spin + rate * (step * (f64::from(index) + 0.5));
        orientation = rotation(middle * step + twist * (step * step * step / 12.0)) * orientation;
    }
    orientation.normalize()
}

fn rotation(turn: DVec3) -> DQuat {
    let (sine, cosine) = libm::sincos(0.5 * turn.length());
    let axis = turn.normalize_or_zero() * sine;
    DQuat::from_xyzw(axis.x, axis.y, axis.z, cosine)
}
