//! Finds the change of velocities that has the least kinetic energy and obeys a set of rows.
//!
//! A few bodies are mostly settled by relaxing one row after the other. For more, it guesses that each contact goes on pressing,
//! parting or slipping as it did, which takes one sparse factor and is right for whatever rests or moves steadily. Without joints, a
//! second guess starts from some passes of relaxing. Otherwise it follows a path through the inside of the contacts'
//! cones, with Mehrotra's predictor and corrector (1992). That takes about ten factors, however many contacts change and
//! whatever the ratio of the masses. Redundant rows do no harm, and rows that contradict one another only grow large
//! impulses. The limits of friction follow the loads a step behind, so friction never lifts a body off its support.
//!
//! Velocities are scaled by the root of the mass, so the energy of a change is half its square.

use muro_geometry::Vector;

use super::factor::{SparseMatrix, add_multiple, inner};
use super::gauge::{Gauge, NO_BLOCK, Site};
use super::pattern::Pattern;
use super::rows::{Aim, BoundedRow, Law, Row, Rows, Scales, for_bounded_rows, for_rows};
use crate::base::tolerance::{
    ALWAYS_RIGID, FIRST_BLUR, GUESS_BLUR, GUESS_PASSES, GUESS_STEPS, LEAST_BLUR, LEAST_SHRINK, MOST_FIRST_LOAD,
    MOST_ITERATIONS, MOST_LEEWAY, PRECISION, RELAXED_GUESSES, RELAXED_PRECISION, ROUGH_PASSES, SMALL_PASSES, TINY,
    TO_THE_EDGE,
};

#[derive(Debug, Default)]
pub(super) struct Newton<const K: usize> {
    pub gauges: Vec<Gauge<K>>,
    /// The scaled change of each body's velocity, by place.
    pub changes: Vec<[f64; K]>,
    /// By place.
    pub inverse_masses: Vec<f64>,
    rows: Rows,
    direction: Vec<[f64; K]>,
    matrix: SparseMatrix<K>,
    /// The part of the matrix and of a step's right-hand side that the masses and the holds make. The first is empty until a solve
    /// has needed it.
    held_matrix: SparseMatrix<K>,
    held_sums: Vec<[f64; K]>,
    /// The changes and the impulses that a guess began with.
    first_changes: Vec<[f64; K]>,
    first_impulses: Vec<f64>,
}

impl<const K: usize> Newton<K> {
    pub fn begin(&mut self, bodies: usize) {
        self.gauges.clear();
        self.rows.clear();
        self.held_matrix.diagonal.clear();
        self.changes.clear();
        self.changes.resize(bodies, [0.0; K]);
        self.inverse_masses.resize(bodies, 0.0);
    }

    /// Puts the gauges from `first` on under a law. Their sides belong to `places`, in that order. A wall has the place after the last.
    #[inline(always)]
    pub fn add_row(&mut self, law: Law, first: usize, mut places: [u32; 2], pattern: &Pattern) {
        let gauges = &mut self.gauges[first..];
        if places[0] > places[1] {
            places.reverse();
            gauges.iter_mut().for_each(|gauge| gauge.sides.reverse());
        }
        let yielding = gauges.iter().fold(0.0, |most, gauge| Vector::max(gauge.yielding(), most));
        let has_wall = places[1] as usize == self.inverse_masses.len();
        let block = if has_wall { NO_BLOCK } else { pattern.block(places[0], places[1]) };
        let site = Site { gauge: first as u32, places, block, mass: 1.0 / yielding, yielding };
        // Locked axes can leave it nothing to move.
        if yielding == 0.0 || !self.rows.add(law, site, gauges.len()) {
            gauges.iter_mut().for_each(|gauge| gauge.impulse = 0.0);
        }
    }

