//! The velocity nearest to a wanted one that respects every touching plane at once.
//!
//! This is the dual active-set method of Goldfarb and Idnani (1983). Unlike going round the planes one by one, it is
//! exact in a corner of any angle and at any mass ratio, and it can tell when no such velocity exists.

use super::twist::Twist;
use crate::base::tolerance::{DEPENDENT, MOST_EASING_EFFORT, NEGLIGIBLE_SHARE, PROJECTION_ROUNDING};
use arrayvec::ArrayVec;
use muro_geometry::{Dim, Vector};

/// The degrees of freedom of two bodies.
const MOST_ACTIVE: usize = 12;
/// Where velocities live.
pub(crate) trait VelocitySpace: Copy {
    fn inner(&self, other: &Self) -> f64;
    fn add_scaled(&mut self, other: &Self, factor: f64);
    /// The sum of the sizes of the terms of [`Self::inner`], which bounds its rounding.
    fn inner_size(&self, other: &Self) -> f64;
}

impl<V: Vector> VelocitySpace for V {
    #[inline(always)]
    fn inner(&self, other: &Self) -> f64 {
        self.dot(*other)
    }

    #[inline(always)]
    fn add_scaled(&mut self, other: &Self, factor: f64) {
        *self += *other * factor;
    }

    #[inline(always)]
    fn inner_size(&self, other: &Self) -> f64 {
        self.abs().max_element() * other.abs().max_element()
    }
}

/// The velocities of two bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TwistPair<D: Dim>(pub [Twist<D>; 2]);

impl<D: Dim> VelocitySpace for TwistPair<D> {
    #[inline(always)]
    fn inner(&self, other: &Self) -> f64 {
        self.0[0].dot(&other.0[0]) + self.0[1].dot(&other.0[1])
    }

    #[inline(always)]
    fn add_scaled(&mut self, other: &Self, factor: f64) {
        self.0 = [self.0[0] + other.0[0] * factor, self.0[1] + other.0[1] * factor];
    }

    #[inline(always)]
    fn inner_size(&self, other: &Self) -> f64 {
        let side = |a: &Twist<D>, b: &Twist<D>| a.linear.inner_size(&b.linear) + a.angular.inner_size(&b.angular);
        side(&self.0[0], &other.0[0]) + side(&self.0[1], &other.0[1])
    }
}

/// The demand that `measure · velocity ≥ least`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint<X> {
    pub measure: X,
    /// The change of velocity from a unit impulse.
    pub response: X,
    pub least: f64,
    /// The impulse that the last projection applied.
    pub impulse: f64,
    /// It is one of a set of demands that cannot all be met.
    pub conflicts: bool,
    /// How far below `least` counts as rounding; infinite once the row is given up.
    slack: f64,
}

impl<X: VelocitySpace> Constraint<X> {
    #[inline(always)]
    pub fn new(measure: X, response: X, least: f64) -> Self {
        Self { measure, response, least, impulse: 0.0, conflicts: false, slack: 0.0 }
    }

    #[inline(always)]
    pub fn deficit(&self, velocity: &X) -> f64 {
        self.least - self.measure.inner(velocity)
    }
}

/// Changes `velocity` as little as possible to meet the rows. Returns the largest deficit that could not be made up.
#[inline]
pub(crate) fn project<X: VelocitySpace>(constraints: &mut [Constraint<X>], velocity: &mut X) -> f64 {
    constraints.iter_mut().for_each(|constraint| (constraint.impulse, constraint.conflicts) = (0.0, false));
    if constraints.iter().any(|constraint| constraint.deficit(velocity) > 0.0) {
        make_up(constraints, velocity)
    } else {
        0.0
    }
}

#[inline(never)]
fn make_up<X: VelocitySpace>(constraints: &mut [Constraint<X>], velocity: &mut X) -> f64 {
    for constraint in constraints.iter_mut() {
        constraint.slack = PROJECTION_ROUNDING * (constraint.measure.inner_size(velocity) + constraint.least.abs());
    }
    let mut active = ArrayVec::<usize, MOST_ACTIVE>::new();
    let mut unmet = 0.0;
    for _ in 0..16 + 4 * constraints.len() {
        let mut worst = (0.0, None);
        for (index, constraint) in constraints.iter().enumerate() {
            let deficit = if active.contains(&index) { 0.0 } else { constraint.deficit(velocity) };
            if deficit > worst.0
                && deficit > constraint.slack + PROJECTION_ROUNDING * constraint.measure.inner_size(velocity)
            {
                worst = (deficit, Some(index));
            }
        }
        let Some(index) = worst.1 else { break };
        if !activate(constraints, &mut active, index, velocity) {
            unmet = f64::max(unmet, constraints[index].deficit(velocity));
            constraints[index].slack = f64::INFINITY;
        }
    }
    unmet
}

