//! The first moment at which two moving pieces come within a distance, by chaining certificates.

use crate::certificate::{Motion, Moving, clear_until, gap_at, rounding};
use crate::separation::separation;
use crate::shape::probe::{Found, Probe, Visit};
use crate::{Dim, Pose, Shape, Vector};

/// Certificates for one sweep in a query. A straight sweep needs under 40, even to graze.
pub const QUERY_BUDGET: u32 = 100_000;

/// Where a sweep ended. Up to `fraction`, the pieces are proven to be farther apart than the target.
#[derive(Clone, Copy, Debug)]
pub struct Touch<D: Dim> {
    pub fraction: f64,
    /// From the first piece to the second.
    pub normal: D::Vector,
    /// The budget ran out before the pieces came that near.
    pub gave_up: bool,
}

/// How near a gap must come to a target to count as there.
#[inline(always)]
pub fn tolerance<D: Dim>(a: &Moving<D>, b: &Moving<D>) -> f64 {
    16.0 * rounding(a, b)
}

/// Sweeps until the signed distance falls to `target`. `None` is a proof that it stays above up to `limit`; a touch
/// does not depend on `limit`. `normal` is the first direction to try, best the pieces' own at the start.
#[inline]
pub fn first_touch<D: Dim>(
    a: &Moving<D>,
    b: &Moving<D>,
    mut normal: D::Vector,
    target: f64,
    limit: f64,
    budget: u32,
) -> Option<Touch<D>> {
    let tolerance = tolerance(a, b);
    let mut fraction = 0.0;
    for _ in 0..budget {
        let room = gap_at(a, b, normal, fraction) - target;
        let clear = room > tolerance;
        if !clear {
            return Some(Touch { fraction, normal, gave_up: false });
        }
        fraction = clear_until(a, b, normal, fraction, target, room);
        if fraction >= 1.0 || fraction > limit {
            return None;
        }
        let apart = separation(&a.at(fraction), &b.at(fraction));
        let arrived = apart.distance - target <= tolerance;
        // Cores that touch have no direction of their own: the one along which they closed is the normal.
        if !arrived || a.piece.radius + b.piece.radius + target > 1e4 * tolerance {
            normal = apart.normal;
        }
        if arrived {
            return Some(Touch { fraction, normal, gave_up: false });
        }
    }
    Some(Touch { fraction, normal, gave_up: true })
}

/// The first touch as a query means it: pieces that overlap touch at once, and solid ones that only touch at the
/// start count if the motion would make them overlap.
#[inline]
pub fn query_touch<D: Dim>(a: &Moving<D>, b: &Moving<D>, limit: f64) -> Option<Touch<D>> {
    let start = separation(a.piece, b.piece);
    let tolerance = tolerance(a, b);
    if start.distance > 2.0 * tolerance {
        return first_touch(a, b, start.normal, 0.0, limit, QUERY_BUDGET);
    }
    let at_once = Touch { fraction: 0.0, normal: start.normal, gave_up: false };
    if start.distance < -2.0 * tolerance || a.piece.inradius() + b.piece.inradius() == 0.0 {
        return Some(at_once);
    }
    let turning = if a.swing + b.swing > 0.0 { 1e-7 * (a.swing + b.swing) } else { 0.0 };
    let deeper = first_touch(a, b, start.normal, -8.0 * tolerance - turning, 1.0, QUERY_BUDGET)?;
    let touch = if turning > 0.0 { deeper } else { Touch { fraction: 0.0, ..deeper } };
    (touch.fraction <= limit).then_some(touch)
}

/// A probe that holds the piece throughout its motion.
#[inline(always)]
pub fn probe_of<D: Dim>(mover: &Moving<D>) -> Probe<D> {
    let straight = Probe::of(mover.piece, mover.motion.shift);
    if mover.swing == 0.0 {
        return straight;
    }
    let (pivot, stray) = (mover.motion.pivot, mover.swing * f64::min(mover.motion.turn.length(), 2.0));
    if stray < 0.5 * mover.swing {
        return straight.grown(stray);
    }
    let farthest = mover.piece.most(|point| (point - pivot).length_squared()).sqrt();
    let about_pivot = Probe::ball(pivot, farthest + mover.piece.radius, straight.shift);
    if about_pivot.radius < straight.half().length() + stray { about_pivot } else { straight.grown(stray) }
}

/// [`Shape::search`] for a shape that starts at `pose` and moves. Pieces are given where they start.
#[inline]
pub fn search_moving<'a, D: Dim>(
    shape: &'a Shape<D>,
    pose: &Pose<D>,
    motion: &Motion<D>,
    probe: &Probe<D>,
    limit: f64,
    visit: Visit<'_, 'a, D>,
) {
    if let [only] = shape.parts() {
        visit(&Found { piece: only.at(pose), part: 0, one_way: None });
        return;
    }
    let mut relative = Probe { shift: probe.shift - motion.shift, ..*probe };
    if motion.turns() {
        // Only points that can meet the probe matter, and a turn keeps their distance from the pivot.
        let start = probe.centre - motion.pivot;
        let within_probe = start.length().max((start + relative.shift).length()) + probe.half().length();
        let bounds = shape.bounds_at(pose);
        let within_shape = ((bounds.centre() - motion.pivot).abs() + bounds.half()).length();
        relative = relative.grown(within_probe.min(within_shape) * f64::min(motion.turn.length(), 2.0));
    }
    shape.search(pose, &relative, limit, visit);
}
