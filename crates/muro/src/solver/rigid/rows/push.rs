//! A row that only pushes: a point of a contact, or a joint's limit.

use muro_geometry::Vector;

use super::edge::Edge;
use super::{Aim, BoundedRow, Row, Scales};
use crate::solver::rigid::factor::SparseMatrix;
use crate::solver::rigid::gauge::{Gauge, Site};

#[derive(Clone, Debug)]
pub(in crate::solver::rigid) struct Push {
    site: Site,
    pub(super) softness: f64,
    edge: Edge,
    /// The impulse that it adds for each unit of speed that it lacks, and the speed that it lacks.
    stiffness: f64,
    lack: f64,
}

impl Push {
    pub(super) fn new(site: Site, softness: f64) -> Self {
        Self { site, softness, edge: Edge::default(), stiffness: 0.0, lack: 0.0 }
    }

    /// Its speed, with what it may give way by.
    #[inline(always)]
    fn speed<const K: usize>(&self, gauge: &Gauge<K>) -> f64 {
        gauge.speed + self.softness * gauge.impulse
    }
}

impl Row for Push {
    #[inline(always)]
    fn site(&self) -> &Site {
        &self.site
    }

    #[inline(always)]
    fn stake(&self, speed: f64) -> f64 {
        -speed
    }

    #[inline(always)]
    fn error<const K: usize>(&self, all: &[Gauge<K>], scales: &Scales) -> f64 {
        let gauge = &all[self.site.gauge as usize];
        Vector::min(self.speed(gauge), gauge.impulse / scales.weight(&self.site, gauge.impulse.abs())).abs()
    }

    #[inline(always)]
    fn relax<const K: usize>(&self, all: &mut [Gauge<K>], _: &Scales, changes: &mut [[f64; K]]) -> f64 {
        let gauge = &mut all[self.site.gauge as usize];
        let wanted = self.site.stopping(gauge, self.softness, changes);
        self.site.apply(gauge, changes, Vector::max(wanted, 0.0))
    }
}

impl BoundedRow for Push {
    #[inline(always)]
    fn start<const K: usize>(&mut self, all: &mut [Gauge<K>], scales: &Scales, extra_mass: f64, blur: f64) {
        let gauge = &mut all[self.site.gauge as usize];
        let mass = scales.weight(&self.site, gauge.impulse.abs()) + extra_mass;
        self.edge = Edge::blurred(gauge.impulse - mass * self.speed(gauge), mass, mass * blur);
        gauge.impulse = self.edge.room;
    }

    #[inline(always)]
    fn stiffen<const K: usize>(&mut self, all: &[Gauge<K>], scales: &Scales, matrix: &mut SparseMatrix<K>) {
        self.stiffness = 1.0 / (self.edge.compliance() + scales.give(&self.site) + self.softness);
        self.site.stiffen(&all[self.site.gauge as usize].sides, matrix, self.stiffness);
    }

    #[inline(always)]
    fn aim<const K: usize>(&mut self, all: &[Gauge<K>], _: &Scales, aim: Aim, sums: &mut [[f64; K]]) {
        let gauge = &all[self.site.gauge as usize];
        self.lack = self.edge.aim(aim, 0.0) - self.speed(gauge);
        self.site.push(&gauge.sides, sums, gauge.impulse + self.stiffness * self.lack);
    }

    #[inline(always)]
    fn follow<const K: usize>(&mut self, all: &mut [Gauge<K>], direction: &[[f64; K]]) -> f64 {
        let gauge = &mut all[self.site.gauge as usize];
        gauge.speed_change = self.site.measure(&gauge.sides, direction);
        gauge.impulse_change = self.stiffness * (self.lack - gauge.speed_change);
        self.edge.follow(gauge.impulse_change)
    }

    #[inline(always)]
    fn product(&self, step: f64) -> f64 {
        self.edge.product(step)
    }

    #[inline(always)]
    fn advance(&mut self, step: f64) {
        self.edge.advance(step);
    }

    #[inline(always)]
    fn finish<const K: usize>(&self, all: &mut [Gauge<K>], scales: &Scales) {
        let gauge = &mut all[self.site.gauge as usize];
        let is_idle = gauge.impulse <= scales.weight(&self.site, gauge.impulse.abs()) * self.speed(gauge);
        gauge.impulse = if is_idle { 0.0 } else { gauge.impulse.max(0.0) };
    }
}
