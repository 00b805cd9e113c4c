//! How far apart two convex pieces are, or how deep they overlap, and in which direction.

mod axes;
mod closed_form;
mod edges;
mod epa;
mod face;
mod gjk;
mod planar;

use crate::convex::{Core, Piece};
use crate::{Dim, Vector};
use gjk::{Difference, Nearest};

/// Two pieces are well apart at this share of the greater inradius.
const WELL_APART: f64 = 0.1;

/// An overlap of this share of the smaller inradius may have a shorter way out than the one that it had.
const SHALLOW: f64 = 0.5;
/// To follow a way out, two pieces are lifted this share of that inradius clear of each other.
const LIFT: f64 = 1e-3;
/// Bounds how often that is repeated.
const LIFTS: usize = 4;

/// How much of a separation is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    /// For pieces that are farther apart than this, any direction whose gap shows it will do.
    pub within: f64,
    /// The distance may be too small by this much.
    pub slack: f64,
}

impl Need {
    pub const ALL: Self = Self { within: f64::INFINITY, slack: 0.0 };
}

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
#[inline(always)]
pub fn separation<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> Separation<D> {
    separation_for(a, b, &Need::ALL, None)
}

/// [`separation`], as far as it is needed. Given the unit normal that the two had a moment ago, a shallow overlap may keep the way
/// out that is nearest to it, even if another has become shorter.
pub fn separation_for<D: Dim>(a: &Piece<D>, b: &Piece<D>, need: &Need, last: Option<&D::Vector>) -> Separation<D> {
    let within = || need.within + a.radius + b.radius;
    let cores = match (&a.core, &b.core) {
        (&Core::Point(point), _) => closed_form::to_point(b, point).map(Separation::flipped),
        (_, &Core::Point(point)) => closed_form::to_point(a, point),
        (&Core::Segment(ends), _) if a.radius > 0.0 => closed_form::to_segment(b, ends).map(Separation::flipped),
        (_, &Core::Segment(ends)) if b.radius > 0.0 => closed_form::to_segment(a, ends),
        _ => axes::best(a, b, within()),
    };
    let cores = cores.unwrap_or_else(|| general(a, b, Need { within: within(), ..*need }, last, may_understate(a, b)));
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
    let cores = general(a, b, Need::ALL, None, false);
    Separation { distance: cores.distance - a.radius - b.radius, ..cores }
}

/// The separation of any two cores. With `rough`, that of two which are well apart may be a little too small.
#[inline(never)]
fn general<D: Dim>(a: &Piece<D>, b: &Piece<D>, need: Need, last: Option<&D::Vector>, rough: bool) -> Separation<D> {
    let closed = match D::N {
        2 => planar::round_and_polygon(a, b, need.within),
        _ => face::over_face(a, b, need.within).or_else(|| face::over_face(b, a, need.within).map(Separation::flipped)),
    };
    closed.unwrap_or_else(|| {
        let pair = Difference::of(a, b);
        let well_apart = if rough { WELL_APART * f64::max(a.inradius(), b.inradius()) } else { f64::INFINITY };
        let start = last.copied().unwrap_or_else(|| first_direction(a, b));
        let start = (start, pair.corner(start));
        let followed = last.filter(|_| a.radius + b.radius == 0.0).and_then(|_| follow(&pair, need, start));
        followed.unwrap_or_else(|| settle(&pair, &pair.nearest_from(start, Vector::ZERO, need, well_apart), need.slack))
    })
}

/// The direction from `a` to `b` that a search starts with. The middle of a level's triangle can lie far from the part that matters.
#[inline(always)]
fn first_direction<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> D::Vector {
    let to_triangle = matches!(b.core, Core::Triangle(_)).then(|| closed_form::to_point(b, a.centre())).flatten();
    to_triangle.map_or_else(|| b.centre() - a.centre(), |apart| -apart.normal)
}

/// Cores that overlap need the polytope, and so do those too near for their offset to give a direction.
fn settle<D: Dim>(pair: &Difference<D>, nearest: &Nearest<D>, slack: f64) -> Separation<D> {
    if nearest.clear {
        return nearest.widest;
    }
    let overlap = epa::shallowest(pair, nearest.enclosing, slack);
    if nearest.widest.distance > overlap.distance { nearest.widest } else { overlap }
}

