//! The rows of a rigid solve, each with the law that its impulse obeys. Every law has a list of its own, so that a pass over the rows
//! does only what each needs.

mod cone;
mod edge;
mod hold;
mod push;
mod slide;
mod spoke;

use std::ops::Range;

use muro_geometry::Vector;

use super::factor::SparseMatrix;
use super::gauge::{Gauge, Site};
use crate::base::slice;
use crate::base::tolerance::{CONDITION, STIFFEST};
use cone::Cone;
use hold::Hold;
use push::Push;
use slide::Slide;

/// Which impulses a few gauges may have together.
#[derive(Clone, Debug)]
pub(super) enum Law {
    /// One that only pushes. It is a damper that gives way by this speed for each unit of impulse, or rigid at zero.
    Push { softness: f64 },
    /// Up to three, whose length has a limit.
    Limited(Limit),
    /// One that pushes and pulls, and gives way as a push does. Unless it is a spring, it also holds while overlaps are parted.
    Hold { softness: f64, is_spring: bool },
}

#[derive(Clone, Debug)]
pub(super) enum Limit {
    Fixed(f64),
    /// `coefficient` times the sum of the impulses of the gauges in `loads`.
    Friction {
        coefficient: f64,
        loads: Range<u32>,
    },
}

impl Limit {
    /// Its size, if the loads have gone the share `lead` of their step.
    #[inline(always)]
    fn at<const K: usize>(&self, all: &[Gauge<K>], scales: &Scales, lead: f64) -> f64 {
        match self {
            Self::Fixed(limit) => *limit,
            Self::Friction { coefficient, loads } => {
                let mut load = 0.0;
                for own in slice(all, loads) {
                    load += Vector::max(own.impulse + lead * own.impulse_change, 0.0);
                }
                coefficient * Vector::min(load, scales.most_load)
            }
        }
    }

    /// See [`Row::stake`]. A friction has none beyond that of its loads.
    #[inline(always)]
    fn stake(&self, site: &Site, speed: f64) -> f64 {
        if let Self::Fixed(limit) = self { speed.abs().min(limit * site.yielding) } else { 0.0 }
    }
}

/// What a solve is measured by.
#[derive(Clone, Copy, Debug, Default)]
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

impl Scales {
    /// The least speed by which a row gives way to each unit of impulse that a step of Newton's method adds.
    #[inline(always)]
    fn give(&self, site: &Site) -> f64 {
        Vector::max(1.0 / (STIFFEST * self.mass), site.yielding * (1.0 / CONDITION))
    }

    /// The mass by which a row's speed is weighed against its impulse. It grows with its `load`.
    #[inline(always)]
    fn weight(&self, site: &Site, load: f64) -> f64 {
        site.mass + load * (1.0 / self.speed)
    }
}

/// Gauges under one law, between the same two bodies. `all` is the list of every row's gauges.
pub(super) trait Row {
    fn site(&self) -> &Site;

    /// Where its gauges are in that list.
    #[inline(always)]
    fn gauges(&self) -> Range<usize> {
        self.site().gauge as usize..self.site().gauge as usize + 1
    }

    /// The speed that it has to take away, if its first gauge has this one.
    fn stake(&self, speed: f64) -> f64;

    /// The speed by which it is off its law.
    fn error<const K: usize>(&self, all: &[Gauge<K>], scales: &Scales) -> f64;

    /// Makes it obey its law while the others keep their impulses, as in the method of Gauss and Seidel. Returns the speed by which
    /// that changes it.
    fn relax<const K: usize>(&self, all: &mut [Gauge<K>], scales: &Scales, changes: &mut [[f64; K]]) -> f64;
}

/// A row whose impulse has bounds. Newton's method keeps it inside them, and gives it a *slack* that holds its speed. At a solution,
/// the product of the two is zero.
pub(super) trait BoundedRow: Row {
    /// Takes the nearest place that is `blur`, a speed, inside its bounds.
    fn start<const K: usize>(&mut self, all: &mut [Gauge<K>], scales: &Scales, extra_mass: f64, blur: f64);

