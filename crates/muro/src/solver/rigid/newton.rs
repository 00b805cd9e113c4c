//! Finds the change of velocities that has the least kinetic energy and obeys a set of rows.
//!
//! A few bodies are mostly settled by relaxing one row after the other. For more, it guesses that each contact goes on pressing,
//! parting or slipping as it did, which takes one sparse factor and is right for whatever rests or moves steadily. A second guess
//! starts from some passes of relaxing. Otherwise it follows a path through the inside of the contacts'
//! cones, with Mehrotra's predictor and corrector (1992). That takes about ten factors, however many contacts change and
//! whatever the ratio of the masses. Redundant rows do no harm, and rows that contradict one another only grow large
//! impulses. The limits of friction follow the loads a step behind, so friction never lifts a body off its support.
//!
//! Velocities are scaled by the root of the mass, so the energy of a change is half its square.

use super::factor::{SparseMatrix, add_multiple, add_outer, inner};
use super::pattern::Pattern;
use super::rows::{Gauge, Group, Iterate, Law, Scales};
use crate::base::slice;
use crate::base::tolerance::{
    ALWAYS_RIGID, CONDITION, FIRST_BLUR, GUESS_BLUR, GUESS_PASSES, GUESS_STEPS, LEAST_BLUR, LEAST_SHRINK,
    MOST_FIRST_LOAD, MOST_ITERATIONS, MOST_LEEWAY, PRECISION, RELAXED_GUESSES, RELAXED_PRECISION, ROUGH_PASSES,
    SMALL_PASSES, STIFFEST, TINY, TO_THE_EDGE,
};
use muro_geometry::Vector;

#[derive(Debug, Default)]
pub(super) struct Newton<const K: usize> {
    pub gauges: Vec<Gauge<K>>,
    /// The scaled change of each body's velocity, by place. The last is zero, and stands for walls.
    pub changes: Vec<[f64; K]>,
    /// By place.
    pub inverse_masses: Vec<f64>,
    groups: Vec<Group>,
    direction: Vec<[f64; K]>,
    matrix: SparseMatrix<K>,
    /// The changes and the impulses that a guess began with.
    first_changes: Vec<[f64; K]>,
    first_impulses: Vec<f64>,
}

impl<const K: usize> Newton<K> {
    pub fn begin(&mut self, bodies: usize) {
        self.gauges.clear();
        self.groups.clear();
        self.changes.clear();
        self.changes.resize(bodies + 1, [0.0; K]);
        self.inverse_masses.resize(bodies, 0.0);
    }

    /// Puts the gauges from `first` on under a law. Their sides belong to `places`, in that order.
    #[inline]
    pub fn add_group(&mut self, law: Law, first: usize, mut places: [u32; 2], pattern: &Pattern) {
        let gauges = &mut self.gauges[first..];
        if places[0] > places[1] {
            places.reverse();
            gauges.iter_mut().for_each(|gauge| gauge.sides.reverse());
        }
        let yields = |gauge: &Gauge<K>| gauge.sides.iter().map(|side| inner(side, side)).sum::<f64>();
        let yields = gauges.iter().map(yields).fold(0.0, f64::max);
        let has_loads = match &law {
            Law::Push { .. } | Law::Bounded { .. } | Law::Hold { .. } => true,
            Law::Friction { loads, .. } => self.groups.last().is_some_and(|last| last.gauges.start >= loads.start),
        };
        // Locked axes can leave it nothing to move.
        if yields == 0.0 || !has_loads {
            return gauges.iter_mut().for_each(|gauge| gauge.impulse = 0.0);
        }
        let has_wall = places[1] as usize == self.inverse_masses.len();
        let block = if has_wall { u32::MAX } else { pattern.block(places[0], places[1]) };
        let gauges = first as u32..self.gauges.len() as u32;
        self.groups.push(Group {
            law,
            gauges,
            places,
            block,
            mass: 1.0 / yields,
            yielding: yields,
            iterate: Iterate::default(),
        });
    }

    /// Starts again from rest, without friction, and with the softness that is asked for a row, given whether it must hold.
    pub fn soften(&mut self, softness: impl Fn(&Group, bool) -> f64) {
        self.changes.fill([0.0; K]);
        self.gauges.iter_mut().for_each(|gauge| gauge.impulse = 0.0);
        self.groups.retain(|group| matches!(group.law, Law::Push { .. } | Law::Hold { is_spring: false, .. }));
        for group in &mut self.groups {
            let wanted = softness(group, group.holds() || self.gauges[group.gauges.start as usize].offset >= 0.0);
            if let Law::Push { softness } | Law::Hold { softness, .. } = &mut group.law {
                *softness = wanted;
            }
        }
    }

