//! Two or three gauges whose impulses share a limit: friction in 3D, and a grab.

use std::ops::Range;

use super::spoke::{Parts, Scaling, Spoke, Stiffness, blurred_friction};
use super::{Aim, BoundedRow, Limit, Row, Scales};
use crate::base::tolerance::{FRICTION_LENIENCE, TINY};
use crate::solver::rigid::factor::{SparseMatrix, add_multiple, inner};
use crate::solver::rigid::gauge::{Gauge, Site};

#[derive(Clone, Debug)]
pub(in crate::solver::rigid) struct Cone {
    site: Site,
    /// Of its gauges.
    count: usize,
    limit: Limit,
    /// The impulse and the slack, and their changes in a whole step.
    spokes: [Spoke; 2],
    changes: [Spoke; 2],
    scaling: Scaling,
    stiffness: Stiffness,
    /// The speed by which it gives way to each unit of impulse that a step adds.
    give: f64,
    demand: Spoke,
    /// How much faster its gauges must become for its impulses to stay as they are.
    lack: Parts,
}

impl Cone {
    pub(super) fn new(site: Site, count: usize, limit: Limit) -> Self {
        Self {
            site,
            count,
            limit,
            spokes: Default::default(),
            changes: Default::default(),
            scaling: Scaling::default(),
            stiffness: Stiffness::default(),
            give: 0.0,
            demand: Spoke::default(),
            lack: [0.0; 3],
        }
    }

    #[inline(always)]
    fn parts<const K: usize>(&self, all: &[Gauge<K>], part: impl Fn(&Gauge<K>) -> f64) -> Parts {
        let own = &all[self.gauges()];
        [part(&own[0]), part(&own[1]), if let [_, _, third] = own { part(third) } else { 0.0 }]
    }

    /// The impulses that would stop its gauges, and the mass by which that is reckoned, which includes `extra_mass`.
    #[inline(always)]
    fn wishes<const K: usize>(&self, all: &[Gauge<K>], scales: &Scales, extra_mass: f64) -> (Parts, f64) {
        let [first, second, third] = self.parts(all, |gauge| gauge.impulse.abs());
        let mass = scales.weight(&self.site, first + second + third) + extra_mass;
        (self.parts(all, |gauge| gauge.impulse - mass * gauge.speed), mass)
    }
}

impl Row for Cone {
    #[inline(always)]
    fn site(&self) -> &Site {
        &self.site
    }

    #[inline(always)]
    fn gauges(&self) -> Range<usize> {
        self.site.gauge as usize..self.site.gauge as usize + self.count
    }

    #[inline(always)]
    fn stake(&self, speed: f64) -> f64 {
        self.limit.stake(&self.site, speed)
    }

    #[inline(always)]
    fn error<const K: usize>(&self, all: &[Gauge<K>], scales: &Scales) -> f64 {
        let (wanted, mass) = self.wishes(all, scales, 0.0);
        let share = f64::min(self.limit.at(all, scales, 0.0) / inner(&wanted, &wanted).sqrt().max(TINY), 1.0);
        let mut excess = self.parts(all, |gauge| gauge.impulse);
        add_multiple(&mut excess, &wanted, -share);
        inner(&excess, &excess).sqrt() / (FRICTION_LENIENCE * mass)
    }

    #[inline(always)]
    fn relax<const K: usize>(&self, all: &mut [Gauge<K>], scales: &Scales, changes: &mut [[f64; K]]) -> f64 {
        let limit = self.limit.at(all, scales, 0.0);
        let wanted = self.parts(all, |gauge| gauge.impulse - self.site.mass * self.site.speed(gauge, changes));
        let square = inner(&wanted, &wanted);
        let share = if square > limit * limit { limit / square.sqrt() } else { 1.0 };
        let mut speed = 0.0;
        for (gauge, wanted) in all[self.gauges()].iter_mut().zip(wanted) {
            speed += self.site.apply(gauge, changes, wanted * share);
        }
        speed
    }
}