    /// Finds its stiffness for the next step, and adds that to the matrix.
    fn stiffen<const K: usize>(&mut self, all: &[Gauge<K>], scales: &Scales, matrix: &mut SparseMatrix<K>);

    /// Takes its aim, and adds to `sums` the impulses that it would then have if no velocity changed.
    fn aim<const K: usize>(&mut self, all: &[Gauge<K>], scales: &Scales, aim: Aim, sums: &mut [[f64; K]]);

    /// Finds its changes from those of the velocities. Returns the inverse of the step at which it leaves its bounds.
    fn follow<const K: usize>(&mut self, all: &mut [Gauge<K>], direction: &[[f64; K]]) -> f64;

    /// The product of its impulse and its slack, after a step.
    fn product(&self, step: f64) -> f64;

    fn advance(&mut self, step: f64);

    /// Takes away the slight impulses that only stem from having stayed inside the bounds.
    fn finish<const K: usize>(&self, all: &mut [Gauge<K>], scales: &Scales);
}

/// What a step of Newton's method aims at.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aim {
    /// The product of each row's impulse and slack.
    pub product: f64,
    /// It allows for this share of the step that was last found.
    pub lead: f64,
}

#[derive(Debug, Default)]
pub(super) struct Rows {
    pub holds: Vec<Hold>,
    pub pushes: Vec<Push>,
    pub cones: Vec<Cone>,
    pub slides: Vec<Slide>,
}

/// Runs some code for every [`BoundedRow`]. Pushes come before their frictions.
macro_rules! for_bounded_rows {
    ($row:ident in $rows:expr => $code:expr) => {{
        for $row in &mut $rows.pushes {
            $code;
        }
        for $row in &mut $rows.cones {
            $code;
        }
        for $row in &mut $rows.slides {
            $code;
        }
    }};
}

/// The same for every [`Row`].
macro_rules! for_rows {
    ($row:ident in $rows:expr => $code:expr) => {{
        for $row in &mut $rows.holds {
            $code;
        }
        for_bounded_rows!($row in $rows => $code);
    }};
}

pub(super) use {for_bounded_rows, for_rows};

impl Rows {
    pub fn clear(&mut self) {
        self.holds.clear();
        self.pushes.clear();
        self.cones.clear();
        self.slides.clear();
    }

    pub fn bounded_count(&self) -> usize {
        self.pushes.len() + self.cones.len() + self.slides.len()
    }

    /// Adds a row of `count` gauges. False if it is the friction of loads that have no rows.
    #[inline(always)]
    pub fn add(&mut self, law: Law, site: Site, count: usize) -> bool {
        match law {
            Law::Push { softness } => self.pushes.push(Push::new(site, softness)),
            Law::Hold { softness, is_spring } => self.holds.push(Hold::new(site, softness, is_spring)),
            Law::Limited(Limit::Friction { loads, .. })
                if self.pushes.last().is_none_or(|last| last.site().gauge < loads.start) =>
            {
                return false;
            }
            Law::Limited(limit) if count == 1 => self.slides.push(Slide::new(site, limit)),
            Law::Limited(limit) => self.cones.push(Cone::new(site, count, limit)),
        }
        true
    }

    /// Drops friction, motors and springs. The others get the softness that is asked for a site, given whether its row is a hold.
    pub fn soften(&mut self, softness: impl Fn(&Site, bool) -> f64) {
        self.cones.clear();
        self.slides.clear();
        self.holds.retain(|hold| !hold.is_spring);
        self.holds.iter_mut().for_each(|hold| hold.softness = softness(hold.site(), true));
        self.pushes.iter_mut().for_each(|push| push.softness = softness(push.site(), false));
    }
}