    /// Solves for the changes and the impulses, starting from those that it has.
    pub fn solve(&mut self, pattern: &Pattern, mut scales: Scales) {
        self.measure_speeds();
        for group in &self.groups {
            let speed = self.gauges[group.gauges.start as usize].speed;
            scales.speed = scales.speed.max(match group.law {
                Law::Push { .. } => -speed,
                Law::Hold { softness, .. } => speed.abs() / (1.0 + softness * group.mass),
                Law::Bounded { limit } => speed.abs().min(limit / group.mass),
                Law::Friction { .. } => 0.0,
            });
        }
        scales.most_load = scales.most_load.max(PRECISION * scales.mass * scales.speed);
        // Bodies that are wedged can press on each other with any force. That must not build up from step to step.
        let greatest = self.gauges.iter().fold(TINY, |most, gauge| gauge.impulse.abs().max(most));
        let kept = f64::min(MOST_FIRST_LOAD * scales.mass * scales.speed / greatest, 1.0);
        self.gauges.iter_mut().for_each(|gauge| gauge.impulse *= kept);
        self.search(pattern, &scales);
        self.groups.iter().for_each(|group| group.finish(&mut self.gauges, &scales));
    }

    /// Tries the methods in the order of their cost.
    fn search(&mut self, pattern: &Pattern, scales: &Scales) {
        let exact = PRECISION * scales.speed;
        let settled = RELAXED_PRECISION * exact;
        if scales.is_rough {
            self.relax(scales, ROUGH_PASSES, settled);
            return;
        }
        let is_small = self.inverse_masses.len() <= ALWAYS_RIGID && !self.groups.iter().any(Group::holds);
        let tolerance = exact.max(scales.leeway.min(MOST_LEEWAY * scales.speed));
        let is_found = (is_small && self.relax(scales, SMALL_PASSES, settled))
            || self.try_guess(pattern, scales, tolerance)
            || (0..RELAXED_GUESSES)
                .any(|_| self.relax(scales, GUESS_PASSES, settled) || self.try_guess(pattern, scales, tolerance));
        if !is_found {
            let blur = FIRST_BLUR * self.error(scales).min(scales.speed);
            self.start(scales, scales.mass, blur.max(LEAST_BLUR * scales.speed));
            _ = (0..MOST_ITERATIONS).any(|_| self.follow_path(pattern, scales) <= tolerance);
        }
    }

    /// Relaxes each group in turn, up to `passes` times. True once no pass changes any by the speed `tolerance`.
    fn relax(&mut self, scales: &Scales, passes: u32, tolerance: f64) -> bool {
        self.changes.fill([0.0; K]);
        for group in &self.groups {
            slice(&self.gauges, &group.gauges)
                .iter()
                .for_each(|gauge| gauge.push(group.places, &mut self.changes, gauge.impulse));
        }
        let is_settled = (0..passes).any(|_| {
            let mut most = 0.0;
            for group in &self.groups {
                most = Vector::max(group.relax(&mut self.gauges, scales, &mut self.changes), most);
            }
            most <= tolerance
        });
        self.measure_speeds();
        is_settled
    }

    /// Whole steps of Newton's method from the very edge of the cones, while they make headway. Unless they end within the speed
    /// `tolerance` of the solution, they are taken back.
    fn try_guess(&mut self, pattern: &Pattern, scales: &Scales, tolerance: f64) -> bool {
        self.first_changes.clone_from(&self.changes);
        self.first_impulses.clear();
        self.first_impulses.extend(self.gauges.iter().map(|gauge| gauge.impulse));
        let mut last = f64::INFINITY;
        for _ in 0..GUESS_STEPS[usize::from(K > 3)] {
            self.start(scales, 0.0, GUESS_BLUR * scales.speed);
            self.factor(pattern, scales);
            self.aim(pattern, scales, 0.0, 0.0);
            self.advance(1.0);
            let error = self.error(scales);
            if error <= tolerance {
                return true;
            }
            if error > last {
                break;
            }
            last = error;
        }
        self.changes.clone_from(&self.first_changes);
        self.gauges.iter_mut().zip(&self.first_impulses).for_each(|(gauge, &impulse)| gauge.impulse = impulse);
        self.measure_speeds();
        false
    }

