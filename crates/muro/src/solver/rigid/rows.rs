//! The rows of a rigid solve: what each measures, and the law that its impulse obeys.

use super::cone::{Parts, Scaling, Spoke, Stiffness, blurred_friction, blurred_push};
use super::factor::{add_multiple, inner};
use crate::base::slice;
use crate::base::tolerance::{FRICTION_LENIENCE, TINY};
use muro_geometry::Vector;
use std::ops::Range;

/// How fast something opens or slips, as a linear function of two bodies' scaled velocities.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gauge<const K: usize> {
    pub sides: [[f64; K]; 2],
    /// The speed if no velocity changes.
    pub offset: f64,
    pub impulse: f64,
    /// The speed at the present velocities.
    pub speed: f64,
    /// The changes of those two in a whole step of Newton's method.
    pub impulse_change: f64,
    pub speed_change: f64,
}

impl<const K: usize> Gauge<K> {
    pub fn new(sides: [[f64; K]; 2], offset: f64, impulse: f64) -> Self {
        Self { sides, offset, impulse, speed: 0.0, impulse_change: 0.0, speed_change: 0.0 }
    }

    /// Adds what an impulse does to the velocities. The last of those stands for walls, and their sides are zero.
    #[inline(always)]
    pub fn push(&self, places: [u32; 2], velocities: &mut [[f64; K]], impulse: f64) {
        add_multiple(&mut velocities[places[0] as usize], &self.sides[0], impulse);
        add_multiple(&mut velocities[places[1] as usize], &self.sides[1], impulse);
    }

    #[inline(always)]
    pub fn measure(&self, places: [u32; 2], velocities: &[[f64; K]]) -> f64 {
        inner(&self.sides[0], &velocities[places[0] as usize]) + inner(&self.sides[1], &velocities[places[1] as usize])
    }
}

/// Which impulses a few gauges may have together.
#[derive(Clone, Debug)]
pub(super) enum Law {
    /// One that only pushes. It is a damper that gives way by this speed for each unit of impulse, or rigid at zero.
    Push { softness: f64 },
    /// Up to three, whose length is at most `coefficient` times the sum of the impulses of the gauges in `loads`.
    Friction { coefficient: f64, loads: Range<u32> },
    /// Up to three, whose length is at most this.
    Bounded { limit: f64 },
    /// One that pushes and pulls, and gives way as a push does. Unless it is a spring, it also holds while overlaps are parted.
    Hold { softness: f64, is_spring: bool },
}

/// What a solve is measured by.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scales {
    /// The mass of all that is moved.
    pub mass: f64,
    /// The speed that is at stake.
    pub speed: f64,
    /// Friction is that of no greater load than this.
    pub most_load: f64,
    /// Some passes of relaxing will do, whatever is left over.
    pub is_rough: bool,
    /// An error of this speed would be lost in the bodies' motion.
    pub leeway: f64,
}

/// Gauges under one law, between the same two bodies.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub law: Law,
    pub gauges: Range<u32>,
    /// The earlier first. A wall has the place after the last.
    pub places: [u32; 2],
    pub block: u32,
    /// The impulse that gives it a unit of speed.
    pub mass: f64,
    /// Its inverse.
    pub yielding: f64,
    pub iterate: Iterate,
}

/// Where a group is within its cones, and how it is about to move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Iterate {
    /// The impulse and the slack, and their changes in a whole step.
    spokes: [Spoke; 2],
    changes: [Spoke; 2],
    scaling: Scaling,
    pub stiffness: Stiffness,
    /// The speed by which it gives way to each unit of impulse that a step adds.
    give: f64,
    demand: Spoke,
    /// How much faster its gauges must become for its impulses to stay as they are.
    lack: Parts,
}

#[inline(always)]
fn parts_of<const K: usize>(gauges: &[Gauge<K>], part: impl Fn(&Gauge<K>) -> f64) -> Parts {
    match gauges {
        [only] => [part(only), 0.0, 0.0],
        [first, second] => [part(first), part(second), 0.0],
        [first, second, third, ..] => [part(first), part(second), part(third)],
        [] => [0.0; 3],
    }
}