    /// Starts again from rest, without friction, and with the softness that is asked for a row, given whether it must hold.
    pub fn soften(&mut self, softness: impl Fn(&Site, bool) -> f64) {
        self.changes.fill([0.0; K]);
        self.gauges.iter_mut().for_each(|gauge| gauge.impulse = 0.0);
        self.held_matrix.diagonal.clear();
        self.rows.soften(|site, is_hold| softness(site, is_hold || self.gauges[site.gauge as usize].offset >= 0.0));
    }

    /// Solves for the changes and the impulses, starting from those that it has.
    pub fn solve(&mut self, pattern: &Pattern, mut scales: Scales) {
        self.measure_speeds();
        for_rows!(row in self.rows => {
            scales.speed = Vector::max(row.stake(self.gauges[row.site().gauge as usize].speed), scales.speed)
        });
        scales.most_load = scales.most_load.max(PRECISION * scales.mass * scales.speed);
        // Bodies that are wedged can press on each other with any force. That must not build up from step to step.
        let greatest = self.gauges.iter().fold(TINY, |most, gauge| Vector::max(gauge.impulse.abs(), most));
        let kept = f64::min(MOST_FIRST_LOAD * scales.mass * scales.speed / greatest, 1.0);
        self.gauges.iter_mut().for_each(|gauge| gauge.impulse *= kept);
        self.search(pattern, &scales);
        for_bounded_rows!(row in self.rows => row.finish(&mut self.gauges, &scales));
    }

    /// Tries the methods in the order of their cost.
    fn search(&mut self, pattern: &Pattern, scales: &Scales) {
        let exact = PRECISION * scales.speed;
        let settled = RELAXED_PRECISION * exact;
        if scales.is_rough {
            self.relax(scales, ROUGH_PASSES, settled);
            return;
        }
        let is_small = self.inverse_masses.len() <= ALWAYS_RIGID && self.rows.holds.is_empty();
        let tolerance = exact.max(scales.leeway.min(MOST_LEEWAY * scales.speed));
        // Relaxing makes little headway along a chain of joints.
        let guesses = if self.rows.holds.is_empty() { RELAXED_GUESSES } else { 0 };
        let is_found = (is_small && self.relax(scales, SMALL_PASSES, settled))
            || self.try_guess(pattern, scales, tolerance)
            || (0..guesses)
                .any(|_| self.relax(scales, GUESS_PASSES, settled) || self.try_guess(pattern, scales, tolerance));
        if !is_found {
            let blur = FIRST_BLUR * self.error(scales).min(scales.speed);
            self.start(scales, scales.mass, blur.max(LEAST_BLUR * scales.speed));
            _ = (0..MOST_ITERATIONS).any(|_| self.follow_path(pattern, scales, tolerance));
        }
    }