    fn measure_speeds(&mut self) {
        for group in &self.groups {
            for gauge in group.own(&mut self.gauges) {
                gauge.speed = gauge.offset + gauge.measure(group.places, &self.changes);
            }
        }
    }

    /// The greatest speed by which a row is off its law.
    fn error(&self, scales: &Scales) -> f64 {
        self.groups.iter().fold(0.0, |worst, group| worst.max(group.error(&self.gauges, scales)))
    }

    fn start(&mut self, scales: &Scales, extra_mass: f64, blur: f64) {
        self.groups.iter_mut().for_each(|group| group.start(&mut self.gauges, scales, extra_mass, blur));
    }

    /// A step that stays inside the cones. Returns the speed by which it is off the solution then.
    fn follow_path(&mut self, pattern: &Pattern, scales: &Scales) -> f64 {
        self.factor(pattern, scales);
        let lead = self.aim(pattern, scales, 0.0, 0.0).min(1.0);
        let [now, then] = [0.0, lead].map(|step| self.groups.iter().map(|group| group.product(step)).sum::<f64>());
        let shrink = (then / now.max(TINY)).clamp(0.0, 1.0);
        let target = (shrink * shrink).max(LEAST_SHRINK) * now
            / self.groups.iter().filter(|group| !group.holds()).count().max(1) as f64;
        let step = f64::min(TO_THE_EDGE * self.aim(pattern, scales, target, lead), 1.0);
        self.groups.iter_mut().for_each(|group| group.advance(step));
        self.advance(step);
        let squares = self.direction.iter().zip(&self.inverse_masses).map(|(own, inverse)| inner(own, own) * inverse);
        self.error(scales).max((1.0 - step) * squares.fold(0.0, f64::max).sqrt())
    }

    fn factor(&mut self, pattern: &Pattern, scales: &Scales) {
        let matrix = &mut self.matrix;
        matrix.set_identity(self.inverse_masses.len(), pattern);
        for group in &mut self.groups {
            group.stiffen(1.0 / f64::min(STIFFEST * scales.mass, CONDITION * group.mass));
            let gauges = slice(&self.gauges, &group.gauges);
            let stiffness = &group.iterate.stiffness;
            let mut add = |[first, second]: &[[f64; K]; 2], weight: f64| {
                add_outer(&mut matrix.diagonal[group.places[0] as usize], first, first, weight);
                if let Some(block) = matrix.blocks.get_mut(group.block as usize) {
                    add_outer(block, first, second, weight);
                    add_outer(&mut matrix.diagonal[group.places[1] as usize], second, second, weight);
                }
            };
            gauges.iter().for_each(|gauge| add(&gauge.sides, stiffness.across));
            if stiffness.along != 0.0 {
                let mut along = [[0.0; K]; 2];
                for (gauge, part) in gauges.iter().zip(stiffness.way) {
                    (0..2).for_each(|side| add_multiple(&mut along[side], &gauge.sides[side], part));
                }
                add(&along, stiffness.along);
            }
        }
        matrix.factor(pattern);
    }

    /// Finds the step of Newton's method, as [`Group::aim`] describes. Returns how much of it stays inside the cones.
    fn aim(&mut self, pattern: &Pattern, scales: &Scales, target: f64, lead: f64) -> f64 {
        self.direction.clear();
        self.direction.extend(self.changes.iter().map(|change| change.map(|part| -part)));
        for group in &mut self.groups {
            let added = group.aim(&self.gauges, scales, target, lead);
            for (gauge, added) in slice(&self.gauges, &group.gauges).iter().zip(added) {
                add_multiple(&mut self.direction[group.places[0] as usize], &gauge.sides[0], gauge.impulse + added);
                add_multiple(&mut self.direction[group.places[1] as usize], &gauge.sides[1], gauge.impulse + added);
            }
        }
        self.matrix.solve(pattern, &mut self.direction);
        let mut haste = TINY;
        for group in &mut self.groups {
            haste = Vector::max(group.follow(&mut self.gauges, &self.direction), haste);
        }
        1.0 / haste
    }

    fn advance(&mut self, step: f64) {
        self.changes.iter_mut().zip(&self.direction).for_each(|(change, way)| add_multiple(change, way, step));
        for gauge in &mut self.gauges {
            gauge.impulse += step * std::mem::take(&mut gauge.impulse_change);
            gauge.speed += step * std::mem::take(&mut gauge.speed_change);
        }
    }
}
