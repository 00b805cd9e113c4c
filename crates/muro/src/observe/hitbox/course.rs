//! Sweeps of pieces that move, turn and grow on bodies that themselves move and turn.
//!
//! A point x of a core is at `P(u) = pivot + u shift + B(u) q(u)`, where B turns evenly by α and
//! `q(u) = origin + u d + K(u) s(u) x`, in which K turns evenly by β and s is linear. With r = |x|, and S the largest s,
//!
//! ```text
//! |q′| ≤ |d| + r (β S + |s′|)        |q″| ≤ r (β² S + 2 β |s′|)        |P″| ≤ α² |q| + 2 α |q′| + |q″| = M.
//! ```
//!
//! A piece's radius is linear in u too. So along a fixed direction the gap between two pieces is the least of heights
//! whose second derivatives are bounded, and the chord bound of the geometry's certificate holds for it.

use super::animation::Gesture;
use crate::base::tolerance::POSITION_ROUNDING;
use muro_geometry::raw::{
    Core, Hull, Motion, Part, Piece, QUERY_BUDGET, Separation, separation, share_above, touch_point,
};
use muro_geometry::{Aabb, Dim, Pose, Rotation, Shape, Vector};
use std::sync::{Arc, Weak};

/// A gesture on a body that is on one leg, over the fractions 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoxCourse<D: Dim> {
    pub carrier: Pose<D>,
    pub motion: Motion<D>,
    pub gesture: Gesture<D>,
}

impl<D: Dim> BoxCourse<D> {
    /// For pieces that are given in the world's frame.
    pub fn rigid(motion: Motion<D>) -> Self {
        Self { carrier: Pose::IDENTITY, motion, gesture: Gesture::held(Pose::IDENTITY, 1.0) }
    }

    pub fn carrier_at(&self, fraction: f64) -> Pose<D> {
        self.motion.displacement(fraction).compose(&self.carrier)
    }

    /// The box's pose in the world, and its scale.
    fn at(&self, fraction: f64) -> (Pose<D>, f64) {
        let (local, scale) = self.gesture.at(fraction);
        (self.carrier_at(fraction).compose(&local), scale)
    }

    pub fn between(&self, [from, to]: [f64; 2]) -> Self {
        let Motion { pivot, shift, turn } = self.motion;
        let motion = Motion { pivot: pivot + shift * from, shift: shift * (to - from), turn: turn * (to - from) };
        Self { carrier: self.carrier_at(from), motion, gesture: self.gesture.between([from, to]) }
    }

    fn largest_scale(&self) -> f64 {
        self.gesture.scale + self.gesture.growth.max(0.0)
    }

    /// How far from the pivot a point `x` of the shape ever is, as a convex function of x.
    fn lever(&self, x: D::Vector) -> f64 {
        let Gesture { pose, scale, shift, turn, growth } = self.gesture;
        let from_pivot = |local: D::Vector| (self.carrier.apply(local) - self.motion.pivot).length();
        let (own, spread) = match turn == Vector::ZERO {
            true => (pose.rotation.apply(x), 0.0),
            false => (Vector::ZERO, x.length() * self.largest_scale()),
        };
        let ends = [pose.position + own * scale, pose.position + shift + own * (scale + growth)];
        from_pivot(ends[0]).max(from_pivot(ends[1])) + spread
    }

    /// M for a piece.
    fn bend(&self, piece: &Piece<D>) -> f64 {
        let alpha = self.motion.turn.length();
        let beta = self.gesture.turn.length();
        if alpha + beta == 0.0 {
            return 0.0;
        }
        let r = piece.most(Vector::length);
        let scale = self.largest_scale();
        let growth = self.gesture.growth.abs();
        let speed = self.gesture.shift.length() + r * (beta * scale + growth);
        let carried = alpha * (alpha * piece.most(|x| self.lever(x)) + 2.0 * speed);
        carried + r * beta * (beta * scale + 2.0 * growth)
    }

    /// The radius of a ball that holds a piece throughout, if it goes along with the pivot.
    fn envelope(&self, piece: &Piece<D>) -> f64 {
        piece.most(|x| self.lever(x)) + piece.radius * self.largest_scale()
    }

    /// A box that holds a shape throughout. No point strays from its chord by more than M / 8.
    pub fn bounds(&self, shape: &Shape<D>) -> Aabb<D> {
        let pieces = || shape.parts().iter().map(|part| part.at(&Pose::IDENTITY));
        let stray = pieces().map(|piece| self.bend(&piece)).fold(0.0, f64::max) / 8.0;
        let ends = [0.0, 1.0].map(|fraction| self.at(fraction)).map(|(pose, scale)| bounds_at(shape, &pose, scale));
        let chords = ends[0].union(&ends[1]).grown(stray);
        if stray == 0.0 {
            return chords;
        }
        let radius = pieces().map(|piece| self.envelope(&piece)).fold(0.0, f64::max);
        let ball = Aabb::<D>::around(self.motion.pivot, Vector::splat(radius)).swept(self.motion.shift);
        Aabb { min: chords.min.max(ball.min), max: chords.max.min(ball.max) }
    }
}

