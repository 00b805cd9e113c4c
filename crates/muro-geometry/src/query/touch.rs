//! The first touch of two pieces as a query means it: what starts, ends or passes in mere contact is no hit.

use super::box_sweep::box_touch;
use crate::certificate::Moving;
use crate::convex::Core;
use crate::round_sweep::round_touch;
use crate::separation::separation;
use crate::sweep::{Touch, first_touch, tolerance};
use crate::{Dim, Vector};

/// Certificates for one sweep in a query. A straight sweep needs under 40, even to graze.
pub const QUERY_BUDGET: u32 = 100_000;

/// The first touch as a query means it: pieces that overlap touch at once, and solid ones that only touch, at the
/// start or along a straight way, count if the motion would make them overlap.
#[inline(always)]
pub fn query_touch<D: Dim>(a: &Moving<D>, b: &Moving<D>, limit: f64) -> Option<Touch<D>> {
    let straight = a.swing == 0.0 && b.swing == 0.0;
    match (&a.piece.core, &b.piece.core) {
        (&Core::Point(origin), Core::Triangle(_) | Core::Segment(_))
            if straight && a.piece.radius + b.piece.radius == 0.0 =>
        {
            ray_touch(origin, a, b, limit)
        }
        _ => swept_touch(a, b, limit),
    }
}

#[inline]
fn swept_touch<D: Dim>(a: &Moving<D>, b: &Moving<D>, limit: f64) -> Option<Touch<D>> {
    let (tolerance, turning) = (tolerance(a, b), 1e-7 * (a.swing + b.swing));
    if let Some(touch) = round_touch(a, b, 0.0, tolerance) {
        return (touch.fraction < 1.0 && touch.fraction <= limit && !grazes(a, b, &touch, tolerance)).then_some(touch);
    }
    if let Some(touch) = box_touch(a, b, tolerance) {
        return (touch.fraction < 1.0 && touch.fraction <= limit).then_some(touch);
    }
    let start = separation(a.piece, b.piece);
    if start.distance > 2.0 * tolerance {
        let touch = first_touch(a, b, start.normal, 0.0, limit, QUERY_BUDGET)?;
        return (turning > 0.0 || !grazes(a, b, &touch, tolerance)).then_some(touch);
    }
    if start.distance < -2.0 * tolerance || a.piece.inradius() + b.piece.inradius() == 0.0 {
        return Some(Touch { fraction: 0.0, normal: start.normal, gave_up: false });
    }
    let deeper = first_touch(a, b, start.normal, -8.0 * tolerance - turning, 1.0, QUERY_BUDGET)?;
    // Sharp pieces that touch may have several normals, and the motion chooses among them.
    let normal = if a.piece.radius + b.piece.radius > 1e4 * tolerance { start.normal } else { deeper.normal };
    let touch = if turning > 0.0 { deeper } else { Touch { fraction: 0.0, normal, ..deeper } };
    (touch.fraction <= limit).then_some(touch)
}

/// Whether two pieces that go straight on from their touch never overlap, like a box that slides onto the next tile.
/// A mover without thickness never grazes, or it could slip between two tiles.
#[inline]
fn grazes<D: Dim>(a: &Moving<D>, b: &Moving<D>, touch: &Touch<D>, tolerance: f64) -> bool {
    // Round pieces that close at an angle φ go on to a depth of at least r sin² φ / 2.
    let shift = a.motion.shift - b.motion.shift;
    let closing = shift.dot(touch.normal);
    if closing * closing * (a.piece.radius + b.piece.radius) > 100.0 * tolerance * shift.length_squared() {
        return false;
    }
    let thin = |one: &Moving<D>| one.motion.shift != Vector::ZERO && one.piece.inradius() <= 100.0 * tolerance;
    if thin(a) || thin(b) {
        return false;
    }
    let pieces = [a.at(touch.fraction), b.at(touch.fraction)];
    let (a, b) = (Moving { piece: &pieces[0], ..*a }, Moving { piece: &pieces[1], ..*b });
    first_touch(&a, &b, separation(a.piece, b.piece).normal, -8.0 * tolerance, 1.0, QUERY_BUDGET).is_none()
}

/// A point against a triangle or a segment. The normal is always the facet's own, even on an edge.
#[inline(always)]
fn ray_touch<D: Dim>(origin: D::Vector, a: &Moving<D>, b: &Moving<D>, limit: f64) -> Option<Touch<D>> {
    let (shift, tolerance) = (D::lift(a.motion.shift - b.motion.shift), tolerance(a, b));
    // For each edge or end, on which side of it the line passes, times the line's and the edge's lengths.
    let (corner, area, longest, sides) = match b.piece.core {
        Core::Triangle(corners) => {
            let [p, q, r] = corners.map(|corner| D::lift(corner - origin));
            let edges = [q - p, r - q, p - r];
            let longest = edges[0].abs().max(edges[1].abs()).max(edges[2].abs()).max_element();
            let sides = [p.cross(edges[0]).dot(shift), q.cross(edges[1]).dot(shift), r.cross(edges[2]).dot(shift)];
            (p, edges[0].cross(edges[1]), longest, sides)
        }
        Core::Segment(ends) if D::N == 2 => {
            let [p, q] = ends.map(|end| D::lift(end - origin));
            let sides = [p.cross(shift).z, shift.cross(q).z, shift.cross(q).z];
            (p, (q - p).cross(glam::DVec3::Z), 1.0, sides)
        }
        _ => return swept_touch(a, b, limit),
    };
    let doubt = 8.0 * tolerance * longest * shift.abs().max_element();
    let (least, most) = (sides[0].min(sides[1]).min(sides[2]), sides[0].max(sides[1]).max(sides[2]));
    if least < -doubt && most > doubt {
        return None;
    }
    let (size, height, closing) = (area.length(), area.dot(corner), area.dot(shift));
    let normal = D::lower(area * (1.0 / size).copysign(closing));
    if (least > doubt || most < -doubt) && height.abs() > 2.0 * tolerance * size {
        let fraction = height / closing;
        return (fraction >= 0.0 && fraction <= limit.min(1.0)).then_some(Touch { fraction, normal, gave_up: false });
    }
    // The rest is within rounding of the facet's rim or plane. One that shows no area is left to its neighbours.
    let touch = swept_touch(a, b, limit)?;
    let shows_area = size > 0.25 * tolerance * longest && closing.abs() > tolerance * size;
    if shows_area { Some(Touch { normal, ..touch }) } else { (touch.fraction == 0.0).then_some(touch) }
}