/// The way out of a shallow overlap that is nearest to `normal`. Lifted clear along any direction, two cores have a nearest
/// direction whose gap is no narrower, so a few distances take the place of the polytope.
fn follow<D: Dim>(
    pair: &Difference<D>,
    need: Need,
    (normal, mut corner): (D::Vector, (D::Vector, D::Vector)),
) -> Option<Separation<D>> {
    let inradius = f64::min(pair.pieces[0].inradius(), pair.pieces[1].inradius());
    let mut best = Separation { distance: corner.0.dot(normal), normal };
    for _ in 0..LIFTS {
        if best.distance > LIFT * inradius {
            return None;
        }
        let lift = best.normal * (LIFT * inradius - best.distance);
        let nearest =
            pair.nearest_from((best.normal, corner), lift, Need { within: f64::INFINITY, ..need }, f64::INFINITY);
        let normal = nearest.clear.then_some(nearest.widest.normal)?;
        best = Separation { distance: nearest.widest.distance - lift.dot(normal), normal };
        if lift.across(normal).length() < LIFT * inradius {
            break;
        }
        corner = pair.corner(normal);
    }
    (-SHALLOW * inradius..=LIFT * inradius).contains(&best.distance).then_some(best)
}

/// The exact separation, with the point of each piece that is nearest to the other, or deepest in it.
pub fn closest<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> (Separation<D>, [D::Vector; 2]) {
    if matches!(a.core, Core::Point(_)) || matches!(b.core, Core::Point(_)) {
        let apart = separation(a, b);
        let (middle, half) = (touch_point(a, b, &apart), apart.normal * (0.5 * apart.distance));
        return (apart, [middle - half, middle + half]);
    }
    let pair = Difference::of(a, b);
    let lifted = |lift: D::Vector| pair.nearest(b.centre() + lift - a.centre(), lift, Need::ALL, f64::INFINITY);
    let nearest = lifted(Vector::ZERO);
    let cores = settle(&pair, &nearest, 0.0);
    let on_a = if cores.distance >= 0.0 {
        nearest.on_first
    } else {
        // Moved just clear of each other, the pieces' nearest points are the ones that were deepest.
        let clear = 1e-10 * (a.magnitude() + b.magnitude()) - cores.distance;
        lifted(cores.normal * clear).on_first
    };
    let points = [on_a + cores.normal * a.radius, on_a + cores.normal * (cores.distance - b.radius)];
    (Separation { distance: cores.distance - a.radius - b.radius, ..cores }, points)
}

/// Where two pieces with this separation touch: midway between their surfaces.
pub fn touch_point<D: Dim>(a: &Piece<D>, b: &Piece<D>, apart: &Separation<D>) -> D::Vector {
    round_touch_point(a, b, apart).unwrap_or_else(|| {
        let (_, [on_a, on_b]) = closest(a, b);
        (on_a + on_b) * 0.5
    })
}

/// [`touch_point`], as a point at which the gap is the least to within `slack`.
pub(crate) fn rough_touch_point<D: Dim>(a: &Piece<D>, b: &Piece<D>, apart: &Separation<D>, slack: f64) -> D::Vector {
    round_touch_point(a, b, apart).unwrap_or_else(|| {
        let cores = apart.distance + a.radius + b.radius;
        let lift = apart.normal * f64::max(slack / LIFT - cores, 0.0);
        let nearest = Difference::of(a, b).nearest(apart.normal, lift, Need { slack, ..Need::ALL }, f64::INFINITY);
        nearest.on_first + apart.normal * (a.radius + 0.5 * apart.distance)
    })
}

/// The cases of [`touch_point`] that need no search.
#[inline(always)]
fn round_touch_point<D: Dim>(a: &Piece<D>, b: &Piece<D>, apart: &Separation<D>) -> Option<D::Vector> {
    let half = apart.distance * 0.5;
    Some(match (&a.core, &b.core) {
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
        (_, &Core::Segment([from, to])) if tilted(to - from, apart.normal) && b.radius > 0.0 => {
            b.support(-apart.normal) - apart.normal * (b.radius + half)
        }
        _ => return None,
    })
}

/// Whether one end of a line is clearly farther along `normal` than the other.
#[inline]
fn tilted<V: Vector>(line: V, normal: V) -> bool {
    line.dot(normal) * line.dot(normal) > 1e-6 * line.length_squared()
}
