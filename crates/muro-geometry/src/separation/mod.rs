//! How far apart two convex pieces are, or how deep they overlap, and in which direction.

mod axes;
mod closed_form;
mod edges;
mod epa;
mod face;
mod gjk;

use crate::convex::{Core, Piece};
use crate::{Dim, Vector};

/// Two pieces are well apart at this share of the greater inradius.
const WELL_APART: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct Separation<D: Dim> {
    /// Negative when the pieces overlap: the shortest move that parts them.
    pub distance: f64,
    /// The unit vector from the first piece to the second.
    pub normal: D::Vector,
}

impl<D: Dim> Separation<D> {
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

/// The gap between the two pieces' support planes along `normal`. It is never more than their distance.
#[inline(always)]
pub fn gap<D: Dim>(a: &Piece<D>, b: &Piece<D>, normal: D::Vector) -> f64 {
    -b.reach(-normal) - a.reach(normal)
}

/// The fastest way to a separation. It is exact for pieces that touch or overlap; for flat-sided pieces that are
/// apart it may give the gap along a lesser direction. [`closest`] is always exact.
pub fn separation<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> Separation<D> {
    let cores = match (&a.core, &b.core) {
        (&Core::Point(point), _) => closed_form::to_point(b, point).map(Separation::flipped),
        (_, &Core::Point(point)) => closed_form::to_point(a, point),
        (&Core::Segment(ends), _) if a.radius > 0.0 => closed_form::to_segment(b, ends).map(Separation::flipped),
        (_, &Core::Segment(ends)) if b.radius > 0.0 => closed_form::to_segment(a, ends),
        _ => axes::best(a, b),
    };
    let cores = cores.unwrap_or_else(|| general(a, b, may_understate(a, b)));
    Separation { distance: cores.distance - a.radius - b.radius, ..cores }
}

/// Whether [`separation`] may give less than the distance of these pieces.
#[inline(always)]
pub(crate) fn may_understate<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> bool {
    let sharp = |piece: &Piece<D>| piece.radius == 0.0 && !matches!(piece.core, Core::Point(_));
    sharp(a) && sharp(b)
}

/// The separation that [`closest`] gives.
pub(crate) fn exact<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> Separation<D> {
    let cores = general(a, b, false);
    Separation { distance: cores.distance - a.radius - b.radius, ..cores }
}

/// The separation of any two cores. With `rough`, that of two which are well apart may be a little too small.
#[inline(never)]
fn general<D: Dim>(a: &Piece<D>, b: &Piece<D>, rough: bool) -> Separation<D> {
    let over_face = face::over_face(a, b).or_else(|| face::over_face(b, a).map(Separation::flipped));
    let well_apart = if rough { WELL_APART * f64::max(a.inradius(), b.inradius()) } else { f64::INFINITY };
    over_face.unwrap_or_else(|| settle(a, b, &gjk::roughly_nearest(a, b, well_apart)))
}

/// Cores that overlap need the polytope, and so do those too near for their offset to give a direction.
fn settle<D: Dim>(a: &Piece<D>, b: &Piece<D>, nearest: &gjk::Nearest<D>) -> Separation<D> {
    if nearest.clear {
        return nearest.widest;
    }
    let overlap = epa::shallowest(a, b);
    if nearest.widest.distance > overlap.distance { nearest.widest } else { overlap }
}

/// The exact separation, with the point of each piece that is nearest to the other, or deepest in it.
pub fn closest<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> (Separation<D>, [D::Vector; 2]) {
    if matches!(a.core, Core::Point(_)) || matches!(b.core, Core::Point(_)) {
        let apart = separation(a, b);
        let (middle, half) = (touch_point(a, b, &apart), apart.normal * (0.5 * apart.distance));
        return (apart, [middle - half, middle + half]);
    }
    let nearest = gjk::nearest(a, b);
    let cores = settle(a, b, &nearest);
    let on_a = if cores.distance >= 0.0 {
        nearest.on_first
    } else {
        // Moved just clear of each other, the pieces' nearest points are the ones that were deepest.
        let clear = 1e-10 * (a.magnitude() + b.magnitude()) - cores.distance;
        gjk::nearest(a, &b.shifted(cores.normal * clear)).on_first
    };
    let points = [on_a + cores.normal * a.radius, on_a + cores.normal * (cores.distance - b.radius)];
    (Separation { distance: cores.distance - a.radius - b.radius, ..cores }, points)
}

/// Where two pieces with this separation touch: midway between their surfaces.
pub fn touch_point<D: Dim>(a: &Piece<D>, b: &Piece<D>, apart: &Separation<D>) -> D::Vector {
    let half = apart.distance * 0.5;
    match (&a.core, &b.core) {
        (&Core::Point(centre), _) => centre + apart.normal * (a.radius + half),
        (_, &Core::Point(centre)) => centre - apart.normal * (b.radius + half),
        (&Core::Segment([from, to]), _) if tilted(to - from, apart.normal) && a.radius > 0.0 => {
            a.support(apart.normal) + apart.normal * (a.radius + half)
        }
        (&Core::Segment(ends), Core::Triangle(corners))
            if a.radius > 0.0 && gap(a, b, apart.normal) > -0.5 * a.radius =>
        {
            closed_form::nearest_on_segment::<D>(corners, ends) + apart.normal * (a.radius + half)
        }
        _ => {
            let (_, [on_a, on_b]) = closest(a, b);
            (on_a + on_b) * 0.5
        }
    }
}

/// Whether one end of a line is clearly farther along `normal` than the other.
#[inline]
fn tilted<V: Vector>(line: V, normal: V) -> bool {
    line.dot(normal) * line.dot(normal) > 1e-6 * line.length_squared()
}
