//! A row that may have any impulse, as a joint's locked axis does. Its stiffness is the same in every step of a solve.

use super::{Row, Scales};
use crate::solver::rigid::factor::SparseMatrix;
use crate::solver::rigid::gauge::{Gauge, Site};

#[derive(Clone, Debug)]
pub(in crate::solver::rigid) struct Hold {
    site: Site,
    pub(super) softness: f64,
    pub(super) is_spring: bool,
    /// The impulse that it adds for each unit of speed that it lacks.
    stiffness: f64,
}

impl Hold {
    pub(super) fn new(site: Site, softness: f64, is_spring: bool) -> Self {
        Self { site, softness, is_spring, stiffness: 0.0 }
    }

    /// How much faster it must become for its impulse to stay as it is.
    #[inline(always)]
    fn lack<const K: usize>(&self, gauge: &Gauge<K>) -> f64 {
        -(gauge.speed + self.softness * gauge.impulse)
    }

    /// Finds its stiffness, and adds that to the matrix.
    #[inline(always)]
    pub fn stiffen<const K: usize>(&mut self, all: &[Gauge<K>], scales: &Scales, matrix: &mut SparseMatrix<K>) {
        self.stiffness = 1.0 / (scales.give(&self.site) + self.softness);
        self.site.stiffen(&all[self.site.gauge as usize].sides, matrix, self.stiffness);
    }

    /// Adds to `sums` the impulse that it would have if no velocity changed.
    #[inline(always)]
    pub fn aim<const K: usize>(&self, all: &[Gauge<K>], sums: &mut [[f64; K]]) {
        let gauge = &all[self.site.gauge as usize];
        self.site.push(&gauge.sides, sums, gauge.impulse + self.stiffness * self.lack(gauge));
    }

    /// Finds its changes from those of the velocities.
    #[inline(always)]
    pub fn follow<const K: usize>(&self, all: &mut [Gauge<K>], direction: &[[f64; K]]) {
        let gauge = &mut all[self.site.gauge as usize];
        gauge.speed_change = self.site.measure(&gauge.sides, direction);
        gauge.impulse_change = self.stiffness * (self.lack(gauge) - gauge.speed_change);
    }
}

impl Row for Hold {
    #[inline(always)]
    fn site(&self) -> &Site {
        &self.site
    }

    #[inline(always)]
    fn stake(&self, speed: f64) -> f64 {
        speed.abs() / (1.0 + self.softness * self.site.mass)
    }

    #[inline(always)]
    fn error<const K: usize>(&self, all: &[Gauge<K>], _: &Scales) -> f64 {
        self.lack(&all[self.site.gauge as usize]).abs()
    }

    #[inline(always)]
    fn relax<const K: usize>(&self, all: &mut [Gauge<K>], _: &Scales, changes: &mut [[f64; K]]) -> f64 {
        let gauge = &mut all[self.site.gauge as usize];
        let wanted = self.site.stopping(gauge, self.softness, changes);
        self.site.apply(gauge, changes, wanted)
    }
}
