//! Overlap and proximity of whole shapes, from those of their pieces.

use super::{Placed, Proximity};
use crate::convex::Piece;
use crate::separation::{Separation, closest, separation};
use crate::shape::probe::{Found, GO_ON, Probe, STOP};
use crate::{Dim, Vector};

#[inline]
fn slack<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> f64 {
    1e-14 * (a.magnitude() + b.magnitude())
}

#[inline]
pub fn touches<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> bool {
    separation(a, b).distance <= slack(a, b)
}

/// Calls `visit` with pairs of pieces, the first from `a`, until it returns false. Every pair within `reach` is seen.
pub fn for_pairs<D: Dim>(
    a: &Placed<D>,
    b: &Placed<D>,
    reach: f64,
    visit: &mut dyn FnMut(&Found<D>, &Found<D>) -> bool,
) {
    if a.is_better_searched_than(b) {
        return for_pairs(b, a, reach, &mut |of_b, of_a| visit(of_a, of_b));
    }
    let mut limit = GO_ON;
    a.shape.search(&a.pose, &Probe::covering(&b.bounds()).grown(reach), GO_ON, &mut |of_a| {
        b.shape.search(&b.pose, &Probe::of(&of_a.piece, Vector::ZERO).grown(reach), GO_ON, &mut |of_b| {
            limit = if visit(of_a, of_b) { limit } else { STOP };
            limit
        });
        limit
    });
}

pub fn overlaps<D: Dim>(a: &Placed<D>, b: &Placed<D>) -> bool {
    if let ([first], [second]) = (a.shape.parts(), b.shape.parts()) {
        return touches(&first.at(&a.pose), &second.at(&b.pose));
    }
    let mut found = false;
    for_pairs(a, b, 0.0, &mut |a, b| {
        found |= touches(&a.piece, &b.piece);
        !found
    });
    found
}

/// Only those parts of `a` are looked at that `counts`.
pub fn nearest_within<D: Dim>(
    a: &Placed<D>,
    b: &Placed<D>,
    reach: f64,
    counts: &dyn Fn(u64) -> bool,
) -> Option<Proximity<D>> {
    let mut best: Option<Proximity<D>> = None;
    for_pairs(a, b, reach, &mut |a, b| {
        let (parts, most) = ([a.part, b.part], best.map_or(reach, |best| best.distance) + slack(&a.piece, &b.piece));
        if counts(a.part) && separation(&a.piece, &b.piece).distance <= most {
            let (Separation { distance, normal }, points) = closest(&a.piece, &b.piece);
            if best.map_or(distance <= most || reach == 0.0, |best| (distance, parts) < (best.distance, best.parts)) {
                best = Some(Proximity { distance, normal, points, parts });
            }
        }
        true
    });
    best
}