/// A box around a shape that is scaled and placed.
pub(crate) fn bounds_at<D: Dim>(shape: &Shape<D>, pose: &Pose<D>, scale: f64) -> Aabb<D> {
    let own = shape.bounds();
    Aabb::<D> { min: own.min * scale, max: own.max * scale }.placed(pose)
}

/// A copy of each hull that has been scaled, so that scaling it again allocates nothing.
#[derive(Debug, Default)]
pub(super) struct SpareHulls<D: Dim>(Vec<(Weak<Hull<D>>, Hull<D>)>);

impl<D: Dim> SpareHulls<D> {
    fn copy_of(&mut self, hull: &Arc<Hull<D>>) -> &mut Hull<D> {
        let known = self.0.iter().position(|(original, _)| original.as_ptr() == Arc::as_ptr(hull));
        let index = known.unwrap_or_else(|| {
            self.0.retain(|(original, _)| original.strong_count() > 0);
            self.0.push((Arc::downgrade(hull), Hull::clone(hull)));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }
}

/// A piece, in its box's own frame, on a course.
pub(super) struct Swept<'a, D: Dim> {
    piece: Piece<'a, D>,
    course: &'a BoxCourse<D>,
    spare: Option<&'a mut Hull<D>>,
}

impl<'a, D: Dim> Swept<'a, D> {
    pub fn of_part(part: &'a Part<D>, course: &'a BoxCourse<D>, spares: &'a mut SpareHulls<D>) -> Self {
        let spare = match &part.core {
            Core::Hull(hull, _) if (course.gesture.scale, course.gesture.growth) != (1.0, 0.0) => {
                Some(spares.copy_of(hull))
            }
            _ => None,
        };
        Self { piece: part.at(&Pose::IDENTITY), course, spare }
    }

    /// For a [`BoxCourse::rigid`].
    pub fn of_wall(piece: Piece<'a, D>, course: &'a BoxCourse<D>) -> Self {
        Self { piece, course, spare: None }
    }

    /// The least inradius that it has on its course.
    pub fn inradius(&self) -> f64 {
        self.piece.inradius() * (self.course.gesture.scale + self.course.gesture.growth.min(0.0))
    }

    fn at(&mut self, fraction: f64) -> Piece<'_, D> {
        let (pose, scale) = self.course.at(fraction);
        let scaled = self.piece.scaled_with(scale, |&hull| match &mut self.spare {
            Some(spare) => spare.scale_from(hull, scale),
            None => hull,
        });
        scaled.placed(&pose)
    }

    fn reach(&self, direction: D::Vector, fraction: f64) -> f64 {
        let (pose, scale) = self.course.at(fraction);
        pose.position.dot(direction) + scale * self.piece.reach(pose.rotation.inverse().apply(direction))
    }
}

/// Where two swept pieces first meet.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoxTouch<D: Dim> {
    pub fraction: f64,
    pub point: D::Vector,
    /// From the first piece to the second.
    pub normal: D::Vector,
}

/// Sweeps until the signed distance is within `precision` of `target`, which is not positive. `None` proves that it
/// stays above `target`. A sweep that uses up its budget ends as a meeting, never as a miss.
pub(super) fn first_box_touch<D: Dim>(
    a: &mut Swept<D>,
    b: &mut Swept<D>,
    target: f64,
    precision: f64,
) -> Option<BoxTouch<D>> {
    let bend = a.course.bend(&a.piece) + b.course.bend(&b.piece);
    if bend > 0.0
        && pivot_distance(&a.course.motion, &b.course.motion)
            > a.course.envelope(&a.piece) + b.course.envelope(&b.piece)
    {
        return None;
    }
    let mut fraction = 0.0;
    let mut closed_along = None;
    let mut budget = QUERY_BUDGET;
    loop {
        let pieces = (a.at(fraction), b.at(fraction));
        let apart = separation(&pieces.0, &pieces.1);
        let room = apart.distance - target;
        if room <= precision + POSITION_ROUNDING * (pieces.0.magnitude() + pieces.1.magnitude()) || budget == 0 {
            // Cores that touch have no direction of their own: the one along which they closed is the normal.
            let normal = closed_along.filter(|_| pieces.0.radius + pieces.1.radius == 0.0).unwrap_or(apart.normal);
            let point = touch_point(&pieces.0, &pieces.1, &Separation { normal, ..apart });
            return Some(BoxTouch { fraction, point, normal });
        }
        let room_at = |fraction| -b.reach(-apart.normal, fraction) - a.reach(apart.normal, fraction) - target;
        // The longest interval in which the bend alone cannot use up the room.
        let length = f64::min(1.0 - fraction, (6.0 * room / bend).sqrt());
        let share = share_above(room_at(fraction), room_at(fraction + length), 0.5 * bend * length * length);
        if share >= 1.0 && length >= 1.0 - fraction {
            return None;
        }
        fraction += length * share;
        closed_along = Some(apart.normal);
        budget -= 1;
    }
}

/// The least distance between the pivots of two motions.
fn pivot_distance<D: Dim>(a: &Motion<D>, b: &Motion<D>) -> f64 {
    let offset = b.pivot - a.pivot;
    let closing = a.shift - b.shift;
    let nearest = (offset.dot(closing) / closing.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (offset - closing * nearest).length()
}
