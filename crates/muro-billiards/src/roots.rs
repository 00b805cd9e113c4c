//! When a parabola first closes on a circle or a line.
//!
//! No root is ever judged by a tolerance on its imaginary part. Time is cut into stretches on which the gap only
//! shrinks or only grows. The first shrinking stretch that ends in overlap holds exactly one root, which a bracketed
//! search cannot lose. A stretch that begins in touch gives its beginning, so touching balls need no nudge.

use glam::DVec2;

use crate::tolerance::GRAZE;

/// Motion under constant acceleration, from time zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parabola {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

impl Parabola {
    pub fn position_at(&self, time: f64) -> DVec2 {
        self.position + (self.velocity + self.acceleration * (0.5 * time)) * time
    }

    pub fn velocity_at(&self, time: f64) -> DVec2 {
        self.velocity + self.acceleration * time
    }

    /// The same motion with its clock started at `time`.
    pub fn advanced(&self, time: f64) -> Self {
        Self { position: self.position_at(time), velocity: self.velocity_at(time), acceleration: self.acceleration }
    }

    pub fn relative_to(&self, other: &Self) -> Self {
        Self {
            position: self.position - other.position,
            velocity: self.velocity - other.velocity,
            acceleration: self.acceleration - other.acceleration,
        }
    }

    pub fn relative_to_point(&self, point: DVec2) -> Self {
        Self { position: self.position - point, ..*self }
    }

    /// A box around the path up to `horizon`: that of its Bézier control points.
    pub fn bounds(&self, horizon: f64) -> Bounds {
        let (control, end) = (self.position + self.velocity * (0.5 * horizon), self.position_at(horizon));
        Bounds { min: self.position.min(control).min(end), max: self.position.max(control).max(end) }
    }

    /// The motion along a direction.
    pub fn along(&self, direction: DVec2) -> Quadratic {
        Quadratic {
            constant: self.position.dot(direction),
            linear: self.velocity.dot(direction),
            square: 0.5 * self.acceleration.dot(direction),
        }
    }

    /// The first time up to `horizon` at which the path is within `distance` of the origin and closing on it, among
    /// those that `accept` takes.
    pub fn first_touch(&self, distance: f64, horizon: f64, accept: impl Fn(f64) -> bool) -> Option<f64> {
        if !self.bounds(horizon).is_near(&Bounds::around(DVec2::ZERO, 0.0), distance) {
            return None;
        }
        // Each is a value and its slope. Evaluating the vectors, not the expanded quartic, keeps far starts exact.
        let gap = |time| {
            let offset = self.position_at(time);
            (0.5 * (offset.length_squared() - distance * distance), offset.dot(self.velocity_at(time)))
        };
        let opening = |time| {
            let (offset, velocity) = (self.position_at(time), self.velocity_at(time));
            (offset.dot(velocity), velocity.length_squared() + offset.dot(self.acceleration))
        };
        let bend = Quadratic {
            constant: opening(0.0).1,
            linear: 3.0 * self.velocity.dot(self.acceleration),
            square: 1.5 * self.acceleration.length_squared(),
        };
        // `opening` is monotonic between the roots of `bend`, so it changes sign at most once in each piece.
        let mut start = 0.0;
        for end in bend.roots_between(0.0, horizon).chain([horizon]) {
            let closing = negative_part(opening, start, end);
            start = end;
            let touch = closing.and_then(|(from, to)| crossing(gap, from, to, GRAZE * distance));
            if touch.is_some_and(&accept) {
                return touch;
            }
        }
        None
    }
}

/// `constant + linear × t + square × t²`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quadratic {
    pub constant: f64,
    pub linear: f64,
    pub square: f64,
}

impl Quadratic {
    pub fn minus(self, value: f64) -> Self {
        Self { constant: self.constant - value, ..self }
    }

    fn value_and_slope(&self, time: f64) -> (f64, f64) {
        (self.constant + (self.linear + self.square * time) * time, self.linear + 2.0 * self.square * time)
    }

    /// The roots strictly between two times, in order.
    pub fn roots_between(&self, from: f64, to: f64) -> impl Iterator<Item = f64> + use<> {
        // This form has no cancellation. A root that does not exist comes out infinite or NaN, and is filtered.
        let discriminant = self.linear * self.linear - 4.0 * self.square * self.constant;
        let pivot = -0.5 * (self.linear + discriminant.sqrt().copysign(self.linear));
        let (first, second) = (pivot / self.square, self.constant / pivot);
        let roots = if first > second { [second, first] } else { [first, second] };
        roots.into_iter().filter(move |&root| from < root && root < to)
    }

    /// The stretch up to `horizon` on which this gap is at most zero and shrinking, if it ends in overlap.
    pub fn sinking(&self, horizon: f64) -> Option<(f64, f64)> {
        let slope = |time| (self.value_and_slope(time).1, 2.0 * self.square);
        let (from, to) = negative_part(slope, 0.0, horizon)?;
        Some((crossing(|time| self.value_and_slope(time), from, to, GRAZE)?, to))
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    pub fn around(centre: DVec2, reach: f64) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    pub fn is_near(&self, other: &Self, distance: f64) -> bool {
        (self.min - other.max).max(other.min - self.max).max_element() <= distance
    }
}

/// The part of `from..to` on which a monotonic function is negative.
fn negative_part(function: impl Fn(f64) -> (f64, f64), from: f64, to: f64) -> Option<(f64, f64)> {
    match (function(from).0 < 0.0, function(to).0 < 0.0) {
        (true, true) => Some((from, to)),
        (true, false) => Some((from, solve(function, from, to))),
        (false, true) => Some((solve(function, to, from), to)),
        (false, false) => None,
    }
}

/// When a shrinking gap is first at most zero, provided that it ends below `-depth`.
fn crossing(gap: impl Fn(f64) -> (f64, f64), from: f64, to: f64, depth: f64) -> Option<f64> {
    (gap(to).0 < -depth).then(|| if gap(from).0 <= 0.0 { from } else { solve(gap, to, from) })
}

/// The root between a time at which the function is negative and one at which it is not: Newton's method, with
/// bisection whenever it would leave the bracket.
fn solve(function: impl Fn(f64) -> (f64, f64), mut negative: f64, mut positive: f64) -> f64 {
    /// Ten femtometres of gap between the smallest balls, and near rounding error for the usual ones.
    const SOLVED: f64 = 2e-17;
    /// Enough to bisect the longest shot down to rounding error.
    const MAX_STEPS: usize = 128;

    let mut time = negative.min(positive);
    for _ in 0..MAX_STEPS {
        let (value, slope) = function(time);
        let newton = time - value / slope;
        if value.abs() <= SOLVED || newton == time {
            break;
        }
        *(if value < 0.0 { &mut negative } else { &mut positive }) = time;
        let (low, high) = (negative.min(positive), negative.max(positive));
        time = if low < newton && newton < high { newton } else { 0.5 * (low + high) };
        if time == low || time == high {
            break;
        }
    }
    time
}