/// Raises row `new`'s impulse until it is met, while the active rows stay met or let go. False if that cannot be.
fn activate<X: VelocitySpace>(
    constraints: &mut [Constraint<X>],
    active: &mut ArrayVec<usize, MOST_ACTIVE>,
    new: usize,
    velocity: &mut X,
) -> bool {
    loop {
        let shares = if active.is_empty() {
            ArrayVec::new()
        } else {
            shares_of(constraints, active, &constraints[new].response)
        };
        let mut direction = constraints[new].response;
        active
            .iter()
            .zip(&shares)
            .for_each(|(&index, share)| direction.add_scaled(&constraints[index].response, -share));
        let gain = constraints[new].measure.inner(&direction);
        let free = gain > DEPENDENT * constraints[new].measure.inner(&constraints[new].response) && !active.is_full();
        let mut step = (if free { constraints[new].deficit(velocity) / gain } else { f64::INFINITY }, None);
        for (place, (&index, &share)) in active.iter().zip(&shares).enumerate() {
            if share > NEGLIGIBLE_SHARE && constraints[index].impulse / share < step.0 {
                step = (constraints[index].impulse / share, Some(place));
            }
        }
        if !step.0.is_finite() {
            constraints[new].conflicts = true;
            active
                .iter()
                .zip(&shares)
                .for_each(|(&index, &share)| constraints[index].conflicts |= share < -NEGLIGIBLE_SHARE);
            return false;
        }
        if free {
            velocity.add_scaled(&direction, step.0);
        }
        constraints[new].impulse += step.0;
        active
            .iter()
            .zip(&shares)
            .for_each(|(&i, share)| constraints[i].impulse = f64::max(constraints[i].impulse - step.0 * share, 0.0));
        match step.1 {
            Some(place) => _ = active.remove(place),
            None => {
                active.push(new);
                return true;
            }
        }
    }
}

/// The impulses on the active rows that have the same effect on them as `response`, by Gaussian elimination.
fn shares_of<X: VelocitySpace>(
    constraints: &[Constraint<X>],
    active: &[usize],
    response: &X,
) -> ArrayVec<f64, MOST_ACTIVE> {
    let effects = |of: &X| active.iter().map(|&index| constraints[index].measure.inner(of)).collect();
    let mut shares: ArrayVec<f64, MOST_ACTIVE> = effects(response);
    let mut matrix = ArrayVec::<ArrayVec<f64, MOST_ACTIVE>, MOST_ACTIVE>::new();
    matrix.extend(active.iter().map(|&index| effects(&constraints[index].response)));
    let count = active.len();
    for pivot in 0..count {
        for below in pivot + 1..count {
            let factor = matrix[below][pivot] / matrix[pivot][pivot];
            (pivot..count).for_each(|column| matrix[below][column] -= factor * matrix[pivot][column]);
            shares[below] -= factor * shares[pivot];
        }
    }
    for constraint in (0..count).rev() {
        let known: f64 = (constraint + 1..count).map(|column| matrix[constraint][column] * shares[column]).sum();
        shares[constraint] = (shares[constraint] - known) / matrix[constraint][constraint];
    }
    shares
}

/// Like [`project`], with `extra(index)` added to each row's demand, unless those demands cannot all be met.
pub(crate) fn project_with_extra<X: VelocitySpace>(
    constraints: &mut [Constraint<X>],
    velocity: &mut X,
    extra: impl Fn(usize) -> f64,
) -> f64 {
    let most = (0..constraints.len()).map(&extra).fold(0.0, f64::max);
    let unmet = project(constraints, velocity);
    if most > 0.0 && unmet == 0.0 {
        let mut eased = *velocity;
        constraints.iter_mut().enumerate().for_each(|(index, constraint)| constraint.least += extra(index));
        let met = project(constraints, &mut eased) == 0.0;
        constraints.iter_mut().enumerate().for_each(|(index, constraint)| constraint.least -= extra(index));
        // In a narrow wedge a small push outward becomes a leap along it.
        let effort = |constraint: &Constraint<X>| constraint.impulse * constraint.measure.inner(&constraint.response);
        if met && constraints.iter().all(|constraint| effort(constraint) < MOST_EASING_EFFORT * most) {
            *velocity = eased;
        }
    }
    unmet
}
