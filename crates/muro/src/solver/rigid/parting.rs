//! The second solve, which parts overlaps and closes joints by a motion that leaves no velocity behind.

use muro_geometry::Dim;

use super::Phases;
use super::pattern::Pattern;
use super::rows::Scales;
use crate::base::tolerance::{FASTEST_PARTING, LEAST_CLOSING, PARTING_STIFFNESS, TINY, WALL_OVER_JOINT};
use crate::solver::assembly::{Assembly, BondLaw};

impl<const K: usize> Phases<K> {
    /// Adds the motion that parts overlaps and closes joints. They give way here, since there may be no room for that.
    pub(super) fn part_overlaps<D: Dim>(&mut self, pattern: &Pattern, scales: Scales, assembly: &mut Assembly<D>) {
        let first_bond = self.readings.len() - assembly.bonds.len();
        for (reading, bond) in self.readings[first_bond..].iter_mut().zip(&assembly.bonds) {
            reading.slack *= f64::from(bond.law == BondLaw::Push);
        }
        let mut fastest = self.solve_parting(pattern, scales, first_bond);
        if fastest > 0.0 && self.give_up_closing(first_bond, fastest) {
            fastest = self.solve_parting(pattern, scales, first_bond);
        }
        if fastest == 0.0 {
            return;
        }
        let speeds = assembly.bodies.iter().zip(self.changes::<D>(pattern)).map(|(body, own)| body.surface_speed(own));
        // In a narrow wedge, a small push outward would become a leap along it.
        let share = f64::min(FASTEST_PARTING * fastest / speeds.fold(TINY, f64::max), 1.0);
        for (body, change) in assembly.bodies.iter_mut().zip(self.changes::<D>(pattern)) {
            body.parting = change * share;
            body.course.mean = body.course.mean + body.parting;
        }
    }

    /// Returns the greatest speed that is asked for. If that is zero, nothing has been solved.
    fn solve_parting(&mut self, pattern: &Pattern, scales: Scales, first_bond: usize) -> f64 {
        let mut fastest: f64 = 0.0;
        for (gauge, reading) in self.newton.gauges.iter_mut().zip(&self.readings) {
            gauge.offset = reading.slack - reading.parting;
            fastest = fastest.max(-gauge.offset).max(-reading.parting);
        }
        if fastest > 0.0 {
            let has_joints = first_bond < self.readings.len();
            self.newton.soften(|site, holds| {
                let resists_joints = has_joints && site.has_wall() && (site.gauge as usize) < first_bond;
                let hardness = if resists_joints { WALL_OVER_JOINT } else { 1.0 };
                1.0 / (scales.mass * PARTING_STIFFNESS[usize::from(holds)] * hardness)
            });
            self.newton.solve(pattern, Scales { speed: fastest, ..scales });
        }
        fastest
    }

    /// If the joints have hardly closed for all their pulling, those that bear it are left open, and this returns true. Their pull
    /// would only buckle the bodies between them.
    fn give_up_closing(&mut self, first_bond: usize, fastest: f64) -> bool {
        let bonds = || self.newton.gauges[first_bond..].iter().zip(&self.readings[first_bond..]);
        let wanted: f64 = bonds().map(|(_, reading)| reading.parting * reading.parting).sum();
        let done: f64 = bonds().map(|(gauge, reading)| reading.parting * (gauge.speed - gauge.offset)).sum();
        if done >= LEAST_CLOSING * wanted {
            return false;
        }
        for (gauge, reading) in self.newton.gauges[first_bond..].iter().zip(&mut self.readings[first_bond..]) {
            if gauge.impulse != 0.0 && gauge.speed.abs() > LEAST_CLOSING * LEAST_CLOSING * fastest {
                reading.parting = 0.0;
            }
        }
        true
    }
}
