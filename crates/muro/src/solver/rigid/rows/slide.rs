//! One gauge whose impulse has a limit either way: friction in 2D or about a normal, and a joint's friction or motor.

use muro_geometry::Vector;

use super::edge::Edge;
use super::{Aim, BoundedRow, Limit, Row, Scales};
use crate::base::tolerance::{CONE_ROUNDING, FRICTION_LENIENCE};
use crate::solver::rigid::factor::SparseMatrix;
use crate::solver::rigid::gauge::{Gauge, Site};

#[derive(Clone, Debug)]
pub(in crate::solver::rigid) struct Slide {
    site: Site,
    limit: Limit,
    /// The lower and the upper. Its speed is the slack of the first less that of the second.
    edges: [Edge; 2],
    /// How its limit changes in a whole step.
    rise: f64,
    /// The impulse that it adds for each unit of speed that it lacks, and the speed that it lacks.
    stiffness: f64,
    lack: f64,
}

impl Slide {
    pub(super) fn new(site: Site, limit: Limit) -> Self {
        Self { site, limit, edges: [Edge::default(); 2], rise: 0.0, stiffness: 0.0, lack: 0.0 }
    }
}

#[inline(always)]
fn within(impulse: f64, limit: f64) -> f64 {
    Vector::min(Vector::max(impulse, -limit), limit)
}

impl Row for Slide {
    #[inline(always)]
    fn site(&self) -> &Site {
        &self.site
    }

    #[inline(always)]
    fn stake(&self, speed: f64) -> f64 {
        self.limit.stake(&self.site, speed)
    }

    #[inline(always)]
    fn error<const K: usize>(&self, all: &[Gauge<K>], scales: &Scales) -> f64 {
        let Gauge { impulse, speed, .. } = all[self.site.gauge as usize];
        let mass = scales.weight(&self.site, impulse.abs());
        (impulse - within(impulse - mass * speed, self.limit.at(all, scales, 0.0))).abs() / (FRICTION_LENIENCE * mass)
    }

    #[inline(always)]
    fn relax<const K: usize>(&self, all: &mut [Gauge<K>], scales: &Scales, changes: &mut [[f64; K]]) -> f64 {
        let limit = self.limit.at(all, scales, 0.0);
        let gauge = &mut all[self.site.gauge as usize];
        let wanted = gauge.impulse - self.site.mass * self.site.speed(gauge, changes);
        self.site.apply(gauge, changes, within(wanted, limit))
    }
}

impl BoundedRow for Slide {
    #[inline(always)]
    fn start<const K: usize>(&mut self, all: &mut [Gauge<K>], scales: &Scales, extra_mass: f64, blur: f64) {
        let limit = self.limit.at(all, scales, 0.0);
        let gauge = &mut all[self.site.gauge as usize];
        let mass = scales.weight(&self.site, gauge.impulse.abs()) + extra_mass;
        let wanted = gauge.impulse - mass * gauge.speed;
        let [mut lower, mut upper] = [wanted, -wanted].map(|way| Edge::blurred(limit + way, mass, mass * blur));
        let share = wanted / (limit + mass * (lower.slack + upper.slack));
        gauge.impulse = limit * share;
        lower.room = limit * Vector::max(1.0 + share, CONE_ROUNDING);
        upper.room = limit * Vector::max(1.0 - share, CONE_ROUNDING);
        self.edges = [lower, upper];
    }

    #[inline(always)]
    fn stiffen<const K: usize>(&mut self, all: &[Gauge<K>], scales: &Scales, matrix: &mut SparseMatrix<K>) {
        let [lower, upper] = &mut self.edges;
        self.stiffness = 1.0 / (lower.compliance() + upper.compliance() + scales.give(&self.site));
        self.site.stiffen(&all[self.site.gauge as usize].sides, matrix, self.stiffness);
    }

    #[inline(always)]
    fn aim<const K: usize>(&mut self, all: &[Gauge<K>], scales: &Scales, aim: Aim, sums: &mut [[f64; K]]) {
        let gauge = &all[self.site.gauge as usize];
        let [lower, upper] = &mut self.edges;
        self.rise = self.limit.at(all, scales, aim.lead) - 0.5 * (lower.room + upper.room);
        let each = Aim { product: 0.5 * aim.product, ..aim };
        self.lack = lower.aim(each, self.rise) - upper.aim(each, self.rise) - gauge.speed;
        self.site.push(&gauge.sides, sums, gauge.impulse + self.stiffness * self.lack);
    }

    #[inline(always)]
    fn follow<const K: usize>(&mut self, all: &mut [Gauge<K>], direction: &[[f64; K]]) -> f64 {
        let gauge = &mut all[self.site.gauge as usize];
        gauge.speed_change = self.site.measure(&gauge.sides, direction);
        gauge.impulse_change = self.stiffness * (self.lack - gauge.speed_change);
        let [lower, upper] = &mut self.edges;
        Vector::max(lower.follow(self.rise + gauge.impulse_change), upper.follow(self.rise - gauge.impulse_change))
    }

    #[inline(always)]
    fn product(&self, step: f64) -> f64 {
        self.edges[0].product(step) + self.edges[1].product(step)
    }

    #[inline(always)]
    fn advance(&mut self, step: f64) {
        self.edges.iter_mut().for_each(|edge| edge.advance(step));
    }

    #[inline(always)]
    fn finish<const K: usize>(&self, all: &mut [Gauge<K>], scales: &Scales) {
        if self.limit.at(all, scales, 0.0) == 0.0 {
            all[self.site.gauge as usize].impulse = 0.0;
        }
    }
}