    /// Relaxes each row in turn, up to `passes` times. True once no pass changes any by the speed `tolerance`.
    fn relax(&mut self, scales: &Scales, passes: u32, tolerance: f64) -> bool {
        let Self { gauges, changes, rows, .. } = self;
        let (gauges, changes) = (&mut gauges[..], &mut changes[..]);
        changes.fill([0.0; K]);
        for_rows!(row in rows => {
            gauges[row.gauges()].iter().for_each(|gauge| row.site().push(&gauge.sides, changes, gauge.impulse))
        });
        let is_settled = (0..passes).any(|_| {
            let mut most = 0.0;
            for_rows!(row in rows => most = Vector::max(row.relax(gauges, scales, changes), most));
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
        for _ in 0..if K > 3 && self.rows.holds.is_empty() { 1 } else { GUESS_STEPS } {
            self.start(scales, 0.0, GUESS_BLUR * scales.speed);
            self.factor(pattern, scales);
            self.aim(pattern, scales, Aim::default());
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
        let (gauges, changes) = (&mut self.gauges[..], &self.changes[..]);
        for_rows!(row in self.rows => {
            gauges[row.gauges()].iter_mut().for_each(|gauge| gauge.speed = row.site().speed(gauge, changes))
        });
    }

    /// The greatest speed by which a row is off its law.
    fn error(&mut self, scales: &Scales) -> f64 {
        let mut worst = 0.0;
        for_rows!(row in self.rows => worst = Vector::max(row.error(&self.gauges, scales), worst));
        worst
    }

    fn start(&mut self, scales: &Scales, extra_mass: f64, blur: f64) {
        let gauges = &mut self.gauges[..];
        for_bounded_rows!(row in self.rows => row.start(gauges, scales, extra_mass, blur));
    }

    /// A step that stays inside the cones. True if it ends within the speed `tolerance` of the solution.
    fn follow_path(&mut self, pattern: &Pattern, scales: &Scales, tolerance: f64) -> bool {
        self.factor(pattern, scales);
        let lead = self.aim(pattern, scales, Aim::default()).min(1.0);
        let [mut now, mut then] = [0.0; 2];
        for_bounded_rows!(row in self.rows => (now, then) = (now + row.product(0.0), then + row.product(lead)));
        let shrink = (then / now.max(TINY)).clamp(0.0, 1.0);
        let product = (shrink * shrink).max(LEAST_SHRINK) * now / self.rows.bounded_count().max(1) as f64;
        let step = f64::min(TO_THE_EDGE * self.aim(pattern, scales, Aim { product, lead }), 1.0);
        for_bounded_rows!(row in self.rows => row.advance(step));
        self.advance(step);
        let squares = self.direction.iter().zip(&self.inverse_masses).map(|(own, inverse)| inner(own, own) * inverse);
        (1.0 - step) * squares.fold(0.0, f64::max).sqrt() <= tolerance && self.error(scales) <= tolerance
    }

    /// Readies a step: makes and factors its matrix, and sums what the holds add to its right-hand side.
    fn factor(&mut self, pattern: &Pattern, scales: &Scales) {
        let Self { gauges, rows, matrix, held_matrix, held_sums, .. } = self;
        if held_matrix.diagonal.is_empty() {
            matrix.set_identity(self.inverse_masses.len(), pattern);
            rows.holds.iter_mut().for_each(|hold| hold.stiffen(gauges, scales, matrix));
            // With only one sort of row, either there is nothing to save, or one step is enough.
            if !rows.holds.is_empty() && rows.bounded_count() > 0 {
                held_matrix.copy_from(matrix);
            }
        } else {
            matrix.copy_from(held_matrix);
        }
        for_bounded_rows!(row in rows => row.stiffen(gauges, scales, matrix));
        matrix.factor(pattern);
        held_sums.clear();
        held_sums.extend(self.changes.iter().map(|change| change.map(|part| -part)));
        rows.holds.iter().for_each(|hold| hold.aim(gauges, held_sums));
    }

    /// Finds the step of Newton's method. Returns how much of it stays inside the cones.
    fn aim(&mut self, pattern: &Pattern, scales: &Scales, aim: Aim) -> f64 {
        self.direction.clone_from(&self.held_sums);
        let (gauges, direction) = (&mut self.gauges[..], &mut self.direction[..]);
        for_bounded_rows!(row in self.rows => row.aim(gauges, scales, aim, direction));
        self.matrix.solve(pattern, direction);
        let mut haste = TINY;
        for_bounded_rows!(row in self.rows => haste = Vector::max(row.follow(gauges, direction), haste));
        1.0 / haste
    }

    fn advance(&mut self, step: f64) {
        self.rows.holds.iter().for_each(|hold| hold.follow(&mut self.gauges, &self.direction));
        self.changes.iter_mut().zip(&self.direction).for_each(|(change, way)| add_multiple(change, way, step));
        for gauge in &mut self.gauges {
            gauge.impulse += step * std::mem::take(&mut gauge.impulse_change);
            gauge.speed += step * std::mem::take(&mut gauge.speed_change);
        }
    }
}