impl BoundedRow for Cone {
    #[inline(always)]
    fn start<const K: usize>(&mut self, all: &mut [Gauge<K>], scales: &Scales, extra_mass: f64, blur: f64) {
        let (wanted, mass) = self.wishes(all, scales, extra_mass);
        self.spokes = blurred_friction(wanted, self.limit.at(all, scales, 0.0), mass, mass * blur);
        all[self.gauges()].iter_mut().zip(self.spokes[0].parts).for_each(|(gauge, impulse)| gauge.impulse = impulse);
    }

    #[inline(always)]
    fn stiffen<const K: usize>(&mut self, all: &[Gauge<K>], scales: &Scales, matrix: &mut SparseMatrix<K>) {
        self.give = scales.give(&self.site);
        self.scaling = Scaling::between(&self.spokes[0], &self.spokes[1]);
        self.stiffness = self.scaling.stiffness(self.give);
        let mut along = [[0.0; K]; 2];
        for (gauge, part) in all[self.gauges()].iter().zip(self.stiffness.way) {
            self.site.stiffen(&gauge.sides, matrix, self.stiffness.across);
            (0..2).for_each(|side| add_multiple(&mut along[side], &gauge.sides[side], part));
        }
        self.site.stiffen(&along, matrix, self.stiffness.along);
    }

    #[inline(always)]
    fn aim<const K: usize>(&mut self, all: &[Gauge<K>], scales: &Scales, aim: Aim, sums: &mut [[f64; K]]) {
        let [impulse, slack] = &self.spokes;
        self.changes[0].bound = self.limit.at(all, scales, aim.lead) - impulse.bound;
        self.demand = Scaling::demand(slack, aim.product, self.changes[0].bound);
        self.lack = self.scaling.easy_speeds(&self.demand);
        let speeds = self.parts(all, |gauge| gauge.speed);
        add_multiple(&mut self.lack, &speeds, -1.0);
        for (gauge, added) in all[self.gauges()].iter().zip(self.stiffness.times(self.lack)) {
            self.site.push(&gauge.sides, sums, gauge.impulse + added);
        }
    }

    #[inline(always)]
    fn follow<const K: usize>(&mut self, all: &mut [Gauge<K>], direction: &[[f64; K]]) -> f64 {
        let speeds = self.parts(all, |gauge| gauge.speed);
        let gains = self.parts(all, |gauge| self.site.measure(&gauge.sides, direction));
        let added = self.stiffness.times(std::array::from_fn(|i| self.lack[i] - gains[i]));
        for (gauge, i) in all[self.gauges()].iter_mut().zip(0..3) {
            gauge.impulse_change = added[i];
            gauge.speed_change = gains[i];
        }
        let next: Parts = std::array::from_fn(|i| speeds[i] + gains[i] + self.give * added[i]);
        let [impulse, slack] = &self.spokes;
        self.changes[0].parts = added;
        self.changes[1] = self.scaling.slack(&self.demand, next).plus(slack, -1.0);
        impulse.haste(&self.changes[0]).max(slack.haste(&self.changes[1]))
    }

    #[inline(always)]
    fn product(&self, step: f64) -> f64 {
        self.spokes[0].plus(&self.changes[0], step).product(&self.spokes[1].plus(&self.changes[1], step))
    }

    #[inline(always)]
    fn advance(&mut self, step: f64) {
        self.spokes = [0, 1].map(|side| self.spokes[side].plus(&self.changes[side], step));
    }

    #[inline(always)]
    fn finish<const K: usize>(&self, all: &mut [Gauge<K>], scales: &Scales) {
        if self.limit.at(all, scales, 0.0) == 0.0 {
            all[self.gauges()].iter_mut().for_each(|gauge| gauge.impulse = 0.0);
        }
    }
}
