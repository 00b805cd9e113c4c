//! A chain under the usual joint solver: sequential impulses on soft constraints, with warm starting and substeps.
//!
//! Each substep applies the last one's impulses, solves every hinge once, moves the bodies, and solves every hinge once
//! more to take out the speed that closing the gaps has added. A hinge sees only its own two bodies, so its stiffness
//! goes by the mass of a link and not by the load that hangs below.

use std::f64::consts::TAU;

use muro::glam::{DMat2, DVec2};

use crate::sketch::direction;

/// The hinges' frequency as a share of the substeps' rate, so more substeps make them stiffer.
const FREQUENCY_SHARE: f64 = 0.25;
const DAMPING_RATIO: f64 = 2.0;

/// A rigid body that lies along its own x axis, with a hinge at each end.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub centre: DVec2,
    pub angle: f64,
    /// The acceleration that is given to it from outside.
    pub acceleration: DVec2,
    /// Where its centre was before the last tick.
    pub previous: DVec2,
    half_length: f64,
    inverse_mass: f64,
    inverse_inertia: f64,
    velocity: DVec2,
    angular_velocity: f64,
}

impl Link {
    pub fn new(centre: DVec2, angle: f64, length: f64, mass: f64, inertia: f64) -> Self {
        Self {
            angle,
            half_length: length / 2.0,
            inverse_mass: 1.0 / mass,
            inverse_inertia: 1.0 / inertia,
            ..Self::fixed(centre)
        }
    }

    /// A point that nothing moves.
    pub fn fixed(centre: DVec2) -> Self {
        Self { centre, previous: centre, ..Self::default() }
    }

    /// From its centre to its far end.
    pub fn arm(&self) -> DVec2 {
        direction(self.angle) * self.half_length
    }

    fn velocity_at(&self, arm: DVec2) -> DVec2 {
        self.velocity + arm.perp() * self.angular_velocity
    }

    /// The change of velocity at the end of an arm for each unit of impulse there.
    fn mobility_at(&self, arm: DVec2) -> DMat2 {
        let across = arm.perp();
        DMat2::IDENTITY * self.inverse_mass
            + DMat2::from_cols(across * across.x, across * across.y) * self.inverse_inertia
    }

    fn apply_impulse(&mut self, impulse: DVec2, arm: DVec2) {
        self.velocity += impulse * self.inverse_mass;
        self.angular_velocity += arm.perp_dot(impulse) * self.inverse_inertia;
    }
}

/// A damped spring, as the three factors of an implicit step.
#[derive(Clone, Copy)]
struct Softness {
    /// The speed at which a gap is closed, for each unit of gap.
    bias_rate: f64,
    mass_scale: f64,
    impulse_scale: f64,
}

impl Softness {
    /// Stops all relative motion, and leaves gaps as they are.
    const RIGID: Self = Self { bias_rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    fn for_substep(seconds: f64) -> Self {
        let phase = TAU * FREQUENCY_SHARE;
        let damping = 2.0 * DAMPING_RATIO + phase;
        let impulse_scale = 1.0 / (1.0 + phase * damping);
        Self { bias_rate: phase / damping / seconds, mass_scale: 1.0 - impulse_scale, impulse_scale }
    }
}

/// Links of which each is hinged to the far end of the one before.
#[derive(Clone)]
pub struct Chain {
    pub links: Vec<Link>,
    /// What each hinge gives in a substep.
    impulses: Vec<DVec2>,
}

impl Chain {
    pub fn new(links: Vec<Link>) -> Self {
        Self { impulses: vec![DVec2::ZERO; links.len() - 1], links }
    }

    pub fn step(&mut self, seconds: f64, substeps: u32) {
        let seconds = seconds / f64::from(substeps);
        self.links.iter_mut().for_each(|link| link.previous = link.centre);
        for _ in 0..substeps {
            self.links.iter_mut().for_each(|link| link.velocity += link.acceleration * seconds);
            self.warm_start();
            self.solve(Softness::for_substep(seconds));
            for link in &mut self.links {
                link.centre += link.velocity * seconds;
                link.angle += link.angular_velocity * seconds;
            }
            self.solve(Softness::RIGID);
        }
    }

    fn warm_start(&mut self) {
        for hinge in 0..self.impulses.len() {
            self.apply_impulse(hinge, self.impulses[hinge]);
        }
    }

    fn solve(&mut self, softness: Softness) {
        for hinge in 0..self.impulses.len() {
            let (first, second) = (&self.links[hinge], &self.links[hinge + 1]);
            let (first_arm, second_arm) = (first.arm(), -second.arm());
            let gap = second.centre + second_arm - first.centre - first_arm;
            let parting = second.velocity_at(second_arm) - first.velocity_at(first_arm);
            let mass = (first.mobility_at(first_arm) + second.mobility_at(second_arm)).inverse();
            let impulse = -(mass * (parting + gap * softness.bias_rate)) * softness.mass_scale
                - self.impulses[hinge] * softness.impulse_scale;
            self.impulses[hinge] += impulse;
            self.apply_impulse(hinge, impulse);
        }
    }

    fn apply_impulse(&mut self, hinge: usize, impulse: DVec2) {
        for (link, sign) in self.links[hinge..].iter_mut().zip([-1.0, 1.0]) {
            link.apply_impulse(impulse * sign, link.arm() * -sign);
        }
    }
}