impl Group {
    #[inline(always)]
    pub fn own<'a, const K: usize>(&self, all: &'a mut [Gauge<K>]) -> &'a mut [Gauge<K>] {
        &mut all[self.gauges.start as usize..self.gauges.end as usize]
    }

    #[inline(always)]
    fn softness(&self) -> f64 {
        if let Law::Push { softness } | Law::Hold { softness, .. } = self.law { softness } else { 0.0 }
    }

    /// Whether any impulse will do, so that it has no cones.
    #[inline(always)]
    pub fn holds(&self) -> bool {
        matches!(self.law, Law::Hold { .. })
    }

    /// Its speeds, with what a soft push may give way by.
    #[inline(always)]
    fn speeds<const K: usize>(&self, all: &[Gauge<K>]) -> Parts {
        parts_of(slice(all, &self.gauges), |gauge| gauge.speed + self.softness() * gauge.impulse)
    }

    /// A friction's limit, if the loads have gone the share `lead` of their step. `None` for a push.
    #[inline(always)]
    fn limit<const K: usize>(&self, all: &[Gauge<K>], scales: &Scales, lead: f64) -> Option<f64> {
        if let Law::Bounded { limit } = self.law {
            return Some(limit);
        }
        let Law::Friction { coefficient, loads } = &self.law else { return None };
        let mut load = 0.0;
        for own in slice(all, loads) {
            load += Vector::max(own.impulse + lead * own.impulse_change, 0.0);
        }
        Some(coefficient * Vector::min(load, scales.most_load))
    }

    /// Its impulses, those that would stop its gauges, and the mass by which that is reckoned. That mass grows with its
    /// load, and includes `extra`.
    #[inline(always)]
    fn wishes<const K: usize>(&self, all: &[Gauge<K>], scales: &Scales, extra: f64) -> (Parts, Parts, f64) {
        let impulses = parts_of(slice(all, &self.gauges), |gauge| gauge.impulse);
        let speeds = self.speeds(all);
        let mass = self.mass + extra + impulses.iter().map(|part| part.abs()).sum::<f64>() / scales.speed;
        (impulses, std::array::from_fn(|i| impulses[i] - mass * speeds[i]), mass)
    }

    /// The speed by which it is off its law.
    #[inline]
    pub fn error<const K: usize>(&self, all: &[Gauge<K>], scales: &Scales) -> f64 {
        if self.holds() {
            return self.speeds(all)[0].abs();
        }
        let (mut impulses, wanted, mass) = self.wishes(all, scales, 0.0);
        let Some(limit) = self.limit(all, scales, 0.0) else { return (impulses[0] - wanted[0].max(0.0)).abs() / mass };
        let share = f64::min(limit / inner(&wanted, &wanted).sqrt().max(TINY), 1.0);
        add_multiple(&mut impulses, &wanted, -share);
        inner(&impulses, &impulses).sqrt() / (FRICTION_LENIENCE * mass)
    }

    /// Makes it obey its law while the others keep their impulses, as in the method of Gauss and Seidel. Returns the speed by which
    /// that changes it.
    #[inline(always)]
    pub fn relax<const K: usize>(&self, all: &mut [Gauge<K>], scales: &Scales, changes: &mut [[f64; K]]) -> f64 {
        let limit = self.limit(all, scales, 0.0);
        let gauges = self.own(all);
        let apply = |gauge: &mut Gauge<K>, changes: &mut [[f64; K]], impulse: f64| {
            let change = impulse - std::mem::replace(&mut gauge.impulse, impulse);
            gauge.push(self.places, changes, change);
            change.abs()
        };
        let speed = |gauge: &Gauge<K>, changes: &[[f64; K]]| gauge.offset + gauge.measure(self.places, changes);
        let Some(limit) = limit else {
            let (gauge, softness) = (&mut gauges[0], self.softness());
            let mass = 1.0 / (self.yielding + softness);
            let wanted = gauge.impulse - mass * (speed(gauge, changes) + softness * gauge.impulse);
            return apply(gauge, changes, if self.holds() || wanted > 0.0 { wanted } else { 0.0 }) * self.yielding;
        };
        if let [gauge] = gauges {
            let wanted = gauge.impulse - self.mass * speed(gauge, changes);
            return apply(gauge, changes, Vector::min(Vector::max(wanted, -limit), limit)) * self.yielding;
        }
        let mut wanted = [0.0; 3];
        for (wanted, gauge) in wanted.iter_mut().zip(&*gauges) {
            *wanted = gauge.impulse - self.mass * speed(gauge, changes);
        }
        let square = inner(&wanted, &wanted);
        let share = if square > limit * limit { limit / square.sqrt() } else { 1.0 };
        let mut all = 0.0;
        for (gauge, wanted) in gauges.iter_mut().zip(wanted) {
            all += apply(gauge, changes, wanted * share);
        }
        all * self.yielding
    }

    /// Takes the nearest place that is `blur`, a speed, inside its cones. Pushes must come before their frictions.
    #[inline]
    pub fn start<const K: usize>(&mut self, all: &mut [Gauge<K>], scales: &Scales, extra_mass: f64, blur: f64) {
        if self.holds() {
            return;
        }
        let (_, wanted, mass) = self.wishes(all, scales, extra_mass);
        let (spokes, impulses) = match self.limit(all, scales, 0.0) {
            None => {
                let spokes = blurred_push(wanted[0], mass, mass * blur);
                (spokes, [spokes[0].bound, 0.0, 0.0])
            }
            Some(limit) => {
                let spokes = blurred_friction(wanted, limit, mass, mass * blur);
                (spokes, spokes[0].parts)
            }
        };
        self.iterate.spokes = spokes;
        self.own(all).iter_mut().zip(impulses).for_each(|(gauge, impulse)| gauge.impulse = impulse);
    }

    /// Sets its stiffness for the next step, in which it gives way by at least `give`.
    #[inline]
    pub fn stiffen(&mut self, give: f64) {
        let give = give + self.softness();
        let own = &mut self.iterate;
        let [impulse, slack] = &own.spokes;
        own.give = give;
        if let Law::Hold { .. } = self.law {
            own.stiffness.across = 1.0 / give;
        } else if let Law::Push { .. } = self.law {
            own.stiffness.across = impulse.bound / (slack.bound + impulse.bound * give);
        } else {
            own.scaling = Scaling::between(impulse, slack);
            own.stiffness = own.scaling.stiffness(give, self.gauges.len() == 1);
        }
    }

    /// Aims at the product `target`, allowing for the share `lead` of the step that was last found. Returns how its
    /// impulses would change if no velocity did.
    #[inline]
    pub fn aim<const K: usize>(&mut self, all: &[Gauge<K>], scales: &Scales, target: f64, lead: f64) -> Parts {
        let speeds = self.speeds(all);
        let limit = self.limit(all, scales, lead);
        let own = &mut self.iterate;
        let [impulse, slack] = &own.spokes;
        let easy = match limit {
            None if matches!(self.law, Law::Hold { .. }) => [0.0; 3],
            None => [(target - lead * own.changes[0].bound * own.changes[1].bound) / impulse.bound, 0.0, 0.0],
            Some(limit) => {
                own.changes[0].bound = limit - impulse.bound;
                own.demand = Scaling::demand(slack, target, own.changes[0].bound);
                own.scaling.easy_speeds(&own.demand)
            }
        };
        own.lack = std::array::from_fn(|i| easy[i] - speeds[i]);
        own.stiffness.times(own.lack)
    }

    /// Finds its changes from those of the velocities. Returns the inverse of the step at which it leaves a cone.
    #[inline]
    pub fn follow<const K: usize>(&mut self, all: &mut [Gauge<K>], direction: &[[f64; K]]) -> f64 {
        let speeds = self.speeds(all);
        let gauges = self.own(all);
        let gains = parts_of(gauges, |gauge| gauge.measure(self.places, direction));
        let own = &mut self.iterate;
        let added = own.stiffness.times(std::array::from_fn(|i| own.lack[i] - gains[i]));
        for (gauge, i) in gauges.iter_mut().zip(0..3) {
            gauge.impulse_change = added[i];
            gauge.speed_change = gains[i];
        }
        if let Law::Hold { .. } = self.law {
            return 0.0;
        }
        let next: Parts = std::array::from_fn(|i| speeds[i] + gains[i] + own.give * added[i]);
        let [impulse, slack] = &own.spokes;
        if let Law::Push { .. } = self.law {
            own.changes[0].bound = added[0];
            own.changes[1].bound = next[0] - slack.bound;
            return f64::max(-added[0] / impulse.bound, 1.0 - next[0] / slack.bound);
        }
        own.changes[0].parts = added;
        own.changes[1] = own.scaling.slack(&own.demand, next).plus(slack, -1.0);
        impulse.haste(&own.changes[0]).max(slack.haste(&own.changes[1]))
    }

    /// The product of its impulse and its slack, after a step.
    #[inline]
    pub fn product(&self, step: f64) -> f64 {
        let Iterate { spokes, changes, .. } = &self.iterate;
        spokes[0].plus(&changes[0], step).product(&spokes[1].plus(&changes[1], step))
    }

    #[inline]
    pub fn advance(&mut self, step: f64) {
        let Iterate { spokes, changes, .. } = &mut self.iterate;
        *spokes = [0, 1].map(|side| spokes[side].plus(&changes[side], step));
    }

    /// Takes away the slight impulses that only stem from having stayed inside the cones.
    #[inline]
    pub fn finish<const K: usize>(&self, all: &mut [Gauge<K>], scales: &Scales) {
        if self.holds() {
            return;
        }
        let (_, wanted, _) = self.wishes(all, scales, 0.0);
        let is_idle = self.limit(all, scales, 0.0).map_or(wanted[0] <= 0.0, |limit| limit == 0.0);
        for gauge in self.own(all) {
            gauge.impulse = match self.law {
                _ if is_idle => 0.0,
                Law::Push { .. } => gauge.impulse.max(0.0),
                _ => gauge.impulse,
            };
        }
    }
}
